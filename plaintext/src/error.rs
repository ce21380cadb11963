use std::io;
use std::time::Duration;

use crate::printable;

/// Why a file could not be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum FileError {
    /// The operating system, or a host's [`Source`](crate::Source), reported a failure.
    #[error("{}: {cause}", printable(path))]
    Io {
        /// The file or folder.
        path: String,
        /// The failure.
        cause: io::Error,
    },
    /// A path, or a symlink on it, leads out of the root.
    #[error("{} leads outside the root folder; use a path inside it", printable(path))]
    OutsideRoot {
        /// The path as it was given.
        path: String,
    },
    /// A file is larger than its limit.
    #[error("{} is larger than the limit of {}; split it or raise the limit", printable(path), size(*limit))]
    TooLarge {
        /// The file.
        path: String,
        /// The limit in bytes.
        limit: u64,
    },
    /// A load covers more files or bytes than its limit.
    #[error(
        "the folder holds more than {limit} {unit}; choose a smaller one, list some in .gitignore or raise the limit"
    )]
    LoadTooLarge {
        /// The limit.
        limit: u64,
        /// `files` or `bytes`.
        unit: &'static str,
    },
    /// A query, question or ticket is longer than its limit.
    #[error("the text is longer than the limit of {}; shorten it", size(*limit))]
    QueryTooLong {
        /// The limit in bytes.
        limit: u64,
    },
    /// Someone changed a file between our read and our write. Their version was kept.
    #[error("{} changed after it was read, and was left as it is; run again", printable(path))]
    Conflict {
        /// The file.
        path: String,
    },
    /// Another writer held the lock for too long.
    #[error(
        "another process held {} for {waited:?}; run again when it has finished",
        printable(path)
    )]
    LockTimeout {
        /// The lock file.
        path: String,
        /// How long we waited.
        waited: Duration,
    },
    /// A file exists but cannot be understood. It is never treated as absent.
    #[error("{} {damage}", printable(path))]
    Damaged {
        /// The file.
        path: String,
        /// What is wrong with it.
        damage: Damage,
    },
    /// The progress callback, or the check of [`Disk::cancel_when`](crate::Disk::cancel_when), asked to stop.
    #[error("cancelled")]
    Cancelled,
}

/// What is wrong with a file's content.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Damage {
    /// It holds nothing, or only white space.
    #[error("is empty; restore it, or delete it to start anew")]
    Empty,
    /// It ends in the middle of a value.
    #[error("is cut short; restore it")]
    CutShort,
    /// It holds git's conflict markers.
    #[error("has git conflict markers; finish the merge")]
    ConflictMarkers,
    /// It breaks its format's grammar.
    #[error("has a syntax error at line {line}, column {column}: {}", printable(message))]
    Syntax {
        /// The line, from 1.
        line: usize,
        /// The column, from 1.
        column: usize,
        /// What the parser found.
        message: String,
    },
    /// It nests deeper, or expands further, than the limit.
    #[error("nests or expands past the limit; flatten it or raise the limit")]
    TooDeep,
    /// It is not text in an encoding that we read.
    #[error("is not text, or is UTF-16 without a byte order mark; save it as UTF-8")]
    Binary,
    /// It has bytes that are not UTF-8.
    #[error("is not valid UTF-8 at line {line}; save it as UTF-8")]
    NotUtf8 {
        /// The first line with such a byte, from 1.
        line: usize,
    },
    /// A later release wrote it.
    #[error("has a newer format version than this release reads; upgrade")]
    NewerVersion,
}

impl FileError {
    /// A failure of the storage behind `path`, for implementors of [`Source`](crate::Source).
    pub fn io(path: impl Into<String>, cause: io::Error) -> Self {
        Self::Io { path: path.into(), cause }
    }

    #[doc(hidden)]
    pub fn damaged(path: impl Into<String>, damage: Damage) -> Self {
        Self::Damaged { path: path.into(), damage }
    }
}

fn size(bytes: u64) -> String {
    match bytes.trailing_zeros() {
        20..64 => format!("{} MiB", bytes >> 20),
        10..20 => format!("{} KiB", bytes >> 10),
        _ => format!("{bytes} bytes"),
    }
}
