//! What joins repos: dependencies, events, shared data and token claims.

use std::collections::BTreeMap;
use std::fmt;

use orienteer_search::words;
use plaintext::one_line;
use serde::Serialize;

use crate::Repo;
use crate::registry::repo::name_and_remark;
use crate::registry::tokens::Tokens;

/// Something that some repos provide and others rely on.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Contract {
    /// What it is.
    pub kind: ContractKind,
    /// Its name. For a dependency, that of the repo which is depended on.
    pub name: String,
    /// The repos that serve, emit, hold or issue it.
    pub providers: Vec<String>,
    /// The repos that call, consume, use or require it.
    pub consumers: Vec<String>,
}

/// What a [`Contract`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum ContractKind {
    /// From `dependsOn` and `providesTo`.
    Dependency,
    /// From `emits` and `consumes`.
    Event,
    /// From `dataContracts.sharedTables`.
    Table,
    /// From `dataContracts.sharedCacheKeys`.
    CacheKey,
    /// From `authContracts`.
    Claim,
}

/// A [`Contract`] with repos as their places in the registry.
///
/// Pairs of repos are never listed: many emitters and many consumers would make too many.
#[derive(Debug)]
pub(crate) struct Link {
    pub(crate) kind: ContractKind,
    pub(crate) name: String,
    pub(crate) providers: Vec<usize>,
    pub(crate) consumers: Vec<usize>,
}

#[derive(Debug)]
pub(crate) struct Contracts {
    /// By kind, then by name.
    pub(crate) links: Vec<Link>,
    /// For each repo, the links that it provides.
    pub(crate) provided: Vec<Vec<usize>>,
}

#[derive(Default)]
struct Links(BTreeMap<(ContractKind, String), Link>);

impl Contracts {
    pub(crate) fn new(repos: &[Repo], id_of: impl Fn(&str) -> Option<usize>) -> Self {
        let mut links = Links::default();
        for (id, repo) in repos.iter().enumerate() {
            let id_of = |name: &String| id_of(name_and_remark(name).0);
            let needs = repo.depends_on.iter().filter_map(id_of).map(|other| (other, id));
            let serves = repo.provides_to.iter().filter_map(id_of).map(|other| (id, other));
            for (provider, consumer) in needs.chain(serves).filter(|(a, b)| a != b) {
                let link = links.get(ContractKind::Dependency, &repos[provider].name);
                link.providers.push(provider);
                link.consumers.push(consumer);
            }
            for (kind, items) in [
                (ContractKind::Event, &repo.emits),
                (ContractKind::Claim, &repo.auth_contracts.issues),
            ] {
                items
                    .iter()
                    .for_each(|item| links.get(kind, name_and_remark(item).0).providers.push(id));
            }
            for claim in &repo.auth_contracts.requires {
                links.get(ContractKind::Claim, name_and_remark(claim).0).consumers.push(id);
            }
        }
        for (id, repo) in repos.iter().enumerate() {
            repo.consumes.iter().for_each(|event| links.subscribe(name_and_remark(event).0, id));
            let data = &repo.data_contracts;
            for (kind, items) in [
                (ContractKind::Table, &data.shared_tables),
                (ContractKind::CacheKey, &data.shared_cache_keys),
            ] {
                items.iter().for_each(|item| links.share(kind, item, id, &id_of));
            }
        }
        let mut links: Vec<Link> = links.0.into_values().collect();
        let mut provided = vec![Vec::new(); repos.len()];
        for (index, link) in links.iter_mut().enumerate() {
            for ids in [&mut link.providers, &mut link.consumers] {
                ids.sort_unstable();
                ids.dedup();
            }
            link.providers.iter().for_each(|&id| provided[id].push(index));
        }
        Self { links, provided }
    }
}

impl Links {
    fn get(&mut self, kind: ContractKind, name: &str) -> &mut Link {
        let new =
            || Link { kind, name: name.to_owned(), providers: Vec::new(), consumers: Vec::new() };
        self.0.entry((kind, words::fold(name).into_owned())).or_insert_with(new)
    }

