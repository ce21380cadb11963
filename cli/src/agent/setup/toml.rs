//! Adding, extending and removing one table `[key.name]` of a TOML file.

use std::ops::Range;

use anyhow::{Context, Result, anyhow, ensure};
use plaintext::Text;
use serde_json::Value;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

type Edit = (Range<usize>, String);

pub(super) fn parse(file: &Text) -> Result<Value> {
    file.refuse_conflict_markers()?;
    toml::from_str(file.as_str()).map_err(|error| {
        let line = plaintext::line_of(file.as_str(), error.span().map_or(0, |span| span.start));
        anyhow!("{} is not valid at line {line}: {}", file.path(), error.message())
    })
}

/// The edits of the one table in which `old` and `new` differ. Its values are strings or lists of
/// them, and a table that stays only grows.
pub(super) fn edits(text: &str, old: &Value, new: &Value) -> Result<Vec<Edit>> {
    let (key, name) = (members(old).chain(members(new)))
        .flat_map(|(key, tables)| members(tables).map(move |(name, _)| (key, name)))
        .find(|&(key, name)| old[key][name] != new[key][name])
        .context("there is no table to change")?;
    let document = DeTable::parse(text)?;
    let parent = member(document.get_ref(), key).map(|(_, parent)| parent);
    let found = parent.and_then(|parent| member(parent.get_ref().as_table()?, name));
    // A table written as `key = { … }` is closed to headers, and its members share lines.
    let brace = parent.map(|parent| parent.span().start).filter(|&at| text[at..].starts_with('{'));
    let fields = members(&new[key][name]).filter(|(field, value)| old[key][name][field] != **value);

    let edits = match (found, brace) {
        (Some((start, table)), Some(_)) if new[key][name].is_null() => {
            let rest = &text[table.span().end..];
            let end = text.len() - rest.trim_start().strip_prefix(',').unwrap_or(rest).len();
            vec![(text[..start].trim_end_matches(' ').len()..end, String::new())]
        }
        (Some((start, table)), None) if new[key][name].is_null() => removal(text, start, table),
        (Some((_, table)), _) => {
            let edit =
                |(field, value)| extension(text, table, field, &old[key][name][field], value);
            fields.map(edit).collect::<Option<_>>().context("the server's entry has no command")?
        }
        (None, brace) => {
            let fields = Vec::from_iter(fields.map(|(field, value)| assignment(field, value)));
            let comma = if members(&old[key]).next().is_some() { "," } else { " " };
            let gap = if text.is_empty() {
                ""
            } else if text.ends_with('\n') {
                "\n"
            } else {
                "\n\n"
            };
            vec![match brace {
                Some(at) => {
                    (at + 1..at + 1, format!(" {name} = {{ {} }}{comma}", fields.join(", ")))
                }
                None => (
                    text.len()..text.len(),
                    format!("{gap}[{key}.{name}]\n{}\n", fields.join("\n")),
                ),
            }]
        }
    };

    let mut edited = text.to_owned();
    edits.iter().rev().for_each(|(range, new)| edited.replace_range(range.clone(), new));
    let reads_back = |read: Value| {
        let tables = |file: &Value| file[key].as_object().cloned().unwrap_or_default();
        tables(&read) == tables(new)
    };
    ensure!(
        toml::from_str(&edited).is_ok_and(reads_back),
        "its layout leaves no safe way to change `[{key}.{name}]`; do that by hand"
    );
    Ok(edits)
}

/// Adds the items that `new` has after those of `old` to a list, or the whole field after `command`.
fn extension(
    text: &str,
    table: &Spanned<DeValue<'_>>,
    field: &str,
    old: &Value,
    new: &Value,
) -> Option<Edit> {
    let fields = table.get_ref().as_table()?;
    if let Some((_, list)) = member(fields, field) {
        let last = list.get_ref().as_array()?.last();
        let at = last.map_or(list.span().start + 1, |last| last.span().end);
        let comma = if last.is_some() { ", " } else { "" };
        return Some((
            at..at,
            format!("{comma}{}", items(&new.as_array()?[old.as_array()?.len()..])),
        ));
    }
    let (start, last) = member(fields, "args").or(member(fields, "command"))?;
    let end = last.span().end;
    if text[table.span().start..].starts_with('{') {
        return Some((end..end, format!(", {}", assignment(field, new))));
    }
    // The start of the line is an indentation, or the table's name before a dotted key.
    let lead = &text[lines(text, start..end).start..start];
    let at = end + text[end..].lines().next().unwrap_or_default().len();
    Some((at..at, format!("\n{lead}{}", assignment(field, new))))
}

/// Removes the lines of a table's headers and fields, and the blank line before its first.
fn removal(text: &str, start: usize, table: &Spanned<DeValue<'_>>) -> Vec<Edit> {
    let (mut ranges, mut values) = (Vec::new(), vec![(start, table)]);
    while let Some((start, value)) = values.pop() {
        ranges.push(lines(text, start..value.span().end.max(start)));
        let fields = value.get_ref().as_table().into_iter().flatten();
        values.extend(fields.map(|(key, value)| (key.span().start, value)));
    }
    ranges.sort_by_key(|range| range.start);
    ranges.dedup_by(|next, kept| {
        let overlaps = next.start <= kept.end;
        kept.end = if overlaps { kept.end.max(next.end) } else { kept.end };
        overlaps
    });
    let before = &text[..ranges[0].start];
    let blank = ["\n\n", "\n\r\n"].into_iter().find(|gap| before.ends_with(gap));
    ranges[0].start -= blank.map_or(0, |gap| gap.len() - 1);
    ranges.into_iter().map(|range| (range, String::new())).collect()
}

/// The whole lines that `range` touches.
fn lines(text: &str, range: Range<usize>) -> Range<usize> {
    let start = text[..range.start].rfind('\n').map_or(0, |at| at + 1);
    start..text[range.end..].find('\n').map_or(text.len(), |at| range.end + at + 1)
}

/// Where the key `name` starts, and its value.
fn member<'a, 'i>(table: &'a DeTable<'i>, name: &str) -> Option<(usize, &'a Spanned<DeValue<'i>>)> {
    let (key, value) = table.iter().find(|(key, _)| key.get_ref() == name)?;
    Some((key.span().start, value))
}

fn members(value: &Value) -> impl Iterator<Item = (&str, &Value)> {
    value.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value))
}

fn assignment(field: &str, value: &Value) -> String {
    match value {
        Value::Array(list) => format!("{field} = [{}]", items(list)),
        text => format!("{field} = {text}"),
    }
}

/// JSON and TOML write a plain string alike.
fn items(list: &[Value]) -> String {
    Vec::from_iter(list.iter().map(Value::to_string)).join(", ")
}
