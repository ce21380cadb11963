//! Old notes move to files that are written once and never changed.
//!
//! A crash or a merge can leave one note in several files, so readers take equal notes in different
//! files for one. Writers therefore give a `sequence` to a note that only looks like an archived one.

use std::collections::{HashMap, HashSet};

use plaintext::{Changes, Source, Warning, json, path};

use super::files;
use crate::model::context::{Record, read_notes};
use crate::model::{format, notes};
use crate::{Context, Note, Options, Result};

/// How many notes stay in the context. It holds up to twice as many.
const KEPT: usize = 100;

/// Moves all but the newest notes of an overfull context to a new file. `original` is the context's
/// file, whose spelling they keep.
pub(crate) fn rotate(
    context: &mut Context,
    original: Option<&json::Document>,
    source: &dyn Source,
    changes: &mut Changes,
) -> Result<()> {
    if context.session_notes.len() <= 2 * KEPT {
        return Ok(());
    }
    context.ledger.last_blocker = context.last_blocker();
    let first = context.ledger.notes_archived;
    let newest = context.session_notes.split_off(context.session_notes.len() - KEPT);
    let old = std::mem::replace(&mut context.session_notes, newest);
    context.ledger.notes_archived += old.len() as u64;

    let archived: HashSet<&Note> = old.iter().collect();
    for (note, sequence) in context.session_notes.iter_mut().zip(context.ledger.notes_archived..) {
        if archived.contains(note) {
            note.sequence = Some(sequence);
        }
    }

    let content = segment(&old, original);
    let name = format!("{first:08}-{}.json", files::fingerprint(content.as_bytes()));
    files::overwrite(source, &path::join(files::ARCHIVE, &name), content, changes)
}

/// Every note of the archive and of `context`, oldest first.
pub(crate) fn log(
    context: &Context,
    source: &dyn Source,
    options: &Options,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Note>> {
    let mut lists = Vec::new();
    for name in files::list(source, files::ARCHIVE)? {
        let path = path::join(files::ARCHIVE, &name);
        match read_segment(source, &path, options, warnings) {
            Ok(notes) => lists.push(notes),
            Err(error) => warnings.push(files::skipped(&path, &error)),
        }
    }
    let found: usize = lists.iter().map(Vec::len).sum();
    if let Some(missing @ 1..) = context.ledger.notes_archived.checked_sub(found as u64) {
        let message =
            format!("{missing} archived notes are missing; bring back the folder's files");
        warnings.push(Warning::new("archive-incomplete", files::ARCHIVE, message));
    }
    lists.push(context.session_notes.clone());
    Ok(notes::union(lists, options))
}

fn segment(notes: &[Note], original: Option<&json::Document>) -> String {
    let spellings: HashMap<_, _> = original
        .iter()
        .flat_map(|file| {
            json::list(&file.value()["session_notes"]).iter().zip(file.item_texts("session_notes"))
        })
        .collect();
    let spelled = |note: &Note| {
        let value = note.stored();
        spellings.get(&value).map_or_else(|| value.to_string(), |text| text.replace("\r\n", "\n"))
    };
    let items = notes.iter().map(spelled).collect::<Vec<_>>().join(",\n    ");
    format!("{{\n  \"$schema\": \"aid-notes-v1\",\n  \"session_notes\": [\n    {items}\n  ]\n}}\n")
}

fn read_segment(
    source: &dyn Source,
    path: &str,
    options: &Options,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Note>> {
    match files::read(source, path, options, warnings)? {
        Some(text) => read_notes(format::parse(&text, options)?.value(), path),
        None => Ok(Vec::new()),
    }
}
