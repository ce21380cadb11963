//! What each event does to a context.

mod edit;
mod task;

use jiff::Timestamp;
use plaintext::credentials;

use super::attribution::{COMPLETED, SESSION};
use super::context::blocker_id;
use super::{format, notes};
use crate::{
    Blocker, Choice, Context, Error, Event, NewBlocker, Note, Options, Phase, PhaseMismatch,
    Result, Step, Task,
};

impl Context {
    /// The context after `event` has happened at `now`. It touches no file.
    ///
    /// A context holds one task, so here a new task is never parallel, and a switch sets the current
    /// one aside.
    ///
    /// ```
    /// use task_context::{Context, Event, NewBlocker, Severity};
    ///
    /// let before = Context::from_json(r#"{"current_task": {"key": 7, "phase": "4"}, "mine": true}"#)?;
    /// let blocker = NewBlocker::new("No sandbox keys").severity(Severity::High);
    /// let after = before.apply(&Event::AddBlocker(blocker), jiff::Timestamp::UNIX_EPOCH)?;
    ///
    /// assert_eq!(after.blockers[0].id, "BLOCKER-001");
    /// assert!(after.to_json().contains(r#""key": 7"#), "what we do not own stays as it was");
    /// # Ok::<(), task_context::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// The event makes no sense now, such as completing a step when there is none, or has a blank text.
    pub fn apply(&self, event: &Event, now: Timestamp) -> Result<Self> {
        let mut context = self.clone().labelled();
        let moment = Moment { now, state: None, is_shared: false, options: &Options::new() };
        Applied::run(&mut context, event, Self::new(), moment)?;
        Ok(context.unlabelled())
    }
}

/// The circumstances of an event.
#[derive(Clone, Copy)]
pub(crate) struct Moment<'a> {
    pub(crate) now: Timestamp,
    /// The phase of `.aid/state.json`.
    pub(crate) state: Option<Phase>,
    /// Whether the team commits the context.
    pub(crate) is_shared: bool,
    pub(crate) options: &'a Options,
}

/// What an event did to a context.
#[derive(Default)]
pub(crate) struct Outcome {
    /// Whether the event counts as an update.
    pub(crate) touched: bool,
    pub(crate) notes: Vec<Note>,
    pub(crate) synced: Option<PhaseMismatch>,
    pub(crate) blocker: Option<Blocker>,
    pub(crate) completed: Option<Task>,
    /// The task and steps that were set aside.
    pub(crate) set_aside: Option<Context>,
}

/// An event at work on a labelled context.
pub(crate) struct Applied<'a> {
    context: &'a mut Context,
    /// What is kept of the task that the event starts or switches to.
    earlier: Context,
    moment: Moment<'a>,
    outcome: Outcome,
}

impl<'a> Applied<'a> {
    pub(crate) fn run(
        context: &'a mut Context,
        event: &Event,
        earlier: Context,
        moment: Moment<'a>,
    ) -> Result<Outcome> {
        let is_stale = context.is_stale(moment.now, moment.options);
        // A session alone is no reason to change a file that git tracks.
        let is_idle = moment.is_shared
            && context.updated(moment.options).is_some()
            && PhaseMismatch::between(context.phase(), moment.state).is_none();
        let touched = match event {
            Event::StartSession => context.current_task.is_some() && !is_stale && !is_idle,
            Event::EndSession => !is_stale && !is_idle,
            _ => true,
        };
        let outcome = Outcome { touched, ..Outcome::default() };
        let mut this = Self { context, earlier, moment, outcome };
        if touched {
            this.outcome.synced = PhaseMismatch::between(this.context.phase(), moment.state);
            if let Some(mismatch) = this.outcome.synced {
                this.change_phase(mismatch.state)?;
            }
            this.align_id();
            this.dispatch(event)?;
            this.context.last_updated = Some(format::stamp(moment.now));
        }
        Ok(this.outcome)
    }

    fn dispatch(&mut self, event: &Event) -> Result<()> {
        match event {
            Event::StartSession | Event::Choose(Choice::Continue) => {
                let task = self.task()?;
                let title = if task.title.is_empty() { &task.key } else { &task.title };
                let note = format!("{SESSION} - resuming {title}");
                self.note(note);
            }
            Event::CompleteTask | Event::Choose(Choice::Completed) => {
                let note = format!("{COMPLETED}{}", self.task()?.name());
                self.context.closing_note().into_iter().for_each(|kept| self.note(kept));
                self.note(note);
                self.outcome.completed = self.context.clear_task();
            }
            Event::Choose(Choice::Fresh) => self.set_aside(),
            Event::StartTask(task) => self.start_task(task)?,
            Event::Switch(key) => self.switch(&self.required("a task's key", key)?)?,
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
            Event::Note(text) => {
                let note = Note::at(self.moment.now, self.required("a note", text)?);
                self.push(Note { remark: !note.is_written(), ..note });
            }
            Event::AddBlocker(blocker) => self.add_blocker(blocker)?,
            Event::ResolveBlocker { id, resolution } => {
                self.resolve_blocker(id, self.optional(resolution)?)?;
            }
            Event::Edit(edit) => self.edit(edit)?,
            Event::EndSession => {}
        }
        Ok(())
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
        let state = self.moment.state;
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
        self.note(format!("{}{}", notes::BLOCKED, blocker.description));
        self.context.blockers.push(blocker.clone());
        self.outcome.blocker = Some(blocker);
        Ok(())
    }

    fn resolve_blocker(&mut self, id: &str, resolution: Option<String>) -> Result<()> {
        let position = self.context.find_blocker(id)?;
        self.context.ledger.last_blocker = self.context.last_blocker();
        let blocker = self.context.blockers.remove(position);
        let how = resolution.map_or_else(String::new, |how| format!(" - {how}"));
        self.note(format!("Blocker resolved: {}{how}", blocker.description));
        self.outcome.blocker = Some(blocker);
        Ok(())
    }

    fn note(&mut self, text: String) {
        self.push(Note::at(self.moment.now, text));
    }

    fn push(&mut self, mut note: Note) {
        note.sequence = notes::sequence_for(self.context, self.moment.now, self.moment.options);
        self.outcome.notes.push(note.clone());
        note.task = Some(self.context.name().unwrap_or_default().to_owned());
        self.context.session_notes.push(note);
    }

    fn task(&mut self) -> Result<&mut Task> {
        self.context.current_task.as_mut().ok_or(Error::NoTask)
    }

    fn step(&mut self) -> Result<&mut Step> {
        self.task()?;
        self.context.current_step.as_mut().ok_or(Error::NoStep)
    }

    fn text(&self, text: &str) -> Result<String> {
        self.moment.options.limits().check_query(text)?;
        Ok(credentials::redact(text.trim()).into_owned())
    }

    fn required(&self, what: &'static str, text: &str) -> Result<String> {
        let text = Some(self.text(text)?).filter(|text| !text.is_empty());
        text.ok_or(Error::Invalid { what, expected: "some text, not blank" })
    }

    /// In the log, a dash between spaces ends a key.
    fn key(&self, text: &str) -> Result<String> {
        if credentials::contains(text) {
            return Err(Error::Invalid { what: "a task's key", expected: "free of credentials" });
        }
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
