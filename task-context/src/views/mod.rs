//! Ways to look at a context.

pub(crate) mod check;
mod fit;
mod handoff;
mod history;
mod lines;
mod resume;

use std::fmt;
use std::str::FromStr;

use jiff::{SignedDuration, Timestamp};
use plaintext::{TokenCounter, Warning, one_line};
use serde::Serialize;

pub use handoff::Handoff;
pub use history::{TaskStatus, TaskSummary};
pub use resume::{Resume, Status};

use crate::storage::archive;
use crate::{Context, Error, Phase, PhaseMismatch, Result, Snapshot};

/// What to show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum View {
    /// The task, its step, what is next, blockers and the last few notes.
    #[default]
    Current,
    /// Every task that the log knows, finished ones too.
    Tasks,
    /// The steps of the current task.
    Steps,
    /// Every note, archived ones too.
    Log,
    /// All that is needed to start the day: where work stands, the last session, and what to do first.
    Morning,
}

/// A [`View`] of a context. It displays as plain text.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// Which view this is.
    pub view: View,
    /// The context. For [`View::Log`], its notes include the archived ones.
    pub context: Context,
    /// The project's phase.
    pub phase: Option<Phase>,
    /// A difference from `.aid/state.json`.
    pub mismatch: Option<PhaseMismatch>,
    /// Whole hours since the last update, if that time is readable.
    pub age_hours: Option<i64>,
    /// Whether the task has had no update for more than a day.
    pub stale: bool,
    /// For [`View::Tasks`], the tasks in the order in which they began.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tasks: Option<Vec<TaskSummary>>,
    #[serde(skip)]
    age: Option<SignedDuration>,
    #[serde(skip)]
    counter: TokenCounter,
    #[serde(skip)]
    warnings: Vec<Warning>,
}

impl Snapshot {
    /// A view of the context. The log and the tasks read the archive too.
    pub fn view(&self, view: View, now: Timestamp) -> Result<Report> {
        let mut report = Report { view, ..self.current(now) };
        let mut log =
            || archive::log(self.context(), self.source(), self.options(), &mut report.warnings);
        match view {
            View::Log => report.context.session_notes = log()?,
            View::Tasks => report.tasks = Some(history::tasks(self.context(), &log()?)),
            View::Current | View::Steps | View::Morning => {}
        }
        Ok(report)
    }

    fn current(&self, now: Timestamp) -> Report {
        let age = self.context().age(now, self.options());
        Report {
            view: View::Current,
            context: self.context().clone(),
            phase: self.phase(),
            mismatch: self.mismatch(),
            age_hours: age.map(|age| age.as_hours()),
            stale: self.is_stale(now),
            tasks: None,
            age,
            counter: self.options().counter.clone(),
            warnings: self.warnings().to_vec(),
        }
    }
}

impl Report {
    /// What was odd about the files.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Drops all but the newest `count` notes, and of the tasks view all but the last `count` tasks.
    #[must_use]
    pub fn newest(mut self, count: usize) -> Self {
        let notes = &mut self.context.session_notes;
        notes.drain(..notes.len().saturating_sub(count));
        if let Some(tasks) = &mut self.tasks {
            tasks.drain(..tasks.len().saturating_sub(count));
        }
        self
    }

    /// The text in at most `tokens` tokens, with a last line that says what was left out.
    ///
    /// The log and the tasks lose their oldest lines, and other views their last.
    pub fn within(&self, tokens: usize) -> String {
        let (end, which, name) = match self.view {
            View::Log => (fit::Keep::Last, "earlier", " log"),
            View::Tasks => (fit::Keep::Last, "earlier", " tasks"),
            View::Current => (fit::Keep::First, "more", ""),
            View::Steps => (fit::Keep::First, "more", " steps"),
            View::Morning => (fit::Keep::First, "more", " morning"),
        };
        let footer = |left| format!("Left out: {left} {which} lines (orienteer task show{name})");
        fit::lines(&self.lines(), end, tokens, &self.counter, footer).0
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lines().iter().try_for_each(|line| writeln!(f, "{}", one_line(line)))
    }
}

impl FromStr for View {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.trim().to_lowercase().as_str() {
            "current" => Ok(Self::Current),
            "tasks" => Ok(Self::Tasks),
            "steps" => Ok(Self::Steps),
            "log" => Ok(Self::Log),
            "morning" => Ok(Self::Morning),
            _ => Err(Error::Invalid {
                what: "a view",
                expected: "current, tasks, steps, log or morning",
            }),
        }
    }
}
