//! Plain search and reading, outside the chain and its budget.

pub(crate) mod about;
mod read;
mod results;

pub use read::{Excerpt, Lines};
pub use results::{Search, SearchResult, SearchResults};
