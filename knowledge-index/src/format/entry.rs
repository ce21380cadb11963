//! The two kinds of line in a listing: `### tag or hint` and `- path — description`.

use std::borrow::Cow;

use foldhash::HashSet;
use nom::branch::alt;
use nom::bytes::complete::{tag, take_until, take_while};
use nom::character::complete::{one_of, space1};
use nom::combinator::{eof, recognize};
use nom::sequence::delimited;
use nom::{IResult, Parser};

use super::escape::{escape, unescape};

/// What other tools add to the description of an untagged note.
const UNTAGGED_REMARK: &str = "(no tags in frontmatter)";

/// An entry as it is written.
pub(super) struct Entry<'a> {
    path: &'a str,
    description: &'a str,
}

impl<'a> Entry<'a> {
    /// Reads the text of a list item. The path ends at the first note extension before a separator.
    pub(super) fn parse(item: &'a str) -> Option<Self> {
        let ends_path = |dot| after_extension(&item[dot..]);
        let mut extensions = memchr::memchr_iter(b'.', item.as_bytes()).filter_map(ends_path);
        let bare = extensions.find_map(|rest| {
            Some(Self {
                path: &item[..item.len() - rest.len()],
                description: after_separator(rest)?,
            })
        });
        let marked_up = || {
            let (rest, path) = marked_up_path(item).ok()?;
            let entry = Self { path, description: after_separator(rest)? };
            crate::model::is_note(path).then_some(entry)
        };
        if item.starts_with(['`', '*', '[']) { marked_up().or(bare) } else { bare }
    }

    pub(super) fn path(&self) -> Cow<'a, str> {
        unescape(self.path)
    }

    /// The description as a list with commas.
    pub(super) fn values(&self) -> impl Iterator<Item = String> + use<'a> {
        let values =
            self.description.split(',').map(str::trim_ascii).filter(|text| !text.is_empty());
        values.map(|text| unescape(text).into_owned())
    }

    pub(super) fn description(&self) -> Cow<'a, str> {
        let text = self.description.trim_ascii();
        unescape(text.strip_suffix(UNTAGGED_REMARK).map_or(text, str::trim_ascii_end))
    }
}

/// Some paths, and a quick way to tell that a line is an entry of none of them.
pub(crate) struct Paths<'a> {
    all: HashSet<&'a str>,
    /// For each of the first positions that all of them have, which bytes may stand there.
    columns: Vec<[bool; 256]>,
}

impl<'a> Paths<'a> {
    pub(crate) fn new(paths: impl Iterator<Item = &'a str>) -> Self {
        const MOST_COLUMNS: usize = 64;
        let all = HashSet::from_iter(paths);
        let shortest = all.iter().map(|path| path.len()).min().unwrap_or(1);
        let mut columns = vec![[false; 256]; shortest.min(MOST_COLUMNS)];
        for path in &all {
            columns
                .iter_mut()
                .zip(path.bytes())
                .for_each(|(bytes, byte)| bytes[usize::from(byte)] = true);
        }
        Self { all, columns }
    }

    pub(super) fn contains(&self, path: &str) -> bool {
        self.all.contains(path)
    }

    pub(super) fn may_be_in(&self, line: &str) -> bool {
        let Some(item) = item(line).map(str::as_bytes) else { return false };
        let is_marked_up = matches!(item, [b'`' | b'*' | b'[', ..]);
        // From an escape on, the line no longer runs beside the path.
        let mut unescaped = item.iter().take_while(|&&byte| byte != b'&').zip(&self.columns);
        is_marked_up || unescaped.all(|(&byte, bytes)| bytes[usize::from(byte)])
    }
}

/// The text of a list item, if `line` is one.
pub(super) fn item(line: &str) -> Option<&str> {
    match line.as_bytes() {
        [b'-' | b'*' | b'+', b' ' | b'\t', ..] => Some(line[2..].trim_ascii_start()),
        // A no-break space.
        [b'-', 0xc2, 0xa0, ..] => Some(line[1..].trim_start()),
        _ => None,
    }
}

/// The tag or hint that a heading's text names.
pub(super) fn heading_value(text: &str) -> Cow<'_, str> {
    let inner = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
    let text = inner.filter(|inner| !inner.contains(']')).unwrap_or(text);
    // Nearly every heading needs neither step, and a query looks at them all.
    let is_plain = |byte: &u8| byte.is_ascii() && *byte != b'&';
    if text.as_bytes().iter().all(is_plain) {
        text.trim_ascii().into()
    } else {
        unescape(text).trim().to_owned().into()
    }
}

pub(super) fn write_heading(out: &mut String, value: &str) {
    out.push_str("### ");
    escape(out, value, |at, c| match c {
        '[' => at == 0 && value.ends_with(']'),
        // Markdown drops the `#` that close a heading.
        '#' => at == 0 || value[..at].ends_with(' '),
        _ => false,
    });
    out.push('\n');
}

pub(super) fn write_path(out: &mut String, path: &str) {
    out.push_str("- ");
    escape(out, path, |at, c| match c {
        '.' => after_extension(&path[at..])
            .is_some_and(|rest| !rest.is_empty() && after_separator(rest).is_some()),
        '`' | '*' | '[' => at == 0,
        _ => false,
    });
}

pub(super) fn write_description(out: &mut String, description: &str) {
    out.push_str(" — ");
    escape(out, description, |at, c| c == '(' && &description[at..] == UNTAGGED_REMARK);
}

pub(super) fn write_values(out: &mut String, values: &[String]) {
    for (position, value) in values.iter().enumerate() {
        out.push_str(if position == 0 { " — " } else { ", " });
        escape(out, value, |_, c| c == ',');
    }
}

fn after_extension(text: &str) -> Option<&str> {
    let strip = |extension: &str| {
        let (start, rest) = text.split_at_checked(extension.len())?;
        start.eq_ignore_ascii_case(extension).then_some(rest)
    };
    strip(".mdx").or_else(|| strip(".md")).or_else(|| strip(".markdown"))
}

/// What follows the dash, in any of the forms that people type for it, or the end of the line.
fn after_separator(text: &str) -> Option<&str> {
    text.strip_prefix(" — ").or_else(|| {
        let gap = || take_while(char::is_whitespace);
        let long = recognize((gap(), one_of("—–"), gap()));
        let short = delimited(space1, alt((tag("--"), tag("-"))), alt((space1, eof)));
        let parsed: IResult<_, _, ()> = alt((eof, long, short, tag(": "))).parse(text);
        parsed.ok().map(|(rest, _)| rest)
    })
}

/// A path as code, in bold, or as the target of a link.
fn marked_up_path(item: &str) -> IResult<&str, &str, ()> {
    let between = |open, close| delimited(tag(open), take_until(close), tag(close));
    let link = delimited((tag("["), take_until("]("), tag("](")), take_until(")"), tag(")"));
    alt((between("`", "`"), between("**", "**"), between("[[", "]]"), link)).parse(item)
}
