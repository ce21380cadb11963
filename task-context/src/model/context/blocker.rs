//! Blockers and their ids.

use std::fmt;
use std::str::FromStr;

use serde::Serialize;

use super::{Context, Kept};
use crate::{Error, Result};

/// Something that is in the way.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema), schemars(default))]
#[non_exhaustive]
pub struct Blocker {
    /// An id such as `BLOCKER-001`, which is never given out again.
    pub id: String,
    /// What is in the way.
    pub description: String,
    /// How much it matters.
    pub severity: Severity,
    /// How to resolve it.
    pub resolution: String,
    /// The id that it had before a merge gave it another.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub renumbered_from: Option<String>,
    /// The key of its task, where that is not the current one.
    #[serde(skip_serializing_if = "Label::is_none")]
    #[cfg_attr(test, schemars(with = "Option<String>"))]
    pub(crate) task: Label,
    #[serde(flatten)]
    #[cfg_attr(test, schemars(skip))]
    pub(crate) kept: Kept,
}

/// How much a blocker matters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// Work can go on.
    Low,
    /// Work is slowed.
    #[default]
    Medium,
    /// Work has stopped.
    High,
}

/// The key of a blocker's task. It says where the blocker belongs, so it makes no two blockers differ.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Label(pub(crate) Option<String>);

impl Label {
    fn is_none(&self) -> bool {
        self.0.is_none()
    }
}

impl PartialEq for Label {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Blocker {
    /// What stays the same however often merges renumber it.
    pub(crate) fn identity(&self) -> (&str, &str) {
        (self.renumbered_from.as_ref().unwrap_or(&self.id), &self.description)
    }
}

impl Context {
    /// The highest blocker number in use now or before. Other tools keep no counter, but their notes
    /// may name ids that are gone.
    pub(crate) fn last_blocker(&self) -> u64 {
        let ids = self.blockers.iter().map(|blocker| &blocker.id);
        let texts = ids.chain(self.session_notes.iter().map(|note| &note.note));
        texts.flat_map(|text| blocker_numbers(text)).fold(self.ledger.last_blocker, u64::max)
    }

    /// The position of the blocker with this id, in any case, or with this number.
    pub(crate) fn find_blocker(&self, id: &str) -> Result<usize> {
        let (blockers, id) = (&self.blockers, id.trim());
        let number = id.parse().ok().or_else(|| blocker_numbers(&id.to_uppercase()).next());
        let numbered = |b: &Blocker| number.is_some() && blocker_numbers(&b.id).next() == number;
        let named = blockers.iter().position(|blocker| blocker.id.eq_ignore_ascii_case(id));
        named.or_else(|| blockers.iter().position(numbered)).ok_or_else(|| Error::UnknownBlocker {
            id: id.to_owned(),
            open: blockers.iter().map(|blocker| blocker.id.clone()).collect(),
        })
    }
}

impl FromStr for Severity {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        [Self::Low, Self::Medium, Self::High]
            .into_iter()
            .find(|severity| text.trim().eq_ignore_ascii_case(&severity.to_string()))
            .ok_or(Error::Invalid { what: "a severity", expected: "high, medium or low" })
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Low => "low",
            Self::Medium => "medium",
            Self::High => "high",
        })
    }
}

pub(crate) fn blocker_id(number: u64) -> String {
    format!("BLOCKER-{number:03}")
}

/// The number of each blocker id in `text`.
pub(crate) fn blocker_numbers(text: &str) -> impl Iterator<Item = u64> {
    text.split("BLOCKER-").skip(1).filter_map(|rest| {
        let digits = rest.split(|c: char| !c.is_ascii_digit()).next()?;
        digits.parse::<u32>().ok().map(u64::from)
    })
}
