//! Which folders of a workspace are repos.
//!
//! What `config.json` says wins. Otherwise they are the folders at the top, or the components if the
//! first scan found a monorepo. A single package is its own only component.

mod components;
mod config;

use foldhash::{HashMap, HashSet};
use orienteer_search::words;
use plaintext::{EntryKind, Source, Text, Warning, path};
use serde::Deserialize;

use self::components::Search;
pub(crate) use self::config::{Config, Mode};
use super::layout::{CONFIG, STATE};
use super::{conflict, globs};
use crate::{Options, Repo, Result};

/// Build tools leave one of these in the folders that they generate.
const GENERATED_MARKS: [&str; 2] = ["CACHEDIR.TAG", "pyvenv.cfg"];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Folder {
    /// Unique, and of the form `[a-z0-9-]+`.
    pub(crate) name: String,
    pub(crate) path: String,
}

pub(crate) struct Discovery<'a> {
    source: &'a dyn Source,
    options: &'a Options,
    pub(crate) config: Config,
    pub(crate) registered: HashSet<String>,
    /// The folders that are taken to be repos without a look into them.
    known: HashSet<String>,
}

/// The folders that a scan would find and that hold none of `repos`.
///
/// `members` gives the patterns of the workspace's members, if the last scan did not record them.
pub(crate) fn unregistered(
    source: &dyn Source,
    repos: &[Repo],
    members: impl FnOnce() -> Vec<String>,
    options: &Options,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Folder>> {
    let mut discovery = Discovery::new(source, repos, options, warnings)?;
    discovery.known = discovery.registered.clone();
    let is_new = repos.is_empty() || discovery.config.mode == Mode::Components;
    let recorded = discovery.config.is_open().then(|| recorded_members(source, options));
    let mut folders = match recorded.and_then(|recorded| recorded.or_else(|| is_new.then(members)))
    {
        Some(members) => discovery.components(&members, warnings)?,
        None => None,
    }
    .map_or_else(|| discovery.folders(warnings), Ok)?;
    let above: HashSet<&str> = discovery.known.iter().flat_map(|dir| path::steps(dir)).collect();
    folders
        .retain(|folder| !discovery.known.contains(&folder.path) && !above.contains(&*folder.path));
    Ok(folders)
}

/// The registry name for a folder's name. It is empty if that has no Latin letter or digit.
pub(crate) fn slug(folder_name: &str) -> String {
    let folded = words::fold(folder_name);
    let parts = folded.split(|c: char| !c.is_ascii_alphanumeric()).filter(|part| !part.is_empty());
    parts.collect::<Vec<_>>().join("-")
}

impl Folder {
    /// The whole project as one repo.
    pub(crate) fn root(source: &dyn Source) -> Self {
        let name = source.location().and_then(|root| root.file_name()).unwrap_or_default();
        let mut root = [Self { name: slug(&name.to_string_lossy()), path: String::new() }];
        make_names_unique(&mut root);
        let [root] = root;
        root
    }
}

impl<'a> Discovery<'a> {
    pub(crate) fn new(
        source: &'a dyn Source,
        repos: &[Repo],
        options: &'a Options,
        warnings: &mut Vec<Warning>,
    ) -> Result<Self> {
        let config = Config::read(source, options.limits(), warnings)?;
        let registered = repos.iter().filter_map(Repo::folder).collect();
        Ok(Self { source, options, config, registered, known: HashSet::default() })
    }

    /// The folders that the config lists or has as its roots' children, else those at the top.
    pub(crate) fn folders(&self, warnings: &mut Vec<Warning>) -> Result<Vec<Folder>> {
        if self.config.mode == Mode::List {
            return Ok(self.listed(warnings));
        }
        let mut paths = match self.config.roots.is_empty() {
            true => self.children("", warnings)?,
            false => Vec::new(),
        };
        for root in &self.config.roots {
            let before = paths.len();
            if path::file_name(root).contains('*') {
                paths.extend(self.search(|search| search.matched(root)));
            } else {
                for dir in globs::folders(self.source, root, &|_| true) {
                    paths.extend(self.children(&dir, warnings)?);
                }
            }
            if paths.len() == before && !root.is_empty() {
                let message =
                    format!("its `discovery.root`, {root}, is missing or empty; correct it");
                warnings.push(Warning::new("missing-folder", CONFIG, message));
            }
        }
        if self.config.mode == Mode::Clones {
            let submodules = self.submodules();
            paths.retain(|dir| {
                submodules.contains(dir) || self.search(|search| search.is_clone(dir))
            });
        }
        paths.retain(|dir| !self.config.excludes(dir));
        #[cfg(feature = "scan")]
        self.keep_in_scope(&mut paths, false);
        Ok(self.named(paths))
    }

    /// The components of a project whose workspace files have these `members`, unless it is a
    /// folder of repos.
    pub(crate) fn components(
        &self,
        members: &[String],
        warnings: &mut Vec<Warning>,
    ) -> Result<Option<Vec<Folder>>> {
        let mut top = self.children("", warnings)?;
        top.retain(|dir| !self.config.excludes(dir));
        let Some(mut paths) = self.search(|search| search.components(members, &top)) else {
            return Ok(self.single_package(top).map(|root| vec![root]));
        };
        paths.retain(|dir| !path::steps(dir).any(|step| self.config.excludes(step)));
        #[cfg(feature = "scan")]
        self.keep_in_scope(&mut paths, true);
        Ok(Some(self.named(paths)))
    }

    /// The root, if the project is one product.
    #[cfg_attr(not(feature = "scan"), expect(unused_mut))]
    fn single_package(&self, mut top: Vec<String>) -> Option<Folder> {
        #[cfg(feature = "scan")]
        self.keep_in_scope(&mut top, true);
        self.search(|search| search.is_one_product(&top)).then(|| Folder::root(self.source))
    }

    fn search<T>(&self, run: impl FnOnce(&Search<'_>) -> T) -> T {
        run(&Search { source: self.source, is_known: &|dir| self.known.contains(dir) })
    }

    fn listed(&self, warnings: &mut Vec<Warning>) -> Vec<Folder> {
        let (mut folders, mut seen) = (Vec::new(), HashSet::default());
        for (name, path) in self.config.listed.iter().filter(|(_, path)| seen.insert(path)) {
            if self.source.list(path).is_ok_and(|entries| !entries.is_empty()) {
                let name = slug(if name.is_empty() { path::file_name(path) } else { name });
                folders.push(Folder { name, path: path.clone() });
            } else {
                let message =
                    format!("its `discovery.repos` has {path}, which is missing or empty");
                warnings.push(Warning::new("missing-folder", CONFIG, message));
            }
        }
        make_names_unique(&mut folders);
        folders
    }

    fn children(&self, root: &str, warnings: &mut Vec<Warning>) -> Result<Vec<String>> {
        let mut paths = Vec::new();
        for entry in self.source.list(root)? {
            let path = path::join(root, &entry.name);
            let reason = match entry.kind {
                _ if entry.name.starts_with('.') => continue,
                _ if plaintext::walk::is_installed(&entry.name) => continue,
                _ if matches!(&*entry.name, "__MACOSX" | "__pycache__") => continue,
                EntryKind::Dir if entry.target.is_some_and(|to| path::is_within(root, &to)) => {
                    "it is a link that loops"
                }
                EntryKind::Dir => {
                    paths.push(path);
                    continue;
                }
                EntryKind::Skipped(reason) => reason,
                _ => continue,
            };
            if !self.config.excludes(&path) {
                warnings.push(Warning::skip("skipped", path, reason));
            }
        }
        Ok(paths)
    }

    /// The paths in `.gitmodules`. A submodule that is not checked out has no `.git`.
    fn submodules(&self) -> HashSet<String> {
        let limit = self.options.limits().note_bytes;
        let file = Text::read(self.source, ".gitmodules", limit, &mut Vec::new()).ok().flatten();
        let settings = file.iter().flat_map(|file| file.as_str().lines());
        let paths = settings
            .filter_map(|line| line.split_once('='))
            .filter(|(key, _)| key.trim() == "path");
        paths.filter_map(|(_, path)| path::normalize(path.trim().trim_matches('"')).ok()).collect()
    }

    /// Drops the worktrees, the folders that `exclude` matches, and those that git ignores: a
    /// teammate lacks them.
    ///
    /// A workspace of clones often ignores the very repos that it holds, so there a clone stays.
    /// Unless the folders `are_components`, so does a plain folder that is registered, or whose root
    /// is ignored as a whole.
    #[cfg(feature = "scan")]
    fn keep_in_scope(&self, paths: &mut Vec<String>, are_components: bool) {
        use plaintext::walk::{Reason, Scope};

        let whole = Scope::new(self.source, &self.options.read);
        let git = Scope::git_only(self.source, &self.options.read);
        let is_clone = |dir: &str| self.search(|search| search.is_clone(dir));
        let is_checkout = is_clone("");
        let is_left_out = |dir: &str| match git.why_left_out(dir) {
            Some(Reason::Ignored) if is_clone(dir) => !git.is_workspace(),
            Some(Reason::Ignored) => {
                let is_asked_for = self.registered.contains(dir)
                    || !is_checkout
                    || git.why_left_out(path::parent(dir)).is_some();
                are_components || !is_asked_for
            }
            reason => reason == Some(Reason::Worktree),
        };
        let only_holds_others = |dir: &str| {
            let entries = self.source.list(dir).unwrap_or_default();
            let mut children = entries.iter().map(|entry| path::join(dir, &entry.name));
            !entries.is_empty() && children.all(|child| is_clone(&child) && is_left_out(&child))
        };
        paths.retain(|dir| {
            !whole.is_excluded_at_or_above(dir)
                && (self.known.contains(dir) || !(is_left_out(dir) || only_holds_others(dir)))
        });
    }

    /// Drops the folders that a build made, and names the others.
    fn named(&self, mut paths: Vec<String>) -> Vec<Folder> {
        paths.sort_unstable();
        paths.dedup();
        paths.retain(|dir| self.known.contains(dir) || !self.is_generated(dir));
        let mut places = HashMap::<String, HashSet<&str>>::default();
        for dir in &paths {
            places.entry(slug(path::file_name(dir))).or_default().insert(path::parent(dir));
        }
        let folder = |dir: &String| {
            let mut name = slug(path::file_name(dir));
            // `apps/api` and `services/api` are told apart by where they are.
            if places[&name].len() > 1 {
                name = slug(&format!("{}-{name}", path::file_name(path::parent(dir))));
            }
            Folder { name, path: dir.clone() }
        };
        let mut folders: Vec<_> = paths.iter().map(folder).collect();
        make_names_unique(&mut folders);
        folders
    }

    fn is_generated(&self, dir: &str) -> bool {
        let holds = |mark| self.source.exists(&path::join(dir, mark)).unwrap_or(false);
        GENERATED_MARKS.into_iter().any(holds)
    }
}

/// The patterns of the workspace's members, if the last scan laid the registry out by components.
fn recorded_members(source: &dyn Source, options: &Options) -> Option<Vec<String>> {
    #[derive(Deserialize)]
    struct Record {
        members: Option<Vec<String>>,
    }
    let file = Text::read(source, STATE, options.limits().data_bytes, &mut Vec::new()).ok()??;
    let ours = conflict::sides(file.as_str()).map(|[ours, _]| ours);
    serde_json::from_str::<Record>(ours.as_deref().unwrap_or(file.as_str())).ok()?.members
}

/// A folder whose name is already valid keeps it, whatever sorts before it.
fn make_names_unique(folders: &mut [Folder]) {
    let mut taken = HashSet::default();
    let keeps = |f: &Folder| {
        !f.name.is_empty() && f.name == path::file_name(&f.path) && taken.insert(f.name.clone())
    };
    let kept: Vec<bool> = folders.iter().map(keeps).collect();
    let mut tried: HashMap<String, usize> = HashMap::default();
    for (folder, _) in folders.iter_mut().zip(kept).filter(|(_, is_kept)| !is_kept) {
        // Not `repo`: questions use that word, and a repo's name in a question decides the owner.
        let base = if folder.name.is_empty() { "unnamed".to_owned() } else { folder.name.clone() };
        let number = tried.entry(base.clone()).or_insert(1);
        folder.name.clone_from(&base);
        while !taken.insert(folder.name.clone()) {
            *number += 1;
            folder.name = format!("{base}-{number}");
        }
    }
}
