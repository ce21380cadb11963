//! The content of `.aid/context.json`.

mod older;
mod read;
mod record;
#[cfg(test)]
mod schema;
mod work;
mod write;

use std::fmt;
use std::str::FromStr;

use jiff::{SignedDuration, Timestamp};
use plaintext::{Text, json};
use serde::Serialize;

pub(crate) use read::read_notes;
pub(crate) use record::{Kept, Record};

use crate::model::format;
use crate::{Error, Options, Phase, Result};

const SHAPE: &str = "aid-context-v1";
const VERSION: &str = "1.0";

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
    /// Counters that Orienteer keeps.
    #[serde(rename = "orienteer", skip_serializing_if = "Ledger::is_blank")]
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
    #[serde(flatten)]
    #[cfg_attr(test, schemars(skip))]
    pub(crate) kept: Kept,
}

/// Something that is in the way.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(default))]
#[non_exhaustive]
pub struct Blocker {
    /// An id such as `BLOCKER-001`, which is never given out again.
    pub id: String,
    /// What is in the way.
    pub description: String,
    /// How much it matters.
    pub severity: Severity,
    /// How to resolve it.
    pub resolution: String,
    /// The id that it had before a merge gave it another.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub renumbered_from: Option<String>,
    #[serde(flatten)]
    #[cfg_attr(test, schemars(skip))]
    pub(crate) kept: Kept,
}

/// How much a blocker matters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// Work can go on.
    Low,
    /// Work is slowed.
    #[default]
    Medium,
    /// Work has stopped.
    High,
}

/// Counters that outlive the things they count.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(default))]
pub(crate) struct Ledger {
    /// The highest blocker number given out.
    pub(crate) last_blocker: u64,
    /// How many notes have moved to the archive.
    pub(crate) notes_archived: u64,
    /// Whether the keys of the older shape have been carried over, and are only kept.
    pub(crate) migrated: bool,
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
    pub fn from_json(text: &str) -> Result<Self> {
        let (options, warnings) = (Options::new(), &mut Vec::new());
        let text = Text::decode("the context", text, warnings)?;
        Self::read(format::parse(&text, &options)?.value(), text.path(), warnings)
    }

    /// The text of a context file, with the unknown keys of the one that was read.
    pub fn to_json(&self) -> String {
        json::pretty(&self.stored())
    }

    /// The time since the last update, unless that time is missing or unreadable.
    pub(crate) fn age(&self, now: Timestamp, options: &Options) -> Option<SignedDuration> {
        let then = plaintext::dates::timestamp(self.last_updated.as_ref()?, &options.zone).ok()?;
        Some(now.duration_since(then).max(SignedDuration::ZERO))
    }

    /// Only a task can have been overtaken by events.
    pub(crate) fn is_stale(&self, now: Timestamp, options: &Options) -> bool {
        self.current_task.is_some()
            && self.age(now, options).is_some_and(|age| age > options.stale_after)
    }

    pub(crate) fn phase(&self) -> Option<Phase> {
        self.current_task.as_ref()?.phase
    }

    /// The highest blocker number in use now or before. Other tools keep no counter, but their notes
    /// may name ids that are gone.
    pub(crate) fn last_blocker(&self) -> u64 {
        let ids = self.blockers.iter().map(|blocker| &blocker.id);
        let texts = ids.chain(self.session_notes.iter().map(|note| &note.note));
        texts.flat_map(|text| blocker_numbers(text)).fold(self.ledger.last_blocker, u64::max)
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
    fn is_blank(&self) -> bool {
        *self == Self::default()
    }
}

impl FromStr for Severity {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        [Self::Low, Self::Medium, Self::High]
            .into_iter()
            .find(|severity| text.trim().eq_ignore_ascii_case(&severity.to_string()))
            .ok_or(Error::Invalid { what: "a severity", expected: "high, medium or low" })
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Low => "low",
            Self::Medium => "medium",
            Self::High => "high",
        })
    }
}

pub(crate) fn blocker_id(number: u64) -> String {
    format!("BLOCKER-{number:03}")
}

/// The number of each blocker id in `text`.
pub(crate) fn blocker_numbers(text: &str) -> impl Iterator<Item = u64> {
    text.split("BLOCKER-").skip(1).filter_map(|rest| {
        let digits = rest.split(|c: char| !c.is_ascii_digit()).next()?;
        digits.parse::<u32>().ok().map(u64::from)
    })
}
