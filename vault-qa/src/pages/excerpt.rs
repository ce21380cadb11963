//! Which lines of a page an include shows.

use std::ops::RangeInclusive;

use orienteer_search::words;
use plaintext::line_of;
use plaintext::markdown::{self, Lines};

use super::markup::{Document, Part};

/// `None` if the page has no such part.
pub(super) fn lines_of(document: &Document, part: &Part) -> Option<RangeInclusive<usize>> {
    let (text, start) = (document.markdown(), document.fields_end);
    let line_at = |at: usize| line_of(text, start + at);
    let find = |from: usize, fits: &dyn Fn(&str) -> bool| {
        Lines::new(document.written(), 0)
            .skip(from)
            .find(|line| fits(line.text))
            .map(|line| line.number)
    };
    Some(match part {
        Part::Whole => 1..=usize::MAX,
        Part::Lines(lines) => lines.clone(),
        Part::Between(after, before) => {
            let after =
                after.as_ref().map_or(Some(0), |mark| find(0, &|line| line.contains(mark)))?;
            let before = before.as_ref().and_then(|mark| find(after, &|line| line.contains(mark)));
            after + 1..=before.map_or(usize::MAX, |line| line - 1)
        }
        Part::Section(name) => {
            let letters =
                |text: &str| words::fold(text).replace(|c: char| !c.is_alphanumeric(), "");
            let (name, mut headings) =
                (letters(name), markdown::headings(&text[start..]).into_iter());
            let heading = headings.find(|heading| letters(&heading.text) == name)?;
            let next = headings.find(|next| next.level <= heading.level);
            line_at(heading.range.start)
                ..=next.map_or(usize::MAX, |next| line_at(next.range.start) - 1)
        }
        Part::Block(id) => {
            let mark = format!("^{id}");
            let last = find(0, &|line| line.trim_end().ends_with(&mark))?;
            let lines = Lines::new(text, start).take_while(|line| line.number <= last);
            // An id on a line of its own names all that stands above it, such as a table or a list.
            let (mut first, mut item, mut after_gap) = (last, None, true);
            for line in lines {
                if line.is_blank() || line.text.starts_with('#') {
                    (after_gap, item) = (true, None);
                    continue;
                }
                first = if std::mem::take(&mut after_gap) { line.number } else { first };
                let is_item =
                    ["- ", "* ", "+ "].iter().any(|mark| line.trimmed().starts_with(mark));
                item = is_item.then_some(line.number).or(item);
            }
            item.unwrap_or(first)..=last
        }
    })
}
