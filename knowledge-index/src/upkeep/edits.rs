//! The smallest edits that turn an old index file into a new one.

use std::ops::Range;

use jiff::civil::Date;

use crate::format::{self, Kind, Outline, REBUILT_LABEL};
use crate::model::Vocabulary;

type Edit = (Range<usize>, String);

pub(super) fn outdated_sections(
    old: &Outline<'_>,
    new: &Outline<'_>,
    vocabulary: &Vocabulary,
) -> Vec<Kind> {
    let is_outdated = |&kind: &Kind| match kind {
        Kind::Projects | Kind::Shared => false,
        Kind::KnownTags => format::read_vocabulary(old) != *vocabulary,
        _ => !format::same_listing(kind, old, new),
    };
    Kind::ALL.into_iter().filter(is_outdated).collect()
}

/// Replaces the sections of `kind`, or adds one beside its usual neighbour.
pub(super) fn section_edits(
    kind: Kind,
    old: &Outline<'_>,
    new: &Outline<'_>,
    vocabulary: &Vocabulary,
) -> Vec<Edit> {
    // A section that has become empty keeps its heading, and any remarks under it.
    let heading = format!("## {}", kind.title());
    let text = new.sections_of(kind).next().map_or(heading.as_str(), |section| {
        new.text[section.start..section.body.end].trim_end_matches('\n')
    });
    let ending = |at| if at < old.text.len() { "\n\n" } else { "\n" };
    let mut edits =
        Vec::from_iter(old.sections_of(kind).map(|old| (old.start..old.body.end, String::new())));
    match edits.first_mut() {
        Some(_) if kind == Kind::KnownTags => return format::known_tags_edits(old, vocabulary),
        Some((range, first)) => {
            let (heading, list) = text.split_once("\n\n").unwrap_or((text, ""));
            let remarks = Vec::from_iter(
                old.sections_of(kind).flat_map(|section| format::remarks_in(old, section)),
            );
            let mut blocks = vec![heading];
            blocks.extend(remarks.iter().map(|remark| remark.trim_end_matches('\n')));
            blocks.extend(Some(list).filter(|list| !list.is_empty()));
            *first = blocks.join("\n\n") + ending(range.end);
        }
        None => {
            let before = old
                .sections
                .iter()
                .filter(|other| other.kind < kind)
                .max_by_key(|other| other.kind);
            let first = old.sections.first().map_or(old.text.len(), |first| first.start);
            let at = before.map_or(first, |before| before.body.end);
            let opening = match at < old.text.len() {
                true => "",
                false if old.text.ends_with('\n') => "\n",
                false => "\n\n",
            };
            edits.push((at..at, [opening, text, ending(at)].concat()));
        }
    }
    edits
}

/// We add no `Last rebuilt:` line, since every merge would conflict on it, but we keep one true.
pub(super) fn rebuilt_line_edit(old: &Outline<'_>, today: Date) -> Option<Edit> {
    let top = 0..old.sections.first().map_or(old.text.len(), |first| first.start);
    let mut lines = old.lines(top).take_while(|(line, _)| !line.starts_with("## "));
    let (_, line) = lines.find(|(line, _)| line.starts_with(REBUILT_LABEL))?;
    let start = line.start + old.text[line].find(REBUILT_LABEL)? + REBUILT_LABEL.len();
    let day = start..start + "YYYY-MM-DD".len();
    old.text.get(day.clone())?.parse::<Date>().ok().map(|_| (day, today.to_string()))
}
