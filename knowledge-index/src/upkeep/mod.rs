//! Keeping a folder in order: writing its index file, and checking its health.

mod edits;
mod freshness;
mod health;
mod rebuild;
mod similar;

pub use freshness::Freshness;
pub use health::Health;
pub use rebuild::Rebuild;
