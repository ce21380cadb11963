//! Everything that can happen to a context.

use std::str::FromStr;

use serde::Serialize;

use crate::{Error, Phase, Result, Severity, Template};

/// One thing that happened. Each sets `last_updated`, and most add a note.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// A session begins. It changes nothing if there is no task, the task is stale, or the team
    /// commits the context.
    StartSession,
    /// The user answered whether a stale context is still accurate.
    Choose(Choice),
    /// A task begins. One that was set aside under its key comes back with its steps.
    StartTask(NewTask),
    /// The step of this name becomes current. The one that was current is next in line.
    StartStep(String),
    /// Work on the current step has advanced.
    Progress {
        /// How much of the step is done, from 0 to 100.
        percent: u8,
        /// What was reached.
        milestone: Option<String>,
    },
    /// The current step is done, and the first pending one becomes current.
    CompleteStep,
    /// The task is done. Blockers and notes stay.
    CompleteTask,
    /// The phase changes, in `.aid/state.json` too.
    ChangePhase(Phase),
    /// Something worth remembering.
    Note(String),
    /// Something is in the way.
    AddBlocker(NewBlocker),
    /// A blocker is out of the way.
    ResolveBlocker {
        /// Its id in any case, or only its number.
        id: String,
        /// How it was resolved.
        resolution: Option<String>,
    },
    /// Fields are set by hand.
    Edit(Edit),
    /// The final save of a session. It adds no note, and changes nothing if the task is stale or
    /// the team commits the context.
    EndSession,
    /// The open or set-aside task of this key becomes current. The one that was current stays open.
    Switch(String),
}

/// The answers to "Still accurate?".
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Choice {
    /// Yes: go on with the task.
    Continue,
    /// No: it was completed meanwhile.
    Completed,
    /// Set the task aside. A note records how far it got.
    Fresh,
}

/// A task to start.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NewTask {
    /// Its id, such as `SHOP-124`.
    pub key: String,
    /// Its name.
    pub title: String,
    /// What needs to be done.
    pub description: String,
    /// Its phase. The default is that of `.aid/state.json`, or else of the template.
    pub phase: Option<Phase>,
    /// More about the phase.
    pub phase_note: String,
    /// Its steps, in order. The first becomes current.
    pub steps: Vec<String>,
    /// Whether an unfinished task may be set aside for it.
    ///
    /// It also allows a key that is open in another worktree.
    pub force: bool,
    /// Whether it opens beside the current task, which stays current.
    pub parallel: bool,
    pub(crate) template_phase: Option<Phase>,
    pub(crate) template_warnings: Vec<crate::Warning>,
}

/// A blocker to add.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NewBlocker {
    /// What is in the way.
    pub description: String,
    /// How much it matters.
    pub severity: Severity,
    /// How to resolve it.
    pub resolution: String,
}

/// New values for any fields. Start from `Edit::default()`, which changes none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Edit {
    /// The task's key.
    pub key: Option<String>,
    /// The task's title.
    pub title: Option<String>,
    /// The task's description.
    pub description: Option<String>,
    /// The task's phase note.
    pub phase_note: Option<String>,
    /// The current step's name.
    pub step_name: Option<String>,
    /// The current step's notes.
    pub step_notes: Option<String>,
    /// All completed steps. Any of them that was current or pending no longer is.
    pub completed: Option<Vec<String>>,
    /// All pending steps. Any of them that was completed is reopened; the current one stays current.
    pub pending: Option<Vec<String>>,
    /// Steps to add after the pending ones.
    pub add_pending: Vec<String>,
    /// The id of the blocker that `severity` and `resolution` are for.
    pub blocker: Option<String>,
    /// The blocker's severity.
    pub severity: Option<Severity>,
    /// How to resolve the blocker.
    pub resolution: Option<String>,
}

impl Event {
    /// A [`Note`](Self::Note).
    pub fn note(text: impl Into<String>) -> Self {
        Self::Note(text.into())
    }

    /// A [`StartStep`](Self::StartStep).
    pub fn step(name: impl Into<String>) -> Self {
        Self::StartStep(name.into())
    }

