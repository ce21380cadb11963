//! What is known of a note, of tags and of a folder's settings.

mod config;
mod note;
mod vocabulary;

pub use config::Config;
pub use note::Note;
pub(crate) use note::write_note;
pub(crate) use vocabulary::{Alias, Project, Vocabulary, is_stamp, without_hyphens};
