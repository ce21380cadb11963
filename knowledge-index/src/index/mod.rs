//! The snapshot that is asked, with the tables that make it quick.

mod builder;
mod hints;
mod loading;
mod phrases;
mod substrings;
mod tables;
mod titles;

use std::fmt;
use std::path::Path;
use std::sync::Arc;

pub use builder::IndexBuilder;
pub(crate) use hints::HintSearch;
pub use loading::{Loaded, LoadedNote, Selection};
use orienteer_search::rank::{self, Ranked};
pub(crate) use phrases::{Phrases, Target};
use plaintext::{Disk, Source, Text, Version, Warning};
pub(crate) use tables::{Tables, keep_in_scope};
pub(crate) use titles::Titles;

use crate::folder::{InScope, Purpose, Scan, below, reads_notes};
use crate::format::{IndexFile, Renderer};
use crate::{Note, Options, Result};

/// Notes by tag, alias and hint, ready to be asked.
///
/// It is a snapshot: immutable, `Send + Sync`, and cheap to clone.
#[derive(Clone)]
pub struct Index(pub(crate) Arc<Inner>);

pub(crate) struct Inner {
    pub(crate) tables: Arc<Tables>,
    pub(crate) options: Options,
    /// `None` for an index that was made in memory.
    pub(crate) source: Option<Arc<dyn Source>>,
    file_version: Option<Version>,
    /// The notes of a live index.
    scan: Option<Scan>,
    warnings: Vec<Warning>,
}

