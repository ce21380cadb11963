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
    /// The call names a task that is not open in this checkout.
    #[error(
        "{} is not the current task, nor open beside it; the open ones are: {}",
        one_line(key),
        listed(open)
    )]
    #[non_exhaustive]
    NotOpen {
        /// The key that was given.
        key: String,
        /// The keys of the open tasks.
        open: Vec<String>,
    },
    /// The call would change the current task, and names another that is open.
    #[error("{} is open, but is not the current task", one_line(key))]
    #[non_exhaustive]
    NotCurrent {
        /// The key that was given.
        key: String,
    },
    /// An edit, or a change of step, progress or completion, names no task, and several are open.
    #[error("several tasks are open: {}", listed(open))]
    #[non_exhaustive]
    SeveralOpen {
        /// Their keys, the current one first.
        open: Vec<String>,
    },
    /// Another open task of this checkout has the key.
    #[error("{} is open already", one_line(key))]
    #[non_exhaustive]
    AlreadyOpen {
        /// The key that was given.
        key: String,
    },
    /// Another worktree has started a task with the key, and it is still open there.
    #[error("{} is open in the worktree {}", one_line(key), one_line(worktree))]
    #[non_exhaustive]
    Claimed {
        /// The key that was given.
        key: String,
        /// The worktree's name.
        worktree: String,
    },
    /// A switch names a task that is finished, or was never started here.
    #[error("{} is neither open nor set aside here", one_line(key))]
    #[non_exhaustive]
    NotResumable {
        /// The key that was given.
        key: String,
    },
    /// A restore names a task that a worktree left unfinished when it was cleaned or removed.
    #[error("{} was left unfinished when its files were deleted", one_line(key))]
    #[non_exhaustive]
    Orphaned {
        /// The key that was given.
        key: String,
    },
    /// No log has a note of this task.
    #[error("no task {} is in the log", one_line(key))]
    #[non_exhaustive]
    UnknownTask {
        /// The key that was given.
        key: String,
    },
}

impl Error {
    /// What to do, where each caller does it in its own way. The message then states only the cause.
    pub fn remedy(&self) -> Option<Remedy> {
        Some(match self {
            Self::NoContext | Self::NoTask => remedy::START,
            Self::NoStep => remedy::START_STEP,
            Self::Unfinished { .. } => remedy::FINISH_OR_FORCE,
            Self::UnknownFeedback { .. } => remedy::LIST_FEEDBACK,
            Self::NotCurrent { .. } | Self::SeveralOpen { .. } | Self::AlreadyOpen { .. } => {
                remedy::NAME_TASK
            }
            Self::Claimed { .. } => remedy::FORCE_START,
            Self::NotResumable { .. } => remedy::START,
            Self::Orphaned { .. } => remedy::SWITCH,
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
