//! The crate through its public API, in memory and on disk.

mod about_files;
mod adding;
mod aria;
mod by_text;
mod confirming;
mod conflicts;
mod folders;
mod format;
mod health;
mod loading;
mod matcher;
mod notes;
mod privacy;
mod queries;
mod rebuilding;
mod recall;
mod retired;
mod round_trip;
mod support;
mod surface;
