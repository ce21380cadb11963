//! Starting a task, setting it aside and bringing it back.

use super::Applied;
use crate::model::attribution::{SET_ASIDE, STARTED, SWITCHED};
use crate::model::recover;
use crate::{Error, NewTask, Result, Task};

impl Applied<'_> {
    pub(super) fn start_task(&mut self, new: &NewTask) -> Result<()> {
        let key = self.key(&new.key)?;
        let title = self.required("a task's title", &new.title)?;
        let texts = [self.text(&new.description)?, self.text(&new.phase_note)?];
        let steps = self.names(&new.steps)?;
        if let Some(unfinished) = self.context.name().filter(|_| !new.force) {
            return Err(Error::Unfinished { key: unfinished.to_owned() });
        }
        if self.context.holds(&key) {
            // Forcing the current task's own key starts it from the beginning.
            self.set_aside();
            self.outcome.set_aside = None;
        } else {
            self.bring_back(&key);
        }

        let task = self.context.current_task.get_or_insert_with(|| Task { key, ..Task::default() });
        task.title = title;
        task.phase = new.phase.or(self.moment.state).or(task.phase).or(new.template_phase);
        let fields = [&mut task.description, &mut task.phase_note].into_iter().zip(texts);
        fields.filter(|(_, text)| !text.is_empty()).for_each(|(field, text)| *field = text);
        task.write_key_as_id();
        let note = format!("{STARTED}{} - {}", task.name(), task.title);
        self.note(note);

        self.context.unlabel_blockers();
        self.context.progress.steps_pending.extend(steps);
        self.context.settle_steps();
        if self.context.current_step.is_none() {
            self.context.take_next_step();
        }
        Ok(())
    }

    pub(super) fn switch(&mut self, key: &str) -> Result<()> {
        if !self.context.holds(key) {
            self.bring_back(key);
        }
        let unknown = || Error::NotResumable { key: key.to_owned() };
        let task = self.context.current_task.as_mut().ok_or_else(unknown)?;
        task.write_key_as_id();
        let dash = if task.title.is_empty() { "" } else { " - " };
        let note = format!("{SWITCHED}{}{dash}{}", task.name(), task.title);
        self.note(note);
        Ok(())
    }

    /// Clears the task. Its notes and blockers stay in the context.
    pub(super) fn set_aside(&mut self) {
        if let Some(work) = self.context.describe_work() {
            self.note(format!("{SET_ASIDE}{work}"));
            self.context.label_blockers();
            self.outcome.set_aside = Some(self.context.work());
        }
        self.context.clear_task();
    }

    /// AID's QA gate reads `id`. A task that lacks one gets it only where AID is in use.
    pub(super) fn align_id(&mut self) {
        let Some(task) = &mut self.context.current_task else { return };
        let id = task.id();
        if id.is_some() || self.moment.state.is_some() || task.kept.origin.is_none() {
            task.write_key_as_id();
        }
        if let Some(old) = id.filter(|id| *id != task.key) {
            let note = format!("Replaced the task's id {old} with its key");
            self.note(note);
        }
    }

    /// Sets the current task aside, and makes the task `key` current if anything is left of it.
    fn bring_back(&mut self, key: &str) {
        self.set_aside();
        self.context.absorb(std::mem::take(&mut self.earlier), self.moment.options);
        if self.context.current_task.is_none()
            && let Some(work) = recover::from_log(&self.context.session_notes, key)
        {
            self.context.absorb(work, self.moment.options);
        }
    }
}
