use std::fs::{self, File, TryLockError};
use std::io;
use std::sync::mpsc;

use super::{Disk, LOCAL_DIR};
use crate::{FileError, path};

const IGNORE_EVERYTHING: &str = "# Locks, backups and other local data of Orienteer.\n*\n";

/// The right to write below one root. Dropping it, or the death of the process, gives it up.
pub(super) struct Lock(File);

impl Disk {
    pub(super) fn has_been_written(&self) -> bool {
        self.root.join(LOCAL_DIR).join("lock").exists()
    }

    pub(super) fn lock(&self) -> Result<Lock, FileError> {
        fs::create_dir_all(self.resolve(LOCAL_DIR)?)
            .map_err(|cause| FileError::io(LOCAL_DIR, cause))?;
        let path = path::join(LOCAL_DIR, "lock");
        let lock = self
            .take(self.lock_file("turn")?, self.lock_file("lock")?)
            .map_err(|cause| FileError::io(&path, cause))?;
        let lock = lock.ok_or(FileError::LockTimeout { path, waited: self.lock_timeout })?;

        let ignore = path::join(LOCAL_DIR, ".gitignore");
        let resolved = self.resolve(&ignore)?;
        if !resolved.metadata().is_ok_and(|metadata| metadata.len() > 0) {
            fs::write(resolved, IGNORE_EVERYTHING).map_err(|cause| FileError::io(ignore, cause))?;
        }
        Ok(lock)
    }

    fn lock_file(&self, name: &str) -> Result<Lock, FileError> {
        let path = path::join(LOCAL_DIR, name);
        let file =
            File::options().create(true).truncate(false).write(true).open(self.resolve(&path)?);
        file.map(Lock).map_err(|cause| FileError::io(path, cause))
    }

    /// Only the holder of `turn` may wait for `lock`. Without that, a busy writer would retake the
    /// lock before any waiter woke. `None` is a time-out.
    fn take(&self, turn: Lock, lock: Lock) -> io::Result<Option<Lock>> {
        let has_turn = turn.try_take()?;
        if has_turn && lock.try_take()? {
            return Ok(Some(lock));
        }
        // The system's queue is fair where polling is a lottery, but it has no time-out; so a thread
        // stands in it. One that is served too late drops the lock at once.
        let (sender, receiver) = mpsc::sync_channel(0);
        std::thread::Builder::new().name("orienteer-lock".into()).spawn(move || {
            let taken = if has_turn { Ok(()) } else { turn.0.lock() }.and_then(|()| lock.0.lock());
            drop(turn);
            _ = sender.send(taken.map(|()| lock));
        })?;
        receiver.recv_timeout(self.lock_timeout).ok().transpose()
    }
}

impl Lock {
    fn try_take(&self) -> io::Result<bool> {
        match self.0.try_lock() {
            Ok(()) => Ok(true),
            Err(TryLockError::WouldBlock) => Ok(false),
            Err(TryLockError::Error(cause)) => Err(cause),
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing is not enough while a child that another thread has forked still shares the file.
        _ = self.0.unlock();
    }
}
