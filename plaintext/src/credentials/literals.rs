//! String literals as programming languages write them, and whether one is a secret.

use std::ops::Range;

use super::names::{Sign, last_word, sign_of_name};
use super::values::{JUDGED, is_secret};
use super::{run_end, runs};

/// What may stand before the opening quote, in lower case.
const PREFIXES: [&str; 14] =
    ["", "b", "r", "br", "rb", "u", "u8", "l", "c", "f", "n", "@", "$", "*b"];
/// With a number after it, each names an encoding, an algorithm or a type.
#[rustfmt::skip]
const TERMS: [&str; 20] = [
    "utf", "latin", "cp", "iso", "base", "sha", "md", "aes", "rsa", "hs", "rs", "ed", "pkcs", "x",
    "v", "oauth", "int", "uint", "float", "ipv",
];
/// At the end of a name, each says only where the value is used.
const STAGES: [&str; 7] = ["prod", "production", "live", "staging", "dev", "test", "local"];
/// What a program has in place of a secret that is not set, or not to be shown.
const STAND_INS: [&str; 7] =
    ["password", "default", "value", "hidden", "masked", "missing", "filtered"];

/// What the code around a literal says about it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// It is the value of the name.
    Value,
    /// It is the value unless another is given, so it is not the name of a setting.
    Default,
    /// It may as well be a label, or what the secret is looked up by.
    Argument,
}

pub(super) struct Literal {
    /// What is between the quotes, up to [`JUDGED`] bytes.
    pub(super) inside: Range<usize>,
    /// Where the code goes on.
    pub(super) end: usize,
    /// The closing quotes.
    closer: Range<usize>,
    is_raw: bool,
}

impl Literal {
    /// The literal that starts at `start` and ends on its line: `"…"`, `b'…'`, `r#"…"#`, `"""…"""`.
    pub(super) fn at(text: &str, start: usize) -> Option<Self> {
        let near = &text[..text.floor_char_boundary(start + 8)];
        let hashes = run_end(near, start, |it| it.is_ascii_alphanumeric() || b"@$*".contains(&it));
        let open = run_end(near, hashes, |byte| byte == b'#');
        let quote = *text.as_bytes().get(open).filter(|byte| b"\"'`".contains(byte))?;
        let prefix = PREFIXES.iter().find(|it| it.eq_ignore_ascii_case(&text[start..hashes]))?;
        let is_triple = text.as_bytes()[open..].starts_with(&[quote; 3]);
        let closer = open..open + if is_triple { 3 } else { 1 };
        let is_raw = prefix.contains(['r', '@']) || open > hashes;
        let mut literal = Self { inside: closer.end..closer.end, end: 0, closer, is_raw };
        let limit = text.floor_char_boundary(literal.inside.start + JUDGED);
        let end = literal.end_within(&text[..limit]);
        let is_closed = text[end..].starts_with(&text[literal.closer.clone()]);
        literal.inside.end = end;
        literal.end = match is_closed {
            true => run_end(text, end + literal.closer.len(), |it| open > hashes && it == b'#'),
            false => end,
        };
        (is_closed || end - literal.inside.start > JUDGED - 8).then_some(literal)
    }

    /// All that is between the quotes, however long.
    pub(super) fn whole(&self, text: &str) -> Range<usize> {
        self.inside.start..self.end_within(text)
    }

    fn end_within(&self, text: &str) -> usize {
        let (bytes, mut at) = (text.as_bytes(), self.inside.start);
        while at < bytes.len() && !bytes[at..].starts_with(&bytes[self.closer.clone()]) {
            match bytes[at..] {
                [b'\r' | b'\n', ..] => break,
                [b'\\', b'\\' | b'"' | b'\'', ..] if !self.is_raw => at += 2,
                _ => at += 1,
            }
        }
        at
    }
}

/// Whether `value` is a secret, given its `name`. Programs keep labels, messages and the names of
/// settings under such names too, so this asks for more than `PASSWORD=…` does.
pub(super) fn holds_secret(name: &str, sign: Sign, value: &str, role: Role) -> bool {
    let kind = last_word(name);
    if sign != Sign::Strong {
        // `PASSWORD_PROD` holds a password, where `PASSWORD_FIELD` does not.
        let sign = if STAGES.contains(&&*kind) { Sign::Slight } else { sign };
        return role != Role::Argument && is_secret(value, true, sign);
    }
    let is_phrase = kind == "passphrase" && !value.starts_with(char::is_uppercase);
    let is_message = value.contains(char::is_whitespace) && !is_phrase;
    let is_template = (value.contains('{') && value.contains('}'))
        || ["%s", "\\(", "://"].iter().any(|mark| value.contains(mark));
    if is_message || is_template || !is_secret(value, true, sign) {
        return false;
    }
    // Lexers have tokens too, and `credentials` are often a file or a mode.
    if role == Role::Argument || matches!(&*kind, "token" | "credential" | "credentials") {
        return is_jumbled(value) || has_random_case(value);
    }
    is_jumbled(value) || !is_label(name, value, role)
}

/// Whether digits stand among the letters, as they do not in `utf8`, `sha256` or `oauth2_token`.
fn is_jumbled(value: &str) -> bool {
    let is_mixed = |piece: &str| {
        let numbers = Vec::from_iter(runs(piece, |byte| byte.is_ascii_digit()));
        let is_term =
            numbers.len() == 1 && TERMS.contains(&&*last_word(&piece[..numbers[0].start]));
        piece.len() >= 4 && !numbers.is_empty() && piece.contains(char::is_alphabetic) && !is_term
    };
    let is_file_or_host = value.rsplit_once('.').is_some_and(|(_, extension)| {
        (2..=4).contains(&extension.len()) && extension.bytes().all(|it| it.is_ascii_lowercase())
    });
    let is_short_key = value.len() >= 6 && value.split(['-', '_', '.', '/', ':']).any(is_mixed);
    !is_file_or_host
        && ((is_short_key && value.is_ascii() && !is_variable(value))
            || is_secret(value, true, Sign::Weak))
}

/// Whether `value` is written as the name of a variable of the environment is.
fn is_variable(value: &str) -> bool {
    value.contains('_') && !value.contains(char::is_lowercase)
}

/// Whether capitals start more often than the words of an identifier do.
fn has_random_case(value: &str) -> bool {
    value.len() >= 16
        && value.bytes().all(|byte| byte.is_ascii_alphabetic())
        && runs(value, |byte| byte.is_ascii_uppercase()).count() * 4 > value.len()
}

/// Whether `value` only says what `name` does, or names the place where the secret is kept.
fn is_label(name: &str, value: &str, role: Role) -> bool {
    let letters = |text: &str| {
        String::from_iter(text.chars().filter(|c| c.is_alphanumeric())).to_ascii_lowercase()
    };
    let is_name = value.bytes().all(|byte| byte.is_ascii_alphabetic() || b"_-.:/".contains(&byte));
    let is_compound = !value.bytes().skip(1).all(|byte| byte.is_ascii_lowercase());
    let is_setting = role == Role::Value && is_compound && sign_of_name(value, "").is_some();
    letters(name).contains(&letters(value))
        || STAND_INS.contains(&&*letters(value))
        || is_variable(value)
        || (is_name && (is_setting || value.contains(['.', '/', ':'])))
        // A word of another script is a translated label.
        || (!value.is_ascii() && !value.contains(|c: char| c.is_ascii_digit()))
}
