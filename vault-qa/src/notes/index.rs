//! The link from `wiki/index.md` to an answer.

use std::collections::HashSet;

use orienteer_search::words;
use plaintext::{credentials, markdown};

use super::draft::{Draft, inline};
use super::{NoteReport, QuestionNote, Writeback, WritebackKind};
use crate::pages::files::INDEX;
use crate::{Result, Stage, Vault, link_to};

pub(super) const SECTION: &str = "Questions";
const MOST_LINES: usize = 80;

/// Plans the link, if the topic is new to the index and the index has room.
pub(super) fn link(
    mut index: Draft,
    vault: &Vault,
    note: &QuestionNote,
    report: &mut NoteReport,
) -> Result<()> {
    let text = index.outline().text;
    if text.lines().count() >= MOST_LINES || has_topic(text, vault, note, &report.answer.citations)
    {
        return Ok(());
    }
    let title = credentials::redact(note.title());
    let entry = format!("- {} — {}", link_to(note.path()), inline(&title));
    index.append(SECTION, &entry, |outline, content| outline.placeholder(content))?;
    if index.outline().text.lines().count() <= MOST_LINES {
        let (path, text) = (INDEX.to_owned(), title.into_owned());
        report.writeback.push(Writeback { kind: WritebackKind::IndexLink, path, text });
        index.finish(&mut report.changes);
    }
    Ok(())
}

/// Whether the index leads to the note or to a page that the answer rests on, or has a line with
/// most of the title's words.
fn has_topic(index: &str, vault: &Vault, note: &QuestionNote, citations: &[String]) -> bool {
    let is_cited =
        |file: &str| citations.iter().any(|cited| cited == file) && Stage::of(file) >= Stage::Wiki;
    let leads_to_source =
        |link: &markdown::Link| vault.resolve(INDEX, &link.target).is_some_and(is_cited);
    let topic = key_words(note.title());
    let covers = |line: &str| 2 * key_words(line).intersection(&topic).count() > topic.len();
    let own = link_to(note.path());
    [own.replace("]]", "|"), own].iter().any(|link| index.contains(link))
        || citations.iter().any(|cited| cited == INDEX)
        || markdown::links(index).iter().any(leads_to_source)
        || index.lines().any(covers)
}

fn key_words(text: &str) -> HashSet<String> {
    let mut found = HashSet::new();
    words::each(text, |word| {
        if !words::is_stop_word(word.text) {
            found.insert(word.text.to_owned());
        }
    });
    found
}