impl Index {
    /// Reads `index.md` in the folder at `path`.
    ///
    /// # Errors
    ///
    /// If the folder cannot be opened, and as for [`load`](Self::load).
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::load(Disk::open(path)?, &Options::new())
    }

    /// Reads the index file of `source`, or its notes, as [`Options::origin`] says.
    ///
    /// A note that is excluded or ignored is left out, even if the index file lists it.
    ///
    /// ```
    /// use knowledge_index::{Index, Memory, Options, Origin};
    ///
    /// let files = Memory::new().with("kiln.md", "---\ntags: [firing]\n---\n# The kiln");
    /// let index = Index::load(files, &Options::new().origin(Origin::FileOrLive))?;
    /// assert!(index.is_live());
    /// # Ok::<(), knowledge_index::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`NoIndex`](crate::Error::NoIndex) or [`NotAnIndex`](crate::Error::NotAnIndex) if an index file is needed and there is none;
    /// [`File`](crate::Error::File) if it is damaged or a limit is passed; and, from the notes, an alias's error.
    pub fn load(source: impl Source + 'static, options: &Options) -> Result<Self> {
        Self::read_source(Arc::new(source), options, None)
    }

    /// Reads the text of an index file.
    pub fn parse(text: &str) -> Result<Self> {
        let (options, mut warnings) = (Options::new(), Vec::new());
        let text = Text::decode(options.index_path(), text, &mut warnings)?;
        Ok(Self::fixed(
            Tables::parse(IndexFile::new(text)?.settled()?, None, &mut warnings)?,
            None,
            &options,
            warnings,
        ))
    }

    /// The index as it is now. Only what changed is read again.
    ///
    /// # Errors
    ///
    /// As for [`load`](Self::load).
    pub fn refresh(&self) -> Result<Self> {
        match &self.0.source {
            Some(source) => Self::read_source(source.clone(), &self.0.options, Some(self)),
            None => Ok(self.clone()),
        }
    }

    /// Builds now the tables that make many queries fast. Otherwise they are built when they pay.
    pub fn prepare(&self) {
        self.tables().hints.prepare(&self.tables().catalog);
        self.tables().phrases();
        self.tables().titles();
    }

    /// Every note, sorted by path.
    pub fn notes(&self) -> impl ExactSizeIterator<Item = Note> {
        self.tables().catalog.notes()
    }

    /// The note at `path`. Only in a live index does it have its date.
    pub fn note(&self, path: &str) -> Option<Note> {
        let mut note = self.tables().catalog.note(self.tables().catalog.find(path)?);
        note.updated = self.0.scan.as_ref().and_then(|scan| scan.note(path)?.updated);
        Some(note)
    }

    /// Every tag in use, with the number of its notes.
    pub fn tags(&self) -> impl Iterator<Item = (&str, usize)> {
        let catalog = &self.tables().catalog;
        catalog.tag_names.iter().map(|(tag, name)| (name, catalog.tagged(tag).len()))
    }

    /// Whether it was read from the notes, and not from an index file.
    pub fn is_live(&self) -> bool {
        self.0.scan.is_some()
    }

    /// The text of a new index file. To update an existing one, use [`Rebuild`](crate::Rebuild).
    pub fn to_markdown(&self) -> String {
        let Tables { catalog, vocabulary, .. } = self.tables();
        Renderer { catalog, vocabulary, stale: &[] }.render()
    }

    /// What could not be read as written.
    pub fn warnings(&self) -> &[Warning] {
        &self.0.warnings
    }

    pub(crate) fn tables(&self) -> &Tables {
        &self.0.tables
    }

    /// Every note that shares a word with `query`, best first. Only a live index has their text.
    pub(crate) fn score(&self, query: &str) -> Result<Vec<Ranked>> {
        let tables = self.tables();
        let mut texts = Vec::from_iter(tables.labels().iter().map(|label| (label, None)));
        if let (Some(scan), Some(source)) = (&self.0.scan, &self.0.source) {
            for (path, terms) in scan.texts(&**source, &self.0.options)? {
                if let Some(note) = tables.catalog.find(path) {
                    texts[note as usize].1 = Some(terms);
                }
            }
        }
        Ok(rank::score(&texts, query, &self.0.options.synonyms))
    }

    /// What must allow a note to be read. An index that was made in memory has no files.
    pub(crate) fn scope(&self) -> Option<InScope<'_>> {
        Some(InScope::for_reading(self.0.source.as_deref()?, &self.0.options))
    }

    /// The source of the note at `path`, and its path there. A team-shared note needs a grant.
    pub(crate) fn place<'a>(&'a self, path: &'a str) -> Option<(&'a dyn Source, &'a str)> {
        let catalog = &self.tables().catalog;
        if !catalog.find(path).is_some_and(|note| catalog.details(note).shared) {
            return Some((self.0.source.as_deref()?, path));
        }
        self.0
            .options
            .grants
            .iter()
            .find_map(|(folder, source)| Some((&**source, below(folder, path)?)))
    }

    /// An index that keeps no versions.
    pub(crate) fn fixed(
        tables: Tables,
        source: Option<Arc<dyn Source>>,
        options: &Options,
        warnings: Vec<Warning>,
    ) -> Self {
        let (tables, options) = (Arc::new(tables), options.clone());
        Self(Arc::new(Inner { tables, options, source, file_version: None, scan: None, warnings }))
    }

    fn read_source(
        source: Arc<dyn Source>,
        options: &Options,
        earlier: Option<&Self>,
    ) -> Result<Self> {
        let path = options.index_path();
        let file_version = source.version(path)?;
        let unchanged = earlier.filter(|earlier| earlier.0.file_version == file_version);
        let mut warnings = Vec::new();
        let scope = InScope::by_name(&*source, options);
        let from_file = match unchanged {
            Some(earlier) if earlier.is_live() => None,
            _ if reads_notes(&*source, options)? => None,
            Some(earlier) if earlier.tables().agrees_with(&scope) => return Ok(earlier.clone()),
            _ => match IndexFile::for_query(&*source, options, &mut warnings)
                .and_then(|file| Tables::parse(file, Some(&scope), &mut warnings))
            {
                Err(error) if options.reads_notes_after(&error) => None,
                tables => Some(tables?),
            },
        };
        drop(scope);
        let (tables, scan) = match from_file {
            Some(tables) => (Arc::new(tables), None),
            None => {
                let earlier_scan = earlier.and_then(|earlier| earlier.0.scan.as_ref());
                let scan = Scan::read(&*source, options, Purpose::Snapshot(earlier_scan))?;
                let tables = match unchanged
                    .filter(|_| earlier_scan.is_some_and(|earlier| earlier.same_as(&scan)))
                {
                    Some(earlier) => {
                        warnings.clone_from(&earlier.0.warnings);
                        earlier.0.tables.clone()
                    }
                    None => {
                        warnings.clone_from(&scan.warnings);
                        Arc::new(Tables::of_scan(&*source, options, &scan, &mut warnings)?)
                    }
                };
                (tables, Some(scan))
            }
        };
        let (options, source) = (options.clone(), Some(source));
        Ok(Self(Arc::new(Inner { tables, options, source, file_version, scan, warnings })))
    }
}

impl fmt::Debug for Index {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Index")
            .field("notes", &self.tables().catalog.len())
            .field("live", &self.is_live())
            .finish_non_exhaustive()
    }
}
