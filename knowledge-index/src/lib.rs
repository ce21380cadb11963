#![doc = include_str!("../README.md")]

mod catalog;
mod error;
mod folder;
mod format;
mod index;
mod model;
mod options;
mod search;
mod upkeep;
mod wording;

pub mod remedy;

pub use error::{Error, Result};
pub use folder::Notes;
pub use index::{Index, IndexBuilder, Loaded, LoadedNote, Selection};
pub use model::{Config, Link, Note, Retired};
pub use options::{Options, Origin, Scope};
pub use plaintext::{
    Cache, CacheUsage, Change, Changes, Damage, Disk, Entry, EntryKind, FileError, Finding, Limits,
    Memory, Progress, ReadOptions, Remedy, Source, Store, TokenCounter, Version, Warning, Wording,
};
pub use search::{
    Expansion, Gate, Match, Matches, Mention, Mode, PreparedQuery, Query, Recalled, Reply,
    Resolution, Surfaced, runtime_gate,
};
pub use upkeep::{Added, Freshness, Health, NearMiss, NewNote, Rebuild};
