//! The literal that an expression comes to: inside calls that only wrap it, or as a default.
//!
//! `near` is `text` cut off where the search for the start of a literal gives up.

use std::ops::Range;

use super::literals::{Literal, Role};
use super::names::words;
use super::{in_identifier, in_word, run_end, space_end};

/// A call whose name has only these words gives its argument another type.
#[rustfmt::skip]
const WRAPPERS: [&str; 27] = [
    "string", "str", "from", "new", "some", "ok", "optional", "of", "byte", "bytes", "bytearray",
    "buffer", "std", "cow", "borrowed", "box", "arc", "secret", "text", "field", "default",
    "encoding", "utf", "ascii", "get", "lazy", "lock",
];
/// A call with one of these words in its name is told where the value is.
#[rustfmt::skip]
const READERS: [&str; 21] = [
    "get", "getenv", "getattr", "env", "environ", "var", "fetch", "read", "load", "lookup", "find",
    "config", "setting", "property", "open", "require", "header", "param", "parse", "expect", "pop",
];
/// A call with one of these words takes a name and then its value, or its default.
#[rustfmt::skip]
const PAIRING: [&str; 17] = [
    "get", "getenv", "getattr", "env", "fetch", "config", "setting", "property", "define", "set",
    "setenv", "setdefault", "put", "putenv", "insert", "add", "default",
];
/// What stands between a value that may be missing and its default.
#[rustfmt::skip]
const FALLBACKS: [&str; 12] = [
    "||=", "??=", "?=", "||", "??", "?:", "or ", ".unwrap_or(", ".unwrap_or_else(||",
    ".unwrap_or_else(|_|", ".orElse(", ".getOrElse(",
];

/// The literal that the expression at `start` comes to.
pub(super) fn literal_in(text: &str, near: &str, mut start: usize) -> Option<(Literal, Role)> {
    let mut role = Role::Value;
    loop {
        let rest = near.get(start..)?;
        if let Some(literal) = Literal::at(text, start) {
            // In `"prefix" + id`, the literal is only a part of the value.
            let is_part = [" +", " . ", " %"].iter().any(|it| text[literal.end..].starts_with(it));
            return Some((literal, if is_part { Role::Argument } else { role }));
        }
        let lead = ["new ", "await ", "[]", "&", "|| ", "default=", "default: ", "default = "];
        // A backslash continues the line.
        if rest.starts_with("\\\n") || rest.starts_with("\\\r\n") {
            start = space_end(near, start + 1);
            continue;
        }
        if let Some(word) = lead.iter().find(|word| rest.starts_with(**word)) {
            start += word.len();
            continue;
        }
        let end = run_end(near, start, |byte| in_identifier(byte) || b".:!$->".contains(&byte));
        let callee = &near[start..end];
        match near.as_bytes().get(end)? {
            // A chain goes on, as in `string().default("…")`.
            b'(' if near[end..].starts_with("().") => {
                start = end + 2;
                continue;
            }
            b'(' if is_accessor(callee) => {
                let key = Literal::at(text, space_end(near, end + 1))?;
                return after_key(text, near, callee, key.end)
                    .or_else(|| fallback(text, near, key.end));
            }
            b'(' if words(callee).split_whitespace().all(|word| WRAPPERS.contains(&word)) => {}
            b'(' => role = Role::Argument,
            b'[' if end > start => return fallback(text, near, Literal::at(text, end + 1)?.end),
            _ => return (end > start).then(|| fallback(text, near, end))?,
        }
        start = space_end(near, end + 1);
    }
}

/// Whether a call of `callee` is told where a value is, as `os.getenv` is and `getBytes` is not.
fn is_accessor(callee: &str) -> bool {
    let words = words(callee);
    !words.ends_with(" bytes") && words.split_whitespace().any(|word| READERS.contains(&word))
}

/// The default of the variable or look-up that ends at `from`, less its closing brackets.
pub(super) fn fallback(text: &str, near: &str, from: usize) -> Option<(Literal, Role)> {
    near.get(from..)?;
    let at = space_end(near, run_end(near, from, |byte| b"\"')]".contains(&byte)));
    // Ruby's `fetch("NAME") { "…" }`.
    let block = (near[..at].ends_with("\") ") || near[..at].ends_with("') ")).then_some("{ ");
    let operator = FALLBACKS.into_iter().chain(block).find(|it| near[at..].starts_with(it))?;
    let start = space_end(near, at + operator.len());
    let (literal, role) = literal_in(text, near, start).map(as_default)?;
    // A sentence may offer a choice of names: `"api_key" or "key_path"`.
    let may_be_prose = operator == "or " && !near[from..at].contains([')', ']']);
    Some((literal, if may_be_prose { Role::Argument } else { role }))
}

/// The value in `define("NAME", "…")` or `getenv("NAME", "…")`.
pub(super) fn second_argument(
    text: &str,
    near: &str,
    name: Range<usize>,
) -> Option<(Literal, Role)> {
    near[name.end..].starts_with(['"', '\'']).then_some(())?;
    let before = &text[text.ceil_char_boundary(name.start.saturating_sub(128))..name.start];
    let is_in_name = |c: char| c.is_ascii() && (in_word(c as u8) || ".:".contains(c));
    let call = before.trim_end_matches(is_in_name).strip_suffix(['"', '\''])?;
    let callee = call.trim_end().strip_suffix('(')?.rsplit(|c| !is_in_name(c)).next()?;
    after_key(text, near, callee, name.end + 1)
}

/// The argument after the one that ends at `from`, if `callee` takes a name and its value.
fn after_key(text: &str, near: &str, callee: &str, from: usize) -> Option<(Literal, Role)> {
    near.get(from..)?.strip_prefix(',')?;
    let is_paired = words(callee).split_whitespace().any(|word| PAIRING.contains(&word));
    is_paired.then(|| literal_in(text, near, space_end(near, from + 1)))?.map(as_default)
}

fn as_default((literal, role): (Literal, Role)) -> (Literal, Role) {
    (literal, if role == Role::Value { Role::Default } else { role })
}
