//! Who owns a path, by CODEOWNERS and the catalog.

pub(crate) mod catalog;
pub mod codeowners;
pub(crate) mod lookup;

use std::collections::{HashMap, HashSet};
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use plaintext::{Disk, Source, Warning, one_line, path};
use serde::Serialize;

use crate::registry::layout::REGISTRY;
use crate::registry::{self, discovery};
use crate::{Options, Repo, Result};
use lookup::Lookup;

/// Says which repo a path is in and which teams own it. It needs no registry.
///
/// Each call reads the files that it needs, once, so an answer is never stale.
///
/// ```
/// use ownership_router::{Memory, Options, Owners};
///
/// let files = Memory::new()
///     .with(".github/CODEOWNERS", "* @shop/all\n/kiln/ @shop/firing\n")
///     .with("kiln/README.md", "# Kiln");
/// let found = Owners::load(files, &Options::new())?.of("kiln/src/cone.rs")?;
/// assert_eq!(found.repo.as_deref(), Some("kiln"));
/// assert_eq!(found.owners, ["@shop/firing"]);
/// # Ok::<(), ownership_router::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Owners {
    source: Arc<dyn Source>,
    options: Options,
}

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

/// A line that names owners.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct OwnerRule {
    /// A CODEOWNERS file, a catalog file or the registry.
    pub file: String,
    /// The line, from 1. The registry has none.
    pub line: Option<usize>,
    /// The CODEOWNERS pattern that matched.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pattern: Option<String>,
    /// The GitLab section that the line is in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub section: Option<String>,
    /// The owners that it gives. None means that the path is unowned on purpose.
    pub owners: Vec<String>,
}

impl Owners {
    /// The owners in the workspace at `root`.
    pub fn open(root: impl AsRef<Path>) -> Result<Self> {
        Self::load(Disk::open(root)?, &Options::new())
    }

    /// The owners in any workspace.
    pub fn load(source: impl Source + 'static, options: &Options) -> Result<Self> {
        source.list("")?;
        Ok(Self { source: Arc::new(source), options: options.clone() })
    }

    /// Who owns `path`, a file or folder relative to the workspace. It need not exist.
    ///
    /// CODEOWNERS decides if a line matches; otherwise the nearest catalog file; otherwise the
    /// repo's team in the registry.
    pub fn of(&self, path: &str) -> Result<Ownership> {
        self.checked(path)?;
        Ok(self.of_each([path])?.pop().unwrap_or_default())
    }

    /// [`of`](Self::of) for many paths. A path that leaves the workspace has no owner and a warning.
    pub fn of_each(
        &self,
        paths: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Vec<Ownership>> {
        let mut lookup = Lookup::new(&self.source, &self.options);
        let repos = self.repos_by_folder(&mut lookup.warnings)?;
        let mut subfolders = HashMap::new();
        let mut answer = |written: &str| {
            let mut found = match self.checked(written) {
                Ok(_) if written.is_empty() => Ownership::default(),
                Ok(path) => {
                    let is_folder =
                        written.ends_with('/') || self.is_folder(&path, &mut subfolders);
                    decide(path, is_folder, &repos, &mut lookup)?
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

    fn checked(&self, path: &str) -> Result<String> {
        self.options.limits().check_query(path)?;
        Ok(path::normalize(path)?)
    }

    fn is_folder(&self, path: &str, subfolders: &mut HashMap<String, HashSet<String>>) -> bool {
        let siblings = subfolders.entry(path::parent(path).to_owned()).or_insert_with_key(|dir| {
            let entries = self.source.list(dir).unwrap_or_default().into_iter();
            entries.filter(|entry| entry.is_dir()).map(|entry| entry.name).collect()
        });
        path.is_empty() || siblings.contains(path::file_name(path))
    }

    /// The registered repos, and those that a scan would add.
    fn repos_by_folder(&self, warnings: &mut Vec<Warning>) -> Result<HashMap<String, Repo>> {
        let limits = self.options.limits();
        let registry = registry::read(&self.source, limits, warnings)?;
        let repos = registry.map(|file| file.repos).unwrap_or_default();
        let others = discovery::unregistered(&self.source, &repos, &self.options, warnings)?;
        let others = others.into_iter().map(|folder| (folder.path, Repo::new(&folder.name)));
        let registered = repos.into_iter().rev().filter_map(|repo| Some((repo.folder()?, repo)));
        Ok(others.chain(registered).collect())
    }
}

fn decide(
    path: String,
    is_folder: bool,
    repos: &HashMap<String, Repo>,
    lookup: &mut Lookup<'_>,
) -> Result<Ownership> {
    let dir = if is_folder { &path } else { path::parent(&path) };
    let repo = lookup::upward(dir).find_map(|dir| repos.get_key_value(dir));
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

/// Where the line is, and its pattern.
impl fmt::Display for OwnerRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&one_line(&self.file))?;
        self.line.iter().try_for_each(|line| write!(f, ":{line}"))?;
        self.section.iter().try_for_each(|section| write!(f, " [{}]", one_line(section)))?;
        self.pattern.iter().try_for_each(|pattern| write!(f, " {}", one_line(pattern)))
    }
}
