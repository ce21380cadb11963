//! What people decided about tags: which are known, their aliases, and each project's.

use std::borrow::Cow;

use foldhash::fast::RandomState;
use indexmap::IndexMap;
use orienteer_search::words::fold;

use crate::{Error, Note, Result};

/// Keyed by the folded name, in the order written.
pub(crate) type ByName<T> = IndexMap<String, T, RandomState>;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Vocabulary {
    pub(crate) known: ByName<String>,
    pub(crate) aliases: ByName<Alias>,
    pub(crate) projects: ByName<Project>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Alias {
    pub(crate) name: String,
    pub(crate) tag: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Project {
    pub(crate) key: String,
    pub(crate) name: String,
    pub(crate) tags: Vec<String>,
}

impl Alias {
    pub(crate) fn new(name: &str, tag: &str) -> Self {
        Self { name: name.trim().to_lowercase(), tag: tag.trim().to_lowercase() }
    }
}

impl Vocabulary {
    pub(crate) fn add_known(&mut self, tag: &str) {
        self.known.entry(fold(tag).into_owned()).or_insert_with(|| tag.to_lowercase());
    }

    /// Replaces the aliases, and makes their targets known.
    pub(crate) fn set_aliases(&mut self, aliases: Vec<Alias>) -> Result<()> {
        self.aliases.clear();
        for alias in aliases {
            let key = fold(&alias.name).into_owned();
            if key.is_empty() || alias.tag.is_empty() || key == fold(&alias.tag) {
                continue;
            }
            self.add_known(&alias.tag);
            let first = self.aliases.entry(key).or_insert_with(|| alias.clone());
            if fold(&first.tag) != fold(&alias.tag) {
                let tags = vec![first.tag.clone(), alias.tag];
                return Err(Error::AliasConflict { alias: alias.name, tags });
            }
        }
        for first in self.aliases.values() {
            if let Some(second) = self.aliases.get(&*fold(&first.tag)) {
                let chain = [&first.name, &second.name, &second.tag].map(String::clone);
                return Err(Error::AliasChain { chain: chain.into() });
            }
        }
        Ok(())
    }

    /// Fails if an alias would hide a tag of `notes`.
    pub(crate) fn check_against(&self, notes: &[&Note]) -> Result<()> {
        if self.aliases.is_empty() {
            return Ok(());
        }
        let mut tags = notes.iter().flat_map(|note| note.tags());
        let Some(alias) = tags.find(|tag| self.aliases.contains_key(&*fold(tag))) else {
            return Ok(());
        };
        let key = fold(alias);
        let users = notes.iter().filter(|note| note.tags().iter().any(|tag| fold(tag) == key));
        let paths = users.map(|note| note.path().to_owned()).collect();
        Err(Error::AliasIsTag { alias: alias.clone(), paths })
    }

    /// Each known tag with its aliases.
    pub(crate) fn known_with_aliases(&self) -> Vec<(&str, Vec<&str>)> {
        let mut tags = Vec::from_iter(self.known.values().map(|tag| (tag.as_str(), Vec::new())));
        for alias in self.aliases.values() {
            if let Some(at) = self.known.get_index_of(&*fold(&alias.tag)) {
                tags[at].1.push(alias.name.as_str());
            }
        }
        tags
    }
}

/// Whether a tag marks a session, sprint or phase, such as `s12`, `p-3` or `phase2`, and no topic.
pub(crate) fn is_stamp(tag: &str) -> bool {
    let word = tag.trim_end_matches(|c: char| c.is_ascii_digit());
    let stem = word.strip_suffix(['-', '_', ' ']).unwrap_or(word);
    word.len() < tag.len() && matches!(stem, "s" | "p" | "phase" | "plan" | "session" | "sprint")
}

/// The form in which a term and a hint are compared: folded, and without hyphens.
pub(crate) fn without_hyphens(folded: &str) -> Cow<'_, str> {
    if folded.contains('-') { folded.replace('-', "").into() } else { folded.into() }
}
