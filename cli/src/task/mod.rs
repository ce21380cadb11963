//! `orienteer task`: where work stands.

mod args;
mod feedback;
mod merge;
mod resume;

use std::path::Path;

use anyhow::{Result, anyhow};
use jiff::{Timestamp, ZonedDateTime};
use orienteer::tools::holds_home;
use plaintext::git::GitDirs;
use serde_json::json;
use task_context::{
    Disk, Error, Event, FileError, Finding, NewBlocker, NewTask, Options, Repository, Template,
    Tracker, Update,
};

use args::Command;
pub(crate) use args::TaskArgs as Args;
pub(crate) use feedback::aid_feedback_folder;

use crate::output::{self, Outcome, Output};
use crate::project::{self, Project};
use crate::user;

const DELETED: &str = "It was deleted. Bring it back: orienteer task restore";

pub(crate) fn run(args: Args, project: &Project, out: &Output) -> Result<Outcome> {
    let now = project::now()?;
    let mut tracker = tracker(project.disk.clone(), &now);
    // The variable outlives the task that it names, and must not stop the next one from starting.
    let default = || match &args.command {
        Command::Start(start) if start.parallel || !start.force => None,
        Command::Switch { .. } => None,
        _ => default_task(),
    };
    if let Some(key) = args.task.or_else(default) {
        tracker = tracker.task(key);
    }
    let session = Session {
        root: project.disk.root(),
        tracker,
        options: options(&now),
        now: now.timestamp(),
        out,
    };
    session.run(args.command).map_err(|error| session.with_remedy(error))
}

/// The tracker of the project on `disk`, which knows the other worktrees of its repository.
pub(crate) fn tracker(disk: Disk, now: &ZonedDateTime) -> Tracker {
    let (repository, tracker) = (repository(disk.root()), Tracker::new(disk, &options(now)));
    match repository {
        Some(repository) => tracker.repository(repository),
        None => tracker,
    }
}

/// The repository of the project at `root`. One in the home folder holds dotfiles, not the project.
pub(crate) fn repository(root: &Path) -> Option<Repository> {
    let top = GitDirs::around(root)?.top;
    Repository::discover(root).filter(|_| top == root || !holds_home(&top, user::home().as_deref()))
}

/// `ORIENTEER_TASK`.
pub(crate) fn default_task() -> Option<String> {
    std::env::var("ORIENTEER_TASK").ok().filter(|key| !key.trim().is_empty())
}

fn options(now: &ZonedDateTime) -> Options {
    Options::new().time_zone(now.time_zone().clone()).wording(crate::remedies::wording)
}

struct Session<'a> {
    root: &'a Path,
    tracker: Tracker,
    options: Options,
    now: Timestamp,
    out: &'a Output,
}

impl Session<'_> {
    fn run(&self, command: Command) -> Result<Outcome> {
        let event = match command {
            Command::Start(start) => Event::StartTask(self.new_task(start)?),
            Command::Switch { key } => Event::Switch(key),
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
                return self.if_any(
                    self.tracker.view(view.unwrap_or_default(), self.now),
                    |report| {
                        let report = if limit > 0 { report.newest(limit) } else { report };
                        self.out.show(&report, report.warnings())
                    },
                );
            }
            Command::List => {
                let list = self.tracker.list(self.now)?;
                return self
                    .out
                    .show(&list, list.warnings())
                    .map(|()| Outcome::done_if(!list.tasks.is_empty()));
            }
            Command::Handoff { tokens } => {
                return self.if_any(self.tracker.read(), |snapshot| {
                    self.out.show(&snapshot.handoff(tokens, self.now), snapshot.warnings())
                });
            }
            Command::Restore => {
                let restored = self.tracker.restore()?;
                return self.out.show(&restored, restored.warnings()).map(|()| Outcome::Done);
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
        let mut shown = update.clone();
        shown.written.iter_mut().for_each(|path| *path = output::place(self.root, path));
        self.out.show_as(&update, shown, update.warnings())?;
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
        task.parallel = start.parallel;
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
                let advice = match self.tracker.is_deleted() {
                    true => DELETED,
                    false => "Start a task: orienteer task start KEY TITLE",
                };
                let text = format!("No .aid/context.json found\n{advice}");
                self.out.show_as(&json!({ "context": null }), text, &[])?;
                Ok(Outcome::Negative)
            }
            found => show(found?).map(|()| Outcome::Done),
        }
    }

    /// Names `task restore` where it would help.
    fn with_remedy(&self, error: anyhow::Error) -> anyhow::Error {
        let is_unread = matches!(
            error.downcast_ref(),
            Some(Error::File(FileError::Damaged { .. }) | Error::Shape { .. } | Error::NoContext)
        ) || (matches!(error.downcast_ref(), Some(Error::NotOpen { .. }))
            && self.tracker.is_deleted());
        match is_unread.then(|| self.restorable()).flatten() {
            Some(finding) => anyhow!("{}", finding.worded(crate::remedies::wording)),
            None => error,
        }
    }

    fn restorable(&self) -> Option<Finding> {
        let findings = self.tracker.check(self.now).ok()?;
        findings.into_iter().find(|found| found.action == Some(task_context::remedy::RESTORE))
    }
}
