//! The steps that this crate's errors, findings, warnings and views advise, for a caller to word.

use plaintext::Remedy;

/// Record [`Event::StartTask`](crate::Event::StartTask).
pub const START: Remedy = Remedy::new("task-start", "start a task");

/// Record [`Event::StartStep`](crate::Event::StartStep).
pub const START_STEP: Remedy = Remedy::new("task-start-step", "start a step");

/// Complete the current task, or set `parallel` or `force` in the [`NewTask`](crate::NewTask).
pub const FINISH_OR_FORCE: Remedy = Remedy::new(
    "task-finish-or-force",
    "complete it, open the new task in parallel, or set it aside",
);

/// List the [`FeedbackFolder`](crate::FeedbackFolder).
pub const LIST_FEEDBACK: Remedy = Remedy::new("task-list-feedback", "list the pending feedback");

/// Call [`Tracker::restore`](crate::Tracker::restore).
pub const RESTORE: Remedy = Remedy::new("task-restore", "restore its last good version");

/// Record [`Event::Switch`](crate::Event::Switch).
pub const SWITCH: Remedy = Remedy::new("task-switch", "switch to a task to bring it back");

/// Call [`Tracker::resume`](crate::Tracker::resume).
pub const RESUME: Remedy = Remedy::new("task-resume", "resume the task");

/// Record any event.
pub const UPDATE: Remedy = Remedy::new("task-update", "any update rewrites it");

/// Record [`Event::ChangePhase`](crate::Event::ChangePhase).
pub const SET_PHASE: Remedy = Remedy::new("task-set-phase", "set the phase");

/// Record [`Event::ResolveBlocker`](crate::Event::ResolveBlocker).
pub const UNBLOCK: Remedy = Remedy::new("task-unblock", "resolving that id resolves the first");

/// Go through [`Tracker::task`](crate::Tracker::task).
pub const NAME_TASK: Remedy = Remedy::new("task-name-task", "name the task to work on");

/// Set `force` in the [`NewTask`](crate::NewTask).
pub const FORCE_START: Remedy =
    Remedy::new("task-force-start", "work on it there, or force a start here");

/// Add to the [`FeedbackFolder`](crate::FeedbackFolder).
pub const GIVE_FEEDBACK: Remedy = Remedy::new("task-give-feedback", "the feedback folder");

/// Read [`View::Current`](crate::View::Current) in full.
pub const SHOW_CURRENT: Remedy = Remedy::new("task-show-current", "see the current view");

/// Read [`View::Tasks`](crate::View::Tasks) in full.
pub const SHOW_TASKS: Remedy = Remedy::new("task-show-tasks", "see the tasks view");

/// Read [`View::Steps`](crate::View::Steps) in full.
pub const SHOW_STEPS: Remedy = Remedy::new("task-show-steps", "see the steps view");

/// Read [`View::Log`](crate::View::Log) in full.
pub const SHOW_LOG: Remedy = Remedy::new("task-show-log", "see the log view");

/// Read [`View::Morning`](crate::View::Morning) in full.
pub const SHOW_MORNING: Remedy = Remedy::new("task-show-morning", "see the morning view");

/// Read [`View::Open`](crate::View::Open) in full.
pub const SHOW_OPEN: Remedy = Remedy::new("task-show-open", "see the open view");
