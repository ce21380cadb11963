//! The notes worth mentioning for free text.

mod phrases;

use std::cmp::Reverse;
use std::fmt;

use foldhash::HashMap;
pub(crate) use phrases::Phrases;
use phrases::Target;
use serde::Serialize;

use crate::catalog::{Catalog, Id};
use crate::note::write_note;

const MOST_MENTIONS: usize = 5;
/// Notes are examined rarest evidence first. Once the list is full and this many have been, the rest
/// have only common tags to offer, and leaving them keeps the cost from growing with the index.
const ENOUGH_EXAMINED: usize = 1000;

/// The notes worth mentioning for a text, best first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Surfaced {
    /// At most five.
    pub files: Vec<Mention>,
}

/// A note worth mentioning, and why.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Mention {
    /// The file, relative to the knowledge folder.
    pub path: String,
    /// What the index says of it.
    pub description: String,
    /// All of its tags.
    pub tags: Vec<String>,
    /// Those of its tags that the text names.
    pub matched_tags: Vec<String>,
    /// Those of its hints that the text holds.
    pub hints: Vec<String>,
}

/// The tags and hints that a text names, each with its place in the order of examination and its weight.
#[derive(Default)]
struct Evidence {
    tags: HashMap<Id, (usize, u32)>,
    hints: HashMap<Id, (usize, u32)>,
}

pub(crate) fn mentions(
    catalog: &Catalog,
    phrases: &Phrases,
    text: &str,
    is_seen: &dyn Fn(&str) -> bool,
) -> Surfaced {
    let count = |target| match target {
        Target::Tag(tag) => catalog.tagged(tag).len(),
        Target::Hint(hint) => catalog.notes_by_hint.get(hint).len(),
    };
    let mut found = phrases.found_in(text);
    found.sort_by_key(|&target| (matches!(target, Target::Tag(_)), count(target)));
    let mut evidence = Evidence::default();
    for (place, &target) in found.iter().enumerate() {
        let rarity = (1000.0 * (1.0 + catalog.len() as f64 / count(target) as f64).ln()) as u32;
        match target {
            Target::Tag(tag) => evidence.tags.insert(tag, (place, rarity)),
            // One hint is enough where it takes two tags.
            Target::Hint(hint) => evidence.hints.insert(hint, (place, 2 * rarity)),
        };
    }
    // A note that is met only under the last tag has no second one.
    found.pop_if(|last| matches!(last, Target::Tag(_)));

    let candidates = found.iter().enumerate().flat_map(|(place, &target)| {
        let (tagged, hinted) = match target {
            Target::Tag(tag) => (Some(catalog.tagged(tag).iter()), &[][..]),
            Target::Hint(hint) => (None, catalog.notes_by_hint.get(hint)),
        };
        tagged.into_iter().flatten().chain(hinted.iter().copied()).map(move |note| (place, note))
    });
    let mut best = Vec::with_capacity(MOST_MENTIONS + 1);
    for (examined, (place, note)) in candidates.enumerate() {
        if examined >= ENOUGH_EXAMINED && best.len() == MOST_MENTIONS {
            break;
        }
        let Some(score) = evidence.score(catalog, note, place) else { continue };
        let entry = (Reverse(score), note);
        let rank = best.partition_point(|other| *other < entry);
        if rank < MOST_MENTIONS && !is_seen(catalog.paths.get(note)) {
            best.insert(rank, entry);
            best.truncate(MOST_MENTIONS);
        }
    }
    Surfaced { files: best.into_iter().map(|(_, note)| evidence.mention(catalog, note)).collect() }
}

impl Evidence {
    /// The score of a note that is met at `place`, unless it has too little or was met before.
    fn score(&self, catalog: &Catalog, note: Id, place: usize) -> Option<u64> {
        let tags = catalog.tags_by_note.get(note).iter().filter_map(|tag| self.tags.get(tag));
        let hints = if self.hints.is_empty() { &[] } else { catalog.hints_by_note.get(note) };
        let hints = hints.iter().filter_map(|hint| self.hints.get(hint));
        let (mut score, mut count) = (0, 0);
        for &(first_place, weight) in tags.chain(hints) {
            if first_place < place {
                return None;
            }
            (score, count) = (score + u64::from(weight), count + 1);
        }
        (count >= 2 || place < self.hints.len()).then_some(score)
    }

    fn mention(&self, catalog: &Catalog, note: Id) -> Mention {
        let tags = catalog.tags_by_note.get(note).iter().filter(|tag| self.tags.contains_key(tag));
        let hints =
            catalog.hints_by_note.get(note).iter().filter(|hint| self.hints.contains_key(hint));
        Mention {
            path: catalog.paths.get(note).to_owned(),
            description: catalog.description(note).to_owned(),
            tags: catalog.tags_of(note).map(String::from).collect(),
            matched_tags: tags.map(|&tag| catalog.tag_names.get(tag).to_owned()).collect(),
            hints: hints.map(|&hint| catalog.hints.get(hint).to_owned()).collect(),
        }
    }
}

impl fmt::Display for Mention {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_note(f, &self.path, &self.description, &self.tags, &self.hints)
    }
}

impl fmt::Display for Surfaced {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.files.is_empty() {
            return f.write_str("No note has two of its tags, or a whole hint, in the text.");
        }
        let mut lines = self.files.iter().zip(1..);
        lines.try_for_each(|(file, number)| {
            write!(f, "{}{number}. {file}", if number > 1 { "\n" } else { "" })
        })
    }
}
