#![doc = include_str!("../README.md")]

pub mod analyzer;
mod bm25;
pub mod everyday;
pub mod index;
mod language;
pub mod model;
pub mod rank;
pub mod retriever;
mod synonyms;
pub mod words;

pub use analyzer::Analyzer;
pub use bm25::Bm25;
pub use language::Language;
pub use rank::{Ranked, rank};
pub use synonyms::Synonyms;
