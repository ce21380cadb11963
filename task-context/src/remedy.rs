//! The steps that this crate's errors, findings and warnings advise, for a caller to word.

use plaintext::Remedy;

/// Record [`Event::StartTask`](crate::Event::StartTask).
pub const START: Remedy = Remedy::new("task-start", "start a task");

/// Record [`Event::StartStep`](crate::Event::StartStep).
pub const START_STEP: Remedy = Remedy::new("task-start-step", "start a step");

/// Complete the current task, or set `force` in the [`NewTask`](crate::NewTask).
pub const FINISH_OR_FORCE: Remedy =
    Remedy::new("task-finish-or-force", "complete it, or set it aside");

/// List the [`FeedbackFolder`](crate::FeedbackFolder).
pub const LIST_FEEDBACK: Remedy = Remedy::new("task-list-feedback", "list the pending feedback");

/// Call [`Tracker::restore`](crate::Tracker::restore).
pub const RESTORE: Remedy = Remedy::new("task-restore", "restore its last good version");

/// Call [`Tracker::resume`](crate::Tracker::resume).
pub const RESUME: Remedy = Remedy::new("task-resume", "resume the task");

/// Record any event.
pub const UPDATE: Remedy = Remedy::new("task-update", "any update rewrites it");

/// Record [`Event::ChangePhase`](crate::Event::ChangePhase).
pub const SET_PHASE: Remedy = Remedy::new("task-set-phase", "set the phase");

/// Record [`Event::ResolveBlocker`](crate::Event::ResolveBlocker).
pub const UNBLOCK: Remedy = Remedy::new("task-unblock", "resolving that id resolves the first");
