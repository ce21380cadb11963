//! Keeping a folder in order: adding notes, writing its index file, and checking its health.

mod add;
mod edits;
mod freshness;
mod health;
mod new_note;
mod paths;
mod rebuild;
mod repeats;
mod similar;

pub use add::{Added, NearMiss};
pub use freshness::Freshness;
pub use health::Health;
pub use new_note::NewNote;
pub use rebuild::Rebuild;
