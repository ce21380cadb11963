//! The features of one report, and the softmax that turns them into probabilities.

use super::weights::{Feature, FileFeature};
use crate::EvidenceKind;
use crate::ranking::declared::Item;
use crate::ranking::routing::first_few;

/// How many files are weighed. Where fewer match, the rest count as files with logit 0.
pub(super) const FILE_CANDIDATES: usize = 150;
/// The fewest repos that the weights with source were fitted on. A smaller workspace is filled up
/// with repos whose logit is 0, or any stray word in a file would make an owner.
const FEWEST_REPOS: usize = 12;
/// Flattens the files' probabilities when they are summed by repo, so that many fair files count too.
const TEMPERATURE: f32 = 2.0;
/// A repo's share of that sum below which nothing is told apart.
const LEAST_MASS: f32 = 0.003;

/// One feature's value for one repo. A repo may have several clues of a feature, which add up.
#[derive(Clone, Copy, Debug)]
pub(super) struct Clue {
    pub(super) repo: u32,
    pub(super) feature: Feature,
    pub(super) value: f32,
    pub(super) origin: Origin,
}

/// What to show as the evidence of a clue.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Origin {
    /// Nothing: it is a prior or a correction, which makes no repo a candidate.
    Unlisted,
    /// This term of the query, in the repo's profile.
    Profile(u32),
    /// This term of the query, in its past tickets.
    Tickets(u32),
    /// This one of [`Clues::labels`].
    Label(u32),
    /// The repo's best file.
    Source,
}

#[derive(Debug)]
pub(super) struct Label {
    pub(super) kind: EvidenceKind,
    pub(super) term: String,
    /// The declared value that the term matched. A name needs none: it is that of the clue's repo.
    pub(super) item: Option<Item>,
}

#[derive(Debug)]
pub(super) struct Column {
    pub(super) feature: Feature,
    pub(super) values: Vec<f32>,
    /// Whether a value above 0 makes a repo a candidate, as a prior does not.
    pub(super) is_evidence: bool,
}

#[derive(Debug, Default)]
pub(super) struct Clues {
    pub(super) all: Vec<Clue>,
    pub(super) labels: Vec<Label>,
    /// The features that most repos have, as one value for each repo.
    pub(super) columns: Vec<Column>,
}

/// A file that may be the one to change.
#[derive(Clone, Debug)]
pub(super) struct FileRow {
    pub(super) doc: u32,
    pub(super) repo: u32,
    pub(super) values: [f32; FileFeature::COUNT],
}

/// Everything about one report that does not depend on the weights.
#[derive(Debug, Default)]
pub(super) struct Features {
    pub(super) repos: usize,
    pub(super) uses_source: bool,
    pub(super) clues: Clues,
    pub(super) files: Vec<FileRow>,
}

/// What the weights make of some [`Features`].
pub(super) struct Ranked {
    /// The likeliest repos that have any evidence, with their probabilities.
    pub(super) repos: Vec<(usize, f64)>,
    /// Places in [`Features::files`], likeliest first, with their probabilities.
    pub(super) files: Vec<(usize, f32)>,
}

impl Clues {
    pub(super) fn add(&mut self, repo: u32, feature: Feature, value: f32, origin: Origin) {
        if value != 0.0 {
            self.all.push(Clue { repo, feature, value, origin });
        }
    }

    /// The origin of clues from a term that matched a declared value.
    pub(super) fn declared(&mut self, item: Item, term: &str) -> Origin {
        self.label(item.kind, term, Some(item))
    }

    pub(super) fn label(&mut self, kind: EvidenceKind, term: &str, item: Option<Item>) -> Origin {
        self.labels.push(Label { kind, term: term.to_owned(), item });
        Origin::Label(self.labels.len() as u32 - 1)
    }
}

