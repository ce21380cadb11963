//! A retriever's hits, on a scale that does not depend on the retriever.

use std::collections::BTreeMap;
use std::ops::Range;

use plaintext::Warning;

use crate::Question;
use crate::pages::Page;
use crate::store::PageStore;

/// How many pages a retriever is asked for.
const LIMIT: usize = 20;

#[derive(Clone, Debug, Default)]
pub(super) struct Retrieved {
    /// The retrievers that found a page in scope.
    pub(super) names: Vec<String>,
    /// The least share of the corpus that one of them searched, if that is not all of it.
    pub(super) coverage: Option<f32>,
    pub(super) pages: BTreeMap<usize, Found>,
}

/// What the retrievers say of one page.
#[derive(Clone, Debug, Default)]
pub(super) struct Found {
    /// The score of its best hit: 1 for the best page, and 0 for the last of [`LIMIT`].
    pub(super) score: f32,
    /// Its best place in any retriever's list, from 0.
    rank: usize,
    /// The lines of each hit, and its score on the same scale.
    hits: Vec<(Option<[usize; 2]>, f32)>,
}

impl Retrieved {
    /// The hits that came with the question, and those of the vault's retriever.
    pub(super) fn new(store: &PageStore, question: &Question, warnings: &mut Vec<Warning>) -> Self {
        let own = store.options().retriever.as_ref().and_then(|retriever| {
            let failed = |error| format!("the retriever failed, so words alone ranked: {error}");
            let hits = retriever.retrieve(question, store, LIMIT);
            hits.map_err(|error| warnings.push(Warning::new("retriever-failed", "", failed(error))))
                .ok()
        });
        let mut all = Self::default();
        for hits in question.hits().iter().chain(&own) {
            warnings.extend_from_slice(&hits.warnings);
            if hits.coverage < all.coverage.unwrap_or(1.0) {
                all.coverage = Some(hits.coverage);
            }
            let mut in_scope: Vec<_> = (hits.hits.iter())
                .filter_map(|hit| Some((store.files().position(&hit.path)?, hit)))
                .collect();
            in_scope.sort_by(|a, b| b.1.score.total_cmp(&a.1.score));
            let mut best: Vec<(usize, f64)> = Vec::new();
            for (file, hit) in &in_scope {
                if best.len() < LIMIT && best.iter().all(|(other, _)| other != file) {
                    best.push((*file, hit.score.into()));
                }
            }
            let (Some(&(_, top)), Some(&(_, last))) = (best.first(), best.last()) else { continue };
            // The last of a short list is still a hit, and is not scored as the last of a full one.
            let span = (top - last) * (LIMIT as f64 / best.len() as f64).sqrt();
            let scaled = |score: f64| match span > 0.0 {
                true => (1.0 - (top - score) / span).max(0.0) as f32,
                false => f32::from(score >= top),
            };
            for (rank, &(file, score)) in best.iter().enumerate() {
                let found = all.pages.entry(file).or_insert(Found { rank, ..Found::default() });
                found.score = found.score.max(scaled(score));
                found.rank = found.rank.min(rank);
                let own = in_scope.iter().filter(|(other, _)| *other == file).take(8);
                found.hits.extend(own.map(|(_, hit)| (hit.lines, scaled(hit.score.into()))));
            }
            all.names.push(hits.name.clone());
        }
        all
    }

    /// The files that are among some retriever's first `count`.
    pub(super) fn best(&self, count: usize) -> impl Iterator<Item = usize> {
        self.pages.iter().filter(move |(_, found)| found.rank < count).map(|(file, _)| *file)
    }
}

impl Found {
    /// The sentences of each hit, with its score. A hit on the whole page is one on its opening.
    pub(super) fn sentences(&self, page: &Page) -> Vec<(Range<usize>, f32)> {
        const OPENING: usize = 4;
        let all = &page.layout().sentences;
        let ends: Vec<usize> = memchr::memchr_iter(b'\n', page.body().as_bytes()).collect();
        let line_at = |at: usize| 1 + ends.partition_point(|end| *end < at);
        let sentences = |&(lines, score): &(Option<[usize; 2]>, f32)| {
            let within = lines.map(|[first, last]| {
                all.partition_point(|sentence| line_at(sentence.range().end) < first)
                    ..all.partition_point(|sentence| line_at(sentence.range().start) <= last)
            });
            (within.filter(|range| !range.is_empty()).unwrap_or(0..all.len().min(OPENING)), score)
        };
        self.hits.iter().map(sentences).collect()
    }
}
