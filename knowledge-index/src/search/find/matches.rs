use std::fmt;
use std::sync::Arc;

use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::listing::Listing;
use super::terms::{Term, Terms};
use super::{Expansion, Mode, Resolution};
use crate::catalog::{Catalog, Id};
use crate::model::{Link, Retired, write_note};
use crate::search::mention::Mention;
use crate::{Index, Loaded, Result, Selection, Warning};

/// The answer to a query. It shares the index's text instead of copying it.
///
/// `Display` gives the numbered list, and `Serialize` the same as data.
#[derive(Clone, Debug)]
pub struct Matches {
    pub(super) query: Arc<Resolved>,
    pub(super) listing: Listing,
    /// Whether no tag or hint matched, so that titles and text were searched.
    pub(super) by_text: bool,
    /// Sorted.
    missing: Vec<Id>,
}

/// One note that matched.
#[derive(Clone, Copy)]
pub struct Match<'a> {
    matches: &'a Matches,
    note: Id,
}

/// A query whose terms are looked up in one index.
#[derive(Debug)]
pub(super) struct Resolved {
    pub(super) index: Index,
    pub(super) terms: Terms,
    /// The files that were asked about.
    pub(super) paths: Vec<String>,
    pub(super) limit: usize,
}

impl Matches {
    pub(super) fn new(query: Arc<Resolved>, listing: Listing) -> Self {
        Self { query, listing, by_text: false, missing: Vec::new() }
    }

    /// How many notes match, listed or not.
    pub fn total(&self) -> usize {
        self.listing.total
    }

    /// The listed notes: more terms matched first, then tags before hints, then by path.
    /// A superseded note comes after its successor.
    pub fn files(&self) -> impl ExactSizeIterator<Item = Match<'_>> {
        self.listing.notes.iter().map(|&note| Match { matches: self, note })
    }

    /// Whether a note needed any term or all.
    pub fn mode(&self) -> Mode {
        self.query.terms.mode
    }

    /// The terms that were looked for, after aliases and projects.
    pub fn tags(&self) -> impl Iterator<Item = &str> {
        self.query.terms.wanted().map(|term| term.name.as_str())
    }

    /// The terms that stood after `NOT`.
    pub fn excluded(&self) -> impl Iterator<Item = &str> {
        self.query.terms.excluded().map(|term| term.name.as_str())
    }

    /// The aliases that were resolved.
    pub fn resolved(&self) -> &[Resolution] {
        &self.query.terms.resolved
    }

    /// The projects that brought their tags.
    pub fn expanded(&self) -> &[Expansion] {
        &self.query.terms.expanded
    }

    /// What could not be read as written when the index was loaded.
    pub fn warnings(&self) -> &[Warning] {
        self.query.index.warnings()
    }

    /// Asks the folder which of the listed notes no longer exist, without opening any.
    #[must_use]
    pub fn mark_missing(mut self) -> Self {
        let is_missing = |&note: &Id| {
            let place = self.query.index.place(self.query.index.tables().catalog.paths.get(note));
            place.is_some_and(|(source, path)| !source.exists(path).unwrap_or(false))
        };
        self.missing = self.listing.notes.iter().copied().filter(is_missing).collect();
        self.missing.sort_unstable();
        self
    }

    /// The first `limit` of the listed notes that `is_seen` does not accept, as their files are now:
    /// see [`Index::confirm`].
    pub fn confirmed(&self, limit: usize, is_seen: impl Fn(&str) -> bool) -> Vec<Mention> {
        let mentions = self.files().map(|file| Mention {
            hints: file.hints().map(String::from).collect(),
            link: file.link().cloned(),
            ..Mention::of(file.catalog(), file.note)
        });
        let unseen = mentions.filter(|mention| !is_seen(&mention.path));
        self.query.index.confirmed(unseen, limit, &is_seen)
    }

    /// The text of the chosen notes, within `max_tokens` if given.
    pub fn read(&self, selection: &Selection, max_tokens: Option<usize>) -> Result<Loaded> {
        let paths = &self.query.index.tables().catalog.paths;
        let chosen = selection.positions(self.listing.notes.len())?;
        Ok(self
            .query
            .index
            .read(chosen.into_iter().map(|at| paths.get(self.listing.notes[at])), max_tokens))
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
        let folded = self.matches.query.index.tables().hints.folded(catalog);
        let is_tag = move |term: &Term| {
            let keys = catalog.tag_keys.strings();
            catalog.tags_by_note.get(note).iter().any(|&tag| term.matches_tag(keys.get(tag)))
        };
        let terms = &self.matches.query.terms;
        let surfaced = move |&&hint: &&Id| {
            let is_in_hint = |term: &Term| {
                term.needle().is_some_and(|needle| folded.get(hint).contains(&*needle))
            };
            terms.wanted().any(|term| is_in_hint(term) && !is_tag(term))
        };
        catalog.hints_by_note.get(note).iter().filter(surfaced).map(|&hint| catalog.hints.get(hint))
    }

    /// What ties it to a file that the query asked about.
    pub fn link(&self) -> Option<&'a Link> {
        self.matches.listing.links.as_ref()?.get(&self.note)
    }

    /// Its mark, if it is superseded, deprecated or archived.
    pub fn retired(&self) -> Option<&'a Retired> {
        self.catalog().details(self.note).retired.as_ref()
    }

    /// Whether it is a team-shared note, whose path starts at the user's home and not in the folder.
    pub fn is_shared(&self) -> bool {
        self.catalog().details(self.note).shared
    }

    /// Whether [`Matches::mark_missing`] found that the file is gone.
    pub fn is_missing(&self) -> bool {
        self.matches.missing.binary_search(&self.note).is_ok()
    }

    fn catalog(&self) -> &'a Catalog {
        &self.matches.query.index.tables().catalog
    }
}

impl Serialize for Match<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let extras = [self.link().is_some(), self.retired().is_some(), self.is_shared()];
        let extras = extras.into_iter().filter(|&is_there| is_there).count();
        let mut object = serializer.serialize_struct("Match", 5 + extras)?;
        object.serialize_field("path", self.path())?;
        object.serialize_field("description", self.description())?;
        object.serialize_field("tags", &Vec::from_iter(self.tags()))?;
        object.serialize_field("hints", &Vec::from_iter(self.hints()))?;
        object.serialize_field("missing", &self.is_missing())?;
        self.link().iter().try_for_each(|link| object.serialize_field("link", link))?;
        self.retired().iter().try_for_each(|mark| object.serialize_field("retired", mark))?;
        if self.is_shared() {
            object.serialize_field("shared", &true)?;
        }
        object.end()
    }
}

impl fmt::Display for Match<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_note(f, self.path(), self.description(), self.tags(), self.hints())?;
        self.link().iter().try_for_each(|link| write!(f, " {link}"))?;
        self.retired().iter().try_for_each(|retired| write!(f, " ({retired})"))?;
        f.write_str(if self.is_shared() { " (team-shared)" } else { "" })?;
        f.write_str(if self.is_missing() { " (missing)" } else { "" })
    }
}

impl fmt::Debug for Match<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Match").field("path", &self.path()).finish_non_exhaustive()
    }
}
