//! What depends on something, directly or through others.

use std::fmt;

use plaintext::{one_line, words};
use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use crate::ranking::declared::split_endpoint;
use crate::registry::contracts::Link;
use crate::{ContractKind, Error, Result, Router};

/// The repos that a change to a repo, endpoint, event, table or claim can reach.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Impact {
    /// A tree. Chains are spelt out only on demand, since together they can be far larger than it.
    steps: Vec<Step>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
struct Step {
    name: String,
    parent: Option<usize>,
    /// How it depends on its parent. The subject and the repo that serves it have none.
    through: Option<(ContractKind, String)>,
}

/// A repo that a change can reach.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Affected<'a> {
    /// Its name.
    pub name: &'a str,
    /// A shortest way there: what was asked about first, and this repo last.
    pub chain: Vec<&'a str>,
    /// What kind of contract makes the last link of the chain.
    pub kind: ContractKind,
    /// That contract's name.
    pub contract: &'a str,
}

struct Search<'a> {
    router: &'a Router,
    steps: Vec<Step>,
    /// The repos reached, each with its step.
    reached: Vec<(usize, usize)>,
    is_reached: Vec<bool>,
    is_followed: Vec<bool>,
}

impl Router {
    /// What depends on the repo, endpoint, event, table, cache key or claim called `name`.
    ///
    /// A table's name covers its columns. An unknown name is [`Error::UnknownName`].
    pub fn impact(&self, name: &str) -> Result<Impact> {
        self.options().limits().check_query(name)?;
        let contracts = self.contracts();
        let mut search = Search {
            router: self,
            steps: Vec::new(),
            reached: Vec::new(),
            is_reached: vec![false; self.repos().len()],
            is_followed: vec![false; contracts.links.len()],
        };
        search.start(name);
        if search.steps.is_empty() {
            return Err(Error::UnknownName { name: name.to_owned(), similar: self.similar(name) });
        }
        let mut next = 0;
        while let Some(&(repo, step)) = search.reached.get(next) {
            contracts.provided[repo].iter().for_each(|&link| search.follow(link, step));
            next += 1;
        }
        Ok(Impact { steps: search.steps })
    }

    fn similar(&self, name: &str) -> Option<String> {
        const LONGEST: usize = 200;
        let name = Some(words::fold(name)).filter(|name| name.len() < LONGEST)?;
        let repos = self.repos().iter().map(|repo| &repo.name);
        let known = repos.chain(self.contracts().links.iter().map(|link| &link.name));
        let near = known.filter(|known| known.len().abs_diff(name.len()) <= 2);
        let distances = near.map(|known| (strsim::osa_distance(&name, &words::fold(known)), known));
        distances
            .min()
            .filter(|&(distance, _)| distance <= 2.min(name.len() / 3))
            .map(|(_, known)| known.clone())
    }
}

impl Search<'_> {
    fn start(&mut self, name: &str) {
        let (router, folded) = (self.router, words::fold(name));
        let (repos, contracts) = (router.repos(), router.contracts());
        if let Some(repo) = router.id(name) {
            let step = self.push(&repos[repo].name, None, None);
            self.reach(repo, step);
        }
        let is_named = |link: &Link| {
            let link_name = words::fold(&link.name);
            let rest = link_name.strip_prefix(&*folded);
            rest.is_some_and(|rest| match link.kind {
                ContractKind::Dependency => false,
                ContractKind::Table => rest.is_empty() || rest.starts_with('.'),
                ContractKind::CacheKey => rest.is_empty() || rest.starts_with(':'),
                _ => rest.is_empty(),
            })
        };
        // A repo named like a table that it holds reaches that table's users itself.
        let own = router.id(name);
        for (index, link) in contracts.links.iter().enumerate().filter(|(_, link)| is_named(link)) {
            if own.is_none_or(|repo| !link.providers.contains(&repo)) {
                let step = self.push(&link.name, None, None);
                self.follow(index, step);
            }
        }
        let (method, path) = split_endpoint(&folded);
        let mut endpoints = router.declared().endpoints.find(method, path);
        let closest = endpoints.iter().map(|&(_, fit)| fit).max();
        endpoints.retain(|&(_, fit)| Some(fit) == closest && fit.literal > 0 && fit.allows_method);
        for (item, _) in endpoints {
            let repo = item.repo as usize;
            let endpoint = self.push(item.value(repos), None, None);
            let step = self.push(&repos[repo].name, Some(endpoint), None);
            self.is_reached[repo] = true;
            // Only a repo's callers can call its endpoint; those who merely hear its events cannot.
            for &link in &contracts.provided[repo] {
                if contracts.links[link].kind == ContractKind::Dependency {
                    self.follow(link, step);
                }
            }
        }
    }

    fn follow(&mut self, index: usize, from: usize) {
        if std::mem::replace(&mut self.is_followed[index], true) {
            return;
        }
        let link = &self.router.contracts().links[index];
        for repo in link.dependents() {
            if !self.is_reached[repo] {
                let through = Some((link.kind, link.name.clone()));
                let step = self.push(&self.router.repos()[repo].name, Some(from), through);
                self.reach(repo, step);
            }
        }
    }

    fn reach(&mut self, repo: usize, step: usize) {
        self.is_reached[repo] = true;
        self.reached.push((repo, step));
    }

    fn push(
        &mut self,
        name: &str,
        parent: Option<usize>,
        through: Option<(ContractKind, String)>,
    ) -> usize {
        self.steps.push(Step { name: name.to_owned(), parent, through });
        self.steps.len() - 1
    }
}

impl Impact {
    /// What was asked about, as the registry spells it.
    pub fn subject(&self) -> &str {
        self.steps.first().map_or("", |step| &step.name)
    }

    /// Each repo that depends on it, the nearest first.
    pub fn affected(&self) -> impl Iterator<Item = Affected<'_>> {
        self.steps.iter().filter_map(|step| {
            let (kind, contract) = step.through.as_ref()?;
            let way = std::iter::successors(Some(step), |step| Some(&self.steps[step.parent?]));
            let mut chain: Vec<&str> = way.map(|step| &*step.name).collect();
            chain.reverse();
            Some(Affected { name: &step.name, chain, kind: *kind, contract })
        })
    }

    /// Whether nothing depends on it.
    pub fn is_empty(&self) -> bool {
        self.steps.iter().all(|step| step.through.is_none())
    }
}

impl Serialize for Impact {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        struct List<'a>(&'a Impact);
        impl Serialize for List<'_> {
            fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_seq(self.0.affected())
            }
        }
        let mut object = serializer.serialize_struct("Impact", 2)?;
        object.serialize_field("subject", self.subject())?;
        object.serialize_field("affected", &List(self))?;
        object.end()
    }
}

impl fmt::Display for Impact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const LONGEST_CHAIN: usize = 12;
        let subject = one_line(self.subject());
        if self.is_empty() {
            return writeln!(f, "No registered repo depends on `{subject}`.");
        }
        writeln!(f, "A change to `{subject}` can reach:")?;
        for Affected { name, mut chain, kind, contract } in self.affected() {
            if chain.len() > LONGEST_CHAIN {
                chain.splice(1..chain.len() - LONGEST_CHAIN / 2, ["..."]);
            }
            write!(f, "  {}: {}", one_line(name), one_line(&chain.join(" -> ")))?;
            match kind {
                ContractKind::Dependency => writeln!(f)?,
                _ => writeln!(f, " ({kind} `{}`)", one_line(contract))?,
            }
        }
        Ok(())
    }
}
