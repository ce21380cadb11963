//! Moving on from a task or step, and the notes that keep what it held.

use plaintext::json;

use super::{Context, Record, Step, Steps, Task};

impl Context {
    /// All that is known of the task and its steps, for a note that outlives them.
    pub(crate) fn describe_work(&self) -> Option<String> {
        let task = self.current_task.as_ref()?;
        let step = self.current_step.as_ref().map(Step::describe_fully);
        let details = [
            ("description", task.description.clone()),
            ("phase", task.phase.map(|phase| phase.to_string()).unwrap_or_default()),
            ("phase note", task.phase_note.clone()),
            ("step", step.unwrap_or_default()),
            ("completed", self.progress.steps_completed.join(", ")),
            ("pending", self.progress.steps_pending.join(", ")),
        ];
        let details = details.iter().filter(|(_, text)| !text.is_empty());
        let details: String = details.map(|(label, text)| format!("; {label}: {text}")).collect();
        Some(format!("{} - {}{details}", task.name(), task.title))
    }

    pub(crate) fn clear_task(&mut self) -> Option<Task> {
        self.current_step = None;
        self.progress.steps_completed.clear();
        self.progress.steps_pending.clear();
        self.current_task.take()
    }

    pub(crate) fn take_next_step(&mut self) {
        let pending = &mut self.progress.steps_pending;
        let name = (!pending.is_empty()).then(|| pending.remove(0));
        self.current_step = name.map(|name| self.progress.begin(name));
    }

    /// The task's texts, if it has any that completing it would drop.
    pub(crate) fn closing_note(&self) -> Option<String> {
        let task = self.current_task.as_ref()?;
        let has_texts = !(task.description.is_empty() && task.phase_note.is_empty())
            || self.current_step.as_ref().is_some_and(Step::has_details);
        self.describe_work().filter(|_| has_texts).map(|work| format!("Kept from task: {work}"))
    }
}

impl Steps {
    /// The step of this name, with whatever another tool wrote beside the name while it was pending.
    pub(crate) fn begin(&self, name: String) -> Step {
        let stored =
            self.kept.origin.iter().flat_map(|origin| json::list(&origin["steps_pending"]));
        let mut objects =
            stored.filter(|step| step.is_object()).map(|step| Step::parse(step, &mut Vec::new()));
        objects.find(|step| step.name == name).unwrap_or_else(|| Step::named(name))
    }
}

impl Step {
    /// A pending step is only a name, so a note keeps the rest.
    pub(crate) fn pause_note(&self) -> Option<String> {
        let begun = self.progress > 0 || self.has_details();
        begun.then(|| format!("Paused step: {}", self.describe_fully()))
    }

    /// A completed step is only a name too.
    pub(crate) fn closing_note(&self) -> Option<String> {
        self.has_details().then(|| format!("Kept from step: {}", self.describe_fully()))
    }

    pub(crate) fn has_details(&self) -> bool {
        !(self.notes.is_empty() && self.kept.unknown.is_empty())
    }

    fn describe_fully(&self) -> String {
        let unknown = self.kept.unknown.iter().map(|(key, value)| format!("; {key}: {value}"));
        self.describe() + &unknown.collect::<String>()
    }

    pub(crate) fn describe(&self) -> String {
        let dash = if self.notes.is_empty() { "" } else { " - " };
        format!("{} ({}%){dash}{}", self.name, self.progress, self.notes)
    }
}
