//! Answering a query: its grammar, its terms, the notes of each, and their order.

mod hints;
mod matches;
mod once;
mod query;
mod rank;
mod report;
mod substrings;
mod terms;

pub(crate) use hints::HintSearch;
pub use matches::{Match, Matches};
pub(crate) use once::find_once;
pub use query::{Mode, Query};
pub use terms::{Expansion, Resolution};
