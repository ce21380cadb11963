//! The two sections that people keep and we read: Known Tags and Projects.

use std::ops::Range;

use foldhash::HashSet;
use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, tag_no_case, take_while};
use nom::character::complete::multispace0;
use nom::combinator::{not, opt, recognize};
use nom::multi::many0_count;
use nom::sequence::delimited;
use nom::{IResult, Parser};
use plaintext::words::fold;

use super::entry::{heading_value, item};
use super::escape::{escape, unescape};
use super::outline::same_words;
use super::{Kind, Outline};
use crate::vocabulary::{Alias, Project, Vocabulary};

pub(crate) fn read_vocabulary(outline: &Outline<'_>) -> Vocabulary {
    let mut vocabulary = Vocabulary::default();
    let list = unwrapped_list(outline);
    let mut rest = list.as_str();
    while let Ok((after, (name, aliases))) = known_tag(rest)
        && !rest.is_empty()
    {
        rest = after;
        let Some(name) = value(name) else { continue };
        vocabulary.add_known(&name);
        for alias in aliases.unwrap_or_default().split(',').filter_map(value) {
            vocabulary
                .aliases
                .entry(fold(&alias).into())
                .or_insert_with(|| Alias::new(&alias, &name));
        }
    }
    for group in outline.sections_of(Kind::Projects).flat_map(|section| outline.groups(section)) {
        let Some(heading) = group.heading else { continue };
        let spaced = heading.replace('\u{a0}', " ");
        let split = [" — ", " – ", " -- ", " - "].iter().find_map(|dash| spaced.split_once(dash));
        let (key, name) = split.unwrap_or((&spaced, ""));
        let tags = outline.lines(group.body).find_map(|(line, _)| relevant_tags(line));
        let project = Project {
            key: heading_value(key.trim()).to_lowercase(),
            name: unescape(name.trim()).into(),
            tags: tags.unwrap_or_default().split(',').filter_map(value).collect(),
        };
        vocabulary.projects.insert(fold(&project.key).into(), project);
    }
    vocabulary
}

/// The edits that make an existing Known Tags section say `vocabulary`. Remarks in it stay.
pub(crate) fn known_tags_edits(
    outline: &Outline<'_>,
    vocabulary: &Vocabulary,
) -> Vec<(Range<usize>, String)> {
    let mut edits = Vec::from_iter(list_lines(outline).map(|(_, line)| (line, String::new())));
    let list = known_tags_line(vocabulary);
    match (edits.first_mut(), outline.sections_of(Kind::KnownTags).next()) {
        (Some((_, first)), _) => *first = list,
        (None, Some(section)) => {
            let at = section.body.start;
            edits.push((at..at, format!("\n{list}")));
        }
        (None, None) => {}
    }
    edits
}

/// The list, sorted, with its line end; or nothing if it is empty.
pub(super) fn known_tags_line(vocabulary: &Vocabulary) -> String {
    let mut tags = vocabulary.known_with_aliases();
    tags.sort_unstable();
    let mut line = String::new();
    for (tag, aliases) in tags {
        line.push_str(if line.is_empty() { "" } else { ", " });
        write_values(&mut line, [tag]);
        if !aliases.is_empty() {
            line.push_str(" [aliases: ");
            write_values(&mut line, aliases);
            line.push(']');
        }
    }
    if line.is_empty() { line } else { line + "\n" }
}

pub(super) fn write_project(out: &mut String, project: &Project) {
    out.push_str("### ");
    escape(out, &project.key, |_, c| "[# \u{a0}".contains(c));
    if !project.name.is_empty() {
        out.push_str(" — ");
        escape(out, &project.name, |_, c| c == '#');
    }
    out.push_str("\nRelevant tags: ");
    write_values(out, project.tags.iter().map(String::as_str));
    out.push_str("\n\n");
}

fn write_values<'a>(out: &mut String, values: impl IntoIterator<Item = &'a str>) {
    for (position, value) in values.into_iter().enumerate() {
        out.push_str(if position == 0 { "" } else { ", " });
        escape(out, value, |at, c| ",[]`".contains(c) || (at == 0 && "#-*+(_<>~".contains(c)));
    }
}

/// The lines of Known Tags that are not remarks or headings.
fn list_lines<'a>(outline: &Outline<'a>) -> impl Iterator<Item = (&'a str, Range<usize>)> {
    let is_remark = |line: &str| {
        let is_wrapped = |(open, close)| line.starts_with(open) && line.ends_with(close);
        [("(", ")"), ("_", "_"), ("*", "*"), ("---", "-"), (">", ""), ("###", "")]
            .into_iter()
            .any(is_wrapped)
    };
    let lines = outline
        .sections_of(Kind::KnownTags)
        .flat_map(|section| outline.lines(section.body.clone()));
    lines.filter(move |(line, _)| !is_remark(line))
}

/// The list on one line. A line break without a comma ends a tag, unless the words around it are one.
fn unwrapped_list(outline: &Outline<'_>) -> String {
    let mut tags_with_spaces = None;
    let (mut list, mut in_brackets) = (String::new(), false);
    let mut last = "";
    for (line, _) in list_lines(outline) {
        let line = item(line).unwrap_or(line);
        let mut splits_a_tag = || {
            let tags: &HashSet<String> = tags_with_spaces.get_or_insert_with(|| {
                let sections =
                    outline.sections_of(Kind::TagIndex).chain(outline.sections_of(Kind::OtherTags));
                let headings = sections
                    .flat_map(|section| outline.groups(section))
                    .filter_map(|group| group.heading);
                headings
                    .filter(|tag| tag.contains(' '))
                    .map(|tag| fold(&heading_value(tag)).into())
                    .collect()
            });
            let first = line.split([',', '[']).next().unwrap_or_default();
            tags.contains(&*fold(&format!("{last} {first}")))
        };
        let continues = last.is_empty() || in_brackets || line.starts_with('[') || splits_a_tag();
        list.extend([if continues { " " } else { ", " }, line]);
        last = line.rsplit(',').next().unwrap_or_default();
        in_brackets = line.rfind(['[', ']']).map_or(in_brackets, |at| line[at..].starts_with('['));
    }
    list
}

/// `tag [aliases: a, b],` as the tag and what the brackets list. Only at the end does it take nothing.
fn known_tag(list: &str) -> IResult<&str, (&str, Option<&str>), ()> {
    let label = || {
        (
            tag("["),
            multispace0,
            alt((tag_no_case("aliases"), tag_no_case("alias"))),
            multispace0,
            tag(":"),
        )
    };
    let other_bracket = recognize((not(label()), tag("[")));
    let name = recognize(many0_count(alt((is_not(",["), other_bracket))));
    let aliases = delimited(label(), take_while(|c| c != ']'), opt(tag("]")));
    (name, opt(aliases), opt(tag(","))).map(|(name, aliases, _)| (name, aliases)).parse(list)
}

fn relevant_tags(line: &str) -> Option<&str> {
    let (label, tags) = item(line).unwrap_or(line).split_once(':')?;
    same_words(label.trim_matches('*'), "relevant tags").then(|| tags.trim_start_matches("**"))
}

fn value(written: &str) -> Option<String> {
    let text = written.trim().trim_matches('`');
    let text = unescape(text.strip_prefix('#').unwrap_or(text));
    Some(text.trim().to_lowercase()).filter(|text| !text.is_empty())
}
