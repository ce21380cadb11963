//! The sections of an index file. It is too large to give to a Markdown parser on every query, so
//! this finds headings, fences and comments by searching for their first characters.

use std::ops::Range;

use memchr::{memchr, memchr3, memmem};

use super::entry::{Entry, item};
use crate::{Error, Result};

pub(super) const TITLE: &str = "Knowledge Index";

/// The sections that we read, in the order in which we write them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    Projects,
    KnownTags,
    TagIndex,
    OtherTags,
    Hints,
    Untagged,
    Stale,
}

pub(crate) struct Outline<'a> {
    pub(crate) text: &'a str,
    pub(crate) sections: Vec<Section>,
    /// Those of levels 1 to 3.
    headings: Vec<Heading>,
    /// Code fences and comments, sorted.
    hidden: Vec<Range<usize>>,
}

#[derive(Clone, Debug)]
pub(crate) struct Section {
    pub(crate) kind: Kind,
    /// The offset of its heading.
    pub(crate) start: usize,
    pub(crate) body: Range<usize>,
}

/// What stands under one `###` heading, or before the first.
pub(super) struct Group<'a> {
    pub(super) heading: Option<&'a str>,
    pub(super) body: Range<usize>,
}

struct Heading {
    level: usize,
    line: Range<usize>,
}

impl Kind {
    pub(crate) const ALL: [Self; 7] = [
        Self::Projects,
        Self::KnownTags,
        Self::TagIndex,
        Self::OtherTags,
        Self::Hints,
        Self::Untagged,
        Self::Stale,
    ];

    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Projects => "Projects",
            Self::KnownTags => "Known Tags",
            Self::TagIndex => "Tag Index",
            Self::OtherTags => "Other Tags",
            Self::Hints => "Semantic Hints Index",
            Self::Untagged => "Untagged Files",
            Self::Stale => "Stale Files",
        }
    }
}

impl<'a> Outline<'a> {
    /// The outline of the file at `path`, if that is a tag index.
    pub(crate) fn of_index(path: &str, text: &'a str) -> Result<Self> {
        let outline = Self::new(text);
        match outline.is_index() {
            true => Ok(outline),
            false => Err(Error::NotAnIndex { path: path.to_owned() }),
        }
    }

    /// A heading such as "Other tags" may stand on any page, and does not make it ours.
    fn is_index(&self) -> bool {
        let is_title = |heading: &Heading| heading.level == 1 && self.text_of(heading) == TITLE;
        let listings = || self.sections.iter().filter(|section| section.kind > Kind::KnownTags);
        let lines = || {
            listings().flat_map(|section| self.groups(section)).flat_map(|group| {
                self.lines(group.body).map(move |(line, _)| (group.heading.is_some(), line))
            })
        };
        let is_entry =
            |(under_heading, line)| under_heading && item(line).and_then(Entry::parse).is_some();
        let is_skeleton = || {
            self.headings.iter().filter(|heading| heading.level <= 2).count() == self.sections.len()
                && self.sections.iter().any(|section| section.kind != Kind::Projects)
                && lines().all(|(_, line)| item(line).and_then(Entry::parse).is_some())
        };
        self.headings.iter().any(is_title) || lines().any(is_entry) || is_skeleton()
    }

    pub(crate) fn new(text: &'a str) -> Self {
        let mut outline =
            Self { text, sections: Vec::new(), headings: Vec::new(), hidden: hidden_ranges(text) };
        outline.headings = outline.find_headings();
        outline.add_underlined_headings();
        let mut sections: Vec<Section> = Vec::new();
        for heading in outline.headings.iter().filter(|heading| heading.level <= 2) {
            if let Some(open) = sections.last_mut() {
                open.body.end = open.body.end.min(heading.line.start);
            }
            let is_named = |kind: &Kind| same_words(outline.text_of(heading), kind.title());
            if let Some(kind) = Kind::ALL.into_iter().find(is_named).filter(|_| heading.level == 2)
            {
                let body = heading.line.end..text.len();
                sections.push(Section { kind, start: heading.line.start, body });
            }
        }
        outline.sections = sections;
        outline
    }

    pub(crate) fn sections_of(&self, kind: Kind) -> impl Iterator<Item = &Section> {
        self.sections.iter().filter(move |section| section.kind == kind)
    }

