//! The content of `.aid/context.json`.

mod blocker;
mod id;
mod older;
mod read;
mod reader;
mod record;
mod redact;
#[cfg(test)]
mod schema;
mod session_log;
mod work;
mod write;

use jiff::{SignedDuration, Timestamp};
use plaintext::{Text, json};
use serde::Serialize;

pub use blocker::{Blocker, Severity};
pub(crate) use blocker::{blocker_id, blocker_numbers};
pub(crate) use read::read_notes;
pub(crate) use record::{Kept, Record};
pub(crate) use redact::redact;

use crate::model::attribution::same_key;
use crate::model::format;
use crate::{Options, Phase, Result};

const SHAPE: &str = "aid-context-v1";
const VERSION: &str = "1.0";
const STALE_AFTER: SignedDuration = SignedDuration::from_hours(24);

/// Where work stands: the content of `.aid/context.json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(default))]
#[non_exhaustive]
pub struct Context {
    /// The name of this format.
    #[serde(rename = "$schema")]
    schema: String,
    /// The version of this format.
    version: String,
    /// The time of the last update, as it is written.
    pub last_updated: Option<String>,
    /// The task in progress.
    pub current_task: Option<Task>,
    /// The step in progress.
    pub current_step: Option<Step>,
    /// The task's other steps.
    pub progress: Steps,
    /// The newest notes, oldest first. Older ones are in the archive.
    pub session_notes: Vec<Note>,
    /// What is in the way.
    pub blockers: Vec<Blocker>,
    /// What Orienteer keeps for itself.
    #[serde(rename = "orienteer", skip_serializing_if = "is_default")]
    pub(crate) ledger: Ledger,
    #[serde(flatten)]
    #[cfg_attr(test, schemars(skip))]
    pub(crate) kept: Kept,
}

/// A piece of work.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(default))]
#[non_exhaustive]
pub struct Task {
    /// Its id, such as `SHOP-124`.
    pub key: String,
    /// Its name.
    pub title: String,
    /// What needs to be done.
    pub description: String,
    /// The phase of the workflow that it is in.
    #[cfg_attr(test, schemars(with = "Option<u8>", range(max = 5)))]
    pub phase: Option<Phase>,
    /// More about the phase.
    pub phase_note: String,
    #[serde(flatten)]
    #[cfg_attr(test, schemars(skip))]
    pub(crate) kept: Kept,
}

/// The step in progress.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(default))]
#[non_exhaustive]
pub struct Step {
    /// What it is.
    pub name: String,
    /// How much of it is done, in percent.
    #[cfg_attr(test, schemars(range(max = 100)))]
    pub progress: u8,
    /// Notes on this step.
    pub notes: String,
    #[serde(flatten)]
    #[cfg_attr(test, schemars(skip))]
    pub(crate) kept: Kept,
}

/// The steps before and after the current one. A step is in only one of the three places.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(default))]
#[non_exhaustive]
pub struct Steps {
    /// The steps that are done, in order.
    pub steps_completed: Vec<String>,
    /// The steps to come, in order.
    pub steps_pending: Vec<String>,
    #[serde(flatten)]
    #[cfg_attr(test, schemars(skip))]
    pub(crate) kept: Kept,
}

/// An entry of the log.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(default))]
#[non_exhaustive]
pub struct Note {
    /// When it happened, as it is written.
    pub timestamp: Option<String>,
    /// What happened.
    pub note: String,
    /// Tells it from an archived note with the same time and text.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) sequence: Option<u64>,
    /// The key of its task, or empty for none, where the events around it do not tell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) task: Option<String>,
    /// Whether it is a person's note that only reads like an event.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) remark: bool,
    #[serde(flatten)]
    #[cfg_attr(test, schemars(skip))]
    pub(crate) kept: Kept,
}

/// What Orienteer keeps for itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(default))]
pub(crate) struct Ledger {
    /// The highest blocker number given out.
    pub(crate) last_blocker: u64,
    /// How many notes have moved to the archive.
    pub(crate) notes_archived: u64,
    /// Whether the keys of the older shape have been carried over, and are only kept.
    pub(crate) migrated: bool,
    /// What to add to a note's number, since notes have moved between the files of tasks.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) notes_moved: u64,
    /// A hash of the last entry of `session_log` that was copied to the notes.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) last_log_entry: String,
    /// Tasks that gave way in a merge. The next update moves each to a file of its own.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) displaced: Vec<Context>,
    /// In a displaced task: whether it is open, and not set aside.
    #[serde(skip_serializing_if = "is_default")]
    pub(crate) open: bool,
}

