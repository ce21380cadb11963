//! The brief's task, and what earlier tasks' notes said about the same thing.

use knowledge_index::{Index, Memory, Options, Origin};
use plaintext::one_line;
use task_context::Snapshot;

use crate::Result;
use crate::call::Call;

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
    let files = Memory::new();
    for (number, note) in notes.iter().enumerate() {
        files.insert(
            format!("{number}.md"),
            format!("# {}\n\n{}", one_line(&note.title), note.text),
        );
    }
    let index = Index::load(files, &Options::new().origin(Origin::Live))?;
    let found = index.recall(topic, [""; 0], MOST_NOTES)?.files.into_iter();
    let found = found
        .filter_map(|file| notes.get(plaintext::path::stem(&file.path).parse::<usize>().ok()?));
    let lines: String = found
        .map(|note| {
            let text = one_line(&note.text);
            let shown = call.cap.counter.cut(&text, NOTE_TOKENS);
            let cut = if shown.len() < text.len() { "…" } else { "" };
            format!("\n- {}: {shown}{cut}", one_line(&note.key))
        })
        .collect();
    Ok(if lines.is_empty() { lines } else { format!("From the logs of earlier tasks:{lines}") })
}
