//! The crate through its public API.

mod cache;
mod chain;
mod judges;
mod links;
mod loading;
mod markup;
mod passages;
mod properties;
mod quotes;
mod search;
mod sources;
mod support;
mod wording;
