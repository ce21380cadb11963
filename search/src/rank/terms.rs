//! Texts as counts of hashed terms, which are cheap to keep and to compare.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::quality::FixedState;

use crate::Analyzer;
use crate::everyday;
use crate::words::{self, Kind};

/// The hash of a prose term, to be kept in memory only.
// Its lowest bit says whether the word is a common one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(u64);

/// Splits prose into terms. It remembers each word's term, since stemming is the slow part.
#[derive(Debug, Default)]
pub struct TermCache(HashMap<u64, Option<Term>>);

/// How often each term occurs in a text.
#[derive(Debug, Default)]
pub struct TermCounts {
    pub(super) counts: Vec<(Term, u32)>,
    pub(super) total: u32,
}

impl Term {
    pub(super) fn new(stem: &str) -> Self {
        // One letter, digit or ideograph says little on its own.
        let is_common = stem.chars().nth(1).is_none() || everyday::is_common(stem);
        Self(hash(stem) << 1 | u64::from(is_common))
    }

    /// Whether any request may hold it, whatever it is about.
    pub(super) fn is_common(self) -> bool {
        self.0 & 1 == 1
    }
}

impl TermCache {
    /// Calls `visit` with each word of `text` that names a subject: no common ones, and identifiers
    /// only in parts.
    pub fn each_keyword(&mut self, text: &str, mut visit: impl FnMut(Term, &str)) {
        words::each(text, |word| match self.term(word.text) {
            Some(term) if !term.is_common() && word.kind != Kind::Compound => {
                visit(term, word.text)
            }
            _ => {}
        });
    }

    /// Counts the terms of `texts` together. An identifier counts whole and in parts.
    pub fn count<'a>(&mut self, texts: impl IntoIterator<Item = &'a str>) -> TermCounts {
        let mut terms = Vec::new();
        for text in texts {
            words::each(text, |word| terms.extend(self.term(word.text)));
        }
        terms.sort_unstable();
        let counts = terms.chunk_by(|a, b| a == b).map(|same| (same[0], same.len() as u32));
        TermCounts { counts: counts.collect(), total: terms.len() as u32 }
    }

    #[inline]
    fn term(&mut self, word: &str) -> Option<Term> {
        let new = || Analyzer::Prose.term(word).map(|stem| Term::new(&stem));
        *self.0.entry(hash(word)).or_insert_with(new)
    }
}

fn hash(text: &str) -> u64 {
    FixedState::default().hash_one(text)
}
