//! Where a value ends, and whether it could be a secret.

use std::ops::Range;

use super::names::Sign;
use super::{in_word, is_placeholder, runs};

/// What a manual or a type declaration writes where the value would be.
#[rustfmt::skip]
const NOT_VALUES: [&str; 29] = [
    "true", "false", "null", "none", "undefined", "string", "number", "boolean", "bytes", "text",
    "required", "optional", "empty", "unset", "await", "include", "bearer", "basic", "read",
    "write", "redacted", "same-origin", "unchanged", "rotated", "expired", "unknown",
    "&mut", "*mut", "*const",
];
/// A value is judged by this many bytes, which keeps the work linear.
pub(super) const JUDGED: usize = 256;

/// Whether `value` is more than a placeholder, a path or a piece of code.
pub(super) fn is_value(value: &str, is_quoted: bool) -> bool {
    is_secret(value, is_quoted, Sign::Strong)
}

/// The value that starts at `start`, less its quotes, and whether it had any.
pub(super) fn value_at(
    text: &str,
    start: usize,
    in_address: bool,
    longest: usize,
) -> (Range<usize>, bool) {
    let rest = &text[start..text.floor_char_boundary(start + longest)];
    let opened = rest.strip_prefix('\\').unwrap_or(rest);
    if let Some(quote) = opened.chars().next().filter(|c| "\"'`".contains(*c)) {
        let start = start + rest.len() - opened.len() + 1;
        let inside = opened[1..].split([quote, '\n']).next().unwrap_or_default();
        return (start..start + inside.trim_end_matches(['\\', '\r']).len(), true);
    }
    let ends =
        |c: char| c.is_whitespace() || "\"'`;|".contains(c) || (in_address && "&/#)".contains(c));
    let value = rest.split(ends).next().unwrap_or_default();
    let value = value.split("</").next().unwrap_or_default();
    let is_elided = value.ends_with("...");
    let trimmed = value.trim_end_matches(['.', ',', ')', ']', '}', '*', '\\', ':']);
    (start..start + if is_elided { value.len() } else { trimmed.len() }, false)
}

/// All of the `judged` value that starts at `start`, which may have been cut at [`JUDGED`] bytes.
pub(super) fn whole(
    text: &str,
    start: usize,
    in_address: bool,
    judged: Range<usize>,
) -> Range<usize> {
    if judged.len() < JUDGED - 8 { judged } else { value_at(text, start, in_address, text.len()).0 }
}

pub(super) fn is_secret(value: &str, is_quoted: bool, sign: Sign) -> bool {
    let has = |class: fn(&u8) -> bool| value.as_bytes().iter().any(class);
    let is_code = !is_quoted && is_expression(value);
    let is_message = value.ends_with('.') && value.split(' ').count() > 3;
    let is_place = ["./", "../", "~/", "http://", "https://"].iter().any(|p| value.starts_with(p))
        || (value.starts_with('/') && !value.contains(char::is_uppercase));
    if value.len() < 4
        || is_code
        || is_message
        || is_place
        || is_placeholder(value)
        || value.starts_with(char::is_whitespace)
        || NOT_VALUES.iter().any(|word| word.eq_ignore_ascii_case(value))
        || value.starts_with("Bearer ")
    {
        return false;
    }
    let is_mixed = has(u8::is_ascii_digit) && has(u8::is_ascii_alphabetic) && value.is_ascii();
    match sign {
        Sign::Strong => true,
        Sign::Fair => {
            let has_symbol = value.trim_end_matches(['!', '?']).contains(['!', '@', '#', '$', '%']);
            let is_long = value.len() >= 20 && value.bytes().all(|b| b.is_ascii_alphanumeric());
            let is_measure = value.starts_with(|c: char| c.is_ascii_digit()) && value.len() < 10;
            let is_term = value.len() < 7 || value.ends_with("-encoded") || value.contains(' ');
            ((is_mixed && !is_measure) || has_symbol || is_long) && !is_term
        }
        Sign::Slight => {
            // `cart_v2`, `SHOP-124` and `id_ed25519` are names.
            let is_jumbled = |piece: &str| {
                piece.len() >= 4
                    && piece.contains(char::is_numeric)
                    && piece.contains(char::is_alphabetic)
            };
            let is_short_key = value.len() >= 6
                && value.bytes().all(in_word)
                && !value.starts_with("id_")
                && value.split(['-', '_']).any(is_jumbled);
            is_short_key || is_secret(value, is_quoted, Sign::Weak)
        }
        Sign::Weak => {
            let in_key = |byte: u8| in_word(byte) || b"+/=.".contains(&byte);
            let is_opaque = |piece: &str| {
                let is_hex = piece.bytes().all(|byte| byte.is_ascii_hexdigit());
                piece.len() >= 12
                    && (is_hex || runs(piece, |byte| byte.is_ascii_digit()).count() > 2)
            };
            is_mixed
                && value.len() >= 16
                && value.bytes().all(in_key)
                && value.split(['-', '_', '.', '/']).any(is_opaque)
        }
    }
}

/// Whether `value` is a call, an index or a path of names: `read(`, `vec![`, `$config[`, `Env::TOKEN`.
pub(super) fn is_expression(value: &str) -> bool {
    let is_name = |name: &str| name.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'_');
    // A password may have a bracket after its digits, but hardly a dot too, or in snake case.
    let is_snake_case =
        |name: &str| name.len() > 8 && name.contains('_') && !name.contains(char::is_uppercase);
    let is_member = |name: &str| {
        !name.starts_with(|c: char| c.is_ascii_digit())
            && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    };
    let value = value.trim_start_matches(['$', '&', '!']).replace("->", ".").replace("::", ".");
    let callee = value.split_once(['(', '[', '<', '{']).map(|(callee, _)| callee);
    match callee.map(|callee| callee.strip_suffix('!').unwrap_or(callee)) {
        Some(path) if path.contains('.') || is_snake_case(path) => path.split('.').all(is_member),
        Some(name) => is_name(name),
        None => value.contains('.') && value.split('.').all(is_name),
    }
}
