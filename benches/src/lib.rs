//! Seeded inputs for the benchmarks, and the comparisons with peers.
//!
//! How the peers are set up:
//!
//! - tantivy has one segment in memory. "Searcher" is its query API with the `Count` and `TopDocs` collectors.
//!   Hints are 1- to 3-grams with positions.
//! - SQLite is in memory, with a covering index and stored counts for one tag, and FTS5 for two tags and for trigrams. In
//!   routing, FTS5 holds the registry and the READMEs, unless the row says otherwise.

pub mod code;
pub mod measure;
pub mod notes;
pub mod python;
pub mod routing;
pub mod scan;
pub mod task;
pub mod vault;
