//! From what was typed to what is looked for: aliases resolved and projects expanded.

use std::borrow::Cow;

use foldhash::HashSet;
use orienteer_search::words::{fold, fold_char};
use serde::Serialize;

use super::query::{Mode, Token};
use crate::catalog::{Catalog, Id, NoteSet};
use crate::index::HintSearch;
use crate::model::{Vocabulary, without_hyphens};

/// An alias in a query, and the tag that took its place.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Resolution {
    /// The alias.
    pub alias: String,
    /// The tag.
    pub tag: String,
}

/// A project key in a query, and the tags that it brought.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Expansion {
    /// The key.
    pub project: String,
    /// Its relevant tags.
    pub tags: Vec<String>,
}

#[derive(Clone, Debug)]
pub(super) struct Terms {
    pub(super) mode: Mode,
    /// Distinct, and in the order typed.
    pub(super) all: Vec<Term>,
    pub(super) resolved: Vec<Resolution>,
    pub(super) expanded: Vec<Expansion>,
}

#[derive(Clone, Debug)]
pub(super) struct Term {
    /// In lower case, to be shown.
    pub(super) name: String,
    /// The folded name, where it may differ.
    key: Option<String>,
    /// Whether it is `parent/*`.
    is_subtree: bool,
    pub(super) is_excluded: bool,
    /// Its tag in the catalog that it was resolved against, unless it has none or stands for many.
    pub(super) tag: Option<Id>,
    /// False only if no hint of that catalog contains it.
    pub(super) may_be_in_hint: bool,
}

impl Terms {
    pub(super) fn new(mode: Mode, tokens: &[Token<'_>], vocabulary: &Vocabulary) -> Self {
        let all = Vec::with_capacity(tokens.len());
        let mut terms = Self { mode, all, resolved: Vec::new(), expanded: Vec::new() };
        for token in tokens {
            let mut term = Term::new(&token.text);
            if let Some(alias) = vocabulary.aliases.get(term.key()) {
                let typed = std::mem::replace(&mut term, Term::new(&alias.tag));
                terms.resolved.push(Resolution { alias: typed.name, tag: alias.tag.clone() });
            } else {
                term.is_subtree =
                    !token.is_literal && term.name.len() > 2 && term.name.ends_with("/*");
            }
            terms.all.push(Term { is_excluded: token.is_excluded, ..term });
        }
        terms.drop_repeats();
        if mode == Mode::Or && !vocabulary.projects.is_empty() {
            let projects = terms.wanted().filter_map(|term| vocabulary.projects.get(term.key()));
            for project in Vec::from_iter(projects.filter(|project| !project.tags.is_empty())) {
                let resolve = |tag: &String| {
                    vocabulary.aliases.get(&*fold(tag)).map_or(tag, |alias| &alias.tag).clone()
                };
                let tags = Vec::from_iter(project.tags.iter().map(resolve));
                terms.all.extend(tags.iter().map(|tag| Term::new(tag)));
                terms.expanded.push(Expansion { project: project.key.clone(), tags });
            }
            if !terms.expanded.is_empty() {
                terms.drop_repeats();
            }
        }
        terms
    }

    /// Looks each term up in the catalog that it will be ranked in.
    pub(super) fn resolve(&mut self, catalog: &Catalog, hints: &HintSearch) {
        for term in &mut self.all {
            term.tag = catalog.tag_keys.find(term.key()).filter(|_| !term.is_subtree);
            term.may_be_in_hint = term.tag.is_none_or(|tag| hints.may_contain(tag));
        }
    }

    /// The notes of each term, if there are just `N` and only tags can match them.
    #[inline]
    pub(super) fn plain_tags<'a, const N: usize>(
        &self,
        catalog: &'a Catalog,
    ) -> Option<[&'a NoteSet; N]> {
        let terms = <&[Term; N]>::try_from(&self.all[..]).ok()?;
        let mut sets = [NoteSet::EMPTY; N];
        for (set, term) in sets.iter_mut().zip(terms) {
            *set = catalog.tagged(term.tag.filter(|_| !term.may_be_in_hint && !term.is_excluded)?);
        }
        Some(sets)
    }

    pub(super) fn wanted(&self) -> impl Iterator<Item = &Term> {
        self.all.iter().filter(|term| !term.is_excluded)
    }

    pub(super) fn excluded(&self) -> impl Iterator<Item = &Term> {
        self.all.iter().filter(|term| term.is_excluded)
    }

    /// A query for the notes that this one leaves out.
    pub(super) fn exclusions(&self) -> Self {
        let all = self.excluded().map(|term| Term { is_excluded: false, ..term.clone() }).collect();
        Self { mode: Mode::Or, all, resolved: Vec::new(), expanded: Vec::new() }
    }

    fn drop_repeats(&mut self) {
        // Nearly every query is this short, and then a set would cost more than the search.
        if self.all.len() <= 4
            && (1..self.all.len())
                .all(|at| self.all[..at].iter().all(|term| term.key() != self.all[at].key()))
        {
            return;
        }
        let mut seen = HashSet::default();
        self.all.retain(|term| seen.insert((term.key().to_owned(), term.is_excluded)));
        let mut seen = HashSet::default();
        self.resolved.retain(|resolution| seen.insert(resolution.alias.clone()));
    }
}

impl Term {
    fn new(text: &str) -> Self {
        let text = text.trim();
        // Most terms are typed as they are stored.
        let (name, key) = if text.chars().all(|c| fold_char(c) == Some(c)) {
            (text.to_owned(), None)
        } else {
            (text.to_lowercase(), Some(fold(text).into_owned()))
        };
        Self { name, key, is_subtree: false, is_excluded: false, tag: None, may_be_in_hint: true }
    }

    pub(super) fn key(&self) -> &str {
        self.key.as_deref().unwrap_or(&self.name)
    }

    /// What a hint must contain, unless the term can match no hint.
    pub(super) fn needle(&self) -> Option<Cow<'_, str>> {
        Some(without_hyphens(self.key())).filter(|needle| !self.is_subtree && !needle.is_empty())
    }

    pub(super) fn matches_tag(&self, key: &str) -> bool {
        match self.key().strip_suffix('*').filter(|_| self.is_subtree) {
            Some(parent) => key.starts_with(parent),
            None => key == self.key(),
        }
    }

    /// The notes with a tag below this term, if it is `parent/*`.
    pub(super) fn tagged_below<'a>(&self, catalog: &'a Catalog) -> Cow<'a, NoteSet> {
        if !self.is_subtree {
            return Cow::Borrowed(NoteSet::EMPTY);
        }
        let below = catalog.tag_keys.strings().iter().filter(|(_, key)| self.matches_tag(key));
        let sets = Vec::from_iter(below.map(|(tag, _)| catalog.tagged(tag)));
        NoteSet::union(sets.iter().copied(), catalog.len())
    }
}
