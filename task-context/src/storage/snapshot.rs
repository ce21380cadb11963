use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;
use plaintext::{Disk, Source, Version, Warning};

use super::checkout::{self, Checkout};
use super::{Scope, files, restore, state};
use crate::model::attribution::partition;
use crate::model::tasks::{Selector, Tasks};
use crate::{Context, Error, Options, Phase, PhaseMismatch, Result};

/// A task's context at one moment. It is immutable and cheap to clone, and reading takes no lock.
#[derive(Clone, Debug)]
pub struct Snapshot(Arc<Inner>);

#[derive(Debug)]
struct Inner {
    scope: Scope,
    versions: Vec<Option<Version>>,
    tasks: Tasks,
    context: Context,
    state: Option<Phase>,
    warnings: Vec<Warning>,
}

impl Snapshot {
    /// Reads the context of the project in the folder `root`.
    ///
    /// # Errors
    ///
    /// As for [`load`](Self::load), and if there is no such folder.
    pub fn open(root: impl AsRef<Path>) -> Result<Self> {
        Self::load(Disk::open(root)?, &Options::new())
    }

    /// Reads the context of the project in `source`.
    ///
    /// ```
    /// use task_context::{Memory, Options, Snapshot};
    ///
    /// let files = Memory::new().with(".aid/context.json", r#"{"current_task": {"id": "K-1"}}"#);
    /// assert_eq!(Snapshot::load(files, &Options::new())?.open_keys(), ["K-1"]);
    /// # Ok::<(), task_context::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::NoContext`] if the project has no context file, and another if that file is damaged.
    pub fn load(source: impl Source + 'static, options: &Options) -> Result<Self> {
        let (source, options) = (Arc::new(source), options.clone());
        Self::read(&Scope { source, options, repository: None, selector: Selector::Unnamed })
    }

    /// The context as it is now. The files are parsed again only if they have changed.
    ///
    /// # Errors
    ///
    /// As for [`load`](Self::load), and if it is of a named task that is no longer open.
    pub fn refresh(&self) -> Result<Self> {
        if versions(self.source()) == self.0.versions {
            return Ok(self.clone());
        }
        Self::read(self.scope())
    }

    /// The content of the context file. For a named task it has only that task's notes and blockers.
    pub fn context(&self) -> &Context {
        &self.0.context
    }

    /// The keys of the checkout's open tasks, the current one first.
    pub fn open_keys(&self) -> Vec<String> {
        self.0.tasks.open_keys()
    }

    /// The project's phase: that of `.aid/state.json`, or else of the task.
    pub fn phase(&self) -> Option<Phase> {
        self.0.state.or(self.context().phase())
    }

    /// The two phases, if they differ.
    pub fn mismatch(&self) -> Option<PhaseMismatch> {
        PhaseMismatch::between(self.context().phase(), self.0.state)
    }

    /// Whether there is a task that has had no update for more than a day.
    pub fn is_stale(&self, now: Timestamp) -> bool {
        self.context().is_stale(now, self.options())
    }

    /// What was odd about the files.
    pub fn warnings(&self) -> &[Warning] {
        &self.0.warnings
    }

    pub(crate) fn read(scope: &Scope) -> Result<Self> {
        Self::read_or(scope, Err)
    }

    /// `otherwise` decides what happens if there is no context, or the named task is not open.
    pub(crate) fn read_or(scope: &Scope, otherwise: fn(Error) -> Result<Context>) -> Result<Self> {
        let (source, options) = (&*scope.source, &scope.options);
        // Taken first, so that an edit during the read shows in the next refresh.
        let versions = versions(source);
        let mut warnings = Vec::new();
        let wanted = Vec::from_iter(scope.selector.key());
        let checkout = Checkout::read(source, options, &wanted, &mut warnings)?;
        let context = match checkout.tasks.select(&scope.selector) {
            Ok(None) if !checkout.has_context_file() => otherwise(Error::NoContext)?,
            Ok(place) => only(checkout.tasks.at(&place).clone(), scope.selector.key())
                .unlabelled()
                .redacted(),
            Err(error) => otherwise(error)?,
        };
        if !checkout.has_context_file() && scope.is_deleted() {
            warnings.push(restore::deleted());
        }
        let state = state::phase(source, options, &mut warnings);
        let (scope, tasks) = (scope.clone(), checkout.tasks);
        Ok(Self(Arc::new(Inner { scope, versions, tasks, context, state, warnings })))
    }

    /// The keys of the open tasks other than this one.
    pub(crate) fn also_open(&self) -> Vec<String> {
        self.open_keys().into_iter().filter(|key| !self.context().holds(key)).collect()
    }

    pub(crate) fn tasks(&self) -> &Tasks {
        &self.0.tasks
    }

    pub(crate) fn scope(&self) -> &Scope {
        &self.0.scope
    }

    pub(crate) fn source(&self) -> &dyn Source {
        &*self.0.scope.source
    }

    pub(crate) fn options(&self) -> &Options {
        &self.0.scope.options
    }
}

/// `context` without the notes and blockers of tasks other than `key`.
fn only(mut context: Context, key: Option<&str>) -> Context {
    if let Some(key) = key {
        context.session_notes = partition(context.session_notes, key).0;
        context.blockers.retain(|blocker| blocker.task.0.is_none());
    }
    context
}

/// An error here only forces a read, which reports it.
fn versions(source: &dyn Source) -> Vec<Option<Version>> {
    let open = checkout::markers(source).unwrap_or_default();
    let paths = [files::CONTEXT, files::STATE].map(str::to_owned).into_iter();
    let paths = paths.chain(open.iter().map(|slot| files::task_path(slot)));
    paths.map(|path| source.version(&path).ok().flatten()).collect()
}
