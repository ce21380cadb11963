//! The features from what is written about each repo: its profile and its past tickets.
//!
//! A term gives a repo `s / √(Σs + SMOOTHING)`, where `s` is BM25's saturated frequency of the term in
//! that repo and the sum is over all repos. The divisor plays the part of idf. The total is divided
//! by the root of the number of terms, so that long reports are not sure by their length alone.

use super::corpus::{Corpus, Posting};
use super::features::{Clues, Origin};
use super::lexicon::Class;
use super::query::Term;
use super::weights::Feature;

/// The number of terms at which the total is not scaled.
const USUAL_TERMS: f32 = 5.0;
/// Keeps a term that one repo mentions in passing from counting as that repo's own.
const SMOOTHING: f32 = 0.3;
/// The most repos that the weights were fitted on. Past it, what counts is the share that use a term.
const FITTED_REPOS: f32 = 80.0;
/// Added to the observed and the expected count of tickets, so that rare terms say little.
const PSEUDO_COUNT: f32 = 0.5;

pub(super) fn add(clues: &mut Clues, corpus: &Corpus, terms: &[Term], postings: &[Vec<Posting>]) {
    let scale = |only_title: bool| {
        let said = terms.iter().filter(|term| term.via.is_none() && term.class != Class::Framing);
        let count = said.filter(|term| term.is_in_title || !only_title).count();
        (USUAL_TERMS / count.max(2) as f32).sqrt()
    };
    let (title_scale, text_scale) = (scale(true), scale(false));
    let crowd = (corpus.tickets.len() as f32 / FITTED_REPOS).max(1.0);
    let smoothing = SMOOTHING / crowd.sqrt().sqrt();
    let has_history = corpus.tickets.iter().any(|&tickets| tickets > 0);
    for ((term, postings), at) in terms.iter().zip(postings).zip(0..) {
        let factor = |with_tickets| {
            let total: f32 =
                postings.iter().map(|found| corpus.saturation(found, with_tickets)).sum();
            term.weight / (total / crowd + smoothing).sqrt()
        };
        let (alone, together) = (factor(false), has_history.then(|| factor(true)));
        let title_scale = if term.is_in_title { title_scale } else { 0.0 };
        for posting in postings {
            let (repo, profile) = (posting.repo, alone * corpus.saturation(posting, false));
            clues.add(repo, Feature::ProfileTitle, title_scale * profile, Origin::Profile(at));
            clues.add(repo, Feature::ProfileText, text_scale * profile, Origin::Profile(at));
            let Some(together) = together else { continue };
            let gain = together * corpus.saturation(posting, true) - profile;
            let origin = if posting.tickets > 0.0 { Origin::Tickets(at) } else { Origin::Unlisted };
            clues.add(repo, Feature::TicketsTitle, title_scale * gain, origin);
            clues.add(repo, Feature::TicketsText, text_scale * gain, origin);
        }
    }
    if has_history {
        add_history(clues, corpus, terms, postings);
    }
}

fn add_history(clues: &mut Clues, corpus: &Corpus, terms: &[Term], postings: &[Vec<Posting>]) {
    let (shares, mut ratios) = (&corpus.ticket_shares, vec![0.0; corpus.tickets.len()]);
    for (term, postings) in terms.iter().zip(postings) {
        let mut total = 0.0;
        for posting in postings.iter().filter(|posting| posting.tickets > 0.0) {
            let count = corpus.ticket_count(posting);
            ratios[posting.repo as usize] += term.weight * (count / PSEUDO_COUNT).ln_1p();
            total += count;
        }
        for (ratio, share) in
            ratios.iter_mut().zip(shares).filter(|(_, share)| total * **share > 0.0)
        {
            *ratio -= term.weight * (total * share / PSEUDO_COUNT).ln_1p();
        }
    }
    let scale = (terms.len() as f32 + 2.0).sqrt();
    for (ratio, repo) in ratios.iter().zip(0..) {
        clues.add(repo, Feature::TicketsRatio, ratio / scale, Origin::Unlisted);
    }
}

/// Gives the repos that have no source in the index their `Unindexed`. Call it after [`add`].
pub(super) fn add_unindexed(clues: &mut Clues, files_by_repo: &[u32]) {
    let mut sums = vec![0.0f32; files_by_repo.len()];
    for clue in clues.all.iter().filter(|clue| clue.feature == Feature::ProfileText) {
        sums[clue.repo as usize] += clue.value;
    }
    let best = sums.iter().copied().fold(0.0, f32::max) + 0.5;
    for ((sum, _), repo) in sums.iter().zip(files_by_repo).zip(0..).filter(|((_, n), _)| **n == 0) {
        clues.add(repo, Feature::Unindexed, sum / best, Origin::Unlisted);
    }
}
