//! The features from what is written about each repo: its profile and its past tickets.
//!
//! A term gives a repo `s / √(Σs + SMOOTHING)`, where `s` is BM25's saturated frequency of the term in
//! that repo and the sum is over all repos. The divisor plays the part of idf. The total is divided
//! by the root of the number of terms, so that long reports are not sure by their length alone.

use super::corpus::{Corpus, Posting};
use super::features::{Clue, Clues, Column, Origin};
use super::query::{Class, Term};
use super::weights::Feature;

/// The number of terms at which the total is not scaled.
const USUAL_TERMS: f32 = 5.0;
/// Keeps a term that one repo mentions in passing from counting as that repo's own.
const SMOOTHING: f32 = 0.3;
/// The most repos that the weights were fitted on. Past it, what counts is the share that use a term.
const FITTED_REPOS: f32 = 80.0;
/// Added to the observed and the expected count of tickets, so that rare terms say little.
const PSEUDO_COUNT: f32 = 0.5;

const FEATURES: [Feature; 4] =
    [Feature::ProfileTitle, Feature::ProfileText, Feature::TicketsTitle, Feature::TicketsText];

/// The repos that have each term of a report, and what the terms count for.
pub(super) struct Matches {
    pub(super) postings: Vec<Vec<Posting>>,
    scales: Vec<Scale>,
}

/// What one term's saturated frequency is multiplied by.
struct Scale {
    without_tickets: f32,
    /// `None` if nothing was learned.
    with_tickets: Option<f32>,
    title: f32,
    text: f32,
}

impl Matches {
    pub(super) fn new(corpus: &Corpus, terms: &[Term], postings: Vec<Vec<Posting>>) -> Self {
        let by_length = |only_title: bool| {
            let said =
                terms.iter().filter(|term| term.via.is_none() && term.class != Class::Framing);
            let count = said.filter(|term| term.is_in_title || !only_title).count();
            (USUAL_TERMS / count.max(2) as f32).sqrt()
        };
        let (title, text) = (by_length(true), by_length(false));
        let crowd = (corpus.tickets.len() as f32 / FITTED_REPOS).max(1.0);
        let (smoothing, has_history) = (SMOOTHING / crowd.sqrt().sqrt(), corpus.has_history);
        let scale = |(term, postings): (&Term, &Vec<Posting>)| {
            let factor = |with_tickets| {
                let total: f32 =
                    postings.iter().map(|found| corpus.saturation(found, with_tickets)).sum();
                term.weight / (total / crowd + smoothing).sqrt()
            };
            let title = if term.is_in_title { title } else { 0.0 };
            Scale {
                without_tickets: factor(false),
                with_tickets: has_history.then(|| factor(true)),
                title,
                text,
            }
        };
        Self { scales: terms.iter().zip(&postings).map(scale).collect(), postings }
    }

    /// Adds the sums over all terms. `files_by_repo` is the source index's, if there is one.
    pub(super) fn add(
        &self,
        clues: &mut Clues,
        corpus: &Corpus,
        terms: &[Term],
        files_by_repo: Option<&[u32]>,
    ) {
        let mut sums = vec![[0.0f32; 4]; corpus.tickets.len()];
        for (scale, postings) in self.scales.iter().zip(&self.postings) {
            for posting in postings {
                let (sum, values) =
                    (&mut sums[posting.repo as usize], scale.values(corpus, posting));
                // Written out, as a build that is optimised for size would keep a loop.
                *sum = [
                    sum[0] + values[0],
                    sum[1] + values[1],
                    sum[2] + values[2],
                    sum[3] + values[3],
                ];
            }
        }
        let mut add = |feature, values, is_evidence| {
            clues.columns.push(Column { feature, values, is_evidence })
        };
        let has_history = corpus.has_history;
        for (at, &feature) in FEATURES.iter().enumerate().take(if has_history { 4 } else { 2 }) {
            add(feature, sums.iter().map(|sums| sums[at]).collect(), true);
        }
        if has_history {
            add(Feature::TicketsRatio, self.ticket_ratios(corpus, terms), false);
        }
        if let Some(files) = files_by_repo {
            let best = sums.iter().map(|[_, text, ..]| *text).fold(0.0, f32::max) + 0.5;
            let stand_ins = sums
                .iter()
                .zip(files)
                .map(|([_, text, ..], &files)| if files == 0 { text / best } else { 0.0 });
            add(Feature::Unindexed, stand_ins.collect(), false);
        }
    }

    /// What each term gives one repo, to show as evidence.
    pub(super) fn clues_of(&self, corpus: &Corpus, repo: u32) -> Vec<Clue> {
        let mut clues = Vec::new();
        for ((scale, postings), at) in self.scales.iter().zip(&self.postings).zip(0..) {
            let Some(posting) = postings.iter().find(|posting| posting.repo == repo) else {
                continue;
            };
            let tickets =
                if posting.tickets > 0.0 { Origin::Tickets(at) } else { Origin::Unlisted };
            let origins = [Origin::Profile(at), Origin::Profile(at), tickets, tickets];
            let all = FEATURES.into_iter().zip(scale.values(corpus, posting)).zip(origins);
            clues.extend(all.map(|((feature, value), origin)| Clue {
                repo,
                feature,
                value,
                origin,
            }));
        }
        clues
    }

    fn ticket_ratios(&self, corpus: &Corpus, terms: &[Term]) -> Vec<f32> {
        let mut ratios = vec![0.0f32; corpus.tickets.len()];
        let by_length = (terms.len() as f32 + 2.0).sqrt();
        for (term, postings) in terms.iter().zip(&self.postings) {
            let (weight, mut total) = (term.weight / by_length, 0.0f32);
            for posting in postings.iter().filter(|posting| posting.tickets > 0.0) {
                let count = corpus.ticket_count(posting);
                ratios[posting.repo as usize] += weight * (count / PSEUDO_COUNT).ln_1p();
                total += count;
            }
            let expected = corpus.ticket_shares.iter().map(|share| total * share);
            for (ratio, expected) in
                ratios.iter_mut().zip(expected).filter(|(_, count)| *count > 0.0)
            {
                *ratio -= weight * (expected / PSEUDO_COUNT).ln_1p();
            }
        }
        ratios
    }
}

impl Scale {
    /// One value for each of [`FEATURES`].
    #[inline(always)]
    fn values(&self, corpus: &Corpus, posting: &Posting) -> [f32; 4] {
        let profile = self.without_tickets * corpus.saturation(posting, false);
        let gain = self
            .with_tickets
            .map_or(0.0, |scale| scale * corpus.saturation(posting, true) - profile);
        [self.title * profile, self.text * profile, self.title * gain, self.text * gain]
    }
}
