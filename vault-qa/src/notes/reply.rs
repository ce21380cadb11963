//! The answer, as it is written into its note.

use jiff::civil::Date;
use plaintext::{Limits, markdown, printable};

use super::draft::{Draft, inline};
use super::note::{QuestionNote, SECTIONS};
use crate::{Answer, Result, Status};

/// The note with its status, Answer, Sources and Needs. Whatever it held there before stays.
pub(super) fn write(
    note: &QuestionNote,
    answer: &Answer,
    today: Date,
    limits: &Limits,
) -> Result<Draft> {
    let mut draft = Draft::of(note.text.clone(), &SECTIONS, limits);
    let (status, today) = (answer.status.to_string(), today.to_string());
    let is_answered = answer.status == Status::Answered;
    let fields = [("status", &*status), ("answered", &*today)];
    draft.set(&fields[..if is_answered { 2 } else { 1 }])?;

    let mut text = printable(&answer.text);
    // A comment marker of ours could pair with a stray one in the note, and hide what lies between.
    if text.contains("%%") && note.text.as_str().contains("%%") {
        text = text.replace('%', "\\%").into();
    }
    let text = markdown::contain(without_blank_ends(&text));
    let (earlier, is_written) = held(&draft, "Answer");
    if !text.is_empty() && !earlier.contains(&format!("\n{text}\n")) {
        let label = if is_written { format!("Added on {today}:\n\n") } else { String::new() };
        draft.append("Answer", &format!("{label}{text}"), |outline, content| {
            outline.prompt(content)
        })?;
    }

    let sources =
        answer.reads.iter().map(|read| format!("{} — {}", code(&read.path), inline(&read.why)));
    add_items(&mut draft, "Sources", sources, "No file matched the question")?;
    if !is_answered {
        let needs = answer.needs.iter().map(|need| inline(need));
        add_items(&mut draft, "Needs", needs, "A session that can read beyond the vault")?;
    } else if held(&draft, "Needs").1 {
        let closing = format!("Nothing more: answered on {today}");
        add_items(&mut draft, "Needs", std::iter::empty(), &closing)?;
    }
    Ok(draft)
}

/// Adds those of `items` that the section lacks, or `none` if there are no items.
fn add_items(
    draft: &mut Draft,
    section: &str,
    items: impl Iterator<Item = String>,
    none: &str,
) -> Result<()> {
    let mut lines: Vec<_> = items.map(|item| format!("- {item}")).collect();
    if lines.is_empty() {
        lines.push(format!("- {none}"));
    }
    let (held, _) = held(draft, section);
    let held: std::collections::HashSet<_> = held.lines().collect();
    lines.retain(|line| !held.contains(line.as_str()));
    if lines.is_empty() {
        return Ok(());
    }
    draft.append(section, &lines.join("\n"), |outline, content| {
        let last = outline.lines_of(&outline.blocks(content.clone()).last()?.range);
        let is_none = outline.text[last.clone()].trim_end().strip_prefix("- ") == Some(none);
        outline.prompt(content).or(is_none.then_some(last))
    })
}

/// The lines of a section, each between two line feeds, and whether a person or an earlier run
/// wrote any.
fn held(draft: &Draft, section: &str) -> (String, bool) {
    let outline = draft.outline();
    let content = outline.section(section).map_or(0..0, |section| section.content);
    let lines = format!("\n{}\n", outline.text[content.clone()].replace("\r\n", "\n"));
    (lines, !outline.written(content).is_empty())
}

/// The first line keeps its indentation, which can make it code.
fn without_blank_ends(text: &str) -> &str {
    let blank = &text[..text.len() - text.trim_start().len()];
    text[blank.rfind('\n').map_or(0, |at| at + 1)..].trim_end()
}

fn code(path: &str) -> String {
    if path.contains('`') { markdown::escape_inline(path) } else { inline(&format!("`{path}`")) }
}
