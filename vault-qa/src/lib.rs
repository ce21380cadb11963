#![doc = include_str!("../README.md")]

mod chat;
mod error;
mod inquiry;
mod notes;
mod options;
mod pages;
mod question;
mod ranking;
mod search;
mod store;
mod terms;
mod vault;

#[doc(hidden)]
pub mod fit;
pub mod remedy;

pub use chat::ChatPrompt;
pub use error::{Error, JudgeError, Result};
pub use inquiry::{Answer, Extractive, Inquiry, Insight, Judge, Passage, Read, Status, Verdict};
pub use notes::{
    BatchReport, Init, NoteFailure, NoteReport, PendingQuestions, QuestionNote, QuestionNotes,
    Writeback, WritebackKind,
};
pub use options::{Budget, Leads, Options};
pub use orienteer_search::retriever::{
    Chunk, Corpus, Hit, Hits, Question, Retriever, RetrieverError,
};
pub use pages::files::Stage;
pub use pages::links::link_to;
pub use plaintext::{
    Cache, CacheUsage, Change, Changes, Damage, Disk, Entry, EntryKind, FileError, Finding, Limits,
    Memory, Progress, ReadOptions, Remedy, Source, Store, TokenCounter, Version, Warning, Wording,
};
pub use ranking::Correction;
pub use search::{Excerpt, Lines, Search, SearchResult, SearchResults};
pub use vault::Vault;
