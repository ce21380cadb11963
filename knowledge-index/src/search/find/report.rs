//! How an answer is shown, and what is offered when it is empty.

use std::fmt;

use foldhash::HashSet;
use plaintext::{Remedy, one_line};
use serde::ser::{Serialize, SerializeStruct, Serializer};

use super::{Matches, Mode};
use crate::wording::{listed, some_of};

const MOST_SUGGESTIONS: usize = 3;
/// Each term is compared with every tag, so a very long query gets help with its start only.
const MOST_TERMS_HELPED: usize = 8;
const KNOWN_TAGS_SHOWN: usize = 100;
const OTHER_TAGS_SHOWN: usize = 30;
const ALIASES_SHOWN: usize = 2;

impl Matches {
    /// When nothing matched, the tags and aliases spelled most like the terms that are none.
    pub fn suggestions(&self) -> Vec<&str> {
        if self.total() > 0 {
            return Vec::new();
        }
        let tables = self.query.index.tables();
        let (catalog, aliases) = (&tables.catalog, &tables.vocabulary.aliases);
        let mut suggestions = Vec::new();
        if let Some(tag) = catalog
            .tag_keys
            .find(&Vec::from_iter(self.query.terms.wanted().map(|term| term.key())).join(" "))
        {
            suggestions.extend(Some(catalog.tag_names.get(tag)).filter(|name| name.contains(' ')));
        }
        let unknown =
            self.query.terms.wanted().filter(|term| catalog.tag_keys.find(term.key()).is_none());
        for term in unknown.take(MOST_TERMS_HELPED) {
            let tags = catalog
                .tag_keys
                .strings()
                .iter()
                .map(|(tag, key)| (key, catalog.tag_names.get(tag)));
            let aliases = aliases.iter().map(|(key, alias)| (key.as_str(), alias.name.as_str()));
            let near = |(key, name)| Some((distance(term.key(), key)?, name));
            let mut near = Vec::from_iter(tags.chain(aliases).filter_map(near));
            // Among equals, known tags stay first.
            near.sort_by_key(|&(distance, _)| distance);
            suggestions.extend(near.iter().take(MOST_SUGGESTIONS).map(|&(.., name)| name));
        }
        let mut seen = HashSet::default();
        suggestions.retain(|name| seen.insert(*name));
        suggestions
    }

    /// `kubernetes (k8s, kube …)`, for each known tag.
    fn known_tags(&self) -> Vec<String> {
        let show = |(tag, aliases): (&str, Vec<&str>)| {
            let more = if aliases.len() > ALIASES_SHOWN { " …" } else { "" };
            match listed(aliases.iter().take(ALIASES_SHOWN)) {
                none if none.is_empty() => tag.to_owned(),
                aliases => format!("{tag} ({aliases}{more})"),
            }
        };
        self.query.index.tables().vocabulary.known_with_aliases().into_iter().map(show).collect()
    }

    /// What may help when nothing matched in an index file, which lags behind the notes.
    pub fn remedy(&self) -> Option<Remedy> {
        (self.total() == 0 && !self.query.index.is_live()).then_some(crate::remedy::INDEX_NEW_FILES)
    }

    fn write_miss(&self, f: &mut fmt::Formatter<'_>, terms: &str) -> fmt::Result {
        if self.by_text && self.query.index.notes().len() == 0 {
            return f.write_str("There are no notes yet.");
        }
        write!(f, "No files match tag(s): {terms}")?;
        f.write_str(if self.by_text { "\nNo title or text matches either." } else { "" })?;
        let quoted =
            |name: &str| if name.contains(' ') { format!("\"{name}\"") } else { name.to_owned() };
        let suggestions = listed(self.suggestions().into_iter().map(quoted));
        if !suggestions.is_empty() {
            write!(f, "\nDid you mean: {suggestions}?")?;
        }
        let known = some_of(&self.known_tags(), KNOWN_TAGS_SHOWN);
        write!(f, "\n\nKnown tags: {}", if known.is_empty() { "(none)" } else { &known })?;
        // A young folder has tags before any is a known one.
        let in_use = Vec::from_iter(
            self.query.index.tags().map(|(tag, _)| tag).filter(|_| known.is_empty()),
        );
        if !in_use.is_empty() {
            write!(f, "\nOther tags: {}", some_of(&in_use, OTHER_TAGS_SHOWN))?;
        }
        Ok(())
    }
}

/// How unlike `term` a tag is, if it is near enough to suggest.
fn distance(term: &str, tag: &str) -> Option<usize> {
    const LONGEST: usize = 64;
    let length = term.chars().count();
    let allowed = (length / 3).min(2);
    if length <= LONGEST && length.abs_diff(tag.chars().count()) <= allowed {
        let edits = strsim::osa_distance(term, tag);
        if edits <= allowed {
            return Some(edits);
        }
    }
    let is_part = tag.split(['-', '/', ' ', '_']).any(|part| part == term);
    (is_part || (length >= 4 && tag.starts_with(term))).then_some(allowed + 1)
}

impl fmt::Display for Matches {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for resolution in self.resolved() {
            writeln!(
                f,
                "Resolved `{}` → `{}`",
                one_line(&resolution.alias),
                one_line(&resolution.tag)
            )?;
        }
        for expansion in self.expanded() {
            writeln!(
                f,
                "Expanded `{}` to include: {}",
                one_line(&expansion.project),
                listed(&expansion.tags)
            )?;
        }
        if self.mode() == Mode::Or && self.tags().skip(1).any(|term| term == "or") {
            writeln!(f, "`or` was taken as a term; without AND, any one term is enough")?;
        }
        let excluded = self.excluded().map(|term| format!("NOT {term}"));
        let paths = self.query.paths.iter().map(|path| if path.is_empty() { "." } else { path });
        let terms = listed(paths.chain(self.tags()).map(String::from).chain(excluded));
        if self.tags().next().is_none() {
            match self.total() {
                0 => return write!(f, "No note is about {terms}"),
                total => writeln!(f, "Found {} about {terms}", plaintext::count(total, "note"))?,
            }
        } else if self.total() == 0 {
            return self.write_miss(f, &terms);
        } else if self.by_text {
            let notes = plaintext::count(self.total(), "note");
            writeln!(f, "No tag or hint matches: {terms}. Found {notes} by title and text")?;
        } else {
            let files = plaintext::count(self.total(), "file");
            writeln!(f, "Found {files} matching: {terms} ({})", self.mode())?;
        }
        self.files().zip(1..).try_for_each(|(file, number)| write!(f, "\n{number}. {file}"))?;
        match self.total() - self.files().len() {
            0 => Ok(()),
            more => write!(f, "\n… and {more} more; narrow the query or raise the limit"),
        }
    }
}

impl Serialize for Matches {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut object = serializer.serialize_struct("Matches", 8 + usize::from(self.by_text))?;
        object.serialize_field("mode", &self.mode())?;
        object.serialize_field("tags", &Vec::from_iter(self.tags()))?;
        object.serialize_field("excluded", &Vec::from_iter(self.excluded()))?;
        object.serialize_field("resolved", self.resolved())?;
        object.serialize_field("expanded", self.expanded())?;
        object.serialize_field("total", &self.total())?;
        object.serialize_field("files", &Vec::from_iter(self.files()))?;
        object.serialize_field("suggestions", &self.suggestions())?;
        if self.by_text {
            object.serialize_field("by_text", &true)?;
        }
        object.end()
    }
}
