//! The crate as its users see it.

mod archive;
mod durability;
mod events;
mod feedback;
mod files;
mod merge;
mod properties;
mod schema;
mod sessions;
mod support;
mod views;
