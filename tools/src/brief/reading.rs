//! The brief's notes and passages. A note may be a page of the vault too, so they are chosen together.

use plaintext::Warning;
use vault_qa::Passage;

use super::with_skipped;
use crate::Result;
use crate::call::Call;

const MOST_NOTES: usize = 4;
const MOST_PASSAGES: usize = 3;
/// A long first passage must leave room to name the second.
const LEAST_PASSAGE_TOKENS: usize = 40;

/// The sections `notes` and `vault`. `files` are those that the work is likely to touch.
pub(super) fn sections(topic: &str, files: &[String], call: &Call<'_>) -> [Result<String>; 2] {
    let mut listed = Vec::new();
    let notes = notes(topic, files, &mut listed, call);
    let vault = passages(topic, call).map(|(mut passages, warnings)| {
        passages.retain(|passage| !listed.contains(&call.store().place(&passage.path)));
        let tokens = (call.cap.tokens / 6).max(LEAST_PASSAGE_TOKENS);
        let quoted = passages
            .iter()
            .take(MOST_PASSAGES)
            .map(|passage| call.cap.of(tokens).fit(&passage.to_string(), "read on there"));
        with_skipped(&Vec::from_iter(quoted).join("\n\n"), &warnings, call)
    });
    [notes, vault]
}

/// Adds the place of each note that it names to `listed`.
fn notes(
    topic: &str,
    files: &[String],
    listed: &mut Vec<std::path::PathBuf>,
    call: &Call<'_>,
) -> Result<String> {
    let (index, (folder, _)) = (call.notes()?, call.knowledge()?);
    let notes = index.recall(topic, files, MOST_NOTES)?.files;
    listed.extend(notes.iter().map(|note| folder.place(&note.path)));
    let mut text: String = notes.iter().map(|note| format!("- {note}\n")).collect();
    if !notes.is_empty() {
        let (folder, root) = (folder.place(""), call.store().place(""));
        let folder = folder.strip_prefix(root).unwrap_or(&folder).to_string_lossy();
        text = format!("In {}/:\n{text}", if folder.is_empty() { "." } else { &folder });
    }
    Ok(with_skipped(&text, index.warnings(), call))
}

fn passages(topic: &str, call: &Call<'_>) -> Result<(Vec<Passage>, Vec<Warning>)> {
    match call.vault()?.passages_about(topic, MOST_PASSAGES + MOST_NOTES) {
        Ok(found) => {
            let warnings = found.warnings().to_vec();
            Ok((found.results.into_iter().map(|result| result.passage).collect(), warnings))
        }
        Err(vault_qa::Error::EmptyQuestion) => Ok(Default::default()),
        Err(error) => Err(error.into()),
    }
}
