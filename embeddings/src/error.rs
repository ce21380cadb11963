use std::fmt::Display;
use std::path::{Path, PathBuf};

use plaintext::{FileError, Remedy, Warning, printable};

/// The result of this crate's functions.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a model could not be used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A file of the model is missing, damaged, or of a kind that is not supported.
    #[error("the model's file {} cannot be used: {}", path.display(), printable(cause))]
    BadModel {
        /// The file.
        path: PathBuf,
        /// What is wrong with it.
        cause: String,
    },
    /// The work was cancelled. What was finished is kept.
    #[error(transparent)]
    File(#[from] FileError),
}

/// The steps that this crate's errors and warnings ask for.
pub mod remedy {
    use plaintext::Remedy;

    /// Replace the model's files.
    pub const FETCH_MODEL: Remedy = Remedy::new("fetch-model", "download the model again");
    /// Make the vectors: [`Embeddings::update`](crate::Embeddings::update).
    pub const EMBED_PAGES: Remedy = Remedy::new("embed-pages", "embed the pages");
}

impl Error {
    /// What puts it right, if the message does not say.
    pub fn remedy(&self) -> Option<Remedy> {
        matches!(self, Self::BadModel { .. }).then_some(remedy::FETCH_MODEL)
    }

    /// The error as a `bad-model` warning, for a result that words alone have ranked.
    pub fn to_warning(&self) -> Warning {
        let warning = Warning::new("bad-model", "", format!("ranked by words alone: {self}"));
        self.remedy().into_iter().fold(warning, Warning::remedied_by)
    }

    pub(crate) fn bad_model(path: &Path, cause: impl Display) -> Self {
        Self::BadModel { path: path.to_owned(), cause: cause.to_string() }
    }
}
