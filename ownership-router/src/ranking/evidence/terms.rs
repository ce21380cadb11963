//! The terms that documents, tickets and questions are compared by.
//!
//! Stored tables hold these terms, so changing the analyser calls for a new table version.

use foldhash::HashMap;
use orienteer_search::Analyzer;

pub(crate) const TERMS: Analyzer = Analyzer::Code;

/// Terms, each with how much of it a repo has. One mention in prose weighs [`MENTION`].
pub(crate) type Weights = HashMap<String, u32>;

pub(crate) const MENTION: u32 = 5;

/// What a term weighs in each ticket of a repo that has this many. With more tickets each weighs
/// less, so that a busy repo does not come to own every word.
pub(crate) fn ticket_weight(tickets: u32) -> f32 {
    const FIRST_TICKET: f32 = 3.5;
    const MANY_TICKETS: f32 = 10.0;
    MENTION as f32 * FIRST_TICKET / (1.0 + tickets as f32 / MANY_TICKETS).sqrt()
}

/// Adds up the words of many texts, and analyses each distinct text once.
#[cfg(feature = "scan")]
#[derive(Default)]
pub(crate) struct Counter(Weights);

#[cfg(feature = "scan")]
impl Counter {
    pub(crate) fn add(&mut self, text: &str, weight: u32) {
        add_weight(&mut self.0, text, weight);
    }

    pub(crate) fn merge(&mut self, other: Self) {
        if self.0.is_empty() {
            *self = other;
        } else {
            other.0.iter().for_each(|(text, weight)| self.add(text, *weight));
        }
    }

    pub(crate) fn finish(self) -> Weights {
        let (mut words, mut terms) = (Weights::default(), Weights::default());
        for (text, weight) in self.0 {
            TERMS.each_word(&text, |word, _, _| add_weight(&mut words, word, weight));
        }
        words.iter().for_each(|(word, weight)| add_weight(&mut terms, &TERMS.stem(word), *weight));
        terms
    }
}

#[cfg(feature = "scan")]
pub(crate) fn add_weight(weights: &mut Weights, key: &str, weight: u32) {
    match weights.get_mut(key) {
        Some(sum) => *sum = sum.saturating_add(weight),
        None => _ = weights.insert(key.to_owned(), weight),
    }
}
