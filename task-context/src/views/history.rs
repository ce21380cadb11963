//! The tasks so far. They are read from the log, so those that other tools recorded count too.

use std::collections::HashMap;

use serde::Serialize;

use crate::model::apply::{COMPLETED, RENAMED, SET_ASIDE, STARTED};
use crate::{Context, Note, Task};

/// A task of the tasks view.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TaskSummary {
    /// Its id.
    pub key: String,
    /// Its name, which is empty if the log does not have it.
    pub title: String,
    /// What became of it.
    pub status: TaskStatus,
    /// When it was first started.
    pub started: Option<String>,
    /// When it was completed.
    pub completed: Option<String>,
}

/// What became of a task.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum TaskStatus {
    /// It was completed.
    Done,
    /// It was started, and is neither completed nor current.
    SetAside,
    /// It is in progress.
    Current,
    /// A file of the older shape names it as the next one.
    Next,
}

pub(super) fn tasks(context: &Context, log: &[Note]) -> Vec<TaskSummary> {
    let mut history = History::default();
    if let Some(task) = context.older_task("previous") {
        history.named(&task).status = TaskStatus::Done;
    }
    if let Some(task) = context.older_task("current") {
        history.named(&task);
    }
    for Note { note, timestamp, .. } in log {
        if let Some(key) = note.strip_prefix(COMPLETED) {
            let task = history.described(key);
            (task.status, task.completed) = (TaskStatus::Done, timestamp.clone());
        } else if let Some(described) = note.strip_prefix(STARTED) {
            let task = history.described(described);
            (task.status, task.completed) = (TaskStatus::SetAside, None);
            task.started = task.started.take().or_else(|| timestamp.clone());
        } else if let Some(described) = note.strip_prefix(SET_ASIDE) {
            history.described(described.split("; ").next().unwrap_or(described));
        } else if let Some((old, new)) =
            note.strip_prefix(RENAMED).and_then(|keys| keys.split_once(" -> "))
        {
            history.rename(old, new);
        }
    }
    if let Some(current) = &context.current_task {
        let task = history.named(current);
        (task.status, task.completed) = (TaskStatus::Current, None);
    }
    if let Some(next) = context.older_task("next")
        && !history.places.contains_key(next.name())
    {
        history.named(&next).status = TaskStatus::Next;
    }
    history.tasks
}

#[derive(Default)]
struct History {
    tasks: Vec<TaskSummary>,
    places: HashMap<String, usize>,
}

impl History {
    fn named(&mut self, task: &Task) -> &mut TaskSummary {
        let past = self.described(task.name());
        past.title.clone_from(&task.title);
        past
    }

    fn rename(&mut self, old: &str, new: &str) {
        if !self.places.contains_key(new)
            && let Some(place) = self.places.remove(old)
        {
            self.places.insert(new.to_owned(), place);
            new.clone_into(&mut self.tasks[place].key);
        }
    }

    /// The task of `KEY` or `KEY - TITLE`.
    fn described(&mut self, text: &str) -> &mut TaskSummary {
        let (key, title) = text.split_once(" - ").unwrap_or((text, ""));
        let place = *self.places.entry(key.to_owned()).or_insert(self.tasks.len());
        if place == self.tasks.len() {
            self.tasks.push(TaskSummary {
                key: key.to_owned(),
                title: title.to_owned(),
                status: TaskStatus::SetAside,
                started: None,
                completed: None,
            });
        }
        &mut self.tasks[place]
    }
}
