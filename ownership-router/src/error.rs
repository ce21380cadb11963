use plaintext::{FileError, one_line};

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an operation gave no result.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The workspace has no registry.
    #[error("Registry not found. Run `orienteer repos scan` first.")]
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
        "no repo, endpoint, event, table or claim is called `{}`; {}",
        one_line(name),
        match similar {
            Some(similar) => format!("did you mean `{}`?", one_line(similar)),
            None => "`orienteer repos graph` shows what is registered".to_owned(),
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
    /// A file could not be read or written.
    #[error(transparent)]
    File(#[from] FileError),
}

impl Error {
    pub(crate) fn invalid(path: &str, reason: impl Into<String>) -> Self {
        Self::Invalid { path: path.to_owned(), reason: reason.into() }
    }
}
