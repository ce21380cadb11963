//! Answering a query: its grammar, its terms, the notes of each, and their order.

mod by_text;
mod listing;
mod matches;
mod once;
mod prepared;
mod query;
mod rank;
mod report;
mod terms;

pub use matches::{Match, Matches};
pub use prepared::PreparedQuery;
pub use query::{Mode, Query};
pub use terms::{Expansion, Resolution};
