#![doc = include_str!("../README.md")]

mod apply;
mod archive;
mod backup;
mod check;
mod context;
mod error;
mod event;
mod feedback;
mod files;
mod merge;
mod options;
mod phase;
mod resume;
mod snapshot;
mod state;
mod templates;
mod tracker;
mod update;
mod view;

pub mod remedy;

pub use backup::Restored;
pub use context::{Blocker, Context, Note, Severity, Step, Steps, Task};
pub use error::{Error, Result};
pub use event::{Choice, Edit, Event, NewBlocker, NewTask};
pub use feedback::{Feedback, FeedbackEntry, FeedbackFolder, FeedbackPrompt, PendingFeedback};
pub use merge::{Merged, merge};
pub use options::Options;
pub use phase::{Phase, PhaseMismatch};
pub use plaintext::{
    Cache, CacheUsage, Change, Changes, Damage, Disk, Entry, EntryKind, FileError, Finding, Limits,
    Memory, Progress, ReadOptions, Remedy, Source, Store, TokenCounter, Version, Warning, Wording,
};
pub use resume::{Resume, Status};
pub use snapshot::Snapshot;
pub use templates::Template;
pub use tracker::Tracker;
pub use update::Update;
pub use view::{Handoff, Report, TaskStatus, TaskSummary, View};

/// The JSON Schema of `.aid/context.json`, as this crate writes it.
pub const SCHEMA: &str = include_str!("../schema/aid-context-v1.json");
