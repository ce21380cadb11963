//! Joining the repos: who serves each gRPC service, and who needs whom.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use plaintext::path;

use super::facts::{Facts, Link, Workload};
use crate::registry::discovery::{Folder, slug};

/// The repos that one repo needs, each with how that is known.
pub(super) type Dependencies = BTreeMap<String, String>;

/// An event with more emitters makes no dependency: it would link nearly every repo.
const MOST_EMITTERS: usize = 8;

/// Gives the methods of each gRPC service to the repos that implement it. If none is seen to, they
/// go to the repo that holds the definition and does not call it.
pub(super) fn assign_rpc_services(repos: &[Folder], facts: &mut [Facts], root: &Facts) {
    let mut holders: BTreeMap<_, _> =
        root.rpc_services.keys().map(|name| (name.clone(), Vec::new())).collect();
    for (index, facts) in facts.iter().enumerate() {
        facts
            .rpc_services
            .keys()
            .for_each(|name| holders.entry(name.clone()).or_default().push(index));
    }
    let mut implementers = HashMap::<String, Vec<usize>>::default();
    for (index, link) in offers(facts) {
        if let Link::Rpc(name) = link {
            implementers.entry(name.clone()).or_default().push(index);
        }
    }
    for (name, holders) in holders {
        let link = Link::Rpc(name.clone());
        let servers = implementers.remove(&name).unwrap_or_else(|| {
            let mut silent = holders.clone();
            silent.retain(|&index| !facts[index].needs.contains_key(&link));
            if silent.len() > 1 {
                silent.retain(|&index| loose(&repos[index].name) == loose(&name));
            }
            silent
        });
        for server in servers {
            let places =
                [&facts[server], root, holders.first().map_or(root, |&index| &facts[index])];
            let methods = places
                .iter()
                .find_map(|facts| facts.rpc_services.get(&name))
                .cloned()
                .unwrap_or_default();
            facts[server].endpoints.extend(methods);
            facts[server].offers.insert(link.clone());
        }
    }
    implementers.into_values().flatten().for_each(|server| facts[server].lacks_definition = true);
}

/// The dependencies of each repo. `root` holds what the files beside the repos say.
pub(super) fn dependencies(repos: &[Folder], facts: &[Facts], root: &Facts) -> Vec<Dependencies> {
    let mut index = Index::new(repos, facts, root);
    let workloads = facts.iter().chain([root]).flat_map(|facts| &facts.workloads);
    let workloads: Vec<_> =
        workloads.filter_map(|workload| Some((index.repo_of(workload)?, workload))).collect();
    for (repo, workload) in &workloads {
        index.hosts.entry(compact(&workload.name)).or_insert(Some(*repo));
        index.loose_hosts.entry(loose(&workload.name)).or_insert(Some(*repo));
    }
    let mut all = vec![Dependencies::new(); repos.len()];
    let mut add = |from: usize, link: &Link, file: &str| {
        let mut names: Vec<_> =
            index.resolve(link, from).map(|to| repos[to].name.clone()).collect();
        // The catalog states a dependency outright, even on a repo that is not here.
        if let (Link::Component(name), true) = (link, names.is_empty()) {
            names.push(slug(name));
        }
        for name in names.into_iter().filter(|name| !name.is_empty() && *name != repos[from].name) {
            all[from]
                .entry(name)
                .or_insert_with(|| format!("{} {} in {file}", link.kind(), link.name()));
        }
    };
    for (from, facts) in facts.iter().enumerate() {
        facts.needs.iter().for_each(|(link, file)| add(from, link, file));
        for event in &facts.consumes {
            add(from, &Link::Event(event.name.clone()), &event.file);
        }
    }
    for (from, workload) in workloads {
        workload.hosts.iter().for_each(|host| add(from, &Link::Host(host.clone()), &workload.file));
    }
    for (to, facts) in facts.iter().enumerate() {
        for (link, file) in &facts.needed_by {
            for from in index.resolve(link, to).filter(|from| *from != to) {
                let how = || format!("dependencyOf in {file}");
                all[from].entry(repos[to].name.clone()).or_insert_with(how);
            }
        }
    }
    all
}

/// `None` stands for a name that several repos have.
type Unique = HashMap<String, Option<usize>>;

struct Index {
    offered: HashMap<Link, Vec<usize>>,
    hosts: Unique,
    loose_hosts: Unique,
}

