//! An index of every substring of the hints' words.
//!
//! A term without a space lies inside one word, and there are far fewer distinct words than hints.
//! Their suffixes are sorted, so the words that contain a term stand together. Terms of one or two
//! characters are in so many words that each has its own set of notes.

use std::borrow::Cow;

use foldhash::HashMap;

use crate::catalog::{Catalog, Id, Interner, Lists, NoteSet, Strings};

/// Suffixes are sorted by this many bytes, which compare as one number.
const KEY_BYTES: usize = size_of::<u64>();

type ShortTerm = (char, Option<char>);

pub(super) struct Substrings {
    words: Strings,
    notes_by_word: Vec<NoteSet>,
    /// The start of each suffix of each word, sorted, and beside it the word.
    keys: Vec<u64>,
    word_by_key: Vec<Id>,
    short: HashMap<ShortTerm, NoteSet>,
    universe: usize,
}

impl Substrings {
    pub(super) fn new(catalog: &Catalog, folded_hints: &Strings) -> Self {
        let universe = catalog.len();
        let (mut words, mut uses) = (Interner::default(), Vec::new());
        for (hints, note) in catalog.hints_by_note.iter().zip(0..) {
            let all = hints.iter().flat_map(|&hint| folded_hints.get(hint).split(' '));
            uses.extend(all.map(|word| (words.intern(word), note)));
        }
        let words = words.into_strings();
        let notes_by_word = sets(words.len(), uses, universe);

        let mut suffixes = Vec::new();
        let mut words_by_short_term = HashMap::<ShortTerm, Vec<Id>>::default();
        for (id, word) in words.iter() {
            for (at, first) in word.char_indices() {
                let mut after = word[at..].chars().skip(1);
                for term in [Some((first, None)), after.next().map(|second| (first, Some(second)))]
                    .into_iter()
                    .flatten()
                {
                    words_by_short_term.entry(term).or_default().push(id);
                }
                if after.next().is_some() {
                    suffixes.push((key(&word.as_bytes()[at..], 0), id));
                }
            }
        }
        suffixes.sort_unstable();
        suffixes.dedup();
        let (keys, word_by_key) = suffixes.into_iter().unzip();

        let short = words_by_short_term.into_iter().map(|(term, mut words)| {
            words.dedup();
            let sets = words.iter().map(|&word| &notes_by_word[word as usize]);
            (term, NoteSet::new(&Vec::from_iter(NoteSet::union(sets, universe).iter()), universe))
        });
        Self { short: short.collect(), words, notes_by_word, keys, word_by_key, universe }
    }

    /// The notes with a hint that contains `needle`, which has no space.
    pub(super) fn notes(&self, needle: &str) -> Cow<'_, NoteSet> {
        match short_term(needle) {
            Some(term) => Cow::Borrowed(self.short.get(&term).unwrap_or(NoteSet::EMPTY)),
            None => {
                let sets = self.words_with(needle).map(|word| &self.notes_by_word[word as usize]);
                NoteSet::union(sets, self.universe)
            }
        }
    }

    /// False only if no hint contains `needle`, which has no space.
    pub(super) fn may_have(&self, needle: &str) -> bool {
        // Every tag is tried, so each may cost only a few comparisons.
        const MOST_COMPARED: usize = 64;
        let may_hold =
            |(tried, word)| tried == MOST_COMPARED || self.words.get(word).contains(needle);
        needle.is_empty()
            || short_term(needle).is_some()
            || self.sharing_a_start(needle).enumerate().any(may_hold)
    }

    fn words_with(&self, needle: &str) -> impl Iterator<Item = Id> + Clone {
        let is_settled = needle.len() <= KEY_BYTES && !needle.ends_with('\0');
        self.sharing_a_start(needle)
            .filter(move |&word| is_settled || self.words.get(word).contains(needle))
    }

    /// The words that hold the first `KEY_BYTES` of `needle`.
    fn sharing_a_start(&self, needle: &str) -> impl Iterator<Item = Id> + Clone {
        let (lowest, highest) = (key(needle.as_bytes(), 0), key(needle.as_bytes(), u8::MAX));
        let start = self.keys.partition_point(|&key| key < lowest);
        let suffixes = self.keys[start..].iter().zip(&self.word_by_key[start..]);
        suffixes.take_while(move |(key, _)| **key <= highest).map(|(_, &word)| word)
    }
}

fn short_term(text: &str) -> Option<ShortTerm> {
    let mut chars = text.chars();
    Some((chars.next()?, chars.next())).filter(|_| chars.next().is_none())
}

/// The set of notes of each of `count` words, from `(word, note)` pairs in the order of their notes.
fn sets(count: usize, uses: Vec<(Id, Id)>, universe: usize) -> Vec<NoteSet> {
    Lists::group(count, uses.iter().copied())
        .iter()
        .map(|notes| NoteSet::new(notes, universe))
        .collect()
}

fn key(text: &[u8], padding: u8) -> u64 {
    let mut bytes = [padding; KEY_BYTES];
    bytes.iter_mut().zip(text).for_each(|(to, from)| *to = *from);
    u64::from_be_bytes(bytes)
}
