//! Recovering the fields of a block that is not valid YAML, one at a time.

use super::Pairs;
use super::block::split_key;
use super::fields::{Field, Fields};
use crate::Limits;
use crate::yaml::{self, Node, Value};

pub(super) fn read(text: &str, fields: &Fields<'_>, limits: &Limits) -> Pairs {
    let strict = |field: &Field<'_>| {
        let alone = &text[field.start..field.value.end];
        // The limit on alias expansion holds for one parse, and here each field is parsed apart.
        if alone.contains('&') && alone.contains('*') {
            return None;
        }
        let documents = yaml::documents_from_line(alone, field.line, limits).ok()?;
        documents.first()?.pairs().first().cloned()
    };
    let guess = |field: &Field<'_>| {
        let text = &text[field.value.clone()];
        let value = nested(text, field.line).unwrap_or_else(|| value(text, field.line));
        (unquote(field.key).into(), value.at(field.line))
    };
    let pair = |field| strict(field).unwrap_or_else(|| guess(field));
    fields.all.iter().map(pair).collect()
}

/// The fields below a key that has nothing else. Slips in their indentation do not matter.
fn nested(text: &str, line: usize) -> Option<Value> {
    let mut pairs: Vec<(&str, String, usize)> = Vec::new();
    for (text, line) in
        text.lines().zip(line..).filter(|(text, _)| !without_comment(text).is_empty())
    {
        match split_key(text.trim_start()) {
            Some((key, rest)) => pairs.push((key, rest.to_owned(), line)),
            None if text.trim_start().starts_with('-') => pairs.last_mut()?.1.extend(["\n", text]),
            None => return None,
        }
    }
    let is_below = pairs.first()?.2 > line;
    let pair = |(key, text, line): (&str, String, usize)| {
        (unquote(key).into(), value(&text, line).at(line))
    };
    is_below.then(|| Value::Map(pairs.into_iter().map(pair).collect()))
}

/// Reads all that follows a key's colon. Only a `#` with a space after it starts a comment.
pub(super) fn value(text: &str, line: usize) -> Value {
    let lines = text.lines().map(without_comment);
    let lines = Vec::from_iter(lines.filter(|line| !line.is_empty()));
    let scalar = |text: &str| Value::unquoted(unquote(text.trim()));
    let list = |items: &mut dyn Iterator<Item = &str>| {
        Value::List(items.map(|item| -> Node { scalar(item).at(line) }).collect())
    };
    if lines.first().is_some_and(|first| first.starts_with(['-', '*'])) && text.contains('\n') {
        return list(&mut lines.iter().filter_map(|line| line.strip_prefix(['-', '*'])));
    }
    let joined = lines.join(" ");
    let inner = joined.strip_prefix('[').filter(|rest| !rest.starts_with('['));
    let unclosed = inner.filter(|rest| !rest.contains(']'));
    match inner.and_then(|rest| rest.strip_suffix(']')).or(unclosed) {
        Some(items) => list(&mut split_items(items)),
        None => scalar(&joined),
    }
}

fn without_comment(line: &str) -> &str {
    let line = line.trim();
    let item = line.trim_start_matches(['-', ' ']);
    let is_quoted = unquote(item) != item;
    match line.split_once(" # ") {
        _ if line == "#" || line.starts_with("# ") => "",
        Some((value, _)) if !is_quoted => value.trim_end(),
        _ => line,
    }
}

/// Splits on the commas outside double quotes.
fn split_items(text: &str) -> impl Iterator<Item = &str> {
    let is_balanced = text.matches('"').count().is_multiple_of(2);
    let mut quoted = false;
    text.split(move |c| {
        quoted ^= c == '"' && is_balanced;
        c == ',' && !quoted
    })
}

/// Word processors curl the quotes.
fn unquote(text: &str) -> &str {
    let inside = |(open, close)| text.strip_prefix(open)?.strip_suffix(close);
    let pairs = [('"', '"'), ('\'', '\''), ('“', '”'), ('‘', '’')];
    pairs.into_iter().find_map(inside).unwrap_or(text)
}
