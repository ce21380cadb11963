//! The index file: finding its sections, reading them and writing them.

mod details;
mod entry;
mod escape;
mod known;
mod known_edits;
mod markup;
mod outline;
mod parse;
mod render;

pub(crate) use details::read_details;
pub(crate) use entry::Paths;
pub(crate) use known::read_vocabulary;
pub(crate) use known_edits::known_tags_edits;
pub(crate) use outline::{Kind, Outline};
pub(crate) use parse::{Wanted, read_catalog, remarks_in, same_listing};
use plaintext::{Damage, FileError, Source, Text, Warning};
pub(crate) use render::Renderer;

use crate::Options;

/// Reads an index file, unless there is none. A damaged one is an error.
pub(crate) fn read_file(
    source: &dyn Source,
    path: &str,
    options: &Options,
    warnings: &mut Vec<Warning>,
) -> Result<Option<Text>, FileError> {
    let text = Text::read(source, path, options.limits().data_bytes, warnings)?;
    text.as_ref().map(refuse_damage).transpose()?;
    Ok(text)
}

pub(crate) fn refuse_damage(text: &Text) -> Result<(), FileError> {
    if text.as_str().trim_start().is_empty() {
        return Err(FileError::damaged(text.path(), Damage::Empty));
    }
    text.refuse_conflict_markers()
}
