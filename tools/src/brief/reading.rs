//! The brief's notes and passages. A note may be a page of the vault too, so they are chosen together.

use std::path::Path;

use jiff::tz::TimeZone;
use knowledge_index::{Mention, Note};
use plaintext::Warning;
use vault_qa::Passage;

use super::with_skipped;
use crate::Result;
use crate::call::Call;

const MOST_NOTES: usize = 4;
const MOST_PASSAGES: usize = 2;
/// Beside the code to change, a page is quoted only if it is this likely to bear on the work.
const ASIDE_PROBABILITY: f32 = 0.6;
/// A note may be out of date once this share of its files' lines has changed or, where git cannot
/// tell that, after so many commits.
const MUCH_OF_LINES: f32 = 0.4;
const MANY_COMMITS: usize = 10;
/// A long first passage must leave room to name the second.
const LEAST_PASSAGE_TOKENS: usize = 40;

/// The sections `notes` and `vault`. `files` are those that the work is likely to touch.
pub(super) fn sections(topic: &str, files: &[String], call: &Call<'_>) -> [Result<String>; 2] {
    let mut listed = Vec::new();
    let notes = notes(topic, files, &mut listed, call);
    let is_question = topic.trim_end().ends_with(['?', '？']) && !topic.trim().contains('\n');
    let is_aside = !files.is_empty() && !is_question;
    let vault = passages(topic, is_question, call).map(|(mut passages, warnings)| {
        passages.retain(|(passage, probability)| {
            !listed.contains(&call.store().place(&passage.path))
                && (!is_aside || *probability >= ASIDE_PROBABILITY)
        });
        let (most, share) = if is_aside { (1, 16) } else { (MOST_PASSAGES, 6) };
        let cap = call.cap.of((call.cap.tokens / share).max(LEAST_PASSAGE_TOKENS));
        let quoted =
            passages.iter().take(most).map(|it| cap.fit(&it.0.to_string(), "read on there"));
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
    let line = |note: &Mention| {
        let file = folder.place(&note.path);
        let age = index.note(&note.path).and_then(|note| outdated(&note, &file, call));
        format!("- {note}{}\n", age.unwrap_or_default())
    };
    let mut text = String::from_iter(notes.iter().map(line));
    if !notes.is_empty() {
        let (folder, root) = (folder.place(""), call.store().place(""));
        let folder = folder.strip_prefix(root).unwrap_or(&folder).to_string_lossy();
        text = format!("In {}/:\n{text}", if folder.is_empty() { "." } else { &folder });
    }
    Ok(with_skipped(&text, index.warnings(), call))
}

/// A remark for a note whose files have changed much since it was written. It is in `file`.
fn outdated(note: &Note, file: &Path, call: &Call<'_>) -> Option<String> {
    let code = call.code().ok()?;
    let committed = file.to_str().and_then(|file| code.last_change(&call.path_inside(file)));
    let end_of_day =
        |day: jiff::civil::Date| day.tomorrow().ok()?.to_zoned_datetime(TimeZone::UTC).ok();
    let written = note.updated().and_then(end_of_day).map(|time| time.timestamp()).or(committed)?;
    let drift = code.drift(note.file_matcher(), written);
    let is_much = drift.share.map_or(drift.commits >= MANY_COMMITS, |share| share >= MUCH_OF_LINES);
    let commits = plaintext::count(drift.commits, "commit");
    is_much
        .then(|| format!(" (may be out of date: its files have changed much since, in {commits})"))
}

/// A passage, with the probability that it bears on the topic.
type Rated = (Passage, f32);

/// The best passage of each page that may bear on `topic` and still holds.
fn passages(topic: &str, is_question: bool, call: &Call<'_>) -> Result<(Vec<Rated>, Vec<Warning>)> {
    let (vault, most) = (call.vault()?, MOST_PASSAGES + MOST_NOTES);
    let found = match vault.passages_about(topic, most) {
        Err(vault_qa::Error::EmptyQuestion) => return Ok(Default::default()),
        found => found?,
    };
    let warnings = found.warnings().to_vec();
    let mut all = Vec::from_iter(
        found.results.into_iter().map(|it| (it.passage, it.probability.unwrap_or(0.0))),
    );
    all.retain(|(passage, _)| !passage.is_retired());
    // Who asks gets the best that there is, however unsure.
    if is_question && all.len() < MOST_PASSAGES {
        for passage in vault.ask(topic)?.passages {
            if !passage.is_retired() && all.iter().all(|(other, _)| other.path != passage.path) {
                all.push((passage, 0.0));
            }
        }
    }
    Ok((all, warnings))
}
