//! The crate as its users see it.

mod aid;
mod archive;
mod durability;
mod events;
mod feedback;
mod files;
mod merge;
mod parallel;
mod parallel_merge;
mod properties;
mod schema;
mod sessions;
mod sharing;
mod support;
mod views;
mod worktrees;
