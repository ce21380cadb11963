//! Problems with what the registry knows, each with its remedy.

use std::fmt;

use plaintext::one_line;
use serde::Serialize;

use crate::Repo;
use crate::discovery::Folder;

pub(crate) const RESCAN: &str = "Run `orienteer repos scan`.";

/// Something that the registry lacks or has wrong.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// A stable name for the kind of problem, such as `empty-owns`.
    pub code: &'static str,
    /// The repo that it is about, if it is about one.
    pub repo: Option<String>,
    /// What is wrong, as a sentence. The wording may change between releases.
    pub message: String,
    /// What to do, as a sentence.
    pub remedy: String,
}

impl Finding {
    pub(crate) fn new(code: &'static str, message: String, remedy: impl Into<String>) -> Self {
        Self { code, repo: None, message, remedy: remedy.into() }
    }

    pub(crate) fn about(self, repo: &Repo) -> Self {
        Self { repo: Some(repo.name.clone()), ..self }
    }

    /// `state` is what is said of the repo before its lack of keywords.
    pub(crate) fn empty_owns(repo: &Repo, state: &str) -> Self {
        let message =
            format!("`{}` {state}has no `owns` keywords, so routing may miss it.", repo.name);
        Self::new("empty-owns", message, edit(repo, "Add some")).about(repo)
    }

    pub(crate) fn unregistered(folder: &Folder) -> Self {
        let message = format!("`{}` exists in the workspace but isn't registered.", folder.path);
        Self::new("unregistered-folder", message, RESCAN)
    }
}

/// The remedy of changing a repo's entry, which a person does in its context file.
pub(crate) fn edit(repo: &Repo, action: &str) -> String {
    format!("{action} in {}, then run `orienteer repos scan`.", repo.context_file)
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", one_line(&self.message), one_line(&self.remedy))
    }
}
