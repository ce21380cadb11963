//! Old notes move to files that are written once and never changed.
//!
//! A crash or a merge can leave one note in several files, so readers take equal notes in different
//! files for one. Writers therefore give a `sequence` to a note that only looks like an archived one.

use std::collections::{HashMap, HashSet};

use plaintext::{Changes, Source, Warning, json, path};

use super::files;
use crate::model::attribution::{label, unlabel};
use crate::model::context::{Record, read_notes};
use crate::model::{format, notes};
use crate::{Context, Note, Options, Result};

/// How many notes stay in the context. It holds up to twice as many.
pub(super) const KEPT: usize = 100;

/// Moves all but the newest notes of an overfull, labelled context to a new file. `original` is the context's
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
    let first = context.ledger.position();
    let newest = context.session_notes.split_off(context.session_notes.len() - KEPT);
    let old = std::mem::replace(&mut context.session_notes, newest);
    context.ledger.notes_archived += old.len() as u64;

    let archived: HashSet<&Note> = old.iter().collect();
    for (note, sequence) in context.session_notes.iter_mut().zip(context.ledger.position()..) {
        if archived.contains(note) {
            note.sequence = Some(sequence);
        }
    }

    let content = segment(old, original);
    let name = format!("{first:08}-{}.json", format::fingerprint(content.as_bytes()));
    files::overwrite(source, &path::join(files::ARCHIVE, &name), content, changes)
}

/// The labelled notes of the last `count` files of the archive in `dir`, a list for each, and then `newer`.
pub(crate) fn read(
    source: &dyn Source,
    dir: &str,
    count: usize,
    newer: Vec<Vec<Note>>,
    options: &Options,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Vec<Note>>> {
    let (mut lists, mut unlabelled) = (Vec::new(), Vec::new());
    let names = files::list(source, dir)?;
    for name in &names[names.len().saturating_sub(count)..] {
        let path = path::join(dir, name);
        match read_segment(source, &path, options, warnings) {
            Ok((mut notes, Some(fallback))) => {
                label(&mut notes, &fallback);
                lists.push(notes);
            }
            Ok((notes, None)) => unlabelled.push(notes),
            Err(error) => warnings.push(files::skipped(&path, &error)),
        }
    }
    lists.extend(newer);
    if !unlabelled.is_empty() {
        let oldest = label_as_one(unlabelled, &lists, options);
        lists.insert(0, oldest);
    }
    Ok(lists)
}

/// The first release's files name no task. They hold one log, which goes on in the `newer` lists.
fn label_as_one(lists: Vec<Vec<Note>>, newer: &[Vec<Note>], options: &Options) -> Vec<Note> {
    let mut log = notes::union(lists, options);
    let firsts = newer.iter().filter_map(|notes| notes.first());
    let next = firsts.min_by_key(|note| notes::time_of(note, options));
    label(&mut log, next.map_or("", Note::owner));
    // A note that is in a newer list too must have the same task there, to be taken for one.
    let owners: HashMap<_, _> =
        newer.iter().flatten().map(|note| ((&note.timestamp, &note.note), &note.task)).collect();
    let copies: Vec<_> = (log.iter().enumerate())
        .filter_map(|(at, note)| Some((at, (*owners.get(&(&note.timestamp, &note.note))?).clone())))
        .collect();
    copies.into_iter().for_each(|(at, task)| log[at].task = task);
    log
}

fn segment(mut notes: Vec<Note>, original: Option<&json::Document>) -> String {
    let task = notes.last().map_or("", Note::owner).to_owned();
    unlabel(&mut notes, &task);
    let task = serde_json::Value::from(task);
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
    format!(
        "{{\n  \"$schema\": \"aid-notes-v1\",\n  \"task\": {task},\n  \"session_notes\": [\n    {items}\n  ]\n}}\n"
    )
}

/// A file's notes, and the task that they belong to unless their events say otherwise.
fn read_segment(
    source: &dyn Source,
    path: &str,
    options: &Options,
    warnings: &mut Vec<Warning>,
) -> Result<(Vec<Note>, Option<String>)> {
    let Some(text) = files::read(source, path, options, warnings)? else {
        return Ok((Vec::new(), None));
    };
    let file = format::parse(&text, options)?.into_value();
    Ok((read_notes(&file, path)?, file["task"].as_str().map(str::to_owned)))
}
