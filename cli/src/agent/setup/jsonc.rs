//! JSON with comments and trailing commas.
//!
//! Both are blanked out with as many spaces. That leaves plain JSON with the same offsets, so the
//! edits worked out for it apply to the real text.

use std::ops::Range;

use anyhow::{Result, ensure};
use plaintext::{Limits, Text, json};
use serde_json::{Value, json};

type Edit = (Range<usize>, String);

/// The content. A file of nothing but comments is an empty object.
pub(super) fn parse(file: &Text) -> Result<Value> {
    let (plain, _) = blanked(file)?;
    if plain.as_str().trim().is_empty() {
        return Ok(json!({}));
    }
    Ok(json::Document::parse(&plain, &Limits::default())?.into_value())
}

/// The edits that make `file` hold `new`. Every comment stays.
pub(super) fn edits(file: &Text, new: &Value) -> Result<Vec<Edit>> {
    let (text, (plain, comments)) = (file.as_str(), blanked(file)?);
    if plain.as_str().trim().is_empty() {
        let gap = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
        return Ok(vec![(text.len()..text.len(), format!("{gap}{}", json::pretty(new)))]);
    }
    let edits = json::Document::parse(&plain, &Limits::default())?.rewrite(new);
    let moved = edits.into_iter().flat_map(|(range, new)| match &*new {
        "" | "{}" => vec![removal(text, &comments, range, &new)],
        // Members that are written anew leave their comments behind them.
        _ if plain.as_str()[range.clone()].contains('"') => {
            vec![(range.start..range.start, new), removal(text, &comments, range, "")]
        }
        _ => around_comments(text, plain.as_str(), (range, new)),
    });
    let edits = Vec::from_iter(moved);
    let edited = Text::decode(file.path(), file.splice(edits.clone())?, &mut Vec::new())?;
    ensure!(
        parse(&edited).is_ok_and(|read| read == *new),
        "its layout leaves no safe way to change it"
    );
    Ok(edits)
}

/// The edit that leaves of `range` only its comments, inside the `brackets` that may replace it.
fn removal(text: &str, comments: &[Range<usize>], mut range: Range<usize>, brackets: &str) -> Edit {
    let inside = comments.iter().filter(|comment| range.contains(&comment.start));
    let inside = Vec::from_iter(inside);
    let Some(last) = inside.last() else { return (range, brackets.to_owned()) };
    let (open, close) = brackets.split_at(brackets.len() / 2);
    let mut kept = open.to_owned();
    // A trailing comma must not end up behind a comment, so the comma before the member takes its place.
    if brackets.is_empty()
        && text[range.clone()].starts_with(',')
        && text[range.end..].starts_with(',')
    {
        kept.push(',');
        range.end += 1;
    }
    for (position, comment) in inside.iter().enumerate() {
        let gap = &text[text[..comment.start].trim_end().len().max(range.start)..comment.start];
        let follows_line = position > 0 && text[inside[position - 1].clone()].starts_with("//");
        kept.extend([
            if follows_line && !gap.contains('\n') { "\n" } else { gap },
            &text[(*comment).clone()],
        ]);
    }
    // What came before the next member or the closing bracket.
    let body = &text[last.end..range.end - close.len()];
    kept += &body[body.trim_end().len()..];
    let rest_of_line = text[range.end..].lines().next().unwrap_or_default();
    let is_followed = !close.is_empty() || !rest_of_line.trim().is_empty();
    if is_followed
        && text[(*last).clone()].starts_with("//")
        && !kept.trim_end_matches([' ', '\t']).ends_with('\n')
    {
        kept.push('\n');
    }
    (range, kept + close)
}

/// An edit that adds, moved so that each comment stays, and stays beside what it describes.
fn around_comments(text: &str, plain: &str, (range, new): Edit) -> Vec<Edit> {
    // New text copies the gap between its neighbours, where a comment has left blank lines.
    let lines = new.lines().map(str::trim_end).filter(|line| !line.is_empty());
    let new = if new.contains('\n') { Vec::from_iter(lines).join("\n") } else { new.clone() };

    // An empty object or list is replaced whole, so write after the comments inside it instead.
    if text[range.clone()] != plain[range.clone()] {
        let close = range.end - 1;
        let start = if new[1..].starts_with('\n') { text[..close].trim_end().len() } else { close };
        return vec![(start..range.end, new[1..].to_owned())];
    }
    let rest_of_line = text[range.end..].lines().next().unwrap_or_default();
    let end = range.end + rest_of_line.len();
    let ends_line = plain[range.end..end].trim().is_empty() && !rest_of_line.contains("/*");
    match new.strip_prefix(",\n").filter(|_| range.is_empty() && ends_line) {
        Some(item) if rest_of_line.trim_start().starts_with(',') => {
            vec![(end..end, format!("\n{item},"))]
        }
        Some(item) if rest_of_line.contains("//") && !has_comma(text, plain, end) => {
            vec![(range, ",".to_owned()), (end..end, format!("\n{item}"))]
        }
        _ => vec![(range, new)],
    }
}

/// Whether a trailing comma may stand on a later line, before the closing bracket.
fn has_comma(text: &str, plain: &str, from: usize) -> bool {
    let gap = plain.len() - plain[from..].trim_start().len();
    text[from..gap].lines().any(|line| line.trim_start().starts_with(','))
}

/// The text as plain JSON, and where its comments are.
fn blanked(file: &Text) -> Result<(Text, Vec<Range<usize>>)> {
    let text = file.as_str();
    let mut bytes = text.as_bytes().to_vec();
    let (mut at, mut in_string, mut last_comma) = (0, false, None);
    let mut comments = Vec::new();
    while at < bytes.len() {
        let comment_len = match bytes[at..] {
            _ if in_string => None,
            [b'/', b'/', ..] => text[at..].lines().next().map(str::len),
            [b'/', b'*', ..] => text[at + 2..].find("*/").map(|inner| inner + 4),
            _ => None,
        };
        if let Some(len) = comment_len {
            let comment = bytes[at..at + len].iter_mut();
            comment.filter(|byte| !b"\r\n".contains(byte)).for_each(|byte| *byte = b' ');
            comments.push(at..at + len);
            at += len;
            continue;
        }
        let byte = bytes[at];
        match (byte, last_comma) {
            (b'"', _) => in_string = !in_string,
            (b'\\', _) if in_string => at += 1,
            (b']' | b'}', Some(comma)) => bytes[comma] = b' ',
            _ => {}
        }
        if !byte.is_ascii_whitespace() {
            last_comma = (byte == b',' && !in_string).then_some(at);
        }
        at += 1;
    }
    Ok((Text::decode(file.path(), bytes, &mut Vec::new())?, comments))
}
