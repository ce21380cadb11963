//! All that is known of a project at one moment.

use std::sync::Arc;

use plaintext::{FileError, Source, Warning};

use crate::Options;
use crate::code::Code;
use crate::files::Files;
use crate::history::History;
use crate::outline::{self, Outline};
use crate::weights::Weights;

#[derive(Clone, Debug)]
pub(crate) struct Snapshot {
    pub(crate) source: Arc<dyn Source>,
    pub(crate) options: Options,
    pub(crate) files: Arc<Files>,
    pub(crate) history: Arc<History>,
    pub(crate) weights: Weights,
    pub(crate) warnings: Vec<Warning>,
}

impl Snapshot {
    /// A file's text as it is now, unless it is gone or cannot be read. One that is too long has none.
    pub(crate) fn code(&self, doc: u32) -> Option<Code> {
        match Code::read(&*self.source, self.files.path(doc)) {
            Err(FileError::TooLarge { .. }) => Some(Code::new(String::new())),
            code => code.ok().flatten(),
        }
    }

    pub(crate) fn outlines<'a>(
        &self,
        files: impl IntoIterator<Item = (u32, &'a Code)>,
    ) -> Result<Vec<Outline>, FileError> {
        let files =
            Vec::from_iter(files.into_iter().map(|(doc, code)| (self.files.path(doc), code)));
        outline::outlines(&files, &*self.source, &self.options.read)
    }
}
