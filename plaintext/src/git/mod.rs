//! Git's own files, read without running git: its folders, its index and its settings.
//!
//! We read the index ourselves, for its paths alone, because gix is a large dependency and the
//! libraries start no program.

pub(crate) mod config;
mod dirs;
mod index;
#[cfg(feature = "walk")]
mod pattern;

pub use dirs::GitDirs;
pub use index::Tracked;
#[cfg(feature = "walk")]
pub(crate) use pattern::as_glob;
