use orienteer_search::index::Damaged;
use plaintext::{FileError, printable};

/// The result of this crate's operations.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an operation failed. Finding nothing is no error.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read, or a limit was passed.
    #[error(transparent)]
    File(#[from] FileError),
    /// The text or name is blank.
    #[error("the text is empty; give an issue, a trace, a few words or a name")]
    EmptyText,
    /// A pattern of paths cannot be read.
    #[error("`{}` is not a pattern of paths: {cause}", printable(pattern))]
    #[non_exhaustive]
    BadPattern {
        /// The pattern, as it was given.
        pattern: String,
        /// What is wrong with it.
        cause: String,
    },
    /// The patterns of paths leave no file to search.
    #[error(
        "no file in scope matches `{}`; give a pattern from the project's root",
        printable(patterns)
    )]
    #[non_exhaustive]
    NoMatch {
        /// The patterns, with spaces between them.
        patterns: String,
    },
    /// The path does not exist, is no text, or is ignored or excluded.
    #[error(
        "{} is no text file or folder in scope; give a path from the project's root",
        printable(path)
    )]
    #[non_exhaustive]
    NotInScope {
        /// The path, as it was given.
        path: String,
    },
    /// Git could not tell what has changed.
    #[error("git cannot tell what has changed: {}; name the paths instead", printable(cause))]
    #[non_exhaustive]
    Git {
        /// What git said, or why it was not run.
        cause: String,
    },
    /// Git knows no such revision, or none that the branch has in common with it.
    #[error(
        "git cannot tell where this branch left `{}`: {}; name another revision, or the paths",
        printable(revision),
        printable(cause)
    )]
    #[non_exhaustive]
    Revision {
        /// The revision, as it was given.
        revision: String,
        /// What git said.
        cause: String,
    },
    /// The stored index failed its checksum, and so did the one that was built in its place.
    #[error("the stored index is damaged; clear the cache")]
    DamagedIndex,
}

impl From<Damaged> for Error {
    fn from(_: Damaged) -> Self {
        Self::DamagedIndex
    }
}
