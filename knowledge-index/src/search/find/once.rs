//! One query straight from the index file, for a process that will ask no other.
//!
//! The ordinary ranking runs on two small extracts: the entries under the headings that match give
//! the total and the order, and the entries of the listed notes give all that is shown of them.

use std::sync::Arc;

use orienteer_search::words::fold;
use plaintext::Source;

use super::listing::Listing;
use super::prepared::Resolved;
use super::terms::{Term, Terms};
use super::{Matches, Query};
use crate::catalog::{Builder, Catalog};
use crate::format::{self, Kind, Outline, Paths, Wanted};
use crate::index::{HintSearch, Tables};
use crate::model::without_hyphens;
use crate::{Error, Index, Options, Origin, Result};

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
    if options.origin == Origin::Live || !(query.paths.is_empty() || tokens.is_empty()) {
        return load(source);
    }
    let (path, mut warnings) = (options.index_path(), Vec::new());
    let text = format::read_file(&*source, path, options, &mut warnings)?;
    let outline = match text.as_ref().map(|text| Outline::of_index(path, text.as_str())) {
        Some(Ok(outline)) => outline,
        _ if options.origin == Origin::FileOrLive => return load(source),
        Some(Err(error)) => return Err(error),
        None => return Err(Error::NoIndex { path: path.to_owned() }),
    };
    let vocabulary = format::read_vocabulary(&outline);
    if !query.paths.is_empty() {
        let tables = Tables::new(extract_about(path, &outline, &query.paths), vocabulary);
        return Index::fixed(tables, Some(source), options, warnings).find(query.clone());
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
    let matching = format::read_catalog(path, &outline, wanted, &mut warnings).finish();
    let mut list = |extract: &Catalog, limit| {
        let hints = HintSearch::default();
        terms.resolve(extract, &hints);
        Listing::new(extract, &hints, &terms, &[], limit)
    };
    let Listing { total, notes: listed, .. } = list(&matching, query.limit);

    let paths = Paths::new(listed.iter().map(|&note| matching.paths.get(note)));
    let wanted = if total == 0 { Wanted::FirstOfEachTag } else { Wanted::Of(&paths) };
    let shown = format::read_catalog(path, &outline, wanted, &mut Vec::new()).finish();
    let listing = list(&shown, listed.len());
    let index = Index::fixed(Tables::new(shown, vocabulary), Some(source), options, warnings);
    let query = Resolved { index, terms, paths: Vec::new(), limit: query.limit };
    Ok(Matches::new(Arc::new(query), Listing { total, ..listing }))
}

/// The notes about `paths`, and their successors.
fn extract_about(index: &str, outline: &Outline<'_>, paths: &[String]) -> Catalog {
    let mut details = Builder::default();
    format::read_details(outline, &[Kind::Paths, Kind::Mentions, Kind::Retired], &mut details);
    let details = details.finish();
    let linked = Vec::from_iter(details.linked(paths).map(|(note, _)| note));
    if linked.is_empty() {
        return Catalog::default();
    }
    let successors = linked.iter().flat_map(|note| details.successors(note));
    let notes = Paths::new(linked.iter().copied().chain(successors));
    let mut extract = format::read_catalog(index, outline, Wanted::Of(&notes), &mut Vec::new());
    format::read_details(outline, &[Kind::Paths, Kind::Mentions], &mut extract);
    extract.finish()
}
