//! What each event does to a context.

use std::collections::HashSet;

use jiff::Timestamp;

use crate::model::context::{blocker_id, blocker_numbers};
use crate::model::{format, notes};
use crate::{
    Blocker, Choice, Context, Edit, Error, Event, NewBlocker, NewTask, Note, Options, Phase,
    PhaseMismatch, Result, Step, Task,
};

pub(crate) const STARTED: &str = "Started task: ";
pub(crate) const COMPLETED: &str = "Completed task: ";
pub(crate) const RENAMED: &str = "Changed task key: ";
pub(crate) const SET_ASIDE: &str = "Set aside task: ";

impl Context {
    /// The context after `event` has happened at `now`. It touches no file.
    pub fn apply(&self, event: &Event, now: Timestamp) -> Result<Self> {
        Applied::new(self.clone(), event, now, None, &Options::new()).map(|done| done.context)
    }
}

/// A context after an event, and what the event did to it.
pub(crate) struct Applied<'a> {
    pub(crate) context: Context,
    /// Whether the event counts as an update.
    pub(crate) touched: bool,
    pub(crate) notes: Vec<Note>,
    pub(crate) synced: Option<PhaseMismatch>,
    pub(crate) blocker: Option<Blocker>,
    pub(crate) completed: Option<Task>,
    now: Timestamp,
    /// The phase of `.aid/state.json`.
    state: Option<Phase>,
    options: &'a Options,
}

impl<'a> Applied<'a> {
    pub(crate) fn new(
        context: Context,
        event: &Event,
        now: Timestamp,
        state: Option<Phase>,
        options: &'a Options,
    ) -> Result<Self> {
        let touched = match event {
            Event::StartSession => {
                context.current_task.is_some() && !context.is_stale(now, options)
            }
            Event::EndSession => !context.is_stale(now, options),
            _ => true,
        };
        let (notes, synced, blocker, completed) = (Vec::new(), None, None, None);
        let mut this =
            Self { context, touched, notes, synced, blocker, completed, now, state, options };
        if touched {
            this.synced = PhaseMismatch::between(this.context.phase(), state);
            if let Some(mismatch) = this.synced {
                this.change_phase(mismatch.state)?;
            }
            this.run(event)?;
            this.context.last_updated = Some(format::stamp(now));
        }
        Ok(this)
    }

    fn run(&mut self, event: &Event) -> Result<()> {
        match event {
            Event::StartSession | Event::Choose(Choice::Continue) => {
                let task = self.task()?;
                let title = if task.title.is_empty() { &task.key } else { &task.title };
                let note = format!("Session started - resuming {title}");
                self.note(note);
            }
            Event::CompleteTask | Event::Choose(Choice::Completed) => {
                let note = format!("{COMPLETED}{}", self.task()?.name());
                self.context.closing_note().into_iter().for_each(|kept| self.note(kept));
                self.note(note);
                self.completed = self.context.clear_task();
            }
            Event::Choose(Choice::Fresh) => self.set_aside(),
            Event::StartTask(task) => self.start_task(task)?,
            Event::StartStep(name) => self.start_step(self.required("a step's name", name)?)?,
            Event::Progress { percent, milestone } => {
                self.progress(*percent, self.optional(milestone)?)?;
            }
            Event::CompleteStep => {
                let name = self.step()?.name.clone();
                self.step()?.closing_note().into_iter().for_each(|kept| self.note(kept));
                self.note(format!("Completed step: {name}"));
                self.context.progress.steps_completed.push(name);
                self.context.take_next_step();
                self.context.settle_steps();
            }
            Event::ChangePhase(phase) => self.change_phase(*phase)?,
            Event::Note(text) => self.note(self.required("a note", text)?),
            Event::AddBlocker(blocker) => self.add_blocker(blocker)?,
            Event::ResolveBlocker { id, resolution } => {
                self.resolve_blocker(id, self.optional(resolution)?)?;
            }
            Event::Edit(edit) => self.edit(edit)?,
            Event::EndSession => {}
        }
        Ok(())
    }

