//! Who may see a file's text, which decides where that text may be copied or sent.

use super::git::GitRules;
use super::scope::Scope;
use crate::path::{self, steps};

/// Who has a file. Text may flow to a narrower audience, never to a wider one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(clippy::exhaustive_enums, reason = "each way out must say what it does with a new one")]
pub enum Audience {
    /// Git ignores it, or it lies outside the project.
    Private,
    /// `git add` would take it, but a clone does not have it.
    Untracked,
    /// Git tracks it. Where there is no git, or git tracks nothing yet, so is all that is not ignored.
    Shared,
}

impl Audience {
    /// Whether the text must stay out of files that git would track, and away from endpoints.
    pub fn is_private(self) -> bool {
        self == Self::Private
    }
}

impl Scope<'_> {
    /// Who has the file at `path`, or would have one written there.
    ///
    /// Git alone decides. A file that is read although git ignores it, as in `memory/`, is private.
    pub fn audience(&self, path: &str) -> Audience {
        let Some(full) = self.resolved(path).map(|path| self.full(&path)) else {
            return Audience::Private;
        };
        let git = self.unopened(path::parent(&full));
        match self.tracked(&git) {
            Some(tracked) if tracked.has(git.repo.inside(&full)) => Audience::Shared,
            _ if git.ignores(&full, false) => Audience::Private,
            Some(tracked) if !tracked.has_below("") => Audience::Shared,
            _ => Audience::Untracked,
        }
    }

    /// The tracked paths below `dir` that a sparse checkout leaves out, or that are marked
    /// `skip-worktree`. A whole folder may stand for its files, and then ends in `/`.
    pub fn not_checked_out(&self, dir: &str) -> Vec<String> {
        let full = self.full(dir);
        let git = self.unopened(&full);
        let (Some(tracked), inside) = (self.tracked(&git), git.repo.inside(&full)) else {
            return Vec::new();
        };
        let in_source = |file: &str| match file[inside.len()..].trim_start_matches('/') {
            "" => format!("{dir}/"),
            rest => path::join(dir, rest),
        };
        let mut skipped = Vec::from_iter(tracked.skipped_below(inside).map(in_source));
        if steps(path::parent(inside)).any(|above| tracked.has(&format!("{above}/"))) {
            skipped.push(format!("{dir}/"));
        }
        skipped
    }

    /// `path` with its symlinks followed, unless it leads out of the root.
    fn resolved(&self, path: &str) -> Option<String> {
        path::normalize(path).ok()?.split('/').try_fold(String::new(), |dir, name| {
            let step = path::join(&dir, name);
            match self.entry(&step) {
                Some(entry) if entry.is_file() || entry.is_dir() => entry.target.or(Some(step)),
                Some(_) => None,
                None => Some(step),
            }
        })
    }

    /// Git's rules in the project's folder `full`.
    fn unopened(&self, full: &str) -> GitRules {
        self.unopened.get(full, || {
            if full.is_empty() {
                // A repository of dotfiles above the project may ignore everything.
                let mut git = self.enter_git(GitRules::default(), "", true, true);
                git.open_root("");
                return git;
            }
            let outer = self.unopened(path::parent(full));
            let is_repo = self.holds(full, ".git");
            let is_ignored = outer.ignores(full, true) || path::file_name(full) == ".git";
            // The clones of a workspace have an audience of their own.
            let is_own = || {
                self.tracked(&outer).is_some_and(|tracked| tracked.has(outer.repo.inside(full)))
                    || (self.survey(&outer).is_workspace() && !self.is_worktree(full))
            };
            let is_repo = is_repo && (!is_ignored || is_own());
            let mut git = self.enter_git(outer.clone(), full, is_repo, true);
            git.is_ignored = is_ignored && !is_repo;
            git
        })
    }

    /// Whether the project is a workspace: it holds clones, and no code of its own. Only then do the
    /// clones that git ignores count.
    pub fn is_workspace(&self) -> bool {
        self.survey(&self.unopened("")).is_workspace()
    }
}
