//! Credentials that another tool, a person or an earlier release left in a file.

use std::borrow::Cow;

use plaintext::credentials;

use super::{Context, Task};

impl Context {
    /// The context for showing. It must not be saved.
    pub(crate) fn redacted(mut self) -> Self {
        self.current_task = self.current_task.map(Task::redacted);
        let step = self.current_step.iter_mut().flat_map(|it| [&mut it.name, &mut it.notes]);
        let blockers =
            self.blockers.iter_mut().flat_map(|it| [&mut it.description, &mut it.resolution]);
        let notes = self.session_notes.iter_mut().map(|it| &mut it.note);
        let steps = self.progress.steps_completed.iter_mut();
        let steps = steps.chain(&mut self.progress.steps_pending);
        step.chain(blockers).chain(notes).chain(steps).for_each(redact);
        self
    }
}

impl Task {
    pub(crate) fn redacted(mut self) -> Self {
        [&mut self.title, &mut self.description, &mut self.phase_note].into_iter().for_each(redact);
        self
    }
}

pub(crate) fn redact(text: &mut String) {
    if let Cow::Owned(redacted) = credentials::redact(text) {
        *text = redacted;
    }
}
