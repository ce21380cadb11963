//! A line that names owners.

use std::fmt;

use plaintext::one_line;
use serde::Serialize;

/// A line that names owners.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct OwnerRule {
    /// A CODEOWNERS file, a catalog file or the registry.
    pub file: String,
    /// The line, from 1. The registry has none.
    pub line: Option<usize>,
    /// The CODEOWNERS pattern that matched.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pattern: Option<String>,
    /// The GitLab section that the line is in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub section: Option<String>,
    /// The owners that it gives. None means that the path is unowned on purpose.
    pub owners: Vec<String>,
}

/// Where the line is, and its pattern.
impl fmt::Display for OwnerRule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&one_line(&self.file))?;
        self.line.iter().try_for_each(|line| write!(f, ":{line}"))?;
        self.section.iter().try_for_each(|section| write!(f, " [{}]", one_line(section)))?;
        self.pattern.iter().try_for_each(|pattern| write!(f, " {}", one_line(pattern)))
    }
}
