//! What the best leads say of other pages: that they include them, or took their place.

use std::sync::Arc;

use plaintext::Warning;

use super::Lead;
use super::includes::Follower;
use crate::pages::{Page, SUPERSEDES};
use crate::store::PageStore;
use crate::terms::{Count, Fit, Probe, key};

/// How many leads are followed to other pages, and how many pages their includes may open.
const HOSTS: usize = 6;
const MAX_OPENS: usize = 16;
/// How many successors of successors are followed.
const MAX_SUCCESSORS: usize = 4;
/// A page that still holds goes before a retired one if it covers this share of what that does.
const AS_GOOD: f32 = 0.6;
/// The retired page then has this share of its score: enough to be read second.
const GIVEN_WAY: f32 = 0.7;

type Score<'a> = dyn FnMut(&Lead, Arc<Page>) -> Lead + 'a;

/// Puts included text in the place of the leads that only point to it, and retired pages behind those
/// that took their place. `leads` are best first, and `score` rates a page that a lead names.
pub(super) fn follow(
    store: &PageStore,
    leads: &mut Vec<Lead>,
    score: &mut Score<'_>,
    warnings: &mut Vec<Warning>,
) {
    let mut follower = Follower { store, opens_left: MAX_OPENS, score, warnings };
    for lead in leads.iter_mut().take(HOSTS) {
        if let Some(included) = follower.better_than(lead) {
            *lead = included;
        }
    }
    for old in 0..leads.len() {
        if leads[old].page.is_superseded() {
            give_way(store, leads, old, score);
        }
    }
    leads.sort_by(|a, b| b.score.total_cmp(&a.score));
    // A file is one read, however many pages show it.
    for at in (1..leads.len()).rev() {
        if leads[..at].iter().any(|better| better.page.path() == leads[at].page.path()) {
            leads.remove(at);
        }
    }
}

/// Puts the retired lead `old` behind its successor, or else behind a lead that is nearly as good.
fn give_way(store: &PageStore, leads: &mut Vec<Lead>, old: usize, score: &mut Score<'_>) {
    let next = |page: &Arc<Page>| store.page(store.successor_of(page)?);
    let mut line =
        std::iter::successors(Some(Arc::clone(&leads[old].page)), next).take(MAX_SUCCESSORS + 1);
    let successor = line.find(|page| !page.is_superseded()).and_then(|page| {
        leads.iter().position(|lead| lead.page.path() == page.path()).or_else(|| {
            let lead =
                (old < HOSTS).then(|| score(&leads[old], page)).filter(|lead| lead.best > 0.0)?;
            leads.push(lead);
            Some(leads.len() - 1)
        })
    });
    if let Some(successor) = successor {
        leads[successor].score = leads[successor].score.max(leads[old].score);
    }
    let is_as_good =
        |lead: &Lead| !lead.page.is_superseded() && lead.best >= AS_GOOD * leads[old].best;
    if let Some(new) = successor.or_else(|| leads.iter().position(is_as_good)) {
        leads[old].score = leads[old].score.min(GIVEN_WAY * leads[new].score);
    }
}

/// Finds the pages that say they supersede others, which have this word in their label.
pub(super) fn probe() -> Probe {
    Probe::new(&key(SUPERSEDES).unwrap_or_default(), Fit::Whole, 0, 1.0)
}

/// Retires the leads that another page says it supersedes. `counts` are those of [`probe`].
pub(super) fn mark_superseded(store: &PageStore, counts: &[Count], leads: &mut [Lead]) {
    let claims = counts.iter().filter(|count| count.in_label && !leads.is_empty());
    let successors: Vec<_> = claims.filter_map(|count| store.page(count.file as usize)).collect();
    for successor in successors {
        for file in store.predecessors_of(&successor) {
            let is_it = |lead: &&mut Lead| lead.page.path() == store.paths()[file];
            if let Some(old) =
                leads.iter_mut().find(is_it).filter(|old| old.page.successor().is_none())
            {
                old.page = Arc::new(old.page.superseded_by(successor.path()));
            }
        }
    }
}
