//! Vaults to ask, and the comparisons that use them.

#[cfg(feature = "peers")]
pub mod cached;
mod corpus;
#[cfg(feature = "peers")]
pub mod model;
#[cfg(feature = "peers")]
mod peers;
pub mod server;

pub use corpus::{Corpus, Language, Written};
#[cfg(feature = "peers")]
pub use peers::compare;
