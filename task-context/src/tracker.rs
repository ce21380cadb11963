use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;
use plaintext::{Disk, Source, Store};

use crate::model::tasks::Selector;
use crate::storage::{Scope, templates};
use crate::views::check;
use crate::{
    Context, EarlierNote, Error, Event, Finding, Options, Report, Repository, Restored, Result,
    Resume, Snapshot, TaskList, Template, Update, View,
};

/// A handle on a project's `.aid/` folder, which need not exist yet.
///
/// It keeps no content: each call reads the files anew, and each write holds the project's lock
/// from its read to its last write. Any number of threads and processes may have one.
#[derive(Debug)]
pub struct Tracker<S = Disk> {
    source: Arc<S>,
    scope: Scope,
}

impl Tracker {
    /// The tracker of the project in the folder `root`.
    ///
    /// # Errors
    ///
    /// There is no such folder.
    pub fn open(root: impl AsRef<Path>) -> Result<Self> {
        Ok(Self::new(Disk::open(root)?, &Options::new()))
    }
}

impl<S: Source + 'static> Tracker<S> {
    /// The tracker of the project in `source`. To write, that must be a [`Store`].
    pub fn new(source: S, options: &Options) -> Self {
        let (source, options) = (Arc::new(source), options.clone());
        let scope = Scope {
            source: source.clone(),
            options,
            repository: None,
            selector: Selector::Unnamed,
        };
        Self { source, scope }
    }

    /// Lets it know the other worktrees of the project's repository.
    #[must_use]
    pub fn repository(mut self, repository: Repository) -> Self {
        self.scope.repository = Some(repository);
        self
    }

    /// A handle whose calls are about the open task `key`, in any case, current or not.
    ///
    /// The key is checked under the lock, so an update lands on that task or is refused.
    ///
    /// ```
    /// use task_context::{Error, Event, Memory, NewTask, Options, Tracker};
    ///
    /// let (tracker, now) = (Tracker::new(Memory::new(), &Options::new()), jiff::Timestamp::now());
    /// tracker.record(&Event::StartTask(NewTask::new("A-1", "Fix tax")), now)?;
    /// tracker.record(&Event::StartTask(NewTask::new("B-2", "Resize photos").parallel()), now)?;
    ///
    /// assert!(matches!(tracker.record(&Event::CompleteTask, now), Err(Error::SeveralOpen { .. })));
    /// tracker.task("B-2").record(&Event::CompleteTask, now)?;
    /// assert_eq!(tracker.read()?.open_keys(), ["A-1"]);
    /// # Ok::<(), Error>(())
    /// ```
    #[must_use]
    pub fn task(&self, key: impl Into<String>) -> Self {
        self.selecting(Selector::Open(key.into()))
    }

    /// Like [`task`](Self::task), but a call is also refused unless `key` is the current task.
    #[must_use]
    pub fn current_task(&self, key: impl Into<String>) -> Self {
        self.selecting(Selector::Current(key.into()))
    }

    /// The context as it is now: of the named task, else the current one, else the only open one.
    ///
    /// # Errors
    ///
    /// [`Error::NoContext`], [`Error::NotOpen`] for a named task, or a damaged file.
    pub fn read(&self) -> Result<Snapshot> {
        Snapshot::read(&self.scope)
    }

    /// A view of the context as it is now.
    ///
    /// The log of a named task needs no context here: the task may be finished, or in a worktree
    /// that is gone.
    ///
    /// # Errors
    ///
    /// As for [`read`](Self::read), and [`Error::UnknownTask`] for a key that no log has.
    pub fn view(&self, view: View, now: Timestamp) -> Result<Report> {
        let snapshot = match (view, self.scope.selector.key()) {
            (View::Log, Some(_)) => self.read_or_blank()?,
            (View::Open, _) => self.selecting(Selector::Unnamed).read_or_blank()?,
            (View::Tasks, _) => self.selecting(Selector::Unnamed).read()?,
            _ => self.read()?,
        };
        snapshot.view(view, now)
    }

    /// The open tasks of this checkout, and with a [`Repository`] of every other worktree.
    ///
    /// # Errors
    ///
    /// This checkout's context file is damaged. Damage elsewhere is a warning.
    pub fn list(&self, now: Timestamp) -> Result<TaskList> {
        Ok(self.selecting(Selector::Unnamed).read_or_blank()?.list(now))
    }

    /// Up to `limit` notes, milestones, blockers and resolutions of this checkout's other tasks,
    /// newest first. It reads only recent files, so its cost follows `limit` and not the history.
    ///
    /// # Errors
    ///
    /// The context file is damaged.
    pub fn earlier_notes(&self, limit: usize) -> Result<Vec<EarlierNote>> {
        self.read_or_blank()?.earlier_notes(limit)
    }

    /// What [`record`](Self::record) would do to this checkout, without doing it.
    ///
    /// # Errors
    ///
    /// As for [`record`](Self::record).
    pub fn plan(&self, event: &Event, now: Timestamp) -> Result<Update> {
        Update::plan(&self.scope, event, now)
    }

    /// The templates of `.aid/step-templates.json`, then the built-in ones that they do not replace.
    ///
    /// # Errors
    ///
    /// That file is damaged.
    pub fn templates(&self) -> Result<Vec<Template>> {
        templates::all(&*self.source, &self.scope.options)
    }

    /// The template of this name, ignoring case, spaces, hyphens and underscores.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownTemplate`], or as for [`templates`](Self::templates).
    pub fn template(&self, name: &str) -> Result<Template> {
        templates::find(self.templates()?, name)
    }

    /// [`Snapshot::findings`], with a finding in place of the error for a damaged or deleted context.
    ///
    /// # Errors
    ///
    /// Only [`Error::NoContext`], for a project that has never had one.
    pub fn check(&self, now: Timestamp) -> Result<Vec<Finding>> {
        check::findings(&self.selecting(Selector::Unnamed).scope, now)
    }

    /// Whether the context file is gone, and [`restore`](Self::restore) would bring it back.
    pub fn is_deleted(&self) -> bool {
        self.scope.is_deleted()
    }

    fn selecting(&self, selector: Selector) -> Self {
        Self { source: self.source.clone(), scope: Scope { selector, ..self.scope.clone() } }
    }

    fn read_or_blank(&self) -> Result<Snapshot> {
        Snapshot::read_or(&self.scope, |_| Ok(Context::new()))
    }
}

