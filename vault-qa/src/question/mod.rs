//! What is asked: the terms that a question becomes, and what its wording says.

mod query;
mod wording;

pub(crate) use query::Query;
pub(crate) use wording::Expects;
