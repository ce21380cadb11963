//! `session_log`, which AID appends to. Each entry is copied to the notes once.

use std::collections::HashSet;

use jiff::Timestamp;
use plaintext::json;
use serde_json::Value;

use super::reader::Reader;
use super::{Context, Note};
use crate::model::{format, notes};
use crate::{Options, Result};

impl Context {
    /// Records that every entry is among the notes.
    pub(crate) fn mark_log_copied(&mut self) {
        if let Some(Value::Array(entries)) = self.kept.unknown.get("session_log") {
            self.ledger.last_log_entry = entries.last().map(hash).unwrap_or_default();
            self.ledger.migrated = true;
        }
    }
}

/// Puts the entries that no write has copied among the notes, by time.
pub(super) fn copy_new(file: &Value, context: &mut Context, reader: &mut Reader) -> Result<()> {
    let Value::Array(entries) = &file["session_log"] else { return Ok(()) };
    let last_copied = json::text(&file["orienteer"]["last_log_entry"]).unwrap_or_default();
    let first = entries.iter().rposition(|entry| hash(entry) == last_copied).map_or(0, |at| at + 1);
    let mut new = reader.many::<Note>(&entries[first..].into(), "`session_log`")?;
    for entry in &mut new {
        entry.kept.unknown.shift_remove("details");
        entry.kept.origin = None;
    }
    new.retain(|entry| *entry != Note::default());
    if first == 0 && file["orienteer"]["migrated"] == true {
        // There is no record of how far an earlier copy got, or AID has rewritten that entry.
        let known: HashSet<_> =
            context.session_notes.iter().map(|note| (&note.timestamp, &note.note)).collect();
        new.retain(|entry| !known.contains(&(&entry.timestamp, &entry.note)));
    }

    let options = Options::new();
    let mut old = std::mem::take(&mut context.session_notes).into_iter().peekable();
    for entry in new {
        let time = notes::time_of(&entry, &options).unwrap_or(Timestamp::MIN);
        let is_earlier =
            |note: &Note| notes::time_of(note, &options).is_none_or(|then| then <= time);
        context.session_notes.extend(std::iter::from_fn(|| old.next_if(is_earlier)));
        context.session_notes.push(entry);
    }
    context.session_notes.extend(old);
    context.mark_log_copied();
    Ok(())
}

fn hash(entry: &Value) -> String {
    format::fingerprint(entry.to_string().as_bytes())
}
