use std::fs::{self, File, TryLockError};
use std::io;
use std::path::PathBuf;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use super::{Disk, LOCAL_DIR};
use crate::{FileError, path};

const IGNORE_EVERYTHING: &str = "# Locks, backups and other local data of Orienteer.\n*\n";

/// How often a waiting writer asks whether it is cancelled.
const CANCEL_INTERVAL: Duration = Duration::from_millis(20);

/// The right to write below one root. Dropping it, or the death of the process, gives it up.
pub(super) struct Lock(File);

impl Disk {
    pub(super) fn has_been_written(&self) -> bool {
        self.root.join(LOCAL_DIR).join("lock").exists()
    }

    pub(super) fn lock(&self) -> Result<Lock, FileError> {
        self.refuse_if_off_limits()?;
        self.refuse_if_cancelled()?;
        // Not its parents too: a root that was removed must not come back.
        match fs::create_dir(self.resolve(LOCAL_DIR)?) {
            Err(cause) if cause.kind() != io::ErrorKind::AlreadyExists => {
                self.refuse_if_removed()?;
                return Err(FileError::io(LOCAL_DIR, cause));
            }
            _ => {}
        }
        let lock = self.take(self.lock_file("turn")?, self.lock_file("lock")?)?;

        let ignore = path::join(LOCAL_DIR, ".gitignore");
        let resolved = self.regular_file(&ignore)?;
        if !resolved.metadata().is_ok_and(|metadata| metadata.len() > 0) {
            fs::write(resolved, IGNORE_EVERYTHING).map_err(|cause| FileError::io(ignore, cause))?;
        }
        Ok(lock)
    }

    fn lock_file(&self, name: &str) -> Result<Lock, FileError> {
        let path = path::join(LOCAL_DIR, name);
        let resolved = self.regular_file(&path)?;
        let file = File::options().create(true).truncate(false).write(true).open(resolved);
        file.map(Lock).map_err(|cause| FileError::io(path, cause))
    }

    /// Resolves `path`, and refuses a named pipe or the like: opening that would wait for ever.
    fn regular_file(&self, path: &str) -> Result<PathBuf, FileError> {
        let resolved = self.resolve(path)?;
        if resolved.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(FileError::io(path, io::Error::other("not a regular file; delete it")));
        }
        Ok(resolved)
    }

    /// Only the holder of `turn` may wait for `lock`. Without that, a busy writer would retake the
    /// lock before any waiter woke.
    fn take(&self, turn: Lock, lock: Lock) -> Result<Lock, FileError> {
        let path = path::join(LOCAL_DIR, "lock");
        let failed = |cause| FileError::io(&path, cause);
        let has_turn = turn.try_take().map_err(failed)?;
        if has_turn && lock.try_take().map_err(failed)? {
            return Ok(lock);
        }
        // A blocking lock is served in order, unlike polling, but has no time-out. So a thread
        // blocks on it, and drops the lock at once if we have given up by then.
        let (sender, receiver) = mpsc::sync_channel(0);
        let wait = move || {
            let taken = if has_turn { Ok(()) } else { turn.0.lock() }.and_then(|()| lock.0.lock());
            drop(turn);
            _ = sender.send(taken.map(|()| lock));
        };
        std::thread::Builder::new().name("orienteer-lock".into()).spawn(wait).map_err(failed)?;
        let began = Instant::now();
        loop {
            let left = self.lock_timeout.saturating_sub(began.elapsed());
            match receiver.recv_timeout(left.min(CANCEL_INTERVAL)) {
                Ok(taken) => return taken.map_err(failed),
                Err(RecvTimeoutError::Timeout) if !left.is_zero() => self.refuse_if_cancelled()?,
                Err(_) => return Err(FileError::LockTimeout { path, waited: self.lock_timeout }),
            }
        }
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
