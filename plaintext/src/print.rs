use std::borrow::Cow;

/// `text` with every character that could command a terminal replaced. Line feeds and tabs stay.
pub fn printable(text: &str) -> Cow<'_, str> {
    let commands = |c: char| is_command(c) && c != '\n' && c != '\t';
    if !text.contains(commands) {
        return Cow::Borrowed(text);
    }
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    Cow::Owned(text.replace(commands, "\u{fffd}"))
}

/// `text` as one printable line: each run of line breaks and tabs becomes a space.
pub fn one_line(text: &str) -> Cow<'_, str> {
    let breaks = |c| {
        matches!(c, '\n' | '\r' | '\t' | '\u{b}' | '\u{c}' | '\u{85}' | '\u{2028}' | '\u{2029}')
    };
    if !text.contains(breaks) {
        return printable(text);
    }
    let parts: Vec<_> = text.split(breaks).map(str::trim).filter(|part| !part.is_empty()).collect();
    Cow::Owned(printable(&parts.join(" ")).into_owned())
}

/// `1 file`, `2 files`.
pub fn count(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The line, counted from 1, that holds the byte at `offset`.
pub fn line_of(text: &str, offset: usize) -> usize {
    1 + memchr::memchr_iter(b'\n', &text.as_bytes()[..offset.min(text.len())]).count()
}

/// Control characters, and the overrides that reorder what a reader sees.
fn is_command(c: char) -> bool {
    c.is_control() || matches!(c, '\u{202d}' | '\u{202e}')
}
