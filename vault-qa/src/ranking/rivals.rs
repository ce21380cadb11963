//! How far a lead is ahead of the pages that say something else.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use orienteer_search::words::{self, Kind};

use super::Lead;
use crate::Stage;
use crate::pages::Form;
use crate::question::Query;
use crate::terms::{each_visible_word, key};

/// A lead against its rivals. See [`AnswerFeatures`](super::weights::AnswerFeatures).
#[derive(Clone, Copy, Debug)]
pub(crate) struct Margins {
    pub(crate) odds: f32,
    /// Whether a page that fits as well says the same with another number, or with a "not".
    pub(crate) is_disputed: bool,
}

/// Beyond this, a lead only shows that no other page is near the topic.
const FULL_ODDS: f32 = 4.0;
/// A page whose best sentence has this share of the lead's score may state the same fact.
const AS_GOOD: f32 = 0.75;
/// The least overlap of words at which two statements are the same.
const SAME_WORDS: f32 = 0.6;
/// How many of the best other pages are asked what they say.
const COMPARED: usize = 4;

impl Margins {
    /// Where nothing is ranked, and only the fit of a page's name and of its rival's is known.
    pub(crate) fn unranked(fit: f32, rival: f32) -> Self {
        let odds =
            ((fit + f32::EPSILON) / (rival + f32::EPSILON)).ln().clamp(-FULL_ODDS, FULL_ODDS);
        Self { odds, is_disputed: false }
    }

    pub(crate) fn of(leads: &[Lead], at: usize, query: &Query) -> Self {
        let lead = &leads[at];
        let own = LazyCell::new(|| Claim::of(lead, query));
        let (mut support, mut is_disputed, mut rivals) = (1.0, false, Vec::new());
        let odds = |other: &Lead| other.odds_against(lead).min(f32::MAX / leads.len() as f32);
        // These repeat what other pages say or have no authority, so they cast no doubt on those.
        let is_aside = |lead: &Lead| {
            matches!(lead.page.stage(), Stage::Bridge | Stage::Hot | Stage::Index | Stage::Hub)
                || lead.page.is_superseded()
        };
        let others = leads[..at].iter().chain(&leads[at + 1..]).filter(|other| !is_aside(other));
        for (nth, other) in others.enumerate() {
            let is_as_good = nth < COMPARED && lead.best > 0.0 && other.best >= AS_GOOD * lead.best;
            match is_as_good.then(|| Claim::of(other, query)) {
                Some(claim) if own.agrees_with(&claim) => support += odds(other),
                claim => {
                    is_disputed |= other.score >= AS_GOOD * lead.score
                        && claim.is_some_and(|claim| own.contradicts(&claim));
                    rivals.push(other);
                }
            }
        }
        let against: f32 = rivals.iter().map(|rival| odds(rival)).sum();
        let says_more = |rival: &&Lead| {
            rival.score >= AS_GOOD * lead.score && rival.features.bm25 > lead.features.bm25
        };
        match lead.page.stage() {
            Stage::Bridge | Stage::Hot if rivals.iter().any(says_more) => {
                Self { odds: -FULL_ODDS, is_disputed }
            }
            // They are the newest word on anything, so they win a tie.
            Stage::Bridge | Stage::Hot if rivals.iter().all(|rival| rival.best <= lead.best) => {
                Self { odds: FULL_ODDS, is_disputed: false }
            }
            _ => {
                let odds = (support / against.max(f32::EPSILON)).ln().clamp(-FULL_ODDS, FULL_ODDS);
                Self { odds, is_disputed }
            }
        }
    }
}

/// What a page's best sentence, and any code or list that it introduces, adds to the question.
#[derive(Default)]
struct Claim {
    words: BTreeSet<String>,
    /// In order, each with the word after it, which is often its unit.
    numbers: Vec<String>,
    is_negated: bool,
}

impl Claim {
    fn of(lead: &Lead, query: &Query) -> Self {
        const INTRODUCED: usize = 12;
        let (all, best) = (&lead.page.layout().sentences, lead.best_sentence);
        let is_introduced =
            |at: &usize| all[*at].parent() == Some(best) || all[*at].form == Form::Code;
        let after = (best + 1..all.len()).take_while(is_introduced).take(INTRODUCED);
        let mut claim = Self::default();
        for at in (best..all.len()).take(1).chain(after) {
            let mut follows_number = false;
            each_visible_word(lead.page.text_of(at), |word, _| {
                claim.is_negated |= matches!(word.text, "not" | "no" | "never" | "cannot" | "t");
                let is_number = word.text.starts_with(|c: char| c.is_ascii_digit());
                let is_unit = std::mem::replace(&mut follows_number, is_number)
                    && !words::is_stop_word(word.text);
                let is_asked = |key: &str| query.probes.iter().any(|probe| probe.matches(key));
                match key(word.text).filter(|key| word.kind != Kind::Character && !is_asked(key)) {
                    Some(key) if is_number || is_unit => claim.numbers.push(key.into_owned()),
                    key => claim.words.extend(key.map(String::from)),
                }
            });
        }
        claim
    }

    fn has_same_words(&self, other: &Self) -> bool {
        let shared = self.words.intersection(&other.words).count();
        let all = self.words.len() + other.words.len() - shared;
        // Where numbers are the point, a word more or less does not matter.
        shared as f32 >= SAME_WORDS * all as f32
            || !self.numbers.is_empty()
                && all - shared <= 2
                && shared == self.words.len().min(other.words.len())
    }

    fn agrees_with(&self, other: &Self) -> bool {
        (&self.numbers, self.is_negated) == (&other.numbers, other.is_negated)
            && self.has_same_words(other)
    }

    /// Whether they are one statement with different numbers, or with and without a "not".
    fn contradicts(&self, other: &Self) -> bool {
        self.numbers.is_empty() == other.numbers.is_empty()
            && self.has_same_words(other)
            && !self.agrees_with(other)
    }
}
