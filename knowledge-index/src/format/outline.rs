//! The sections of an index file.

use std::ops::Range;

use super::entry::{Entry, item};
use super::markup::{self, Heading, Hidden};
use crate::{Error, Result};

pub(super) const TITLE: &str = "Knowledge Index";

/// The sections that we read, in the order in which we write them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    Projects,
    KnownTags,
    TagIndex,
    OtherTags,
    /// Notes outside the folder. Only aria-knowledge writes it.
    Shared,
    Hints,
    Untagged,
    Stale,
    Paths,
    Mentions,
    Aliases,
    Summaries,
    Retired,
}

pub(crate) struct Outline<'a> {
    pub(crate) text: &'a str,
    pub(crate) sections: Vec<Section>,
    /// Those of levels 1 to 3.
    headings: Vec<Heading>,
    hidden: Hidden,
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

impl Kind {
    pub(crate) const ALL: [Self; 13] = [
        Self::Projects,
        Self::KnownTags,
        Self::TagIndex,
        Self::OtherTags,
        Self::Shared,
        Self::Hints,
        Self::Untagged,
        Self::Stale,
        Self::Paths,
        Self::Mentions,
        Self::Aliases,
        Self::Summaries,
        Self::Retired,
    ];

    /// The sections with one line for a note. They are written only if they list one.
    pub(crate) const DETAILS: [Self; 5] =
        [Self::Paths, Self::Mentions, Self::Aliases, Self::Summaries, Self::Retired];

    /// Whether a rebuild writes its entries.
    pub(super) fn is_generated(self) -> bool {
        !matches!(self, Self::Projects | Self::KnownTags | Self::Shared)
    }

    pub(crate) fn title(self) -> &'static str {
        match self {
            Self::Projects => "Projects",
            Self::KnownTags => "Known Tags",
            Self::TagIndex => "Tag Index",
            Self::OtherTags => "Other Tags",
            Self::Hints => "Semantic Hints Index",
            Self::Untagged => "Untagged Files",
            Self::Stale => "Stale Files",
            Self::Shared => "Team-Shared Tag Index",
            Self::Paths => "Path Index",
            Self::Mentions => "Mentioned Paths",
            Self::Aliases => "Note Aliases",
            Self::Summaries => "Note Summaries",
            Self::Retired => "Retired Notes",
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

    /// Whether the sections of `kind` are written exactly as in `other`.
    pub(super) fn has_same_text(&self, kind: Kind, other: &Outline<'_>) -> bool {
        fn bodies<'a>(outline: &Outline<'a>, kind: Kind) -> impl Iterator<Item = &'a str> {
            outline.sections_of(kind).map(|section| outline.text[section.body.clone()].trim_ascii())
        }
        bodies(self, kind).eq(bodies(other, kind))
    }

    /// The text around the listings that are exactly as in `rendered`: all that a person can have written.
    pub(crate) fn unlike(&self, rendered: &Outline<'_>) -> impl Iterator<Item = &'a str> {
        let is_rendered = |section: &&Section| {
            section.kind > Kind::KnownTags && self.has_same_text(section.kind, rendered)
        };
        let (text, mut from) = (self.text, 0);
        let skipped = self.sections.iter().filter(is_rendered).map(|section| section.body.clone());
        skipped
            .chain(std::iter::once(text.len()..text.len()))
            .map(move |body| &text[std::mem::replace(&mut from, body.end)..body.start])
    }

    /// A heading such as "Other tags" may stand on any page, and does not make it ours.
    pub(super) fn is_index(&self) -> bool {
        let is_title = |heading: &Heading| heading.level == 1 && self.text_of(heading) == TITLE;
        let listings = || self.sections.iter().filter(|section| section.kind > Kind::KnownTags);
        let lines = || {
            listings().flat_map(|section| self.groups(section)).flat_map(|group| {
                self.lines(group.body).map(move |(line, _)| (group.heading.is_some(), line))
            })
        };
        let is_entry = |line| item(line).and_then(Entry::parse).is_some();
        let is_skeleton = || {
            self.headings.iter().filter(|heading| heading.level <= 2).count() == self.sections.len()
                && self.sections.iter().any(|section| section.kind != Kind::Projects)
                && lines().all(|(_, line)| is_entry(line))
        };
        self.headings.iter().any(is_title)
            || lines().any(|(under_heading, line)| under_heading && is_entry(line))
            || is_skeleton()
    }

    pub(crate) fn new(text: &'a str) -> Self {
        let hidden = Hidden::find(text);
        // There, a line over a rule is more likely tags than a heading.
        let has_rules = |section: &str| same_words(section, Kind::KnownTags.title());
        let headings = markup::headings(text, &hidden, has_rules);
        let mut outline = Self { text, sections: Vec::new(), headings, hidden };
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

    /// The lines of the headings of levels 1 and 2, ours or not.
    pub(super) fn top_headings(&self) -> impl Iterator<Item = Range<usize>> {
        let top = self.headings.iter().filter(|heading| heading.level <= 2);
        top.map(|heading| heading.line.clone())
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
        let mut ends = memchr::memchr_iter(b'\n', &self.text.as_bytes()[at..]);
        std::iter::from_fn(move || {
            while at < range.end {
                let line = at..ends.next().map_or(self.text.len(), |end| range.start + end + 1);
                at = line.end;
                let text = self.text[line.clone()].trim_ascii();
                if !text.is_empty() && !self.is_hidden(line.start) {
                    return Some((text, line));
                }
            }
            None
        })
    }

    pub(super) fn is_hidden(&self, at: usize) -> bool {
        self.hidden.covers(at)
    }

    fn text_of(&self, heading: &Heading) -> &'a str {
        heading.words(self.text)
    }
}

/// Whether two labels differ only in case and in the kind of their spaces.
pub(super) fn same_words(written: &str, label: &str) -> bool {
    let mut words = written.split_whitespace();
    let is_next = |word| words.next().is_some_and(|next| next.eq_ignore_ascii_case(word));
    label.split(' ').all(is_next) && words.next().is_none()
}
