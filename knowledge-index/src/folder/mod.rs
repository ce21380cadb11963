//! A knowledge folder as it is on disk: its config, aliases and notes.

mod aliases;
pub(crate) mod mentions;
pub(crate) mod note_file;
mod origin;
mod scan;
mod scope;
mod successors;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

pub(crate) use note_file::inline_tags;
pub(crate) use origin::reads_notes;
use plaintext::{Disk, Source, Warning};
pub(crate) use scan::{Purpose, Scan};
pub(crate) use scope::{InScope, below, project_of};
use serde::ser::{Serialize, SerializeStruct, Serializer};
pub(crate) use successors::Finder;

use crate::{Note, Options, Result, Scope};

/// Every note in scope, read from the notes themselves and sorted by path.
///
/// It is a snapshot: immutable, and cheap to clone.
#[derive(Clone, Debug)]
pub struct Notes {
    pub(crate) source: Arc<dyn Source>,
    pub(crate) options: Options,
    pub(crate) scan: Arc<Scan>,
}

impl Notes {
    /// Reads the folder at `path` with the default options.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::load(Disk::open(path)?, &Options::new())
    }

    /// Reads the notes of `source`. One that cannot be read costs a warning.
    pub fn load(source: impl Source + 'static, options: &Options) -> Result<Self> {
        let scan = Scan::read(&source, options, Purpose::Snapshot(None))?.into();
        Ok(Self { source: Arc::new(source), options: options.clone(), scan })
    }

    /// The folder as it is now. Only the notes that changed are read again.
    pub fn refresh(&self) -> Result<Self> {
        let scan = Scan::read(&*self.source, &self.options, Purpose::Snapshot(Some(&self.scan)))?;
        Ok(Self { scan: scan.into(), ..self.clone() })
    }

    /// The notes, sorted by path.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Note> {
        self.scan.notes()
    }

    /// The scope that was chosen or that suited the folder.
    pub fn scope(&self) -> Scope {
        self.scan.scope
    }

    /// How many notes lie outside the scope.
    pub fn outside_scope(&self) -> usize {
        self.scan.outside
    }

    /// What could not be read as written.
    pub fn warnings(&self) -> &[Warning] {
        &self.scan.warnings
    }
}

impl Serialize for Notes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_struct("Notes", 3)?;
        object.serialize_field("scope", &self.scope())?;
        object.serialize_field("outside_scope", &self.outside_scope())?;
        object.serialize_field("files", &Vec::from_iter(self.iter()))?;
        object.end()
    }
}

impl fmt::Display for Notes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().try_for_each(|note| writeln!(f, "{note}"))?;
        let notes = plaintext::count(self.iter().len(), "note");
        write!(f, "{notes} in scope {}, {} outside it", self.scope(), self.outside_scope())
    }
}
