#[cfg(feature = "walk")]
mod git;
mod lock;
mod read;
mod seen;
mod versions;
mod write;

use std::fmt;
use std::io::{self, ErrorKind};
use std::panic::AssertUnwindSafe;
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
#[derive(Clone)]
pub struct Disk {
    root: Arc<Path>,
    lock_timeout: Duration,
    is_cancelled: Option<Arc<AssertUnwindSafe<CancelCheck>>>,
    /// The folder that this is a subfolder of, and the path from there.
    enclosing: Option<Arc<(Disk, String)>>,
    #[cfg(feature = "walk")]
    git_user: Option<Arc<git::GitUser>>,
    /// Why the project may be neither walked nor written.
    off_limits: Option<Arc<str>>,
    seen: Option<Arc<seen::Seen>>,
}

type CancelCheck = Box<dyn Fn() -> bool + Send + Sync>;

impl Disk {
    /// Opens a folder that exists.
    pub fn open(root: impl AsRef<Path>) -> Result<Self, FileError> {
        let failed = |cause| FileError::io(root.as_ref().display().to_string(), cause);
        let resolved = root.as_ref().canonicalize().map_err(failed)?;
        if !resolved.is_dir() {
            return Err(failed(ErrorKind::NotADirectory.into()));
        }
        Ok(Self {
            root: resolved.into(),
            lock_timeout: Duration::from_secs(10),
            is_cancelled: None,
            enclosing: None,
            off_limits: None,
            seen: None,
            #[cfg(feature = "walk")]
            git_user: None,
        })
    }

    /// Sets how long a write waits for another writer. The default is 10 seconds.
    #[must_use]
    pub fn lock_timeout(mut self, timeout: Duration) -> Self {
        self.lock_timeout = timeout;
        self
    }

    /// Gives up a write with [`FileError::Cancelled`] once `is_cancelled` says so.
    ///
    /// It is asked while the write waits for the lock, and last before the first file changes. A
    /// write that has begun is finished.
    #[must_use]
    pub fn cancel_when(mut self, is_cancelled: impl Fn() -> bool + Send + Sync + 'static) -> Self {
        let check: CancelCheck = Box::new(is_cancelled);
        self.is_cancelled = Some(Arc::new(AssertUnwindSafe(check)));
        self
    }

    /// Lets walks read the user's git settings and global ignore file too. The rules of the
    /// repository that the root lies in hold without it.
    ///
    /// `variable` looks up `HOME`, `XDG_CONFIG_HOME` and git's `GIT_CONFIG_*` paths, as
    /// [`std::env::var_os`] does. No file is read until a walk needs it.
    #[cfg(feature = "walk")]
    #[must_use]
    pub fn git_environment(
        mut self,
        variable: impl Fn(&'static str) -> Option<std::ffi::OsString>,
    ) -> Self {
        self.git_user = Some(Arc::new(git::GitUser::new(variable)));
        if let Some((project, _)) = self.enclosing.as_mut().map(Arc::make_mut) {
            project.git_user = self.git_user.clone();
        }
        self
    }

    /// The folder, absolute and with symlinks resolved.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The folder `dir` of this one as a root of its own. It must exist and lie inside.
    ///
    /// What this folder's rules leave out is left out there too, unless they hide all of it.
    pub fn subfolder(&self, dir: &str) -> Result<Self, FileError> {
        Ok(Self { off_limits: self.off_limits.clone(), ..self.open_folder(self.resolve(dir)?)? })
    }

    /// Opens any folder with the settings of this one, as a [`subfolder`](Self::subfolder) if it
    /// lies inside.
    pub fn open_folder(&self, folder: impl AsRef<Path>) -> Result<Self, FileError> {
        let root = Self::open(folder)?.root;
        let project = self.enclosing.as_ref().map_or(self, |enclosing| &enclosing.0);
        let inside = root.strip_prefix(&project.root).ok().map(path::slashed);
        let enclosing = inside.map(|dir| Arc::new((project.clone(), dir)));
        Ok(Self { root, enclosing, off_limits: None, seen: None, ..self.clone() })
    }

    /// Another project's root, with the settings of this one and none of its rules.
    #[doc(hidden)]
    pub fn open_project(&self, root: impl AsRef<Path>) -> Result<Self, FileError> {
        Ok(Self { enclosing: None, ..self.open_folder(root)? })
    }

    /// Lists each folder once, so that engines which each walk the project share the work. It is
    /// for a process that writes nothing and ends after one answer: a refresh would see no change.
    #[doc(hidden)]
    #[must_use]
    pub fn for_one_answer(&self) -> Self {
        Self { seen: Some(Arc::default()), ..self.clone() }
    }

    /// Refuses to list the root and to write below it, for a folder that is no project. Files and
    /// folders that are asked for by name can still be read.
    #[doc(hidden)]
    #[must_use]
    pub fn off_limits(self, why: &str) -> Self {
        Self { off_limits: Some(why.into()), ..self }
    }

    /// Fails if the folder is [`off_limits`](Self::off_limits).
    #[doc(hidden)]
    pub fn refuse_if_off_limits(&self) -> Result<(), FileError> {
        let Some(why) = &self.off_limits else { return Ok(()) };
        let project = self.enclosing.as_ref().map_or(self, |enclosing| &enclosing.0);
        Err(FileError::io(path::slashed(&project.root), io::Error::other(why.to_string())))
    }

    /// Fails if the folder is no longer there, as after `git worktree remove`.
    #[doc(hidden)]
    pub fn refuse_if_removed(&self) -> Result<(), FileError> {
        let cause = || io::Error::new(ErrorKind::NotFound, "the project's folder has been removed");
        if self.root.is_dir() {
            Ok(())
        } else {
            Err(FileError::io(path::slashed(&self.root), cause()))
        }
    }

    fn refuse_if_cancelled(&self) -> Result<(), FileError> {
        match &self.is_cancelled {
            Some(is_cancelled) if (is_cancelled.0)() => Err(FileError::Cancelled),
            _ => Ok(()),
        }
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

impl fmt::Debug for Disk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Disk")
            .field("root", &self.root)
            .field("lock_timeout", &self.lock_timeout)
            .finish_non_exhaustive()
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
