#![doc = include_str!("../README.md")]

mod answer;
mod error;
mod extractive;
mod files;
mod health;
mod inquiry;
mod judge;
mod links;
mod notes;
mod options;
mod page;
mod question;
mod search;
mod vault;
mod worktrees;

pub mod remedy;

pub use answer::{Answer, Passage, Read, Status};
pub use error::{Error, Result};
pub use extractive::Extractive;
pub use files::Stage;
pub use inquiry::Inquiry;
pub use judge::{Insight, Judge, JudgeError, Verdict};
pub use links::link_to;
pub use notes::{
    BatchReport, Init, NoteFailure, NoteReport, PendingQuestions, QuestionNote, QuestionNotes,
    Writeback, WritebackKind,
};
pub use options::{Budget, Leads, Options};
pub use plaintext::{
    Change, Changes, Damage, Disk, Entry, EntryKind, FileError, Finding, Limits, Memory, Progress,
    ReadOptions, Remedy, Source, Store, TokenCounter, Version, Warning, Wording,
};
pub use question::Question;
pub use vault::Vault;
