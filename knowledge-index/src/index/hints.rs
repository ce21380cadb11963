//! Which notes have a hint that contains a term.

use std::borrow::Cow;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use orienteer_search::words::fold_into;

use super::substrings::Substrings;
use crate::catalog::{Catalog, Id, NoteSet, Strings};
use crate::model::without_hyphens;

/// A process that has looked for this many terms is likely to look for many more.
const SCANS_BEFORE_INDEXING: usize = 64;

/// Scans the hints for the first few terms, which is all that a command needs, then indexes them.
#[derive(Default)]
pub(crate) struct HintSearch {
    folded: OnceLock<Strings>,
    scans: AtomicUsize,
    substrings: OnceLock<Substrings>,
    /// For each tag, whether some hint contains it. Most queries are tags, and most tags are in none.
    tag_is_in_hint: OnceLock<Vec<bool>>,
}

impl HintSearch {
    pub(crate) fn prepare(&self, catalog: &Catalog) {
        let substrings =
            self.substrings.get_or_init(|| Substrings::new(catalog, self.folded(catalog)));
        self.tag_is_in_hint.get_or_init(|| {
            let is_in_hint =
                |(_, key)| without_hyphens(key).split(' ').all(|word| substrings.may_have(word));
            catalog.tag_keys.strings().iter().map(is_in_hint).collect()
        });
    }

    /// False only if no hint contains the tag.
    pub(crate) fn may_contain(&self, tag: Id) -> bool {
        self.tag_is_in_hint.get().is_none_or(|tags| tags[tag as usize])
    }

    /// The hints in the form in which they are compared.
    pub(crate) fn folded(&self, catalog: &Catalog) -> &Strings {
        self.folded.get_or_init(|| {
            let (mut folded, mut buffer) = (Strings::default(), String::new());
            for (_, phrase) in catalog.hints.iter() {
                fold_into(phrase, &mut buffer);
                folded.push(&without_hyphens(&buffer));
            }
            folded.shrunk()
        })
    }

    pub(crate) fn notes(&self, catalog: &Catalog, needle: &str) -> Cow<'_, NoteSet> {
        if self.substrings.get().is_none()
            && self.scans.fetch_add(1, Relaxed) >= SCANS_BEFORE_INDEXING
        {
            self.prepare(catalog);
        }
        let Some(substrings) = self.substrings.get() else {
            return Cow::Owned(self.scan(catalog, needle));
        };
        if !needle.contains(' ') {
            return substrings.notes(needle);
        }
        // A phrase can only be in the hints of a note that has each of its words.
        let words = needle.split(' ').filter(|word| !word.is_empty());
        let mut sets = Vec::from_iter(words.map(|word| substrings.notes(word)));
        sets.sort_unstable_by_key(|set| set.len());
        let Some((rarest, others)) = sets.split_first() else {
            return Cow::Owned(self.scan(catalog, needle));
        };
        let (folded, finder) = (self.folded(catalog), memchr::memmem::Finder::new(needle));
        let has_phrase = |&note: &Id| {
            let mut hints = catalog.hints_by_note.get(note).iter();
            hints.any(|&hint| finder.find(folded.get(hint).as_bytes()).is_some())
        };
        let candidates = rarest.iter().filter(|&note| others.iter().all(|set| set.contains(note)));
        Cow::Owned(NoteSet::of_list(candidates.filter(has_phrase).collect()))
    }

    fn scan(&self, catalog: &Catalog, needle: &str) -> NoteSet {
        let hints = self.folded(catalog).containing(needle);
        let notes = hints.iter().flat_map(|&hint| catalog.notes_by_hint.get(hint));
        let mut notes = Vec::from_iter(notes.copied());
        notes.sort_unstable();
        NoteSet::new(&notes, catalog.len())
    }
}
