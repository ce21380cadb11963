//! Endpoints, events and names in a question, which count for more than its other words.

use foldhash::HashMap;

use super::names::Names;
use super::reading::Reading;
use super::terms;
use crate::declared::{Declared, Item, Mention};
use crate::question::Question;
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

pub(super) fn events<'a>(
    repos: &[Repo],
    declared: &'a Declared,
    question: &'a Question<'_>,
    reading: &Reading,
) -> Vec<Claim<'a>> {
    let (mut claims, mut users) = (Vec::new(), None);
    for found in declared.matches(question).into_iter().filter(|found| found.via.is_none()) {
        let is_event = |item: &&Item| matches!(item.kind, Kind::Emits | Kind::Consumes);
        let items = || found.items.iter().filter(is_event);
        let Some(first) = items().next() else { continue };
        let is_plain_word = first.value(repos).chars().all(char::is_lowercase);
        let users = users.get_or_insert_with(|| users_by_term(reading));
        if is_plain_word && !is_rare(found.term, users, repos.len()) {
            continue;
        }
        let asked = if question.asks_for_consumers() { Kind::Consumes } else { Kind::Emits };
        let role = if items().any(|item| item.kind == asked) { asked } else { first.kind };
        let rivals = items().filter(|item| item.kind == role).count();
        claims.extend(items().map(|&item| claim(item, found.term, item.kind == role, rivals)));
    }
    claims
}

/// A name wins unless it is also an ordinary word here, as `users` or `search` may be.
pub(super) fn names<'a>(
    names: &Names,
    mentions: &[Mention<'a>],
    reading: &Reading,
) -> Vec<Claim<'a>> {
    let users = if mentions.is_empty() { HashMap::default() } else { users_by_term(reading) };
    let claim = |&Mention { term, item, is_explicit }: &Mention<'a>| {
        let is_own = || {
            is_rare(term, &users, names.word_counts.len()) && !names.is_shared(&terms::stem(term))
        };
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
