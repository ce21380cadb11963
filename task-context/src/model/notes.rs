//! Joining lists of notes that may overlap.

use std::collections::HashMap;

use jiff::Timestamp;
use plaintext::dates;

use crate::{Context, Note, Options};

/// A `sequence` for a note made at `now`, if the archive may hold one of the same time.
pub(crate) fn sequence_for(context: &Context, now: Timestamp, options: &Options) -> Option<u64> {
    let archived = Some(context.ledger.notes_archived).filter(|&count| count > 0)?;
    let oldest = time_of(context.session_notes.first()?, options)?;
    (now.as_millisecond() <= oldest.as_millisecond())
        .then_some(archived + context.session_notes.len() as u64)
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
