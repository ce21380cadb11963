//! The task tools, and what a host grants them.

mod read;
mod update;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use plaintext::SharedStore;
use task_context::{Repository, Tracker};

pub use read::{ReadTask, TaskView};
pub use update::{TaskAction, TaskUpdated, UpdateTask};

use super::Toolbox;
use super::call::Call;

/// What the host has set for the task tools.
#[derive(Clone, Default)]
pub(super) struct Access {
    default_task: Option<String>,
    find_repository: Option<Arc<FindRepository>>,
    feedback_folder: Option<PathBuf>,
}

type FindRepository = dyn Fn(&Path) -> Option<Repository> + Send + Sync;

impl Toolbox {
    /// Sets the open task of a call that names none. The default is the current one.
    #[must_use]
    pub fn task(mut self, key: impl Into<String>) -> Self {
        self.tasks.default_task = Some(key.into());
        self
    }

    /// Lets the task tools know the project's other worktrees. `find` is given the root of each call;
    /// for git, call [`Repository::discover`] with it.
    #[must_use]
    pub fn share_tasks(
        mut self,
        find: impl Fn(&Path) -> Option<Repository> + Send + Sync + 'static,
    ) -> Self {
        self.tasks.find_repository = Some(Arc::new(find));
        self
    }

    /// Files feedback in this folder, and not among the [user's folders](Self::user_folders).
    #[must_use]
    pub fn feedback_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.tasks.feedback_folder = Some(folder.into());
        self
    }
}

impl Call<'_> {
    /// The tracker of the host's task, or else of the current one.
    pub(super) fn tracker(&self) -> Tracker<SharedStore> {
        self.tracker_of(self.task(None))
    }

    /// The task that a call names, else the host's.
    fn task<'a>(&'a self, named: Option<&'a str>) -> Option<&'a str> {
        given(named).or(self.toolbox.tasks.default_task.as_deref())
    }

    fn tracker_of(&self, task: Option<&str>) -> Tracker<SharedStore> {
        let options = task_context::Options::new()
            .read(self.toolbox.read.clone())
            .time_zone(self.now.time_zone().clone())
            .token_counter(self.cap.counter.clone())
            .wording(self.toolbox.wording);
        let find = self.toolbox.tasks.find_repository.as_ref();
        let repository = find.and_then(|find| find(&self.store().place("")));
        let mut tracker = Tracker::new(self.store(), &options);
        if let Some(repository) = repository {
            tracker = tracker.repository(repository);
        }
        match task {
            Some(key) => tracker.task(key),
            None => tracker,
        }
    }
}

/// Models send an empty text for an argument that they mean to leave out.
fn given(argument: Option<&str>) -> Option<&str> {
    argument.map(str::trim).filter(|text| !text.is_empty())
}

/// `error`, unless it would advise a new task where the old ones can be restored.
fn or_deleted(error: crate::Error, call: &crate::call::Call<'_>) -> crate::Error {
    use task_context::Error::{NoContext, NotOpen};
    match error {
        crate::Error::Task(NoContext | NotOpen { .. }) if call.tracker().is_deleted() => {
            crate::Error::TasksDeleted
        }
        error => error,
    }
}
