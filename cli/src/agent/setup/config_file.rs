//! A client's settings file, in JSON, JSON with comments or TOML, to which entries are only added.

use std::ops::Range;

use anyhow::{Context, Result, anyhow, ensure};
use plaintext::{Changes, Limits, Source, Text, json};
use serde_json::{Value, json};
use toml::de::DeTable;

use super::jsonc;

pub(super) type Edit = (Range<usize>, String);

pub(super) struct ConfigFile {
    /// The content, for the caller to add to.
    pub(super) value: Value,
    old_value: Value,
    path: String,
    /// `None` if there is no such file.
    text: Option<Text>,
}

impl ConfigFile {
    pub(super) fn read(source: &dyn Source, path: &str, allows_comments: bool) -> Result<Self> {
        let limits = Limits::default();
        let text = Text::read(source, path, limits.note_bytes, &mut Vec::new())?;
        let value = match &text {
            None => json!({}),
            Some(text) if is_toml(path) => {
                text.refuse_conflict_markers()?;
                toml::from_str(text.as_str()).map_err(|error| {
                    let at = error.span().map_or(0, |span| span.start);
                    let line = plaintext::line_of(text.as_str(), at);
                    anyhow!("{path} is not valid at line {line}: {}", error.message())
                })?
            }
            Some(text) if allows_comments => jsonc::parse(text)?,
            Some(text) => json::Document::parse(text, &limits)?.into_value(),
        };
        Ok(Self { old_value: value.clone(), value, path: path.to_owned(), text })
    }

    /// Plans the write of what was added to `value`, keeping every other byte.
    pub(super) fn save(self, changes: &mut Changes) -> Result<()> {
        let Self { value, old_value, path, text } = self;
        match (text, is_toml(&path)) {
            _ if value == old_value => {}
            (None, false) => changes.write(path, None, json::pretty(&value)),
            (None, true) => changes.write(path, None, toml_edit("", &old_value, &value)?.1),
            (Some(text), false) => changes.edit(&text, jsonc::edits(&text, &value)?)?,
            (Some(text), true) => {
                let edit = toml_edit(text.as_str(), &old_value, &value)
                    .with_context(|| format!("{path} was left as it is"))?;
                changes.edit(&text, [edit])?;
            }
        }
        Ok(())
    }
}

fn is_toml(path: &str) -> bool {
    path.ends_with(".toml")
}

/// The insertion of the one table, `[key.name]`, that `new` has and `old` lacks. Its values are
/// strings or lists of them, which JSON and TOML write alike.
fn toml_edit(text: &str, old: &Value, new: &Value) -> Result<Edit> {
    let (key, name, table) = members(new)
        .flat_map(|(key, tables)| members(tables).map(move |(name, table)| (key, name, table)))
        .find(|(key, name, _)| old[key.as_str()].get(name.as_str()).is_none())
        .context("there is no table to add")?;
    let fields = Vec::from_iter(members(table).map(|(field, value)| format!("{field} = {value}")));

    // A table written as `key = { … }` is closed to headers, so the entry goes inside it.
    let document = DeTable::parse(text)?;
    let parent = document.get_ref().iter().find(|(found, _)| found.get_ref() == key.as_str());
    let brace =
        parent.map(|(_, table)| table.span().start).filter(|&at| text[at..].starts_with('{'));
    let (at, added) = match brace {
        Some(brace) => {
            let comma = if members(&old[key.as_str()]).next().is_some() { "," } else { " " };
            (brace + 1, format!(" {name} = {{ {} }}{comma}", fields.join(", ")))
        }
        None => {
            let gap = match text {
                "" => "",
                _ if text.ends_with('\n') => "\n",
                _ => "\n\n",
            };
            (text.len(), format!("{gap}[{key}.{name}]\n{}\n", fields.join("\n")))
        }
    };
    let edited = toml::from_str::<Value>(&[&text[..at], &added, &text[at..]].concat());
    ensure!(edited.is_ok(), "its layout leaves no place for `[{key}.{name}]`; add that by hand");
    Ok((at..at, added))
}

fn members(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}
