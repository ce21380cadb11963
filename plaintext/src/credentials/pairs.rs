//! Records that hold a name in one field and its value in another, in YAML, JSON, XML and the like.

use std::ops::Range;

use super::literals::{Literal, Role, holds_secret};
use super::names::{Sign, last_word};
use super::values::{JUDGED, is_expression, value_at, whole};
use super::{in_identifier, in_word, is_blank, run_end, runs};

/// The two fields must be within this many bytes of each other, which keeps the work linear.
const REACH: usize = 200;

/// The secret of the record that has `name` in its field `name` or `key`.
pub(super) fn paired(text: &str, name: Range<usize>, sign: Sign) -> Option<Range<usize>> {
    let (field, is_block) = naming_field(text, name.start)?;
    let after = run_end(text, name.end, |byte| b"\"'".contains(&byte));
    // The name must be the whole of its field.
    if text.as_bytes().get(after).is_some_and(|byte| !b" \t\r\n,<>}/".contains(byte)) {
        return None;
    }
    let (start, role) = value_after(text, after, is_block)
        .or_else(|| value_before(text, field))
        .map(|start| (start, Role::Default))
        // `<string name="password">…</string>` is as often a label.
        .or_else(|| text[after..].starts_with('>').then_some((after + 1, Role::Argument)))?;
    let is_secret = |value: &str| holds_secret(&text[name.clone()], sign, value, role);
    if let Some(literal) = Literal::at(text, start) {
        return is_secret(&text[literal.inside.clone()]).then(|| literal.whole(text));
    }
    let (value, is_quoted) = value_at(text, start, false, JUDGED);
    let written = &text[value.clone()];
    let rest = &text[value.end..text.floor_char_boundary(value.end + 8)];
    let is_sentence = !written.contains(char::is_numeric)
        && rest.strip_prefix(' ').is_some_and(|it| it.starts_with(char::is_alphabetic));
    // In a program, a word without quotes is a variable. In YAML, `!` and `*` start no text.
    let is_code = is_expression(written)
        || written.starts_with(['!', '*', '<'])
        || (rest.trim_start_matches(' ').starts_with([',', '}', ')', ';'])
            && !written.contains(char::is_numeric));
    ((is_quoted || !(is_code || is_sentence)) && is_secret(written))
        .then(|| whole(text, start, false, value))
}

/// Where the field starts that holds the name at `at`, and whether it opens a block of Terraform.
fn naming_field(text: &str, at: usize) -> Option<(usize, bool)> {
    let from = text.ceil_char_boundary(at.saturating_sub(96));
    let is_in = |c: char, others: &str| c.is_ascii() && (in_word(c as u8) || others.contains(c));
    // The name may be the end of a longer one, as in `db.password` and `Db:Password`.
    let before = text[from..at].trim_end_matches(|c| is_in(c, "./:"));
    let field = before.trim_end_matches([' ', '"', '\'', '\\', ':', '=', '>']);
    let start = field.trim_end_matches(|c| is_in(c, "")).len();
    let (word, between) = (&field[start..], &before[field.len()..]);
    let is_block = word == "variable" && between == " \"";
    let is_assigned = between.contains([':', '=', '>']) || word.starts_with("--");
    (is_block || (is_assigned && matches!(&*last_word(word), "name" | "key")))
        .then_some((from + start, is_block))
}

/// Where the value starts, if its field comes after `from` in the same record.
fn value_after(text: &str, from: usize, is_block: bool) -> Option<usize> {
    let near = &text[..text.floor_char_boundary(from + REACH)];
    let mut end = from;
    for word in runs(&near[from..], in_identifier) {
        let word = from + word.start..from + word.end;
        let between = &near[end..word.start];
        let is_next_item = between.split('\n').skip(1).any(|it| it.trim_start().starts_with('-'));
        if between.contains('}')
            || (between.contains('{') && !(is_block && end == from))
            || between.contains("/>")
            // Only its own closing tag and that of the value may follow an element's name.
            || (between.ends_with('<') && last_word(&near[word.clone()]) != "value")
            || (!is_block && between.matches('\n').count() > 1)
            || (is_next_item && !between.ends_with("--"))
        {
            return None;
        }
        end = word.end;
        let Some(start) = field_value(near, word.clone()) else { continue };
        match &*last_word(&near[word]) {
            "value" | "default" => return Some(start),
            "name" | "key" => return None,
            _ => {}
        }
    }
    None
}

/// Where the value starts, if its field is the one just before that at `field`.
fn value_before(text: &str, field: usize) -> Option<usize> {
    let from = text.ceil_char_boundary(field.saturating_sub(REACH));
    let at = from + ["value", "Value"].iter().filter_map(|it| text[from..field].rfind(it)).max()?;
    let start = field_value(&text[..field], at..at + "value".len())?;
    let (value, _) = value_at(&text[..field], start, false, JUDGED);
    let between = &text[value.end..field];
    let is_adjacent = between.bytes().all(|byte| b" \t\r\n,\"'\\".contains(&byte));
    (is_adjacent && between.matches('\n').count() < 2).then_some(start)
}

/// Where the value starts, if `word` is a field: `word: `, `"word": `, `word=`, `<word>`, `--word `.
fn field_value(text: &str, word: Range<usize>) -> Option<usize> {
    let at = run_end(text, run_end(text, word.end, |byte| b"\\\"'".contains(&byte)), is_blank);
    let before = &text[..word.start];
    let length = match text.as_bytes()[at..] {
        [b'=', b'>', ..] => 2,
        [b':' | b'=', ..] => 1,
        [b'>', ..] if before.ends_with('<') => 1,
        _ if before.ends_with("--") => 0,
        _ => return None,
    };
    Some(run_end(text, at + length, is_blank))
}
