//! The crate through its public API.

mod cache;
mod chain;
mod judges;
mod links;
mod loading;
mod passages;
mod properties;
mod search;
mod support;
mod wording;