    /// Whether it overwrites or completes something, and so must not land on the wrong task.
    pub(crate) fn needs_its_task(&self) -> bool {
        match self {
            Self::StartStep(_)
            | Self::Progress { .. }
            | Self::CompleteStep
            | Self::CompleteTask => true,
            Self::Choose(choice) => *choice != Choice::Continue,
            Self::Edit(edit) => {
                [&edit.key, &edit.title, &edit.description, &edit.phase_note]
                    .iter()
                    .any(|field| field.is_some())
                    || (edit.step_name.is_some() || edit.step_notes.is_some())
                    || (edit.completed.is_some() || edit.pending.is_some())
                    || !edit.add_pending.is_empty()
            }
            _ => false,
        }
    }

    /// The texts that it stores.
    pub(crate) fn texts(&self) -> Vec<&String> {
        match self {
            Self::StartTask(new) => [&new.title, &new.description, &new.phase_note]
                .into_iter()
                .chain(&new.steps)
                .collect(),
            Self::StartStep(text) | Self::Note(text) => vec![text],
            Self::Progress { milestone: text, .. }
            | Self::ResolveBlocker { resolution: text, .. } => text.iter().collect(),
            Self::AddBlocker(new) => vec![&new.description, &new.resolution],
            Self::Edit(edit) => {
                let of_task = [&edit.title, &edit.description, &edit.phase_note];
                let others = [&edit.step_name, &edit.step_notes, &edit.resolution];
                let steps = [&edit.completed, &edit.pending].into_iter().flatten().flatten();
                let fields = of_task.into_iter().chain(others).flatten();
                fields.chain(steps).chain(&edit.add_pending).collect()
            }
            _ => Vec::new(),
        }
    }

    /// The key under which it leaves a task open.
    pub(crate) fn opens(&self) -> Option<&str> {
        match self {
            Self::StartTask(NewTask { key, .. })
            | Self::Switch(key)
            | Self::Edit(Edit { key: Some(key), .. }) => Some(key.trim()),
            _ => None,
        }
    }

    /// The id of the blocker that it is about.
    pub(crate) fn blocker(&self) -> Option<&str> {
        match self {
            Self::ResolveBlocker { id, .. } | Self::Edit(Edit { blocker: Some(id), .. }) => {
                Some(id)
            }
            _ => None,
        }
    }
}

/// Reads `continue`, `completed` or `fresh`, or their numbers 1 to 3.
impl FromStr for Choice {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.trim().to_lowercase().as_str() {
            "1" | "continue" => Ok(Self::Continue),
            "2" | "completed" => Ok(Self::Completed),
            "3" | "fresh" => Ok(Self::Fresh),
            _ => Err(Error::Invalid { what: "a choice", expected: "continue, completed or fresh" }),
        }
    }
}

impl NewTask {
    /// A task with no steps yet.
    pub fn new(key: impl Into<String>, title: impl Into<String>) -> Self {
        Self {
            key: key.into(),
            title: title.into(),
            description: String::new(),
            phase: None,
            phase_note: String::new(),
            steps: Vec::new(),
            force: false,
            parallel: false,
            template_phase: None,
            template_warnings: Vec::new(),
        }
    }

    /// Adds the steps of a template.
    #[must_use]
    pub fn template(mut self, template: &Template) -> Self {
        self.steps.extend_from_slice(&template.steps);
        self.template_phase = template.phase;
        self.template_warnings.extend_from_slice(template.warnings());
        self
    }

    /// Sets the phase.
    #[must_use]
    pub fn phase(mut self, phase: Phase) -> Self {
        self.phase = Some(phase);
        self
    }

    /// Allows an unfinished task to be set aside for this one.
    #[must_use]
    pub fn force(mut self) -> Self {
        self.force = true;
        self
    }

    /// Opens it beside the current task, which stays current.
    #[must_use]
    pub fn parallel(mut self) -> Self {
        self.parallel = true;
        self
    }
}

impl NewBlocker {
    /// A blocker of medium severity.
    pub fn new(description: impl Into<String>) -> Self {
        Self {
            description: description.into(),
            severity: Severity::default(),
            resolution: String::new(),
        }
    }

    /// Sets the severity.
    #[must_use]
    pub fn severity(mut self, severity: Severity) -> Self {
        self.severity = severity;
        self
    }
}
