//! The terms of each repo's profile (its documents and declared fields) and of its past tickets.

use std::sync::Arc;

use foldhash::HashMap;
use orienteer_search::Bm25;

use super::table::{Column, Table};
use super::terms::{self, MENTION, TERMS};
use crate::ranking::declared::{self, Item};
use crate::{EvidenceKind as Kind, Repo};

/// `k1` is higher than is usual in search, because a repo that keeps returning to a word is far likelier
/// to own it.
const BM25: Bm25 = Bm25 { k1: 5.0, b: 0.6 };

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
    /// The profiles, then the tables of tickets, each with the repo of each of its columns.
    tables: Vec<(Arc<Table>, Vec<Option<u32>>)>,
    /// The weight at which each repo's terms are half saturated, without its tickets and with them.
    norms: [Vec<f32>; 2],
    /// Whether a person wrote the repo's keywords.
    pub(super) is_curated: Vec<bool>,
    /// How many tickets each repo has, and its share of the terms of all tickets.
    pub(super) tickets: Vec<u32>,
    pub(super) ticket_shares: Vec<f32>,
    pub(super) has_history: bool,
    /// In mentions.
    pub(super) total_size: f32,
}

/// The weight of one term in one repo.
#[derive(Clone, Copy)]
pub(super) struct Posting {
    pub(super) repo: u32,
    pub(super) profile: f32,
    pub(super) tickets: f32,
}

impl Corpus {
    pub(super) fn new(repos: &[Repo], profiles: Arc<Table>, histories: Vec<Arc<Table>>) -> Self {
        let ids: HashMap<&str, u32> = repos.iter().map(|repo| &*repo.name).zip(0..).collect();
        let (mut sizes, mut ticket_sizes) = (vec![0.0; repos.len()], vec![0.0; repos.len()]);
        let (mut tickets, mut is_curated) = (vec![0u32; repos.len()], vec![true; repos.len()]);
        let mut tables = Vec::new();
        for table in [profiles].into_iter().chain(histories) {
            let columns = table.columns.iter().map(|Column(name, weight, count)| {
                let (id, mentions) = (*ids.get(&**name)? as usize, *weight as f32 / MENTION as f32);
                if tables.is_empty() {
                    (sizes[id], is_curated[id]) = (mentions, repos[id].user_edited);
                } else {
                    ticket_sizes[id] += mentions;
                    tickets[id] = tickets[id].saturating_add(*count);
                }
                Some(id as u32)
            });
            let columns: Vec<_> = columns.collect();
            tables.push((table, columns));
        }
        let mut by_word: HashMap<String, Vec<(Item, u32)>> = HashMap::default();
        for (repo, id) in repos.iter().zip(0..) {
            let is_chosen = is_curated[id as usize];
            for (kind, mentions) in DECLARED {
                let mentions =
                    if kind == Kind::Owns && is_chosen { CHOSEN_KEYWORD } else { mentions };
                for (value, item) in declared::items(repo, id, kind) {
                    let value = if kind == Kind::Endpoint {
                        declared::split_endpoint(value).1
                    } else {
                        value
                    };
                    TERMS.each_word(value, |word, _, _| {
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
        let together: Vec<f32> = sizes.iter().zip(&ticket_sizes).map(|(a, b)| a + b).collect();
        let norms = [&sizes, &together].map(|sizes| {
            let mean = (sizes.iter().sum::<f32>() / repos.len().max(1) as f32).max(1.0);
            sizes.iter().map(|size| MENTION as f32 * BM25.half(*size, mean)).collect()
        });
        let counts =
            ticket_sizes.iter().zip(&tickets).map(|(size, &n)| size / terms::ticket_weight(n));
        let all = counts.clone().sum::<f32>().max(f32::MIN_POSITIVE);
        let ticket_shares = counts.map(|count| count / all).collect();
        let (declared, total_size) = (by_term(by_word), together.iter().sum());
        let has_history = tickets.iter().any(|&tickets| tickets > 0);
        Self {
            declared,
            tables,
            norms,
            is_curated,
            tickets,
            has_history,
            ticket_shares,
            total_size,
        }
    }

    /// The repos that have `term`.
    pub(super) fn postings(&self, term: &str) -> Vec<Posting> {
        // Each repo's place in `all`, counted from 1.
        let (mut all, mut places) = (Vec::<Posting>::new(), vec![0u32; self.tickets.len()]);
        let mut add = |repo: u32, weight: u32, is_profile: bool| {
            let place = &mut places[repo as usize];
            if *place == 0 {
                all.push(Posting { repo, profile: 0.0, tickets: 0.0 });
                *place = all.len() as u32;
            }
            let posting = &mut all[*place as usize - 1];
            let sum = if is_profile { &mut posting.profile } else { &mut posting.tickets };
            *sum += weight as f32;
        };
        for &(item, weight) in self.declared.get(term).into_iter().flatten() {
            add(item.repo, weight, true);
        }
        for (number, (table, repos)) in self.tables.iter().enumerate() {
            for &(column, weight) in table.find(term) {
                if let Some(repo) = repos[column as usize] {
                    add(repo, weight, number == 0);
                }
            }
        }
        all
    }

    /// How much a repo is about a term, from 0 to 1.
    #[inline(always)]
    pub(super) fn saturation(&self, posting: &Posting, with_tickets: bool) -> f32 {
        let weight = posting.profile + if with_tickets { posting.tickets } else { 0.0 };
        Bm25::saturate(weight, self.norms[usize::from(with_tickets)][posting.repo as usize])
    }

    /// In about how many of the repo's tickets the term is.
    pub(super) fn ticket_count(&self, posting: &Posting) -> f32 {
        posting.tickets / terms::ticket_weight(self.tickets[posting.repo as usize])
    }

    /// The share of all repos but one whose profiles have `term`.
    pub(super) fn share_of_others(&self, term: &str) -> f32 {
        let users = self.postings(term).iter().filter(|posting| posting.profile > 0.0).count();
        users.saturating_sub(1) as f32 / (self.tickets.len().max(2) - 1) as f32
    }

    pub(super) fn is_declared(&self, term: &str) -> bool {
        self.declared.contains_key(term)
    }

    /// The weightiest of a repo's declared values that holds `term`.
    pub(super) fn declared_in(&self, term: &str, repo: u32) -> Option<Item> {
        let items = self.declared.get(term)?;
        Some(items[items.binary_search_by_key(&repo, |(item, _)| item.repo).ok()?].0)
    }
}

/// Merges the forms of each word, leaving for each repo its sum and its weightiest value.
fn by_term(by_word: HashMap<String, Vec<(Item, u32)>>) -> HashMap<String, Vec<(Item, u32)>> {
    let mut by_term: HashMap<String, Vec<(Item, u32)>> = HashMap::default();
    for (word, items) in by_word {
        by_term.entry(TERMS.stem(&word).into_owned()).or_default().extend(items);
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
