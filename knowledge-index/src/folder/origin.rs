//! Whether a query takes its notes from the index file or from the notes themselves.

use plaintext::{Source, walk};

use crate::model::is_note;
use crate::{Options, Origin, Result};

/// Whether the notes are to be read, however sound the index file is.
pub(crate) fn reads_notes(source: &dyn Source, options: &Options) -> Result<bool> {
    match options.origin {
        Origin::File => Ok(false),
        Origin::Live => Ok(true),
        Origin::FileOrLive => has_newer_note(source, options),
    }
}

fn has_newer_note(source: &dyn Source, options: &Options) -> Result<bool> {
    let index = options.index_path();
    let Some(indexed) = source.modified(index)? else { return Ok(false) };
    let notes = walk::Scope::new(source, &options.read).list_state("", is_note)?.files;
    // File times are coarse, so a note of the same time may be the later one.
    let is_newer = |path: &String| source.modified(path).ok().flatten() >= Some(indexed);
    Ok(notes.iter().filter(|path| *path != index).any(is_newer))
}
