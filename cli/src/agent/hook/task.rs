//! The task's part of the hook: learning which task is an agent's own, and telling it where that stands.

use std::time::Duration;

use anyhow::{Context, Result};
use jiff::Timestamp;
use plaintext::one_line;
use task_context::{Error, Event, Status, Tracker};

use super::event::Cause;
use super::memory::{Agent, Memory};
use crate::project::{self, Project};
use crate::{output, task};

const TASK_TOKENS: usize = 600;
/// A subagent's own work is in its prompt, and its parent's task only the background.
const PARENT_TASK_TOKENS: usize = 250;
const FILES_NAMED: usize = 15;

const DELETED: &str = "The tasks that were here are gone. If that was a mistake, as by `git clean`, \
    `orienteer task restore` brings them back.";

/// What an agent is told at its start: its own task, or else those that are open.
pub(super) fn resume(
    project: &Project,
    memory: &mut Memory,
    id: &str,
    cause: Cause,
) -> Result<String> {
    let (tracker, now) = tracker(project, Duration::from_secs(3))?;
    let open = match tracker.read() {
        Err(Error::NoContext) if tracker.is_deleted() => {
            return Ok(DELETED.into());
        }
        Err(Error::NoContext) => return Ok(String::new()),
        Err(error) => return Ok(format!("The task context is unavailable: {error}")),
        Ok(snapshot) => snapshot.open_keys(),
    };
    let Some(own) = own_tracker(memory.agent(id), &tracker, &open) else {
        return unclaimed(&tracker, now);
    };

    // The summary is worth having even where the start cannot be recorded.
    let resumed = (cause != Cause::Compacted)
        .then(|| own.resume(now).inspect_err(|error| output::error(error)).ok())
        .flatten();
    let snapshot = own.read()?;
    let handoff = snapshot.handoff(TASK_TOKENS, now);
    let key = snapshot.context().current_task.as_ref().map_or("", |task| &task.key);
    if !key.is_empty() {
        memory.agent(id).told_of = Some(key.to_owned());
    }
    let mut summary = match open.len() {
        0 | 1 => format!("Task context from .aid/context.json:\n{handoff}"),
        _ => format!(
            "This conversation's task is {}. Others are open, so name it in each update \
             (`task`, or --task KEY).\n{handoff}",
            one_line(key)
        ),
    };
    if resumed.is_some_and(|resume| resume.status == Status::Stale) {
        summary +=
            "\nIt stays stale until an update, or the user's choice: continue, completed or fresh.";
    }
    if let Some(files) = memory.edited.get(key).filter(|_| !key.is_empty()) {
        let earlier = files.len().saturating_sub(FILES_NAMED);
        let more = if earlier > 0 { format!(", and {earlier} earlier") } else { String::new() };
        summary +=
            &format!("\nFiles edited for it: {}{more}", one_line(&files[earlier..].join(", ")));
    }
    Ok(summary)
}

/// What a subagent is told of the tasks at its start. It records nothing.
pub(super) fn of_parent(project: &Project, parent: &Agent) -> Result<String> {
    let ((tracker, now), open) = (tracker(project, Duration::ZERO)?, open_keys(project));
    match own_tracker(parent, &tracker, &open) {
        _ if open.is_empty() => Ok(String::new()),
        None => unclaimed(&tracker, now),
        Some(own) => Ok(format!(
            "The agent that started you has this task. In an update, name the task that you mean \
             (`task`, or --task KEY).\n{}",
            own.read()?.summary(PARENT_TASK_TOKENS, now)
        )),
    }
}

/// What an agent is told in a worktree that its session did not start in.
pub(super) fn elsewhere(project: &Project) -> Result<String> {
    let (tracker, now) = tracker(project, Duration::ZERO)?;
    let list = tracker.list(now)?;
    if list.tasks.iter().all(|task| task.here) {
        return Ok(String::new());
    }
    Ok(format!(
        "Orienteer now works in {}, which has its own tasks. To update one that is open in another \
         worktree, name that folder (`root`, or --root DIR).\n{list}",
        one_line(&project.disk.root().to_string_lossy())
    ))
}

