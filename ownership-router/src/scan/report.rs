//! How a scan is shown.

use std::fmt;

use plaintext::{count, one_line};
use serde::ser::SerializeStruct;
use serde::{Serialize, Serializer};

use super::Scan;
use crate::Repo;

/// One repo after a scan.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ScannedRepo {
    /// What the scan does to its entry.
    pub status: RepoStatus,
    /// The keys of the entry that change, if it is updated.
    pub changed: Vec<String>,
    /// The entry.
    #[serde(flatten)]
    pub repo: Repo,
}

/// What a scan does to an entry of the registry.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum RepoStatus {
    /// It is new.
    Added,
    /// A fact changed, in it or in a repo that it is linked to, or a person edited it.
    Updated,
    /// It stays as it is.
    Unchanged,
    /// Its folder is gone or excluded, and nobody had edited it.
    Removed,
}

impl Serialize for Scan {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_struct("Scan", 3)?;
        object.serialize_field("changed", &!self.changes.is_empty())?;
        object.serialize_field("files", &self.changes.paths().collect::<Vec<_>>())?;
        object.serialize_field("repos", &self.repos)?;
        object.end()
    }
}

/// A line for each repo that changes, then the totals.
impl fmt::Display for Scan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let changing = || self.repos.iter().filter(|repo| repo.status != RepoStatus::Unchanged);
        let width = changing().map(|repo| repo.repo.name.len()).max().unwrap_or(0).min(40);
        for ScannedRepo { status, changed, repo } in changing() {
            let (verb, detail) = match status {
                RepoStatus::Added => ("added", contents(repo)),
                RepoStatus::Removed => ("removed", repo.path.clone()),
                _ => ("updated", changed.join(", ")),
            };
            let line = format!("{verb:8} {:width$}  {detail}", repo.name);
            writeln!(f, "{}", one_line(line.trim_end()))?;
        }
        let kept = self.repos.iter().filter(|repo| repo.status != RepoStatus::Removed);
        let (repos, files) = (count(kept.count(), "repo"), count(self.changes.len(), "file"));
        match self.is_applied {
            _ if self.changes.is_empty() => {
                write!(f, "Scanned {repos}: the registry is up to date.")
            }
            true => write!(f, "Scanned {repos}: changed {files} in .repo-orchestrator/."),
            false => {
                write!(f, "Scanned {repos}: {files} would change.")
            }
        }
    }
}

fn contents(repo: &Repo) -> String {
    let stack = repo.languages.iter().chain(&repo.frameworks).map(String::as_str);
    let counted = |number, noun| if number == 0 { String::new() } else { count(number, noun) };
    let mut parts = vec![
        stack.collect::<Vec<_>>().join(", "),
        counted(repo.endpoints.len(), "endpoint"),
        counted(repo.emits.len() + repo.consumes.len(), "event"),
    ];
    parts.extend(
        (!repo.depends_on.is_empty()).then(|| format!("needs {}", repo.depends_on.join(", "))),
    );
    parts.retain(|part| !part.is_empty());
    parts.join("; ")
}
