//! A note that is being added to, section by section.

use std::ops::Range;

use plaintext::frontmatter::Frontmatter;
use plaintext::markdown::{self, BlockKind};
use plaintext::{Changes, FileError, Limits, Source, Text, one_line};

use super::outline::Outline;
use crate::{Error, Result};

pub(super) struct Draft {
    /// The file as it was read, or `None` for one that is being created.
    before: Option<Vec<u8>>,
    text: Text,
    /// The sections that matter in this file, in their usual order.
    sections: &'static [&'static str],
    limits: Limits,
}

impl Draft {
    pub(super) fn of(text: Text, sections: &'static [&'static str], limits: &Limits) -> Self {
        Self { before: Some(text.bytes().to_vec()), text, sections, limits: *limits }
    }

    /// The file at `path`, or `template` if there is none.
    pub(super) fn read(
        source: &dyn Source,
        path: &str,
        template: &str,
        sections: &'static [&'static str],
        limits: &Limits,
    ) -> Result<Self> {
        match Text::read(source, path, limits.note_bytes, &mut Vec::new())? {
            Some(text) => Ok(Self::of(text, sections, limits)),
            None => {
                let text = Text::decode(path, template, &mut Vec::new())?;
                Ok(Self { before: None, ..Self::of(text, sections, limits) })
            }
        }
    }

    pub(super) fn path(&self) -> &str {
        self.text.path()
    }

    pub(super) fn outline(&self) -> Outline<'_> {
        Outline::new(self.text.as_str(), self.frontmatter().body_start(), self.sections)
    }

    pub(super) fn set(&mut self, fields: &[(&str, &str)]) -> Result<()> {
        let edits = self.frontmatter().set(fields);
        self.edit(edits.map_err(|damage| FileError::damaged(self.path(), damage))?)
    }

    /// Puts whole lines of Markdown at the end of a section, which is made if it is missing.
    /// They take the place of the line that `replaced` finds there.
    pub(super) fn append(
        &mut self,
        name: &str,
        lines: &str,
        replaced: impl Fn(&Outline<'_>, Range<usize>) -> Option<Range<usize>>,
    ) -> Result<()> {
        let outline = self.outline();
        let (place, new) = match outline.section(name) {
            Some(section) => {
                let end = end_of_text(&outline, &section.content);
                (replaced(&outline, section.content).unwrap_or(end..end), lines.to_owned())
            }
            None => {
                let (at, level) = self.place_for(name, &outline);
                (at..at, format!("{} {name}\n\n{lines}", "#".repeat(level.into())))
            }
        };
        let is_in_the_clear = outline.is_closed_at(place.start);
        let expected = outline.headings.len() + markdown::headings(&new).len();
        let new = set_off(&outline, &place, &new);
        self.edit([(place, new)])?;
        if !is_in_the_clear || self.outline().headings.len() != expected {
            return Err(Error::OpenBlock { path: self.path().to_owned() });
        }
        Ok(())
    }

    pub(super) fn edit(
        &mut self,
        edits: impl IntoIterator<Item = (Range<usize>, String)>,
    ) -> Result<()> {
        self.text.refuse_conflict_markers()?;
        self.text = Text::decode(self.path(), self.text.splice(edits)?, &mut Vec::new())?;
        Ok(())
    }

    pub(super) fn finish(self, changes: &mut Changes) {
        changes.write(self.text.path(), self.before.as_deref(), self.text.bytes());
    }

    /// Where a missing section goes, and at which level: after the one before it, or before the next.
    fn place_for(&self, name: &str, outline: &Outline<'_>) -> (usize, u8) {
        let position = self.sections.iter().position(|section| *section == name).unwrap_or(0);
        let (earlier, later) = self.sections.split_at(position);
        let earlier = earlier.iter().filter_map(|name| outline.section(name));
        let later = || later.iter().find_map(|name| outline.section(name));
        let (end, level) = match earlier.max_by_key(|section| section.start) {
            Some(section) => (section.content.end, section.level),
            None => later().map_or((outline.text.len(), 2), |next| (next.start, next.level)),
        };
        (end, level.max(2))
    }

    fn frontmatter(&self) -> Frontmatter<'_> {
        Frontmatter::parse(self.path(), self.text.as_str(), &self.limits, &mut Vec::new())
    }
}

/// The start of the line after the last text of `content`. A closing rule stays below what is added.
fn end_of_text(outline: &Outline<'_>, content: &Range<usize>) -> usize {
    let mut text = outline.text[content.clone()].trim_end();
    if let Some(above) = text.strip_suffix("---")
        && above.lines().next_back().is_some_and(|line| line.trim().is_empty())
        && above.ends_with('\n')
    {
        text = above.trim_end();
    }
    let end = content.start + text.len();
    if text.is_empty() { end } else { outline.lines_of(&(end..end)).end }
}

/// `new` with the line ends that keep it apart from its neighbours. Items join a list above them.
fn set_off(outline: &Outline<'_>, place: &Range<usize>, new: &str) -> String {
    let (above, below) = (&outline.text[..place.start], &outline.text[place.end..]);
    let is_blank = |line: Option<&str>| line.is_none_or(|line| line.trim().is_empty());
    let joins_list = || {
        let section = outline.headings.iter().rfind(|heading| heading.range.end <= place.start);
        let blocks =
            outline.blocks(section.map_or(place.start, |heading| heading.range.end)..place.start);
        blocks.last().is_some_and(|last| {
            matches!(last.kind, BlockKind::Item(_)) && above[last.range.end..].trim().is_empty()
        })
    };
    let unended = !above.is_empty() && !above.ends_with('\n');
    let gap_above = !(is_blank(above.lines().next_back()) || new.starts_with("- ") && joins_list());
    let ends = |needed: bool| if needed { "\n" } else { "" };
    [ends(unended), ends(gap_above), new, "\n", ends(!is_blank(below.lines().next()))].concat()
}

/// `text` as part of one line of Markdown, in which only `code` is markup.
pub(super) fn inline(text: &str) -> String {
    let text = one_line(text.trim());
    let pieces: Vec<_> = text.split('`').collect();
    if pieces.len() % 2 == 0 || text.contains("``") {
        return markdown::escape_inline(&text);
    }
    let piece = |(at, piece): (usize, &&str)| match piece.trim() {
        _ if at % 2 == 1 => (*piece).to_owned(),
        "" => (*piece).to_owned(),
        words => piece.replacen(words, &markdown::escape_inline(words), 1),
    };
    pieces.iter().enumerate().map(piece).collect::<Vec<_>>().join("`")
}
