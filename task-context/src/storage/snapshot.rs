use std::path::Path;
use std::sync::Arc;

use jiff::Timestamp;
use plaintext::{Disk, Source, Version, Warning};

use super::{files, state};
use crate::model::format;
use crate::{Context, Error, Options, Phase, PhaseMismatch, Result};

/// A project's context at one moment. It is immutable and cheap to clone, and reading takes no lock.
#[derive(Clone, Debug)]
pub struct Snapshot(Arc<Inner>);

#[derive(Debug)]
struct Inner {
    source: Arc<dyn Source>,
    options: Options,
    versions: [Option<Version>; 2],
    context: Context,
    state: Option<Phase>,
    warnings: Vec<Warning>,
}

impl Snapshot {
    /// Reads the context of the project in the folder `root`.
    pub fn open(root: impl AsRef<Path>) -> Result<Self> {
        Self::load(Disk::open(root)?, &Options::new())
    }

    /// Reads the context of the project in `source`.
    pub fn load(source: impl Source + 'static, options: &Options) -> Result<Self> {
        Self::read(Arc::new(source), options)
    }

    /// The context as it is now. The files are parsed again only if they have changed.
    pub fn refresh(&self) -> Result<Self> {
        if versions(self.source()) == self.0.versions {
            return Ok(self.clone());
        }
        Self::read(self.0.source.clone(), self.options())
    }

    /// The content of the context file.
    pub fn context(&self) -> &Context {
        &self.0.context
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

    pub(crate) fn read(source: Arc<dyn Source>, options: &Options) -> Result<Self> {
        // Taken first, so that an edit during the read shows in the next refresh.
        let versions = versions(&*source);
        let mut warnings = Vec::new();
        let text = files::read(&*source, files::CONTEXT, options, &mut warnings)?;
        let text = text.ok_or(Error::NoContext)?;
        let context =
            Context::read(format::parse(&text, options)?.value(), text.path(), &mut warnings)?;
        let state = state::phase(&*source, options, &mut warnings);
        let options = options.clone();
        Ok(Self(Arc::new(Inner { source, options, versions, context, state, warnings })))
    }

    pub(crate) fn source(&self) -> &dyn Source {
        &*self.0.source
    }

    pub(crate) fn options(&self) -> &Options {
        &self.0.options
    }
}

/// Reading reports any error properly.
fn versions(source: &dyn Source) -> [Option<Version>; 2] {
    [files::CONTEXT, files::STATE].map(|path| source.version(path).ok().flatten())
}
