//! Reading one note.

use std::borrow::Cow;

use jiff::civil::Date;
use memchr::memmem;
use plaintext::frontmatter::Frontmatter;
use plaintext::{Warning, dates, markdown};

use crate::{Note, Options};

/// `project` is the tag that the note's folder implies.
pub(super) fn read(
    path: &str,
    text: &str,
    project: Option<&str>,
    options: &Options,
    warnings: &mut Vec<Warning>,
) -> Note {
    let fields = Frontmatter::parse(path, text, options.limits(), warnings);
    let body = fields.body();
    let mut tags = fields.tags();
    if options.inline_tags {
        tags.extend(inline_tags(body).map(Cow::Borrowed));
    }
    tags.extend(project.map(Cow::Borrowed));
    let hints = fields.list("semantic-hints");
    let hints = hints.iter().map(|hint| hint.strip_prefix('#').unwrap_or(hint));
    let description = top_heading(body).or_else(|| fields.string("title"));
    let mut note =
        Note::new(path, &description.unwrap_or_default()).with_tags(tags).with_hints(hints);
    note.updated = updated(path, &fields, warnings);
    note
}

fn updated(path: &str, fields: &Frontmatter<'_>, warnings: &mut Vec<Warning>) -> Option<Date> {
    let (key, text) = ["Last updated", "updated", "date"]
        .into_iter()
        .find_map(|key| Some((key, fields.string(key)?)))?;
    let unknown = |why: &_| {
        let warning = Warning::new("unknown-date", path, format!("`{key}` {why}"));
        warnings.push(warning.at_line(fields.line(key).unwrap_or(1)));
    };
    dates::date(text.trim_matches(['[', ']'])).inspect_err(unknown).ok()
}

/// The first heading of level 1. Most notes have it on their first line or not at all, and neither
/// case needs a parser.
fn top_heading(body: &str) -> Option<Cow<'_, str>> {
    let first_line = body.trim_start_matches(['\n', '\r']).lines().next()?;
    if let Some(text) =
        first_line.strip_prefix('#').filter(|rest| rest.starts_with([' ', '\u{a0}'])).map(str::trim)
        && !text.is_empty()
        && !text.bytes().any(|byte| byte < b' ' || b"#%&*<[\\_`".contains(&byte))
    {
        return Some(text.into());
    }
    let starts_line = |at: usize| {
        let before = body.as_bytes()[..at].iter().rev().take(4).find(|&&byte| byte != b' ');
        before.is_none_or(|&byte| byte == b'\n')
    };
    let is_marker = |&at: &usize| starts_line(at) && !body[at..].starts_with("##");
    let mut markers = memchr::memchr2_iter(b'#', b'=', body.as_bytes()).filter(is_marker);
    let first = markers.next()?;
    // Blocks do not depend on what follows them, but a `%%` comment and a link's definition do.
    let may_stop_early = memmem::find(body.as_bytes(), b"%%").is_none()
        && memmem::find(body.as_bytes(), b"]:").is_none();
    let up_to = |marker: usize| {
        let end = body[marker..].find('\n').filter(|_| may_stop_early);
        let mut headings =
            markdown::headings(&body[..end.map_or(body.len(), |end| marker + end)]).into_iter();
        headings.find(|heading| heading.level == 1 && !heading.text.is_empty())
    };
    let heading =
        up_to(first).or_else(|| up_to(markers.next_back().filter(|_| may_stop_early)?))?;
    Some(heading.text.into())
}

/// Each `#tag` of the prose that starts a word and is not just a number.
fn inline_tags(body: &str) -> impl Iterator<Item = &str> {
    let is_in_tag = |c: char| match c {
        '-' | '_' | '/' => true,
        '\u{2000}'..='\u{200b}'
        | '\u{200e}'..='\u{206f}'
        | '\u{3000}'..='\u{3004}'
        | '\u{3008}'..='\u{301f}' => false,
        '\0'..='\u{bf}' | '\u{ff00}'..='\u{ff65}' | '।' | '،' | '؟' | '۔' => {
            c.is_alphanumeric()
        }
        _ => !c.is_whitespace(),
    };
    let prose = if body.contains('#') { markdown::prose(body) } else { Vec::new() };
    prose.into_iter().flat_map(move |range| {
        let text = &body[range.clone()];
        text.match_indices('#').filter_map(move |(at, _)| {
            let starts_word = match body[..range.start + at].chars().next_back() {
                Some('*' | '_' | '>') => at == 0,
                before => before.is_none_or(char::is_whitespace),
            };
            let tag = text[at + 1..].split(|c| !is_in_tag(c)).next()?.trim_end_matches('/');
            (starts_word && tag.contains(|c: char| !c.is_numeric() && !"-_/".contains(c)))
                .then_some(tag)
        })
    })
}
