//! Reading one note.

use std::borrow::Cow;

use jiff::civil::Date;
use memchr::memmem;
use plaintext::frontmatter::Frontmatter;
use plaintext::{FileError, Source, Text, Warning, credentials, dates, markdown, standing};

use super::mentions;
use crate::model::{Retired, shortened};
use crate::{Note, Options};

/// The text of one note, unless there is no such file.
pub(crate) fn read_text(
    source: &dyn Source,
    path: &str,
    options: &Options,
    warnings: &mut Vec<Warning>,
) -> Result<Option<Text>, FileError> {
    let text = Text::read(source, path, options.limits().note_bytes, warnings)?;
    text.as_ref().map(Text::refuse_other_encoding).transpose()?;
    Ok(text)
}

/// The note, and the names in its `supersedes`. `project` is the tag that its folder implies.
pub(crate) fn read(
    file: &Text,
    project: Option<&str>,
    options: &Options,
    warnings: &mut Vec<Warning>,
) -> (Note, Vec<String>) {
    let (path, limits) = (file.path(), options.limits());
    let sound = &*sound_lines(file);
    let mut fields = Frontmatter::parse(path, sound, limits, warnings);
    // What is taken from the note goes into the index file, which is committed.
    let is_redacted = credentials::contains(&sound[..fields.body_start()]);
    let redacted = is_redacted.then(|| credentials::redact(sound));
    if let Some(text) = &redacted {
        fields = Frontmatter::parse(path, text, limits, &mut Vec::new());
    }
    let body = match plaintext::path::is_note(path) {
        true => fields.body().into(),
        false => markdown::without_mdx(fields.body()),
    };

    let mut tags = fields.tags();
    if options.inline_tags {
        tags.extend(
            inline_tags(&body)
                .map(|(_, tag)| tag)
                .filter(|tag| !credentials::contains(tag))
                .map(Cow::Borrowed),
        );
    }
    tags.retain(|tag| !is_redacted || !tag.contains(credentials::MARK.trim_matches(['[', ']'])));
    tags.extend(project.map(Cow::Borrowed));
    let hints = fields.list("semantic-hints");
    let hints = hints.iter().map(|hint| hint.strip_prefix('#').unwrap_or(hint));
    let description = top_heading(&body).or_else(|| fields.string("title")).unwrap_or_default();
    let shown = credentials::redact(&description);
    if is_redacted || shown != description {
        warnings.extend(credentials::report(path, sound));
    }
    let mut note = Note::new(path, &shown)
        .with_tags(tags)
        .with_hints(hints)
        .with_paths(list(&fields, "paths"));

    note.updated = updated(path, &fields, warnings);
    note.details.mentions = mentions::find(&body);
    note.details.aliases = [list(&fields, "aliases"), list(&fields, "alias")].concat();
    // Hugo's aliases are old addresses, not names.
    note.details.aliases.retain(|alias| !alias.starts_with(['/', '.']));
    note.details.summary = fields.string("description").map(|text| shortened(&text).into_owned());
    note.details.retired = standing::of(path, &fields, &body).map(|standing| Retired {
        status: standing.kind.to_string(),
        successor: standing
            .successor
            .map(|name| shortened(&credentials::redact(&name)).into_owned()),
    });
    (note, standing::predecessors(&fields))
}

/// The text with each damaged line left empty, since that is not what its author wrote.
pub(super) fn sound_lines(file: &Text) -> Cow<'_, str> {
    let damaged = file.damaged_lines();
    if damaged.is_empty() {
        return file.as_str().into();
    }
    let lines = file.as_str().split_inclusive('\n').zip(1..);
    lines.map(|(line, at)| if damaged.binary_search(&at).is_ok() { "\n" } else { line }).collect()
}

/// The items of `key`. One string is split on its commas, except those in a glob's braces.
fn list(fields: &Frontmatter<'_>, key: &str) -> Vec<String> {
    let is_one_string = fields.node(key).is_some_and(|node| node.as_str().is_some());
    let mut items = Vec::new();
    for item in fields.list(key) {
        let mut in_braces = false;
        let parts = item.split(|c| {
            in_braces = c == '{' || (in_braces && c != '}');
            is_one_string && c == ',' && !in_braces
        });
        items.extend(parts.map(|part| shortened(part.trim()).into_owned()));
    }
    items.retain(|item| !item.is_empty());
    items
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

/// Each `#tag` of the prose that starts a word and is not just a number, with the offset of its `#`.
pub(crate) fn inline_tags(body: &str) -> impl Iterator<Item = (usize, &str)> {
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
                .then_some((range.start + at, tag))
        })
    })
}
