//! A character that would be misread where it stands is written as a numeric reference, such as
//! `&#44;`, which Markdown shows as the character itself.

use std::borrow::Cow;
use std::fmt::Write;

/// Appends `value`, escaping what is unsafe anywhere and whatever `is_special` picks by its offset.
pub(super) fn escape(out: &mut String, value: &str, is_special: impl Fn(usize, char) -> bool) {
    let mut written = 0;
    for (at, c) in value.char_indices() {
        let next = at + c.len_utf8();
        let is_unsafe = match c {
            '&' => value[next..].starts_with('#'),
            '<' => value[next..].starts_with('!'),
            '>' => value[..at].ends_with("--"),
            '\u{2028}' | '\u{2029}' | '\u{202d}' | '\u{202e}' => true,
            _ => c.is_control() || ((at == 0 || next == value.len()) && c.is_whitespace()),
        };
        if is_unsafe || is_special(at, c) {
            _ = write!(out, "{}&#{};", &value[written..at], u32::from(c));
            written = next;
        }
    }
    out.push_str(&value[written..]);
}

pub(super) fn unescape(text: &str) -> Cow<'_, str> {
    if memchr::memchr(b'&', text.as_bytes()).is_none() {
        return text.into();
    }
    let mut pieces = text.split("&#");
    let mut value = String::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let reference = piece
            .split_once(';')
            .and_then(|(number, rest)| Some((char::from_u32(number.parse().ok()?)?, rest)));
        match reference {
            Some((c, rest)) => _ = write!(value, "{c}{rest}"),
            None => value.extend(["&#", piece]),
        }
    }
    value.into()
}
