//! Old notes move to files that are written once and never changed.
//!
//! A crash or a merge can leave one note in several files, so readers take equal notes in different
//! files for one. Writers therefore give a `sequence` to a note that only looks like an archived one.

use std::collections::{HashMap, HashSet};

use jiff::Timestamp;
use plaintext::{Changes, Source, Warning, dates, json, path};

use crate::context::{Record, read_notes};
use crate::{Context, Note, Options, Result, files};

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

/// A `sequence` for a note made at `now`, if the archive may hold one of the same time.
pub(crate) fn sequence_for(context: &Context, now: Timestamp, options: &Options) -> Option<u64> {
    let archived = Some(context.ledger.notes_archived).filter(|&count| count > 0)?;
    let oldest = time_of(context.session_notes.first()?, options)?;
    (now.as_millisecond() <= oldest.as_millisecond())
        .then_some(archived + context.session_notes.len() as u64)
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
    Ok(union(lists, options))
}

/// The notes of all `lists` by time, each as often as the list that has it most.
pub(crate) fn union(lists: Vec<Vec<Note>>, options: &Options) -> Vec<Note> {
    /// How often a note has been taken, and how often the list at hand has had it.
    #[derive(Default)]
    struct Count {
        taken: usize,
        list: usize,
        seen: usize,
    }
    let mut counts: HashMap<&Note, Count> = HashMap::new();
    let mut places = Vec::new();
    for (list, notes) in lists.iter().enumerate() {
        // A note without a readable time stays behind the one before it.
        let mut time = None;
        for note in notes {
            time = time_of(note, options).or(time);
            let count = counts.entry(note).or_default();
            count.seen = if count.list == list { count.seen + 1 } else { 1 };
            count.list = list;
            places.push((count.seen > count.taken).then_some(time));
            count.taken = count.taken.max(count.seen);
        }
    }
    let notes = lists.into_iter().flatten().zip(places);
    let mut notes: Vec<_> = notes.filter_map(|(note, time)| Some((time?, note))).collect();
    notes.sort_by_key(|(time, _)| *time);
    notes.into_iter().map(|(_, note)| note).collect()
}

fn time_of(note: &Note, options: &Options) -> Option<Timestamp> {
    dates::timestamp(note.timestamp.as_ref()?, &options.zone).ok()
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
        Some(text) => read_notes(files::parse(&text, options)?.value(), path),
        None => Ok(Vec::new()),
    }
}
