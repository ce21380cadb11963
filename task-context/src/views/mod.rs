//! What readers get: views, handoffs, lists, findings and the text of an update.

pub(crate) mod check;
mod earlier;
mod fit;
mod handoff;
mod history;
mod lines;
mod list;
mod resume;
mod written;

use std::fmt;
use std::str::FromStr;

use jiff::{SignedDuration, Timestamp};
use plaintext::Warning;
use serde::Serialize;

pub use earlier::EarlierNote;
pub use handoff::Handoff;
pub use history::{TaskStatus, TaskSummary};
pub use list::{OpenTask, TaskList};
pub use resume::{Resume, Status};

use crate::model::attribution::{partition, unlabel};
use crate::model::context::redact;
use crate::model::notes;
use crate::storage::log;
use crate::{Context, Error, Note, Options, Phase, PhaseMismatch, Result, Snapshot, remedy};

/// What to show.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum View {
    /// The task, its step, what is next, blockers, and the last few notes that somebody wrote.
    #[default]
    Current,
    /// Every task that the log knows, finished ones too.
    Tasks,
    /// The steps of the current task.
    Steps,
    /// Every note, archived ones too, but for those of other open tasks. For a named task, its own
    /// notes from every worktree.
    Log,
    /// All that is needed to start the day: where work stands, the last session, and what to do first.
    Morning,
    /// The open tasks of every worktree.
    Open,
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
    /// For [`View::Open`], the open tasks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub open: Option<TaskList>,
    /// The keys of the checkout's other open tasks.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub also_open: Vec<String>,
    #[serde(skip)]
    age: Option<SignedDuration>,
    #[serde(skip)]
    options: Options,
    #[serde(skip)]
    warnings: Vec<Warning>,
}

impl Snapshot {
    /// A view of the context. The log and the tasks read the archive too.
    ///
    /// # Errors
    ///
    /// A folder cannot be listed, or the log of a named task has no note.
    pub fn view(&self, view: View, now: Timestamp) -> Result<Report> {
        let mut report = Report { view, ..self.current(now) };
        match view {
            View::Log => report.context.session_notes = self.own_log(&mut report.warnings)?,
            View::Tasks => {
                let lists =
                    log::lists(self.source(), self.tasks(), self.options(), &mut report.warnings)?;
                let mut tasks = history::tasks(self.tasks(), &notes::union(lists, self.options()));
                tasks.iter_mut().for_each(|task| redact(&mut task.title));
                report.tasks = Some(tasks);
            }
            View::Open => {
                let list = self.list(now);
                report.warnings = list.warnings().to_vec();
                report.open = Some(list);
            }
            View::Current | View::Steps | View::Morning => {}
        }
        Ok(report)
    }

    /// The notes of a named task in every worktree, or else the checkout's, less other open tasks'.
    fn own_log(&self, warnings: &mut Vec<Warning>) -> Result<Vec<Note>> {
        let (scope, options) = (self.scope(), self.options());
        let mut lists = log::lists(self.source(), self.tasks(), options, warnings)?;
        let mut log = match scope.selector.key() {
            Some(key) => {
                if let Some(repository) = &scope.repository {
                    lists.extend(repository.notes_elsewhere(options, warnings)?);
                }
                let (own, _) = partition(notes::union(lists, options), key);
                if key.trim().is_empty() || (own.is_empty() && !self.context().holds(key)) {
                    return Err(Error::UnknownTask { key: key.to_owned() });
                }
                own
            }
            None => {
                let all = notes::union(lists, options);
                self.also_open().iter().fold(all, |notes, key| partition(notes, key).1)
            }
        };
        log.iter_mut().for_each(|note| redact(&mut note.note));
        unlabel(&mut log, self.context().name().or(scope.selector.key()).unwrap_or_default());
        Ok(log)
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
            open: None,
            also_open: self.also_open(),
            options: self.options().clone(),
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
        let (end, which, whole) = match self.view {
            View::Log => (fit::Keep::Last, "earlier", remedy::SHOW_LOG),
            View::Tasks => (fit::Keep::Last, "earlier", remedy::SHOW_TASKS),
            View::Current => (fit::Keep::First, "more", remedy::SHOW_CURRENT),
            View::Steps => (fit::Keep::First, "more", remedy::SHOW_STEPS),
            View::Morning => (fit::Keep::First, "more", remedy::SHOW_MORNING),
            View::Open => (fit::Keep::First, "more", remedy::SHOW_OPEN),
        };
        let whole = whole.worded(self.options.wording);
        let footer = |left| format!("Left out: {left} {which} lines ({whole})");
        fit::lines(&self.lines(), end, tokens, &self.options.counter, footer).0
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lines().iter().try_for_each(|line| writeln!(f, "{}", fit::indented(line)))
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
            "open" => Ok(Self::Open),
            _ => Err(Error::Invalid {
                what: "a view",
                expected: "current, tasks, steps, log, morning or open",
            }),
        }
    }
}
