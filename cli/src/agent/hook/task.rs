//! The task's part of the hook: resuming it when a session starts, and saving it at the end.

use std::time::Duration;

use anyhow::{Context, Result};
use task_context::{Event, Status, Tracker};

use crate::output;
use crate::project::{self, Project};

const TASK_TOKENS: usize = 600;

fn tracker(project: &Project, lock_timeout: Duration) -> Result<(Tracker, jiff::Timestamp)> {
    let now = project::now()?;
    let options = task_context::Options::new().time_zone(now.time_zone().clone());
    Ok((Tracker::new(project.disk.clone().lock_timeout(lock_timeout), &options), now.timestamp()))
}

pub(super) fn resume(project: &Project, same_session: bool) -> Result<String> {
    let (tracker, now) = tracker(project, Duration::from_secs(3))?;
    // The summary is worth having even where the start cannot be recorded.
    let resumed = (!same_session)
        .then(|| tracker.resume(now).inspect_err(|error| output::error(error)).ok())
        .flatten();
    let snapshot = match tracker.read() {
        Err(task_context::Error::NoContext) => return Ok(String::new()),
        Err(error) => return Ok(format!("The task context is unavailable: {error}")),
        Ok(snapshot) => snapshot,
    };
    let mut summary =
        format!("Task context from .aid/context.json:\n{}", snapshot.handoff(TASK_TOKENS, now));
    if resumed.is_some_and(|resume| resume.status == Status::Stale) {
        summary +=
            "\nIt stays stale until an update, or the user's choice: continue, completed or fresh.";
    }
    Ok(summary)
}

pub(super) fn save(project: &Project) -> Result<()> {
    // All hooks of this event share a second and a half.
    let (tracker, now) = tracker(project, Duration::from_millis(700))?;
    match tracker.record(&Event::EndSession, now) {
        Ok(_) | Err(task_context::Error::NoContext) => Ok(()),
        Err(error) => Err(error).context("the final save failed"),
    }
}
