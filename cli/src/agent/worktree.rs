//! Following a session into another git worktree, which its server does not notice by itself.

use std::path::{Path, PathBuf};

use plaintext::git::GitDirs;

/// The argument in which the hook tells the server where the caller is. No schema has it.
pub(super) const CWD: &str = "cwd";

/// The folder `root` in each worktree of its repository.
pub(super) fn counterparts(root: &Path) -> Vec<PathBuf> {
    let found = GitDirs::around(root).zip(root.canonicalize().ok());
    found.map(|(git, root)| git.counterparts(&root)).unwrap_or_default()
}

/// The folder `root` in the worktree that holds `cwd`, if that is another of the same repository.
pub(super) fn follow(root: &Path, cwd: &Path) -> Option<PathBuf> {
    let (git, cwd) = (GitDirs::around(root)?, cwd.canonicalize().ok()?);
    // One worktree may lie inside another.
    let tops = git.worktrees().into_iter().filter(|top| cwd.starts_with(top));
    let top = tops.max_by_key(|top| top.as_os_str().len()).filter(|top| *top != git.top)?;
    let inside = root.canonicalize().ok()?.strip_prefix(&git.top).ok()?.to_owned();
    top.join(inside).canonicalize().ok()
}
