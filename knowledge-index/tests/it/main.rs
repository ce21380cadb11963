//! The crate through its public API, in memory and on disk.

mod folders;
mod format;
mod health;
mod loading;
mod matcher;
mod notes;
mod queries;
mod rebuilding;
mod round_trip;
mod support;
mod surface;
