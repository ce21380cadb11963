//! Which of the ranked pages are read, and in what order.

use std::collections::VecDeque;

use super::{Promise, Step, has_own_content};
use crate::question::Query;
use crate::ranking::{Lead, Margins};
use crate::{Budget, Stage};

#[derive(Clone, Debug)]
pub(super) struct Chain {
    /// Best first.
    pub(super) leads: Vec<Lead>,
    /// The positions of those still to be read, in the order of the chain.
    plan: VecDeque<usize>,
}

/// A file is read ahead of the best lead only with this share of its score.
const STRONG: f32 = 0.7;
/// Below this share, reading a file would be guessing.
const FAIR: f32 = 0.4;

/// With fewer tokens than this for each, it is better to read fewer files.
const USEFUL_TOKENS: usize = 120;

impl Chain {
    pub(super) fn new(leads: Vec<Lead>, query: &Query, budget: Budget) -> Self {
        let stage = |lead: usize| leads[lead].page.stage();
        let share = |lead: usize| leads[lead].score;
        let is_asked_spec = |lead: usize| stage(lead) == Stage::Spec && query.is_about_requirements;
        let mut plan: Vec<usize> = Vec::new();
        for lead in 0..leads.len() {
            let floor = match stage(lead) {
                Stage::Spec if is_asked_spec(lead) => 0.0,
                Stage::Hub | Stage::Wiki | Stage::Doc => FAIR,
                _ => STRONG,
            };
            let has_room = match stage(lead) {
                stage_now if is_page(stage_now) => {
                    plan.iter().filter(|&&at| is_page(stage(at))).count() < budget.pages
                }
                stage_now => plan.iter().all(|&at| stage(at) != stage_now),
            };
            if has_room && share(lead) >= floor {
                plan.push(lead);
            }
        }
        // Where the reads do not go round, the weakest leads give way, but not a spec that was asked for.
        plan.sort_by_key(|&lead| (lead > 0, !is_asked_spec(lead)));
        plan.truncate(budget.reads.min((budget.tokens / USEFUL_TOKENS).max(1)));
        plan.sort_by_key(|&lead| match stage(lead) {
            Stage::Hub | Stage::Wiki | Stage::Doc
                if share(lead) < STRONG && stage(0) == Stage::Spec =>
            {
                (Stage::Spec, lead)
            }
            Stage::Hub | Stage::Wiki if share(lead) < STRONG => (Stage::Doc, lead),
            Stage::Hub => (Stage::Wiki, lead),
            stage => (stage, lead),
        });
        Self { leads, plan: plan.into() }
    }

    pub(super) fn next(&mut self, query: &Query) -> Option<Step> {
        let claim = |lead: &usize| match self.leads[*lead].page.stage() {
            _ if *lead == 0 => 3.0,
            Stage::Wiki | Stage::Doc | Stage::Spec => 2.0,
            _ => 1.0,
        };
        let part = claim(self.plan.front()?) / self.plan.iter().map(claim).sum::<f32>();
        let at = self.plan.pop_front()?;
        let lead = self.leads[at].clone();
        Some(Step {
            margins: Margins::of(&self.leads, at, query),
            part,
            is_page: is_page(lead.page.stage()),
            lead,
        })
    }

    /// The best paths, each with how likely it is to be worth reading.
    pub(super) fn leads(&self, most: usize) -> Vec<(String, Promise)> {
        let promise = |lead: &Lead| match lead.score {
            _ if !has_own_content(lead.page.stage()) => Promise::Little,
            STRONG.. => Promise::Strong,
            FAIR.. => Promise::Fair,
            _ => Promise::Little,
        };
        self.leads
            .iter()
            .take(most)
            .map(|lead| (lead.page.path().to_owned(), promise(lead)))
            .collect()
    }
}

fn is_page(stage: Stage) -> bool {
    matches!(stage, Stage::Hub | Stage::Wiki | Stage::Doc)
}
