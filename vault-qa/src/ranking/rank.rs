//! From a question to its candidates, best first.

use plaintext::Warning;

use super::bm25::TermStats;
use super::coverage::Scratch;
use super::features::Lead;
use super::retrieved::Retrieved;
use super::spelling::{self, Correction};
use super::weights::{Models, Weights};
use crate::pages::Page;
use crate::pages::files::{BRIDGE, HOT, INDEX};
use crate::question::Query;
use crate::store::{Lookup, PageStore};
use crate::terms::{Count, Hit, IN_LABEL};
use crate::{Question, Result};

/// The pages that may answer a question, and how they were found.
#[derive(Clone, Debug)]
pub(crate) struct Ranking {
    pub(crate) query: Query,
    pub(crate) stats: TermStats,
    /// Best first, and the best has a score of 1.
    pub(crate) leads: Vec<Lead>,
    pub(crate) weights: Weights,
    pub(crate) corrections: Vec<Correction>,
    pub(crate) ranked_by: Vec<String>,
    pub(crate) coverage: Option<f32>,
}

/// Which pages become candidates.
pub(crate) struct Shortlist {
    size: usize,
    /// The least share of the best page's BM25 score.
    floor: f32,
    /// For each file, whether it may be one.
    only: Option<Vec<bool>>,
}

/// How many of a retriever's pages join the shortlist.
const RETRIEVED: usize = 10;
/// Flattens the odds between leads into scores, so that a long list keeps distinct ones.
const TEMPERATURE: f32 = 6.0;

impl Shortlist {
    pub(crate) const FOR_ANSWER: Self = Self { size: 16, floor: 0.5, only: None };

    pub(crate) fn for_results(limit: usize, only: Option<Vec<bool>>) -> Self {
        Self { size: limit.saturating_mul(2).max(Self::FOR_ANSWER.size), floor: 0.0, only }
    }

    fn files(
        &self,
        store: &PageStore,
        query: &Query,
        scores: &[f32],
        retrieved: &Retrieved,
    ) -> Vec<usize> {
        let is_allowed = |file: &usize| self.only.as_ref().is_none_or(|only| only[*file]);
        let has_hits = |file: &usize| scores[*file] > 0.0;
        let better = |a: &usize, b: &usize| scores[*b].total_cmp(&scores[*a]).then(a.cmp(b));
        let floor = self.floor * scores.iter().copied().fold(0.0, f32::max);
        let is_good = |file: &usize| scores[*file] >= floor && has_hits(file) && is_allowed(file);
        let mut files: Vec<usize> = (0..scores.len()).filter(is_good).collect();
        if files.len() > self.size {
            files.select_nth_unstable_by(self.size, better);
            files.truncate(self.size);
        }
        // A stage of the chain would otherwise miss these.
        let entries = [BRIDGE, HOT].into_iter().filter_map(|path| store.files().position(path));
        files.extend(entries.filter(has_hits));
        if query.is_about_requirements {
            files.extend(store.files().specs().iter().copied().filter(has_hits).min_by(better));
        }
        files.extend(retrieved.best(RETRIEVED));
        files.retain(is_allowed);
        files.sort_unstable();
        files.dedup();
        files
    }
}

impl Ranking {
    pub(crate) fn new(
        store: &PageStore,
        question: &Question,
        shortlist: &Shortlist,
        models: &Models,
        warnings: &mut Vec<Warning>,
    ) -> Result<Self> {
        let as_written = Query::new(question, &store.options().synonyms);
        let retrieved = Retrieved::new(store, question, warnings);
        let (counts, lookup) = store.look_up(&as_written.probes, warnings)?;
        let mut query = as_written.clone();
        let corrections = spelling::correct(store, &mut query, &counts)?;
        let (stats, mut leads) = if corrections.is_empty() {
            candidates(store, &query, counts, &lookup, shortlist, &retrieved)
        } else {
            let (counts, lookup) = store.look_up(&query.probes, &mut Vec::new())?;
            candidates(store, &query, counts, &lookup, shortlist, &retrieved)
        };

        let weights = if retrieved.names.is_empty() { models.words } else { models.joint };
        leads.iter_mut().for_each(|lead| lead.logit = lead.features.dot(&weights.page));
        leads.sort_by(|a, b| b.logit.total_cmp(&a.logit));
        let top = leads.first().map_or(0.0, |lead| lead.logit);
        leads.iter_mut().for_each(|lead| lead.score = ((lead.logit - top) / TEMPERATURE).exp());
        let ranked_by = ["words".to_owned()].into_iter().chain(retrieved.names).collect();
        Ok(Self {
            query,
            stats,
            leads,
            weights,
            corrections,
            ranked_by,
            coverage: retrieved.coverage,
        })
    }
}

fn candidates(
    store: &PageStore,
    query: &Query,
    mut counts: Vec<Vec<Count>>,
    lookup: &Lookup<'_>,
    shortlist: &Shortlist,
    retrieved: &Retrieved,
) -> (TermStats, Vec<Lead>) {
    let (sizes, open) = (&*lookup.sizes, |file| lookup.open(file));
    let index = store.files().position(INDEX).and_then(open);
    let described = index.map_or(Vec::new(), |(page, hits)| descriptions(store, &page, &hits));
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
    let stats = TermStats::new(query, &counts, sizes);
    let scores = stats.page_scores(query, &counts, sizes);

    let mut scratch = Scratch::default();
    let lead = |file: usize| {
        let (page, mut hits) = open(file)?;
        for &(probe, _) in described.iter().filter(|(_, target)| *target as usize == file) {
            let hit = Hit { probe, at: IN_LABEL };
            hits.insert(hits.partition_point(|other| *other < hit), hit);
        }
        let mut lead = Lead::new(page, hits, scores[file], query, &stats, &mut scratch);
        retrieved.pages.get(&file).into_iter().for_each(|found| lead.add_retrieved(found));
        let is_retrieved = lead.retrieved.iter().any(|(sentences, _)| !sentences.is_empty());
        (lead.best > 0.0 || is_retrieved).then_some(lead)
    };
    let leads =
        shortlist.files(store, query, &scores, retrieved).into_iter().filter_map(lead).collect();
    (stats, leads)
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