    pub(super) fn groups(&self, section: &Section) -> impl Iterator<Item = Group<'a>> {
        let [start, end] = [section.body.start, section.body.end]
            .map(|at| self.headings.partition_point(|heading| heading.line.start < at));
        let mut headings = self.headings[start..end].iter();
        let mut next = Some(Group { heading: None, body: section.body.clone() });
        std::iter::from_fn(move || {
            let mut group = next.take()?;
            if let Some(heading) = headings.next() {
                next = Some(Group {
                    heading: Some(self.text_of(heading)),
                    body: heading.line.end..group.body.end,
                });
                group.body.end = heading.line.start;
            }
            Some(group)
        })
    }

    /// The trimmed lines of `range` that are not blank or hidden, each with its whole extent.
    pub(crate) fn lines(
        &self,
        range: Range<usize>,
    ) -> impl Iterator<Item = (&'a str, Range<usize>)> {
        let mut at = range.start;
        std::iter::from_fn(move || {
            while at < range.end {
                let line = at..line_end(self.text, at);
                at = line.end;
                let text = self.text[line.clone()].trim_ascii();
                if !text.is_empty() && !self.is_hidden(line.start) {
                    return Some((text, line));
                }
            }
            None
        })
    }

    fn find_headings(&self) -> Vec<Heading> {
        let (bytes, mut headings, mut from) = (self.text.as_bytes(), Vec::new(), 0);
        while let Some(at) = memchr(b'#', &bytes[from..]).map(|at| from + at) {
            from = line_end(self.text, at);
            let Some(start) = line_start(self.text, at) else { continue };
            let level = bytes[at..from].iter().take_while(|&&byte| byte == b'#').count();
            // `###tag` is no heading to Markdown, but its entries must not fall to the tag above.
            let is_spaced = level > 1 || bytes.get(at + 1).is_none_or(u8::is_ascii_whitespace);
            if level <= 3 && is_spaced && !self.is_hidden(start) {
                headings.push(Heading { level, line: start..from });
            }
        }
        headings
    }

    /// Adds those that are one line of text over a line of `-` or `=`.
    fn add_underlined_headings(&mut self) {
        let (text, mut found) = (self.text, Vec::new());
        let start_of_line = |end: usize| text[..end].rfind('\n').map_or(0, |at| at + 1);
        let sections = Vec::from_iter(self.headings.iter().filter(|heading| heading.level <= 2));
        for (mark, level) in [("==", 1), ("--", 2)] {
            for at in memmem::find_iter(text.as_bytes(), mark) {
                let Some(above @ 1..) = line_start(text, at) else { continue };
                let line = start_of_line(above - 1)..line_end(text, at);
                let (before, title) = (&text[..line.start], text[line.start..above].trim_ascii());
                let gap = &before[before.trim_ascii_end().len()..];
                let earlier = sections.partition_point(|other| other.line.start < line.start);
                // There it is more likely tags over a rule.
                let in_known_tags = sections[..earlier]
                    .last()
                    .is_some_and(|open| same_words(self.text_of(open), Kind::KnownTags.title()));
                if text[at..line.end].trim_start_matches(&mark[..1]).trim_ascii().is_empty()
                    && (before.is_empty() || gap.matches('\n').count() > 1)
                    && title.contains(char::is_alphanumeric)
                    && !(title.starts_with('#') || item(title).is_some())
                    && !(in_known_tags || self.is_hidden(above))
                {
                    found.push(Heading { level, line });
                }
            }
        }
        self.headings.extend(found);
        self.headings.sort_by_key(|heading| heading.line.start);
    }

    /// A heading's text, without the `#` that may close it.
    fn text_of(&self, heading: &Heading) -> &'a str {
        let lines = self.text[heading.line.clone()].trim_ascii();
        if !lines.starts_with('#') {
            return lines.lines().next().unwrap_or_default().trim_ascii();
        }
        let text = &lines[heading.level..];
        let closing = text.bytes().rev().take_while(|&byte| byte == b'#').count();
        text[..text.len() - closing].strip_suffix(' ').unwrap_or(text).trim_ascii()
    }

    pub(super) fn is_hidden(&self, at: usize) -> bool {
        let next = self.hidden.partition_point(|range| range.end <= at);
        self.hidden.get(next).is_some_and(|range| range.start <= at)
    }
}

/// Whether two labels differ only in case and in the kind of their spaces.
pub(super) fn same_words(written: &str, label: &str) -> bool {
    let mut words = written.split_whitespace();
    let is_next = |word| words.next().is_some_and(|next| next.eq_ignore_ascii_case(word));
    label.split(' ').all(is_next) && words.next().is_none()
}

/// A fence or comment that never closes hides nothing: else one slip would hide the whole index.
fn hidden_ranges(text: &str) -> Vec<Range<usize>> {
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
    hidden
}

/// The start of the line, if at most three spaces stand before `at`.
fn line_start(text: &str, at: usize) -> Option<usize> {
    let before = &text.as_bytes()[..at];
    let start = at - before.iter().rev().take(3).take_while(|&&byte| byte == b' ').count();
    matches!(before[..start].last(), None | Some(b'\n')).then_some(start)
}

/// The start of the next line.
fn line_end(text: &str, at: usize) -> usize {
    memchr(b'\n', &text.as_bytes()[at..]).map_or(text.len(), |end| at + end + 1)
}
