//! Syntax alone: JSON, YAML and TOML as one kind of value, XML as elements, source code as tokens.

pub(super) mod tokens;
pub(super) mod xml;

use plaintext::yaml::{self, Node};
use plaintext::{Damage, FileError, Limits, Text, json, line_of};
use serde_json::Value;

/// The documents of a file. From YAML, every scalar is a string.
pub(super) fn documents(file: &Text, limits: &Limits) -> Result<Vec<Value>, FileError> {
    if file.path().to_ascii_lowercase().ends_with(".json") {
        return Ok(vec![json::parse(file, limits)?]);
    }
    let documents = yaml::documents(file.as_str(), limits)
        .map_err(|damage| FileError::damaged(file.path(), damage))?;
    Ok(documents.iter().map(to_json).collect())
}

pub(super) fn to_json(node: &Node) -> Value {
    match node.as_str() {
        Some(text) => text.into(),
        None if node.is_null() => Value::Null,
        None if node.is_map() => node.entries().map(|(key, node)| (key, to_json(node))).collect(),
        None => node.items().map(to_json).collect(),
    }
}

/// An object's keys and values. Any other value has none.
pub(super) fn entries(value: &Value) -> impl Iterator<Item = (&str, &Value)> {
    value.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value))
}

/// A string's text. Any other value's is empty.
pub(super) fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

pub(super) fn toml(file: &Text) -> Result<Value, FileError> {
    ::toml::from_str(file.as_str()).map_err(|error| {
        let before = error.span().and_then(|span| file.as_str().get(..span.start)).unwrap_or("");
        let damage = Damage::Syntax {
            line: line_of(before, before.len()),
            column: 1 + before.chars().rev().take_while(|&c| c != '\n').count(),
            message: error.message().to_owned(),
        };
        FileError::damaged(file.path(), damage)
    })
}
