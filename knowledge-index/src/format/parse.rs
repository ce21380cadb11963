//! Reading the generated sections.

use std::borrow::Cow;
use std::cell::LazyCell;

use plaintext::{Warning, line_of};

use super::entry::{Entry, Paths, heading_value, item};
use super::outline::Section;
use super::{Kind, Outline, read_details};
use crate::catalog::Builder;

/// Past this many, the file is not ours to explain line by line.
const MOST_WARNINGS: usize = 50;

/// Which entries to read.
#[derive(Clone, Copy)]
pub(crate) enum Wanted<'a> {
    All,
    /// Those under the tags and hints that the function accepts.
    Under(&'a dyn Fn(Kind, &str) -> bool),
    /// Those of these paths.
    Of(&'a Paths<'a>),
    /// Those of the team-shared notes.
    Shared,
    /// Just enough to name every tag.
    FirstOfEachTag,
}

/// Reads the `wanted` entries of the file at `path`.
pub(crate) fn read_catalog(
    path: &str,
    outline: &Outline<'_>,
    wanted: Wanted<'_>,
    warnings: &mut Vec<Warning>,
) -> Builder {
    let mut builder = Builder::default();
    let mut unread = Vec::new();
    for section in outline.sections.iter().filter(|section| lists_notes(section.kind)) {
        let kind = section.kind;
        if matches!(wanted, Wanted::Shared) && kind != Kind::Shared {
            continue;
        }
        for group in outline.groups(section) {
            let name =
                LazyCell::new(|| group.heading.map(heading_value).filter(|name| !name.is_empty()));
            if matches!(wanted, Wanted::Under(accepts) if !name.as_ref().is_some_and(|name| accepts(kind, name)))
            {
                continue;
            }
            let mut id = None;
            for (line, extent) in outline.lines(group.body.clone()) {
                match wanted {
                    Wanted::Of(paths) if !paths.may_be_in(line) => continue,
                    Wanted::FirstOfEachTag if id.is_some() || kind >= Kind::Hints => break,
                    _ => {}
                }
                let entry = item(line).and_then(Entry::parse);
                let Some(entry) = entry.filter(|_| name.is_some() || kind == Kind::Untagged) else {
                    if item(line).is_some() || Entry::parse(line).is_some() {
                        unread.push(extent.start);
                    }
                    continue;
                };
                let path = entry.path();
                if matches!(wanted, Wanted::Of(paths) if !paths.contains(&path)) {
                    continue;
                }
                let note = builder.note(&path, || entry.description());
                if kind == Kind::Shared {
                    builder.details.entry(path.into_owned()).or_default().shared = true;
                }
                match (kind, &*name) {
                    (Kind::Untagged, _) | (_, None) => {}
                    (Kind::Hints, Some(phrase)) => {
                        let hint = *id.get_or_insert_with(|| builder.hint(phrase));
                        builder.add_hint(note, hint);
                    }
                    (_, Some(name)) => {
                        let tag = *id.get_or_insert_with(|| builder.tag(name));
                        builder.add_tag(note, tag);
                    }
                }
            }
        }
    }
    let details: &[Kind] = match wanted {
        Wanted::All => &Kind::DETAILS,
        Wanted::Under(_) | Wanted::Of(_) => &[Kind::Retired],
        Wanted::Shared | Wanted::FirstOfEachTag => &[],
    };
    read_details(outline, details, &mut builder);
    warnings.extend(unread.into_iter().take(MOST_WARNINGS).map(|at| {
        let message =
            "an entry is `- path.md — description` under a `###` heading; rebuild the index";
        Warning::skip("bad-entry", path, message).at_line(line_of(outline.text, at))
    }));
    builder
}

/// Whether the sections of `kind` list the same things in the same order, however they are laid out.
pub(crate) fn same_listing(kind: Kind, old: &Outline<'_>, new: &Outline<'_>) -> bool {
    old.has_same_text(kind, new) || listing(old, kind).eq(listing(new, kind))
}

/// The paragraphs, comments and code that people have put among the entries of a section.
pub(crate) fn remarks_in(outline: &Outline<'_>, section: &Section) -> Vec<String> {
    let mut remarks = vec![String::new()];
    for group in outline.groups(section) {
        let (mut at, mut in_entry) = (group.body.start, false);
        for line in outline.text[group.body].split_inclusive('\n') {
            let (text, is_hidden) = (line.trim_ascii(), outline.is_hidden(at));
            at += line.len();
            // aria-knowledge lists a stale note as a heading over such a line.
            let is_stale_entry = section.kind == Kind::Stale
                && group.heading.is_some()
                && text.starts_with("Last updated:");
            in_entry = !is_hidden
                && !text.is_empty()
                && (in_entry
                    || is_stale_entry
                    || item(text).is_some()
                    || Entry::parse(text).is_some());
            let is_gap = text.trim_matches(['-', '=']).is_empty();
            match remarks.last_mut() {
                Some(remark) if is_hidden || !(in_entry || is_gap) => {
                    // In another place, one that never closed might close and hide the entries.
                    let opens = ["```", "~~~", "<!--"].iter().any(|mark| text.starts_with(mark));
                    let [escape, line] =
                        if opens && !is_hidden { ["\\", text] } else { ["", line] };
                    remark.extend([escape, line.trim_end_matches(['\r', '\n']), "\n"]);
                }
                _ => remarks.push(String::new()),
            }
        }
        remarks.push(String::new());
    }
    // Neither a rule nor the `(none)` of an empty list says anything in another place.
    remarks.retain(|remark| {
        let words = remark.trim_matches(|c: char| !c.is_alphanumeric());
        !words.is_empty() && !words.eq_ignore_ascii_case("none")
    });
    remarks
}

fn lists_notes(kind: Kind) -> bool {
    matches!(kind, Kind::TagIndex | Kind::OtherTags | Kind::Shared | Kind::Hints | Kind::Untagged)
}

#[derive(PartialEq)]
enum Listed<'a> {
    Heading(Cow<'a, str>),
    Entry(Cow<'a, str>, Cow<'a, str>),
    Unreadable,
}

fn listing<'a>(outline: &Outline<'a>, kind: Kind) -> impl Iterator<Item = Listed<'a>> {
    let groups = outline.sections_of(kind).flat_map(|section: &Section| outline.groups(section));
    groups.flat_map(|group| {
        let entries = outline.lines(group.body).filter_map(|(line, _)| item(line)).map(|item| {
            Entry::parse(item).map_or(Listed::Unreadable, |entry| {
                Listed::Entry(entry.path(), entry.description())
            })
        });
        group.heading.map(|text| Listed::Heading(heading_value(text))).into_iter().chain(entries)
    })
}
