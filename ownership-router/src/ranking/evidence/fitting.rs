//! What `cargo xtask fit routing` needs of the ranker. It is no part of the crate's API.

use super::features::{Clue, Features, Origin};
use super::files::{self, Lead};
use super::weights::{Feature, Topic};
use crate::Verdict;

/// One report's features, to be weighed in any way.
#[derive(Debug)]
pub struct Sample {
    features: Features,
    leads: Vec<Lead>,
}

impl Sample {
    /// The names of a repo's features.
    pub const REPO_FEATURES: &[&str] = Feature::NAMES;
    /// The names of the features of the text as a whole.
    pub const TOPIC_FEATURES: &[&str] = Topic::NAMES;

    pub(super) fn new(mut features: Features, leads: Vec<Lead>) -> Self {
        // Thousands of samples are held at once, so each feature's clues are added up.
        let key = |clue: &Clue| (clue.repo, clue.feature as u8, clue.origin == Origin::Unlisted);
        let clues = &mut features.clues.all;
        clues.sort_by_key(key);
        clues.dedup_by(|next, kept| {
            let is_same = key(next) == key(kept);
            kept.value += if is_same { next.value } else { 0.0 };
            is_same
        });
        clues.shrink_to_fit();
        Self { features, leads }
    }

    /// Whether the weights with source apply.
    pub fn uses_source(&self) -> bool {
        self.features.uses_source
    }

    /// The features of the text as a whole, if any repo has evidence for it.
    pub fn topic(&self) -> Option<Vec<f32>> {
        let clues = &self.features.clues;
        let mut columns = clues.columns.iter().filter(|column| column.is_evidence);
        let has_evidence = clues.all.iter().any(|clue| clue.origin != Origin::Unlisted)
            || columns.any(|column| column.values.iter().any(|value| *value > 0.0));
        has_evidence.then(|| self.features.topic.to_array().into())
    }

    /// Each repo's features, in the registry's order.
    pub fn repos(&self) -> Vec<Vec<f32>> {
        let mut rows = vec![vec![0.0; Feature::COUNT]; self.features.repos];
        for column in &self.features.clues.columns {
            let cells = rows.iter_mut().zip(&column.values);
            cells.for_each(|(row, value)| row[column.feature as usize] += value);
        }
        for &Clue { repo, feature, value, .. } in &self.features.clues.all {
            rows[repo as usize][feature as usize] += value;
        }
        rows
    }

    /// The verdict, the best repos and the best files, under these weights.
    pub fn rank(&self, weights: &[f32], topic_weights: &[f32]) -> (Verdict, Vec<usize>, Vec<&str>) {
        let ranked = self.features.rank(weights, topic_weights, |repo| repo as u32);
        let files = files::best(&self.leads, ranked.of_repo.as_deref());
        let repos = ranked.repos.iter().map(|&(repo, _)| repo).collect();
        (ranked.verdict, repos, files.into_iter().map(|lead| &*lead.file.path).collect())
    }
}
