#![doc = include_str!("../README.md")]

mod code;
mod error;
mod files;
mod git;
mod history;
mod index;
mod navigate;
mod options;
mod outline;
mod report;
mod search;
mod snapshot;
mod weights;

pub use error::{Error, Result};
pub use git::Git;
pub use history::{Commit, PastChange};
pub use index::CodeIndex;
pub use navigate::{Change, Drift, Impact, Map, Reference, References, Symbol, User};
pub use options::Options;
pub use outline::Kind;
pub use plaintext::{
    Cache, Disk, Entry, EntryKind, FileError, Limits, Memory, Progress, ReadOptions, Source,
    TokenCounter, Version, Warning,
};
pub use search::{FileMatch, Place, Query, Reason, Related, Results};

// Everything below serves the Orienteer crates and may change in any release.
#[doc(hidden)]
pub mod fitting;
#[doc(hidden)]
pub use report::{Location, Report};
#[doc(hidden)]
pub use search::{Evidence, FileEvidence, TermEvidence};
