//! Where a repository and its worktrees are.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Tracked, config};
use crate::FileError;
use crate::path::slashed;

/// The folders of one worktree of a git repository. All are absolute, with symlinks resolved.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GitDirs {
    /// The folder that holds `.git`.
    pub top: PathBuf,
    /// This worktree's git folder, with its `HEAD` and its index.
    pub own: PathBuf,
    /// The git folder that all worktrees share, with the objects and the settings.
    pub common: PathBuf,
}

impl GitDirs {
    /// The folders of the nearest worktree at or above `folder`.
    pub fn around(folder: impl AsRef<Path>) -> Option<Self> {
        let folder = folder.as_ref().canonicalize().ok()?;
        Self::at(folder.ancestors().find(|above| above.join(".git").exists())?)
    }

    /// The folders of the worktree whose top is `top`.
    pub fn at(top: &Path) -> Option<Self> {
        let top = top.canonicalize().ok()?;
        let own = own_folder(&top)?;
        let common = follow(&own, "commondir", "").unwrap_or_else(|| own.clone());
        Some(Self { top, own, common })
    }

    /// Whether `git worktree add` made this worktree. The repository must name it too, so that a
    /// stray or copied `.git` file grants nothing.
    pub fn is_linked(&self) -> bool {
        self.own.parent() == Some(&self.common.join("worktrees"))
            && follow(&self.own, "gitdir", "") == Some(self.top.join(".git"))
    }

    /// The top of the main worktree. A bare repository has none.
    pub fn main(&self) -> Option<PathBuf> {
        // A submodule's git folder is not inside its worktree, and names it in its settings.
        let settings = config::entries(&read(&self.common, "config").unwrap_or_default());
        let setting = |name| settings.iter().rfind(|(key, _)| key == name).map(|(_, value)| value);
        if setting("core.bare").is_some_and(|value| config::is_true(value)) {
            return None;
        }
        let top = match setting("core.worktree") {
            _ if self.own == self.common => self.top.clone(),
            Some(top) => self.common.join(top).canonicalize().ok()?,
            None => self.common.parent()?.to_owned(),
        };
        (own_folder(&top)? == self.common).then_some(top)
    }

    /// The tops of the worktrees that exist, the main one first.
    pub fn worktrees(&self) -> Vec<PathBuf> {
        let records = fs::read_dir(self.common.join("worktrees")).into_iter().flatten().flatten();
        let mut linked = Vec::from_iter(records.filter_map(|record| {
            let top = follow(&record.path(), "gitdir", "")?.parent()?.to_owned();
            // The folder of a worktree that was deleted by hand may have been used again.
            (own_folder(&top)? == record.path().canonicalize().ok()?).then_some(top)
        }));
        linked.sort();
        self.main().into_iter().chain(linked).collect()
    }

    /// The folder `root` of this worktree, in each of the [`worktrees`](Self::worktrees) that has it.
    pub fn counterparts(&self, root: &Path) -> Vec<PathBuf> {
        let root = root.canonicalize().unwrap_or_default();
        let Ok(inside) = root.strip_prefix(&self.top) else { return Vec::new() };
        let folders = self.worktrees().into_iter().map(|top| top.iter().chain(inside).collect());
        folders.filter(|folder: &PathBuf| folder.is_dir()).collect()
    }

    /// What this worktree's index holds, by the path from its top.
    pub fn tracked(&self) -> Result<Tracked, FileError> {
        Tracked::read(&slashed(&self.own), |name| {
            let file = Some(self.own.join(name)).filter(|file| file.is_file());
            file.map(|file| fs::read(&file).map_err(|cause| FileError::io(slashed(&file), cause)))
                .transpose()
        })
    }

    /// Whether git tracks the file at this absolute path. Each call reads the index.
    pub fn tracks(&self, file: &Path) -> bool {
        let is_tracked = |inside| self.tracked().is_ok_and(|tracked| tracked.has(&slashed(inside)));
        file.strip_prefix(&self.top).is_ok_and(is_tracked)
    }
}

fn own_folder(top: &Path) -> Option<PathBuf> {
    let folder = || top.join(".git").canonicalize().ok().filter(|folder| folder.is_dir());
    follow(top, ".git", "gitdir:").or_else(folder)
}

/// The path that one of git's one-line files in `dir` holds after `label`, if it exists.
fn follow(dir: &Path, file: &str, label: &str) -> Option<PathBuf> {
    dir.join(read(dir, file)?.strip_prefix(label)?.trim()).canonicalize().ok()
}

fn read(dir: &Path, file: &str) -> Option<String> {
    // Opening a named pipe would wait for its writer.
    let file = Some(dir.join(file)).filter(|file| file.is_file())?;
    Some(String::from_utf8_lossy(&fs::read(file).ok()?).into_owned())
}
