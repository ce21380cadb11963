#![doc = include_str!("../README.md")]

mod catalog;
mod error;
mod folder;
mod format;
mod gate;
mod health;
mod index;
mod loading;
mod note;
mod options;
mod rebuild;
mod search;
mod surface;
mod vocabulary;
mod wording;

pub mod remedy;

pub use error::{Error, Result};
pub use folder::{Config, Notes};
pub use gate::{Gate, Reply, runtime_gate};
pub use health::Health;
pub use index::{Index, IndexBuilder};
pub use loading::{Loaded, LoadedNote, Selection};
pub use note::Note;
pub use options::{Options, Origin, Scope};
pub use plaintext::{
    Cache, CacheUsage, Change, Changes, Damage, Disk, Entry, EntryKind, FileError, Finding, Limits,
    Memory, Progress, ReadOptions, Remedy, Source, Store, TokenCounter, Version, Warning, Wording,
};
pub use rebuild::{Freshness, Rebuild};
pub use search::{Expansion, Match, Matches, Mode, Query, Resolution};
pub use surface::{Mention, Surfaced};
