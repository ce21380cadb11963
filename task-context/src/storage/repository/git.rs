//! Finding a git repository's worktrees from the files that git keeps for them.

use std::fs;
use std::path::{Path, PathBuf};

use plaintext::Disk;

use super::{Repository, Worktree};
use crate::model::format;

impl Repository {
    /// The git repository around the project in the folder `root`, if there is one.
    ///
    /// Calling this grants reading the same project in each other worktree, and writing to
    /// `.orienteer/` in the repository's common git folder. It runs no git and creates nothing.
    pub fn discover(root: impl AsRef<Path>) -> Option<Self> {
        let root = root.as_ref().canonicalize().ok()?;
        let top = root.ancestors().find(|folder| folder.join(".git").exists())?.to_owned();
        let git_dir = git_dir(&top)?;
        let common = follow(&git_dir, "commondir", "").unwrap_or_else(|| git_dir.clone());
        let shared = Disk::open(&common).ok().filter(|_| common.join("HEAD").is_file())?;

        // A repository may hold several projects, each with tasks of its own.
        let project = root.strip_prefix(&top).ok()?.to_owned();
        let id = format::fingerprint(project.as_os_str().as_encoded_bytes());
        let is_main = git_dir == common;
        let others = move || {
            let tops = worktrees(&common).into_iter().filter(|other| *other != top);
            let disks = tops.filter_map(|other| Disk::open(other.join(&project)).ok());
            disks.map(|disk| Worktree::new(disk.root().display().to_string(), disk)).collect()
        };
        let repository = Self::new(shared, root.display().to_string(), others);
        Some(Self { folder: format!("{}/{id}", repository.folder), is_main, ..repository })
    }
}

/// The top folders of the worktrees that exist, the main one first.
fn worktrees(common: &Path) -> Vec<PathBuf> {
    let records = fs::read_dir(common.join("worktrees")).into_iter().flatten().flatten();
    let mut linked: Vec<_> = records
        .filter_map(|record| {
            let top = follow(&record.path(), "gitdir", "")?.parent()?.to_owned();
            // The folder of a worktree that was deleted by hand may have been used again.
            (git_dir(&top)? == record.path().canonicalize().ok()?).then_some(top)
        })
        .collect();
    linked.sort();
    // A submodule's git folder is not inside its worktree, and names it in its configuration.
    let main = follow(common, "config", "worktree = ").or(common.parent().map(Path::to_owned));
    main.filter(|top| git_dir(top).is_some_and(|dir| dir == common))
        .into_iter()
        .chain(linked)
        .collect()
}

fn git_dir(top: &Path) -> Option<PathBuf> {
    follow(top, ".git", "gitdir: ").or_else(|| top.join(".git").canonicalize().ok())
}

/// The path after `prefix` in the `file` of `dir`, resolved from there, if it exists.
fn follow(dir: &Path, file: &str, prefix: &str) -> Option<PathBuf> {
    let file = Some(dir.join(file)).filter(|file| file.is_file())?;
    let text = fs::read_to_string(file).ok()?;
    let path = text.lines().find_map(|line| line.trim_start().strip_prefix(prefix))?;
    dir.join(path).canonicalize().ok()
}
