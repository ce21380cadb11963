//! What `cargo xtask fit routing` needs of the ranker. It is no part of the crate's API.

use super::features::{Clue, Features, Origin};
use super::weights::{Feature, FileFeature};
use super::{Case, SourceIndex, verdict};
use crate::Verdict;

/// One report's features, to be weighed in any way.
#[derive(Debug)]
pub struct Sample {
    features: Features,
    paths: Vec<String>,
    is_on_topic: bool,
}

impl Sample {
    /// The names of a repo's features.
    pub const REPO_FEATURES: &[&str] = Feature::NAMES;
    /// The names of a file's features.
    pub const FILE_FEATURES: &[&str] = FileFeature::NAMES;

    pub(super) fn new(case: Case, index: Option<&SourceIndex>) -> Self {
        let Case { mut features, is_on_topic, .. } = case;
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
        let paths = features.files.iter().filter_map(|file| Some(index?.path(file.doc).to_owned()));
        Self { paths: paths.collect(), features, is_on_topic }
    }

    /// Whether the weights with source apply.
    pub fn uses_source(&self) -> bool {
        self.features.uses_source
    }

    /// Each candidate file's path and features.
    pub fn files(&self) -> impl Iterator<Item = (&str, &[f32])> {
        self.paths.iter().zip(&self.features.files).map(|(path, file)| (&**path, &file.values[..]))
    }

    /// Each repo's features, in the registry's order.
    pub fn repos(&self, file_weights: &[f32]) -> Vec<Vec<f32>> {
        let mut rows = vec![vec![0.0; Feature::COUNT]; self.features.repos];
        for column in &self.features.clues.columns {
            let cells = rows.iter_mut().zip(&column.values);
            cells.for_each(|(row, value)| row[column.feature as usize] += value);
        }
        for Clue { repo, feature, value, .. } in self.features.all_clues(file_weights) {
            rows[repo as usize][feature as usize] += value;
        }
        rows
    }

    /// The verdict, the best repos and all candidate files in order, under these weights.
    pub fn rank(&self, weights: &[f32], file_weights: &[f32]) -> (Verdict, Vec<usize>, Vec<&str>) {
        if !self.is_on_topic {
            return (Verdict::None, Vec::new(), Vec::new());
        }
        let ranked = self.features.rank(weights, file_weights, |repo| repo as u32);
        let repos = ranked.repos.iter().map(|&(repo, _)| repo).collect();
        let files = ranked.files.iter().map(|&(at, _)| &*self.paths[at]).collect();
        (verdict(&ranked, self.uses_source()), repos, files)
    }
}
