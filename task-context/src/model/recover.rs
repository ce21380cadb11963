//! Reading a task back from the note that set it aside, for a task that has no file of its own.

use super::attribution::{Transition, same_key, split_key};
use crate::{Context, Note, Step, Task};

/// The task `key` as the labelled `log` last saw it, unless it was completed or never started.
pub(crate) fn from_log(log: &[Note], key: &str) -> Option<Context> {
    let gave_up_key = |note: &Note| matches!(note.transition(), Some(Transition::Renamed { old, .. }) if same_key(old, key));
    let since = log.iter().rev().take_while(|note| !gave_up_key(note));
    let mut own = since.filter(|note| same_key(note.owner(), key));
    let (key, transition) = own.find_map(|note| Some((note.owner(), note.transition()?)))?;
    let mut work = Context::new();
    let mut task = Task { key: key.to_owned(), ..Task::default() };
    match transition {
        Transition::Completed(_) => return None,
        Transition::Renamed { .. } => {}
        Transition::Started(text) | Transition::Switched(text) => {
            title(text, key).clone_into(&mut task.title);
        }
        Transition::SetAside(mut text) => {
            // From the end, since the earlier fields are free text.
            let mut field = |label: &str| {
                let (rest, value) = text.rsplit_once(&format!("; {label}: ")).unwrap_or((text, ""));
                text = rest;
                value
            };
            work.progress.steps_pending = step_names(field("pending"), log);
            work.progress.steps_completed = step_names(field("completed"), log);
            work.current_step = step(field("step"));
            task.phase_note = field("phase note").to_owned();
            task.phase = field("phase").parse().ok();
            task.description = field("description").to_owned();
            title(text, key).clone_into(&mut task.title);
        }
    }
    work.current_task = Some(task);
    Some(work)
}

/// The title in `KEY - TITLE`, even where the key has a dash of its own.
pub(crate) fn title<'a>(text: &'a str, key: &str) -> &'a str {
    split_key(text.strip_prefix(key).unwrap_or(text)).1
}

/// Splits a list at its commas, except within a name that the log has in full.
fn step_names(mut list: &str, log: &[Note]) -> Vec<String> {
    let named = log.iter().filter_map(|note| note.note.split_once(" step: "));
    let with_comma: Vec<_> =
        named.map(|(_, name)| name).filter(|name| name.contains(", ")).collect();
    let mut names = Vec::new();
    while !list.is_empty() {
        let is_first = |name: &&str| {
            list.strip_prefix(*name).is_some_and(|rest| rest.is_empty() || rest.starts_with(", "))
        };
        let known = with_comma.iter().copied().find(is_first).map(str::len);
        let (name, rest) = list.split_at(known.or(list.find(", ")).unwrap_or(list.len()));
        names.push(name.to_owned());
        list = rest.strip_prefix(", ").unwrap_or(rest);
    }
    names
}

/// Reads `NAME (60%) - NOTES`.
fn step(text: &str) -> Option<Step> {
    text.match_indices("%)").find_map(|(at, end)| {
        let (name, percent) = text[..at].rsplit_once(" (")?;
        let progress = percent.parse().ok().filter(|percent| *percent <= 100)?;
        let notes = text[at + end.len()..].trim_start_matches([' ', ';']);
        let notes = notes.strip_prefix("- ").unwrap_or(notes).to_owned();
        Some(Step { progress, notes, ..Step::named(name.to_owned()) })
    })
}
