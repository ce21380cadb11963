//! The index file as it is read: whole, or with a merge conflict settled.

use plaintext::{Damage, FileError, Source, Text, Warning};

use super::conflict;
use super::outline::Outline;
use crate::remedy::REBUILD_INDEX;
use crate::{Error, Options, Result};

pub(crate) struct IndexFile {
    pub(crate) saved: Text,
    /// For a file in conflict, what people wrote on both sides. It lists no notes.
    pub(crate) merged: Option<String>,
}

impl IndexFile {
    /// Reads the file at `path`, unless there is none. A damaged one is an error.
    pub(crate) fn read(
        source: &dyn Source,
        path: &str,
        options: &Options,
        warnings: &mut Vec<Warning>,
    ) -> Result<Option<Self>, FileError> {
        let text = Text::read(source, path, options.limits().data_bytes, warnings)?;
        text.map(Self::new).transpose()
    }

    pub(crate) fn new(saved: Text) -> Result<Self, FileError> {
        if saved.as_str().trim_start().is_empty() {
            return Err(FileError::damaged(saved.path(), Damage::Empty));
        }
        let merged = match saved.refuse_conflict_markers() {
            Ok(()) => None,
            Err(error) => Some(conflict::merge(saved.as_str()).ok_or(error)?),
        };
        Ok(Self { saved, merged })
    }

    /// The index file that a query takes its notes from.
    pub(crate) fn for_query(
        source: &dyn Source,
        options: &Options,
        warnings: &mut Vec<Warning>,
    ) -> Result<Self> {
        let path = options.index_path();
        let file = Self::read(source, path, options, warnings)?;
        Ok(file.ok_or_else(|| Error::NoIndex { path: path.to_owned() })?.settled()?)
    }

    /// Refuses a file in conflict, as it lists no notes.
    pub(crate) fn settled(self) -> Result<Self, FileError> {
        match self.merged {
            Some(_) => Err(FileError::damaged(self.saved.path(), Damage::ConflictMarkers)),
            None => Ok(self),
        }
    }

    pub(crate) fn outline(&self) -> Result<Outline<'_>> {
        match &self.merged {
            Some(merged) => Ok(Outline::new(merged)),
            None => Outline::of_index(self.saved.path(), self.saved.as_str()),
        }
    }

    pub(crate) fn conflict(&self) -> Option<Warning> {
        let warning = || Warning::new("conflict", self.saved.path(), "has a merge conflict");
        self.merged.as_ref().map(|_| warning().remedied_by(REBUILD_INDEX))
    }
}
