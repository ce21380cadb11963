//! `scanned.json`: what the last scan found and wrote, which is how a person's edits are told apart.

use std::borrow::Cow;
use std::collections::BTreeMap;

use foldhash::HashMap;
use plaintext::{Changes, Limits, Source, Text, Warning, json};
use serde::{Deserialize, Serialize};

use super::merge::Fields;
use crate::registry::layout::STATE;
use crate::registry::refuse_newer_version;
use crate::{Error, Result};

#[derive(Default)]
pub(super) struct State {
    text: Option<Text>,
    /// The patterns of the workspace's members, if the repos are the components of a monorepo.
    pub(super) members: Option<Vec<String>>,
    pub(super) repos: BTreeMap<String, Record>,
}

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub(super) struct Record {
    /// Whether the entry came from a person or another tool, not from a scan.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(super) adopted: bool,
    pub(super) found: Fields,
    /// The context file's fields, where they were not those found.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) context: Option<Fields>,
    /// A hash of the context file's prose, if a scan wrote that file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) prose: Option<String>,
    /// A hash of the summary, if a scan wrote it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) summary: Option<String>,
    /// For a clone, a hash of the documents that its stored profile was made from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) profile: Option<String>,
}

impl State {
    pub(super) fn read(
        source: &dyn Source,
        limits: &Limits,
        warnings: &mut Vec<Warning>,
    ) -> Result<Self> {
        let Some(text) = Text::read(source, STATE, limits.data_bytes, warnings)? else {
            return Ok(Self::default());
        };
        let mut value = json::parse(&text, limits)?;
        refuse_newer_version(STATE, &value)?;
        let repos = value.get_mut("repos").map(serde_json::Value::take).unwrap_or_default();
        let repos = serde_json::from_value(repos).map_err(|_| {
            Error::invalid(
                STATE,
                "is not the record of a scan; restore it, or delete it to start anew",
            )
        })?;
        let members = value.get("members").filter(|members| members.is_array());
        let members = members.map(|list| json::strings(list).map(String::from).collect());
        Ok(Self { text: Some(text), members, repos })
    }

    /// The items of one list that the last scan found in `repo`.
    pub(super) fn found(
        &self,
        repo: &str,
        key: &str,
    ) -> impl Iterator<Item = Cow<'_, str>> + use<'_> {
        let list = self.repos.get(repo).and_then(|record| record.found.get(key));
        list.into_iter().flat_map(json::strings)
    }

    pub(super) fn profile_hashes(&self) -> HashMap<String, String> {
        let hash =
            |(name, record): (&String, &Record)| Some((name.clone(), record.profile.clone()?));
        self.repos.iter().filter_map(hash).collect()
    }

    pub(super) fn exists(&self) -> bool {
        self.text.is_some()
    }

    pub(super) fn write(
        &self,
        repos: &BTreeMap<String, Record>,
        changes: &mut Changes,
    ) -> Result<()> {
        let text = json::pretty(&match &self.members {
            Some(members) => serde_json::json!({"version": 1, "members": members, "repos": repos}),
            None => serde_json::json!({"version": 1, "repos": repos}),
        });
        match &self.text {
            Some(old) => changes.edit(old, [(0..old.as_str().len(), text)])?,
            None => changes.write(STATE, None, text),
        }
        Ok(())
    }
}