    fn start_task(&mut self, new: &NewTask) -> Result<()> {
        let task = Task {
            key: self.key(&new.key)?,
            title: self.required("a task's title", &new.title)?,
            description: self.text(&new.description)?,
            phase: new.phase.or(self.state).or(new.template_phase),
            phase_note: self.text(&new.phase_note)?,
            ..Task::default()
        };
        if let Some(unfinished) = self.context.current_task.as_ref().filter(|_| !new.force) {
            return Err(Error::Unfinished { key: unfinished.name().to_owned() });
        }
        self.set_aside();
        self.note(format!("{STARTED}{} - {}", task.key, task.title));
        self.context.current_task = Some(task);
        self.context.progress.steps_pending = self.names(&new.steps)?;
        self.context.take_next_step();
        self.context.settle_steps();
        Ok(())
    }

    fn set_aside(&mut self) {
        if let Some(work) = self.context.describe_work() {
            self.note(format!("{SET_ASIDE}{work}"));
        }
        self.context.clear_task();
    }

    fn start_step(&mut self, name: String) -> Result<()> {
        self.task()?;
        if self.context.current_step.as_ref().is_some_and(|step| step.name == name) {
            return Ok(());
        }
        let step = self.context.progress.begin(name.clone());
        if let Some(paused) = self.context.current_step.replace(step) {
            if let Some(note) = paused.pause_note() {
                self.note(note);
            }
            self.context.progress.steps_pending.insert(0, paused.name);
        }
        self.context.settle_steps();
        self.note(format!("Started step: {name}"));
        Ok(())
    }

    fn progress(&mut self, percent: u8, milestone: Option<String>) -> Result<()> {
        if percent > 100 {
            return Err(Error::Invalid { what: "progress", expected: "from 0 to 100" });
        }
        self.step()?.progress = percent;
        self.note(format!("Progress: {}", milestone.unwrap_or_else(|| format!("{percent}%"))));
        Ok(())
    }

    fn change_phase(&mut self, new: Phase) -> Result<()> {
        let state = self.state;
        let old = match &mut self.context.current_task {
            Some(task) => task.phase.replace(new).or(state),
            None => Some(state.ok_or(Error::NoTask)?),
        };
        if old != Some(new) {
            let old = old.map_or("none".to_owned(), |old| old.to_string());
            self.note(format!("Phase transition: {old} -> {new}"));
        }
        Ok(())
    }

    fn add_blocker(&mut self, new: &NewBlocker) -> Result<()> {
        self.context.ledger.last_blocker = self.context.last_blocker() + 1;
        let blocker = Blocker {
            id: blocker_id(self.context.ledger.last_blocker),
            description: self.required("a blocker's description", &new.description)?,
            severity: new.severity,
            resolution: self.text(&new.resolution)?,
            ..Blocker::default()
        };
        self.note(format!("Blocker added: {}", blocker.description));
        self.context.blockers.push(blocker.clone());
        self.blocker = Some(blocker);
        Ok(())
    }

    fn resolve_blocker(&mut self, id: &str, resolution: Option<String>) -> Result<()> {
        let position = self.find_blocker(id)?;
        self.context.ledger.last_blocker = self.context.last_blocker();
        let blocker = self.context.blockers.remove(position);
        let how = resolution.map_or_else(String::new, |how| format!(" - {how}"));
        self.note(format!("Blocker resolved: {}{how}", blocker.description));
        self.blocker = Some(blocker);
        Ok(())
    }

    fn find_blocker(&self, id: &str) -> Result<usize> {
        let (blockers, id) = (&self.context.blockers, id.trim());
        let number = id.parse().ok().or_else(|| blocker_numbers(&id.to_uppercase()).next());
        let numbered = |b: &Blocker| number.is_some() && blocker_numbers(&b.id).next() == number;
        let named = blockers.iter().position(|blocker| blocker.id.eq_ignore_ascii_case(id));
        named.or_else(|| blockers.iter().position(numbered)).ok_or_else(|| Error::UnknownBlocker {
            id: id.to_owned(),
            open: blockers.iter().map(|blocker| blocker.id.clone()).collect(),
        })
    }

