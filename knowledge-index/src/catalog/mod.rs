//! The index as tables of numbers. Notes are numbered in the order of their paths, so a sorted set
//! of notes is already in the order in which it is shown.

mod builder;
mod set;
mod tables;

pub(crate) use builder::Builder;
pub(crate) use set::{Id, NoteSet, ones};
pub(crate) use tables::{Interner, Lists, Strings};

use crate::model::{Details, Link, Note};

/// Ends a chain of successors that loops.
const MOST_SUCCESSORS: usize = 64;

#[derive(Debug, Default)]
pub(crate) struct Catalog {
    pub(crate) paths: Strings,
    descriptions: Strings,
    /// Folded, and numbered as `tag_names`, in the order in which the index lists them.
    pub(crate) tag_keys: Interner,
    pub(crate) tag_names: Strings,
    pub(crate) hints: Strings,
    pub(crate) notes_by_tag: Vec<NoteSet>,
    pub(crate) notes_by_hint: Lists,
    pub(crate) tags_by_note: Lists,
    pub(crate) hints_by_note: Lists,
    /// By path, for the notes that have any.
    details: foldhash::HashMap<String, Details>,
    pub(crate) has_successors: bool,
}

impl Catalog {
    pub(crate) fn len(&self) -> usize {
        self.paths.len()
    }

    pub(crate) fn description(&self, note: Id) -> &str {
        match self.descriptions.get(note) {
            "" => plaintext::path::stem(self.paths.get(note)),
            description => description,
        }
    }

    pub(crate) fn details(&self, note: Id) -> &Details {
        self.details.get(self.paths.get(note)).unwrap_or(Details::NONE)
    }

    pub(crate) fn find(&self, path: &str) -> Option<Id> {
        self.paths.find_sorted(path)
    }

    /// The note that replaced the one at `path`, the note that replaced that one, and so on.
    pub(crate) fn successors<'a>(&'a self, path: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let next = move |path: &str| self.details.get(path).and_then(Details::successor);
        std::iter::successors(next(path), move |path| next(path)).take(MOST_SUCCESSORS)
    }

    pub(crate) fn all_successors(&self) -> impl Iterator<Item = &str> {
        self.details.values().filter_map(Details::successor)
    }

    /// The last of a note's successors, or else the note.
    pub(crate) fn current(&self, note: Id) -> Id {
        self.successors(self.paths.get(note))
            .filter_map(|path| self.find(path))
            .last()
            .unwrap_or(note)
    }

    /// The path of each note that is about one of `paths`, with the reason.
    pub(crate) fn linked<'a>(
        &'a self,
        paths: &'a [String],
    ) -> impl Iterator<Item = (&'a str, Link)> {
        let details = self.details.iter().filter(|_| !paths.is_empty());
        details.filter_map(|(note, details)| Some((note.as_str(), Link::between(details, paths)?)))
    }

    /// The notes about one of `paths`, the closest first.
    pub(crate) fn about(&self, paths: &[String]) -> Vec<(Id, Link)> {
        let linked = self.linked(paths).filter_map(|(note, link)| Some((self.find(note)?, link)));
        let mut notes = Vec::from_iter(linked);
        notes.sort_by_key(|(note, link)| (link.rank(), *note));
        notes
    }

    pub(crate) fn tags_of(&self, note: Id) -> impl Iterator<Item = &str> + Clone {
        self.tags_by_note.get(note).iter().map(|&tag| self.tag_names.get(tag))
    }

    pub(crate) fn tagged(&self, tag: Id) -> &NoteSet {
        &self.notes_by_tag[tag as usize]
    }

    pub(crate) fn notes(&self) -> impl ExactSizeIterator<Item = Note> {
        self.paths.ids().map(|note| self.note(note))
    }

    pub(crate) fn note(&self, note: Id) -> Note {
        let hints = self.hints_by_note.get(note).iter().map(|&hint| self.hints.get(hint));
        let plain = Note::new(self.paths.get(note), self.description(note));
        let mut whole = plain.with_tags(self.tags_of(note)).with_hints(hints);
        whole.details = self.details(note).clone();
        whole
    }
}
