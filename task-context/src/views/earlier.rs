//! What was written down during other tasks, for a caller to match against new work.

use std::collections::HashMap;

use serde::Serialize;

use crate::model::attribution::partition;
use crate::model::{notes, recover};
use crate::storage::log;
use crate::{Note, Result, Snapshot};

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

/// A note, milestone, blocker or resolution of another task.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct EarlierNote {
    /// The task's key, which is empty if no task was in progress.
    pub key: String,
    /// The task's title, if the recent notes have it.
    pub title: String,
    /// What was written.
    pub text: String,
    /// When, as it is written.
    pub timestamp: Option<String>,
}

impl Snapshot {
    pub(crate) fn earlier_notes(&self, limit: usize) -> Result<Vec<EarlierNote>> {
        let lists = log::recent_lists(self.source(), self.tasks(), limit, self.options())?;
        let mut log = notes::union(lists, self.options());
        if let Some(own) = self.context().name() {
            log = partition(log, own).1;
        }
        let titles: HashMap<_, _> = (log.iter())
            .filter_map(|note| {
                Some((note.owner(), recover::title(note.transition()?.opening()?, note.owner())))
            })
            .collect();
        let earlier = |note: &Note| EarlierNote {
            key: note.owner().to_owned(),
            title: titles.get(note.owner()).copied().unwrap_or_default().to_owned(),
            text: note.note.clone(),
            timestamp: note.timestamp.clone(),
        };
        Ok(log.iter().rev().filter(|note| has_words(note)).take(limit).map(earlier).collect())
    }
}

pub(super) fn has_words(note: &Note) -> bool {
    let is_percentage = |text: &str| text.trim_end_matches('%').parse::<u8>().is_ok();
    let is_routine = ROUTINE.iter().any(|start| note.note.starts_with(start))
        || note.note.strip_prefix("Progress: ").is_some_and(is_percentage);
    !is_routine && !note.starts_session() && note.transition().is_none()
}
