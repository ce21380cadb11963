//! `orienteer.toml`, a team's shared settings.

use anyhow::{Context, Result};
use plaintext::{Limits, Source, Text};
use serde::Deserialize;

pub(crate) const FILE: &str = "orienteer.toml";

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    /// The knowledge folder, inside the project.
    pub(crate) knowledge: Option<String>,
    /// The name of the index file in the knowledge folder.
    pub(crate) index_file: Option<String>,
    /// `all` or `promoted`.
    pub(crate) scope: Option<String>,
    pub(crate) inline_tags: bool,
    /// `points` or `evidence`.
    pub(crate) scoring: Option<String>,
    /// `ranked` or `links`.
    pub(crate) leads: Option<String>,
    /// The token budget of one question to the vault.
    pub(crate) vault_tokens: Option<usize>,
}

impl Settings {
    pub(crate) fn read(source: &dyn Source) -> Result<Self> {
        match Text::read(source, FILE, Limits::default().note_bytes, &mut Vec::new())? {
            Some(text) => toml::from_str(text.as_str()).context(FILE),
            None => Ok(Self::default()),
        }
    }
}
