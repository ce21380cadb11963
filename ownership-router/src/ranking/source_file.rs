//! The files that a routing names, and what it was based on.

use std::fmt;

use code_search::Reason as FileReason;
use plaintext::one_line;
use serde::Serialize;

/// A file to open.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SourceFile {
    /// The file, relative to the root. It existed when the text was routed.
    pub path: String,
    /// The name of its repo, or empty if it is in none.
    pub repo: String,
    /// The line, from 1, of the frame, message or identifier.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// How it was found, for a reader.
    pub why: String,
    /// The same, for a program.
    pub reason: FileReason,
    /// Its teams, by CODEOWNERS, the catalog or the registry.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub owners: Vec<String>,
}

/// The evidence that a routing could draw on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Basis {
    /// The registry alone, as under [`Scoring::Points`](crate::Scoring::Points).
    Registry,
    /// The registry, the words of the repos' documents, and learned tickets.
    Profiles,
    /// Those, and the index of the repos' source.
    Source,
}

impl SourceFile {
    /// Whether the text points at this file, and does not merely share words with it.
    pub fn is_exact(&self) -> bool {
        self.reason.is_exact()
    }
}

/// One line: the path, the line and the reason.
impl fmt::Display for SourceFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&one_line(&self.path))?;
        self.line.iter().try_for_each(|line| write!(f, ":{line}"))?;
        write!(f, ": {}", one_line(&self.why))
    }
}

impl fmt::Display for Basis {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Registry => "registry",
            Self::Profiles => "profiles",
            Self::Source => "source",
        })
    }
}
