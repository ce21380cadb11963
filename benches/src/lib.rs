//! Seeded inputs for the benchmarks, and the comparisons with peers.

pub mod code;
pub mod measure;
pub mod notes;
pub mod python;
pub mod routing;
pub mod scan;
pub mod task;
pub mod vault;
