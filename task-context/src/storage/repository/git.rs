//! A git repository as a [`Repository`].

use std::path::Path;
use std::sync::Arc;

use plaintext::Disk;
use plaintext::git::GitDirs;

use super::{Repository, Worktree};
use crate::model::format;
use crate::storage::files;

impl Repository {
    /// The git repository around the project in the folder `root`, if there is one.
    ///
    /// Calling this grants reading git's index and the same project in each other worktree, and
    /// writing to `.orienteer/` in the common git folder. It runs no git and creates nothing.
    pub fn discover(root: impl AsRef<Path>) -> Option<Self> {
        let root = root.as_ref().canonicalize().ok()?;
        let git = GitDirs::around(&root).filter(|git| git.common.join("HEAD").is_file())?;
        let shared = Disk::open(&git.common).ok()?;
        // A repository may hold several projects, each with tasks of its own.
        let id =
            format::fingerprint(root.strip_prefix(&git.top).ok()?.as_os_str().as_encoded_bytes());
        let (name, is_main) = (root.display().to_string(), git.own == git.common);

        let (index, context) = (git.clone(), root.join(files::CONTEXT));
        // `.aid` may be a link, or a repository of its own.
        let is_committed = move || match context.canonicalize() {
            Ok(real) => GitDirs::around(&real).is_some_and(|git| git.tracks(&real)),
            Err(_) => index.tracks(&context),
        };
        let others = move || {
            let roots = git.counterparts(&root).into_iter();
            let disks = roots.filter_map(|other| Disk::open(other).ok());
            let disks = disks.filter(|disk| disk.root() != root);
            disks.map(|disk| Worktree::new(disk.root().display().to_string(), disk)).collect()
        };
        let repository = Self::new(shared, name, others);
        Some(Self {
            folder: format!("{}/{id}", repository.folder),
            is_main,
            is_committed: Some(Arc::new(is_committed)),
            ..repository
        })
    }
}
