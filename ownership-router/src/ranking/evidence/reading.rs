//! What the workspace's texts say about the words of one question.

use std::ops::Range;

use foldhash::HashSet;
use plaintext::words::{self, Kind};

use super::corpus::{Corpus, Use};
use super::lexicon::{self, Class};
use super::terms::{self, MENTION};
use crate::ranking::question::Added;

/// Log odds for a term that one repo alone is wholly about, in a question of five terms.
const TEXT: f32 = 4.0;
const USUAL_TERMS: f32 = 5.0;
/// Keeps a term that one repo mentions in passing from counting as that repo's own.
const SMOOTHING: f32 = 0.3;
/// The most repos that the weights were fitted on. Past it, what counts is the share that use a term.
const FITTED_REPOS: f32 = 80.0;
/// What the words of the lexicon count for.
const FRAMING: f32 = 0.25;
const EVERYDAY: f32 = 0.6;
/// What a term from the synonym tables counts for, if the workspace knows the word that added it.
const ADDED: f32 = 0.15;
/// The same, if it does not.
const ADDED_INSTEAD: f32 = 0.6;

pub(super) struct Reading {
    pub(super) terms: Vec<Term>,
    pub(super) uses: Vec<Use>,
    /// The log odds that each of `uses` gives its repo.
    pub(super) odds: Vec<f32>,
}

pub(super) struct Term {
    pub(super) stem: String,
    /// As the question or the synonym tables have it, folded.
    pub(super) word: String,
    pub(super) via: Option<String>,
    pub(super) uses: Range<usize>,
    kind: Kind,
    class: Class,
}

impl Reading {
    pub(super) fn new(corpus: &Corpus, text: &str, added: &[Added<'_>]) -> Self {
        let mut reading = Self { terms: Vec::new(), uses: Vec::new(), odds: Vec::new() };
        let (mut seen, mut places) = (HashSet::default(), vec![0; corpus.sizes.len()]);
        let added = added.iter().map(|added| (added.term, Some(&added.by)));
        for (text, via) in [(text, None)].into_iter().chain(added) {
            terms::each_word(text, |word, kind, range| {
                let stem = terms::stem(word).into_owned();
                if seen.insert(stem.clone()) {
                    let start = reading.uses.len();
                    corpus.find(&stem, &mut reading.uses, &mut places);
                    let (word, via) = (words::fold(&text[range]).into_owned(), via.cloned());
                    let (uses, class) = (start..reading.uses.len(), lexicon::class(&word, &stem));
                    reading.terms.push(Term { stem, word, via, uses, kind, class });
                }
            });
        }
        reading.weigh(corpus);
        reading
    }

    /// Whether enough of the question's words are the workspace's for it to be about the workspace.
    pub(super) fn is_on_topic(&self, corpus: &Corpus) -> bool {
        // The more a workspace has written, the more it takes to know a word, and the more it
        // means not to.
        let fullness = corpus.total_size / (corpus.total_size + 3000.0);
        let to_know = (4.0 * fullness).max(corpus.total_size / 20_000.0).max(1.0) * MENTION as f32;
        let added = self.terms.iter().filter(|term| !term.uses.is_empty());
        let translated: HashSet<&str> = added.filter_map(|term| term.via.as_deref()).collect();
        let (mut known, mut framing, mut foreign) = (0.0, 0.0, 0.0);
        for term in self.terms.iter().filter(|term| term.via.is_none()) {
            let uses = &self.uses[term.uses.clone()];

            let is_theme = || uses.iter().any(|found| corpus.strength(found) > 0.5);
            match term.class {
                Class::Framing => framing += 0.75,
                _ if term.kind == Kind::Character => {}
                Class::Everyday if is_theme() => known += 0.5,
                Class::Everyday => {}
                Class::Topical if uses.is_empty() => match term.kind {
                    Kind::Compound => {}
                    _ if translated.contains(&*term.word) => {}
                    // Every other pair of characters straddles two words.
                    Kind::Pair => foreign += 0.3,
                    _ => foreign += 1.0,
                },
                Class::Topical if corpus.is_declared(&term.stem) => known += 1.0,
                Class::Topical => {
                    let weight: f32 = uses.iter().map(|found| found.weight as f32).sum();
                    known += (weight / to_know).min(1.0);
                }
            }
        }
        known += 0.5 * translated.len() as f32;
        let is_framing_owned = || {
            let terms = self.terms.iter().filter(|term| term.class == Class::Framing);
            terms
                .flat_map(|term| &self.uses[term.uses.clone()])
                .any(|found| corpus.strength(found) > 0.5)
        };
        if known == 0.0 {
            return foreign == 0.0 && is_framing_owned();
        }
        known + f32::min(framing, 2.0 * known + 0.5) > (0.25 + 0.4 * fullness) * foreign
    }

    fn weigh(&mut self, corpus: &Corpus) {
        let said = || self.terms.iter().filter(|term| term.via.is_none());
        let length = said().filter(|term| term.class != Class::Framing).count().max(2);
        let scale = TEXT * (USUAL_TERMS / length as f32).sqrt();
        let crowd = (corpus.sizes.len() as f32 / FITTED_REPOS).max(1.0);
        let smoothing = SMOOTHING / crowd.sqrt().sqrt();
        let unknown: HashSet<&str> =
            said().filter(|term| term.uses.is_empty()).map(|term| &*term.word).collect();
        self.odds = self.uses.iter().map(|found| corpus.strength(found)).collect();
        for term in &self.terms {
            let weight = match term.via.as_deref() {
                Some(via) if via.split(' ').any(|word| unknown.contains(word)) => ADDED_INSTEAD,
                Some(_) => ADDED,
                None if term.class == Class::Framing || term.kind == Kind::Character => FRAMING,
                None if term.class == Class::Everyday => EVERYDAY,
                None => 1.0,
            };
            // The more repos are about a term, the less it says for each.
            let odds = &mut self.odds[term.uses.clone()];
            let factor = scale * weight / (odds.iter().sum::<f32>() / crowd + smoothing).sqrt();
            odds.iter_mut().for_each(|odds| *odds *= factor);
        }
    }
}
