#![doc = include_str!("../README.md")]

mod error;
mod model;
mod options;
mod storage;
mod tracker;
mod views;

pub mod remedy;

pub use error::{Error, Result};
pub use model::context::{Blocker, Context, Note, Severity, Step, Steps, Task};
pub use model::event::{Choice, Edit, Event, NewBlocker, NewTask};
pub use model::merge::{Merged, merge};
pub use model::phase::{Phase, PhaseMismatch};
pub use model::template::Template;
pub use options::Options;
pub use plaintext::{
    Cache, CacheUsage, Change, Changes, Damage, Disk, Entry, EntryKind, FileError, Finding, Limits,
    Memory, Progress, ReadOptions, Remedy, Source, Store, TokenCounter, Version, Warning, Wording,
};
pub use storage::feedback::{
    Feedback, FeedbackEntry, FeedbackFolder, FeedbackPrompt, PendingFeedback,
};
pub use storage::repository::{Repository, Worktree};
pub use storage::restore::Restored;
pub use storage::snapshot::Snapshot;
pub use storage::update::Update;
pub use tracker::Tracker;
pub use views::{
    EarlierNote, Handoff, OpenTask, Report, Resume, Status, TaskList, TaskStatus, TaskSummary, View,
};

/// The JSON Schema of `.aid/context.json`, as this crate writes it.
pub const SCHEMA: &str = include_str!("../schema/aid-context-v1.json");
