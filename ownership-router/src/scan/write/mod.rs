//! Merging what a scan found into the registry and the files beside it.

mod absent;
mod context;
mod entry;
mod folders;
mod mend;
mod merge;
mod profiles;
pub(super) mod secrets;
mod state;
mod summary;

use std::collections::{BTreeMap, BTreeSet};

use foldhash::{HashMap, HashSet};
use jiff::Timestamp;
use plaintext::{Changes, Limits, Source, Text, Warning, json};
use serde_json::{Value, json};

use super::findings::{Earlier, Finding};
use super::profile::Profile;
use super::report::{RepoStatus, ScannedRepo};
use crate::ranking::evidence::table::Table;
use crate::registry::layout::REGISTRY;
use crate::{Repo, Result, registry};
use absent::Absent;
use entry::{Draft, Files};
pub(super) use mend::Mended;
use merge::Fields;
use state::State;

/// The registry as a scan finds it.
pub(super) struct Registry<'a> {
    source: &'a dyn Source,
    limits: &'a Limits,
    text: Option<Text>,
    repos: Vec<Repo>,
    state: State,
    profiles: Table,
    /// The repos that someone registered where discovery does not look.
    elsewhere: HashSet<String>,
    absent: Absent,
}

impl<'a> Registry<'a> {
    pub(super) fn read(
        source: &'a dyn Source,
        limits: &'a Limits,
        warnings: &mut Vec<Warning>,
    ) -> Result<Self> {
        let file = registry::read(source, limits, warnings)?;
        let (text, repos) = file.map_or((None, Vec::new()), |file| (Some(file.text), file.repos));
        text.iter().try_for_each(Text::refuse_conflict_markers)?;
        let (state, profiles) =
            (State::read(source, limits, warnings)?, profiles::read(source, limits)?);
        let (elsewhere, absent) = Default::default();
        Ok(Self { source, limits, text, repos, state, profiles, elsewhere, absent })
    }

    /// What [`folders_to_scan`](Self::folders_to_scan) decided beside the folders.
    pub(super) fn layout(&self) -> impl serde::Serialize {
        (&self.state.members, &self.absent)
    }

    pub(super) fn earlier(&self, repo: &str) -> Earlier {
        let found = |key| self.state.found(repo, key).map(String::from).collect();
        Earlier { owns: found("owns"), languages: found("languages") }
    }

    /// Adds the writes to `changes`, and gives the repos and the profiles as they were stored. The
    /// record of the scan goes last: until it is written, a scan that was cut short is simply made again.
    pub(super) fn merge(
        mut self,
        findings: &[(Finding, Profile)],
        now: Option<Timestamp>,
        changes: &mut Changes,
        warnings: &mut Vec<Warning>,
    ) -> Result<(Vec<ScannedRepo>, Table)> {
        let (now, earlier) = (now.map(|now| format!("{now:.0}")), self.state.profile_hashes());
        let document = self.text.as_ref().map(|text| json::Document::parse(text, self.limits));
        let document = document.transpose()?;
        let empty = json!({"version": 1, "generatedAt": now, "repos": []});
        let old = document.as_ref().map_or(&empty, json::Document::value);
        let mut entries = json::list(&old["repos"]).to_vec();
        let positions = positions(&entries);
        let mut files = Files { source: self.source, limits: self.limits, changes, warnings };

        let mut unmatched: HashMap<_, _> =
            self.repos.drain(..).map(|r| (r.name.clone(), r)).collect();
        let mut drafts = Vec::new();
        for (finding, _) in findings {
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

        for repo in unmatched.values().filter(|repo| self.absent.has(&repo.name)) {
            for needed in &repo.depends_on {
                dependents.entry(needed.clone()).or_default().insert(repo.name.clone());
            }
        }

        let (mut results, mut records) = (BTreeMap::new(), BTreeMap::new());
        for draft in drafts {
            let name = draft.old.name.clone();
            let known = positions.get(&name).copied();
            let before = known.and_then(|at| entries[at].as_object().cloned());
            let mut entry = before.clone().unwrap_or_else(|| merge::entry_of(&draft.old));
            let provides_to = dependents.remove(&name).into_iter().flatten().collect();
            let fingerprint = draft.fingerprint();
            let (mut repo, record) = draft.finish(&mut entry, provides_to, &mut files)?;
            let (status, changed) = compare(before.as_ref(), &entry);
            // These follow the facts, so that an edit which changes none changes no line.
            if let Some(now) = now.as_ref().filter(|_| status != RepoStatus::Unchanged) {
                entry.insert("fingerprint".into(), fingerprint.clone().into());
                entry.insert("lastIndexed".into(), now.clone().into());
                (repo.fingerprint, repo.last_indexed) = (fingerprint, now.clone());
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
            let may_go = !findings.is_empty() && !self.absent.has(&repo.name);
            let is_removed = record.as_ref().is_some_and(|record| {
                may_go && files.remove_if_unedited(&repo, &entries[at], record)
            });
            if !is_removed {
                let message = format!(
                    "`{}` is kept as it is: {} is missing or excluded; correct its `path` or delete the entry",
                    repo.name, repo.path
                );
                let warning = Warning::new("missing-folder", REGISTRY, message);
                files
                    .warnings
                    .extend((!self.absent.sparse.contains(&repo.name)).then_some(warning));
                if let Some(mut record) = record {
                    files.redact_kept(&mut repo, &mut entries[at], &mut record)?;
                    records.insert(repo.name.clone(), record);
                }
            }
            let status = if is_removed { RepoStatus::Removed } else { RepoStatus::Unchanged };
            results.insert((is_removed, at), ScannedRepo { status, changed: Vec::new(), repo });
        }

        let mut places: Vec<_> = (0..entries.len()).collect();
        places.retain(|at| !results.contains_key(&(true, *at)));
        // Branches that each added an entry at the end of the list would conflict.
        let path = |at: &usize| entries[*at]["path"].as_str();
        if places.iter().filter(|at| **at < json::list(&old["repos"]).len()).is_sorted_by_key(path)
        {
            places.sort_by_key(path);
        }
        let mut new = old.clone();
        new["repos"] = places.iter().map(|&at| entries[at].clone()).collect();
        let mut repos: Vec<_> =
            places.iter().filter_map(|&at| results.remove(&(false, at))).collect();
        changes.extend(profiles::plan(
            self.source,
            self.limits,
            &self.profiles,
            &earlier,
            &repos,
            findings,
        )?);
        if new != *old {
            new["version"] = old.get("version").cloned().unwrap_or(1.into());
            new["generatedAt"] = old.get("generatedAt").cloned().unwrap_or(now.into());
            match (&self.text, &document) {
                (Some(text), Some(document)) => changes.edit(text, document.rewrite(&new))?,
                _ => changes.write(REGISTRY, None, json::pretty(&new)),
            }
        }
        self.state.write(&records, changes)?;
        repos.extend(results.into_values());
        Ok((repos, self.profiles))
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
