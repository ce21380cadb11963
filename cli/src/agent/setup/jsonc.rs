//! JSON with comments and trailing commas.
//!
//! Both are blanked out with as many spaces. That leaves plain JSON with the same offsets, so the
//! edits worked out for it apply to the real text.

use anyhow::Result;
use plaintext::{Limits, Text, json};
use serde_json::{Value, json};

use super::config_file::Edit;

/// The content. A file of nothing but comments is an empty object.
pub(super) fn parse(file: &Text) -> Result<Value> {
    let plain = blanked(file)?;
    if plain.as_str().trim().is_empty() {
        return Ok(json!({}));
    }
    Ok(json::Document::parse(&plain, &Limits::default())?.into_value())
}

/// The edits that make `file` hold `new`, which only adds to its content.
pub(super) fn edits(file: &Text, new: &Value) -> Result<Vec<Edit>> {
    let (text, plain) = (file.as_str(), blanked(file)?);
    if plain.as_str().trim().is_empty() {
        let gap = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
        return Ok(vec![(text.len()..text.len(), format!("{gap}{}", json::pretty(new)))]);
    }
    let edits = json::Document::parse(&plain, &Limits::default())?.rewrite(new);
    Ok(edits.into_iter().flat_map(|edit| around_comments(text, plain.as_str(), edit)).collect())
}

/// The same edit, moved so that each comment stays, and stays beside what it describes.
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

fn blanked(file: &Text) -> Result<Text> {
    let text = file.as_str();
    let mut bytes = text.as_bytes().to_vec();
    let (mut at, mut in_string, mut last_comma) = (0, false, None);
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
    Ok(Text::decode(file.path(), bytes, &mut Vec::new())?)
}
