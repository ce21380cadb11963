//! JSON files that people and other tools also edit.
//!
//! The lenient accessors take a [`Value`], and indexing one with a missing key gives null:
//! `json::list(&value["repos"])` is empty whether the key is absent, `null` or `[]`.
//!
//! The editor is our own, because jsonc-parser reflows a one-line container around an insertion and
//! refuses half a surrogate pair.

mod align;
mod rewrite;
mod spans;
mod surrogates;
#[cfg(test)]
mod tests;

use std::borrow::Cow;
use std::ops::Range;

use serde_json::Value;

use crate::{Damage, FileError, Limits, Text};
pub use surrogates::mend_surrogates;

/// A parsed file that can be changed without touching the bytes of what stays the same.
#[derive(Clone, Debug)]
pub struct Document<'a> {
    text: &'a str,
    value: Value,
}

impl<'a> Document<'a> {
    /// Parses a file, or says what is wrong with it.
    ///
    /// A key that occurs twice in one object is a syntax error: one of its values would be hidden.
    pub fn parse(file: &'a Text, limits: &Limits) -> Result<Self, FileError> {
        let (value, members) = parse_counting(file, limits)?;
        let text = file.as_str();
        if members != count_members(&value)
            && let Some(key) = spans::repeated_key(text, spans::root(text))
        {
            let message = format!("the key {} occurs twice; keep one", &text[key.clone()]);
            let line_start = text[..key.start].rfind('\n').map_or(0, |at| at + 1);
            let damage = Damage::Syntax {
                line: crate::line_of(text, key.start),
                column: 1 + text[line_start..key.start].chars().count(),
                message,
            };
            return Err(FileError::damaged(file.path(), damage));
        }
        Ok(Self { text, value })
    }

    /// The content.
    pub fn value(&self) -> &Value {
        &self.value
    }

    /// The same as [`value`](Self::value), owned.
    pub fn into_value(self) -> Value {
        self.value
    }

    /// The edits, for [`Text::splice`], that make the file hold `new`.
    ///
    /// What is unchanged keeps its bytes, and old keys their order. A new key follows the key that
    /// it follows in `new`. New text is laid out like its neighbours.
    pub fn rewrite(&self, new: &Value) -> Vec<(Range<usize>, String)> {
        rewrite::edits(self.text, &self.value, new)
    }

    /// The source text of each item of the list under the top-level `key`.
    pub fn item_texts(&self, key: &str) -> Vec<&'a str> {
        let position = self.value.as_object().and_then(|object| {
            object.iter().position(|(name, value)| name == key && value.is_array())
        });
        position.map_or_else(Vec::new, |position| {
            let list = spans::children(self.text, spans::root(self.text)).swap_remove(position);
            let items = spans::children(self.text, list.value).into_iter();
            items.map(|item| &self.text[item.value]).collect()
        })
    }
}

/// Parses a file that we never write. Of a repeated key the last value counts, as in JavaScript.
pub fn parse(file: &Text, limits: &Limits) -> Result<Value, FileError> {
    parse_counting(file, limits).map(|(value, _)| value)
}

/// The text of a new file: indented by two spaces, with a final line end.
pub fn pretty(value: &Value) -> String {
    format!("{value:#}\n")
}

/// A string, or a number or boolean as text.
pub fn text(value: &Value) -> Option<Cow<'_, str>> {
    match value {
        Value::String(text) => Some(Cow::Borrowed(text)),
        Value::Number(_) | Value::Bool(_) => Some(Cow::Owned(value.to_string())),
        _ => None,
    }
}

/// A finite number, which may be in a string.
pub fn number(value: &Value) -> Option<f64> {
    let parsed = || value.as_str()?.trim().parse().ok();
    value.as_f64().or_else(parsed).filter(|n| n.is_finite())
}

/// A whole number, which may be in a string or written like `4.0`.
pub fn integer(value: &Value) -> Option<i64> {
    let exact = |n: &f64| n.fract() == 0.0 && n.abs() < 2f64.powi(53);
    value.as_i64().or_else(|| number(value).filter(exact).map(|n| n as i64))
}

/// The items of a list. Null holds none, and any other value is a list of itself.
pub fn list(value: &Value) -> &[Value] {
    match value {
        Value::Array(items) => items,
        Value::Null => &[],
        _ => std::slice::from_ref(value),
    }
}

/// The items of a [`list`] that are [`text`] and not blank.
pub fn strings(value: &Value) -> impl Iterator<Item = Cow<'_, str>> {
    let texts = list(value).iter().filter_map(text);
    texts.filter(|text| !text.trim().is_empty())
}

/// The value, and the number of object members in its text.
fn parse_counting(file: &Text, limits: &Limits) -> Result<(Value, usize), FileError> {
    let damaged = |damage| FileError::damaged(file.path(), damage);
    let text = &*mend_surrogates(file.as_str());
    if text.trim().is_empty() {
        return Err(damaged(Damage::Empty));
    }
    let (depth, members) = spans::measure(text);
    let error = match serde_json::from_str(text) {
        Ok(_) if depth > limits.depth => return Err(damaged(Damage::TooDeep)),
        Ok(value) => return Ok((value, members)),
        Err(error) => error,
    };
    file.refuse_conflict_markers()?;
    // A file cut inside a string may have been given a final line end since.
    let ends_early = |text| serde_json::from_str::<Value>(text).is_err_and(|error| error.is_eof());
    let message = error.to_string();
    Err(damaged(if message.starts_with("recursion limit") {
        Damage::TooDeep
    } else if error.is_eof() || ends_early(text.trim_end()) {
        Damage::CutShort
    } else {
        let cause = message.rsplit_once(" at line ").map(|(cause, _)| cause);
        Damage::Syntax {
            line: error.line(),
            column: error.column().max(1),
            message: cause.unwrap_or(&message).to_owned(),
        }
    }))
}

fn count_members(value: &Value) -> usize {
    match value {
        Value::Array(items) => items.iter().map(count_members).sum(),
        Value::Object(object) => object.len() + object.values().map(count_members).sum::<usize>(),
        _ => 0,
    }
}
