//! The repositories inside a project: which are its clones, and which are only copies of it.

use std::collections::VecDeque;

use super::conventions::{self, Place};
use super::git::{GitRules, Survey};
use super::scope::{Scope, sorted};
use crate::git::GitDirs;
use crate::{Entry, Text, path};

/// How many folders of an ignored one are looked at for clones. It may be a huge one of data.
const PROBED_AT_MOST: usize = 64;

impl Survey {
    /// A manifest beside several clones only ties them together. Beside one, it is a package's.
    pub(super) fn is_workspace(&self) -> bool {
        !self.has_code && self.clones > usize::from(self.has_manifest)
    }
}

impl Scope<'_> {
    /// Whether the ignored folder `full` is a clone that counts, or holds some.
    pub(super) fn counts_clones_in(&self, git: &GitRules, full: &str) -> bool {
        let counts = |survey: &Survey| {
            // Pages beside a single clone are more often a handbook than a workspace.
            survey.is_workspace() && (survey.clones > 1 || survey.has_registry)
        };
        git.repo.survey.get().is_none_or(counts)
            && self.clones_in(full) > 0
            && counts(self.survey(git))
    }

    /// What the repository of these rules holds. The search ends at the first file of code.
    pub(super) fn survey<'g>(&self, git: &'g GitRules) -> &'g Survey {
        git.repo.survey.get_or_init(|| {
            let top = &git.repo.dir;
            let mut survey = Survey::default();
            let mut ignored = Vec::new();
            let mut pending = VecDeque::from([(top.clone(), git.clone(), Place::default())]);
            while let Some((dir, git, place)) = pending.pop_front() {
                let entries = sorted(self.project.list(&dir).unwrap_or_default());
                let has = |name: &str| entries.iter().any(|entry| entry.name == name);
                let is_top = dir == *top;
                if has(".git") && !is_top {
                    survey.clones += usize::from(!self.is_worktree(&dir));
                    continue;
                }
                survey.has_registry |= has(".repo-orchestrator");
                let mut git = self.enter_git(git, &dir, is_top, has(".gitignore"));
                git.open_root(top);
                let place = place.enter(path::file_name(&dir), &entries);
                for entry in entries.iter().filter(|entry| entry.target.is_none()) {
                    let (full, name) = (path::join(&dir, &entry.name), &*entry.name);
                    if entry.is_dir() && place.omits(path::file_name(&dir), name).is_some() {
                    } else if git.ignores(&full, entry.is_dir()) {
                        ignored.extend(entry.is_dir().then_some(full));
                    } else if entry.is_dir() && !conventions::holds_chores(name) {
                        pending.push_back((full, git.clone(), place));
                    } else if conventions::is_manifest(name) && is_top {
                        survey.has_manifest = true;
                    } else if conventions::is_manifest(name) || conventions::is_code(name) {
                        return Survey { has_code: true, ..survey };
                    }
                }
            }
            survey.clones += ignored.iter().map(|dir| self.clones_in(dir)).sum::<usize>();
            survey
        })
    }

    /// 1 if the project's folder `full` is a clone, else how many of its folders are.
    fn clones_in(&self, full: &str) -> usize {
        let is_clone = |dir: &str| self.holds(dir, ".git") && !self.is_worktree(dir);
        if self.holds(full, ".git") {
            return usize::from(is_clone(full));
        }
        let entries = sorted(self.project.list(full).unwrap_or_default());
        let folders = entries.into_iter().filter(Entry::is_dir).take(PROBED_AT_MOST);
        folders.filter(|folder| is_clone(&path::join(full, &folder.name))).count()
    }

    /// Whether the project's folder `full` is a linked worktree of the project's repository, or of
    /// a clone in the project. That of a repository elsewhere is a clone like any other.
    pub(super) fn is_worktree(&self, full: &str) -> bool {
        let pointer = Text::read(self.project, &path::join(full, ".git"), 4096, &mut Vec::new());
        let pointer = pointer.ok().flatten().map(Text::into_string).unwrap_or_default();
        let Some((_, name)) = pointer.trim().rsplit_once("/worktrees/") else { return false };
        let is_ours = |root: &std::path::Path| {
            let dirs = GitDirs::at(&root.join(full)).filter(|dirs| dirs.own != dirs.common)?;
            let is_same = GitDirs::around(root).is_some_and(|ours| ours.common == dirs.common);
            Some(is_same || dirs.main().is_some_and(|main| main.starts_with(root)))
        };
        // The pointer is absolute, and leads astray once the project has been moved or copied.
        self.holds(".git/worktrees", name)
            || self.project.location().and_then(is_ours) == Some(true)
    }
}