    fn edit(&mut self, edit: &Edit) -> Result<()> {
        type Field = for<'s> fn(&'s mut Applied<'_>) -> Result<&'s mut String>;
        let texts: [(_, _, Field); 6] = [
            ("key", &edit.key, |this| Ok(&mut this.task()?.key)),
            ("title", &edit.title, |this| Ok(&mut this.task()?.title)),
            ("step name", &edit.step_name, |this| Ok(&mut this.step()?.name)),
            ("description", &edit.description, |this| Ok(&mut this.task()?.description)),
            ("phase note", &edit.phase_note, |this| Ok(&mut this.task()?.phase_note)),
            ("step notes", &edit.step_notes, |this| Ok(&mut this.step()?.notes)),
        ];
        for name in [&edit.key, &edit.title, &edit.step_name].into_iter().flatten() {
            self.required("a key, title or step name", name)?;
        }
        if let Some(new) = &edit.key {
            let (new, old) = (self.key(new)?, self.task()?.name().to_owned());
            if new != old {
                self.note(format!("{RENAMED}{old} -> {new}"));
            }
        }
        let mut changed = Vec::new();
        for (label, text, field) in texts {
            if let Some(text) = text {
                *field(self)? = self.text(text)?;
                changed.push(label.to_owned());
            }
        }
        changed.extend(self.edit_steps(edit)?.into_iter().map(str::to_owned));
        changed.extend(self.edit_blocker(edit)?);
        if changed.is_empty() {
            return Err(Error::Invalid { what: "an update", expected: "given a field to set" });
        }
        self.note(format!("Updated: {}", changed.join(", ")));
        Ok(())
    }

    fn edit_steps(&mut self, edit: &Edit) -> Result<Vec<&'static str>> {
        let mut changed = Vec::new();
        if edit.pending.is_some() || !edit.add_pending.is_empty() {
            self.task()?;
            let pending = edit.pending.as_ref().unwrap_or(&self.context.progress.steps_pending);
            let pending = [self.names(pending)?, self.names(&edit.add_pending)?].concat();
            let reopened: HashSet<_> = pending.iter().collect();
            self.context.progress.steps_completed.retain(|name| !reopened.contains(name));
            self.context.progress.steps_pending = pending;
            changed.push("pending steps");
        }
        if let Some(completed) = &edit.completed {
            self.task()?;
            let completed = self.names(completed)?;
            let closed = self.context.current_step.take_if(|step| completed.contains(&step.name));
            closed.iter().filter_map(Step::closing_note).for_each(|kept| self.note(kept));
            self.context.progress.steps_completed = completed;
            changed.push("completed steps");
        }
        self.context.settle_steps();
        Ok(changed)
    }

    fn edit_blocker(&mut self, edit: &Edit) -> Result<Option<String>> {
        if edit.severity.is_none() && edit.resolution.is_none() {
            return Ok(None);
        }
        let unnamed =
            Error::Invalid { what: "a severity or resolution", expected: "given a blocker" };
        let position = self.find_blocker(edit.blocker.as_ref().ok_or(unnamed)?)?;
        let resolution = edit.resolution.as_ref().map(|text| self.text(text)).transpose()?;
        let blocker = &mut self.context.blockers[position];
        blocker.severity = edit.severity.unwrap_or(blocker.severity);
        blocker.resolution = resolution.unwrap_or_else(|| blocker.resolution.clone());
        Ok(Some(blocker.id.clone()))
    }

    fn note(&mut self, text: String) {
        let mut note = Note::at(self.now, text);
        note.sequence = notes::sequence_for(&self.context, self.now, self.options);
        self.context.session_notes.push(note.clone());
        self.notes.push(note);
    }

    fn task(&mut self) -> Result<&mut Task> {
        self.context.current_task.as_mut().ok_or(Error::NoTask)
    }

    fn step(&mut self) -> Result<&mut Step> {
        self.task()?;
        self.context.current_step.as_mut().ok_or(Error::NoStep)
    }

    fn text(&self, text: &str) -> Result<String> {
        self.options.limits().check_query(text)?;
        Ok(text.trim().to_owned())
    }

    fn required(&self, what: &'static str, text: &str) -> Result<String> {
        let text = Some(self.text(text)?).filter(|text| !text.is_empty());
        text.ok_or(Error::Invalid { what, expected: "some text, not blank" })
    }

    /// In the log, a dash between spaces ends a key.
    fn key(&self, text: &str) -> Result<String> {
        let key = Some(self.required("a task's key", text)?).filter(|key| !key.contains(" - "));
        key.ok_or(Error::Invalid { what: "a task's key", expected: "free of ` - `" })
    }

    fn optional(&self, text: &Option<String>) -> Result<Option<String>> {
        Ok(Some(self.text(text.as_deref().unwrap_or_default())?).filter(|text| !text.is_empty()))
    }

    fn names(&self, steps: &[String]) -> Result<Vec<String>> {
        steps.iter().filter(|name| !name.trim().is_empty()).map(|name| self.text(name)).collect()
    }
}
