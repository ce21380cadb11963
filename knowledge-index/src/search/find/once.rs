//! One query straight from the index file, for a process that will ask no other.
//!
//! The ordinary ranking runs on two small extracts: the entries under the headings that match give
//! the total and the order, and the entries of the listed notes give all that is shown of them.

use std::sync::Arc;

use orienteer_search::words::fold;
use plaintext::Source;

use super::listing::Listing;
use super::matches::Resolved;
use super::terms::{Term, Terms};
use super::{Matches, Query};
use crate::catalog::{Builder, Catalog};
use crate::folder::{InScope, reads_notes};
use crate::format::{self, IndexFile, Kind, Outline, Paths, Wanted};
use crate::index::{HintSearch, Tables, keep_in_scope};
use crate::model::without_hyphens;
use crate::{Index, Options, Origin, Result};

/// Every heading is compared with every term, so beyond this many it is quicker to read them all.
const MOST_TERMS: usize = 32;

impl Index {
    /// What [`load`](Self::load) and [`find`](Self::find) would give, for a process that asks once.
    ///
    /// It builds no tables for the notes that it does not list, so it takes a fraction of the time,
    /// and it warns only of the bad entries under headings that match.
    ///
    /// # Errors
    ///
    /// Those of `load` and of `find`.
    pub fn find_once(
        source: impl Source + 'static,
        options: &Options,
        query: impl Into<Query>,
    ) -> Result<Matches> {
        find_once(Arc::new(source), options, &query.into())
    }
}

fn find_once(source: Arc<dyn Source>, options: &Options, query: &Query) -> Result<Matches> {
    let (mode, tokens) = query.tokens(options.limits())?;
    let load = |source: Arc<dyn Source>| Index::load(source, options)?.find(query.clone());
    if !(query.paths.is_empty() || tokens.is_empty()) {
        return load(source);
    }
    if reads_notes(&*source, options)? {
        return Index::load(source, &options.clone().origin(Origin::Live))?.find(query.clone());
    }
    let (path, mut warnings) = (options.index_path(), Vec::new());
    let file = match IndexFile::for_query(&*source, options, &mut warnings) {
        Err(error) if options.reads_notes_after(&error) => return load(source),
        file => file?,
    };
    let outline = match file.outline() {
        Err(error) if options.reads_notes_after(&error) => return load(source),
        outline => outline?,
    };
    let vocabulary = format::read_vocabulary(&outline);
    let scope = InScope::by_name(&*source, options);
    let in_scope = |extract: Builder| {
        let mut extract = extract.finish();
        keep_in_scope(&mut extract, &vocabulary, &scope);
        extract
    };
    let index = |extract, vocabulary, warnings| {
        Index::fixed(Tables::new(extract, vocabulary), Some(source.clone()), options, warnings)
    };
    if !query.paths.is_empty() {
        let extract = in_scope(extract_about(path, &outline, &query.paths));
        return index(extract, vocabulary, warnings).find(query.clone());
    }
    let mut terms = Terms::new(mode, &tokens, &vocabulary);

    let needles = Vec::from_iter(terms.all.iter().filter_map(Term::needle));
    let matches = |kind, heading: &str| {
        let key = fold(heading);
        if kind == Kind::Hints {
            let phrase = without_hyphens(&key);
            needles.iter().any(|needle| phrase.contains(&**needle))
        } else {
            terms.all.iter().any(|term| term.matches_tag(&key))
        }
    };
    let wanted = if terms.all.len() > MOST_TERMS { Wanted::All } else { Wanted::Under(&matches) };
    let matching = in_scope(format::read_catalog(path, &outline, wanted, &mut warnings));
    let mut list = |extract: &Catalog, limit| {
        let hints = HintSearch::default();
        terms.resolve(extract, &hints);
        Listing::new(extract, &hints, &terms, &[], limit)
    };
    let Listing { total, notes: listed, .. } = list(&matching, query.limit);

    let paths = Paths::new(listed.iter().map(|&note| matching.paths.get(note)));
    let wanted = if total == 0 { Wanted::FirstOfEachTag } else { Wanted::Of(&paths) };
    let shown = in_scope(format::read_catalog(path, &outline, wanted, &mut Vec::new()));
    let listing = list(&shown, listed.len());
    let index = index(shown, vocabulary, warnings);
    let query = Resolved { index, terms, paths: Vec::new(), limit: query.limit };
    Ok(Matches::new(Arc::new(query), Listing { total, ..listing }))
}

/// The notes about `paths`, and their successors.
fn extract_about(index: &str, outline: &Outline<'_>, paths: &[String]) -> Builder {
    let mut details = Builder::default();
    format::read_details(outline, &[Kind::Paths, Kind::Mentions, Kind::Retired], &mut details);
    let details = details.finish();
    let linked = Vec::from_iter(details.linked(paths).map(|(note, _)| note));
    if linked.is_empty() {
        return Builder::default();
    }
    let successors = linked.iter().flat_map(|note| details.successors(note));
    let notes = Paths::new(linked.iter().copied().chain(successors));
    let mut extract = format::read_catalog(index, outline, Wanted::Of(&notes), &mut Vec::new());
    format::read_details(outline, &[Kind::Paths, Kind::Mentions], &mut extract);
    extract
}
