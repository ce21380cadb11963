//! The ways to ask an index.

mod find;
mod gate;
mod surface;

pub use find::{Expansion, Match, Matches, Mode, Query, Resolution};
pub use gate::{Gate, Reply, runtime_gate};
pub use surface::{Mention, Surfaced};
