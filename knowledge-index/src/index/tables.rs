//! The catalog of an index, and the look-up tables that are built from it on first use.

use std::sync::OnceLock;

use orienteer_search::rank::{TermCache, TermCounts};
use plaintext::{Source, Warning};

use super::{HintSearch, Phrases, Titles};
use crate::catalog::{Builder, Catalog, Id};
use crate::folder::{InScope, Scan};
use crate::format::{self, IndexFile, Wanted};
use crate::model::{Vocabulary, is_note};
use crate::{Note, Options, Result};

pub(crate) struct Tables {
    pub(crate) catalog: Catalog,
    pub(crate) vocabulary: Vocabulary,
    pub(crate) hints: HintSearch,
    /// The notes of the index file that are out of scope.
    left_out: Vec<Note>,
    phrases: OnceLock<Phrases>,
    titles: OnceLock<Titles>,
    labels: OnceLock<Vec<TermCounts>>,
}

impl Tables {
    pub(crate) fn new(catalog: Catalog, vocabulary: Vocabulary) -> Self {
        let (hints, left_out, phrases, titles, labels) = Default::default();
        Self { catalog, vocabulary, hints, left_out, phrases, titles, labels }
    }

    /// The tables of an index file, less the notes that `scope` leaves out.
    pub(super) fn parse(
        file: IndexFile,
        scope: Option<&InScope<'_>>,
        warnings: &mut Vec<Warning>,
    ) -> Result<Self> {
        let outline = file.outline()?;
        let vocabulary = format::read_vocabulary(&outline);
        let builder = format::read_catalog(file.saved.path(), &outline, Wanted::All, warnings);
        // The text is several times the size of the tables, so it goes before they are sorted.
        drop(file);
        let mut tables = Self::new(builder.finish(), vocabulary);
        if let Some(scope) = scope {
            tables.left_out = keep_in_scope(&mut tables.catalog, &tables.vocabulary, scope);
        }
        Ok(tables)
    }

    /// Whether `scope` leaves out just the notes of the index file that were left out.
    pub(super) fn agrees_with(&self, scope: &InScope<'_>) -> bool {
        let is_out = |note: &Note| scope.why_not(note.path(), note.details.shared).is_some();
        self.left_out.iter().all(is_out) && out_of_scope(&self.catalog, scope).next().is_none()
    }

    /// An index file still gives the known tags, projects and team-shared notes, if there is one that can be read.
    pub(super) fn of_scan(
        source: &dyn Source,
        options: &Options,
        scan: &Scan,
        warnings: &mut Vec<Warning>,
    ) -> Result<Self> {
        let path = options.index_path();
        let file = IndexFile::read(source, path, options, warnings).unwrap_or_else(|error| {
            warnings.push(Warning::skipped(path, &error));
            None
        });
        let outline = file.as_ref().and_then(|file| file.outline().ok());
        warnings.extend(file.as_ref().and_then(IndexFile::conflict));
        let read_shared = |outline| format::read_catalog(path, outline, Wanted::Shared, warnings);
        let mut shared = outline.as_ref().map(read_shared).unwrap_or_default().finish();
        keep_in_scope(&mut shared, &Vocabulary::default(), &InScope::by_name(source, options));
        let (catalog, vocabulary) =
            scan.compile(outline.as_ref(), &Vec::from_iter(shared.notes()))?;
        Ok(Self::new(catalog, vocabulary))
    }

    pub(crate) fn titles(&self) -> &Titles {
        self.titles.get_or_init(|| Titles::new(&self.catalog))
    }

    /// For each note, the terms of its title, tags and their aliases, hints, aliases and summary.
    pub(crate) fn labels(&self) -> &[TermCounts] {
        self.labels.get_or_init(|| {
            let (catalog, mut terms) = (&self.catalog, TermCache::default());
            let aliases = foldhash::HashMap::from_iter(self.vocabulary.known_with_aliases());
            let count = |note| {
                let details = catalog.details(note);
                let mut labels = vec![catalog.description(note)];
                for tag in catalog.tags_of(note) {
                    labels.push(tag);
                    labels.extend(aliases.get(tag).into_iter().flatten());
                }
                labels.extend(
                    catalog.hints_by_note.get(note).iter().map(|&id| catalog.hints.get(id)),
                );
                labels.extend(details.aliases.iter().chain(&details.summary).map(String::as_str));
                terms.count(labels)
            };
            catalog.paths.ids().map(count).collect()
        })
    }

    pub(crate) fn phrases(&self) -> &Phrases {
        self.phrases.get_or_init(|| Phrases::new(&self.catalog, &self.vocabulary))
    }
}

/// Takes the notes that are out of scope from what an index file lists, and returns them.
pub(crate) fn keep_in_scope(
    catalog: &mut Catalog,
    vocabulary: &Vocabulary,
    scope: &InScope<'_>,
) -> Vec<Note> {
    let out = Vec::from_iter(out_of_scope(catalog, scope));
    let left_out = Vec::from_iter(out.iter().map(|&note| catalog.note(note)));
    let names_one_out = |path: &str| is_note(path) && scope.why_not(path, false).is_some();
    if out.is_empty() && !catalog.all_successors().any(names_one_out) {
        return left_out;
    }
    let mut kept = Builder::default();
    for note in catalog.paths.ids().filter(|note| out.binary_search(note).is_err()) {
        let mut note = catalog.note(note);
        if let Some(retired) = &mut note.details.retired {
            retired.successor.take_if(|path| names_one_out(path));
        }
        kept.add(&note);
    }
    *catalog = kept.sorted(vocabulary).finish();
    left_out
}

fn out_of_scope(catalog: &Catalog, scope: &InScope<'_>) -> impl Iterator<Item = Id> {
    let is_out =
        |&note: &Id| scope.why_not(catalog.paths.get(note), catalog.details(note).shared).is_some();
    catalog.paths.ids().filter(is_out)
}
