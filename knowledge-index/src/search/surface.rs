//! The notes worth mentioning for free text.

use std::cmp::Reverse;
use std::fmt;

use foldhash::fast::RandomState;
use foldhash::{HashSet, HashSetExt};
use indexmap::IndexMap;
use serde::Serialize;

use crate::catalog::{Catalog, Id};
use crate::index::{Phrases, Target};
use crate::model::write_note;
use crate::{Index, Result};

const MOST_MENTIONS: usize = 5;
/// Notes are examined rarest evidence first. Once the list is full and this many have been, the rest
/// have only common tags to offer, and leaving them keeps the cost from growing with the index.
const ENOUGH_EXAMINED: usize = 300;
const BATCH: usize = 100;
const FILTER_WORDS: usize = 32;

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

/// The tags and hints that a text names, each with its weight, the rarest first.
#[derive(Default)]
struct Evidence {
    tags: IndexMap<Id, u64, RandomState>,
    hints: IndexMap<Id, u64, RandomState>,
    /// A bit for each of `tags`, which other tags may share.
    filter: [u64; FILTER_WORDS],
}

impl Index {
    /// At most five notes worth mentioning for free text, such as a prompt.
    ///
    /// A note needs one of its hints, or two of its tags or their aliases, in the text.
    pub fn surface(&self, text: &str) -> Result<Surfaced> {
        self.surface_unseen(text, |_| false)
    }

    /// [`surface`](Self::surface), without the notes whose path `is_seen` accepts.
    pub fn surface_unseen(&self, text: &str, is_seen: impl Fn(&str) -> bool) -> Result<Surfaced> {
        self.0.options.limits().check_query(text)?;
        let tables = self.tables();
        Ok(mentions(&tables.catalog, tables.phrases(), text, &is_seen))
    }
}

fn mentions(
    catalog: &Catalog,
    phrases: &Phrases,
    text: &str,
    is_seen: &dyn Fn(&str) -> bool,
) -> Surfaced {
    let evidence = Evidence::weigh(catalog, phrases.found_in(text));
    let mut candidates = evidence.candidates(catalog);
    let (mut best, mut batch) = (Vec::new(), Vec::with_capacity(BATCH));
    let mut examined = HashSet::with_capacity(ENOUGH_EXAMINED);
    while examined.len() < ENOUGH_EXAMINED || best.len() < MOST_MENTIONS {
        let unmet = candidates.by_ref().filter(|&(note, _)| examined.insert(note));
        batch.extend(unmet.take(BATCH).map(|(note, has_hint)| (note, has_hint, &[][..])));
        if batch.is_empty() {
            break;
        }
        // Touching the whole batch in two tight loops lets the processor wait for memory once.
        batch.iter_mut().for_each(|(note, _, tags)| *tags = catalog.tags_by_note.get(*note));
        std::hint::black_box(batch.iter().filter_map(|(_, _, tags)| tags.first()).max());
        batch.retain(|&(_, has_hint, tags)| has_hint || evidence.named_at_most(tags) >= 2);
        for (note, has_hint, tags) in batch.drain(..) {
            let hints = if has_hint { catalog.hints_by_note.get(note) } else { &[] };
            let Some(score) = evidence.score(tags, hints) else { continue };
            let entry = (Reverse(score), note);
            let rank = best.partition_point(|other| *other < entry);
            if rank < MOST_MENTIONS && !is_seen(catalog.paths.get(note)) {
                best.insert(rank, entry);
                best.truncate(MOST_MENTIONS);
            }
        }
    }
    Surfaced { files: best.into_iter().map(|(_, note)| evidence.mention(catalog, note)).collect() }
}

impl Evidence {
    fn weigh(catalog: &Catalog, found: Vec<Target>) -> Self {
        let rarity =
            |notes: usize| (1000.0 * (1.0 + catalog.len() as f64 / notes as f64).ln()) as u64;
        let mut evidence = Self::default();
        for target in found {
            match target {
                Target::Tag(tag) => {
                    evidence.filter[tag as usize / 64 % FILTER_WORDS] |= 1 << (tag % 64);
                    evidence.tags.insert(tag, rarity(catalog.tagged(tag).len()));
                }
                // One hint is enough where it takes two tags.
                Target::Hint(hint) => {
                    _ = evidence
                        .hints
                        .insert(hint, 2 * rarity(catalog.notes_by_hint.get(hint).len()))
                }
            }
        }
        evidence.tags.sort_by(|_, a, _, b| b.cmp(a));
        evidence.hints.sort_by(|_, a, _, b| b.cmp(a));
        evidence
    }

    /// The notes of each hint, marked true, then those of each tag.
    fn candidates(&self, catalog: &Catalog) -> impl Iterator<Item = (Id, bool)> {
        let hinted = self.hints.keys().flat_map(|&hint| catalog.notes_by_hint.get(hint));
        // A note that is met only under the last tag has no second one.
        let tags = self.tags.keys().take(self.tags.len().saturating_sub(1));
        let tagged = tags.flat_map(|&tag| catalog.tagged(tag).iter());
        hinted.map(|&note| (note, true)).chain(tagged.map(|note| (note, false)))
    }

    fn named_at_most(&self, tags: &[Id]) -> u64 {
        tags.iter()
            .map(|&tag| self.filter[tag as usize / 64 % FILTER_WORDS] >> (tag % 64) & 1)
            .sum()
    }

    /// The score of a note, if it has a hint or two tags of the text.
    fn score(&self, tags: &[Id], hints: &[Id]) -> Option<u64> {
        let by_hints: u64 = hints.iter().filter_map(|hint| self.hints.get(hint)).sum();
        let weights = tags.iter().filter_map(|tag| self.tags.get(tag));
        let (count, by_tags) =
            weights.fold((0, 0), |(count, sum), weight| (count + 1, sum + weight));
        (by_hints > 0 || count >= 2).then_some(by_hints + by_tags)
    }

    fn mention(&self, catalog: &Catalog, note: Id) -> Mention {
        let tags = catalog.tags_by_note.get(note).iter().filter(|tag| self.tags.contains_key(*tag));
        let hints =
            catalog.hints_by_note.get(note).iter().filter(|hint| self.hints.contains_key(*hint));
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
