//! The features of one report, and the softmax that turns them into probabilities.

use orienteer_search::model::{add_feature, dot, softmax};

use super::weights::{Feature, Topic};
use crate::ranking::declared::Item;
use crate::ranking::routing::first_few;
use crate::{EvidenceKind, Verdict};

/// The probability from which the first candidate is called the owner, with source and without.
const OWNER_WITH_SOURCE: f64 = 0.85;
const OWNER_WITHOUT_SOURCE: f64 = 0.75;
/// The probability of being about the workspace below which a text has no candidate. A wrong
/// `none` costs more than an unsure guess.
const ON_TOPIC: f32 = 0.3;
/// The fewest repos that the weights with source were fitted on. A smaller workspace is filled up
/// with repos whose logit is 0, or any stray word in a file would make an owner.
const FEWEST_REPOS: usize = 12;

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

/// Everything about one report that does not depend on the weights.
#[derive(Debug, Default)]
pub(super) struct Features {
    pub(super) repos: usize,
    pub(super) uses_source: bool,
    pub(super) clues: Clues,
    pub(super) topic: Topic,
}

/// What the weights make of some [`Features`].
pub(super) struct Ranked {
    /// The likeliest repos that have any evidence, with their probabilities.
    pub(super) repos: Vec<(usize, f64)>,
    pub(super) verdict: Verdict,
    /// The probability of every repo, if there is a candidate.
    pub(super) of_repo: Option<Vec<f32>>,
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
    /// Ties between repos go to the lower `order`.
    pub(super) fn rank(
        &self,
        weights: &[f32],
        topic_weights: &[f32],
        order: impl Fn(usize) -> u32,
    ) -> Ranked {
        let (mut logits, mut gains) = (vec![0.0f32; self.repos], vec![0.0f32; self.repos]);
        for Column { feature, values, is_evidence } in &self.clues.columns {
            let weight = weights[*feature as usize];
            add_feature(&mut logits, values, f32::MIN, weight);
            if *is_evidence {
                add_feature(&mut gains, values, 0.0, weight);
            }
        }
        for &Clue { repo, feature, value, origin } in &self.clues.all {
            let odds = weights[feature as usize] * value;
            logits[repo as usize] += odds;
            gains[repo as usize] += if origin == Origin::Unlisted { 0.0 } else { odds };
        }
        let mut on_topic = [dot(&self.topic.to_array(), topic_weights)];
        softmax(&mut on_topic, 1);
        let candidates =
            (0..self.repos).filter(|&repo| gains[repo] > 0.0 && on_topic[0] >= ON_TOPIC);
        let best = first_few(candidates, |&one, &other| {
            logits[one] > logits[other]
                || (logits[one] == logits[other] && order(one) < order(other))
        });
        let may_be_stray = self.uses_source && self.topic.is_pointed_at == 0.0;
        let padding = if may_be_stray { FEWEST_REPOS.saturating_sub(self.repos) } else { 0 };
        softmax(&mut logits, padding);
        // An only repo has no rival but "none of them".
        let of_repo = if self.repos == 1 { on_topic.to_vec() } else { logits };
        let score = |repo: usize| rounded(of_repo[repo].into(), 1e4).max(1e-4);
        let repos: Vec<_> = best.into_iter().map(|repo| (repo, score(repo))).collect();
        let sure = if self.uses_source { OWNER_WITH_SOURCE } else { OWNER_WITHOUT_SOURCE };
        let verdict = match repos.first() {
            None => Verdict::None,
            Some(&(_, score)) if score >= sure || self.repos == 1 => Verdict::Owner,
            Some(_) => Verdict::Ambiguous,
        };
        Ranked { of_repo: (!repos.is_empty()).then_some(of_repo), repos, verdict }
    }
}

/// Rounding keeps the last bits of a system's `exp` and `ln` out of the results.
pub(super) fn rounded(value: f64, steps: f64) -> f64 {
    (value * steps).round() / steps
}