impl Index {
    fn new(repos: &[Folder], facts: &[Facts], root: &Facts) -> Self {
        let (offered, hosts, loose_hosts) = Default::default();
        let mut this = Self { offered, hosts, loose_hosts };
        let names: HashSet<&str> = repos.iter().map(|repo| &*repo.name).collect();
        for (index, repo) in repos.iter().enumerate() {
            this.offer(Link::Folder(repo.path.clone()), index);
            this.offer(Link::Host(repo.name.clone()), index);
            // An entry that was renamed is still called by its folder's name.
            let folder = slug(path::file_name(&repo.path));
            if !folder.is_empty() && !names.contains(&*folder) {
                this.offer(Link::Host(folder), index);
            }
            for link in &root.offers {
                if let Link::GoPath(module) = link {
                    this.offer(Link::GoPath(path::join(module, &repo.path)), index);
                }
            }
            facts[index].offers.iter().for_each(|link| this.offer(link.clone(), index));
            for event in &facts[index].emits {
                this.offer(Link::Event(event.name.clone()), index);
            }
        }
        // A folder's own name beats what another repo calls itself.
        for (index, repo) in repos.iter().enumerate() {
            this.offered.insert(Link::Component(repo.name.clone()), vec![index]);
        }
        this
    }

    fn offer(&mut self, link: Link, repo: usize) {
        if let Link::Host(name) | Link::Component(name) = &link {
            for (table, key) in
                [(&mut self.hosts, compact(name)), (&mut self.loose_hosts, loose(name))]
            {
                let known = table.entry(key).or_insert(Some(repo));
                *known = known.filter(|known| *known == repo);
            }
        }
        let repos = self.offered.entry(link).or_default();
        if repos.last() != Some(&repo) {
            repos.push(repo);
        }
    }

    /// The repos that `link` leads to from the repo `from`. An ambiguous name leads to none.
    fn resolve(&self, link: &Link, from: usize) -> impl Iterator<Item = usize> {
        let offered = self.offered.get(link).map_or(&[][..], Vec::as_slice);
        let only = match link {
            Link::Event(_) => None,
            Link::Host(name) => self.host(name),
            Link::Folder(path) => self.holder_of(path),
            Link::GoPath(path) => self.nearest(path, Link::GoPath),
            Link::Component(name) => sole(offered).or_else(|| *self.hosts.get(&compact(name))?),
            _ => sole(offered),
        };
        let is_event = matches!(link, Link::Event(_))
            && offered.len() <= MOST_EMITTERS
            && !offered.contains(&from);
        offered.iter().copied().take_while(move |_| is_event).chain(only)
    }

    /// The repo that `workload` runs.
    fn repo_of(&self, workload: &Workload) -> Option<usize> {
        let Workload { name, folder, image, file, .. } = workload;
        let built = folder.as_deref().and_then(|folder| self.holder_of(folder));
        // A repo may hold several services, each in a folder with its manifests.
        let is_part = path::parent(file).split('/').any(|folder| folder == name);
        built
            .or_else(|| self.host(name))
            .or_else(|| *self.hosts.get(&compact(image))?)
            .or_else(|| self.holder_of(file).filter(|_| is_part))
    }

    fn host(&self, name: &str) -> Option<usize> {
        *self.hosts.get(&compact(name)).or_else(|| self.loose_hosts.get(&loose(name)))?
    }

    fn holder_of(&self, path: &str) -> Option<usize> {
        self.nearest(path, Link::Folder)
    }

    /// The repo that offers `path`, or else the longest prefix of it.
    fn nearest(&self, path: &str, link: fn(String) -> Link) -> Option<usize> {
        let ends = path.match_indices('/').map(|(end, _)| end).take(32).chain([path.len()]);
        let offers = ends.filter_map(|end| self.offered.get(&link(path[..end].to_owned())));
        sole(offers.last()?)
    }
}

fn offers(facts: &[Facts]) -> impl Iterator<Item = (usize, &Link)> {
    let numbered = facts.iter().enumerate();
    numbered.flat_map(|(index, facts)| facts.offers.iter().map(move |link| (index, link)))
}

fn sole(repos: &[usize]) -> Option<usize> {
    repos.first().copied().filter(|_| repos.len() == 1)
}

/// `Cart_Service` and `cart-service` alike.
fn compact(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}

/// `cart-service`, `CART_API` and `carts` alike.
fn loose(name: &str) -> String {
    let name = compact(name);
    let endings = ["grpc", "http", "api", "service", "svc", "server", "s"];
    let core = endings.iter().fold(&*name, |name, ending| {
        name.strip_suffix(ending).filter(|rest| rest.len() > 2).unwrap_or(name)
    });
    core.to_owned()
}
