//! The two sections that people keep and we read: Known Tags and Projects.

use std::ops::Range;

use foldhash::HashSet;
use nom::branch::alt;
use nom::bytes::complete::{is_not, tag, tag_no_case, take_while};
use nom::character::complete::multispace0;
use nom::combinator::{consumed, not, opt, recognize};
use nom::multi::many0_count;
use nom::sequence::{delimited, terminated};
use nom::{IResult, Parser};
use orienteer_search::words::fold;

use super::entry::{heading_value, item};
use super::escape::{escape, unescape};
use super::outline::same_words;
use super::{Kind, Outline};
use crate::model::{Alias, Project, Vocabulary};

/// The list of Known Tags on one line.
#[derive(Default)]
pub(super) struct List {
    text: String,
    /// Where each line of the list stands in `text`, and where it starts in the file.
    pub(super) pieces: Vec<(Range<usize>, usize)>,
}

/// One tag of a [`List`].
pub(super) struct Listed {
    pub(super) name: String,
    pub(super) aliases: Vec<String>,
    /// Whether its aliases lack their `]`.
    pub(super) is_unclosed: bool,
    /// Where it starts in the list.
    pub(super) start: usize,
    /// From the end of its name to the end of its aliases.
    pub(super) tail: Range<usize>,
}

pub(crate) fn read_vocabulary(outline: &Outline<'_>) -> Vocabulary {
    let mut vocabulary = Vocabulary::default();
    for tag in List::of(outline).tags() {
        vocabulary.add_known(&tag.name);
        for alias in &tag.aliases {
            vocabulary
                .aliases
                .entry(fold(alias).into())
                .or_insert_with(|| Alias::new(alias, &tag.name));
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

/// The list, sorted, with its line end; or nothing if it is empty.
pub(super) fn known_tags_line(vocabulary: &Vocabulary) -> String {
    let mut tags = vocabulary.known_with_aliases();
    tags.sort_unstable();
    let line =
        Vec::from_iter(tags.iter().map(|(tag, aliases)| written_tag(tag, aliases))).join(", ");
    if line.is_empty() { line } else { line + "\n" }
}

pub(super) fn written_tag(tag: &str, aliases: &[&str]) -> String {
    let mut text = String::new();
    write_values(&mut text, [tag]);
    text + &written_aliases(aliases)
}

pub(super) fn written_aliases(aliases: &[&str]) -> String {
    let mut text = String::new();
    write_values(&mut text, aliases.iter().copied());
    if text.is_empty() { text } else { format!(" [aliases: {text}]") }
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
    let lines = outline
        .sections_of(Kind::KnownTags)
        .flat_map(|section| outline.lines(section.body.clone()));
    lines.filter(|(line, _)| !is_remark(line))
}

fn is_remark(line: &str) -> bool {
    let is_wrapped = |(open, close)| line.starts_with(open) && line.ends_with(close);
    [("(", ")"), ("_", "_"), ("*", "*"), ("---", "-"), (">", ""), ("###", "")]
        .into_iter()
        .any(is_wrapped)
}

/// Whether a trimmed line of Known Tags says nothing but tags and their aliases.
pub(super) fn is_bare_list(line: &str) -> bool {
    line.starts_with(char::is_alphanumeric)
}

impl List {
    /// A line break without a comma ends a tag, unless the words around it are one.
    pub(super) fn of(outline: &Outline<'_>) -> Self {
        let mut tags_with_spaces = None;
        let (mut list, mut in_brackets) = (Self::default(), false);
        let mut last = "";
        for (line, extent) in list_lines(outline) {
            let line = without_label(item(line).unwrap_or(line));
            let mut splits_a_tag = || {
                let tags: &HashSet<String> = tags_with_spaces.get_or_insert_with(|| {
                    let sections = outline
                        .sections_of(Kind::TagIndex)
                        .chain(outline.sections_of(Kind::OtherTags));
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
            let continues =
                last.is_empty() || in_brackets || line.starts_with('[') || splits_a_tag();
            list.text.push_str(if continues { " " } else { ", " });
            let end = extent.start + outline.text[extent].trim_ascii_end().len();
            list.pieces.push((list.text.len()..list.text.len() + line.len(), end - line.len()));
            list.text.push_str(line);
            last = line.rsplit(',').next().unwrap_or_default();
            in_brackets =
                line.rfind(['[', ']']).map_or(in_brackets, |at| line[at..].starts_with('['));
        }
        list
    }

    pub(super) fn tags(&self) -> Vec<Listed> {
        let (mut tags, mut rest) = (Vec::new(), self.text.as_str());
        while let Ok((after, (whole, (name, aliases)))) =
            terminated(consumed(known_tag), opt(tag(","))).parse(rest)
            && !rest.is_empty()
        {
            let at = self.text.len() - std::mem::replace(&mut rest, after).len();
            tags.extend(value(name).map(|value_of_name| Listed {
                name: value_of_name,
                aliases: aliases.unwrap_or_default().split(',').filter_map(value).collect(),
                is_unclosed: aliases.is_some() && !whole.ends_with(']'),
                start: at + name.len() - name.trim_start().len(),
                tail: at + name.trim_end().len()..at + whole.trim_end().len(),
            }));
        }
        tags
    }
}

/// A line without the `**Label:**` that groups its tags.
fn without_label(line: &str) -> &str {
    let labelled = |end| line.strip_prefix("**")?.split_once(end);
    labelled(":**").or_else(|| labelled("**:")).map_or(line, |(_, tags)| tags.trim_ascii_start())
}

/// `tag [aliases: a, b]` as the tag and what the brackets list.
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
    (name, opt(aliases)).parse(list)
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
