//! Code search, through its public names.

mod edits;
mod freshness;
mod history;
mod impact;
#[cfg(feature = "grammars")]
mod languages;
mod navigate;
mod search;
mod support;
