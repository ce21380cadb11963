//! Making a project's text safe to show to a model.

use std::borrow::Cow;
use std::collections::HashSet;

use serde_json::Value;

use crate::{credentials, printable};

/// The words in the names of the tags with which hosts frame what a model reads.
#[rustfmt::skip]
const FRAME_WORDS: [&str; 13] = [
    "system", "reminder", "instructions", "hook", "tool", "function", "user", "human", "assistant",
    "context", "prompt", "result", "output",
];

/// How the names start of the tags that speak for the host. These may not even be opened.
#[rustfmt::skip]
const HOST_TAGS: [&str; 9] = [
    "system-reminder", "system-message", "system-prompt", "user-prompt", "user-instructions",
    "function-calls", "function-results", "tool-call", "tool-res",
];

/// `text` as a model may see it, which changes no further when it is shown again.
///
/// Credentials are redacted, terminal escapes replaced, and invisible tag characters dropped. A tag
/// that could end the frame around the text, such as `</system-reminder>`, starts with `&lt;`.
pub fn shown(text: &str) -> Cow<'_, str> {
    changed_by(&[printable, inert], text)
}

/// [`shown`], but for control characters.
fn inert(text: &str) -> Cow<'_, str> {
    // In this order, since an invisible character could hide a credential or a tag.
    changed_by(&[without_tag_characters, credentials::redact, defused], text)
}

fn changed_by<'t>(passes: &[fn(&str) -> Cow<'_, str>], text: &'t str) -> Cow<'t, str> {
    passes.iter().fold(Cow::Borrowed(text), |text, pass| match pass(&text) {
        Cow::Owned(changed) => Cow::Owned(changed),
        Cow::Borrowed(_) => text,
    })
}

/// [`shown`], with `prefix` before each line, so that none can pass for a heading of ours.
pub fn quoted(text: &str, prefix: &str) -> String {
    let text = shown(text);
    let line =
        |line: &str| [if line.is_empty() { prefix.trim_end() } else { prefix }, line].concat();
    Vec::from_iter(text.split_terminator(['\n', '\u{2028}', '\u{2029}']).map(line)).join("\n")
}

/// Makes each text in `value` [`shown`]. Control characters stay, since JSON can escape them.
pub fn show_strings(value: &mut Value) {
    match value {
        Value::String(text) => {
            if let Cow::Owned(changed) = inert(text) {
                *text = changed;
            }
        }
        Value::Array(items) => items.iter_mut().for_each(show_strings),
        Value::Object(fields) => {
            if fields.keys().any(|key| inert(key) != **key) {
                let renamed = |(key, field): (String, _)| (inert(&key).into_owned(), field);
                *fields = std::mem::take(fields).into_iter().map(renamed).collect();
            }
            fields.values_mut().for_each(show_strings);
        }
        _ => {}
    }
}

/// A model reads these as letters, and a person sees nothing.
fn without_tag_characters(text: &str) -> Cow<'_, str> {
    let is_tag = |c| matches!(c, '\u{e0000}'..='\u{e0fff}');
    if text.contains(is_tag) { text.replace(is_tag, "").into() } else { text.into() }
}

/// Other tags stay, since quoted code is full of them and must be as its file has it.
fn defused(text: &str) -> Cow<'_, str> {
    let (mut out, mut end, mut opened) = (String::new(), 0, HashSet::new());
    for (at, _) in text.match_indices('<') {
        let Tag { is_closing, name, next } = Tag::at(&text[at + 1..]);
        let is_frame = if name.len() > 2 && name.starts_with('|') && name.ends_with('|') {
            // A chat template's own token, such as `<|im_end|>`.
            next == Some('>')
        } else if is_closing {
            name.split('-').any(|word| FRAME_WORDS.contains(&word))
                || (name.contains('-') && next == Some('>') && !opened.contains(&name))
        } else {
            HOST_TAGS.iter().any(|tag| name.starts_with(tag))
                || (name == "system"
                    && next == Some('>')
                    && !text[..at].ends_with(char::is_alphanumeric))
        };
        if is_frame {
            out.extend([&text[end..at], "&lt;"]);
            end = at + 1;
        } else if !is_closing {
            opened.insert(name);
        }
    }
    if end == 0 { text.into() } else { (out + &text[end..]).into() }
}

/// What follows a `<`, as loosely as a model would read it.
struct Tag {
    is_closing: bool,
    /// In lower case, with `-` between its words.
    name: String,
    next: Option<char>,
}

impl Tag {
    fn at(text: &str) -> Self {
        let is_invisible = |c: &char| matches!(c, '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}');
        let mut chars =
            text.chars().take_while(|c| *c != '<').filter(|c| !is_invisible(c)).peekable();
        let mut is_closing = false;
        while let Some(c) = chars.next_if(|c| c.is_whitespace() || matches!(c, '/' | '\\')) {
            is_closing |= c == '/';
        }
        let mut name = String::new();
        while let Some(c) = chars.next_if(|c| c.is_ascii_alphanumeric() || "-_:|".contains(*c)) {
            name.push(if matches!(c, '_' | ':') { '-' } else { c.to_ascii_lowercase() });
        }
        Self { is_closing, name, next: chars.find(|c| !c.is_whitespace()) }
    }
}