impl Default for Context {
    fn default() -> Self {
        Self {
            schema: SHAPE.to_owned(),
            version: VERSION.to_owned(),
            last_updated: None,
            current_task: None,
            current_step: None,
            progress: Steps::default(),
            session_notes: Vec::new(),
            blockers: Vec::new(),
            ledger: Ledger::default(),
            kept: Kept::default(),
        }
    }
}

impl Context {
    /// A context with no task, no step and empty lists.
    pub fn new() -> Self {
        Self::default()
    }

    /// Reads the text of a context file, in the present or the older shape.
    ///
    /// # Errors
    ///
    /// The text is not JSON, is of a newer version, or has a part whose shape cannot be understood.
    pub fn from_json(text: &str) -> Result<Self> {
        let (options, warnings) = (Options::new(), &mut Vec::new());
        let text = Text::decode(".aid/context.json", text, warnings)?;
        Self::read(format::parse(&text, &options)?.value(), text.path(), warnings)
    }

    /// The text of a context file, with the unknown keys of the one that was read.
    pub fn to_json(&self) -> String {
        json::pretty(&self.stored())
    }

    /// The time of the last update, unless it is missing or unreadable.
    pub(crate) fn updated(&self, options: &Options) -> Option<Timestamp> {
        plaintext::dates::timestamp(self.last_updated.as_ref()?, &options.zone).ok()
    }

    pub(crate) fn age(&self, now: Timestamp, options: &Options) -> Option<SignedDuration> {
        Some(now.duration_since(self.updated(options)?).max(SignedDuration::ZERO))
    }

    /// A context without a task is never stale.
    pub(crate) fn is_stale(&self, now: Timestamp, options: &Options) -> bool {
        self.current_task.is_some() && self.age(now, options).is_some_and(|age| age > STALE_AFTER)
    }

    /// What to call its task.
    pub(crate) fn name(&self) -> Option<&str> {
        self.current_task.as_ref().map(Task::name)
    }

    pub(crate) fn holds(&self, key: &str) -> bool {
        self.name().is_some_and(|name| same_key(name, key))
    }

    pub(crate) fn phase(&self) -> Option<Phase> {
        self.current_task.as_ref()?.phase
    }

    /// Leaves each step in one place only: current before completed before pending.
    /// Says whether any was in two.
    pub(crate) fn settle_steps(&mut self) -> bool {
        let Steps { steps_completed, steps_pending, .. } = &mut self.progress;
        let mut seen: std::collections::HashSet<_> =
            self.current_step.iter().map(|step| step.name.clone()).collect();
        // Another tool's step may have notes and no name, and a list holds only names.
        seen.insert(String::new());
        let before = steps_completed.len() + steps_pending.len();
        steps_completed.retain(|name| seen.insert(name.clone()));
        steps_pending.retain(|name| seen.insert(name.clone()));
        steps_completed.len() + steps_pending.len() < before
    }
}

impl Task {
    /// What to call it: its key, or else its title.
    pub(crate) fn name(&self) -> &str {
        if self.key.is_empty() { &self.title } else { &self.key }
    }
}

impl Step {
    pub(crate) fn named(name: String) -> Self {
        Self { name, ..Self::default() }
    }
}

impl Note {
    /// A note made at `now`. The milliseconds tell it from the same text on another branch.
    pub(crate) fn at(now: Timestamp, note: String) -> Self {
        let digits = if now.subsec_millisecond() == 0 { 0 } else { 3 };
        Self::new(Some(format!("{now:.digits$}")), note)
    }

    pub(crate) fn new(timestamp: Option<String>, note: String) -> Self {
        Self { timestamp, note, ..Self::default() }
    }
}

impl Ledger {
    /// The number of the context's first note.
    pub(crate) fn position(&self) -> u64 {
        self.notes_archived + self.notes_moved
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}