impl<S: Store + 'static> Tracker<S> {
    /// Records an event. Once this returns `Ok`, the update is on the disk.
    ///
    /// Starting a task creates the context file. Other events do so only if `.aid/` exists, and
    /// otherwise give [`Error::NoContext`].
    ///
    /// # Errors
    ///
    /// The event makes no sense now, a file is damaged or cannot be written, or the lock stays taken.
    /// While several tasks are open, an edit or a change of step, progress or completion must go
    /// through [`task`](Self::task), or gives [`Error::SeveralOpen`].
    pub fn record(&self, event: &Event, now: Timestamp) -> Result<Update> {
        let write = || {
            self.source.update(|| {
                let mut update = self.plan(event, now)?;
                let changes = std::mem::take(&mut update.changes);
                Ok::<_, Error>((update, changes))
            })
        };
        let mut warnings = Vec::new();
        let (mut update, changes) = match &self.scope.repository {
            Some(repository) if event.opens().is_some() => {
                repository.exclusively(write, &mut warnings)?
            }
            _ => write()?,
        };
        if let Some(repository) = &self.scope.repository {
            warnings.extend(repository.copy(&*self.source, &changes, &self.scope.options));
        }
        update.changes = changes;
        update.warnings.extend(warnings);
        Ok(update)
    }

    /// Starts a session: says where work stands, and records the start unless the task is stale.
    ///
    /// ```
    /// use task_context::{Choice, Event, Memory, NewTask, Options, Status, Tracker};
    ///
    /// let tracker = Tracker::new(Memory::new(), &Options::new());
    /// let monday: jiff::Timestamp = "2026-03-02T09:00:00Z".parse()?;
    /// tracker.record(&Event::StartTask(NewTask::new("SHOP-124", "Retry failed webhooks")), monday)?;
    ///
    /// let later = monday + jiff::SignedDuration::from_hours(36);
    /// let resume = tracker.resume(later)?;
    /// assert_eq!(resume.status, Status::Stale);
    /// assert!(resume.to_string().starts_with("Context stale (36h old)"));
    ///
    /// tracker.record(&Event::Choose(Choice::Continue), later)?;
    /// assert_eq!(tracker.resume(later)?.status, Status::Fresh);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// As for [`record`](Self::record), except that having no context is a [`Status`](crate::Status).
    pub fn resume(&self, now: Timestamp) -> Result<Resume> {
        match self.record(&Event::StartSession, now) {
            Err(Error::NoContext) => Ok(Resume::without_context()),
            update => Ok(Resume::after(update?, now, &self.scope.options)),
        }
    }

    /// Brings back the last version that we wrote of the context file, or of the named task's file,
    /// and keeps a copy of what it replaces. With a [`Repository`], that works after `git clean` too,
    /// and missing archives and other tasks come back as well.
    ///
    /// # Errors
    ///
    /// [`Error::NoBackup`], or [`Error::NotResumable`] if no last version holds the named task. That is
    /// [`Error::Orphaned`] where a switch would bring it back.
    pub fn restore(&self) -> Result<Restored> {
        Ok(self.source.update(|| self.scope.restore())?.0)
    }
}

impl<S> Clone for Tracker<S> {
    fn clone(&self) -> Self {
        Self { source: self.source.clone(), scope: self.scope.clone() }
    }
}
