//! Where git's patterns differ from those of `globset`.

use std::borrow::Cow;

/// The POSIX classes that git knows inside brackets. None matches `/`.
const CLASSES: [(&str, &str); 12] = [
    ("[:alnum:]", "a-zA-Z0-9"),
    ("[:alpha:]", "a-zA-Z"),
    ("[:blank:]", " \t"),
    ("[:cntrl:]", "\u{1}-\u{1f}\u{7f}"),
    ("[:digit:]", "0-9"),
    ("[:graph:]", "\"-.!0-~"),
    ("[:lower:]", "a-z"),
    ("[:print:]", " -.0-~"),
    ("[:punct:]", "\"-.!:-@[-`{-~"),
    ("[:space:]", " \t-\r"),
    ("[:upper:]", "A-Z"),
    ("[:xdigit:]", "0-9a-fA-F"),
];

/// The glob that matches what git's `pattern` does: to git, braces are plain characters.
pub(crate) fn as_glob(pattern: &str) -> Cow<'_, str> {
    if !pattern.contains(['{', '}']) && !pattern.contains("[:") {
        return Cow::Borrowed(pattern);
    }
    let (mut glob, mut rest, mut in_brackets) = (String::new(), pattern, false);
    while let Some(c) = rest.chars().next() {
        let class = CLASSES.iter().find(|(name, _)| in_brackets && rest.starts_with(name));
        if let Some((name, members)) = class {
            glob.push_str(members);
            rest = &rest[name.len()..];
            continue;
        }
        let mut length = c.len_utf8();
        match c {
            '\\' => length += rest[1..].chars().next().map_or(0, char::len_utf8),
            '[' | ']' => in_brackets = c == '[',
            '{' | '}' if !in_brackets => glob.push('\\'),
            _ => {}
        }
        glob.push_str(&rest[..length]);
        rest = &rest[length..];
    }
    Cow::Owned(glob)
}
