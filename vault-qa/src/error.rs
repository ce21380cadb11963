use plaintext::FileError;

use crate::JudgeError;

/// The result of this crate's operations.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why an operation failed. Not knowing an answer is no error: see [`Status`](crate::Status).
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file could not be read or written, or a limit was passed.
    #[error(transparent)]
    File(#[from] FileError),
    /// The folder has no Markdown to answer from.
    #[error("there are no Markdown pages here; name another folder, or run `orienteer vault init`")]
    NoVault,
    /// The question is blank.
    #[error("the question is empty; say what you want to know")]
    EmptyQuestion,
    /// The judge failed.
    #[error("the judge failed: {0}")]
    Judge(JudgeError),
    /// A verdict cites a file that the inquiry did not hand out.
    #[error("the answer cites {path}, which was not read; cite only the files that were read")]
    #[non_exhaustive]
    UnreadCitation {
        /// The file, as it was cited.
        path: String,
    },
    /// A verdict claims to answer, but has no text or cites nothing.
    #[error("an answer needs text and at least one citation; without them, stop instead")]
    Unsupported,
    /// The name is not that of a kind of [`Leads`](crate::Leads).
    #[error("`{name}` is not a kind of leads; use `ranked` or `links`")]
    #[non_exhaustive]
    UnknownLeads {
        /// The name that was given.
        name: String,
    },
}
