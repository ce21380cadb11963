//! What a cache holds, and keeping that in bounds.

use std::fs;
use std::io::ErrorKind::{DirectoryNotEmpty, NotFound};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;
use std::time::SystemTime;

use super::project::{ROOT, file_name, read_blob};
use super::{Cache, PROJECTS};
use crate::FileError;

/// What a [`Cache`] holds for one project.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct CacheUsage {
    /// The project's folder, if it is known.
    pub root: Option<PathBuf>,
    /// The subfolder of the cache.
    pub folder: PathBuf,
    /// The size of its files.
    pub bytes: u64,
    /// When they were last read or written, as far as the file system records that.
    pub used: SystemTime,
}

impl Cache {
    /// What is held for each project, the most recently used first.
    pub fn usage(&self) -> Vec<CacheUsage> {
        // The folder may have other tenants, and only what we named is ours to count or clear.
        let is_ours = |entry: &fs::DirEntry| {
            let name = entry.file_name().into_encoded_bytes();
            name.len() == 16
                && name.iter().all(u8::is_ascii_hexdigit)
                && entry.file_type().is_ok_and(|kind| kind.is_dir())
        };
        let folders = entries(&self.folder().join(PROJECTS)).filter(is_ours);
        let mut usage: Vec<_> = folders.map(|entry| CacheUsage::of(entry.path())).collect();
        usage.sort_by(|a, b| b.used.cmp(&a.used).then_with(|| a.folder.cmp(&b.folder)));
        usage
    }

    /// Removes what is held for the projects that `is_cleared` accepts, and returns what that was.
    /// They are offered in the order of [`usage`](Self::usage).
    ///
    /// # Errors
    ///
    /// [`FileError::Io`] for the first folder that could not be removed. The others are removed.
    pub fn clear(
        &self,
        is_cleared: impl FnMut(&CacheUsage) -> bool,
    ) -> Result<Vec<CacheUsage>, FileError> {
        let remove = |usage: CacheUsage| match fs::remove_dir_all(&usage.folder) {
            // What another process has written since is its own, and stays.
            Err(cause) if !matches!(cause.kind(), NotFound | DirectoryNotEmpty) => {
                Err(FileError::io(usage.folder.display().to_string(), cause))
            }
            _ => Ok(usage),
        };
        let removed: Vec<_> = self.usage().into_iter().filter(is_cleared).map(remove).collect();
        removed.into_iter().collect()
    }

    /// Clears the projects that no longer exist, then the least recently used until the rest fit in
    /// `max_bytes`. The one used last stays even if it alone is larger.
    ///
    /// # Errors
    ///
    /// As for [`clear`](Self::clear).
    pub fn trim(&self, max_bytes: u64) -> Result<Vec<CacheUsage>, FileError> {
        self.0.has_grown.store(false, Relaxed);
        let mut total = 0;
        self.clear(|usage| {
            if usage.root.as_ref().is_some_and(|root| matches!(root.try_exists(), Ok(false))) {
                return true;
            }
            let is_latest = total == 0;
            total += usage.bytes;
            total > max_bytes && !is_latest
        })
    }
}

impl CacheUsage {
    fn of(folder: PathBuf) -> Self {
        let root = read_blob(&folder, ROOT).and_then(|root| String::from_utf8(root).ok());
        let root = root.filter(|root| !root.is_empty()).map(PathBuf::from);
        let (mut bytes, mut used) = (0, SystemTime::UNIX_EPOCH);
        for entry in entries(&folder) {
            let Ok(file) = entry.metadata() else { continue };
            bytes += file.len();
            // Looking at the cache reads this one file, which is no use of the project.
            if entry.file_name() != *file_name(ROOT) {
                used = file.accessed().into_iter().chain(file.modified()).fold(used, Ord::max);
            }
        }
        Self { root, folder, bytes, used }
    }
}

fn entries(folder: &Path) -> impl Iterator<Item = fs::DirEntry> + use<> {
    fs::read_dir(folder).into_iter().flatten().flatten()
}
