//! The terms that documents, tickets and questions are compared by.
//!
//! Stored tables hold these terms, so changing them calls for a new table version.

use std::borrow::Cow;
use std::ops::Range;

use foldhash::HashMap;
use frostem::{Algorithm, Stemmer};
use orienteer_search::words::{self, Kind};

use super::lexicon::{self, Class};

/// Longer than any word; what passes it is a hash or a key.
const LONGEST: usize = 48;

/// Terms, each with how much of it a repo has. One mention in prose weighs [`MENTION`].
pub(crate) type Weights = HashMap<String, u32>;

pub(crate) const MENTION: u32 = 5;

/// Calls `visit` with each word of `text` that says something, unstemmed, and where it is written.
///
/// An identifier comes whole, without its separators so that `user_id` meets `userId`, and in parts.
pub(crate) fn each_word(text: &str, mut visit: impl FnMut(&str, Kind, Range<usize>)) {
    words::each(text, |word| {
        let text = match word.kind {
            Kind::Compound => Cow::Owned(word.text.replace(['.', '-', '_'], "")),
            _ => Cow::Borrowed(word.text),
        };
        // Of numbers, only status codes mean the same wherever they stand.
        let is_noise = text.len() != 3 && text.bytes().all(|byte| byte.is_ascii_digit());
        if (2..=LONGEST).contains(&text.len()) && !is_noise && !words::is_stop_word(&text) {
            visit(&text, word.kind, word.range);
        }
    });
}

/// The same, but dots and hyphens separate words, as in code: `kiln.openDamper` has `opendamper`.
pub(crate) fn each_code_word(text: &str, visit: impl FnMut(&str, Kind, Range<usize>)) {
    each_word(&text.replace(['.', '-'], " "), visit);
}

/// What a term weighs in each ticket of a repo that has this many. With more tickets each weighs
/// less, so that a busy repo does not come to own every word.
pub(crate) fn ticket_weight(tickets: u32) -> f32 {
    const FIRST_TICKET: f32 = 3.5;
    const MANY_TICKETS: f32 = 10.0;
    MENTION as f32 * FIRST_TICKET / (1.0 + tickets as f32 / MANY_TICKETS).sqrt()
}

/// The term for a folded word.
pub(crate) fn stem(word: &str) -> Cow<'_, str> {
    Stemmer::new(Algorithm::English).stem(word)
}

/// Whether a term is only how a ticket or question is put, such as `fix` or `repo`.
pub(crate) fn is_framing(term: &str) -> bool {
    lexicon::class(term, term) == Class::Framing
}

/// The distinct terms of `text`, sorted.
pub(crate) fn of(text: &str) -> Vec<String> {
    let mut terms = Vec::new();
    each_word(text, |word, _, _| terms.push(stem(word).into_owned()));
    terms.sort_unstable();
    terms.dedup();
    terms
}

/// Adds up the words of many texts, and stems each distinct one once.
#[cfg(feature = "scan")]
#[derive(Default)]
pub(crate) struct Counter(Weights);

#[cfg(feature = "scan")]
impl Counter {
    pub(crate) fn add(&mut self, text: &str, weight: u32) {
        each_word(text, |word, _, _| match self.0.get_mut(word) {
            Some(sum) => *sum = sum.saturating_add(weight),
            None => _ = self.0.insert(word.to_owned(), weight),
        });
    }

    pub(crate) fn finish(self) -> Weights {
        let mut terms = Weights::default();
        for (word, weight) in self.0 {
            let sum = terms.entry(stem(&word).into_owned()).or_default();
            *sum = sum.saturating_add(weight);
        }
        terms
    }
}
