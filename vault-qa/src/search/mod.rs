//! Plain search and reading, outside the chain and its budget.

mod read;
mod results;
mod units;

pub use read::{Excerpt, Lines};
pub use results::{Search, SearchResult, SearchResults};
