//! Moving a task, its notes and its blockers from one labelled context to another.

use serde_json::Value;

use super::attribution::{partition, same_key};
use super::context::blocker_id;
use super::{merge, notes};
use crate::{Blocker, Context, Options};

impl Context {
    /// A copy of the task and its steps alone.
    pub(crate) fn work(&self) -> Self {
        let mut work = Self::new();
        work.set_work(self);
        work.last_updated.clone_from(&self.last_updated);
        work
    }

    /// Takes the task and steps of `other`.
    pub(crate) fn set_work(&mut self, other: &Self) {
        self.current_task.clone_from(&other.current_task);
        self.current_step.clone_from(&other.current_step);
        self.progress.steps_completed.clone_from(&other.progress.steps_completed);
        self.progress.steps_pending.clone_from(&other.progress.steps_pending);
        // A listed step may be an object with more in it than its name.
        for list in ["steps_completed", "steps_pending"] {
            let spelled = other.progress.kept.origin.as_ref().and_then(|origin| origin.get(list));
            if let Some(spelled) = spelled
                && let origin @ (Value::Null | Value::Object(_)) =
                    &mut **self.progress.kept.origin.get_or_insert_default()
            {
                origin[list] = spelled.clone();
            }
        }
    }

    /// Marks the blockers as the current task's, for when they will be among another's.
    pub(crate) fn label_blockers(&mut self) {
        let name = self.name().map(str::to_owned);
        let unlabelled = self.blockers.iter_mut().filter(|blocker| blocker.task.0.is_none());
        unlabelled.for_each(|blocker| blocker.task.0.clone_from(&name));
    }

    /// The current task's own blockers need no label.
    pub(crate) fn unlabel_blockers(&mut self) {
        let name = self.name().unwrap_or_default().to_owned();
        self.blockers
            .iter_mut()
            .for_each(|blocker| _ = blocker.task.0.take_if(|key| same_key(key, &name)));
    }

    /// Removes the task `key`, if it is here, and the notes and blockers that are its own.
    pub(crate) fn take_task(&mut self, key: &str) -> Self {
        let mut taken = Self::new();
        if self.holds(key) {
            self.label_blockers();
            taken = self.work();
            self.clear_task();
        }
        let is_own =
            |blocker: &mut Blocker| blocker.task.0.as_ref().is_some_and(|task| same_key(task, key));
        let last_blocker = self.last_blocker();
        taken.blockers = self.blockers.extract_if(.., is_own).collect();
        (taken.session_notes, self.session_notes) =
            partition(std::mem::take(&mut self.session_notes), key);
        if !taken.is_empty() {
            self.ledger.last_blocker = last_blocker;
            self.hand_on_numbering(&mut taken);
        }
        taken
    }

    /// Removes everything but the counters and unknown keys.
    pub(crate) fn take_all(&mut self) -> Self {
        let mut taken = self.work();
        self.ledger.last_blocker = self.last_blocker();
        self.clear_task();
        self.last_updated = None;
        taken.blockers = std::mem::take(&mut self.blockers);
        taken.session_notes = std::mem::take(&mut self.session_notes);
        self.hand_on_numbering(&mut taken);
        taken
    }

    /// Adds what was taken from another context. If both have a task, they are copies of one.
    pub(crate) fn absorb(&mut self, other: Self, options: &Options) {
        if other.is_empty() {
            return;
        }
        let mut remarks = Vec::new();
        match (&self.current_task, &other.current_task) {
            (_, None) => {}
            (None, Some(_)) => {
                self.set_work(&other);
                self.last_updated.clone_from(&other.last_updated);
            }
            (Some(_), Some(_)) => remarks = merge::copies(self, &other, options),
        }
        self.ledger.notes_moved += other.ledger.position().saturating_sub(self.ledger.position());
        if !other.session_notes.is_empty() {
            let lists = vec![std::mem::take(&mut self.session_notes), other.session_notes];
            self.session_notes = notes::union(lists, options);
        }
        merge::add_remarks(self, remarks);
        for mut blocker in other.blockers {
            if self.blockers.iter().any(|known| known.identity() == blocker.identity()) {
                continue;
            }
            if self.blockers.iter().any(|known| known.id == blocker.id) {
                let old = std::mem::replace(&mut blocker.id, blocker_id(self.last_blocker() + 1));
                blocker.renumbered_from.get_or_insert(old);
            }
            self.blockers.push(blocker);
        }
        self.unlabel_blockers();
    }

    /// Whether it has no task, note or blocker.
    pub(crate) fn is_empty(&self) -> bool {
        self.current_task.is_none() && self.session_notes.is_empty() && self.blockers.is_empty()
    }

    /// Both sides go on counting from here, so that no later note gets the `sequence` of an archived one.
    fn hand_on_numbering(&mut self, taken: &mut Self) {
        if self.ledger.position() > 0 {
            self.ledger.notes_moved += taken.session_notes.len() as u64;
            taken.ledger.notes_moved = self.ledger.position() + self.session_notes.len() as u64;
        }
    }
}
