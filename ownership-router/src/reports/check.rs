//! The health of a registry.

use std::fmt;

use foldhash::{HashMap, HashSet};
use jiff::Timestamp;
use plaintext::{Warning, count, path};
use serde::Serialize;

use crate::ranking::declared::Item;
use crate::registry::current::Standing;
use crate::registry::layout::{HISTORY, PROFILES, REGISTRY};
use crate::registry::repo::name_and_remark;
use crate::reports::finding::{self, in_context_file};
use crate::{ContractKind, Error, EvidenceKind, Finding, Repo, Result, Router};

/// What [`Router::check`] found.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// How many repos are registered.
    pub repos: usize,
    /// The problems, by kind.
    pub findings: Vec<Finding>,
    #[serde(skip)]
    warnings: Vec<Warning>,
}

impl Router {
    /// Looks for dangling references, events that nobody emits, keywords that several repos claim,
    /// empty `owns`, unregistered or missing folders, stale entries and damaged tables.
    ///
    /// # Errors
    ///
    /// [`Error::NoRegistry`] if there is none to check. Others if the workspace cannot be listed, or
    /// its `config.json` is invalid.
    pub fn check(&self, now: Timestamp) -> Result<Report> {
        if !self.has_registry() {
            return Err(Error::NoRegistry);
        }
        let repos = self.registered();
        let (conflicts, mut warnings): (Vec<_>, Vec<_>) =
            self.warnings().iter().cloned().partition(|warning| warning.code == "conflict");
        let mut findings = Vec::from_iter(conflicts.into_iter().map(Finding::from));
        findings.extend(self.dangling_references());
        findings.extend(self.unemitted_events());
        findings.extend(self.shared_keywords());
        let without_keywords = repos.iter().filter(|repo| repo.owns.is_empty());
        findings.extend(without_keywords.map(|repo| finding::empty_owns(repo, "")));
        let folders = self.unregistered(&mut warnings)?;
        findings.extend(folders.iter().map(finding::unregistered));
        let (present, missing) = self.by_presence();
        findings.extend(missing.into_iter().map(|repo| {
            let message = format!(
                "`{}` is registered at {}, where the workspace has no folder",
                repo.name, repo.path
            );
            let remedy = "clone it there, or correct or remove its entry";
            Finding::new("missing-folder", REGISTRY, message, remedy)
        }));
        let stale = self.options().read.map(&present, |repo| self.staleness(repo, now))?;
        findings.extend(stale.into_iter().flatten());
        for (table, path) in self.tables().into_iter().zip([PROFILES, HISTORY, HISTORY]) {
            findings.extend(table.err().map(|error| Finding::of_error("damaged", path, &error)));
        }
        Ok(Report { repos: repos.len(), findings, warnings })
    }

    /// The findings of [`check`](Self::check), in the shape that all four engines share.
    ///
    /// # Errors
    ///
    /// As `check`.
    pub fn findings(&self, now: Timestamp) -> Result<Vec<Finding>> {
        Ok(self.check(now)?.findings)
    }

    fn dangling_references(&self) -> Vec<Finding> {
        let mut findings = Vec::new();
        for repo in self.repos() {
            for (key, names) in [("dependsOn", &repo.depends_on), ("providesTo", &repo.provides_to)]
            {
                for name in names.iter().filter(|name| self.id(name_and_remark(name).0).is_none()) {
                    let message = format!(
                        "`{}` has `{name}` in `{key}`, but no repo has that name",
                        repo.name
                    );
                    findings.push(in_context_file("dangling-reference", repo, message));
                }
            }
        }
        findings
    }

    fn unemitted_events(&self) -> impl Iterator<Item = Finding> {
        let links = self.contracts().links.iter();
        let unemitted =
            links.filter(|link| link.kind == ContractKind::Event && link.providers.is_empty());
        unemitted.flat_map(move |link| {
            link.consumers.iter().map(move |&id| {
                let repo = &self.repos()[id];
                let message =
                    format!("`{}` consumes `{}`, which no repo emits", repo.name, link.name);
                in_context_file("unemitted-event", repo, message)
            })
        })
    }

    fn shared_keywords(&self) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (_, items) in self.declared().exact.iter() {
            let owned: Vec<_> =
                items.iter().filter(|item| item.kind == EvidenceKind::Owns).collect();
            // A scan gives namesakes the same keyword, and nobody has to act on that.
            let is_a_persons = |item: &&Item| {
                let about = self.about(&self.repos()[item.repo as usize].name);
                about.is_none_or(|about| {
                    about.keywords.iter().all(|word| word != item.value(self.repos()))
                })
            };
            if let [first, _, ..] = owned[..]
                && owned.iter().any(is_a_persons)
            {
                let names: Vec<_> =
                    owned.iter().map(|item| &*self.repos()[item.repo as usize].name).collect();
                let message =
                    format!("`{}` is claimed by {}", first.value(self.repos()), names.join(", "));
                let remedy = "keep it in one repo's `owns`, or make each more specific";
                findings.push(Finding::new("shared-keyword", "", message, remedy));
            }
        }
        findings.sort_by(|a, b| a.message.cmp(&b.message));
        findings
    }

    /// The repos whose folders are there, and the others.
    fn by_presence(&self) -> (Vec<&Repo>, Vec<&Repo>) {
        let mut listed: HashMap<String, HashSet<String>> = HashMap::default();
        let is_expected = |repo: &&Repo| {
            self.about(&repo.name).is_none_or(|about| about.standing != Standing::NotCheckedOut)
        };
        self.registered().iter().filter(is_expected).partition(|repo| {
            repo.folder().is_some_and(|folder| {
                let siblings =
                    listed.entry(path::parent(&folder).to_owned()).or_insert_with_key(|parent| {
                        let entries = self.source().list(parent).unwrap_or_default().into_iter();
                        entries.filter(|entry| entry.is_dir()).map(|entry| entry.name).collect()
                    });
                folder.is_empty() || siblings.contains(path::file_name(&folder))
            })
        })
    }
}

impl Report {
    /// Whether nothing was found.
    pub fn is_healthy(&self) -> bool {
        self.findings.is_empty()
    }

    /// The problems that loading and checking met and passed over.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for finding in &self.findings {
            writeln!(f, "{finding}")?;
        }
        write!(f, "Checked {}: ", count(self.repos, "repo"))?;
        match self.findings.len() {
            0 => writeln!(f, "no problems."),
            problems => writeln!(f, "{}.", count(problems, "problem")),
        }
    }
}
