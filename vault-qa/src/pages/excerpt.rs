//! Which lines of a page an include shows.

use std::ops::RangeInclusive;

use orienteer_search::words;
use plaintext::line_of;
use plaintext::markdown::{self, Lines};

use super::markup::{Document, Part};

/// `None` if the page has no such part.
pub(super) fn lines_of(document: &Document, part: &Part) -> Option<Vec<RangeInclusive<usize>>> {
    let (text, start) = (document.markdown(), document.fields_end);
    let line_at = |at: usize| line_of(text, start + at);
    let find = |from: usize, fits: &dyn Fn(&str) -> bool| {
        Lines::new(document.written(), 0)
            .skip(from)
            .find(|line| fits(line.text))
            .map(|line| line.number)
    };
    let region = |name: &str| {
        let first = find(0, &|line| {
            line.split_once("#region ").and_then(|(_, rest)| rest.split_whitespace().next())
                == Some(name)
        })?;
        let named = find(first, &|line| line.contains(&format!("#endregion {name}")));
        Some(first + 1..=named.or_else(|| find(first, &|line| line.contains("#endregion")))? - 1)
    };
    let lines = match part {
        Part::Whole => 1..=usize::MAX,
        Part::Lines(lines) => return Some(lines.clone()),
        Part::Tags(tags) => return Some(tagged(document.written(), tags)),
        Part::Section(name) if let Some(lines) = region(name) => lines,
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
    };
    Some(vec![lines])
}

/// The lines that AsciiDoc's `tags` select. A tag may have several regions, and regions may nest.
fn tagged(text: &str, tags: &[String]) -> Vec<RangeInclusive<usize>> {
    let wanted = |name: &str| {
        let tag = tags.iter().rfind(|tag| tag.strip_prefix('!').unwrap_or(tag) == name);
        tag.map(|tag| !tag.starts_with('!'))
    };
    let untagged = wanted("**").unwrap_or_else(|| tags.iter().all(|tag| tag.starts_with('!')));
    let (mut open, mut lines) = (Vec::new(), Vec::<RangeInclusive<usize>>::new());
    for line in Lines::new(text, 0) {
        let marked = |mark| Some(line.text.split_once(mark)?.1.split_once("[]")?.0);
        let is_shown = open.last().copied().unwrap_or(untagged);
        if let Some(name) = marked("tag::") {
            let by_wildcard = wanted("*").map(|all| all && (is_shown || open.is_empty()));
            open.push(wanted(name).or(by_wildcard).unwrap_or(is_shown));
        } else if marked("end::").is_some() {
            open.pop();
        } else if is_shown {
            let run = lines.pop_if(|run| run.end() + 1 == line.number);
            lines.push(run.map_or(line.number, |run| *run.start())..=line.number);
        }
    }
    lines
}
