//! The way from a name in source code to its value: past a type, brackets or accessors to the `=`.

use std::ops::Range;

use super::expressions::{fallback, literal_in, second_argument};
use super::literals::{Literal, Role};
use super::names::words;
use super::{in_identifier, is_blank, run_end, space_end};

/// The value must start within this many bytes of the name, which keeps the work linear.
const REACH: usize = 200;

/// The literal that source code gives to a name.
pub(super) struct Declared {
    pub(super) literal: Literal,
    pub(super) role: Role,
    /// What follows the name is a type or a call, and so not a value without quotes.
    pub(super) is_code: bool,
}

pub(super) fn declared(text: &str, name: Range<usize>, before: &str) -> Option<Declared> {
    let near = &text[..text.floor_char_boundary(name.end + REACH)];
    let found = |(literal, role), is_code| Declared { literal, role, is_code };
    if let Some((start, is_typed)) = value_start(near, name.end, before) {
        let value = literal_in(text, near, start)?;
        // On the line below `credentials:`, a literal may be the next key.
        let is_key = text[value.0.end..].starts_with(':');
        let is_call = text[start..value.0.inside.start].contains('(');
        return (!is_key).then(|| found(value, is_typed || is_call));
    }
    let value = fallback(text, near, name.end)
        .or_else(|| second_argument(text, near, name.clone()))
        .or_else(|| without_operator(text, near, name, before))?;
    Some(found(value, false))
}

/// Where the value starts of the name that ends at `from`, and whether a type stands between them.
fn value_start(text: &str, from: usize, before: &str) -> Option<(usize, bool)> {
    let name_end = run_end(text, from, |byte| b"\"']?!".contains(&byte));
    let at = run_end(text, name_end, is_blank);
    let type_end = match text.as_bytes()[at..] {
        [b'=', b'>', ..] | [b':', b'=', ..] => return Some((space_end(text, at + 2), false)),
        [b'=', ..] => return after_equals(text, at).map(|start| (start, false)),
        [b':', b':', ..] => return None,
        [b':', ..] => {
            let start = type_end(text, at + 1).and_then(|end| after_equals(text, end));
            return Some(start.map_or((space_end(text, at + 1), false), |start| (start, true)));
        }
        // `password[32] = `, and Go's `password []byte = `.
        [b'[', ..] => {
            let end = type_end(text, at)?;
            // A quoted index picks one entry, which has its own name.
            (!text[at..end].contains(['"', '\'', '$'])).then_some(end)?
        }
        [b'{', ..] if text[space_end(text, at + 1)..].starts_with("get") => {
            at + text[at..].find('}')? + 1
        }
        _ if at == from || name_end > from => return None,
        // With no colon, any word could follow a name. It must be declared, or the type be of text.
        _ => {
            let start = if text[at..].starts_with("As ") { at + 3 } else { at };
            let end = type_end(text, start)?;
            let written = text[start..end].to_ascii_lowercase();
            let is_text = ["string", "varchar"].iter().any(|it| written.contains(it));
            (is_text || matches!(before, "const" | "var")).then_some(end)?
        }
    };
    after_equals(text, type_end).map(|start| (start, true))
}

/// Where the value starts, if the next thing from `from` is an `=` that assigns.
fn after_equals(text: &str, from: usize) -> Option<usize> {
    let at = run_end(text, from, is_blank);
    let rest = text[at..].strip_prefix('=').filter(|rest| !rest.starts_with(['=', '~', '>']))?;
    // `TOKEN=` at the end of a line is empty, and `c2VjcmV0=` is padded.
    let is_spaced = text[..at].ends_with([' ', '\t']);
    let start = text.len() - rest.len();
    Some(if is_spaced { space_end(text, start) } else { run_end(text, start, is_blank) })
}

/// The end of a type such as `&'static str`, `Optional[str]`, `[]const u8` or `string | null`.
fn type_end(text: &str, from: usize) -> Option<usize> {
    const MODIFIERS: [&str; 6] = ["'static", "'a", "mut", "const", "|", "&"];
    let (start, mut depth) = (run_end(text, from, is_blank), 0_usize);
    for (at, &byte) in text.as_bytes().iter().enumerate().skip(start) {
        match byte {
            b'\n' => return None,
            b'<' | b'[' | b'(' => depth += 1,
            b'>' | b']' | b')' => depth = depth.checked_sub(1)?,
            _ if depth > 0 => {}
            b'=' => return (at > start).then_some(at),
            b' ' | b'\t' => {
                let goes_on = MODIFIERS.iter().any(|word| text[..at].ends_with(word))
                    || text[at + 1..].starts_with('|');
                if !goes_on {
                    return Some(at);
                }
            }
            b'\'' if text[..at].ends_with('&') => {}
            _ if in_identifier(byte) || b"&*.:?!|".contains(&byte) => {}
            _ => return None,
        }
    }
    None
}

/// The literal of `#define NAME "…"`, `storePassword "…"`, `name{"…"}` or `setPassword("…")`.
fn without_operator(
    text: &str,
    near: &str,
    name: Range<usize>,
    before: &str,
) -> Option<(Literal, Role)> {
    let at = run_end(near, name.end, is_blank);
    if at == name.end {
        near[at..].starts_with(['(', '{']).then_some(())?;
        let (literal, _) = literal_in(text, near, space_end(near, at + 1))?;
        let is_setter = |word| matches!(word, "set" | "with" | "password" | "api");
        let is_set =
            before == "string" || words(&text[name]).split(' ').next().is_some_and(is_setter);
        let is_alone = text[literal.end..].starts_with([')', '}']);
        return (is_set && is_alone).then_some((literal, Role::Argument));
    }
    if before == "define" {
        return literal_in(text, near, at);
    }
    let literal = Literal::at(text, at)?;
    let ends_line = matches!(text.as_bytes().get(literal.end), None | Some(b'\r' | b'\n' | b';'));
    (ends_line && !text[at..].starts_with('`')).then_some((literal, Role::Argument))
}
