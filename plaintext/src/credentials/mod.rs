//! Recognising credentials, so that none is copied into a file that will be committed.
//!
//! A credential gives itself away by its shape (`shapes`), by the name that it is assigned to
//! (`assignments`), or by the program that it is handed to (`commands`). Hashes, UUIDs and
//! identifiers have no such shape, so they pass on their own. In source code (`declarations`) and
//! in records (`pairs`), more stands between a name and its value than an operator.
//!
//! ```
//! use orienteer_plaintext::credentials::redact;
//!
//! assert_eq!(redact("export API_TOKEN=blue-mug-7"), "export API_TOKEN=[redacted]");
//! assert_eq!(redact("export API_TOKEN=$FROM_VAULT"), "export API_TOKEN=$FROM_VAULT");
//! ```

mod assignments;
mod commands;
mod cues;
mod declarations;
mod expressions;
mod literals;
mod names;
mod pairs;
mod public;
mod shapes;
mod sql;
mod values;

use std::borrow::Cow;
use std::ops::Range;

pub use shapes::is_folded_key;

use crate::{Warning, line_of};

/// What [`redact`] leaves in place of a credential.
pub const MARK: &str = "[redacted]";

/// Where the credentials in `text` are, in order and without overlap.
///
/// A range holds only the secret, not the name that it is assigned to or the address around it.
pub fn find(text: &str) -> Vec<Range<usize>> {
    let mut found = shapes::find(text);
    found.extend(assignments::find(text));
    found.extend(commands::find(text));
    found.sort_unstable_by_key(|range| range.start);
    found.dedup_by(|next, kept| {
        let overlaps = next.start <= kept.end;
        if overlaps {
            kept.end = kept.end.max(next.end);
        }
        overlaps
    });
    found
}

/// Whether `text` holds a credential.
pub fn contains(text: &str) -> bool {
    !find(text).is_empty()
}

/// `text` with [`MARK`] in place of each credential.
pub fn redact(text: &str) -> Cow<'_, str> {
    replace(text, MARK)
}

/// `text` with `with` in place of each credential.
pub fn replace<'a>(text: &'a str, with: &str) -> Cow<'a, str> {
    replace_with(text, |_| with)
}

/// `text` with what `with` gives for each credential in its place.
pub fn replace_with<'a, 'm>(text: &'a str, mut with: impl FnMut(&str) -> &'m str) -> Cow<'a, str> {
    let (mut out, mut end) = (String::new(), 0);
    for range in find(text) {
        out.extend([&text[end..range.start], with(&text[range.clone()])]);
        end = range.end;
    }
    if end == 0 { Cow::Borrowed(text) } else { Cow::Owned(out + &text[end..]) }
}

/// A `credential` warning for the first one in a file. It does not quote it.
pub fn report(path: &str, text: &str) -> Option<Warning> {
    let first = find(text).into_iter().next()?;
    let message = "holds what looks like a credential; \
        remove it, and revoke it if it was ever committed";
    Some(Warning::new("credential", path, message).at_line(line_of(text, first.start)))
}

/// Where the run of bytes that starts at `from` and that `accept` takes ends.
fn run_end(text: &str, from: usize, accept: impl Fn(u8) -> bool) -> usize {
    from + text.as_bytes()[from..].iter().take_while(|&&byte| accept(byte)).count()
}

/// Each longest run of the bytes that `accept` takes, which must all be ASCII.
fn runs(text: &str, accept: impl Fn(u8) -> bool) -> impl Iterator<Item = Range<usize>> {
    let mut end = 0;
    std::iter::from_fn(move || {
        let start = run_end(text, end, |byte| !accept(byte));
        end = run_end(text, start, &accept);
        (start < end).then_some(start..end)
    })
}

fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

/// Where the white space at `from` ends, line breaks included.
fn space_end(text: &str, from: usize) -> usize {
    run_end(text, from, |byte| byte.is_ascii_whitespace())
}

fn in_identifier(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_'
}

/// Markdown may write an underscore as `\_`, so a backslash does not end a word.
fn in_word(byte: u8) -> bool {
    static IN_WORD: [bool; 256] = alphanumeric_or(b"_-\\");
    IN_WORD[usize::from(byte)]
}

/// A table of bytes. Comparisons would branch on every byte of every text.
const fn alphanumeric_or(mut others: &[u8]) -> [bool; 256] {
    let (mut table, mut byte) = ([false; 256], 0_u8);
    while byte < 128 {
        table[byte as usize] = byte.is_ascii_alphanumeric();
        byte += 1;
    }
    while let [byte, rest @ ..] = others {
        (table[*byte as usize], others) = (true, rest);
    }
    table
}

/// Whether `value` only shows where a secret goes: `$TOKEN`, `<key>`, `xxxx`, `your-key`.
fn is_placeholder(value: &str) -> bool {
    let lower = value.trim_start_matches('\\').to_ascii_lowercase();
    let is_variable = |name: &str| {
        name.starts_with(['{', '('])
            || (!name.starts_with(|c: char| c.is_ascii_digit()) && name.bytes().all(in_word))
    };
    lower.starts_with(['<', '{', '['])
        || lower.strip_prefix('$').is_some_and(is_variable)
        || (lower.starts_with('%') && (lower.ends_with('%') || lower.len() == 2))
        || ["your", "#{", "&lt;"].iter().any(|start| lower.starts_with(start))
        || lower.ends_with("...")
        || lower.ends_with('…')
        || lower.chars().all(|c| "x*•-_.\\".contains(c))
}
