//! Who owns a path, by CODEOWNERS and the catalog.

pub(crate) mod catalog;
pub mod codeowners;
pub(crate) mod lookup;
mod rule;

use std::collections::{HashMap, HashSet};
use std::fmt;

use plaintext::{Warning, one_line, path};
use serde::Serialize;

use self::lookup::Lookup;
pub use self::rule::OwnerRule;
use crate::registry::layout::{REGISTRY, upward};
use crate::{Repo, Result};

/// Who owns one path.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Ownership {
    /// The path, relative to the workspace.
    pub path: String,
    /// The repo that it is in.
    pub repo: Option<String>,
    /// Its owners, as their source writes them.
    pub owners: Vec<String>,
    /// The lines that decided: one, or one for each GitLab section.
    pub decided_by: Vec<OwnerRule>,
    /// The owner in the catalog, whether or not that decided.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub catalog: Option<OwnerRule>,
    #[serde(skip)]
    warnings: Vec<Warning>,
}

/// The repo that has a folder as its own.
pub(crate) type RepoAt<'a> = &'a dyn Fn(&str) -> Option<&'a Repo>;

pub(crate) fn of_each(
    paths: impl IntoIterator<Item = impl AsRef<str>>,
    repo_at: RepoAt<'_>,
    lookup: &mut Lookup<'_>,
) -> Result<Vec<Ownership>> {
    let (source, limits) = (lookup.source, *lookup.options.limits());
    let mut subfolders = HashMap::<String, HashSet<String>>::new();
    let mut is_folder = |path: &str| {
        let siblings = subfolders.entry(path::parent(path).to_owned()).or_insert_with_key(|dir| {
            let entries = source.list(dir).unwrap_or_default().into_iter();
            entries.filter(|entry| entry.is_dir()).map(|entry| entry.name).collect()
        });
        path.is_empty() || siblings.contains(path::file_name(path))
    };
    let mut answer = |written: &str| {
        let mut found = match limits.check_query(written).and_then(|()| path::normalize(written)) {
            Ok(_) if written.is_empty() => Ownership::default(),
            Ok(path) => {
                let is_folder = written.ends_with('/') || is_folder(&path);
                decide(path, is_folder, repo_at, lookup)?
            }
            Err(error) => {
                lookup.warnings.push(Warning::new("bad-path", "", error.to_string()));
                Ownership { path: written.to_owned(), ..Ownership::default() }
            }
        };
        found.warnings = std::mem::take(&mut lookup.warnings);
        Ok(found)
    };
    paths.into_iter().map(|path| answer(path.as_ref())).collect()
}

/// `path` is normalised.
pub(crate) fn decide(
    path: String,
    is_folder: bool,
    repo_at: RepoAt<'_>,
    lookup: &mut Lookup<'_>,
) -> Result<Ownership> {
    let dir = if is_folder { &path } else { path::parent(&path) };
    let repo = upward(dir).find_map(|dir| Some((dir, repo_at(dir)?)));
    let (folder, name) = repo.map_or(("", ""), |(folder, repo)| (folder, &repo.name));
    let slash = if is_folder { "/" } else { "" };
    let mut decided_by = lookup.codeowners(&[&path, slash].concat(), folder)?;
    let catalog = lookup.catalog_owner(dir, name);
    if decided_by.is_empty() {
        let registered = || {
            let owners: Vec<_> = repo?.1.teams().map(str::to_owned).collect();
            let file = REGISTRY.to_owned();
            (!owners.is_empty()).then(|| OwnerRule { file, owners, ..OwnerRule::default() })
        };
        decided_by.extend(catalog.clone().or_else(registered));
    }
    let mut seen = HashSet::new();
    let owners = decided_by.iter().flat_map(|rule| &rule.owners);
    Ok(Ownership {
        repo: repo.map(|(_, repo)| repo.name.clone()),
        owners: owners.filter(|owner| seen.insert(*owner)).cloned().collect(),
        path,
        decided_by,
        catalog,
        warnings: Vec::new(),
    })
}

impl Ownership {
    /// Problems met on the way. Among many paths, a file's problems come with the first that read it.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}

/// One line: the path, its owners, its repo and the deciding lines.
impl fmt::Display for Ownership {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = if self.path.is_empty() { "." } else { &self.path };
        let owners = if self.owners.is_empty() { "no owner".into() } else { self.owners.join(" ") };
        let repo = self.repo.iter().map(|repo| format!("repo {repo}"));
        let notes: Vec<_> = repo.chain(self.decided_by.iter().map(OwnerRule::to_string)).collect();
        let notes =
            if notes.is_empty() { String::new() } else { format!(" ({})", notes.join("; ")) };
        f.write_str(&one_line(&format!("{path}: {owners}{notes}")))
    }
}
