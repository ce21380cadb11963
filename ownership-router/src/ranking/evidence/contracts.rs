//! The features from declared values that a report spells out: endpoints, events, claims, variables,
//! error codes and keywords.

use orienteer_search::words;

use super::corpus::Corpus;
use super::features::Clues;
use super::terms::TERMS;
use super::weights::Feature;
use crate::ranking::declared::{Declared, Item, Match};
use crate::ranking::question::Question;
use crate::registry::repo::name_and_remark;
use crate::{EvidenceKind as Kind, Repo};

/// What a value counts for in a report's body, whose logs mention much that is not at fault.
const IN_BODY: f32 = 0.3;

pub(super) struct Contracts<'a> {
    pub(super) repos: &'a [Repo],
    pub(super) declared: &'a Declared,
    pub(super) corpus: &'a Corpus,
    /// The whole report.
    pub(super) question: &'a Question<'a>,
    pub(super) title: &'a Question<'a>,
}

impl Contracts<'_> {
    pub(super) fn add(&self, clues: &mut Clues) {
        self.declared.each_path(self.question, |term, endpoints| {
            // `/{id}` matches every path, and so says nothing.
            let fitting = || endpoints.iter().filter(|(_, fit)| fit.literal > 0);
            let best = fitting().map(|&(_, fit)| fit).max();
            let rivals = fitting().filter(|&&(_, fit)| Some(fit) == best).count();
            for &(item, fit) in fitting() {
                self.push(clues, item, term, contract(Some(fit) == best, rivals), 1.0);
            }
        });
        for found in self.declared.matches(self.question).iter().filter(|found| found.via.is_none())
        {
            self.add_identifier(clues, found);
            let owned = || found.items.iter().filter(|item| item.kind == Kind::Owns);
            let share = 1.0 / owned().count() as f32;
            for &item in owned().filter(|item| self.corpus.is_curated[item.repo as usize]) {
                self.push(clues, item, found.term, Feature::Keyword, share);
            }
        }
    }

    fn add_identifier(&self, clues: &mut Clues, found: &Match<'_>) {
        let is_identifier = |item: &Item| {
            matches!(
                item.kind,
                Kind::Emits | Kind::Consumes | Kind::Claim | Kind::EnvVar | Kind::ErrorCode
            )
        };
        let items = || found.items.iter().copied().filter(is_identifier);
        let Some(first) = items().next() else { return };
        let is_event = items().any(|item| matches!(item.kind, Kind::Emits | Kind::Consumes));
        let written = name_and_remark(first.value(self.repos)).0;
        let is_one_word =
            written.chars().all(char::is_lowercase) || written.chars().all(char::is_uppercase);
        // `version` is not the variable `VERSION`, and `DEBUG` in a log need not be one either.
        let is_shouted = written != words::fold(written) && self.question.text.contains(written);
        let is_weak = is_one_word && !(is_event && self.is_rare(found.term));
        if is_weak && !is_shouted {
            return;
        }
        let wants_consumers = is_event && self.title.asks_for_consumers();
        let is_asked_for = |item: &Item| match item.kind {
            Kind::Emits => !wants_consumers,
            Kind::Consumes => wants_consumers,
            Kind::Claim => {
                (item.index as usize) < self.repos[item.repo as usize].auth_contracts.issues.len()
            }
            _ => true,
        };
        let asked_for = items().filter(is_asked_for).count();
        for item in items() {
            let feature = match asked_for {
                // Any repo may return a 500, whichever of them says so.
                _ if is_weak || item.kind == Kind::ErrorCode => Feature::RelatedContract,
                0 => contract(true, found.items.len()),
                _ => contract(is_asked_for(&item), asked_for),
            };
            self.push(clues, item, found.term, feature, 1.0);
        }
    }

    /// Whether few repos use a word at all.
    fn is_rare(&self, word: &str) -> bool {
        self.corpus.postings(&TERMS.stem(word)).len() <= (self.repos.len() / 8).max(3)
    }

    fn push(&self, clues: &mut Clues, item: Item, term: &str, feature: Feature, value: f32) {
        let place = if self.title.words.as_str().contains(term) { 1.0 } else { IN_BODY };
        let origin = clues.declared(item, term);
        clues.add(item.repo, feature, place * value, origin);
    }
}

fn contract(is_closest: bool, rivals: usize) -> Feature {
    match (is_closest, rivals) {
        (true, 1) => Feature::SoleContract,
        (true, _) => Feature::SharedContract,
        (false, _) => Feature::RelatedContract,
    }
}
