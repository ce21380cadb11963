use plaintext::{FileError, Remedy, one_line};

use crate::remedy;

/// The result of this crate's operations.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an operation was refused. No update has been recorded.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written, or is damaged.
    #[error(transparent)]
    File(#[from] FileError),
    /// The project has no `.aid/context.json`.
    #[error("no .aid/context.json found")]
    NoContext,
    /// A file is JSON, but a part of it has a shape that cannot be understood.
    #[error("{}: {field} must be {expected}; correct it", one_line(path))]
    Shape {
        /// The file.
        path: String,
        /// The part.
        field: &'static str,
        /// What it should be.
        expected: &'static str,
    },
    /// The event needs a current task.
    #[error("no task is in progress")]
    NoTask,
    /// The event needs a current step.
    #[error("no step is in progress")]
    NoStep,
    /// A task was started over an unfinished one.
    #[error("{} is unfinished", one_line(key))]
    Unfinished {
        /// The unfinished task.
        key: String,
    },
    /// No open blocker has this id.
    #[error("no open blocker is {}; the open ones are: {}", one_line(id), listed(open))]
    UnknownBlocker {
        /// The id that was given.
        id: String,
        /// The ids of the open blockers.
        open: Vec<String>,
    },
    /// No template has this name.
    #[error("no template is named {}; use one of: {}", one_line(name), listed(known))]
    UnknownTemplate {
        /// The name that was given.
        name: String,
        /// The names of all templates.
        known: Vec<String>,
    },
    /// No pending feedback has this name.
    #[error("no pending feedback is named {}", one_line(name))]
    UnknownFeedback {
        /// The name that was given.
        name: String,
    },
    /// A value is blank or out of its range.
    #[error("{what} must be {expected}")]
    Invalid {
        /// The value's role.
        what: &'static str,
        /// What it should be.
        expected: &'static str,
    },
    /// There is no good version to bring back.
    #[error(
        "no earlier version of .aid/context.json is kept here; repair it, take it from git, or delete it to start anew"
    )]
    NoBackup,
}

impl Error {
    /// What to do, where each caller does it in its own way. The message then states only the cause.
    pub fn remedy(&self) -> Option<Remedy> {
        Some(match self {
            Self::NoContext | Self::NoTask => remedy::START,
            Self::NoStep => remedy::START_STEP,
            Self::Unfinished { .. } => remedy::FINISH_OR_FORCE,
            Self::UnknownFeedback { .. } => remedy::LIST_FEEDBACK,
            _ => return None,
        })
    }
}

fn listed(names: &[String]) -> String {
    const SHOWN: usize = 20;
    let shown = one_line(&names[..names.len().min(SHOWN)].join(", ")).into_owned();
    match names.len() {
        0 => "none".to_owned(),
        1..=SHOWN => shown,
        all => format!("{shown} and {} more", all - SHOWN),
    }
}
