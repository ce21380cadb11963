//! Running git for `repos learn --git`.

use std::process::Command;

use anyhow::{Result, bail};
use ownership_router::{Disk, Git, GitLog, Router, Ticket, Warning};

pub(super) fn tickets(
    router: &Router,
    disk: &Disk,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Ticket>> {
    let (git, mut tickets, mut has_history) = (Git::new(Command::output), Vec::new(), false);
    for log in router.git_logs(|folder| disk.root().join(folder).join(".git").exists()) {
        let folder = disk.root().join(log.folder());
        // `subfolder` refuses a link that leads out of the workspace.
        let output = match disk.subfolder(log.folder()) {
            Ok(clone) => {
                git.output(clone.root(), &Vec::from_iter(log.args().iter().map(String::as_str)))
            }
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
        let is_shallow = git.output(&folder, &["rev-parse", "--is-shallow-repository"]);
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
