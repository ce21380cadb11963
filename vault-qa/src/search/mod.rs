//! Ranking the pages of a vault for a question.
//!
//! All pages are ranked by their counts of the question's terms, and the best few again by their
//! best sentence. The counts come from an index or from a scan, with the same result.

mod focus;
mod index;
mod key;
mod language;
mod query;
mod rank;
mod scan;
mod weights;

pub(crate) use focus::{Focus, Room};
pub(crate) use index::Index;
pub(crate) use key::keys_of;
pub(crate) use query::Query;
pub(crate) use rank::{Lead, Ranking};
pub(crate) use scan::Scanner;
pub(crate) use weights::Weights;

/// One place where a probe matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Hit {
    probe: u32,
    /// An offset in the page's body, or [`IN_LABEL`].
    at: u32,
}

const IN_LABEL: u32 = u32::MAX;

/// How often one file holds a probe.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Count {
    pub(crate) file: u32,
    pub(crate) count: u32,
    pub(crate) in_label: bool,
}
