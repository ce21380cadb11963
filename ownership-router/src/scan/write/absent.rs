//! The repos that exist, but not on this machine. They and the links to them stay as they are.

use std::collections::BTreeSet;

use foldhash::HashSet;
use plaintext::git::GitDirs;
use plaintext::walk::Scope;
use plaintext::{Source, path};
use serde::Serialize;

use super::Registry;
use crate::owners::lookup::is_clone;
use crate::registry::layout::{REGISTRY, upward};
use crate::scan::findings::Finding;
use crate::scan::listing::{inside, is_read};
use crate::scan::profile::Profile;
use crate::{Options, Repo};

#[derive(Default, Serialize)]
pub(super) struct Absent {
    /// The repos that a sparse checkout leaves out, in whole or in part.
    pub(super) sparse: BTreeSet<String>,
    /// The clones that others have, and that were not made here.
    uncloned: BTreeSet<String>,
    /// Whether files that belong to no repo, such as CODEOWNERS, may be out of reach.
    lacks_shared_files: bool,
    pub(super) lacks_registry: bool,
}

impl Absent {
    pub(super) fn has(&self, repo: &str) -> bool {
        self.sparse.contains(repo) || self.uncloned.contains(repo)
    }

    pub(super) fn is_empty(&self) -> bool {
        self.sparse.is_empty() && self.uncloned.is_empty() && !self.lacks_shared_files
    }
}

impl Registry<'_> {
    pub(super) fn find_absent(&self, source: &dyn Source, options: &Options) -> Absent {
        let folders = || self.repos.iter().filter_map(|repo| Some((repo.folder()?, &repo.name)));
        let (folders, mut absent) = (foldhash::HashMap::from_iter(folders()), Absent::default());
        for left_out in Scope::new(source, &options.read).not_checked_out("") {
            let (is_folder, file) = (left_out.ends_with('/'), left_out.trim_end_matches('/'));
            let holder = upward(file).find_map(|dir| folders.get_key_value(dir));
            // People also set git's flag on a file that they have, to hide their edits to it.
            let is_there = || !is_folder && source.exists(file).unwrap_or(false);
            if holder.is_some_and(|(_, name)| absent.sparse.contains(*name)) && !is_folder
                || is_there()
            {
                continue;
            }
            absent.lacks_registry |= path::is_within(REGISTRY, file);
            match holder {
                Some((dir, name)) if is_folder || is_read(inside(dir, file)) => {
                    absent.sparse.insert((*name).clone());
                }
                Some(_) => {}
                None => absent.lacks_shared_files = true,
            }
            let held = folders.iter().filter(|(dir, _)| is_folder && path::is_within(dir, file));
            absent.sparse.extend(held.map(|(_, name)| (*name).clone()));
        }
        // CODEOWNERS may be at the top of a repository around the workspace, which was not granted.
        let is_below_top = |root| GitDirs::around(root).is_some_and(|git| git.top != root);
        absent.lacks_shared_files |=
            options.git_root.is_none() && source.location().is_some_and(is_below_top);
        // Only a registry under git reaches people who have other clones.
        if is_clone(source, "") || options.git_root.is_some() {
            let has_clones = folders.keys().any(|dir| !dir.is_empty() && is_clone(source, dir));
            for (dir, name) in &folders {
                let record = self.state.repos.get(*name);
                let was_clone = record.is_some_and(|record| record.profile.is_some())
                    || (has_clones && self.profiles.has(name));
                if was_clone && source.list(dir).is_ok_and(|entries| entries.is_empty()) {
                    absent.uncloned.insert((*name).clone());
                }
            }
        }
        absent
    }

    pub(in crate::scan) fn absent_folders(&self) -> Vec<String> {
        let absent = self.repos.iter().filter(|repo| self.absent.has(&repo.name));
        absent.filter_map(Repo::folder).collect()
    }

    pub(in crate::scan) fn not_checked_out(&self) -> HashSet<String> {
        self.absent.sparse.iter().cloned().collect()
    }

    /// Gives the findings what the last scan learned from files that are absent now.
    pub(in crate::scan) fn allow_for_the_absent(&mut self, findings: &mut Vec<(Finding, Profile)>) {
        if self.absent.is_empty() {
            return;
        }
        findings.retain(|(finding, _)| {
            let name = &finding.repo.name;
            let is_partial = finding.lacks_definition
                && self
                    .state
                    .found(name, "endpoints")
                    .any(|old| finding.repo.endpoints.iter().all(|new| *new != old));
            self.absent.sparse.extend(is_partial.then(|| name.clone()));
            !is_partial
        });
        for (Finding { repo, .. }, _) in findings {
            let needed = self.state.found(&repo.name, "dependsOn");
            repo.depends_on.extend(needed.filter(|name| self.absent.has(name)).map(String::from));
            repo.depends_on.sort_unstable();
            repo.depends_on.dedup();
            if self.absent.lacks_shared_files && repo.owner.team.is_none() {
                let owner = self.state.repos.get(&repo.name).and_then(|old| old.found.get("owner"));
                repo.owner.team = owner.and_then(|owner| owner["team"].as_str()).map(str::to_owned);
            }
        }
    }
}
