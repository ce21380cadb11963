//! `task merge`, the git merge driver.

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};

use super::Session;
use crate::output::Outcome;
use crate::project::read_input;

impl Session<'_> {
    pub(super) fn merge(&self, base: &Path, ours: &Path, theirs: &Path) -> Result<Outcome> {
        // The merge decodes the bytes itself, and gives the same warnings.
        let read = |path| read_input(path, &mut Vec::new());
        let is_swapped = is_rebasing() || is_stashed(theirs);
        let (mine, other) = if is_swapped { (theirs, ours) } else { (ours, theirs) };
        let (base, mine, other) = (read(base)?, read(mine)?, read(other)?);
        let merged = task_context::merge(base.bytes(), mine.bytes(), other.bytes(), &self.options)?;
        replace(ours, merged.bytes())
            .with_context(|| format!("cannot write {}", ours.display()))?;
        let text = format!("{merged}Wrote {}", ours.display());
        self.out.show_as(&merged, text, merged.warnings())?;
        Ok(Outcome::Done)
    }
}

/// Whether git is replaying the user's commits on another branch, which it then calls ours.
fn is_rebasing() -> bool {
    let path = |name| git(&["rev-parse", "--git-path", name]).unwrap_or_default();
    match fs::read_to_string(path("rebase-merge/done")) {
        // A merge commit that is made again has the user's branch as ours, like any merge.
        Ok(done) => !done.lines().last().is_some_and(|step| step.starts_with('m')),
        // `git am` uses this folder too, for patches that are not the user's.
        Err(_) => Path::new(&path("rebase-apply/rebasing")).exists(),
    }
}

/// Whether `file` holds the user's stashed changes, which git calls theirs when it applies them.
fn is_stashed(file: &Path) -> bool {
    let Some(blob) = git(&["hash-object", "--no-filters", "--", &file.to_string_lossy()]) else {
        return false;
    };
    let stashes = git(&["rev-list", "--walk-reflogs", "refs/stash", "--"]).unwrap_or_default();
    stashes.lines().chain(["MERGE_AUTOSTASH"]).any(|stash| {
        // Each line is `:MODE MODE OLD NEW STATUS PATH`.
        let changes = git(&["diff-tree", "-r", &format!("{stash}^"), stash, "--"]);
        changes.unwrap_or_default().lines().any(|line| line.split(' ').nth(3) == Some(&blob))
    })
}

/// What git prints, if it is there and succeeds.
fn git(args: &[&str]) -> Option<String> {
    let output = Command::new("git").args(args).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim_end().to_owned())
}

/// Replaces a file at once. Git's files need not be in a project, so no project's lock applies.
fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let path = path.canonicalize()?;
    let mut sibling = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    sibling.write_all(bytes)?;
    sibling.as_file().set_permissions(fs::metadata(&path)?.permissions())?;
    sibling.as_file().sync_all()?;
    sibling.persist(&path)?;
    Ok(())
}
