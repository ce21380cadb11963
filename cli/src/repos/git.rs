//! Running git for `repos learn --git`.

use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};
use ownership_router::{Disk, GitLog, Router, Ticket, Warning};

pub(super) fn tickets(
    router: &Router,
    disk: &Disk,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Ticket>> {
    let (mut tickets, mut has_history) = (Vec::new(), false);
    for log in router.git_logs(|folder| disk.root().join(folder).join(".git").exists()) {
        let folder = disk.root().join(log.folder());
        // `subfolder` refuses a link that leads out of the workspace.
        let output = match disk.subfolder(log.folder()) {
            Ok(clone) => git(clone.root(), log.args())?,
            Err(error) => Err(error.to_string()),
        };
        let output = match output {
            Ok(output) => output,
            Err(reason) => {
                let message = format!("no history for {}: {reason}", names(&log));
                warnings.push(Warning::new("no-history", log.folder(), message));
                continue;
            }
        };
        has_history = true;
        tickets.extend(log.tickets(&output));
        let is_shallow = git(&folder, ["rev-parse", "--is-shallow-repository"].map(String::from))?;
        if is_shallow.is_ok_and(|answer| answer.starts_with(b"true")) {
            let message = format!(
                "the clone of {} is shallow, so there are few commits to learn from; \
                 run `git fetch --unshallow` in it, and learn again",
                names(&log)
            );
            warnings.push(Warning::new("shallow-clone", log.folder(), message));
        }
    }
    if let (false, Some(first)) = (has_history, warnings.first()) {
        bail!("{}\nWithout the history, learn from a file of tickets.", first.message);
    }
    if tickets.is_empty() && warnings.is_empty() {
        let message = "no commit describes a change to one repo alone; learn from a file";
        warnings.push(Warning::new("no-history", "", message));
    }
    Ok(tickets)
}

fn names(log: &GitLog<'_>) -> String {
    let names: Vec<_> = log.repos().iter().take(5).map(|repo| &*repo.name).collect();
    let more = if log.repos().len() > names.len() { " and others" } else { "" };
    names.join(", ") + more
}

/// What git prints in `folder`, or why it failed. Not being able to run git is the outer error.
fn git(folder: &Path, args: impl IntoIterator<Item = String>) -> Result<Result<Vec<u8>, String>> {
    let mut git = Command::new("git");
    git.arg("-C").arg(folder).args(args).stdin(Stdio::null());
    // Inside a git hook these would point every call at the same repository.
    git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env("GIT_NO_LAZY_FETCH", "1");
    let output = git.output().context("cannot run git; install it, or learn from a file")?;
    if output.status.success() {
        return Ok(Ok(output.stdout));
    }
    // Git's message is kept whole, since its later lines give the remedy.
    let message = String::from_utf8_lossy(&output.stderr);
    let words: Vec<_> = message.trim_start_matches("fatal: ").split_whitespace().collect();
    Ok(Err(if words.is_empty() { "git failed".to_owned() } else { words.join(" ") }))
}
