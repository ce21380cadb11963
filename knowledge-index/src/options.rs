use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use orienteer_search::Synonyms;
use plaintext::{Damage, FileError, Limits, ReadOptions, Source, TokenCounter};
use serde::Serialize;

use crate::{Config, Error};

pub(crate) const DEFAULT_INDEX_FILE: &str = "index.md";

/// How a knowledge folder is read.
#[derive(Clone, Debug, Default)]
pub struct Options {
    pub(crate) read: ReadOptions,
    pub(crate) origin: Origin,
    pub(crate) scope: Option<Scope>,
    pub(crate) inline_tags: bool,
    pub(crate) config: Option<Config>,
    pub(crate) synonyms: Synonyms,
    pub(crate) tokens: TokenCounter,
    pub(crate) project: Option<Arc<dyn Source>>,
    pub(crate) grants: Vec<(String, Arc<dyn Source>)>,
    index_file: Option<String>,
}

/// What an [`Index`](crate::Index) is read from.
///
/// ```
/// use knowledge_index::{Index, Memory, Options, Origin, Query, Selection};
///
/// # fn main() -> knowledge_index::Result<()> {
/// let files = Memory::new()
///     .with("aliases.md", "- `mq` → `queue`")
///     .with("broker.md", "---\ntags: [queue]\n---\n# A week with the new broker");
/// let index = Index::load(files.clone(), &Options::new().origin(Origin::Live))?;
///
/// files.insert("retries.md", "---\ntags: queue retries\n---\nDouble the wait each time.");
/// let matches = index.refresh()?.find(Query::new("mq").limit(20))?;
/// assert_eq!(matches.total(), 2);
///
/// // The text of the second match, in at most 500 tokens.
/// let loaded = matches.read(&Selection::numbers([2]), Some(500))?;
/// assert!(loaded.files[0].text.ends_with("each time."));
/// # Ok(())
/// # }
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Origin {
    /// The index file. No note is opened, unless that file has a merge conflict.
    #[default]
    File,
    /// The notes themselves, so that it is never out of date.
    Live,
    /// The index file if the folder has one and no note is newer, else the notes.
    FileOrLive,
}

/// Which of a folder's notes are indexed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Scope {
    /// Every note.
    All,
    /// `approaches/`, `decisions/`, `guides/`, `references/`, `projects/KEY/`, `logs/prospect/` and
    /// `logs/retrospect/`, less README stubs.
    Promoted,
}

impl Options {
    /// The defaults: `index.md`, the scope that suits the folder, and tags from frontmatter only.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the limits, threads and progress reports.
    #[must_use]
    pub fn read(self, read: ReadOptions) -> Self {
        Self { read: read.replacing(self.read), ..self }
    }

    /// Reads only the pages that match one of these patterns: see [`ReadOptions::include`].
    #[must_use]
    pub fn include(self, patterns: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { read: self.read.include(patterns), ..self }
    }

    /// Reads no file that matches one of these patterns: see [`ReadOptions::exclude`].
    #[must_use]
    pub fn exclude(self, patterns: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { read: self.read.exclude(patterns), ..self }
    }

    /// Sets what an index is read from.
    #[must_use]
    pub fn origin(self, origin: Origin) -> Self {
        Self { origin, ..self }
    }

    /// Sets the scope. The default is [`Scope::Promoted`] for a folder with `aria-config.md`, or with
    /// both `approaches/` and `decisions/`, and else [`Scope::All`].
    #[must_use]
    pub fn scope(self, scope: Scope) -> Self {
        Self { scope: Some(scope), ..self }
    }

    /// Sets whether a `#tag` in a note's text counts.
    #[must_use]
    pub fn inline_tags(self, inline_tags: bool) -> Self {
        Self { inline_tags, ..self }
    }

    /// Names the index file, for a folder where `index.md` is a page.
    #[must_use]
    pub fn index_file(self, path: impl Into<String>) -> Self {
        let path = path.into();
        Self { index_file: Some(plaintext::path::normalize(&path).unwrap_or(path)), ..self }
    }

    /// Sets the config to use if the folder has no `aria-config.md` of its own.
    #[must_use]
    pub fn config(self, config: Config) -> Self {
        Self { config: Some(config), ..self }
    }

    /// Gives the files that the notes' `paths` are about, so that checks can tell which are gone.
    #[must_use]
    pub fn project(self, project: impl Source + 'static) -> Self {
        Self { project: Some(Arc::new(project)), ..self }
    }

    /// Lets the team-shared notes that the index lists below `folder`, such as `~/Projects/shop`, be
    /// loaded from `source`. Without a grant they are listed and never read.
    #[must_use]
    pub fn grant(mut self, folder: impl Into<String>, source: impl Source + 'static) -> Self {
        self.grants.push((folder.into(), Arc::new(source)));
        self
    }

    /// Adds a group of words or phrases that mean the same, for searches of the notes' text.
    #[must_use]
    pub fn synonyms(mut self, group: impl IntoIterator<Item: AsRef<str>>) -> Self {
        self.synonyms.add(group);
        self
    }

    /// Sets how the tokens of loaded notes are counted.
    #[must_use]
    pub fn token_counter(self, tokens: TokenCounter) -> Self {
        Self { tokens, ..self }
    }

    pub(crate) fn index_path(&self) -> &str {
        self.index_file.as_deref().unwrap_or(DEFAULT_INDEX_FILE)
    }

    /// Whether a query goes to the notes themselves, once the index file has given `error`.
    pub(crate) fn reads_notes_after(&self, error: &Error) -> bool {
        match error {
            Error::NoIndex { .. } | Error::NotAnIndex { .. } => self.origin == Origin::FileOrLive,
            Error::File(FileError::Damaged { damage: Damage::ConflictMarkers, .. }) => true,
            _ => false,
        }
    }

    pub(crate) fn limits(&self) -> &Limits {
        self.read.get_limits()
    }
}

impl FromStr for Scope {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name {
            "all" => Ok(Self::All),
            "promoted" => Ok(Self::Promoted),
            _ => Err(Error::BadScope { name: name.to_owned() }),
        }
    }
}

impl fmt::Display for Scope {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::All => "all",
            Self::Promoted => "promoted",
        })
    }
}
