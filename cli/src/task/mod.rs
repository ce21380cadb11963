//! `orienteer task`: where work stands.

mod args;
mod feedback;
mod merge;
mod resume;

use anyhow::{Result, anyhow};
use jiff::Timestamp;
use serde_json::json;
use task_context::{
    Error, Event, FileError, Finding, NewBlocker, NewTask, Options, Template, Tracker, Update,
};

pub(crate) use args::Command;

use crate::output::{Outcome, Output};
use crate::project::{self, Project};

pub(crate) fn run(command: Command, project: &Project, out: &Output) -> Result<Outcome> {
    let now = project::now()?;
    let options = Options::new().time_zone(now.time_zone().clone());
    let tracker = Tracker::new(project.disk.clone(), &options);
    let session = Session { tracker, options, now: now.timestamp(), out };
    session.run(command).map_err(|error| session.with_remedy(error))
}

struct Session<'a> {
    tracker: Tracker,
    options: Options,
    now: Timestamp,
    out: &'a Output,
}

impl Session<'_> {
    fn run(&self, command: Command) -> Result<Outcome> {
        let event = match command {
            Command::Start(start) => Event::StartTask(self.new_task(start)?),
            Command::Step { name } => Event::StartStep(name),
            Command::Progress { percent, milestone } => Event::Progress { percent, milestone },
            Command::Update(update) => Event::Edit(update.into()),
            Command::Next => Event::CompleteStep,
            Command::Done => Event::CompleteTask,
            Command::Note(text) => Event::note(text),
            Command::Block { text, severity, resolution } => {
                let mut blocker = NewBlocker::new(text).severity(severity);
                blocker.resolution = resolution.unwrap_or_default();
                Event::AddBlocker(blocker)
            }
            Command::Unblock { id, resolution } => Event::ResolveBlocker { id, resolution },
            Command::Phase { phase } => Event::ChangePhase(phase),
            Command::Resume { choice: Some(choice) } => Event::Choose(choice),
            Command::Resume { choice: None } => return self.resume(),
            Command::End => return self.end(),
            Command::Feedback(args) => return self.feedback(args),
            Command::Merge { base, ours, theirs } => return self.merge(&base, &ours, &theirs),
            Command::Show { view, limit } => {
                return self.if_any(self.tracker.read(), |snapshot| {
                    let report = snapshot.view(view.unwrap_or_default(), self.now)?;
                    let report = if limit > 0 { report.newest(limit) } else { report };
                    self.out.show(&report, report.warnings())
                });
            }
            Command::Handoff { tokens } => {
                return self.if_any(self.tracker.read(), |snapshot| {
                    self.out.show(&snapshot.handoff(tokens, self.now), snapshot.warnings())
                });
            }
            Command::Restore => {
                return self.out.show(&self.tracker.restore()?, &[]).map(|()| Outcome::Done);
            }
            Command::Templates => {
                let templates = self.tracker.templates()?;
                let lines: String =
                    templates.iter().map(|template| format!("{template}\n")).collect();
                let mut warnings: Vec<_> =
                    templates.iter().flat_map(Template::warnings).cloned().collect();
                warnings.sort();
                warnings.dedup();
                self.out.show_as(&json!({ "templates": templates }), lines, &warnings)?;
                return Ok(Outcome::Done);
            }
            Command::Schema => {
                let schema: serde_json::Value = serde_json::from_str(task_context::SCHEMA)?;
                return self
                    .out
                    .show_as(&schema, task_context::SCHEMA, &[])
                    .map(|()| Outcome::Done);
            }
        };
        self.record(&event)?;
        Ok(Outcome::Done)
    }

    fn record(&self, event: &Event) -> Result<()> {
        let mut update = self.tracker.record(event, self.now)?;
        let prompt = update.feedback.take_if(|_| self.out.is_interactive());
        self.out.show(&update, update.warnings())?;
        prompt.map_or(Ok(()), |prompt| self.ask_for_feedback(prompt.task.phase))
    }

    fn new_task(&self, start: args::Start) -> Result<NewTask> {
        let mut task = NewTask::new(start.key, start.title);
        if let Some(name) = start.template {
            task = task.template(&self.tracker.template(&name)?);
        }
        task.steps.extend(start.steps);
        task.phase = start.phase;
        task.description = start.description.unwrap_or_default();
        task.phase_note = start.phase_note.unwrap_or_default();
        task.force = start.force;
        Ok(task)
    }

    fn end(&self) -> Result<Outcome> {
        self.if_any(self.tracker.record(&Event::EndSession, self.now), |update: Update| {
            if update.written.is_empty() && self.tracker.read()?.is_stale(self.now) {
                let text = "Not saved: the context is stale; run `orienteer task resume`";
                return self.out.show_as(&update, text, update.warnings());
            }
            self.out.show(&update, update.warnings())
        })
    }

    /// Having no context is an answer, not an error.
    fn if_any<T>(
        &self,
        found: task_context::Result<T>,
        show: impl FnOnce(T) -> Result<()>,
    ) -> Result<Outcome> {
        match found {
            Err(Error::NoContext) => {
                let text =
                    "No .aid/context.json found\nStart a task: orienteer task start KEY TITLE";
                self.out.show_as(&json!({ "context": null }), text, &[])?;
                Ok(Outcome::Negative)
            }
            found => show(found?).map(|()| Outcome::Done),
        }
    }

    /// Names `task restore` where it would help.
    fn with_remedy(&self, error: anyhow::Error) -> anyhow::Error {
        let Some(Error::File(FileError::Damaged { path, .. }) | Error::Shape { path, .. }) =
            error.downcast_ref()
        else {
            return error;
        };
        let findings = self.tracker.check(self.now).unwrap_or_default();
        let restorable = |finding: &Finding| {
            finding.path == *path && finding.action == Some(task_context::remedy::RESTORE)
        };
        let colon =
            if matches!(error.downcast_ref(), Some(Error::Shape { .. })) { ":" } else { "" };
        match findings
            .into_iter()
            .find(restorable)
            .map(|found| found.worded(crate::remedies::wording))
        {
            Some(Finding { message, remedy, .. }) => anyhow!("{path}{colon} {message}; {remedy}"),
            None => error,
        }
    }
}
