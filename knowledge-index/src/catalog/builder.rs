//! Filling a catalog, from the lines of an index file or from notes.

use orienteer_search::words::fold;

use super::{Catalog, Id, Interner, Lists, NoteSet, Strings};
use crate::Note;
use crate::model::{Details, Vocabulary};

/// Takes notes, tags and hints in any order. Its note numbers hold only until `finish`.
#[derive(Default)]
pub(crate) struct Builder {
    paths: Interner,
    /// For each note, a string of `descriptions`.
    described: Vec<Option<Id>>,
    descriptions: Strings,
    tag_keys: Interner,
    tag_names: Strings,
    hints: Interner,
    /// A note and one of its tags.
    tagged: Vec<(Id, Id)>,
    hinted: Vec<(Id, Id)>,
    pub(crate) details: foldhash::HashMap<String, Details>,
}

impl Builder {
    /// The number of the note at `path`. `description` is asked for until it gives one.
    pub(crate) fn note<D: AsRef<str>>(
        &mut self,
        path: &str,
        description: impl FnOnce() -> D,
    ) -> Id {
        let note = self.paths.intern(path);
        if note as usize == self.described.len() {
            self.described.push(None);
        }
        if let slot @ None = &mut self.described[note as usize] {
            let description = description();
            let text = Some(description.as_ref()).filter(|text| !text.is_empty());
            *slot = text.map(|text| self.descriptions.push(text));
        }
        note
    }

    pub(crate) fn tag(&mut self, name: &str) -> Id {
        let key = fold(name);
        let tag = self.tag_keys.intern(&key);
        if tag as usize == self.tag_names.len() {
            match key == name {
                true => self.tag_names.push(name),
                false => self.tag_names.push(&name.to_lowercase()),
            };
        }
        tag
    }

    pub(crate) fn hint(&mut self, phrase: &str) -> Id {
        self.hints.intern(phrase)
    }

    pub(crate) fn add_tag(&mut self, note: Id, tag: Id) {
        self.tagged.push((note, tag));
    }

    pub(crate) fn add_hint(&mut self, note: Id, hint: Id) {
        self.hinted.push((note, hint));
    }

    pub(crate) fn finish(mut self) -> Catalog {
        let paths = self.paths.into_strings();
        let mut by_path = Vec::from_iter(paths.ids());
        by_path.sort_by_key(|&note| paths.get(note));
        let rank = ranks(&by_path);
        let link = |pairs: Vec<(Id, Id)>, count| {
            let renumbered = pairs.iter().map(|&(note, item)| (rank[note as usize], item));
            let unsorted = Lists::group(rank.len(), renumbered);
            drop(pairs);
            // Each inversion sorts, and the second drops repeats too.
            let by_note = unsorted.inverted(count).inverted(rank.len());
            (by_note.inverted(count), by_note)
        };
        let hints = self.hints.into_strings();
        let (notes_by_tag, tags_by_note) = link(self.tagged, self.tag_names.len());
        let (notes_by_hint, hints_by_note) = link(self.hinted, hints.len());
        let blank = self.descriptions.push("");
        let described = by_path.iter().map(|&note| self.described[note as usize].unwrap_or(blank));
        Catalog {
            paths: paths.reordered(&by_path),
            descriptions: self.descriptions.reordered(&Vec::from_iter(described)),
            tag_keys: self.tag_keys,
            tag_names: self.tag_names,
            hints,
            notes_by_tag: notes_by_tag
                .iter()
                .map(|notes| NoteSet::new(notes, rank.len()))
                .collect(),
            notes_by_hint,
            tags_by_note,
            hints_by_note,
            has_successors: self.details.values().any(|details| details.successor().is_some()),
            details: self.details,
        }
    }

    /// Takes `notes`, with their tags and hints in the order in which they are met.
    pub(crate) fn of_notes(notes: &[&Note]) -> Self {
        let mut builder = Self::default();
        notes.iter().for_each(|note| builder.add(note));
        builder
    }

    pub(crate) fn add(&mut self, note: &Note) {
        let id = self.note(note.path(), || note.description());
        for name in note.tags() {
            let tag = self.tag(name);
            self.add_tag(id, tag);
        }
        for phrase in note.hints() {
            let hint = self.hint(phrase);
            self.add_hint(id, hint);
        }
        if note.details != *Details::NONE {
            self.details.insert(note.path().to_owned(), note.details.clone());
        }
    }

    /// The tags that at least `count` notes have, sorted.
    pub(crate) fn tags_used(&self, count: usize) -> Vec<&str> {
        let mut uses = vec![0; self.tag_names.len()];
        self.tagged.iter().for_each(|&(_, tag)| uses[tag as usize] += 1);
        let common = self.tag_names.iter().filter(|&(tag, _)| uses[tag as usize] >= count);
        let mut names = Vec::from_iter(common.map(|(_, name)| name));
        names.sort_unstable();
        names
    }

    /// Numbers tags and hints as an index file lists them: known tags first, and each kind sorted.
    pub(crate) fn sorted(mut self, vocabulary: &Vocabulary) -> Self {
        let (keys, names) = (self.tag_keys.into_strings(), self.tag_names);
        let mut tags = Vec::from_iter(names.ids());
        tags.sort_by_cached_key(|&tag| {
            (!vocabulary.known.contains_key(keys.get(tag)), names.get(tag))
        });
        self.tag_names = names.reordered(&tags);
        self.tag_keys = renumber(&keys, &tags, &mut self.tagged);

        let phrases = self.hints.into_strings();
        let mut hints = Vec::from_iter(phrases.ids());
        hints.sort_by_cached_key(|&hint| (fold(phrases.get(hint)), phrases.get(hint)));
        self.hints = renumber(&phrases, &hints, &mut self.hinted);
        self
    }
}

fn renumber(strings: &Strings, order: &[Id], pairs: &mut [(Id, Id)]) -> Interner {
    let rank = ranks(order);
    pairs.iter_mut().for_each(|(_, item)| *item = rank[*item as usize]);
    let mut interner = Interner::default();
    order.iter().for_each(|&id| _ = interner.intern(strings.get(id)));
    interner
}

/// For each number, its place in `order`.
fn ranks(order: &[Id]) -> Vec<Id> {
    let mut rank = vec![0; order.len()];
    order.iter().zip(0..).for_each(|(&id, place)| rank[id as usize] = place);
    rank
}
