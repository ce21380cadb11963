//! Merging what a scan found into the registry and the files beside it.

mod context;
mod entry;
mod folders;
mod merge;
pub(super) mod secrets;
mod state;
mod summary;

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};
use jiff::Timestamp;
use plaintext::{Changes, Limits, Source, Text, Warning, json};
use serde_json::{Value, json};

use super::findings::Finding;
use super::{RepoStatus, ScannedRepo};
use crate::registry::layout::REGISTRY;
use crate::{Repo, Result, registry};
use entry::{Draft, Files};
use merge::Fields;
use state::State;

/// The registry as a scan finds it.
pub(super) struct Registry<'a> {
    source: &'a dyn Source,
    limits: &'a Limits,
    text: Option<Text>,
    repos: Vec<Repo>,
    state: State,
    /// The repos that someone registered where discovery does not look.
    elsewhere: HashSet<String>,
}

impl<'a> Registry<'a> {
    pub(super) fn read(
        source: &'a dyn Source,
        limits: &'a Limits,
        warnings: &mut Vec<Warning>,
    ) -> Result<Self> {
        let file = registry::read(source, limits, warnings)?;
        let (text, repos) = file.map_or((None, Vec::new()), |file| (Some(file.text), file.repos));
        let state = State::read(source, limits, warnings)?;
        Ok(Self { source, limits, text, repos, state, elsewhere: HashSet::default() })
    }

    /// The patterns of the workspace's members, as the record of this scan will have them.
    pub(super) fn members(&self) -> Option<&[String]> {
        self.state.members.as_deref()
    }

    /// The result of a scan that changes nothing.
    pub(super) fn unchanged(self) -> Vec<ScannedRepo> {
        let scanned =
            |repo| ScannedRepo { status: RepoStatus::Unchanged, changed: Vec::new(), repo };
        self.repos.into_iter().map(scanned).collect()
    }

    /// Adds the writes to `changes`. The record of the scan goes last: until it is written, a scan
    /// that was cut short is simply made again.
    pub(super) fn merge(
        mut self,
        findings: &[Finding],
        now: Timestamp,
        changes: &mut Changes,
        warnings: &mut Vec<Warning>,
    ) -> Result<Vec<ScannedRepo>> {
        let now = Value::from(format!("{now:.0}"));
        let document = self.text.as_ref().map(|text| json::Document::parse(text, self.limits));
        let document = document.transpose()?;
        let empty = json!({"version": 1, "generatedAt": "", "repos": []});
        let old = document.as_ref().map_or(&empty, json::Document::value);
        let mut entries = json::list(&old["repos"]).to_vec();
        let positions = positions(&entries);
        let mut files = Files { source: self.source, limits: self.limits, changes, warnings };

        let mut unmatched: HashMap<_, _> =
            self.repos.drain(..).map(|r| (r.name.clone(), r)).collect();
        let mut drafts = Vec::new();
        for finding in findings {
            let name = &finding.repo.name;
            let (registered, record) = (unmatched.remove(name), self.state.repos.remove(name));
            let is_discovered = !self.elsewhere.contains(name);
            drafts.push(Draft::new(finding, registered, record, is_discovered, &mut files));
        }
        let mut dependents = HashMap::<String, BTreeSet<String>>::default();
        for draft in &drafts {
            for needed in json::strings(&draft.depends_on()) {
                dependents.entry(needed.into_owned()).or_default().insert(draft.old.name.clone());
            }
        }

        let (mut results, mut records) = (BTreeMap::new(), BTreeMap::new());
        for draft in drafts {
            let name = draft.old.name.clone();
            let known = positions.get(&name).copied();
            let before = known.and_then(|at| entries[at].as_object().cloned());
            let mut entry = before.clone().unwrap_or_else(|| merge::entry_of(&draft.old));
            let provides_to = dependents.remove(&name).into_iter().flatten().collect();
            let (mut repo, record) = draft.finish(&mut entry, provides_to, &mut files)?;
            let (status, changed) = compare(before.as_ref(), &entry);
            if status != RepoStatus::Unchanged {
                entry.insert("lastIndexed".into(), now.clone());
                repo.last_indexed = now.as_str().unwrap_or_default().to_owned();
            }
            let at = known.unwrap_or(entries.len());
            entries.splice(at..at + usize::from(known.is_some()), [entry.into()]);
            results.insert((false, at), ScannedRepo { status, changed, repo });
            records.insert(name, record);
        }

        let mut unmatched: Vec<_> = unmatched.into_values().collect();
        unmatched.sort_unstable_by(|a, b| a.name.cmp(&b.name));
        for mut repo in unmatched {
            let Some(&at) = positions.get(&repo.name) else { continue };
            let record = self.state.repos.remove(&repo.name);
            // With no repo left, the workspace is more likely not checked out than emptied.
            let is_removed = record.as_ref().is_some_and(|record| {
                !findings.is_empty() && files.remove_if_unedited(&repo, &entries[at], record)
            });
            if !is_removed {
                let message = format!(
                    "`{}` is kept as it is: {} is missing or excluded; correct its `path` or delete the entry",
                    repo.name, repo.path
                );
                files.warnings.push(Warning::new("missing-folder", REGISTRY, message));
                if let Some(mut record) = record {
                    files.redact_kept(&mut repo, &mut entries[at], &mut record)?;
                    records.insert(repo.name.clone(), record);
                }
            }
            let status = if is_removed { RepoStatus::Removed } else { RepoStatus::Unchanged };
            results.insert((is_removed, at), ScannedRepo { status, changed: Vec::new(), repo });
        }

        let kept =
            entries.into_iter().enumerate().filter(|(at, _)| !results.contains_key(&(true, *at)));
        let mut new = old.clone();
        new["repos"] = kept.map(|(_, entry)| entry).collect();
        if new != *old {
            new["version"] = old.get("version").cloned().unwrap_or(1.into());
            new["generatedAt"] = now;
            match (&self.text, &document) {
                (Some(text), Some(document)) => changes.edit(text, document.rewrite(&new))?,
                _ => changes.write(REGISTRY, None, json::pretty(&new)),
            }
        }
        self.state.write(&records, changes)?;
        Ok(results.into_values().collect())
    }
}

/// The first entry with each name.
fn positions(entries: &[Value]) -> HashMap<String, usize> {
    let named =
        |(at, entry): (usize, &Value)| Some((json::text(&entry["name"])?.trim().to_owned(), at));
    entries.iter().enumerate().rev().filter_map(named).collect()
}

fn compare(before: Option<&Fields>, after: &Fields) -> (RepoStatus, Vec<String>) {
    let Some(before) = before else { return (RepoStatus::Added, Vec::new()) };
    let keys = after.keys().chain(before.keys().filter(|key| !after.contains_key(*key)));
    let changed: Vec<_> = keys.filter(|key| before.get(*key) != after.get(*key)).cloned().collect();
    (if changed.is_empty() { RepoStatus::Unchanged } else { RepoStatus::Updated }, changed)
}
