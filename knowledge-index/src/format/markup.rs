//! Headings, fences and comments. An index file is too large to give to a Markdown parser on every
//! query, so this searches for their first characters.

use std::ops::Range;

use memchr::{memchr, memchr3, memmem};

use super::entry::item;

pub(super) struct Heading {
    pub(super) level: usize,
    /// With its underline, if it has one.
    pub(super) line: Range<usize>,
}

/// Code fences and comments, sorted.
pub(super) struct Hidden(Vec<Range<usize>>);

impl Heading {
    /// Its text, without its marks.
    pub(super) fn words<'a>(&self, text: &'a str) -> &'a str {
        let lines = text[self.line.clone()].trim_ascii();
        if !lines.starts_with('#') {
            return lines.lines().next().unwrap_or_default().trim_ascii();
        }
        let text = &lines[self.level..];
        let closing = text.bytes().rev().take_while(|&byte| byte == b'#').count();
        text[..text.len() - closing].strip_suffix(' ').unwrap_or(text).trim_ascii()
    }
}

/// The headings of levels 1 to 3, in order. Nothing is underlined in a section that `has_rules`.
pub(super) fn headings(
    text: &str,
    hidden: &Hidden,
    has_rules: impl Fn(&str) -> bool,
) -> Vec<Heading> {
    let mut all = marked_headings(text, hidden);
    let sections = all.iter().filter(|heading| heading.level <= 2);
    let ruled = Vec::from_iter(
        sections.map(|heading| (heading.line.start, has_rules(heading.words(text)))),
    );
    let is_ruled = |at| {
        ruled[..ruled.partition_point(|(start, _)| *start < at)].last().is_some_and(|open| open.1)
    };
    for (mark, level) in [("==", 1), ("--", 2)] {
        let lines = memmem::find_iter(text.as_bytes(), mark).filter_map(|at| underlined(text, at));
        let lines = lines.filter(|line| !hidden.covers(line.start) && !is_ruled(line.start));
        all.extend(lines.map(|line| Heading { level, line }));
    }
    all.sort_by_key(|heading| heading.line.start);
    all
}

fn marked_headings(text: &str, hidden: &Hidden) -> Vec<Heading> {
    let (bytes, mut headings, mut from) = (text.as_bytes(), Vec::new(), 0);
    while let Some(at) = memchr(b'#', &bytes[from..]).map(|at| from + at) {
        from = line_end(text, at);
        let Some(start) = line_start(text, at) else { continue };
        let level = bytes[at..from].iter().take_while(|&&byte| byte == b'#').count();
        // `###tag` is no heading to Markdown, but its entries must not fall to the tag above.
        let is_spaced = level > 1 || bytes.get(at + 1).is_none_or(u8::is_ascii_whitespace);
        if level <= 3 && is_spaced && !hidden.covers(start) {
            headings.push(Heading { level, line: start..from });
        }
    }
    headings
}

/// Both lines, if the mark at `at` starts the underline of a paragraph of one line.
fn underlined(text: &str, at: usize) -> Option<Range<usize>> {
    let title_end = line_start(text, at)?.checked_sub(1)?;
    let lines = text[..title_end].rfind('\n').map_or(0, |end| end + 1)..line_end(text, at);
    let (before, title) = (&text[..lines.start], text[lines.start..title_end].trim_ascii());
    let is_underline =
        text[at..lines.end].trim_start_matches(&text[at..=at]).trim_ascii().is_empty();
    let stands_alone = before.lines().next_back().is_none_or(|line| line.trim_ascii().is_empty());
    let is_prose =
        title.contains(char::is_alphanumeric) && !title.starts_with('#') && item(title).is_none();
    (is_underline && stands_alone && is_prose).then_some(lines)
}

impl Hidden {
    /// A fence or comment that never closes hides nothing: else one slip would hide the whole index.
    pub(super) fn find(text: &str) -> Self {
        let bytes = text.as_bytes();
        let (mut hidden, mut unclosed, mut from) = (Vec::new(), Vec::new(), 0);
        while let Some(at) = memchr3(b'`', b'~', b'<', &bytes[from..]).map(|at| from + at) {
            from = line_end(text, at);
            let (line, mark) = (&text[at..from], char::from(bytes[at]));
            let Some(start) = line_start(text, at).filter(|_| !unclosed.contains(&mark)) else {
                continue;
            };
            let info = line.trim_start_matches(mark);
            let fence = &line[..line.len() - info.len()];
            let closing = match mark {
                '<' if line.starts_with("<!--") => {
                    memmem::find(&bytes[at..], b"-->").map(|end| at + end)
                }
                '`' | '~' if fence.len() >= 3 && !info.contains('`') => {
                    let closes = |&end: &usize| {
                        let rest = || text[end..line_end(text, end)].trim_start_matches(mark);
                        line_start(text, end).is_some() && rest().trim_ascii().is_empty()
                    };
                    memmem::find_iter(&bytes[from..], fence).map(|end| from + end).find(closes)
                }
                _ => continue,
            };
            match closing {
                Some(end) => {
                    from = line_end(text, end);
                    hidden.push(start..from);
                }
                None => unclosed.push(mark),
            }
        }
        Self(hidden)
    }

    pub(super) fn covers(&self, at: usize) -> bool {
        let next = self.0.partition_point(|range| range.end <= at);
        self.0.get(next).is_some_and(|range| range.start <= at)
    }
}

/// The start of the line, if at most three spaces stand before `at`.
fn line_start(text: &str, at: usize) -> Option<usize> {
    let before = &text.as_bytes()[..at];
    let start = at - before.iter().rev().take(3).take_while(|&&byte| byte == b' ').count();
    matches!(before[..start].last(), None | Some(b'\n')).then_some(start)
}

/// The start of the next line.
pub(super) fn line_end(text: &str, at: usize) -> usize {
    memchr(b'\n', &text.as_bytes()[at..]).map_or(text.len(), |end| at + end + 1)
}
