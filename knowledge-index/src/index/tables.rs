//! The catalog of an index, and the look-up tables that are built from it on first use.

use std::sync::OnceLock;

use orienteer_search::rank::{TermCache, TermCounts};
use plaintext::{Source, Text, Warning};

use super::{HintSearch, Phrases, Titles};
use crate::catalog::Catalog;
use crate::folder::Scan;
use crate::format::{self, Outline, Wanted};
use crate::model::Vocabulary;
use crate::{Error, Options, Result};

pub(crate) struct Tables {
    pub(crate) catalog: Catalog,
    pub(crate) vocabulary: Vocabulary,
    pub(crate) hints: HintSearch,
    phrases: OnceLock<Phrases>,
    titles: OnceLock<Titles>,
    labels: OnceLock<Vec<TermCounts>>,
}

impl Tables {
    pub(crate) fn new(catalog: Catalog, vocabulary: Vocabulary) -> Self {
        let (hints, phrases, titles, labels) = Default::default();
        Self { catalog, vocabulary, hints, phrases, titles, labels }
    }

    pub(super) fn read_file(
        source: &dyn Source,
        options: &Options,
        warnings: &mut Vec<Warning>,
    ) -> Result<Self> {
        let path = options.index_path();
        let text = format::read_file(source, path, options, warnings)?;
        Self::parse(text.ok_or_else(|| Error::NoIndex { path: path.to_owned() })?, warnings)
    }

    pub(super) fn parse(text: Text, warnings: &mut Vec<Warning>) -> Result<Self> {
        let outline = Outline::of_index(text.path(), text.as_str())?;
        let vocabulary = format::read_vocabulary(&outline);
        let builder = format::read_catalog(text.path(), &outline, Wanted::All, warnings);
        // The text is several times the size of the tables, so it goes before they are sorted.
        drop(text);
        Ok(Self::new(builder.finish(), vocabulary))
    }

    /// An index file still gives the known tags, projects and team-shared notes, if there is one that can be read.
    pub(super) fn of_scan(
        source: &dyn Source,
        options: &Options,
        scan: &Scan,
        warnings: &mut Vec<Warning>,
    ) -> Result<Self> {
        let path = options.index_path();
        let file = format::read_file(source, path, options, warnings).unwrap_or_else(|error| {
            warnings.push(Warning::skipped(path, &error));
            None
        });
        let outline = file.as_ref().and_then(|file| Outline::of_index(path, file.as_str()).ok());
        let read_shared = |outline| format::read_catalog(path, outline, Wanted::Shared, warnings);
        let shared = outline.as_ref().map(read_shared).unwrap_or_default().finish();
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
