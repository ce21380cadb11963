//! Joining lists of notes that may overlap.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use jiff::Timestamp;
use plaintext::dates;

use super::attribution::partition;
use crate::{Context, Note, Options};

pub(crate) const BLOCKED: &str = "Blocker added: ";

/// The starts of notes that only record a move, and hold nobody's words.
const ROUTINE: [&str; 9] = [
    "Started step: ",
    "Completed step: ",
    "Paused step: ",
    "Phase transition: ",
    "Updated: ",
    "Kept from task: ",
    "Merge kept our ",
    "Merge renumbered their ",
    "Replaced the task's id ",
];

impl Note {
    /// Whether somebody wrote it, or a part of it.
    pub(crate) fn has_words(&self) -> bool {
        let is_percentage = |text: &str| text.trim_end_matches('%').parse::<u8>().is_ok();
        let is_routine = ROUTINE.iter().any(|start| self.note.starts_with(start))
            || self.note.strip_prefix("Progress: ").is_some_and(is_percentage);
        self.remark || !(is_routine || self.starts_session() || self.transition().is_some())
    }

    /// Whether somebody wrote it for the log. A blocker has a line of its own, and later a note that
    /// resolves it.
    pub(crate) fn is_written(&self) -> bool {
        self.remark || (self.has_words() && !self.note.starts_with(BLOCKED))
    }
}

impl Context {
    /// What somebody wrote down during the task, and then all other notes.
    pub(crate) fn written_notes(&self) -> (Vec<&Note>, Vec<&Note>) {
        let labelled = self.clone().labelled().session_notes;
        let own = match self.name() {
            Some(key) => partition(labelled, key).0,
            None => labelled,
        };
        let own: HashSet<_> = own.iter().map(|note| (&note.timestamp, &note.note)).collect();
        self.session_notes
            .iter()
            .partition(|note| note.is_written() && own.contains(&(&note.timestamp, &note.note)))
    }
}

/// A `sequence` for a note made at `now`, if the archive may hold one of the same time.
pub(crate) fn sequence_for(context: &Context, now: Timestamp, options: &Options) -> Option<u64> {
    let position = Some(context.ledger.position()).filter(|&count| count > 0)?;
    let oldest = context.session_notes.first().map_or(Some(now), |note| time_of(note, options))?;
    (now.as_millisecond() <= oldest.as_millisecond())
        .then_some(position + context.session_notes.len() as u64)
}

/// The notes of all labelled `lists` by time, each as often as the list that has it most.
pub(crate) fn union(lists: Vec<Vec<Note>>, options: &Options) -> Vec<Note> {
    /// How often a note has been taken, and how often the list at hand has had it.
    #[derive(Default)]
    struct Count {
        taken: usize,
        list: usize,
        seen: usize,
    }
    let mut counts: HashMap<_, Count> = HashMap::new();
    let mut places = Vec::new();
    for (list, notes) in lists.iter().enumerate() {
        // A note without a readable time stays behind the one before it.
        let mut time = None;
        for note in notes {
            time = time_of(note, options).or(time);
            let count = counts.entry(identity(note)).or_default();
            count.seen = if count.list == list { count.seen + 1 } else { 1 };
            count.list = list;
            places.push((count.seen > count.taken).then_some(time));
            count.taken = count.taken.max(count.seen);
        }
    }
    drop(counts);
    let notes = lists.into_iter().flatten().zip(places);
    let mut notes: Vec<_> = notes.filter_map(|(note, time)| Some((time?, note))).collect();
    notes.sort_by_key(|(time, _)| *time);
    notes.into_iter().map(|(_, note)| note).collect()
}

/// An entry of AID's `session_log` may be copied twice, under different tasks, and is still one.
fn identity(note: &Note) -> impl Eq + Hash {
    let owner = note.task.as_ref().filter(|_| !note.kept.unknown.contains_key("action"));
    (&note.timestamp, &note.note, note.sequence, &note.kept, owner)
}

pub(crate) fn time_of(note: &Note, options: &Options) -> Option<Timestamp> {
    dates::timestamp(note.timestamp.as_ref()?, &options.zone).ok()
}
