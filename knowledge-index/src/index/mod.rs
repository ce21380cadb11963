//! The snapshot that is asked, with the tables that make it quick.

mod hints;
mod loading;
mod phrases;
mod substrings;

use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

pub(crate) use hints::HintSearch;
pub use loading::{Loaded, LoadedNote, Selection};
pub(crate) use phrases::{Phrases, Target};
use plaintext::{Disk, Source, Text, Version, Warning, path};

use crate::catalog::{Builder, Catalog};
use crate::folder::{Purpose, Scan};
use crate::format::{self, Outline, Renderer, Wanted};
use crate::model::{Alias, Vocabulary};
use crate::{Error, Note, Options, Origin, Result};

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

pub(crate) struct Tables {
    pub(crate) catalog: Catalog,
    pub(crate) vocabulary: Vocabulary,
    pub(crate) hints: HintSearch,
    phrases: OnceLock<Phrases>,
}

/// Makes an [`Index`] from notes held in memory.
#[derive(Clone, Debug, Default)]
pub struct IndexBuilder {
    notes: Vec<Note>,
    known: Vec<String>,
    aliases: Vec<Alias>,
}

impl Index {
    /// Reads `index.md` in the folder at `path`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Self::load(Disk::open(path)?, &Options::new())
    }

    /// Reads the index file of `source`, or its notes, as [`Options::origin`] says.
    pub fn load(source: impl Source + 'static, options: &Options) -> Result<Self> {
        Self::read_source(Arc::new(source), options, None)
    }

    /// Reads the text of an index file.
    pub fn parse(text: &str) -> Result<Self> {
        let (options, mut warnings) = (Options::new(), Vec::new());
        let text = Text::decode(options.index_path(), text, &mut warnings)?;
        format::refuse_damage(&text)?;
        Ok(Self::fixed(Tables::parse(text, &mut warnings)?, None, &options, warnings))
    }

    /// Starts an index that needs no files.
    pub fn builder() -> IndexBuilder {
        IndexBuilder::default()
    }

    /// The index as it is now. Only what changed is read again.
    pub fn refresh(&self) -> Result<Self> {
        match &self.0.source {
            Some(source) => Self::read_source(source.clone(), &self.0.options, Some(self)),
            None => Ok(self.clone()),
        }
    }

    /// The text of the notes at `paths` in the folder, in order, within `max_tokens` if given.
    ///
    /// A path that is missing, is not Markdown or leads outside the folder costs a warning.
    pub fn read(
        &self,
        paths: impl IntoIterator<Item: AsRef<str>>,
        max_tokens: Option<usize>,
    ) -> Loaded {
        Loaded::read(self, paths, max_tokens)
    }

    /// Builds now the tables that make many queries fast. Otherwise they are built when they pay.
    pub fn prepare(&self) {
        self.tables().hints.prepare(&self.tables().catalog);
        self.tables().phrases();
    }

    /// Every note, sorted by path.
    pub fn notes(&self) -> impl ExactSizeIterator<Item = Note> {
        self.tables().catalog.notes()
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
        let from_file = match unchanged {
            Some(earlier) if !earlier.is_live() => return Ok(earlier.clone()),
            Some(_) => None,
            None if options.origin == Origin::Live => None,
            None => match Tables::read_file(&*source, options, &mut warnings) {
                Err(Error::NoIndex { .. } | Error::NotAnIndex { .. })
                    if options.origin == Origin::FileOrLive =>
                {
                    None
                }
                tables => Some(tables?),
            },
        };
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

impl Tables {
    pub(crate) fn new(catalog: Catalog, vocabulary: Vocabulary) -> Self {
        Self { catalog, vocabulary, hints: HintSearch::default(), phrases: OnceLock::new() }
    }

    fn read_file(
        source: &dyn Source,
        options: &Options,
        warnings: &mut Vec<Warning>,
    ) -> Result<Self> {
        let path = options.index_path();
        let text = format::read_file(source, path, options, warnings)?;
        Self::parse(text.ok_or_else(|| Error::NoIndex { path: path.to_owned() })?, warnings)
    }

    fn parse(text: Text, warnings: &mut Vec<Warning>) -> Result<Self> {
        let outline = Outline::of_index(text.path(), text.as_str())?;
        let vocabulary = format::read_vocabulary(&outline);
        let builder = format::read_catalog(text.path(), &outline, Wanted::All, warnings);
        // The text is several times the size of the tables, so it goes before they are sorted.
        drop(text);
        Ok(Self::new(builder.finish(), vocabulary))
    }

    /// An index file still gives the known tags and projects, if there is one that can be read.
    fn of_scan(
        source: &dyn Source,
        options: &Options,
        scan: &Scan,
        warnings: &mut Vec<Warning>,
    ) -> Result<Self> {
        let path = options.index_path();
        let file = format::read_file(source, path, options, warnings).unwrap_or_else(|error| {
            warnings.push(Warning::skipped(path, &error));
            None
        });
        let outline = file.as_ref().and_then(|file| Outline::of_index(path, file.as_str()).ok());
        let (catalog, vocabulary) = scan.compile(outline.as_ref())?;
        Ok(Self::new(catalog, vocabulary))
    }

    pub(crate) fn phrases(&self) -> &Phrases {
        self.phrases.get_or_init(|| Phrases::new(&self.catalog, &self.vocabulary))
    }
}

impl IndexBuilder {
    /// Adds a note. Notes with one path become one note.
    #[must_use]
    pub fn note(self, note: Note) -> Self {
        self.notes([note])
    }

    /// Adds notes.
    #[must_use]
    pub fn notes(mut self, notes: impl IntoIterator<Item = Note>) -> Self {
        self.notes.extend(notes);
        self
    }

    /// Lists `tag` among the known tags, which a query without matches shows.
    #[must_use]
    pub fn known_tag(mut self, tag: &str) -> Self {
        self.known.push(tag.trim().to_owned());
        self
    }

    /// Makes `alias` stand for `tag` in queries.
    #[must_use]
    pub fn alias(mut self, alias: &str, tag: &str) -> Self {
        self.aliases.push(Alias::new(alias, tag));
        self
    }

    /// Builds the index. A note whose path does not end in `.md` or `.markdown` costs a warning.
    pub fn build(self) -> Result<Index> {
        let (notes, others): (Vec<_>, Vec<_>) =
            self.notes.iter().partition(|note| path::is_note(note.path()));
        let skipped = |note: &Note| {
            Warning::new(
                "not-a-note",
                note.path(),
                "skipped: its name must end in .md or .markdown",
            )
        };
        let mut vocabulary = Vocabulary::default();
        self.known.iter().filter(|tag| !tag.is_empty()).for_each(|tag| vocabulary.add_known(tag));
        vocabulary.set_aliases(self.aliases)?;
        vocabulary.check_against(&notes)?;
        let catalog = Builder::of_notes(&notes).sorted(&vocabulary).finish();
        Ok(Index::fixed(
            Tables::new(catalog, vocabulary),
            None,
            &Options::new(),
            others.into_iter().map(skipped).collect(),
        ))
    }
}
