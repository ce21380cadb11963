//! What is known of a note, of tags and of a folder's settings.

mod config;
mod details;
mod links;
mod note;
mod vocabulary;

pub use config::Config;
pub(crate) use details::Details;
pub use details::Retired;
pub use links::Link;
pub(crate) use links::{Pattern, normalized};
pub use note::Note;
pub(crate) use note::{is_note, shortened, write_note};
pub(crate) use vocabulary::{Alias, Project, Vocabulary, is_stamp, without_hyphens};
