use std::fmt;

use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::rank::rank;
use super::terms::{Term, Terms};
use super::{Expansion, Mode, Query, Resolution};
use crate::catalog::{Catalog, Id};
use crate::model::write_note;
use crate::{Index, Loaded, Result, Selection, Warning};

/// The answer to a query. It shares the index's text instead of copying it.
///
/// `Display` gives the numbered list, and `Serialize` the same as data.
#[derive(Clone, Debug)]
pub struct Matches {
    pub(super) index: Index,
    pub(super) terms: Terms,
    total: usize,
    listed: Vec<Id>,
    /// Sorted.
    missing: Vec<Id>,
}

/// One note that matched.
#[derive(Clone, Copy)]
pub struct Match<'a> {
    matches: &'a Matches,
    note: Id,
}

impl Index {
    /// The notes that match a query, best first. It reads no file.
    pub fn find(&self, query: impl Into<Query>) -> Result<Matches> {
        let (query, tables) = (query.into(), self.tables());
        let (mode, tokens) = query.tokens(self.0.options.limits())?;
        let terms = Terms::new(mode, &tokens, &tables.vocabulary);
        let (total, listed) = rank(&tables.catalog, &tables.hints, &terms, query.limit);
        Ok(Matches::new(self.clone(), terms, total, listed))
    }
}

impl Matches {
    pub(super) fn new(index: Index, terms: Terms, total: usize, listed: Vec<Id>) -> Self {
        Self { index, terms, total, listed, missing: Vec::new() }
    }

    /// How many notes match, listed or not.
    pub fn total(&self) -> usize {
        self.total
    }

    /// The listed notes: more terms matched first, then tags before hints, then by path.
    pub fn files(&self) -> impl ExactSizeIterator<Item = Match<'_>> {
        self.listed.iter().map(|&note| Match { matches: self, note })
    }

    /// Whether a note needed any term or all.
    pub fn mode(&self) -> Mode {
        self.terms.mode
    }

    /// The terms that were looked for, after aliases and projects.
    pub fn tags(&self) -> impl Iterator<Item = &str> {
        self.terms.wanted().map(|term| term.name.as_str())
    }

    /// The terms that stood after `NOT`.
    pub fn excluded(&self) -> impl Iterator<Item = &str> {
        self.terms.excluded().map(|term| term.name.as_str())
    }

    /// The aliases that were resolved.
    pub fn resolved(&self) -> &[Resolution] {
        &self.terms.resolved
    }

    /// The projects that brought their tags.
    pub fn expanded(&self) -> &[Expansion] {
        &self.terms.expanded
    }

    /// What could not be read as written when the index was loaded.
    pub fn warnings(&self) -> &[Warning] {
        self.index.warnings()
    }

    /// Asks the folder which of the listed notes no longer exist, without opening any.
    #[must_use]
    pub fn mark_missing(mut self) -> Self {
        if let Some(source) = &self.index.0.source {
            let paths = &self.index.tables().catalog.paths;
            let is_missing = |&note: &Id| !source.exists(paths.get(note)).unwrap_or(false);
            self.missing = self.listed.iter().copied().filter(is_missing).collect();
            self.missing.sort_unstable();
        }
        self
    }

    /// The text of the chosen notes, within `max_tokens` if given.
    pub fn read(&self, selection: &Selection, max_tokens: Option<usize>) -> Result<Loaded> {
        let paths = &self.index.tables().catalog.paths;
        let chosen = selection.positions(self.listed.len())?;
        Ok(self.index.read(chosen.into_iter().map(|at| paths.get(self.listed[at])), max_tokens))
    }
}

impl<'a> Match<'a> {
    /// The file, relative to the knowledge folder.
    pub fn path(&self) -> &'a str {
        self.catalog().paths.get(self.note)
    }

    /// What the index says of it.
    pub fn description(&self) -> &'a str {
        self.catalog().description(self.note)
    }

    /// All of its tags.
    pub fn tags(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        self.catalog().tags_of(self.note)
    }

    /// Its hints that matched a term which none of its tags did.
    pub fn hints(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let (catalog, note) = (self.catalog(), self.note);
        let folded = self.matches.index.tables().hints.folded(catalog);
        let is_tag = move |term: &Term| {
            let keys = catalog.tag_keys.strings();
            catalog.tags_by_note.get(note).iter().any(|&tag| term.matches_tag(keys.get(tag)))
        };
        let terms = &self.matches.terms;
        let surfaced = move |&&hint: &&Id| {
            let is_in_hint = |term: &Term| {
                term.needle().is_some_and(|needle| folded.get(hint).contains(&*needle))
            };
            terms.wanted().any(|term| is_in_hint(term) && !is_tag(term))
        };
        catalog.hints_by_note.get(note).iter().filter(surfaced).map(|&hint| catalog.hints.get(hint))
    }

    /// Whether [`Matches::mark_missing`] found that the file is gone.
    pub fn is_missing(&self) -> bool {
        self.matches.missing.binary_search(&self.note).is_ok()
    }

    fn catalog(&self) -> &'a Catalog {
        &self.matches.index.tables().catalog
    }
}

impl Serialize for Match<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_struct("Match", 5)?;
        object.serialize_field("path", self.path())?;
        object.serialize_field("description", self.description())?;
        object.serialize_field("tags", &Vec::from_iter(self.tags()))?;
        object.serialize_field("hints", &Vec::from_iter(self.hints()))?;
        object.serialize_field("missing", &self.is_missing())?;
        object.end()
    }
}

impl fmt::Display for Match<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_note(f, self.path(), self.description(), self.tags(), self.hints())?;
        f.write_str(if self.is_missing() { " (missing)" } else { "" })
    }
}

impl fmt::Debug for Match<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Match").field("path", &self.path()).finish_non_exhaustive()
    }
}
