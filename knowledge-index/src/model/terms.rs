//! Stemmed words, for comparing free text with a note's title and text.

use std::hash::BuildHasher;
use std::sync::LazyLock;

use foldhash::quality::FixedState;
use foldhash::{HashMap, HashSet};
use frostem::{Algorithm, Stemmer};
use orienteer_search::words::{self, Kind, Word};

/// Words that any prompt may hold, whatever it is about.
static COMMON: LazyLock<HashSet<u64>> = LazyLock::new(|| {
    include_str!("common_words.txt").split_whitespace().map(hash_of_stem).collect()
});

/// The hash of a word's stem. Its lowest bit says whether the word is a common one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Term(u64);

/// Splits text into terms. It remembers each word's term, since stemming is the slow part.
#[derive(Default)]
pub(crate) struct Analyzer(HashMap<u64, Option<Term>>);

/// How often each term occurs in a text.
#[derive(Debug, Default)]
pub(crate) struct TermCounts {
    pub(crate) counts: Vec<(Term, u32)>,
    pub(crate) total: u32,
}

impl Term {
    pub(crate) fn is_common(self) -> bool {
        self.0 & 1 == 1
    }
}

impl Analyzer {
    /// Calls `visit` with each word of `text` that is not a stop word. An identifier comes whole,
    /// then in parts.
    pub(crate) fn each(&mut self, text: &str, mut visit: impl FnMut(Term, &Word<'_>)) {
        words::each(text, |word| {
            let term = *self.0.entry(hash(word.text)).or_insert_with(|| {
                let stem = hash_of_stem(word.text);
                // One letter, digit or ideograph says little on its own.
                let is_common = word.text.chars().nth(1).is_none() || COMMON.contains(&stem);
                (!words::is_stop_word(word.text)).then_some(Term(stem << 1 | u64::from(is_common)))
            });
            if let Some(term) = term {
                visit(term, &word);
            }
        });
    }

    /// The same for the words that name a subject: no common ones, and identifiers only in parts.
    pub(crate) fn each_keyword(&mut self, text: &str, mut visit: impl FnMut(Term, &str)) {
        self.each(text, |term, word| {
            if !term.is_common() && word.kind != Kind::Compound {
                visit(term, word.text);
            }
        });
    }

    pub(crate) fn count<'a>(&mut self, texts: impl IntoIterator<Item = &'a str>) -> TermCounts {
        let mut terms = Vec::new();
        texts.into_iter().for_each(|text| self.each(text, |term, _| terms.push(term)));
        terms.sort_unstable();
        let counts = terms.chunk_by(|a, b| a == b).map(|same| (same[0], same.len() as u32));
        TermCounts { counts: counts.collect(), total: terms.len() as u32 }
    }
}

/// The script chooses the stemmer, so that a folder may mix languages.
fn hash_of_stem(word: &str) -> u64 {
    let algorithm = match word.chars().next() {
        _ if word.len() > 64 => return hash(word),
        Some('a'..='z') if word.bytes().all(|byte| byte.is_ascii_lowercase()) => Algorithm::English,
        Some('а'..='я') => Algorithm::Russian,
        _ => return hash(word),
    };
    hash(&Stemmer::new(algorithm).stem(word))
}

fn hash(text: &str) -> u64 {
    FixedState::default().hash_one(text)
}
