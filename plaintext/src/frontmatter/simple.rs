//! Reads the YAML that nearly every note has without starting a parser, and declines all the rest.
//!
//! Without it, loading a real vault takes a quarter more time. A property test checks that it
//! agrees with the parser.

use super::Pairs;
use super::fields::Fields;
use crate::yaml::Value;

pub(super) fn read(text: &str, fields: &Fields<'_>) -> Option<Pairs> {
    if fields.has_strays {
        return None;
    }
    let mut pairs = Vec::with_capacity(fields.all.len());
    for field in &fields.all {
        let key = &text[field.start..field.value.start - 1];
        let is_word = |byte: u8| byte.is_ascii_alphanumeric() || b" -_".contains(&byte);
        if key.len() > 100 || !key.bytes().all(is_word) || key.eq_ignore_ascii_case("null") {
            return None;
        }
        let value = value(&text[field.value.clone()], field.line)?;
        pairs.push((field.key.into(), value.at(field.line)));
    }
    Some(pairs)
}

fn value(text: &str, line: usize) -> Option<Value> {
    if let Some((first, rest)) = text.split_once('\n') {
        let is_blank = first.bytes().all(|byte| b" \r".contains(&byte));
        return block_list(rest, line + 1).filter(|_| is_blank);
    }
    if !text.is_empty() && !text.starts_with(' ') {
        return None;
    }
    let text = text.trim_matches(' ');
    let Some(inner) = text.strip_prefix('[') else {
        return scalar(text);
    };
    let item = |item: &str| {
        let item = item.trim_matches(' ');
        let is_safe = !item.is_empty() && !item.bytes().any(|byte| b"[]{}:".contains(&byte));
        // A lone hyphen before `,` or `]` is an error in a flow list.
        Some(scalar(item).filter(|_| is_safe && !item.ends_with('-'))?.at(line))
    };
    match inner.strip_suffix(']')? {
        "" => Some(Value::List([].into())),
        items => items.split(',').map(item).collect::<Option<_>>().map(Value::List),
    }
}

fn block_list(text: &str, first_line: usize) -> Option<Value> {
    let marker = &text[..text.len() - text.trim_start_matches(' ').strip_prefix("- ")?.len()];
    let item = |(line, number): (&str, usize)| {
        Some(scalar(line.strip_prefix(marker)?.trim_matches(' '))?.at(number))
    };
    let items = text.lines().zip(first_line..).map(item);
    items.collect::<Option<_>>().map(Value::List)
}

fn scalar(text: &str) -> Option<Value> {
    let bytes = text.as_bytes();
    let is_odd = |c: char| c.is_control() || matches!(c, '\u{feff}' | '\u{fffe}' | '\u{ffff}');
    if !bytes.iter().all(|byte| (b' '..=b'~').contains(byte)) && text.contains(is_odd) {
        return None;
    }
    match bytes {
        [quote @ (b'"' | b'\''), inner @ .., end] if quote == end => {
            let is_literal = memchr::memchr2(*quote, b'\\', inner).is_none();
            is_literal.then(|| Value::Scalar(text[1..text.len() - 1].into()))
        }
        [first, ..] if b"-?:,[]{}#&*!|>'\"%@`".contains(first) => None,
        [.., b':'] => None,
        _ if bytes.array_windows().any(|pair| pair == b": " || pair == b" #") => None,
        _ => Some(Value::unquoted(text)),
    }
}
