//! A client's settings file, in JSON, JSON with comments or TOML.

use anyhow::{Context, Result};
use plaintext::{Changes, Limits, Source, Text, json};
use serde_json::{Value, json};

use super::{jsonc, toml};

pub(super) struct ConfigFile {
    /// The content, for the caller to change.
    pub(super) value: Value,
    old_value: Value,
    text: Text,
    exists: bool,
}

impl ConfigFile {
    pub(super) fn read(source: &dyn Source, path: &str, allows_comments: bool) -> Result<Self> {
        let limits = Limits::default();
        let text = Text::read(source, path, limits.note_bytes, &mut Vec::new())?;
        let value = match &text {
            None => json!({}),
            Some(text) if is_toml(path) => toml::parse(text)?,
            Some(text) if allows_comments => jsonc::parse(text)?,
            Some(text) => json::Document::parse(text, &limits)?.into_value(),
        };
        let exists = text.is_some();
        let text = text.map_or_else(|| Text::decode(path, "", &mut Vec::new()), Ok)?;
        Ok(Self { old_value: value.clone(), value, text, exists })
    }

    /// Plans the write of what has changed in `value`, keeping every other byte. A file that is left
    /// with nothing is removed, unless it `is_kept`.
    pub(super) fn save(self, is_kept: bool, changes: &mut Changes) -> Result<()> {
        let Self { value, old_value, text, exists } = self;
        if value == old_value {
            return Ok(());
        }
        let edits = match is_toml(text.path()) {
            true => toml::edits(text.as_str(), &old_value, &value),
            false => jsonc::edits(&text, &value),
        };
        let edits = edits.with_context(|| format!("{} was left as it is", text.path()))?;
        let bytes = text.splice(edits)?;
        match !is_kept && matches!(bytes.trim_ascii(), b"" | b"{}") {
            true => changes.remove(text.path(), text.bytes()),
            false => changes.write(text.path(), exists.then(|| text.bytes()), bytes),
        }
        Ok(())
    }
}

fn is_toml(path: &str) -> bool {
    path.ends_with(".toml")
}
