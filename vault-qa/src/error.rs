use plaintext::{FileError, Remedy};

use crate::remedy;

/// Whatever went wrong in a [`Judge`](crate::Judge).
pub type JudgeError = Box<dyn std::error::Error + Send + Sync>;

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
    #[error("there are no Markdown pages here")]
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
    /// A chat model's reply cannot be read as a verdict.
    #[error("the model's reply {problem}")]
    #[non_exhaustive]
    BadReply {
        /// What is wrong with it.
        problem: &'static str,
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
    /// The file is not a page in scope, or does not exist.
    #[error("{path} is not a page in scope; give a path as a search or an answer names it")]
    #[non_exhaustive]
    NotInScope {
        /// The path, as it was given.
        path: String,
    },
    /// The text is not a range of [`Lines`](crate::Lines).
    #[error("`{text}` is not a range of lines; write it like 12-40, counting from 1")]
    #[non_exhaustive]
    BadLines {
        /// The text.
        text: String,
    },
    /// The page has none of the lines that were asked for.
    #[error("{path} has no such lines; it has {total_lines}")]
    #[non_exhaustive]
    NoSuchLines {
        /// The page.
        path: String,
        /// How many lines it has.
        total_lines: usize,
    },
    /// The pattern of paths to search cannot be parsed.
    #[error("`{glob}` is not a glob: {cause}")]
    #[non_exhaustive]
    BadGlob {
        /// The pattern.
        glob: String,
        /// What is wrong with it.
        cause: String,
    },
    /// The vault lacks a file that question notes need.
    #[error("{missing} is missing, and question notes need it")]
    #[non_exhaustive]
    NotInitialized {
        /// The first file that is missing.
        missing: &'static str,
    },
    /// The path is not that of a question note.
    #[error("there is no question note {path}; name a Markdown file in wiki/questions/")]
    #[non_exhaustive]
    NoSuchQuestion {
        /// The path, as it was given.
        path: String,
    },
    /// The note does not wait for an answer.
    #[error("Question already answered (status: {status})")]
    #[non_exhaustive]
    NotPending {
        /// Its status.
        status: String,
    },
    /// The note has no status.
    #[error("{path} has no status; put `status: pending` in its frontmatter")]
    #[non_exhaustive]
    NoStatus {
        /// The note.
        path: String,
    },
    /// A host's own answer cites something that cannot be a source.
    #[error("the answer cites {path}; cite a file of the project that is not a question note")]
    #[non_exhaustive]
    UnknownCitation {
        /// The file, as it was cited.
        path: String,
    },
    /// An answer for a note that git would track rests on a file that git ignores.
    #[error(
        "git ignores {path}, so it is no source for a note that git would track; answer without it"
    )]
    #[non_exhaustive]
    PrivateSource {
        /// The file.
        path: String,
    },
    /// A note that git ignores was to be answered by a judge that [`is_remote`](crate::Judge::is_remote).
    #[error(
        "git ignores {path}, so its question is not sent to an endpoint; answer it without one"
    )]
    #[non_exhaustive]
    PrivateNote {
        /// The note.
        path: String,
    },
    /// Text that was added to a file would not be read as part of its section.
    #[error("{path} has a code fence or comment that is never closed; close it")]
    #[non_exhaustive]
    OpenBlock {
        /// The file.
        path: String,
    },
}

impl Error {
    /// What to do, where each caller does it in its own way. The message then states only the cause.
    pub fn remedy(&self) -> Option<Remedy> {
        Some(match self {
            Self::NoVault => remedy::NAME_FOLDER,
            Self::NotInitialized { .. } => remedy::INIT,
            _ => return None,
        })
    }
}
