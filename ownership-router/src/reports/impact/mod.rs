//! What depends on something, directly or through others.

mod search;

use std::collections::{BTreeMap, HashSet};
use std::fmt;

use orienteer_search::words;
use plaintext::one_line;
use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use self::search::Step;
use crate::{ContractKind, Error, Result, Router};

/// The repos that a change to a repo, endpoint, event, table or claim can reach.
///
/// Its plain text counts, and does not list, the repos that are reached only through a hub: a repo
/// that nearly all others need, such as a telemetry collector. [`affected`](Self::affected) has them all.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Impact {
    /// A tree. Chains are spelt out only on demand, since together they can be far larger than it.
    steps: Vec<Step>,
    /// The same search, not continued past hubs, if it meets any.
    around_hubs: Option<Vec<Step>>,
    depth: usize,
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
    /// How many contracts away it is: 1 for a direct dependent.
    pub depth: usize,
}

impl Router {
    /// What depends on the repo, endpoint, event, table, cache key or claim called `name`.
    ///
    /// A table's name covers its columns. An unknown name is [`Error::UnknownName`].
    pub fn impact(&self, name: &str) -> Result<Impact> {
        self.options().limits().check_query(name)?;
        let steps = search::run(self, name, true);
        if steps.is_empty() {
            return Err(Error::UnknownName { name: name.to_owned(), similar: self.similar(name) });
        }
        let has_hub = steps.iter().any(|step| step.is_hub);
        let around_hubs = has_hub.then(|| search::run(self, name, false));
        Ok(Impact { steps, around_hubs, depth: usize::MAX })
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

impl Impact {
    /// What was asked about, as the registry spells it.
    pub fn subject(&self) -> &str {
        self.steps.first().map_or("", |step| &step.name)
    }

    /// Keeps only the repos that are at most `depth` contracts away: 1 keeps the direct dependents.
    #[must_use]
    pub fn within(mut self, depth: usize) -> Self {
        self.depth = self.depth.min(depth);
        self
    }

    /// Each repo that depends on it, the nearest first.
    pub fn affected(&self) -> impl Iterator<Item = Affected<'_>> {
        self.affected_in(&self.steps)
    }

    /// Whether nothing depends on it.
    pub fn is_empty(&self) -> bool {
        self.affected().next().is_none()
    }

    fn affected_in<'a>(&self, steps: &'a [Step]) -> impl Iterator<Item = Affected<'a>> {
        steps.iter().filter(|step| step.depth <= self.depth).filter_map(move |step| {
            let (kind, contract) = step.through.as_ref()?;
            let mut chain: Vec<&str> = way_back(steps, step).map(|step| &*step.name).collect();
            chain.reverse();
            Some(Affected { name: &step.name, chain, kind: *kind, contract, depth: step.depth })
        })
    }

    /// For each hub, how many repos are reached only through it.
    fn behind_hubs(&self) -> BTreeMap<&str, usize> {
        let is_near = |step: &&Step| step.through.is_some() && step.depth <= self.depth;
        let listed = self.around_hubs.as_ref().unwrap_or(&self.steps).iter().filter(is_near);
        let listed: HashSet<_> = listed.map(|step| &step.name).collect();
        let mut counts = BTreeMap::new();
        for step in self.steps.iter().filter(is_near).filter(|step| !listed.contains(&step.name)) {
            if let Some(hub) = way_back(&self.steps, step).skip(1).filter(|step| step.is_hub).last()
            {
                *counts.entry(&*hub.name).or_default() += 1;
            }
        }
        counts
    }
}

fn way_back<'a>(steps: &'a [Step], from: &'a Step) -> impl Iterator<Item = &'a Step> {
    std::iter::successors(Some(from), |step| Some(&steps[step.parent?]))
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
        let deeper = self.steps.iter().filter(|step| step.depth > self.depth).count();
        if self.is_empty() && deeper == 0 {
            return writeln!(f, "No registered repo depends on `{subject}`.");
        }
        writeln!(f, "A change to `{subject}` can reach:")?;
        let listed = self.around_hubs.as_ref().unwrap_or(&self.steps);
        for Affected { name, mut chain, kind, contract, .. } in self.affected_in(listed) {
            if chain.len() > LONGEST_CHAIN {
                chain.splice(1..chain.len() - LONGEST_CHAIN / 2, ["..."]);
            }
            write!(f, "  {}: {}", one_line(name), one_line(&chain.join(" -> ")))?;
            match kind {
                ContractKind::Dependency => writeln!(f)?,
                _ => writeln!(f, " ({kind} `{}`)", one_line(contract))?,
            }
        }
        for (hub, count) in self.behind_hubs() {
            let hub = one_line(hub);
            writeln!(f, "  and {count} more only through {hub}, which nearly every repo uses")?;
        }
        if deeper > 0 {
            writeln!(f, "  and {deeper} more beyond depth {}", self.depth)?;
        }
        Ok(())
    }
}
