//! Writing what an answer taught into the rest of the vault.

use std::collections::HashSet;
use std::ops::Range;

use jiff::civil::Date;
use orienteer_search::words;
use plaintext::markdown::{self, BlockKind};
use plaintext::{Source, Warning};

use super::draft::{Draft, inline};
use super::outline::Outline;
use super::{NoteReport, QuestionNote, Writeback, WritebackKind, index, init};
use crate::pages::files::{BRIDGE, CONTRACTS, INDEX, PITFALLS};
use crate::{Insight, Result, Vault, link_to};

const QUEUE: &str = "Promotion Queue";
const MOST_ACTIVE: usize = 20;
const ARCHIVED_AT_ONCE: usize = 10;

/// One insight in the form of its file.
struct Entry {
    /// What makes it the same as another.
    claim: String,
    markdown: String,
}

/// Plans the write-back of `report`'s answer, and records it there.
pub(super) fn write_back(
    source: &dyn Source,
    vault: &Vault,
    note: &QuestionNote,
    today: Date,
    report: &mut NoteReport,
) -> Result<()> {
    let limits = vault.store().options().read.get_limits();
    let read =
        |path, sections| Draft::read(source, path, &init::template(path, today), sections, limits);
    let (link, insights) = (link_to(note.path()), report.answer.insights.clone());

    // What a private note learnt stays out of the files that git would track.
    let is_private = |path: &str| vault.store().is_private(path);
    let may_write = |path| !is_private(note.path()) || is_private(path);

    // A vault with a queue wants everything reviewed before it reaches the wiki.
    let mut bridge = read(BRIDGE, &[QUEUE])?;
    if bridge.outline().section(QUEUE).is_some() {
        let evidence: Vec<_> = report.answer.citations.iter().map(|path| link_to(path)).collect();
        let entries =
            insights.iter().map(|insight| candidate(insight, &link, &evidence.join(", ")));
        if may_write(BRIDGE)
            && add(&mut bridge, QUEUE, WritebackKind::Candidate, entries.collect(), note, report)?
        {
            bridge.finish(&mut report.changes);
        }
        return Ok(());
    }

    let (mut pitfalls, mut contracts) = (Vec::new(), Vec::new());
    for insight in &insights {
        match insight {
            Insight::Pitfall { description } => {
                let claim = inline(description);
                pitfalls.push(Entry { markdown: format!("- {claim} (source: {link})"), claim });
            }
            Insight::Contract { name, rule, breaks_if } => {
                let [name, rule, breaks_if] = [name, rule, breaks_if].map(|text| inline(text));
                let fields = format!("- **Rule**: {rule}\n- **Breaks if**: {breaks_if}");
                let markdown = format!("### {name}\n{fields}\n- **Source**: {link}");
                contracts.push(Entry { claim: rule, markdown });
            }
        }
    }
    if !pitfalls.is_empty() && may_write(PITFALLS) {
        let mut draft = read(PITFALLS, &["Active", "Archive"])?;
        if add(&mut draft, "Active", WritebackKind::Pitfall, pitfalls, note, report)? {
            archive_oldest(&mut draft)?;
            draft.finish(&mut report.changes);
        }
    }
    if !contracts.is_empty() && may_write(CONTRACTS) {
        let mut draft = read(CONTRACTS, &["Contracts"])?;
        if add(&mut draft, "Contracts", WritebackKind::Contract, contracts, note, report)? {
            draft.finish(&mut report.changes);
        }
    }

    if !may_write(INDEX) {
        return Ok(());
    }
    // The answer is worth more than a link to it, so trouble here does not hold it up.
    let linked =
        read(INDEX, &[index::SECTION]).and_then(|draft| index::link(draft, vault, note, report));
    if let Err(error) = linked {
        let message = format!("no link to the answer was added: {error}");
        report.warnings.push(Warning::new("index-not-updated", INDEX, message));
    }
    Ok(())
}

