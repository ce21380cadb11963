//! All that the index and the history say of a text, before any file is read.

use super::exact::{Exact, Pointer};
use super::past::Past;
use super::query::{Query, Terms};
use super::words::Words;
use crate::snapshot::Snapshot;
use crate::weights::FileFeatures;
use crate::{Error, Report, Result};

pub(super) struct Clues<'a> {
    pub(super) snapshot: &'a Snapshot,
    pub(super) limit: usize,
    pub(super) terms: Terms,
    pub(super) words: Words,
    pub(super) exact: Exact,
    pub(super) past: Past,
    /// For each file, whether it may be a result.
    allowed: Vec<bool>,
    /// Whether the title speaks of tests.
    is_about_tests: bool,
}

impl<'a> Clues<'a> {
    /// The report, and what it points at.
    pub(super) fn read(snapshot: &Snapshot, query: &Query) -> Result<(Report, Exact)> {
        snapshot.options.read.get_limits().check_query(&query.text)?;
        if query.text.trim().is_empty() {
            return Err(Error::EmptyText);
        }
        let report = Report::read(&query.text);
        let exact = Exact::find(&snapshot.files, &report)?;
        Ok((report, exact))
    }

    pub(super) fn gather(
        snapshot: &'a Snapshot,
        query: &Query,
        (report, exact): (Report, Exact),
        synonyms: &[(&str, &str)],
    ) -> Result<Self> {
        let terms = Terms::new(&report, &snapshot.options.synonyms, synonyms);
        let is_in_title =
            |stem: &&str| terms.by_stem.get(*stem).is_some_and(|at| terms.all[*at].is_in_title());
        Ok(Self {
            snapshot,
            limit: query.limit,
            words: Words::score(&snapshot.files, &terms)?,
            past: Past::score(&snapshot.history, &terms),
            allowed: query.allows(&snapshot.files.paths)?,
            is_about_tests: ["test", "flaki", "fixtur"].iter().any(is_in_title),
            exact,
            terms,
        })
    }

    /// Whether a file may be a result, and anything speaks for it.
    pub(super) fn has(&self, doc: u32) -> bool {
        self.allows(doc)
            && (self.words.has(doc) || self.past.has(doc) || self.exact.features.contains_key(&doc))
    }

    pub(super) fn allows(&self, doc: u32) -> bool {
        self.allowed[doc as usize] && !self.snapshot.files.traits[doc as usize].is_generated
    }

    /// Whether a file is no test, or a test that the text may be about.
    pub(super) fn is_subject(&self, doc: u32) -> bool {
        !self.snapshot.files.is_test(doc) || self.is_about_tests || self.is_named(doc)
    }

    /// Whether the title gives a file's path, or a name that only it defines.
    pub(super) fn is_named(&self, doc: u32) -> bool {
        let defines = matches!(self.exact.pointers.get(&doc), Some(Pointer::Definition(..)));
        self.has_path_in_title(doc)
            || defines && self.exact.features.get(&doc).is_some_and(|it| it.defines_title > 0.65)
    }

    pub(super) fn has_path_in_title(&self, doc: u32) -> bool {
        self.exact.features.get(&doc).is_some_and(|it| it.path_given.min(it.named_in_title) == 1.0)
    }

    pub(super) fn features(&self, doc: u32) -> FileFeatures {
        let exact = self.exact.features.get(&doc).copied().unwrap_or_default();
        self.past.features(doc, self.words.features(doc, exact))
    }
}
