//! What was written down during other tasks, for a caller to match against new work.

use std::collections::HashMap;

use plaintext::credentials::redact;
use serde::Serialize;

use crate::model::attribution::partition;
use crate::model::{notes, recover};
use crate::storage::log;
use crate::{Note, Result, Snapshot};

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
            title: redact(titles.get(note.owner()).unwrap_or(&"")).into_owned(),
            text: redact(&note.note).into_owned(),
            timestamp: note.timestamp.clone(),
        };
        Ok(log.iter().rev().filter(|note| note.has_words()).take(limit).map(earlier).collect())
    }
}
