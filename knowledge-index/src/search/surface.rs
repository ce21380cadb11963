//! The notes worth mentioning for free text, where nobody asked for any.
//!
//! A note qualifies by two of its tags or one whole hint, and those are ranked by
//!
//! ```text
//! score = Σ tag × idf(t) over its tags in the text + Σ hint × idf(h) over its hints in the text
//! idf   = ln(1 + notes / notes with that tag or hint)
//! ```
//!
//! After them come the notes that the text calls by an alias, then those that `by_title` finds.

use std::cmp::Reverse;
use std::fmt;

use foldhash::fast::RandomState;
use foldhash::{HashSet, HashSetExt};
use indexmap::IndexMap;
use serde::Serialize;

use super::{Mention, by_title};
use crate::catalog::{Catalog, Id};
use crate::index::Target;
use crate::{Index, Result};

struct Weights {
    tag: f64,
    /// One hint is enough where it takes two tags, so it weighs as much as two.
    hint: f64,
}

const WEIGHTS: Weights = Weights {
    tag: 1.0,  // chosen
    hint: 2.0, // chosen
};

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

/// The tags and hints that a text names, each with its weight, the rarest first.
#[derive(Default)]
struct Evidence {
    tags: IndexMap<Id, u64, RandomState>,
    hints: IndexMap<Id, u64, RandomState>,
    /// The notes that the text calls by an alias, with its place among theirs.
    named: Vec<(Id, Id)>,
    /// A one-hash Bloom filter of `tags`.
    filter: [u64; FILTER_WORDS],
}

impl Index {
    /// At most five notes worth mentioning for free text, such as a prompt.
    ///
    /// The text must hold one of a note's hints or aliases, two of its tags, or several keywords of
    /// its title and description. A superseded note gives way to its successor.
    ///
    /// Best first:
    ///
    /// 1. Two of a note's tags, or one hint, as whole words. `React Native` names `react-native`; a
    ///    plural needs an alias.
    /// 2. One of the note's own `aliases`.
    /// 3. More than half of its title's keywords, at least two, within ten words; or any three from
    ///    its title, aliases and `description`. A note with two or more tags needs its whole title.
    ///
    /// ```
    /// use knowledge_index::{Index, Note};
    ///
    /// let index = Index::builder().note(Note::new("keys.md", "Rotating signing keys")).build()?;
    /// assert_eq!(index.surface("rotate the signing key")?.files[0].path, "keys.md");
    /// assert!(index.surface("rename the key variable")?.files.is_empty());
    /// # Ok::<(), knowledge_index::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the text is longer than the limit of a query.
    pub fn surface(&self, text: &str) -> Result<Surfaced> {
        self.surface_unseen(text, |_| false)
    }

    /// [`surface`](Self::surface), without the notes whose path `is_seen` accepts.
    pub fn surface_unseen(&self, text: &str, is_seen: impl Fn(&str) -> bool) -> Result<Surfaced> {
        self.0.options.limits().check_query(text)?;
        let (tables, catalog) = (self.tables(), &self.tables().catalog);
        let evidence = Evidence::weigh(catalog, tables.phrases().found_in(text));
        let by_tags = best_by_tags(catalog, &evidence, &is_seen).into_iter();
        let by_tags = by_tags.map(|note| evidence.mention(catalog, note));
        let by_alias = evidence.named.iter().map(|&(note, at)| Mention {
            words: vec![catalog.details(note).aliases[at as usize].clone()],
            ..Mention::of(catalog, note)
        });
        // The table of titles is built only if there is still room for its notes.
        let by_title = std::iter::once_with(|| by_title::mentions(catalog, tables.titles(), text));
        let others = by_alias.chain(by_title.flatten()).filter(|mention| !is_seen(&mention.path));
        Ok(Surfaced { files: Mention::best(by_tags.chain(others), MOST_MENTIONS) })
    }
}

fn best_by_tags(catalog: &Catalog, evidence: &Evidence, is_seen: &dyn Fn(&str) -> bool) -> Vec<Id> {
    let mut candidates = evidence.candidates(catalog);
    let (mut best, mut batch) = (Vec::new(), Vec::with_capacity(BATCH));
    let mut examined = HashSet::with_capacity(ENOUGH_EXAMINED);
    while examined.len() < ENOUGH_EXAMINED || best.len() < MOST_MENTIONS {
        let unmet = candidates.by_ref().filter(|&(note, _)| examined.insert(note));
        batch.extend(unmet.take(BATCH).map(|(note, has_hint)| (note, has_hint, &[][..])));
        if batch.is_empty() {
            break;
        }
        // Prefetch: loading the whole batch's tags in tight loops overlaps the cache misses.
        batch.iter_mut().for_each(|(note, _, tags)| *tags = catalog.tags_by_note.get(*note));
        std::hint::black_box(batch.iter().filter_map(|(_, _, tags)| tags.first()).max());
        batch.retain(|&(_, has_hint, tags)| has_hint || evidence.named_at_most(tags) >= 2);
        for (note, has_hint, tags) in batch.drain(..) {
            let hints = if has_hint { catalog.hints_by_note.get(note) } else { &[] };
            let Some(score) = evidence.score(tags, hints) else { continue };
            let entry = (Reverse(score), note);
            let rank = best.partition_point(|other| *other < entry);
            if rank < MOST_MENTIONS && !is_seen(catalog.paths.get(catalog.current(note))) {
                best.insert(rank, entry);
                best.truncate(MOST_MENTIONS);
            }
        }
    }
    best.into_iter().map(|(_, note)| note).collect()
}

impl Evidence {
    fn weigh(catalog: &Catalog, found: Vec<Target>) -> Self {
        // In thousandths, so that scores are whole numbers that add up in any order.
        let weigh = |weight: f64, notes: usize| {
            (1000.0 * weight * (1.0 + catalog.len() as f64 / notes as f64).ln()) as u64
        };
        let mut evidence = Self::default();
        for target in found {
            match target {
                Target::Tag(tag) => {
                    evidence.filter[tag as usize / 64 % FILTER_WORDS] |= 1 << (tag % 64);
                    evidence.tags.insert(tag, weigh(WEIGHTS.tag, catalog.tagged(tag).len()));
                }
                Target::Note(note, alias) => evidence.named.push((note, alias)),
                Target::Hint(hint) => {
                    _ = evidence
                        .hints
                        .insert(hint, weigh(WEIGHTS.hint, catalog.notes_by_hint.get(hint).len()))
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
            matched_tags: tags.map(|&tag| catalog.tag_names.get(tag).to_owned()).collect(),
            hints: hints.map(|&hint| catalog.hints.get(hint).to_owned()).collect(),
            ..Mention::of(catalog, note)
        }
    }
}

impl fmt::Display for Surfaced {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.files.is_empty() {
            return f
                .write_str("No note has two of its tags, a whole hint or its title in the text.");
        }
        Mention::write_list(f, &self.files)
    }
}
