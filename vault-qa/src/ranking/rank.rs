use std::sync::Arc;

use plaintext::Warning;

use super::{Focus, Query, Room, Weights};
use crate::Result;
use crate::pages::Page;
use crate::pages::files::{BRIDGE, HOT, INDEX, Stage};
use crate::store::PageStore;
use crate::terms::{Count, Hit, IN_LABEL};

/// The pages that may answer a question, best first.
#[derive(Clone, Debug)]
pub(crate) struct Ranking {
    pub(crate) weights: Weights,
    pub(crate) leads: Vec<Lead>,
}

#[derive(Clone, Debug)]
pub(crate) struct Lead {
    pub(crate) page: Arc<Page>,
    pub(crate) hits: Vec<Hit>,
    pub(crate) score: f32,
    /// The score of its best sentence.
    pub(crate) best: f32,
    /// The score of the page as a whole.
    pub(crate) whole: f32,
}

/// How many pages are looked at sentence by sentence.
const SHORTLIST: usize = 16;
/// A page with less than this share of the best page's count-based score is not looked at.
const SHORTLIST_FLOOR: f32 = 0.6;
const WHOLE_PAGE: f32 = 0.5;
const LABEL: f32 = 0.1;
/// A page whose title says nothing that the question does not is about just that.
const WHOLE_TITLE: f32 = 0.25;
/// Favours the files on the present state of work, and specs when requirements are asked for.
const PREFERRED: f32 = 1.1;
/// The index and its hubs repeat the titles of the pages that have the answers.
const SIGNPOST: f32 = 0.8;

impl Ranking {
    pub(crate) fn new(
        store: &PageStore,
        query: &Query,
        warnings: &mut Vec<Warning>,
    ) -> Result<Self> {
        let (counts, lookup) = store.look_up(&query.probes, warnings)?;
        Ok(rank(store, query, counts, &lookup.sizes, |file| lookup.open(file)))
    }
}

impl Lead {
    /// Scores a page by its best sentence, its label and `page_score`.
    pub(crate) fn new(
        page: Arc<Page>,
        hits: Vec<Hit>,
        page_score: f32,
        query: &Query,
        weights: &Weights,
        room: &mut Room,
    ) -> Self {
        let focus = Focus::new(&page, &hits, query, weights);
        let best = focus.scores(&weights.shares, room).into_iter().fold(0.0, f32::max);
        let label: f32 =
            focus.in_label.iter().zip(&weights.shares).map(|(held, share)| held * share).sum();
        let preference = match page.stage() {
            Stage::Bridge | Stage::Hot => PREFERRED,
            Stage::Index | Stage::Hub => SIGNPOST,
            Stage::Spec if query.is_about_requirements => PREFERRED,
            _ => 1.0,
        };
        let title = page.title_keys();
        let is_asked = |key: &&String| query.probes.iter().any(|probe| probe.matches(key));
        let asked = title.iter().filter(is_asked).count() as f32 / title.len().max(1) as f32;
        let score =
            (best + WHOLE_PAGE * page_score + (LABEL + WHOLE_TITLE * asked * asked) * label)
                * preference;
        Self { score: if best > 0.0 { score } else { 0.0 }, best, whole: page_score, page, hits }
    }
}

fn rank(
    store: &PageStore,
    query: &Query,
    mut counts: Vec<Vec<Count>>,
    sizes: &[u32],
    open: impl Fn(usize) -> Option<(Arc<Page>, Vec<Hit>)>,
) -> Ranking {
    let index = store.files().position(INDEX).and_then(&open);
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
    let weights = Weights::new(query, &counts, sizes);
    let scores = weights.page_scores(query, &counts, sizes);

    let mut room = Room::default();
    let lead = |file: usize| {
        let (page, mut hits) = open(file)?;
        for &(probe, _) in described.iter().filter(|(_, target)| *target as usize == file) {
            let hit = Hit { probe, at: IN_LABEL };
            hits.insert(hits.partition_point(|other| *other < hit), hit);
        }
        Some(Lead::new(page, hits, scores[file], query, &weights, &mut room))
            .filter(|lead| lead.score > 0.0)
    };
    let mut leads: Vec<Lead> =
        shortlist(store, query, &scores).into_iter().filter_map(lead).collect();
    leads.sort_by(|a, b| b.score.total_cmp(&a.score));
    Ranking { weights, leads }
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

/// The best files by their counts, and those that a stage of the chain would otherwise miss.
fn shortlist(store: &PageStore, query: &Query, scores: &[f32]) -> Vec<usize> {
    let floor = SHORTLIST_FLOOR * scores.iter().copied().fold(f32::MIN_POSITIVE, f32::max);
    let better = |a: &usize, b: &usize| scores[*b].total_cmp(&scores[*a]).then(a.cmp(b));
    let mut files: Vec<usize> = (0..scores.len()).filter(|&file| scores[file] >= floor).collect();
    if files.len() > SHORTLIST {
        files.select_nth_unstable_by(SHORTLIST, better);
        files.truncate(SHORTLIST);
    }
    let has_hits = |file: &usize| scores[*file] > 0.0;
    files.extend(
        [BRIDGE, HOT].into_iter().filter_map(|path| store.files().position(path)).filter(has_hits),
    );
    if query.is_about_requirements {
        files.extend(store.files().specs().iter().copied().filter(has_hits).min_by(better));
    }
    files.sort_unstable();
    files.dedup();
    files
}
