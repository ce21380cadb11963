//! Ranking the pages of a vault for a question.
//!
//! All pages are ranked by their counts of the question's terms, and the best few again by their
//! best sentence. The counts come from an index or from a scan, with the same result.

mod focus;
mod language;
mod query;
mod question;
mod rank;
mod sentence;
mod weights;

pub(crate) use focus::{Focus, Room};
pub(crate) use query::Query;
pub use question::Question;
pub(crate) use rank::{Lead, Ranking};
pub(crate) use sentence::bond;
pub(crate) use weights::Weights;
