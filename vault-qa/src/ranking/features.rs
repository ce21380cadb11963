//! A candidate page, and the values of its features.

use std::ops::Range;
use std::sync::Arc;

use super::bm25::TermStats;
use super::coverage::{Coverage, Scratch};
use super::retrieved::Found;
use super::weights::PageFeatures;
use crate::Stage;
use crate::pages::Page;
use crate::question::Query;
use crate::terms::Hit;

/// A page that may answer the question.
#[derive(Clone, Debug)]
pub(crate) struct Lead {
    pub(crate) page: Arc<Page>,
    pub(crate) hits: Vec<Hit>,
    /// The sentences that a retriever found, with their scores.
    pub(crate) retrieved: Vec<(Range<usize>, f32)>,
    pub(crate) features: PageFeatures,
    pub(crate) best_sentence: usize,
    /// The score of that sentence.
    pub(crate) best: f32,
    /// How it compares with the other leads, above 0. Until it is weighed this is `best`.
    pub(crate) score: f32,
}

/// Flattens the odds between leads into scores, so that a long list keeps distinct ones.
const TEMPERATURE: f32 = 6.0;
/// BM25's parameters for the `frequency` feature.
const K1: f32 = 6.0;
const B: f32 = 0.9;

impl Lead {
    pub(crate) fn new(
        page: Arc<Page>,
        mut hits: Vec<Hit>,
        bm25: f32,
        query: &Query,
        stats: &TermStats,
        scratch: &mut Scratch,
    ) -> Self {
        hits.retain(|hit| query.is_whole_at(hit, page.body(), page.label()));
        let coverage = Coverage::new(&page, &hits, query, stats);
        let scores = coverage.scores(&stats.shares, scratch).into_iter().enumerate();
        let (best_sentence, best) = scores.fold((0, 0.0), |a, b| if b.1 > a.1 { b } else { a });
        let information = stats.information.ln_1p();
        let title = page.title_keys();
        let (in_title, title_asked) = stats.held_by(query, title);
        let is_preferred = match page.stage() {
            Stage::Bridge | Stage::Hot => true,
            Stage::Spec => query.is_about_requirements,
            _ => false,
        };
        let features = PageFeatures {
            bm25,
            frequency: frequency(&page, &coverage, stats),
            sentence: best * information,
            phrases: coverage.share_in_phrases(&stats.shares) * information,
            title: (stats.weigh(&in_title) * title_asked).sqrt(),
            title_length: (title.len().max(1) as f32).ln_1p(),
            heading: heading(&page, &coverage, query, stats),
            signpost: matches!(page.stage(), Stage::Index | Stage::Hub).into(),
            preferred: is_preferred.into(),
            ..PageFeatures::default()
        };
        let retrieved = Vec::new();
        Self { page, hits, retrieved, features, best_sentence, best, score: best }
    }

    pub(super) fn weigh(&mut self, weights: &PageFeatures) {
        self.score = (self.features.dot(weights) / TEMPERATURE).exp();
    }

    /// How much likelier it is to be the right page than `other`.
    pub(super) fn odds_against(&self, other: &Self) -> f32 {
        (self.score / other.score).powf(TEMPERATURE)
    }

    /// Adds what a retriever says of the page.
    pub(super) fn add_retrieved(&mut self, found: &Found) {
        self.retrieved = found.sentences(&self.page);
        self.features.retrieved = found.score;
    }
}

fn frequency(page: &Page, coverage: &Coverage<'_>, stats: &TermStats) -> f32 {
    let length = 1.0 - B + B * page.size() as f32 / stats.mean_size;
    let of_term = |(term, share): (usize, &f32)| {
        let tf: f32 = coverage.best_marks_of(term).iter().map(|mark| mark.strength).sum();
        share * tf / (tf + K1 * length)
    };
    stats.shares.iter().enumerate().map(of_term).sum()
}

fn heading(page: &Page, coverage: &Coverage<'_>, query: &Query, stats: &TermStats) -> f32 {
    let fit = |at: usize| {
        let (held, asked) = stats.held_by(query, page.heading_keys(at));
        stats.weigh(&held) * asked * asked
    };
    coverage.best_headings().into_iter().map(fit).fold(0.0, f32::max)
}
