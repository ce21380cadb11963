use plaintext::{FileError, Remedy, one_line};

use crate::registry::layout::{HISTORY, PROFILES};
use crate::remedy;

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an operation gave no result.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The workspace has no registry.
    #[error("Registry not found")]
    NoRegistry,
    /// A scan found no folder to register.
    #[error(
        "no repos found: each folder directly inside the workspace is one; if they lie deeper, \
         set `discovery.root` in .repo-orchestrator/config.json"
    )]
    NoRepos,
    /// A file is well-formed, but does not hold what its name promises.
    #[error("{} {reason}", one_line(path))]
    Invalid {
        /// The file.
        path: String,
        /// What is wrong, and the remedy.
        reason: String,
    },
    /// Nothing in the registry has this name.
    #[error(
        "no repo, endpoint, event, table or claim is called `{}`{}",
        one_line(name),
        match similar {
            Some(similar) => format!("; did you mean `{}`?", one_line(similar)),
            None => String::new(),
        }
    )]
    UnknownName {
        /// The name as it was given.
        name: String,
        /// A registered name that is spelt nearly the same.
        similar: Option<String>,
    },
    /// A scoring model's name is neither `points` nor `evidence`.
    #[error("`{}` is not a scoring model; use `points` or `evidence`", one_line(.0))]
    UnknownScoring(String),
    /// A tracker's export lacks a column that a ticket needs.
    #[error("{} {}", one_line(path), one_line(reason))]
    NoColumn {
        /// The file.
        path: String,
        /// What is missing, and what is there.
        reason: String,
    },
    /// A file could not be read or written.
    #[error(transparent)]
    File(#[from] FileError),
    /// The name of a dialect of CODEOWNERS is neither `github` nor `gitlab`.
    #[error("`{}` is not a dialect of CODEOWNERS; use `github` or `gitlab`", one_line(.0))]
    UnknownDialect(String),
}

impl Error {
    /// What to do, where each caller does it in its own way. The message then states only the cause.
    pub fn remedy(&self) -> Option<Remedy> {
        Some(match self {
            Self::NoColumn { .. } => remedy::NAME_COLUMNS,
            Self::NoRegistry => remedy::FIRST_SCAN,
            Self::UnknownName { similar: None, .. } => remedy::SEE_GRAPH,
            Self::Invalid { path, .. } if path == PROFILES => remedy::SCAN,
            Self::Invalid { path, .. } if path == HISTORY => remedy::LEARN,
            _ => return None,
        })
    }

    pub(crate) fn invalid(path: &str, reason: impl Into<String>) -> Self {
        Self::Invalid { path: path.to_owned(), reason: reason.into() }
    }
}
