use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;
use plaintext::{Disk, Source, Store};

use crate::storage::{backup, templates};
use crate::views::check;
use crate::{Error, Event, Finding, Options, Restored, Result, Resume, Snapshot, Template, Update};

/// A handle on a project's `.aid/` folder, which need not exist yet.
///
/// It remembers nothing: each call reads the files anew, and each write holds the project's lock
/// from its read to its last write. Any number of threads and processes may have one.
#[derive(Debug)]
pub struct Tracker<S = Disk> {
    source: Arc<S>,
    options: Options,
}

impl Tracker {
    /// The tracker of the project in the folder `root`.
    pub fn open(root: impl AsRef<Path>) -> Result<Self> {
        Ok(Self::new(Disk::open(root)?, &Options::new()))
    }
}

impl<S: Source + 'static> Tracker<S> {
    /// The tracker of the project in `source`. To write, that must be a [`Store`].
    pub fn new(source: S, options: &Options) -> Self {
        Self { source: Arc::new(source), options: options.clone() }
    }

    /// The context as it is now.
    pub fn read(&self) -> Result<Snapshot> {
        Snapshot::read(self.source.clone(), &self.options)
    }

    /// What [`record`](Self::record) would do, without doing it.
    pub fn plan(&self, event: &Event, now: Timestamp) -> Result<Update> {
        Update::plan(&*self.source, event, now, &self.options)
    }

    /// The templates of `.aid/step-templates.json`, then the built-in ones that they do not replace.
    pub fn templates(&self) -> Result<Vec<Template>> {
        templates::all(&*self.source, &self.options)
    }

    /// The template of this name, ignoring case, spaces, hyphens and underscores.
    pub fn template(&self, name: &str) -> Result<Template> {
        templates::find(self.templates()?, name)
    }

    /// What is wrong with the files, each with its remedy.
    ///
    /// The only error is [`Error::NoContext`], for a project that has none of them.
    pub fn check(&self, now: Timestamp) -> Result<Vec<Finding>> {
        check::findings(&*self.source, self.read(), now, &self.options)
    }
}

impl<S: Store + 'static> Tracker<S> {
    /// Records an event. Once this returns `Ok`, the update is on the disk.
    ///
    /// Starting a task creates the context file. Other events do so only if `.aid/` exists, and
    /// otherwise give [`Error::NoContext`].
    pub fn record(&self, event: &Event, now: Timestamp) -> Result<Update> {
        let (mut update, changes) = self.source.update(|| {
            let mut update = self.plan(event, now)?;
            let changes = std::mem::take(&mut update.changes);
            Ok::<_, Error>((update, changes))
        })?;
        update.changes = changes;
        Ok(update)
    }

    /// Starts a session: says where work stands, and records the start unless the task is stale.
    pub fn resume(&self, now: Timestamp) -> Result<Resume> {
        match self.record(&Event::StartSession, now) {
            Err(Error::NoContext) => Ok(Resume::without_context()),
            update => Ok(Resume::after(update?, now, &self.options)),
        }
    }

    /// Brings back the last version that we wrote, and keeps a copy of what it replaces.
    pub fn restore(&self) -> Result<Restored> {
        Ok(self.source.update(|| backup::restore(&*self.source, &self.options))?.0)
    }
}

impl<S> Clone for Tracker<S> {
    fn clone(&self) -> Self {
        Self { source: self.source.clone(), options: self.options.clone() }
    }
}
