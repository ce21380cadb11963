//! The tasks so far. They are read from the log, so those that other tools recorded count too.

use std::collections::HashMap;

use serde::Serialize;

use crate::model::attribution::Transition;
use crate::model::recover::title;
use crate::model::tasks::Tasks;
use crate::{Note, Task};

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
    /// It was started, and is neither completed nor open.
    SetAside,
    /// It is in progress.
    Current,
    /// A file of the older shape names it as the next one.
    Next,
    /// It is in progress beside the current one.
    Open,
}

/// The tasks of the labelled `log`, and the open ones.
pub(super) fn tasks(tasks: &Tasks, log: &[Note]) -> Vec<TaskSummary> {
    let mut history = History::default();
    if let Some(task) = tasks.main.older_task("previous") {
        history.named(&task).status = TaskStatus::Done;
    }
    if let Some(task) = tasks.main.older_task("current") {
        history.named(&task);
    }
    for note in log {
        let key = note.owner();
        match note.transition() {
            Some(Transition::Completed(text)) => {
                let task = history.entry(key, title(text, key));
                (task.status, task.completed) = (TaskStatus::Done, note.timestamp.clone());
            }
            Some(Transition::Started(text) | Transition::Switched(text)) => {
                let task = history.entry(key, title(text, key));
                (task.status, task.completed) = (TaskStatus::SetAside, None);
                task.started = task.started.take().or_else(|| note.timestamp.clone());
            }
            Some(Transition::SetAside(text)) => {
                history.entry(key, title(text, key).split("; ").next().unwrap_or_default());
            }
            Some(Transition::Renamed { old, new }) => history.rename(old, new),
            None => {}
        }
    }
    for (place, context) in tasks.open() {
        if let Some(open) = &context.current_task {
            let task = history.named(open);
            task.status = if place.is_none() { TaskStatus::Current } else { TaskStatus::Open };
            task.completed = None;
        }
    }
    if let Some(next) = tasks.main.older_task("next")
        && !history.places.contains_key(&next.name().to_ascii_lowercase())
    {
        history.named(&next).status = TaskStatus::Next;
    }
    history.tasks
}

#[derive(Default)]
struct History {
    tasks: Vec<TaskSummary>,
    /// The position of each task, by its key in lower case.
    places: HashMap<String, usize>,
}

impl History {
    fn named(&mut self, task: &Task) -> &mut TaskSummary {
        let past = self.entry(task.name(), "");
        past.title.clone_from(&task.title);
        past
    }

    fn rename(&mut self, old: &str, new: &str) {
        if !self.places.contains_key(&new.to_ascii_lowercase())
            && let Some(place) = self.places.remove(&old.to_ascii_lowercase())
        {
            self.places.insert(new.to_ascii_lowercase(), place);
            new.clone_into(&mut self.tasks[place].key);
        }
    }

    /// The task `key`, which is added with `title` if it is new.
    fn entry(&mut self, key: &str, title: &str) -> &mut TaskSummary {
        let place = *self.places.entry(key.to_ascii_lowercase()).or_insert(self.tasks.len());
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
