//! What the repos' own files say now, beyond their entries.

use serde::{Deserialize, Serialize};

/// What a scan in memory found out about one repo.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct About {
    pub(crate) standing: Standing,
    pub(crate) purpose: String,
    pub(crate) readme: Option<String>,
    /// The keywords that a scan chose, whether or not a person kept them.
    pub(crate) keywords: Vec<String>,
    pub(crate) endpoints: Vec<Declared>,
    pub(crate) emits: Vec<Declared>,
}

/// How the stored registry compares with a repo as it is now.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Standing {
    #[default]
    Same,
    /// A scan would change these keys of its entry.
    Behind(Vec<String>),
    /// It has no entry.
    Unregistered,
    /// A sparse checkout leaves out some of its files.
    NotCheckedOut,
}

/// An endpoint or event, and where it is declared.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Declared {
    pub(crate) name: String,
    pub(crate) file: String,
    pub(crate) line: Option<usize>,
}

impl Declared {
    #[cfg(feature = "scan")]
    pub(crate) fn new(name: impl Into<String>, file: &str, line: Option<usize>) -> Self {
        Self { name: name.into(), file: file.to_owned(), line }
    }
}
