//! What all of the JSON files have in common.

use jiff::Timestamp;
use plaintext::{Text, json};
use serde_json::Value;

use crate::{Error, Options, Result};

/// Parses a file that must hold an object.
pub(crate) fn parse<'a>(text: &'a Text, options: &Options) -> Result<json::Document<'a>> {
    let document = json::Document::parse(text, options.limits())?;
    if !document.value().is_object() {
        let path = text.path().to_owned();
        return Err(Error::Shape { path, field: "the content", expected: "an object" });
    }
    Ok(document)
}

/// A time as we write it: ISO 8601 in UTC, to the second.
pub(crate) fn stamp(now: Timestamp) -> String {
    format!("{now:.0}")
}

/// A field's text, which is empty if it has none.
pub(crate) fn text_of(value: &Value) -> String {
    json::text(value).unwrap_or_default().into_owned()
}

/// Sixteen hex digits that identify `bytes`.
pub(crate) fn fingerprint(bytes: &[u8]) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(bytes))
}
