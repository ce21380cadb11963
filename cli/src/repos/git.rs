//! Tickets from git's history, for repos that are clones of their own or folders of a larger one.

use std::collections::BTreeMap;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, bail};
use ownership_router::{Commit, Disk, Repo, Router, Ticket, Warning};
use plaintext::path;

/// The newest commits that are read for each repo. Older ones describe code that is gone.
const COMMITS_PER_REPO: usize = 1000;
const MOST_COMMITS: usize = 50_000;

pub(super) fn tickets(
    router: &Router,
    disk: &Disk,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Ticket>> {
    let mut clones: BTreeMap<String, Vec<&Repo>> = BTreeMap::new();
    for repo in router.repos() {
        let Some(mut folder) = repo.folder() else { continue };
        while !folder.is_empty() && !disk.root().join(&folder).join(".git").exists() {
            folder = path::parent(&folder).to_owned();
        }
        clones.entry(folder).or_default().push(repo);
    }
    let (mut tickets, mut commits, mut has_history) = (Vec::new(), Vec::new(), false);
    for (folder, repos) in clones {
        let only = match repos[..] {
            [repo] if repo.folder().as_ref() == Some(&folder) => Some(repo),
            _ => None,
        };
        let count = (COMMITS_PER_REPO * repos.len()).min(MOST_COMMITS);
        // `subfolder` refuses a link that leads out of the workspace.
        let log = match disk.subfolder(&folder) {
            Ok(clone) => log(clone.root(), count, only.is_none())?,
            Err(error) => Err(error.to_string()),
        };
        let log = match log {
            Ok(log) => log,
            Err(reason) => {
                let names: Vec<_> = repos.iter().take(5).map(|repo| &*repo.name).collect();
                let more = if repos.len() > names.len() { " and others" } else { "" };
                let message = format!("no history for {}{more}: {reason}", names.join(", "));
                warnings.push(Warning::new("no-history", folder, message));
                continue;
            }
        };
        has_history = true;
        for record in log.split('\u{1}').skip(1) {
            let mut fields = record.split('\0').map(|field| field.trim_start_matches('\n'));
            let subject = fields.next().unwrap_or_default();
            let files =
                fields.filter(|file| !file.is_empty()).map(|file| path::join(&folder, file));
            match only {
                Some(repo) => tickets.extend(Ticket::from_subject(subject, &repo.name)),
                None => commits.push(Commit::new(subject, files)),
            }
        }
    }
    if let (false, Some(first)) = (has_history, warnings.first()) {
        bail!("{}; clone the repos with their history, or learn from a file", first.message);
    }
    tickets.extend(router.tickets_from_commits(commits));
    Ok(tickets)
}

/// Git's log of `folder`, or why git has none. Not being able to run git is the outer error.
fn log(folder: &Path, count: usize, with_files: bool) -> Result<Result<String, String>> {
    let mut git = Command::new("git");
    git.arg("-C").arg(folder).args([
        "log",
        "-z",
        "--no-merges",
        "--format=%x01%s",
        "--encoding=UTF-8",
    ]);
    // A clone's own settings must not make git run a program or change its output.
    git.args(["--no-show-signature", "--no-ext-diff", "--no-textconv", "--no-color", "--no-notes"]);
    git.arg(format!("--max-count={count}"));
    if with_files {
        git.args(["--name-only", "--no-renames", "--relative"]);
    }
    // Inside a git hook these would point every call at the same repository.
    git.env_remove("GIT_DIR").env_remove("GIT_WORK_TREE").env("GIT_NO_LAZY_FETCH", "1");
    let output = git
        .stdin(Stdio::null())
        .output()
        .context("cannot run git; install it, or learn from a file")?;
    if !output.status.success() {
        let message = String::from_utf8_lossy(&output.stderr);
        return Ok(Err(message
            .lines()
            .next()
            .unwrap_or("git failed")
            .trim_start_matches("fatal: ")
            .to_owned()));
    }
    Ok(Ok(String::from_utf8_lossy(&output.stdout).into_owned()))
}
