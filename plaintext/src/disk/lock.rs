use std::fs::{self, File, TryLockError};
use std::time::{Duration, Instant};

use super::{Disk, LOCAL_DIR};
use crate::{FileError, path};

const IGNORE_EVERYTHING: &str = "# Locks, backups and other local data of Orienteer.\n*\n";

/// The right to write below one root. Dropping it, or the death of the process, gives it up.
pub(super) struct Lock {
    _file: File,
}

impl Disk {
    pub(super) fn has_been_written(&self) -> bool {
        self.root.join(LOCAL_DIR).join("lock").exists()
    }

    pub(super) fn lock(&self) -> Result<Lock, FileError> {
        fs::create_dir_all(self.resolve(LOCAL_DIR)?)
            .map_err(|cause| FileError::io(LOCAL_DIR, cause))?;
        let start = Instant::now();
        // Only the holder of the turn may wait for the lock. Without it a busy writer would retake
        // the lock before any sleeper woke, until they all timed out.
        let _turn = self.wait_for("turn", start)?;
        let lock = Lock { _file: self.wait_for("lock", start)? };

        let ignore = path::join(LOCAL_DIR, ".gitignore");
        let resolved = self.resolve(&ignore)?;
        if !resolved.metadata().is_ok_and(|metadata| metadata.len() > 0) {
            fs::write(resolved, IGNORE_EVERYTHING).map_err(|cause| FileError::io(ignore, cause))?;
        }
        Ok(lock)
    }

    fn wait_for(&self, name: &str, start: Instant) -> Result<File, FileError> {
        let path = path::join(LOCAL_DIR, name);
        let file = File::options()
            .create(true)
            .truncate(false)
            .write(true)
            .open(self.resolve(&path)?)
            .map_err(|cause| FileError::io(&path, cause))?;
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(file),
                Err(TryLockError::Error(cause)) => return Err(FileError::io(path, cause)),
                Err(TryLockError::WouldBlock) if start.elapsed() >= self.lock_timeout => {
                    return Err(FileError::LockTimeout {
                        path: path::join(LOCAL_DIR, "lock"),
                        waited: self.lock_timeout,
                    });
                }
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(1)),
            }
        }
    }
}
