//! The breadth-first search from a subject to what depends on it.

use orienteer_search::words;

use crate::ranking::declared::split_endpoint;
use crate::registry::contracts::Link;
use crate::{ContractKind, Router};

/// A hub is needed directly by this many repos, and by this percentage of all the others.
const HUB_DEPENDENTS: usize = 5;
const HUB_PERCENT: usize = 60;

/// A node of the tree of results.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Step {
    pub(super) name: String,
    pub(super) parent: Option<usize>,
    /// How it depends on its parent. The subject and the repo that serves it have none.
    pub(super) through: Option<(ContractKind, String)>,
    /// How many contracts lie between the subject and it.
    pub(super) depth: usize,
    pub(super) is_hub: bool,
}

struct Search<'a> {
    router: &'a Router,
    steps: Vec<Step>,
    /// The repos reached, each with its step.
    reached: Vec<(usize, usize)>,
    is_reached: Vec<bool>,
    is_followed: Vec<bool>,
}

/// The tree below the subject called `name`, nearest first. It is empty if nothing has that name.
pub(super) fn run(router: &Router, name: &str, passes_hubs: bool) -> Vec<Step> {
    let contracts = router.contracts();
    let mut search = Search {
        router,
        steps: Vec::new(),
        reached: Vec::new(),
        is_reached: vec![false; router.repos().len()],
        is_followed: vec![false; contracts.links.len()],
    };
    search.start(name);
    let mut next = 0;
    while let Some(&(repo, step)) = search.reached.get(next) {
        let is_hub = search.steps[step].depth > 0 && is_hub(router, repo);
        search.steps[step].is_hub = is_hub;
        if passes_hubs || !is_hub {
            contracts.provided[repo].iter().for_each(|&link| search.follow(link, step));
        }
        next += 1;
    }
    search.steps
}

fn is_hub(router: &Router, repo: usize) -> bool {
    let contracts = router.contracts();
    let links = contracts.provided[repo].iter().map(|&link| &contracts.links[link]);
    let mut dependents: Vec<_> =
        links.flat_map(Link::dependents).filter(|id| *id != repo).collect();
    dependents.sort_unstable();
    dependents.dedup();
    dependents.len() >= HUB_DEPENDENTS
        && dependents.len() * 100 >= (router.repos().len() - 1) * HUB_PERCENT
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
        let depth =
            parent.map_or(0, |parent| self.steps[parent].depth) + usize::from(through.is_some());
        self.steps.push(Step { name: name.to_owned(), parent, through, depth, is_hub: false });
        self.steps.len() - 1
    }
}
