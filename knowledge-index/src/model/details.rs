//! What the index knows of a note besides its description, tags and hints.

use std::fmt;

use plaintext::one_line;
use serde::Serialize;

/// Most notes have none of this, so a catalog keeps it apart.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct Details {
    /// The files that its `paths` name.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) paths: Vec<String>,
    /// The files that its text names.
    #[serde(skip)]
    pub(crate) mentions: Vec<String>,
    /// Its other names.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) aliases: Vec<String>,
    /// The `description` of its frontmatter.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) summary: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) retired: Option<Retired>,
    /// Whether it is listed as team-shared, and so lies outside the folder.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(crate) shared: bool,
}

/// The mark of a note that no longer holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Retired {
    /// `superseded`, `deprecated` or `archived`.
    pub status: String,
    /// The path of the note that took its place, or its name as written if there is no such note.
    pub successor: Option<String>,
}

impl Details {
    pub(crate) const NONE: &'static Self = &Self {
        paths: Vec::new(),
        mentions: Vec::new(),
        aliases: Vec::new(),
        summary: None,
        retired: None,
        shared: false,
    };

    pub(crate) fn successor(&self) -> Option<&str> {
        self.retired.as_ref()?.successor.as_deref()
    }
}

impl Retired {
    pub(crate) const SUPERSEDED: &str = "superseded";

    /// Reads what `Display` writes.
    pub(crate) fn parse(text: &str) -> Option<Self> {
        let status = text.split_whitespace().next()?.to_owned();
        Some(Self { status, successor: text.split_once(" by ").map(|(_, path)| path.to_owned()) })
    }

    /// The same as `Display`, with the successor's path exactly as it is.
    pub(crate) fn exact(&self) -> String {
        match (&self.status, &self.successor) {
            (status, None) => status.clone(),
            (status, Some(path)) if status == Self::SUPERSEDED => format!("{status} by {path}"),
            (status, Some(path)) => format!("{status} and superseded by {path}"),
        }
    }
}

impl fmt::Display for Retired {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&one_line(&self.exact()))
    }
}
