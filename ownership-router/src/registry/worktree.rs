//! Finding the same workspace in a git repository's main worktree.

use std::fs;
use std::path::{Path, PathBuf};

use plaintext::Disk;

/// The folder that holds the shared tickets of the workspace `root`, if `root` is in a linked worktree.
pub(crate) fn main_of(root: &Path) -> Option<Disk> {
    let root = root.canonicalize().ok()?;
    let top = root.ancestors().find(|folder| folder.join(".git").exists())?;
    let git_dir = follow(top, ".git", "gitdir:")?;
    // The repository must name this worktree too, so that a stray `.git` file grants nothing.
    if follow(&git_dir, "gitdir", "")? != top.join(".git") {
        return None;
    }
    let common = follow(&git_dir, "commondir", "")?;
    if !git_dir.starts_with(&common) {
        return None;
    }
    // A bare repository has no main worktree, and holds the tickets itself.
    let main = common.parent().filter(|_| common.ends_with(".git"));
    Disk::open(
        main.map_or(Some(common.clone()), |main| Some(main.join(root.strip_prefix(top).ok()?)))?,
    )
    .ok()
}

/// The path that one of git's one-line files holds after `prefix`.
fn follow(folder: &Path, file: &str, prefix: &str) -> Option<PathBuf> {
    let file = Some(folder.join(file)).filter(|file| file.is_file())?;
    folder.join(fs::read_to_string(file).ok()?.strip_prefix(prefix)?.trim()).canonicalize().ok()
}
