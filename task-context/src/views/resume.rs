//! The start of a session.

use std::fmt;

use jiff::Timestamp;
use plaintext::{Warning, one_line};
use serde::Serialize;

use super::fit::indented;
use super::lines::{also_open, span, standing};
use crate::{Choice, Context, Options, PhaseMismatch, Update};

/// Where work stands at the start of a session, and what to ask the user.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Resume {
    /// Whether there is a context, and whether it can be trusted.
    pub status: Status,
    /// The context, unless there is none.
    pub context: Option<Context>,
    /// Whole hours since the update before this session, if that time is readable.
    pub age_hours: Option<i64>,
    /// A difference from `.aid/state.json`. It has been put right unless the context is stale.
    pub mismatch: Option<PhaseMismatch>,
    /// What to ask the user.
    pub questions: &'static [&'static str],
    /// The answers to record with [`Event::Choose`](crate::Event::Choose), for a stale context.
    pub choices: &'static [Choice],
    /// The files of `.aid/` that changed.
    pub written: Vec<String>,
    #[serde(skip)]
    update: Option<Update>,
}

/// Whether a context can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Status {
    /// The project has no context file.
    NoContext,
    /// It is recent, has no task, or its age is unknown.
    Fresh,
    /// Its task has had no update for more than a day.
    Stale,
}

impl Resume {
    /// What was odd about the files.
    pub fn warnings(&self) -> &[Warning] {
        self.update.as_ref().map_or(&[], Update::warnings)
    }

    pub(crate) fn without_context() -> Self {
        Self {
            status: Status::NoContext,
            context: None,
            age_hours: None,
            mismatch: None,
            questions: &["What feature?", "What phase?", "What task?"],
            choices: &[],
            written: Vec::new(),
            update: None,
        }
    }

    pub(crate) fn after(update: Update, now: Timestamp, options: &Options) -> Self {
        let fresh = Self {
            status: Status::Fresh,
            context: Some(update.context.clone()),
            age_hours: update.age.map(|age| age.as_hours()),
            mismatch: update
                .synced
                .or(PhaseMismatch::between(update.context.phase(), update.state)),
            questions: &[],
            choices: &[],
            written: update.written.clone(),
            update: None,
        };
        let stale = update.context.is_stale(now, options);
        let update = Some(update);
        if !stale {
            return Self { update, ..fresh };
        }
        Self {
            status: Status::Stale,
            questions: &["Still accurate?"],
            choices: &[Choice::Continue, Choice::Completed, Choice::Fresh],
            update,
            ..fresh
        }
    }
}

impl fmt::Display for Resume {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(update) = &self.update else {
            writeln!(f, "No .aid/context.json found\nCreating context:")?;
            return (1..).zip(self.questions).try_for_each(|(n, ask)| writeln!(f, "{n}. {ask}"));
        };
        let context = &update.context;
        if let Some(mismatch) = self.mismatch {
            writeln!(f, "{}\n", mismatch.describe(self.status == Status::Fresh))?;
        }
        if let (Status::Stale, Some(task)) = (self.status, &context.current_task) {
            writeln!(f, "Context stale ({} old)", span(self.age_hours.unwrap_or_default()))?;
            let percent = context.current_step.as_ref().map_or(0, |step| step.progress);
            writeln!(
                f,
                "Last: {} \"{}\" ({percent}%)",
                one_line(&task.key),
                one_line(&task.title)
            )?;
            let choices = "[1] Yes, continue\n[2] No, completed offline\n[3] Start fresh";
            return writeln!(f, "Still accurate?\n{choices}");
        }
        if let Some(note) = update.notes.last() {
            writeln!(f, "{}", one_line(&note.note))?;
        }
        for line in standing(context, update.state).into_iter().chain(also_open(&update.also_open))
        {
            writeln!(f, "{}", indented(&line))?;
        }
        update.write_files(f)
    }
}
