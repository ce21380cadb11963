//! The brief's task, and what earlier tasks' notes said about the same thing.

use plaintext::one_line;
use task_context::Snapshot;

use crate::call::Call;
use crate::{Error, Result};

/// A brief is a start: the task's older notes are not worth more than this of it.
const TASK_TOKENS: usize = 250;
const NOTES_SEARCHED: usize = 500;
const MOST_NOTES: usize = 3;
const NOTE_TOKENS: usize = 70;

pub(super) fn section(
    snapshot: task_context::Result<Snapshot>,
    topic: Option<&str>,
    call: &Call<'_>,
) -> Result<String> {
    let handoff = match snapshot {
        Ok(snapshot) if !snapshot.open_keys().is_empty() => {
            snapshot.summary(TASK_TOKENS, call.now.timestamp()).text
        }
        Err(task_context::Error::NoContext) if call.tracker().is_deleted() => {
            call.explain(&Error::TasksDeleted)
        }
        // Another worktree may still have left notes.
        Ok(_) | Err(task_context::Error::NoContext) => String::new(),
        Err(error) => return Err(error.into()),
    };
    let earlier = topic.and_then(|topic| earlier(topic, &handoff, call).ok()).unwrap_or_default();
    Ok(format!("{}\n{earlier}", handoff.trim_end()).trim().to_owned())
}

/// Each is ranked as a saved note would be, with its task's title as its own.
fn earlier(topic: &str, handoff: &str, call: &Call<'_>) -> Result<String> {
    let mut notes = call.tracker().earlier_notes(NOTES_SEARCHED)?;
    notes.retain(|note| !handoff.contains(&*one_line(&note.text)));
    let texts = notes.iter().map(|note| (&note.title, &note.text));
    let ranked = orienteer_search::rank(texts, topic, &call.settings.synonyms.iter().collect());
    let found = ranked.iter().take(MOST_NOTES).map(|ranked| &notes[ranked.at]);
    let clip = |text| call.cap.of(NOTE_TOKENS).clip(text);
    let lines =
        String::from_iter(found.map(|it| format!("\n- {}: {}", one_line(&it.key), clip(&it.text))));
    Ok(if lines.is_empty() { lines } else { format!("From the logs of earlier tasks:{lines}") })
}
