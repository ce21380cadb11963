//! Changing Known Tags in place. The section is people's, so only brackets and new tags are written.

use std::ops::Range;

use foldhash::HashMap;
use orienteer_search::words::fold;

use super::known::{List, written_aliases, written_tag};
use super::{Kind, Outline};
use crate::model::Vocabulary;

/// The edits that make an existing Known Tags section say `vocabulary`.
pub(crate) fn known_tags_edits(
    outline: &Outline<'_>,
    vocabulary: &Vocabulary,
) -> Vec<(Range<usize>, String)> {
    let (list, mut edits) = (List::of(outline), Vec::new());
    let listed = list.tags();
    let wanted = vocabulary.known_with_aliases().into_iter();
    let mut wanted: HashMap<_, _> = wanted.map(|tag| (fold(tag.0), tag)).collect();
    for tag in &listed {
        let aliases = wanted.remove(&*fold(&tag.name)).unwrap_or_default().1;
        let is_same =
            sorted(aliases.iter().copied()) == sorted(tag.aliases.iter().map(String::as_str));
        if !is_same || tag.is_unclosed {
            let mut text = written_aliases(&aliases);
            edits.extend(
                in_file(&list, tag.tail.clone()).map(|range| (range, std::mem::take(&mut text))),
            );
        }
    }

    let is_sorted = listed.is_sorted_by_key(|tag| &tag.name);
    let mut at_end = Vec::new();
    for (tag, aliases) in sorted(wanted.into_values()) {
        match listed.get(listed.partition_point(|other| *other.name < *tag)).filter(|_| is_sorted) {
            Some(next) => edits.extend(
                in_file(&list, next.start..next.start)
                    .map(|at| (at, written_tag(tag, &aliases) + ", ")),
            ),
            None => at_end.push(written_tag(tag, &aliases)),
        }
    }
    if at_end.is_empty() {
        return edits;
    }
    let at_end = at_end.join(", ");
    match (listed.last(), outline.sections_of(Kind::KnownTags).next()) {
        (Some(last), _) if is_sorted => {
            edits.extend(
                in_file(&list, last.tail.end..last.tail.end).map(|at| (at, format!(", {at_end}"))),
            );
        }
        (_, Some(section)) => {
            edits.push((section.body.start..section.body.start, format!("\n{at_end}\n")))
        }
        (_, None) => {}
    }
    edits
}

/// The parts of the file that a range of the list stands for: one for each line that it touches.
fn in_file(list: &List, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let first = list.pieces.partition_point(|(piece, _)| piece.end < range.start);
    let touched =
        list.pieces[first..].iter().take_while(move |(piece, _)| piece.start <= range.end);
    touched.map(move |(piece, start)| {
        start + range.start.max(piece.start) - piece.start
            ..start + range.end.min(piece.end) - piece.start
    })
}

fn sorted<T: Ord>(items: impl Iterator<Item = T>) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    items.sort_unstable();
    items
}
