use std::path::PathBuf;

use plaintext::{FileError, Remedy};

/// The result of a tool.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a tool could not do its work. The message says how to correct the call.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// No such tool is on offer.
    #[error("there is no tool `{name}`; the tools are {}", offered.join(", "))]
    #[non_exhaustive]
    UnknownTool {
        /// The name that was asked for.
        name: String,
        /// The names on offer.
        offered: Vec<&'static str>,
    },
    /// An argument is missing, unknown or of the wrong kind.
    #[error("{0}")]
    Arguments(String),
    /// The call names a root that the host has not allowed.
    #[error("{} is not an allowed root; leave `root` out, or name one of {}", root.display(), listed(allowed))]
    #[non_exhaustive]
    RootNotAllowed {
        /// The root that was asked for.
        root: PathBuf,
        /// The roots that may be named.
        allowed: Vec<PathBuf>,
    },
    /// A question note was edited after the model had read it.
    #[error("{note} was edited after it was read; call ask_vault with `note` again, then answer")]
    #[non_exhaustive]
    QuestionEdited {
        /// The note.
        note: String,
    },
    /// Neither the project nor the host has a knowledge folder.
    #[error("this project has no notes; create knowledge/, or set `knowledge` in orienteer.toml")]
    NoKnowledgeFolder,
    /// The project's knowledge folder is missing, or leads out of the project.
    #[error(
        "cannot open the knowledge folder: {0}; set `knowledge` in orienteer.toml to a folder inside the project"
    )]
    BadKnowledgeFolder(FileError),
    /// The knowledge folder that the caller named is missing.
    #[error("cannot open the knowledge folder: {0}")]
    BadNamedFolder(FileError),
    /// The knowledge folder that the user's config names is missing.
    #[error(
        "cannot open the knowledge folder: {0}; correct `knowledge_folder` in aria-config.md or aria-knowledge.local.md"
    )]
    BadUserFolder(FileError),
    /// The task context is gone, and its last version is kept.
    #[error(".aid/context.json has been deleted")]
    TasksDeleted,
    /// The host has granted no folder for feedback.
    #[error("feedback cannot be filed here; put it in a note instead")]
    NoFeedbackFolder,
    /// A host's own tool cannot be offered.
    #[error("the tool `{name}` cannot be added: {problem}")]
    #[non_exhaustive]
    BadTool {
        /// Its name.
        name: &'static str,
        /// What is wrong with it.
        problem: &'static str,
    },
    /// From a host's own tool.
    #[error(transparent)]
    Host(Box<dyn std::error::Error + Send + Sync>),
    /// From the search of the source.
    #[error(transparent)]
    Code(#[from] code_search::Error),
    /// From the notes.
    #[error(transparent)]
    Notes(#[from] knowledge_index::Error),
    /// From the registry of repos.
    #[error(transparent)]
    Repos(#[from] ownership_router::Error),
    /// From the vault.
    #[error(transparent)]
    Vault(#[from] vault_qa::Error),
    /// From the task context.
    #[error(transparent)]
    Task(#[from] task_context::Error),
    /// From the project's folder or settings.
    #[error(transparent)]
    File(#[from] FileError),
}

impl Error {
    /// What to do, where each caller does it in its own way. The message then states only the cause.
    pub fn remedy(&self) -> Option<Remedy> {
        match self {
            Self::Notes(error) => error.remedy(),
            Self::Repos(error) => error.remedy(),
            Self::Vault(error) => error.remedy(),
            Self::Task(error) => error.remedy(),
            Self::TasksDeleted => Some(task_context::remedy::RESTORE),
            _ => None,
        }
    }

    /// Whether the project simply does not use the engine, as opposed to its files being broken.
    pub(super) fn is_absence(&self) -> bool {
        matches!(
            self,
            Self::NoKnowledgeFolder
                | Self::Notes(knowledge_index::Error::NotConfigured { .. })
                | Self::Repos(ownership_router::Error::NoRegistry)
                | Self::Vault(vault_qa::Error::NoVault)
                | Self::Task(task_context::Error::NoContext)
        )
    }
}

fn listed(paths: &[PathBuf]) -> String {
    paths.iter().map(|path| path.to_string_lossy()).collect::<Vec<_>>().join(", ")
}
