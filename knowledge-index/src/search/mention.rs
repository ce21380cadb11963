use std::fmt;

use serde::Serialize;

use crate::catalog::{Catalog, Id};
use crate::model::{Link, Retired, write_note};

/// A note worth mentioning, and why.
///
/// Where a superseded note fits the text, its successor is given with the old note's evidence.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Mention {
    /// The file, relative to the knowledge folder.
    pub path: String,
    /// What the index says of it.
    pub description: String,
    /// All of its tags.
    pub tags: Vec<String>,
    /// Those of its tags that the text names.
    pub matched_tags: Vec<String>,
    /// Those of its hints that the text holds.
    pub hints: Vec<String>,
    /// The other words of the text that led to it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub words: Vec<String>,
    /// The file that led to it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub link: Option<Link>,
    /// Its mark, if it no longer holds and has no successor to give instead.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub retired: Option<Retired>,
}

impl Mention {
    /// The note or its successor, with no evidence yet.
    pub(super) fn of(catalog: &Catalog, note: Id) -> Self {
        let note = catalog.current(note);
        Self {
            path: catalog.paths.get(note).to_owned(),
            description: catalog.description(note).to_owned(),
            tags: catalog.tags_of(note).map(String::from).collect(),
            matched_tags: Vec::new(),
            hints: Vec::new(),
            words: Vec::new(),
            link: None,
            retired: catalog.details(note).retired.clone(),
        }
    }

    /// The first `limit` distinct notes, with the retired ones last.
    pub(super) fn best(ranked: impl Iterator<Item = Self>, limit: usize) -> Vec<Self> {
        let mut seen = foldhash::HashSet::default();
        let distinct = ranked.filter(|mention| seen.insert(mention.path.clone()));
        let mut best = Vec::from_iter(distinct.take(limit));
        best.sort_by_key(|mention| mention.retired.is_some());
        best
    }

    pub(super) fn write_list(f: &mut fmt::Formatter<'_>, mentions: &[Self]) -> fmt::Result {
        mentions.iter().zip(1..).try_for_each(|(mention, number)| {
            write!(f, "{}{number}. {mention}", if number > 1 { "\n" } else { "" })
        })
    }
}

impl fmt::Display for Mention {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_note(f, &self.path, &self.description, &self.tags, &self.hints)?;
        self.link.iter().try_for_each(|link| write!(f, " {link}"))?;
        self.retired.iter().try_for_each(|retired| write!(f, " ({retired})"))
    }
}
