//! Which pages are opened and weighed.

use super::retrieved::Retrieved;
use crate::pages::files::{BRIDGE, HOT};
use crate::question::Query;
use crate::store::PageStore;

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

impl Shortlist {
    pub(crate) const FOR_ANSWER: Self = Self { size: 16, floor: 0.5, only: None };

    pub(crate) fn for_results(limit: usize, only: Option<Vec<bool>>) -> Self {
        Self { size: limit.saturating_mul(2).max(Self::FOR_ANSWER.size), floor: 0.0, only }
    }

    pub(super) fn allows(&self, file: usize) -> bool {
        self.only.as_ref().is_none_or(|only| only[file])
    }

    pub(super) fn files(
        &self,
        store: &PageStore,
        query: &Query,
        scores: &[f32],
        retrieved: &Retrieved,
    ) -> Vec<usize> {
        let is_allowed = |file: &usize| self.allows(*file);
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
