//! The task's part of the hook: learning which task is a conversation's own, resuming that one when
//! a session starts, and saving it at the end.

use std::time::Duration;

use anyhow::{Context, Result};
use jiff::Timestamp;
use plaintext::json;
use serde_json::Value;
use task_context::{Error, Event, Status, Tracker};

use crate::agent::seen::Seen;
use crate::project::{self, Project};
use crate::{output, task};

const TASK_TOKENS: usize = 600;

/// The conversation has updated this task by name.
const WORKED_ON: &str = "worked on ";
/// It was given this task at its start, or a prompt named it. That counts until it works on one.
const TOLD_OF: &str = "told of ";

/// What a session is told at its start: its own task, or else those that are open.
pub(super) fn resume(project: &Project, event: &Value) -> Result<String> {
    let (tracker, now) = tracker(project, Duration::from_secs(3))?;
    let open = match tracker.read() {
        Err(Error::NoContext) if tracker.check(now).is_ok() => {
            return Ok(
                "The tasks here were deleted. `orienteer task restore` brings them back.".into()
            );
        }
        Err(Error::NoContext) => return Ok(String::new()),
        Err(error) => return Ok(format!("The task context is unavailable: {error}")),
        Ok(snapshot) => snapshot.open_keys(),
    };
    let memory = Memory::of(project, event);
    if event["source"] == "clear" {
        memory.0.forget();
    }
    let Some(own) = memory.own_tracker(&tracker, &open) else {
        let mut list = tracker.list(now)?;
        list.tasks.retain(|task| task.here);
        return Ok(format!(
            "These tasks are open here, and none is known to be this conversation's:\n{list}\
             Name yours in each update (`task`, or --task KEY), or start another in parallel."
        ));
    };

    // The summary is worth having even where the start cannot be recorded.
    let resumed = (event["source"] != "compact")
        .then(|| own.resume(now).inspect_err(|error| output::error(error)).ok())
        .flatten();
    let snapshot = own.read()?;
    let handoff = snapshot.handoff(TASK_TOKENS, now);
    let key = snapshot.context().current_task.as_ref().map_or("", |task| &task.key);
    memory.set(TOLD_OF, key);
    let mut summary = match open.len() {
        0 | 1 => format!("Task context from .aid/context.json:\n{handoff}"),
        _ => format!(
            "This conversation's task is {}. Others are open, so name it in each update \
             (`task`, or --task KEY).\n{handoff}",
            plaintext::one_line(key)
        ),
    };
    if resumed.is_some_and(|resume| resume.status == Status::Stale) {
        summary +=
            "\nIt stays stale until an update, or the user's choice: continue, completed or fresh.";
    }
    Ok(summary)
}

pub(super) fn save(project: &Project, event: &Value) -> Result<()> {
    // All hooks of this event share a second and a half.
    let (tracker, now) = tracker(project, Duration::from_millis(700))?;
    let open = tracker.read().map(|snapshot| snapshot.open_keys()).unwrap_or_default();
    let Some(own) = Memory::of(project, event).own_tracker(&tracker, &open) else { return Ok(()) };
    match own.record(&Event::EndSession, now) {
        Ok(_) | Err(Error::NoContext) => Ok(()),
        Err(error) => Err(error).context("the final save failed"),
    }
}

/// Remembers the task that a prompt or a finished tool call names. Most name none, and cost no read.
pub(super) fn observe(project: &Project, event: &Value) {
    let (prompt, updated) = (event["prompt"].as_str(), keys_in_call(event));
    if prompt.is_none() && updated.is_empty() {
        return;
    }
    let Ok(snapshot) = task_context::Snapshot::load(project.disk.clone(), &Default::default())
    else {
        return;
    };
    let open = snapshot.open_keys();
    let memory = Memory::of(project, event);
    if let Some(key) = updated.iter().find_map(|word| find(&open, word)) {
        return memory.set(WORKED_ON, key);
    }
    let words =
        prompt.unwrap_or_default().split(|c: char| !c.is_alphanumeric() && !"-_./".contains(c));
    let mut named: Vec<_> =
        words.filter_map(|word| find(&open, word.trim_end_matches('.'))).collect();
    named.dedup();
    if let [key] = named[..] {
        memory.set(TOLD_OF, key);
    }
}

