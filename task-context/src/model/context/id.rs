//! A task's `id`. AID's hooks read it where we read `key`, so both are written and kept equal.

use serde_json::Value;

use super::{Context, Note, Task};
use crate::model::attribution::Transition;
use crate::model::format;

impl Task {
    pub(crate) fn id(&self) -> Option<String> {
        self.kept.unknown.get("id").map(format::text_of).filter(|id| !id.is_empty())
    }

    /// Makes the next write give both `key` and `id` the key.
    pub(crate) fn write_key_as_id(&mut self) {
        if self.key.is_empty() {
            return;
        }
        if self.id().as_ref() != Some(&self.key) {
            self.kept.unknown.insert("id".to_owned(), self.key.as_str().into());
        }
        if let Some(Value::Object(origin)) = self.kept.origin.as_deref_mut()
            && origin.get("key").is_none_or(|key| format::text_of(key).is_empty())
        {
            origin.insert("key".to_owned(), self.key.as_str().into());
        }
    }
}

impl Context {
    /// Chooses between an `id` and a `key` that differ, and says what it chose.
    ///
    /// If our log says that the task in progress is `key`, another tool has changed `id` since, and
    /// `id` counts. The exception is a change of key that left the old one behind as `id`.
    pub(super) fn choose_key(&mut self) -> Option<String> {
        let task = self.current_task.as_mut()?;
        let id = task.id().filter(|id| *id != task.key)?;
        let both = format!("the task's `id` is {id} and its `key` is {}", task.key);
        let id_is_newer = match self.session_notes.iter().rev().find_map(Note::transition) {
            Some(Transition::Renamed { old, .. }) if old == id => false,
            Some(last) => !last.ends_task() && last.key() == task.key,
            None => false,
        };
        if id_is_newer {
            task.key = id;
        }
        Some(format!("{both}; the next update makes both {}", task.key))
    }
}