fn candidate(insight: &Insight, link: &str, evidence: &str) -> Entry {
    let claim = match insight {
        Insight::Pitfall { description } => inline(description),
        Insight::Contract { name, rule, breaks_if } => {
            inline(&format!("{name}: {} (breaks if: {breaks_if})", rule.trim_end_matches('.')))
        }
    };
    Entry { markdown: format!("- [candidate] {claim} (source: {link}; verify: {evidence})"), claim }
}

/// Adds the entries that the file does not have, and says whether there were any.
fn add(
    draft: &mut Draft,
    section: &str,
    kind: WritebackKind,
    mut entries: Vec<Entry>,
    note: &QuestionNote,
    report: &mut NoteReport,
) -> Result<bool> {
    let text = draft.outline().text;
    // A run that was interrupted before the note has been here, perhaps with other words.
    let link = link_to(note.path());
    let marks = [format!("(source: {link}"), format!("**Source**: {link}")];
    if !note.was_answered && marks.iter().any(|mark| text.contains(mark)) {
        return Ok(false);
    }
    let mut known: HashSet<_> = text.lines().map(claim_of).collect();
    known.insert(String::new());
    entries.retain(|entry| known.insert(gist(&entry.claim)));
    if entries.is_empty() {
        return Ok(false);
    }
    let gap = if kind == WritebackKind::Contract { "\n\n" } else { "\n" };
    let lines: Vec<_> = entries.iter().map(|entry| entry.markdown.as_str()).collect();
    draft.append(section, &lines.join(gap), |outline, content| outline.placeholder(content))?;
    let written = |entry: Entry| Writeback {
        kind,
        path: draft.path().to_owned(),
        text: markdown::plain(&entry.claim),
    };
    report.writeback.extend(entries.into_iter().map(written));
    Ok(true)
}

/// The gist of a line without our labels and source link.
fn claim_of(line: &str) -> String {
    let line = line.rsplit_once(" (source: ").map_or(line, |(claim, _)| claim);
    let line = line.trim_start_matches([' ', '-', '*', '+']);
    let unlabelled = ["[candidate]", "Rule**:"].iter().find_map(|label| line.strip_prefix(label));
    gist(unlabelled.unwrap_or(line))
}

/// What is left of a text without case, punctuation and markup.
fn gist(text: &str) -> String {
    let folded = words::fold(text);
    let words = folded.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

fn archive_oldest(draft: &mut Draft) -> Result<()> {
    let outline = draft.outline();
    let Some(active) = outline.section("Active") else { return Ok(()) };
    let mut oldest = list_items(&outline, active.content);
    oldest.truncate(oldest.len().saturating_sub(MOST_ACTIVE).next_multiple_of(ARCHIVED_AT_ONCE));
    if oldest.is_empty() {
        return Ok(());
    }
    let moved: Vec<_> = oldest.iter().map(|item| outline.text[item.clone()].trim_end()).collect();
    let moved = moved.join("\n");
    draft.edit(oldest.into_iter().map(|item| (item, String::new())))?;
    draft.append("Archive", &moved, |outline, content| outline.placeholder(content))
}

/// The lines of each outermost list item, with all that is indented under it and the blank lines
/// before the next.
fn list_items(outline: &Outline<'_>, content: Range<usize>) -> Vec<Range<usize>> {
    let mut items: Vec<Range<usize>> = Vec::new();
    let (mut is_open, mut done) = (false, 0);
    for block in outline.blocks(content) {
        if block.range.end <= done {
            continue;
        }
        let lines = outline.lines_of(&block.range);
        let lines = lines.start.max(done)..lines.end;
        done = lines.end;
        let last = items.last_mut().filter(|_| is_open);
        if block.kind == BlockKind::Item(1) {
            if let Some(last) = last {
                last.end = lines.start;
            }
            items.push(lines);
            is_open = true;
        } else if let Some(last) =
            last.filter(|_| outline.text[lines.clone()].starts_with([' ', '\t']))
        {
            last.end = lines.end;
        } else {
            is_open = false;
        }
    }
    items
}
