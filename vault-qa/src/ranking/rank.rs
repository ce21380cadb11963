//! From a question to its candidates, best first.

use std::collections::BTreeSet;
use std::sync::Arc;

use plaintext::Warning;

use super::bm25::TermStats;
use super::coverage::Scratch;
use super::features::Lead;
use super::retrieved::Retrieved;
use super::spelling::{self, Correction};
use super::weights::PageFeatures;
use super::{Shortlist, editions, related};
use crate::pages::Page;
use crate::pages::files::INDEX;
use crate::question::Query;
use crate::store::{Lookup, PageStore};
use crate::terms::{Count, Hit, IN_LABEL, Matcher};
use crate::{Question, Result};

/// The pages that may answer a question, and how they were found.
#[derive(Clone, Debug)]
pub(crate) struct Ranking {
    pub(crate) query: Query,
    pub(crate) stats: TermStats,
    /// Best first, and the best has a score of 1.
    pub(crate) leads: Vec<Lead>,
    pub(crate) corrections: Vec<Correction>,
    pub(crate) ranked_by: Vec<String>,
    pub(crate) coverage: Option<f32>,
}

impl Ranking {
    pub(crate) fn new(
        store: &PageStore,
        question: &Question,
        shortlist: &Shortlist,
        weights: &PageFeatures,
        warnings: &mut Vec<Warning>,
    ) -> Result<Self> {
        let as_written = Query::new(question, &store.options().synonyms);
        let retrieved = Retrieved::new(store, question, warnings);
        // The same look-up finds the pages that supersede others, so that a scan reads each file once.
        let probes = [&as_written.probes[..], &[related::probe()]].concat();
        let (mut counts, lookup) = store.look_up(&probes, warnings)?;
        let successors = counts.pop().unwrap_or_default();
        let mut query = as_written.clone();
        let corrections = spelling::correct(store, &mut query, &counts)?;
        let ranker = Ranker {
            store,
            question,
            query: &query,
            shortlist,
            retrieved: &retrieved,
            successors: &successors,
            weights,
        };
        let (stats, leads) = if corrections.is_empty() {
            ranker.rank(counts, &lookup, warnings)
        } else {
            let (counts, lookup) = store.look_up(&query.probes, &mut Vec::new())?;
            ranker.rank(counts, &lookup, warnings)
        };
        let ranked_by = ["words".to_owned()].into_iter().chain(retrieved.names).collect();
        Ok(Self { query, stats, leads, corrections, ranked_by, coverage: retrieved.coverage })
    }
}

struct Ranker<'a> {
    store: &'a PageStore,
    question: &'a Question,
    query: &'a Query,
    shortlist: &'a Shortlist,
    retrieved: &'a Retrieved,
    /// The counts of [`related::probe`].
    successors: &'a [Count],
    weights: &'a PageFeatures,
}

impl Ranker<'_> {
    fn rank(
        &self,
        mut counts: Vec<Vec<Count>>,
        lookup: &Lookup<'_>,
        warnings: &mut Vec<Warning>,
    ) -> (TermStats, Vec<Lead>) {
        let Self { store, query, shortlist, retrieved, weights, .. } = *self;
        let chosen = self.choose_editions(&mut counts, &lookup.sizes);
        let sizes = chosen.as_deref().unwrap_or(&lookup.sizes);
        let index = store.files().position(INDEX).and_then(|file| lookup.open(file));
        let described = index.map_or(Vec::new(), |(page, hits)| {
            let asked = hits.partition_point(|hit| (hit.probe as usize) < query.probes.len());
            descriptions(store, &page, &hits[..asked])
        });
        count_as_labels(&described, &mut counts);
        let stats = TermStats::new(query, &counts, sizes);
        let scores = stats.page_scores(query, &counts, sizes);

        let mut scratch = Scratch::default();
        let open = |file: usize| {
            let (page, mut hits) = (sizes[file] > 0).then(|| lookup.open(file))??;
            for &(probe, _) in described.iter().filter(|(_, target)| *target as usize == file) {
                let hit = Hit { probe, at: IN_LABEL };
                hits.insert(hits.partition_point(|other| *other < hit), hit);
            }
            let mut lead = Lead::new(page, &hits, scores[file], query, &stats, &mut scratch);
            if editions::is_old(store.files().editions(), self.question, file) {
                lead.features.dated = 1.0;
            }
            if let Some(found) = retrieved.pages.get(&file) {
                lead.add_retrieved(found, retrieved.coverage.unwrap_or(1.0));
            }
            lead.weigh(weights);
            let is_retrieved = lead.retrieved.iter().any(|(sentences, _)| !sentences.is_empty());
            (lead.best > 0.0 || is_retrieved).then_some(lead)
        };
        let files = shortlist.files(store, query, &scores, retrieved);
        let mut leads: Vec<Lead> = files.into_iter().filter_map(open).collect();
        leads.sort_by(|a, b| b.score.total_cmp(&a.score));
        let score = &mut |host: &Lead, page: Arc<Page>| {
            let hits = Matcher::new(&query.probes).hits(page.body(), page.label());
            let mut lead =
                Lead::new(page, &hits, host.features.bm25, query, &stats, &mut Scratch::default());
            lead.features.dated = host.features.dated;
            lead.weigh(weights);
            lead
        };
        related::mark_superseded(store, self.successors, &mut leads);
        related::follow(store, &mut leads, score, warnings);
        let top = leads.first().map_or(1.0, |lead| lead.score);
        leads.iter_mut().for_each(|lead| lead.score /= top);
        (stats, leads)
    }

    /// The sizes less those of other editions, unless only such pages are to be searched.
    fn choose_editions(&self, counts: &mut [Vec<Count>], sizes: &[u32]) -> Option<Vec<u32>> {
        let editions = self.store.files().editions();
        let copies: BTreeSet<usize> =
            editions.values().flat_map(|edition| &edition.copies).copied().collect();
        (0..sizes.len()).find(|file| self.shortlist.allows(*file) && !copies.contains(file))?;
        editions::choose(editions, self.question, self.query, counts, sizes)
    }
}

/// Counts what the index says of each page as part of its label.
fn count_as_labels(described: &[(u32, u32)], counts: &mut [Vec<Count>]) {
    for described in described.chunk_by(|a, b| a.0 == b.0) {
        let counts = &mut counts[described[0].0 as usize];
        let mut is_counted = vec![false; described.len()];
        for count in counts.iter_mut() {
            if let Ok(found) = described.binary_search_by_key(&count.file, |(_, file)| *file) {
                (count.in_label, is_counted[found]) = (true, true);
            }
        }
        let uncounted = described.iter().zip(is_counted).filter(|(_, is_counted)| !is_counted);
        counts.extend(uncounted.map(|(&(_, file), _)| Count { file, count: 1, in_label: true }));
    }
}

/// What the index says of a page counts as its title does: the probes and files, sorted.
fn descriptions(store: &PageStore, index: &Page, hits: &[Hit]) -> Vec<(u32, u32)> {
    if hits.is_empty() {
        return Vec::new();
    }
    let entries = store.index_entries(index);
    let target = |hit: &Hit| {
        let entry =
            entries.get(entries.partition_point(|entry| entry.text.end <= hit.at as usize))?;
        entry.text.contains(&(hit.at as usize)).then_some((hit.probe, entry.file as u32))
    };
    let mut described: Vec<_> = hits.iter().filter_map(target).collect();
    described.sort_unstable();
    described.dedup();
    described
}