impl Features {
    /// The clues that are not in columns, then each repo's `FileMass` under these weights of files.
    pub(super) fn all_clues(&self, file_weights: &[f32]) -> impl Iterator<Item = Clue> {
        let masses = self.masses(&self.file_probabilities(file_weights, TEMPERATURE));
        let masses = masses.into_iter().zip(0..).filter(|(mass, _)| *mass > 0.0);
        self.clues.all.iter().copied().chain(masses.map(|(mass, repo)| Clue {
            repo,
            feature: Feature::FileMass,
            value: (mass / LEAST_MASS).ln_1p(),
            origin: Origin::Source,
        }))
    }

    /// Ties between repos go to the lower `order`.
    pub(super) fn rank(
        &self,
        weights: &[f32],
        file_weights: &[f32],
        order: impl Fn(usize) -> u32,
    ) -> Ranked {
        let (mut logits, mut gains) = (vec![0.0f32; self.repos], vec![0.0f32; self.repos]);
        for Column { feature, values, is_evidence } in &self.clues.columns {
            let weight = weights[*feature as usize];
            let listed = if *is_evidence { weight } else { 0.0 };
            for ((logit, gain), value) in logits.iter_mut().zip(&mut gains).zip(values) {
                *logit += weight * value;
                *gain += listed * value.max(0.0);
            }
        }
        for Clue { repo, feature, value, origin } in self.all_clues(file_weights) {
            let odds = weights[feature as usize] * value;
            logits[repo as usize] += odds;
            gains[repo as usize] += if origin == Origin::Unlisted { 0.0 } else { odds };
        }
        let candidates = (0..self.repos).filter(|&repo| gains[repo] > 0.0);
        let best = first_few(candidates, |&one, &other| {
            logits[one] > logits[other]
                || (logits[one] == logits[other] && order(one) < order(other))
        });
        let padding = if self.uses_source { FEWEST_REPOS.saturating_sub(self.repos) } else { 0 };
        let of_repo = softmax(logits, padding);
        // P(file) = P(its repo) · P(file | its repo), so the repo's other evidence moves its files too.
        let of_file = self.file_probabilities(file_weights, 1.0);
        let masses = self.masses(&of_file);
        let joint = |(file, probability): (&FileRow, f32)| {
            let repo = file.repo as usize;
            of_repo[repo] * probability / (masses[repo] + LEAST_MASS)
        };
        let mut files: Vec<_> = self.files.iter().zip(of_file).map(joint).enumerate().collect();
        files.sort_by(|a, b| b.1.total_cmp(&a.1));
        let score = |repo: usize| rounded(of_repo[repo].into(), 1e4).max(1e-4);
        Ranked { repos: best.into_iter().map(|repo| (repo, score(repo))).collect(), files }
    }

    fn file_probabilities(&self, weights: &[f32], temperature: f32) -> Vec<f32> {
        let logits = self.files.iter().map(|file| dot(&file.values, weights) / temperature);
        softmax(logits.collect(), FILE_CANDIDATES.saturating_sub(self.files.len()))
    }

    fn masses(&self, of_file: &[f32]) -> Vec<f32> {
        let mut masses = vec![0.0; if self.files.is_empty() { 0 } else { self.repos }];
        self.files.iter().zip(of_file).for_each(|(file, p)| masses[file.repo as usize] += p);
        masses
    }
}

pub(super) fn dot(values: &[f32], weights: &[f32]) -> f32 {
    values.iter().zip(weights).map(|(value, weight)| value * weight).sum()
}

/// The probabilities of `logits`, beside `zeros` more choices whose logit is 0.
fn softmax(mut logits: Vec<f32>, zeros: usize) -> Vec<f32> {
    let top = logits.iter().copied().fold(0.0, f32::max);
    logits.iter_mut().for_each(|logit| *logit = (*logit - top).exp());
    let total = logits.iter().sum::<f32>() + zeros as f32 * (-top).exp();
    logits.iter_mut().for_each(|odds| *odds /= total.max(f32::MIN_POSITIVE));
    logits
}

/// Rounding keeps the last bits of a system's `exp` and `ln` out of the results.
pub(super) fn rounded(value: f64, steps: f64) -> f64 {
    (value * steps).round() / steps
}
