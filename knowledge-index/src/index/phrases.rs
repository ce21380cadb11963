//! Finding tags, aliases and whole hints among the words of a text.
//!
//! A phrase is known by a 64-bit hash of its words, so the cost of a search follows the length of
//! the text and not the number of phrases.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::quality::RandomState;
use orienteer_search::words::{self, Kind, fold, fold_into};

use crate::catalog::{Catalog, Id};
use crate::model::Vocabulary;

/// Nobody repeats a longer hint word for word, and the bound keeps a search linear.
const MOST_WORDS: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Target {
    Hint(Id),
    Tag(Id),
    /// A note, by the alias at this place among its own.
    Note(Id, Id),
}

pub(crate) struct Phrases {
    hasher: RandomState,
    /// For a pair of words, the length of the longest phrase that starts with it.
    longest: HashMap<u64, u8>,
    /// For a phrase, the last of its `targets`.
    last: HashMap<u64, Id>,
    /// Each with the one before it of the same phrase.
    targets: Vec<(Target, Option<Id>)>,
}

impl Phrases {
    pub(crate) fn new(catalog: &Catalog, vocabulary: &Vocabulary) -> Self {
        let tags = catalog.tag_keys.strings().iter().map(|(tag, key)| (key, Target::Tag(tag)));
        let aliases = vocabulary.aliases.iter().filter_map(|(key, alias)| {
            Some((key.as_str(), Target::Tag(catalog.tag_keys.find(&fold(&alias.tag))?)))
        });
        let hints = catalog.hints.iter().map(|(hint, phrase)| (phrase, Target::Hint(hint)));
        let names = catalog.paths.ids().flat_map(|note| {
            let aliases = catalog.details(note).aliases.iter().zip(0..);
            aliases.map(move |(alias, at)| (alias.as_str(), Target::Note(note, at)))
        });
        let count = catalog.tag_names.len() + vocabulary.aliases.len() + catalog.hints.len();
        let mut phrases = Self {
            hasher: RandomState::default(),
            longest: HashMap::default(),
            last: HashMap::with_capacity_and_hasher(count, Default::default()),
            targets: Vec::with_capacity(count),
        };
        let (mut folded, mut words) = (String::new(), Vec::new());
        for (text, target) in tags.chain(aliases).chain(hints).chain(names) {
            phrases.hash_words(text, &mut folded, &mut words);
            // A tag such as `it` would be in every text.
            if words.len() > MOST_WORDS || words::is_stop_word(&folded) {
                continue;
            }
            let Some(hash) = words.iter().copied().reduce(followed_by) else { continue };
            if let [first, second, ..] = words[..] {
                let longest = phrases.longest.entry(followed_by(first, second)).or_default();
                *longest = (words.len() as u8).max(*longest);
            }
            let before = phrases.last.insert(hash, phrases.targets.len() as Id);
            phrases.targets.push((target, before));
        }
        phrases
    }

    /// What `text` names, sorted and each once.
    pub(crate) fn found_in(&self, text: &str) -> Vec<Target> {
        let mut words = Vec::new();
        self.hash_words(text, &mut String::new(), &mut words);
        let mut phrases =
            Vec::from_iter(words.iter().filter_map(|word| self.last.get(word).copied()));
        for (start, &[first, second]) in words.array_windows().enumerate() {
            let Some(&longest) = self.longest.get(&followed_by(first, second)) else { continue };
            let mut hash = first;
            for &word in words[start..].iter().take(longest.into()).skip(1) {
                hash = followed_by(hash, word);
                phrases.extend(self.last.get(&hash));
            }
        }
        phrases.sort_unstable();
        phrases.dedup();
        let chain = |last: Id| {
            let entry = |at: Id| self.targets[at as usize];
            std::iter::successors(Some(entry(last)), move |(_, before)| before.map(entry))
        };
        let mut found =
            Vec::from_iter(phrases.into_iter().flat_map(chain).map(|(target, _)| target));
        found.sort_unstable();
        found.dedup();
        found
    }

    /// Folding comes first, so that `JavaScript` is one word and does not name `java`.
    fn hash_words(&self, text: &str, folded: &mut String, hashes: &mut Vec<u64>) {
        fold_into(text, folded);
        hashes.clear();
        words::each(folded, |word| {
            if matches!(word.kind, Kind::Plain | Kind::Part | Kind::Character) {
                hashes.push(self.hasher.hash_one(word.text));
            }
        });
    }
}

fn followed_by(phrase: u64, word: u64) -> u64 {
    phrase.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(29) ^ word
}
