//! The index file: finding its sections, reading them and writing them.

mod conflict;
mod details;
mod entry;
mod escape;
mod file;
mod known;
mod known_edits;
mod markup;
mod outline;
mod parse;
mod render;

pub(crate) use conflict::{REBUILT_LABEL, spliced};
pub(crate) use details::read_details;
pub(crate) use entry::Paths;
pub(crate) use file::IndexFile;
pub(crate) use known::read_vocabulary;
pub(crate) use known_edits::known_tags_edits;
pub(crate) use outline::{Kind, Outline};
pub(crate) use parse::{Wanted, read_catalog, remarks_in, same_listing};
pub(crate) use render::Renderer;
