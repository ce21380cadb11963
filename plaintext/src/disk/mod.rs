mod lock;
mod read;
mod versions;
mod write;

use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crate::{FileError, path};

/// The folder, in a root, for locks, backups and other local data. It tells git to ignore it.
pub const LOCAL_DIR: &str = ".orienteer";

/// The files below one folder. No path or symlink can lead a read or a write out of it.
///
/// Each write replaces a whole file at once, and is synced before it is acknowledged. Writers take
/// a lock in `.orienteer/`, which the first write creates; readers take none and create nothing.
#[derive(Clone, Debug)]
pub struct Disk {
    root: Arc<Path>,
    lock_timeout: Duration,
}

impl Disk {
    /// Opens a folder that exists.
    pub fn open(root: impl AsRef<Path>) -> Result<Self, FileError> {
        let failed = |cause| FileError::io(root.as_ref().display().to_string(), cause);
        let resolved = root.as_ref().canonicalize().map_err(failed)?;
        if !resolved.is_dir() {
            return Err(failed(ErrorKind::NotADirectory.into()));
        }
        Ok(Self { root: resolved.into(), lock_timeout: Duration::from_secs(10) })
    }

    /// Sets how long a write waits for another writer. The default is 10 seconds.
    #[must_use]
    pub fn lock_timeout(mut self, timeout: Duration) -> Self {
        self.lock_timeout = timeout;
        self
    }

    /// The folder, absolute and with symlinks resolved.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The folder `dir` of this one as a root of its own. It must exist and lie inside.
    pub fn subfolder(&self, dir: &str) -> Result<Self, FileError> {
        Ok(Self::open(self.resolve(dir)?)?.lock_timeout(self.lock_timeout))
    }

    /// Where `path` really is or would be, with every symlink resolved, if that is inside the root.
    fn resolve(&self, path: &str) -> Result<PathBuf, FileError> {
        let resolved = resolve_links(&self.root.join(path::normalize(path)?))
            .map_err(|cause| FileError::io(path, cause))?;
        if !resolved.starts_with(&self.root) {
            return Err(FileError::OutsideRoot { path: path.to_owned() });
        }
        Ok(resolved)
    }
}

/// `canonicalize`, for a path whose end may not exist yet.
pub(crate) fn resolve_links(path: &Path) -> io::Result<PathBuf> {
    // As many links as Linux follows.
    let mut links = 0..40;
    let mut existing = path.to_owned();
    let mut missing = Vec::new();
    loop {
        let error = match existing.canonicalize() {
            Ok(resolved) => {
                return Ok(missing.iter().rev().fold(resolved, |path, name| path.join(name)));
            }
            Err(error) if is_absent(&error) => error,
            Err(error) => return Err(error),
        };
        let (Some(parent), Some(name)) = (existing.parent(), existing.file_name()) else {
            return Err(error);
        };
        existing = match existing.read_link() {
            // A dangling link: a write through it creates its target.
            Ok(target) if links.next().is_some() => parent.join(target),
            Ok(_) => return Err(error),
            Err(_) => {
                missing.push(name.to_owned());
                parent.to_owned()
            }
        };
    }
}

fn is_absent(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
}