pub(super) fn save(project: &Project, agent: &Agent) -> Result<()> {
    // All hooks of this event share a second and a half.
    let (tracker, now) = tracker(project, Duration::from_millis(700))?;
    let Some(own) = own_tracker(agent, &tracker, &open_keys(project)) else { return Ok(()) };
    match own.record(&Event::EndSession, now) {
        Ok(_) | Err(Error::NoContext) => Ok(()),
        Err(error) => Err(error).context("the final save failed"),
    }
}

/// Remembers the open task that a prompt names, unless it names several.
pub(super) fn observe_prompt(project: &Project, agent: &mut Agent, prompt: &str) {
    let open = open_keys(project);
    let words = prompt.split(|c: char| !c.is_alphanumeric() && !"-_./".contains(c));
    let mut named: Vec<_> =
        words.filter_map(|word| find(&open, word.trim_end_matches('.'))).collect();
    named.dedup();
    if let [key] = named[..] {
        agent.told_of = Some(key.to_owned());
    }
}

/// Remembers the task that a call has updated, or the files that it has edited for the agent's task.
pub(super) fn observe_call(
    project: &Project,
    memory: &mut Memory,
    id: &str,
    keys: &[String],
    edited: Vec<String>,
) {
    // Most calls do neither, and cost no read.
    if keys.is_empty() && edited.is_empty() {
        return;
    }
    let open = open_keys(project);
    if let Some(key) = keys.iter().find_map(|word| find(&open, word)) {
        memory.agent(id).worked_on = Some(key.to_owned());
    }
    // A subagent without a task of its own works for its parent's.
    let key = own_key(memory.agent(id), &open).or_else(|| own_key(memory.parent(), &open));
    let unclaimed = memory.edited.remove("").unwrap_or_default();
    for file in unclaimed.into_iter().chain(edited) {
        let files = memory.edited.entry(key.unwrap_or_default().to_owned()).or_default();
        files.retain(|known| *known != file);
        files.push(file);
    }
}

fn unclaimed(tracker: &Tracker, now: Timestamp) -> Result<String> {
    let mut list = tracker.list(now)?;
    list.tasks.retain(|task| task.here);
    Ok(format!(
        "These tasks are open here, and none is known to be this conversation's:\n{list}\
         Name yours in each update (`task`, or --task KEY), or start another in parallel."
    ))
}

/// The agent's task among the `open` ones, unless all of them may be others'.
fn own_key<'a>(agent: &Agent, open: &'a [String]) -> Option<&'a str> {
    let candidates = [agent.worked_on.clone(), task::default_task(), agent.told_of.clone()];
    candidates.iter().flatten().find_map(|key| find(open, key)).or(match open {
        // If the task that it worked on is finished, the one that is left is someone else's.
        [only] if agent.worked_on.is_none() => Some(only),
        _ => None,
    })
}

fn own_tracker(agent: &Agent, tracker: &Tracker, open: &[String]) -> Option<Tracker> {
    match (own_key(agent, open), open) {
        (Some(key), [_, _, ..]) => Some(tracker.task(key)),
        (Some(_), _) | (None, []) => Some(tracker.clone()),
        (None, _) => None,
    }
}

fn open_keys(project: &Project) -> Vec<String> {
    let snapshot = task_context::Snapshot::load(project.disk.clone(), &Default::default());
    snapshot.map(|snapshot| snapshot.open_keys()).unwrap_or_default()
}

fn find<'a>(open: &'a [String], key: &str) -> Option<&'a str> {
    open.iter().map(String::as_str).find(|open| open.eq_ignore_ascii_case(key.trim()))
}

fn tracker(project: &Project, lock_timeout: Duration) -> Result<(Tracker, Timestamp)> {
    let now = project::now()?;
    Ok((task::tracker(project.disk.clone().lock_timeout(lock_timeout), &now), now.timestamp()))
}
