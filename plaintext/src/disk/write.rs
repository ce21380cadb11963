use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::Disk;
use super::lock::Lock;
use crate::{Change, Changes, FileError, Store};

impl Store for Disk {
    fn apply(&self, changes: &Changes) -> Result<(), FileError> {
        if changes.is_empty() {
            return Ok(());
        }
        self.write_all(changes, &self.lock()?)
    }

    fn update<T, E: From<FileError>>(
        &self,
        mut plan: impl FnMut() -> Result<(T, Changes), E>,
    ) -> Result<(T, Changes), E> {
        // Locking creates `.orienteer/`. So try the plan first, and lock only if it writes.
        if !self.has_been_written() {
            let rehearsal = plan();
            let writes = rehearsal.as_ref().is_ok_and(|(_, changes)| !changes.is_empty());
            // If another writer has started meanwhile, the trial may have read half of its changes.
            if !writes && !self.has_been_written() {
                return rehearsal;
            }
        }
        let lock = self.lock()?;
        let (value, changes) = plan()?;
        self.write_all(&changes, &lock)?;
        Ok((value, changes))
    }
}

impl Disk {
    fn write_all(&self, changes: &Changes, _: &Lock) -> Result<(), FileError> {
        changes.check(self)?;
        let writes = changes.iter().filter(|change| change.bytes().is_some());
        for change in writes {
            self.refuse_read_only(change.copy_of.as_deref().unwrap_or(change.path()))?;
        }
        self.refuse_if_cancelled()?;
        changes.iter().try_for_each(|change| self.write_one(change))
    }

    /// A rename would replace a read-only file without complaint.
    fn refuse_read_only(&self, path: &str) -> Result<(), FileError> {
        if self.resolve(path)?.metadata().is_ok_and(|file| file.permissions().readonly()) {
            let cause = "the file is read-only; make it writable";
            return Err(FileError::io(
                path,
                io::Error::new(io::ErrorKind::PermissionDenied, cause),
            ));
        }
        Ok(())
    }

    fn write_one(&self, change: &Change) -> Result<(), FileError> {
        let failed = |cause| FileError::io(change.path(), cause);
        // Writing to the target keeps a symlink a symlink.
        let target = self.resolve(change.path())?;
        let dir = target.parent().unwrap_or(&self.root);
        match change.bytes() {
            Some(bytes) => {
                create_dirs(dir).map_err(failed)?;
                let original =
                    change.copy_of.as_deref().map(|path| self.resolve(path)).transpose()?;
                let sibling =
                    Sibling::write(&target, original.as_deref(), bytes).map_err(failed)?;
                // Editors do not take our lock, so check for a conflict again just before the rename.
                change.check(self)?;
                fs::rename(&sibling.0, &target).map_err(failed)?;
            }
            None => {
                change.check(self)?;
                fs::remove_file(self.root.join(crate::path::normalize(change.path())?))
                    .map_err(failed)?;
            }
        }
        sync_dir(dir).map_err(failed)
    }
}

/// A file's next content, synced, beside it. Removed on drop unless it was renamed.
struct Sibling(PathBuf);

impl Sibling {
    fn write(target: &Path, original: Option<&Path>, bytes: &[u8]) -> io::Result<Self> {
        let old = original.and_then(|path| path.metadata().ok()).or_else(|| target.metadata().ok());
        // The name is fixed, so the next write removes a temporary file that a killed writer left.
        let name =
            xxhash_rust::xxh3::xxh3_64(target.file_name().unwrap_or_default().as_encoded_bytes());
        let sibling = Self(target.with_file_name(format!(".orienteer-{name:016x}.tmp")));
        _ = fs::remove_file(&sibling.0);
        let mut options = File::options();
        options.write(true).create_new(true);
        #[cfg(unix)]
        if old.is_some() {
            std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        }
        let mut file = options.open(&sibling.0)?;
        file.write_all(bytes)?;
        if let Some(old) = old {
            keep_owner(&file, &old);
            file.set_permissions(old.permissions())?;
        }
        file.sync_all()?;
        Ok(sibling)
    }
}

impl Drop for Sibling {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.0);
    }
}

/// Creates `dir` and its parents so that they survive a power cut.
fn create_dirs(dir: &Path) -> io::Result<()> {
    let missing = dir.ancestors().take_while(|ancestor| !ancestor.exists()).count();
    fs::create_dir_all(dir)?;
    dir.ancestors().skip(1).take(missing).try_for_each(sync_dir)
}

#[cfg(unix)]
fn sync_dir(dir: &Path) -> io::Result<()> {
    match File::open(dir)?.sync_all() {
        // Some network and FUSE file systems cannot sync a folder.
        Err(error)
            if matches!(error.kind(), io::ErrorKind::InvalidInput | io::ErrorKind::Unsupported) =>
        {
            Ok(())
        }
        result => result,
    }
}

/// Keeps the owner when root rewrites a user's file. For other users `fchown` may fail, which is fine.
#[cfg(unix)]
fn keep_owner(file: &File, old: &fs::Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    _ = fchown(file, Some(old.uid()), Some(old.gid()))
        .or_else(|_| fchown(file, None, Some(old.gid())));
}

#[cfg(not(unix))]
fn sync_dir(_: &Path) -> io::Result<()> {
    Ok(())
}

#[cfg(not(unix))]
fn keep_owner(_: &File, _: &fs::Metadata) {}
