//! Where things are in JSON text. All but [`measure`] expect text that has already been parsed.

use std::collections::HashSet;
use std::ops::Range;

/// An item of a list or a member of an object.
pub(super) struct Child {
    /// The quoted key; for an item, the empty range at its start.
    pub(super) key: Range<usize>,
    pub(super) value: Range<usize>,
}

/// The top-level value, without the white space around it.
pub(super) fn root(text: &str) -> Range<usize> {
    text.len() - text.trim_start().len()..text.trim_end().len()
}

/// The deepest nesting, and the number of object members.
pub(super) fn measure(text: &str) -> (usize, usize) {
    let (mut depth, mut deepest, mut members) = (0usize, 0, 0);
    for (_, mark) in punctuation(text, 0..text.len()) {
        match mark {
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            b':' => members += 1,
            _ => {}
        }
        deepest = deepest.max(depth);
    }
    (deepest, members)
}

/// What the value at `container` holds directly.
pub(super) fn children(text: &str, container: Range<usize>) -> Vec<Child> {
    let trimmed = |range: Range<usize>| {
        let inner = root(&text[range.clone()]);
        range.start + inner.start..range.start + inner.end
    };
    let mut children = Vec::new();
    let (mut depth, mut start, mut key) = (0, container.start + 1, None);
    for (at, mark) in punctuation(text, container) {
        match (mark, depth) {
            (b':', 1) => (key, start) = (Some(trimmed(start..at)), at + 1),
            (b',' | b']' | b'}', 1) => {
                let value = trimmed(start..at);
                if !value.is_empty() {
                    let key = key.take().unwrap_or(value.start..value.start);
                    children.push(Child { key, value });
                }
                start = at + 1;
            }
            (b'[' | b'{', _) => depth += 1,
            (b']' | b'}', _) => depth -= 1,
            _ => {}
        }
    }
    children
}

/// The first key, at any depth, that its object already has.
pub(super) fn repeated_key(text: &str, value: Range<usize>) -> Option<Range<usize>> {
    let mut seen = HashSet::new();
    children(text, value).into_iter().find_map(|child| {
        let name = serde_json::from_str::<String>(&text[child.key.clone()]);
        if name.is_ok_and(|name| !seen.insert(name)) {
            Some(child.key)
        } else {
            repeated_key(text, child.value)
        }
    })
}

/// Each bracket, comma and colon outside strings, with its offset.
fn punctuation(text: &str, range: Range<usize>) -> impl Iterator<Item = (usize, u8)> {
    let bytes = &text.as_bytes()[..range.end];
    let mut at = range.start;
    std::iter::from_fn(move || {
        loop {
            let byte = *bytes.get(at)?;
            at += 1;
            match byte {
                b'[' | b']' | b'{' | b'}' | b',' | b':' => return Some((at - 1, byte)),
                b'"' => loop {
                    at += 1 + memchr::memchr2(b'"', b'\\', bytes.get(at..)?)?;
                    if bytes[at - 1] == b'"' {
                        break;
                    }
                    at += 1;
                },
                _ => {}
            }
        }
    })
}
