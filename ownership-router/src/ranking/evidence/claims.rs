//! Endpoints, identifiers and names in a question, which count for more than its other words.

use std::cell::LazyCell;

use foldhash::HashMap;

use super::names::Names;
use super::reading::Reading;
use super::terms;
use crate::ranking::declared::{Declared, Item, Match, Mention};
use crate::ranking::question::Question;
use crate::registry::repo::name_and_remark;
use crate::{EvidenceKind as Kind, Repo};

/// Log odds for an endpoint or event that one repo alone declares, and for one that several do.
const SOLE: f32 = 6.0;
const SHARED: f32 = 4.0;
/// For a looser fit to the path than another repo's, or the other end of the event.
const RELATED: f32 = 2.0;
/// A lead that makes the verdict `owner`, and one that only puts the repo first.
const CLEAR: f32 = 3.0;
const NARROW: f32 = 0.1;

pub(super) struct Claim<'a> {
    pub(super) item: Item,
    pub(super) term: &'a str,
    pub(super) odds: f32,
    /// The lead that the repo is given over every repo without one, whatever the other words say.
    pub(super) lead: Option<f32>,
}

pub(super) fn endpoints<'a>(declared: &Declared, question: &'a Question<'_>) -> Vec<Claim<'a>> {
    let mut claims = Vec::new();
    declared.each_path(question, |term, endpoints| {
        // `/{id}` matches every path, and so says nothing.
        let fitting = || endpoints.iter().filter(|(_, fit)| fit.literal > 0);
        let best = fitting().map(|&(_, fit)| fit).max();
        let rivals = fitting().filter(|&&(_, fit)| Some(fit) == best).count();
        claims.extend(fitting().map(|&(item, fit)| claim(item, term, Some(fit) == best, rivals)));
    });
    claims
}

/// The events, token claims, variables and error codes that the question spells out.
pub(super) fn identifiers<'a>(
    repos: &[Repo],
    matches: &[Match<'a>],
    question: &Question<'_>,
    reading: &Reading,
) -> Vec<Claim<'a>> {
    let (mut claims, users) = (Vec::new(), LazyCell::new(|| users_by_term(reading)));
    let wants_consumers = LazyCell::new(|| question.asks_for_consumers());
    for found in matches.iter().filter(|found| found.via.is_none()) {
        let items = || found.items.iter().copied().filter(|item| is_identifier(item.kind));
        let Some(first) = items().next() else { continue };
        let is_event = items().any(|item| matches!(item.kind, Kind::Emits | Kind::Consumes));
        let is_plain_word = name_and_remark(first.value(repos)).0.chars().all(char::is_lowercase);
        if is_plain_word && !(is_event && is_rare(found.term, &users, repos.len())) {
            continue;
        }
        let is_asked_for = |item: &Item| match item.kind {
            Kind::Emits => !*wants_consumers,
            Kind::Consumes => *wants_consumers,
            Kind::Claim => {
                (item.index as usize) < repos[item.repo as usize].auth_contracts.issues.len()
            }
            _ => true,
        };
        let asked_for = items().filter(is_asked_for).count();
        claims.extend(items().map(|item| match asked_for {
            // Any repo may return a 500, whichever of them says so.
            _ if item.kind == Kind::ErrorCode => claim(item, found.term, false, 0),
            0 => claim(item, found.term, true, found.items.len()),
            _ => claim(item, found.term, is_asked_for(&item), asked_for),
        }));
    }
    claims
}

pub(super) fn is_identifier(kind: Kind) -> bool {
    matches!(kind, Kind::Emits | Kind::Consumes | Kind::Claim | Kind::EnvVar | Kind::ErrorCode)
}

/// A name wins unless it is also an ordinary word here, as `users` or `search` may be.
pub(super) fn names<'a>(
    names: &Names,
    mentions: &[Mention<'a>],
    reading: &Reading,
) -> Vec<Claim<'a>> {
    let users = LazyCell::new(|| users_by_term(reading));
    let claim = |&Mention { term, item, is_explicit }: &Mention<'a>| {
        let is_own = || is_rare(term, &users, names.word_counts.len()) && !names.is_shared(term);
        let is_clear = is_explicit || names.word_counts[item.repo as usize] > 1;
        let lead = if is_clear { Some(CLEAR) } else { is_own().then_some(NARROW) };
        Claim { item, term, odds: 0.0, lead }
    };
    mentions.iter().map(claim).filter(|claim| claim.lead.is_some()).collect()
}

fn claim(item: Item, term: &str, is_closest: bool, rivals: usize) -> Claim<'_> {
    let (odds, lead) = match (is_closest, rivals) {
        (true, 1) => (SOLE, Some(CLEAR)),
        (true, _) => (SHARED, None),
        (false, _) => (RELATED, None),
    };
    Claim { item, term, odds, lead }
}

fn users_by_term(reading: &Reading) -> HashMap<&str, usize> {
    reading.terms.iter().map(|term| (&*term.stem, term.uses.len())).collect()
}

/// Whether few repos use a word at all.
fn is_rare(word: &str, users: &HashMap<&str, usize>, repos: usize) -> bool {
    users.get(&*terms::stem(word)).is_none_or(|&users| users <= (repos / 8).max(3))
}
