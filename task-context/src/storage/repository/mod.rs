//! What the worktrees of one repository share: a lock for starting tasks, and a copy of each.

mod claims;
mod copy;
mod git;
mod history;

use std::fmt;
use std::sync::Arc;

use plaintext::{Changes, FileError, LOCAL_DIR, SharedStore, Source, Store, Warning, path};

pub(crate) use claims::{Claims, worktree_id};

use super::files;
use crate::{Error, Result};

/// The worktrees of a repository, as one of them sees them, and a place that they share.
///
/// A [`Tracker`](crate::Tracker) that has one refuses a key that is open in another worktree, lists
/// the tasks of all, and copies its own to the shared place, where they outlive the worktree's files.
///
/// ```
/// use task_context::{Error, Event, Memory, NewTask, Options, Repository, Tracker, Worktree};
///
/// let (shared, left, right) = (Memory::new(), Memory::new(), Memory::new());
/// let tracker = |name: &str, files: &Memory, other: Worktree| {
///     let repository = Repository::new(shared.clone(), name, move || vec![other.clone()]);
///     Tracker::new(files.clone(), &Options::new()).repository(repository)
/// };
/// let start = Event::StartTask(NewTask::new("K-1", "Glaze tiles"));
/// let now = jiff::Timestamp::UNIX_EPOCH;
///
/// tracker("left", &left, Worktree::new("right", right.clone())).record(&start, now)?;
/// let second = tracker("right", &right, Worktree::new("left", left.clone())).record(&start, now);
/// assert!(matches!(second, Err(Error::Claimed { worktree, .. }) if worktree == "left"));
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone)]
pub struct Repository {
    shared: SharedStore,
    /// Our folder in the shared place.
    folder: String,
    /// The name of this worktree.
    pub(crate) here: String,
    /// Whether this worktree lasts as long as the repository, wherever that is moved.
    is_main: bool,
    /// Whether git tracks the context file. A host's own repository cannot tell.
    pub(crate) is_committed: Option<Arc<dyn Fn() -> bool + Send + Sync>>,
    others: Arc<dyn Fn() -> Vec<Worktree> + Send + Sync>,
}

/// Another worktree of a [`Repository`]. It is only read.
#[derive(Clone, Debug)]
pub struct Worktree {
    pub(crate) name: String,
    pub(crate) source: Arc<dyn Source>,
}

impl Worktree {
    /// The worktree that users know as `name`, with the project's files in `source`.
    pub fn new(name: impl Into<String>, source: impl Source + 'static) -> Self {
        Self { name: name.into(), source: Arc::new(source) }
    }
}

impl Repository {
    /// The repository of the worktree named `here`. `others` lists the other worktrees that exist when
    /// it is called. `shared` must be the same store for all, and not a worktree's own.
    pub fn new(
        shared: impl Store + 'static,
        here: impl Into<String>,
        others: impl Fn() -> Vec<Worktree> + Send + Sync + 'static,
    ) -> Self {
        Self {
            shared: SharedStore::new(shared),
            folder: path::join(LOCAL_DIR, "task-history"),
            here: here.into(),
            is_main: false,
            is_committed: None,
            others: Arc::new(others),
        }
    }

    /// The shared place, and our folder in it.
    pub(crate) fn shared_folder(&self) -> (&SharedStore, &str) {
        (&self.shared, &self.folder)
    }

    pub(crate) fn others(&self) -> Vec<Worktree> {
        (self.others)()
    }

    /// Runs `work` once, while no other worktree opens a task.
    ///
    /// A sandbox may forbid writing to the shared place. That costs a warning, and only a race.
    pub(crate) fn exclusively<T>(
        &self,
        work: impl Fn() -> Result<T>,
        warnings: &mut Vec<Warning>,
    ) -> Result<T> {
        if self.is_main && self.others().is_empty() {
            return work();
        }
        let mut result = None;
        let locked = self.mark_as_ours().and_then(|()| {
            self.shared.update(|| {
                result.get_or_insert_with(&work);
                Ok::<_, Error>(((), Changes::new()))
            })
        });
        match (result, locked) {
            (Some(result), _) => result,
            (None, Err(error @ Error::File(FileError::LockTimeout { .. }))) => Err(error),
            (None, locked) => {
                let cost = "another worktree could start this key at the same moment";
                warnings.extend(locked.err().map(|error| self.unwritable(&error, cost)));
                work()
            }
        }
    }

    /// A folder on disk takes no lock for an update that writes nothing, until it has been written once.
    fn mark_as_ours(&self) -> Result<()> {
        let version = path::join(&self.folder, "version");
        if !self.shared.exists(&version)? {
            self.shared.update(|| {
                let mut changes = Changes::new();
                files::overwrite(&self.shared, &version, "1\n", &mut changes)?;
                Ok::<_, Error>(((), changes))
            })?;
        }
        Ok(())
    }

    fn unwritable(&self, error: &Error, cost: &str) -> Warning {
        let message = format!("{cost}, as the shared folder cannot be written: {error}");
        Warning::new("not-shared", self.shared.place(&self.folder).to_string_lossy(), message)
    }
}

impl fmt::Debug for Repository {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Repository").field("here", &self.here).finish_non_exhaustive()
    }
}
