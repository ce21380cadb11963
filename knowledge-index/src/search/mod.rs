//! The ways to ask an index: `find` by tag or file, `surface` for a prompt, `recall` for a task.

mod by_title;
mod confirm;
mod find;
mod gate;
mod mention;
mod recall;
mod surface;

pub use find::{Expansion, Match, Matches, Mode, PreparedQuery, Query, Resolution};
pub use gate::{Gate, Reply, runtime_gate};
pub use mention::Mention;
pub use recall::Recalled;
pub use surface::Surfaced;
