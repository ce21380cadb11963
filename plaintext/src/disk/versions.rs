//! Telling from a file's metadata whether it has changed.

use std::fs::Metadata;
use std::io::Read;
use std::time::{Duration, SystemTime};

use super::Disk;
use crate::{FileError, Version};

const HASHED_AT_MOST: u64 = 256 << 20;

/// The metadata that a change of content changes too.
struct Stamp {
    len: u64,
    changed: Duration,
    inode: u64,
}

impl Disk {
    pub(super) fn version_of(&self, path: &str) -> Result<Option<Version>, FileError> {
        let Some((file, metadata)) = self.open_file(path)? else {
            return Ok(None);
        };
        let stamp = Stamp::of(&metadata);
        let mut identity = stamp.identity().as_flattened().to_vec();
        if stamp.is_recent(since_epoch(SystemTime::now())) {
            let content = (&file).take(HASHED_AT_MOST).read_to_end(&mut identity);
            content.map_err(|cause| FileError::io(path, cause))?;
        }
        Ok(Some(Version::of(identity)))
    }

    #[cfg(not(target_os = "linux"))]
    pub(super) fn versions_of(&self, paths: &[String]) -> Vec<Option<Version>> {
        paths.iter().map(|path| self.version_of(path).ok().flatten()).collect()
    }

    /// Opens each folder once, and then needs one system call for each file in it, not three.
    #[cfg(target_os = "linux")]
    pub(super) fn versions_of(&self, paths: &[String]) -> Vec<Option<Version>> {
        use super::read::Access;
        use crate::path::{file_name, parent};

        let (mut versions, now) = (Vec::with_capacity(paths.len()), since_epoch(SystemTime::now()));
        let parted: Vec<_> = paths.iter().map(|path| (parent(path), path)).collect();
        for paths in parted.chunk_by(|a, b| a.0 == b.0) {
            let folder = self.open_without_links(paths[0].0, Access::Locate);
            let folder = folder.and_then(Result::ok);
            versions.extend(paths.iter().map(|(_, path)| {
                let folder = folder.as_ref().filter(|_| !path.starts_with('/'));
                match folder.and_then(|folder| Stamp::of_file_in(folder, file_name(path))) {
                    // A file that changed after `now` was taken is judged by the clock as it is then.
                    Some(stamp) if stamp.changed < now && !stamp.is_recent(now) => {
                        Some(Version::of(stamp.identity().as_flattened()))
                    }
                    _ => self.version_of(path).ok().flatten(),
                }
            }));
        }
        versions
    }
}

impl Stamp {
    /// Unlike the modification time, `ctime` cannot be set back by a copying or syncing tool.
    #[cfg(unix)]
    fn of(metadata: &Metadata) -> Self {
        use std::os::unix::fs::MetadataExt;
        let changed = Duration::from_secs(metadata.ctime().unsigned_abs())
            + Duration::from_nanos(metadata.ctime_nsec().unsigned_abs());
        Self { len: metadata.len(), changed, inode: metadata.ino() }
    }

    #[cfg(not(unix))]
    fn of(metadata: &Metadata) -> Self {
        let changed = metadata.modified().map(since_epoch).unwrap_or_default();
        Self { len: metadata.len(), changed, inode: 0 }
    }

    /// `None` for a link, and for anything else that is not a regular file.
    #[cfg(target_os = "linux")]
    fn of_file_in(folder: &std::fs::File, name: &str) -> Option<Self> {
        use rustix::fs::{AtFlags, FileType, StatxFlags, statx};

        let file = statx(folder, name, AtFlags::SYMLINK_NOFOLLOW, StatxFlags::BASIC_STATS).ok()?;
        let changed = Duration::from_secs(file.stx_ctime.tv_sec.unsigned_abs())
            + Duration::from_nanos(file.stx_ctime.tv_nsec.into());
        let is_file = FileType::from_raw_mode(file.stx_mode.into()) == FileType::RegularFile;
        is_file.then_some(Self { len: file.stx_size, changed, inode: file.stx_ino })
    }

    fn identity(&self) -> [[u8; 16]; 3] {
        [self.len.into(), self.changed.as_nanos(), self.inode.into()].map(u128::to_le_bytes)
    }

    /// File times tick coarsely, so a second edit within a tick would leave them as they are.
    fn is_recent(&self, now: Duration) -> bool {
        let tick = Duration::from_millis(if self.changed.subsec_nanos() == 0 { 2_100 } else { 25 });
        now.abs_diff(self.changed) < tick
    }
}

fn since_epoch(time: SystemTime) -> Duration {
    time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default()
}