    /// Adds a consumer of an event, or of all that a pattern such as `order.*` covers.
    fn subscribe(&mut self, event: &str, id: usize) {
        let mut covers_any = false;
        if let Some(start) =
            event.strip_suffix(['*', '#', '>']).filter(|start| !start.contains('<'))
        {
            let start = words::fold(start).into_owned();
            let from = self.0.range_mut((ContractKind::Event, start.clone())..);
            let covered = from
                .take_while(|(key, _)| key.0 == ContractKind::Event && key.1.starts_with(&start));
            for (_, link) in covered.filter(|(_, link)| !link.providers.is_empty()) {
                link.consumers.push(id);
                covers_any = true;
            }
        }
        if !covers_any {
            self.get(ContractKind::Event, event).consumers.push(id);
        }
    }

    /// Adds shared data. Its remark says who else has a part: `(read by mail)` or `(owned by users)`.
    fn share(
        &mut self,
        kind: ContractKind,
        item: &str,
        id: usize,
        id_of: impl Fn(&str) -> Option<usize>,
    ) {
        let (name, remark) = name_and_remark(item);
        let (link, remark) = (self.get(kind, name), Tokens::names(remark));
        let (mut names_the_owner, mut names_another) = (false, false);
        let mut is_reader = false;
        for word in remark.iter() {
            match (word, id_of(word)) {
                (_, Some(other)) if other != id && names_the_owner => {
                    link.providers.push(other);
                    link.consumers.push(id);
                    return;
                }
                (_, Some(other)) if other != id => {
                    link.consumers.push(other);
                    names_another = true;
                }
                ("owned" | "from" | "belongs", _) => names_the_owner = true,
                ("read" | "reads" | "read-only" | "polled", _) => {
                    (is_reader, names_the_owner) = (true, false)
                }
                _ => {}
            }
        }
        let by_outsider = remark.iter().any(|word| word == "by")
            && !remark.iter().any(|word| id_of(word) == Some(id));
        if is_reader && !names_another && !by_outsider {
            link.consumers.push(id);
        } else {
            link.providers.push(id);
        }
    }
}

impl Link {
    /// The repos that a change to it reaches. Data that several repos hold reaches them all.
    pub(crate) fn dependents(&self) -> impl Iterator<Item = usize> {
        let is_data = matches!(self.kind, ContractKind::Table | ContractKind::CacheKey);
        let holders = if is_data && self.providers.len() > 1 { &self.providers[..] } else { &[] };
        self.consumers.iter().chain(holders).copied()
    }

    /// The contract among the repos that `keep` accepts.
    pub(crate) fn among(&self, repos: &[Repo], keep: impl Fn(usize) -> bool) -> Contract {
        let names = |ids: &[usize]| {
            ids.iter().filter(|&&id| keep(id)).map(|&id| repos[id].name.clone()).collect()
        };
        let (providers, consumers) = (names(&self.providers), names(&self.consumers));
        Contract { kind: self.kind, name: self.name.clone(), providers, consumers }
    }
}

impl Contract {
    /// Whether more than one repo has a part in it.
    pub(crate) fn joins_repos(&self) -> bool {
        let mut parties = self.providers.iter().chain(&self.consumers);
        parties.next().is_some_and(|first| parties.any(|other| other != first))
    }
}

impl fmt::Display for ContractKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Dependency => "dependency",
            Self::Event => "event",
            Self::Table => "table",
            Self::CacheKey => "cache key",
            Self::Claim => "claim",
        })
    }
}

/// One line that says who provides it and who relies on it.
impl fmt::Display for Contract {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const SHOWN: usize = 12;
        let list = |names: &[String]| match names.len() {
            0 => "no registered repo".to_owned(),
            1..=SHOWN => names.join(", "),
            count => format!("{} and {} more", names[..SHOWN].join(", "), count - SHOWN),
        };
        let (kind, name) = (self.kind, &self.name);
        let (providers, consumers) = (list(&self.providers), list(&self.consumers));
        let both = |provided, used| {
            format!("{kind} `{name}`: {provided} by {providers}; {used} by {consumers}")
        };
        f.write_str(&one_line(&match kind {
            ContractKind::Dependency => format!("{name} provides to {consumers}"),
            ContractKind::Event => both("emitted", "consumed"),
            ContractKind::Table | ContractKind::CacheKey => both("held", "used"),
            ContractKind::Claim => both("issued", "required"),
        }))
    }
}
