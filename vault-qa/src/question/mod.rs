//! What is asked: the question, the terms that it becomes, and what a retriever found for it.

mod asked;
mod language;
mod query;
mod retriever;
mod synonyms;

pub use asked::Question;
pub(crate) use language::{Expects, Language};
pub(crate) use query::Query;
pub use retriever::{Chunk, Corpus, Hit, Hits, Retriever, RetrieverError};
pub(crate) use synonyms::Synonyms;
