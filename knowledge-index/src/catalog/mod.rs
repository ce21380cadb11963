//! The index as tables of numbers. Notes are numbered in the order of their paths, so a sorted set
//! of notes is already in the order in which it is shown.

mod builder;
mod set;
mod tables;

pub(crate) use builder::Builder;
pub(crate) use set::{Id, NoteSet, ones};
pub(crate) use tables::{Interner, Lists, Strings};

use crate::Note;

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

    pub(crate) fn tags_of(&self, note: Id) -> impl Iterator<Item = &str> + Clone {
        self.tags_by_note.get(note).iter().map(|&tag| self.tag_names.get(tag))
    }

    pub(crate) fn tagged(&self, tag: Id) -> &NoteSet {
        &self.notes_by_tag[tag as usize]
    }

    pub(crate) fn notes(&self) -> impl ExactSizeIterator<Item = Note> {
        self.paths.ids().map(|note| {
            let hints = self.hints_by_note.get(note).iter().map(|&hint| self.hints.get(hint));
            let plain = Note::new(self.paths.get(note), self.description(note));
            plain.with_tags(self.tags_of(note)).with_hints(hints)
        })
    }
}
