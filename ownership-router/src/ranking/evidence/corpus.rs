//! Everything that is written about each repo, as one body of weighted terms.

use std::sync::Arc;

use foldhash::HashMap;

use super::table::{Column, Table};
use super::terms::{self, MENTION};
use crate::ranking::declared::{self, Item};
use crate::{EvidenceKind as Kind, Repo};

/// How many mentions give half of the most that a term can give. It is higher than is usual in
/// search, because a repo that keeps returning to a word is far likelier to own it.
const SATURATION: f32 = 5.0;
/// How far a long profile is discounted, from 0 to 1.
const LENGTH_DISCOUNT: f32 = 0.6;

/// The mentions that a word of each declared value counts for.
const DECLARED: [(Kind, u32); 14] = [
    (Kind::Owns, 2),
    (Kind::Name, 5),
    (Kind::Table, 3),
    (Kind::CacheKey, 3),
    (Kind::FeatureFlag, 3),
    (Kind::Team, 2),
    (Kind::Emits, 2),
    (Kind::Claim, 2),
    (Kind::ErrorCode, 2),
    (Kind::Endpoint, 1),
    (Kind::Consumes, 1),
    (Kind::EnvVar, 1),
    (Kind::Language, 1),
    (Kind::Framework, 1),
];
/// Keywords that a person chose say more than those that a scan drew from the documents.
const CHOSEN_KEYWORD: u32 = 12;

#[derive(Debug)]
pub(super) struct Corpus {
    declared: HashMap<String, Vec<(Item, u32)>>,
    /// Each table, with the repo of each of its columns.
    tables: [(Kind, Arc<Table>, Vec<Option<u32>>); 2],
    /// The weight at which each repo's terms are half saturated.
    halfway: Vec<f32>,
    /// Each repo's size in mentions.
    pub(super) sizes: Vec<f32>,
    pub(super) tickets: Vec<u32>,
    pub(super) total_size: f32,
}

/// One repo's use of one term.
#[derive(Clone, Copy)]
pub(super) struct Use {
    pub(super) repo: u32,
    /// Where the most of it is. `Name` stands for any declared value.
    source: Kind,
    heaviest: u32,
    pub(super) weight: u32,
}

impl Corpus {
    pub(super) fn new(repos: &[Repo], profiles: Arc<Table>, history: Arc<Table>) -> Self {
        let ids: HashMap<&str, u32> = repos.iter().map(|repo| &*repo.name).zip(0..).collect();
        let (mut sizes, mut tickets) = (vec![0.0; repos.len()], vec![0; repos.len()]);
        let mut is_scanned = vec![false; repos.len()];
        let tables =
            [(Kind::Documents, profiles), (Kind::Tickets, history)].map(|(kind, table)| {
                let columns = table.columns.iter().map(|Column(name, weight, count)| {
                    let id = *ids.get(&**name)?;
                    sizes[id as usize] += *weight as f32 / MENTION as f32;
                    tickets[id as usize] = tickets[id as usize].max(*count);
                    is_scanned[id as usize] |= kind == Kind::Documents;
                    Some(id)
                });
                let columns = columns.collect();
                (kind, table, columns)
            });
        let mut by_word: HashMap<String, Vec<(Item, u32)>> = HashMap::default();
        for (repo, id) in repos.iter().zip(0..) {
            let is_chosen = repo.user_edited || !is_scanned[id as usize];
            for (kind, mentions) in DECLARED {
                let mentions =
                    if kind == Kind::Owns && is_chosen { CHOSEN_KEYWORD } else { mentions };
                for (value, item) in declared::items(repo, id, kind) {
                    let value = if kind == Kind::Endpoint {
                        declared::split_endpoint(value).1
                    } else {
                        value
                    };
                    terms::each_word(value, |word, _, _| {
                        sizes[id as usize] += mentions as f32;
                        match by_word.get_mut(word) {
                            Some(items) => items.push((item, mentions * MENTION)),
                            None => {
                                _ = by_word.insert(word.into(), vec![(item, mentions * MENTION)])
                            }
                        }
                    });
                }
            }
        }
        let total_size: f32 = sizes.iter().sum();
        let mean = (total_size / repos.len().max(1) as f32).max(1.0);
        let halfway = sizes.iter().map(|size| {
            SATURATION * MENTION as f32 * (1.0 - LENGTH_DISCOUNT + LENGTH_DISCOUNT * size / mean)
        });
        let (halfway, declared) = (halfway.collect(), by_term(by_word));
        Self { declared, tables, halfway, sizes, tickets, total_size }
    }

    /// Appends one use for each repo that has `term`. `places` is scratch space, a slot for each repo.
    pub(super) fn find(&self, term: &str, uses: &mut Vec<Use>, places: &mut [u32]) {
        let start = uses.len();
        let mut add = |repo: u32, source, weight: u32| {
            let place = places[repo as usize] as usize;
            match uses.get_mut(place).filter(|found| place >= start && found.repo == repo) {
                Some(found) => {
                    found.weight = found.weight.saturating_add(weight);
                    if weight > found.heaviest && found.source != Kind::Name {
                        (found.source, found.heaviest) = (source, weight);
                    }
                }
                None => {
                    places[repo as usize] = uses.len() as u32;
                    uses.push(Use { repo, source, heaviest: weight, weight });
                }
            }
        };
        for &(item, weight) in self.declared.get(term).into_iter().flatten() {
            add(item.repo, Kind::Name, weight);
        }
        for (kind, table, repos) in &self.tables {
            for &(column, weight) in table.find(term) {
                if let Some(repo) = repos[column as usize] {
                    add(repo, *kind, weight);
                }
            }
        }
    }

    /// How much a repo is about a term, from 0 to 1.
    pub(super) fn strength(&self, found: &Use) -> f32 {
        found.weight as f32 / (found.weight as f32 + self.halfway[found.repo as usize])
    }

    pub(super) fn is_declared(&self, term: &str) -> bool {
        self.declared.contains_key(term)
    }

    /// The declared value that holds the term, or else the kind of text that does.
    pub(super) fn source(&self, term: &str, found: &Use) -> Result<Item, Kind> {
        let items = self.declared.get(term).map_or(&[][..], Vec::as_slice);
        let at = items.binary_search_by_key(&found.repo, |(item, _)| item.repo);
        at.map(|at| items[at].0).map_err(|_| found.source)
    }
}

/// Merges the forms of each word, leaving for each repo its sum and its weightiest value.
fn by_term(by_word: HashMap<String, Vec<(Item, u32)>>) -> HashMap<String, Vec<(Item, u32)>> {
    let mut by_term: HashMap<String, Vec<(Item, u32)>> = HashMap::default();
    for (word, items) in by_word {
        by_term.entry(terms::stem(&word).into_owned()).or_default().extend(items);
    }
    for items in by_term.values_mut() {
        items.sort_unstable_by_key(|&(item, weight)| {
            (
                item.repo,
                item.kind != Kind::Owns,
                std::cmp::Reverse(weight),
                item.kind as u8,
                item.index,
            )
        });
        items.dedup_by(|next, kept| {
            let is_same = next.0.repo == kept.0.repo;
            kept.1 = kept.1.saturating_add(if is_same { next.1 } else { 0 });
            is_same
        });
    }
    by_term
}
