//! Where the frontmatter is, and in which format.

use std::ops::Range;

use super::Pairs;
use crate::yaml::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    Yaml,
    Toml,
    Logseq,
}

#[derive(Clone, Debug)]
pub(super) struct Block {
    pub(super) format: Format,
    /// The lines between the fences.
    pub(super) content: Range<usize>,
    pub(super) first_line: usize,
    pub(super) body_start: usize,
    pub(super) closed: bool,
}

/// One line, without its line end.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    pub(super) text: &'a str,
    pub(super) start: usize,
    /// Where the next line starts.
    pub(super) next: usize,
    pub(super) number: usize,
}

impl Block {
    pub(super) fn find(text: &str) -> Option<Self> {
        let start = text.len() - text.trim_start_matches('\u{feff}').len();
        let first = lines(text, start..text.len(), 1).find(|line| !line.text.trim().is_empty())?;
        let rest = || lines(text, first.next..text.len(), first.number + 1);
        let (format, fences) = match first.text.trim_end() {
            "---" => (Format::Yaml, ["---", "..."]),
            "+++" => (Format::Toml, ["+++", "+++"]),
            _ => {
                property(first.text)?;
                let more = rest().take_while(|line| property(line.text).is_some());
                let end = more.last().unwrap_or(first).next;
                return Some(Self {
                    format: Format::Logseq,
                    content: first.start..end,
                    first_line: first.number,
                    body_start: end,
                    closed: true,
                });
            }
        };
        let fence = rest().find(|line| fences.contains(&line.text.trim_end()));
        let (end, body_start) = match fence {
            Some(fence) => (fence.start, fence.next),
            None => {
                let is_field = |line: &Line<'_>| match format {
                    Format::Toml => line.text.contains('='),
                    _ => split_key(line.text).is_some(),
                };
                rest().next().filter(is_field)?;
                let belongs =
                    |line: &Line<'_>| is_field(line) || line.text.starts_with([' ', '\t', '-']);
                let end = rest().take_while(belongs).last()?.next;
                (end, end)
            }
        };
        Some(Self {
            format,
            content: first.next..end,
            first_line: first.number + 1,
            body_start,
            closed: fence.is_some(),
        })
    }

    pub(super) fn lines<'a>(&self, text: &'a str) -> impl Iterator<Item = Line<'a>> + use<'a> {
        lines(text, self.content.clone(), self.first_line)
    }

    /// The fields of a Logseq block.
    pub(super) fn properties(&self, text: &str) -> Pairs {
        let pair = |line: Line<'_>| {
            let (key, value) = property(line.text)?;
            Some((key.into(), Value::unquoted(value.trim()).at(line.number)))
        };
        self.lines(text).filter_map(pair).collect()
    }
}

impl Line<'_> {
    pub(super) fn end(&self) -> usize {
        self.start + self.text.len()
    }
}

/// The key of a line such as `key: value`, and all that follows the colon.
pub(super) fn split_key(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once(':')?;
    let starts_well = key.starts_with(|c: char| c.is_alphanumeric() || "_\"'$".contains(c));
    // People leave the space out, but neither `https://` nor `12:30` nor `std::fs` is a field.
    let is_tight_field = || {
        !value.starts_with(['/', ':']) && key.chars().all(|c| c.is_alphabetic() || "-_".contains(c))
    };
    let separated = value.is_empty() || value.starts_with([' ', '\t']);
    (starts_well && (separated || is_tight_field())).then_some((key.trim_end(), value))
}

/// The key of `key:: value`, and all that follows the colons.
pub(super) fn property(line: &str) -> Option<(&str, &str)> {
    let (key, value) = line.split_once(':')?;
    let value = value.strip_prefix(':')?;
    let key = key.strip_prefix("- ").unwrap_or(key).trim_start();
    let in_key = |c: char| c.is_alphanumeric() || "-_. ".contains(c);
    let is_key = key.starts_with(char::is_alphanumeric) && key.chars().all(in_key);
    (is_key && (value.is_empty() || value.starts_with([' ', '\t']))).then_some((key, value))
}

fn lines(text: &str, range: Range<usize>, first_number: usize) -> impl Iterator<Item = Line<'_>> {
    let mut next = range.start;
    let numbered = text[range].split_inclusive('\n').zip(first_number..);
    numbered.map(move |(line, number)| {
        let start = next;
        next += line.len();
        Line { text: line.trim_end_matches(['\n', '\r']), start, next, number }
    })
}
