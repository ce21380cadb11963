//! A YAML block cut into its top-level fields by layout alone, whether or not it is valid.

use std::ops::Range;

use super::block::{Block, split_key};

pub(super) struct Fields<'a> {
    pub(super) all: Vec<Field<'a>>,
    /// What stands before each key.
    pub(super) indent: &'a str,
    /// Whether some line belongs to no field.
    pub(super) has_strays: bool,
}

pub(super) struct Field<'a> {
    /// As written, with any quotes.
    pub(super) key: &'a str,
    pub(super) line: usize,
    /// The offset of the key's line.
    pub(super) start: usize,
    /// From after the colon to the end of the value's last line.
    pub(super) value: Range<usize>,
}

impl<'a> Fields<'a> {
    pub(super) fn split(text: &'a str, block: &Block) -> Self {
        let mut fields = Self { all: Vec::with_capacity(8), indent: "", has_strays: false };
        for line in block.lines(text) {
            let content = line.text.trim_start_matches([' ', '\t']);
            let indent = &line.text[..line.text.len() - content.len()];
            if content.is_empty() || content.starts_with('#') {
                continue;
            }
            let is_nested = !fields.all.is_empty() && indent.len() > fields.indent.len();
            if let Some((key, value)) = (!is_nested).then(|| split_key(content)).flatten() {
                fields.has_strays |= !indent.is_empty();
                fields.indent = indent;
                fields.all.push(Field {
                    key,
                    line: line.number,
                    start: line.start,
                    value: line.end() - value.len()..line.end(),
                });
                continue;
            }
            match fields.all.last_mut() {
                Some(field) if is_nested || content.starts_with(['-', ']', '}']) => {
                    field.value.end = line.end();
                }
                _ => fields.has_strays = true,
            }
        }
        fields
    }
}

/// `line` up to its comment. A `#` inside quotes, or in the middle of a word, starts none.
pub(super) fn before_comment(line: &str) -> &str {
    let mut quote = None;
    // The last character outside quotes that is not a space.
    let mut last = ',';
    let mut chars = line.char_indices().peekable();
    while let Some((at, c)) = chars.next() {
        match (quote, c) {
            (Some('"'), '\\') => drop(chars.next()),
            (Some('\''), '\'') if chars.next_if(|(_, next)| *next == '\'').is_some() => {}
            (Some(open), _) if c == open => quote = None,
            (Some(_), _) | (None, ' ' | '\t') => {}
            (None, '#') if line[..at].ends_with([' ', '\t']) => return line[..at].trim_ascii_end(),
            (None, _) => {
                let opens_item = last == '[' || (last == ',' && starts_item(&line[..at]));
                quote = Some(c).filter(|c| opens_item && matches!(c, '"' | '\''));
                last = c;
            }
        }
    }
    line.trim_ascii_end()
}

/// Whether a value begins after `before`, which is blank or ends in a comma.
fn starts_item(before: &str) -> bool {
    matches!(before.trim_start().chars().next(), None | Some('['))
}
