//! A candidate page, and the values of its features.

use std::ops::Range;
use std::sync::Arc;

use orienteer_search::Bm25;

use super::bm25::TermStats;
use super::coverage::{Coverage, Mark, Scratch};
use super::retrieved::Found;
use super::weights::{PageFeatures, TEMPERATURE};
use crate::Stage;
use crate::pages::Page;
use crate::question::Query;
use crate::terms::Hit;

/// A page that may answer the question.
#[derive(Clone, Debug)]
pub(crate) struct Lead {
    pub(crate) page: Arc<Page>,
    pub(crate) coverage: Coverage,
    /// The sentences that a retriever found, with their scores.
    pub(crate) retrieved: Vec<(Range<usize>, f32)>,
    pub(crate) features: PageFeatures,
    pub(crate) best_sentence: usize,
    /// The score of that sentence.
    pub(crate) best: f32,
    /// How it compares with the other leads, above 0. Until it is weighed this is `best`.
    pub(crate) score: f32,
}

const FREQUENCY: Bm25 = Bm25 { k1: 6.0, b: 0.9 };
/// How far from the best sentence a term is `nearby`, in bytes.
const NEARBY: u32 = 4_000;

impl Lead {
    pub(crate) fn new(
        page: Arc<Page>,
        hits: &[Hit],
        bm25: f32,
        query: &Query,
        stats: &TermStats,
        scratch: &mut Scratch,
    ) -> Self {
        let coverage = Coverage::new(&page, hits, query, stats);
        let in_phrases = coverage.score(&page, query, &stats.shares, scratch);
        let scores = scratch.scores.iter().copied().enumerate();
        let (best_sentence, best) = scores.fold((0, 0.0), |a, b| if b.1 > a.1 { b } else { a });
        let centre = page.layout().sentences.get(best_sentence).map_or(0, |it| it.range().start);
        let (mut frequency, mut nearby) = (0.0, 0.0);
        for (term, share) in stats.shares.iter().enumerate() {
            let marks = coverage.best_marks_of(term);
            let count =
                |marks: &[Mark]| marks.first().map_or(0.0, |it| it.strength * marks.len() as f32);
            let from = |at: u32| marks.partition_point(|mark| mark.at < at);
            let near = from((centre as u32).saturating_sub(NEARBY))..from(centre as u32 + NEARBY);
            frequency += share * FREQUENCY.score(count(marks), page.size() as f32, stats.mean_size);
            nearby += share * Bm25::saturate(count(&marks[near]), FREQUENCY.k1);
        }
        let headings = coverage.best_headings(&page, &stats.shares).into_iter();
        let headings = headings.map(|at| stats.fit(query, page.heading_keys(at)));
        let information = stats.information.ln_1p();
        let title = page.title_keys();
        let (in_title, title_asked) = stats.fit(query, title);
        let is_preferred = match page.stage() {
            Stage::Bridge | Stage::Hot => true,
            Stage::Spec => query.is_about_requirements,
            _ => false,
        };
        let features = PageFeatures {
            bm25,
            frequency,
            nearby,
            sentence: best * information,
            phrases: in_phrases * information,
            title: (in_title * title_asked).sqrt(),
            title_length: (title.len().max(1) as f32).ln_1p(),
            heading: headings.map(|(share, asked)| share * asked * asked).fold(0.0, f32::max),
            dated: (page.is_changelog() && !query.is_about_changes).into(),
            signpost: matches!(page.stage(), Stage::Index | Stage::Hub).into(),
            preferred: is_preferred.into(),
            ..PageFeatures::default()
        };
        let retrieved = Vec::new();
        Self { page, coverage, retrieved, features, best_sentence, best, score: best }
    }

    pub(super) fn weigh(&mut self, weights: &PageFeatures) {
        self.score = (self.features.dot(weights) / TEMPERATURE).exp();
    }

    /// How much likelier it is to be the right page than `other`.
    pub(crate) fn odds_against(&self, other: &Self) -> f32 {
        (self.score / other.score).powf(TEMPERATURE)
    }

    /// Adds what a retriever says of the page. One that has searched only a `share` of the vault
    /// misses what stands in the rest, so it has that much less of a say.
    pub(super) fn add_retrieved(&mut self, found: &Found, share: f32) {
        self.retrieved = found.sentences(&self.page);
        self.features.retrieved = found.score * share;
    }
}