/// The words of a tool call that may be the key of the task that it updated, likeliest first.
fn keys_in_call(event: &Value) -> Vec<String> {
    let input = &event["tool_input"];
    if event["tool_response"]["isError"] == true {
        return Vec::new();
    }
    if event["tool_name"].as_str().is_some_and(|name| name.ends_with("update_task")) {
        let opens = input["action"] == "start" || input["action"] == "switch";
        let names = if opens { ["key", "task"] } else { ["task", "key"] };
        return names.iter().filter_map(|name| json::text(&input[name])).map(Into::into).collect();
    }
    let commands = input["command"].as_str().unwrap_or_default().rsplit([';', '&', '|', '\n']);
    commands.flat_map(keys_in_command).map(str::to_owned).collect()
}

fn keys_in_command(command: &str) -> Vec<&str> {
    let words = command.split(|c: char| c.is_whitespace() || c == '=');
    let words: Vec<_> = words.map(|word| word.trim_matches(['"', '\''])).collect();
    let after = |words: &[&str], names: &[&str]| {
        words.iter().position(|word| names.contains(word)).map(|at| at + 1)
    };
    let program =
        words.iter().position(|word| word.trim_end_matches(".exe").ends_with("orienteer"));
    let Some(first) = program.and_then(|at| Some(at + after(&words[at..], &["task"])?)) else {
        return Vec::new();
    };
    let named = after(&words, &["--task"]).or(after(&words, &["ORIENTEER_TASK"]));
    let verb = if named == Some(first + 1) { first + 2 } else { first };
    match words.get(verb) {
        None | Some(&("show" | "list" | "handoff")) => Vec::new(),
        Some(&("start" | "switch")) => words[verb + 1..].to_vec(),
        Some(_) => named.and_then(|at| words.get(at)).copied().into_iter().collect(),
    }
}

fn find<'a>(open: &'a [String], key: &str) -> Option<&'a str> {
    open.iter().map(String::as_str).find(|open| open.eq_ignore_ascii_case(key.trim()))
}

fn tracker(project: &Project, lock_timeout: Duration) -> Result<(Tracker, Timestamp)> {
    let now = project::now()?;
    Ok((task::tracker(project.disk.clone().lock_timeout(lock_timeout), &now), now.timestamp()))
}

/// A conversation's own task. It has a file of its own, since a compaction must not clear it.
struct Memory(Seen);

impl Memory {
    fn of(project: &Project, event: &Value) -> Self {
        let session = json::text(&event["session_id"]).filter(|session| !session.is_empty());
        let name = session.map(|session| format!("{session}\0task")).unwrap_or_default();
        Self(Seen::of(&name, project.disk.root()))
    }

    /// The tracker of the conversation's task, unless all open tasks may be other conversations'.
    fn own_tracker(&self, tracker: &Tracker, open: &[String]) -> Option<Tracker> {
        let worked_on = self.get(WORKED_ON);
        let candidates = [worked_on.clone(), task::default_task(), self.get(TOLD_OF)];
        let own = candidates.iter().flatten().find_map(|key| find(open, key));
        match (own, open) {
            (Some(key), [_, _, ..]) => Some(tracker.task(key)),
            (Some(_), _) | (None, []) => Some(tracker.clone()),
            // The task that it worked on is finished, so the one that is left is someone else's.
            (None, [_]) => worked_on.is_none().then(|| tracker.clone()),
            (None, _) => None,
        }
    }

    fn get(&self, how: &str) -> Option<String> {
        self.0.items().iter().find_map(|item| item.strip_prefix(how)).map(str::to_owned)
    }

    fn set(&self, how: &str, key: &str) {
        if key.is_empty() || self.get(how).is_some_and(|known| known == key) {
            return;
        }
        let mut items: Vec<_> =
            self.0.items().into_iter().filter(|item| !item.starts_with(how)).collect();
        items.push(format!("{how}{key}"));
        self.0.forget();
        self.0.add(&items);
    }
}
