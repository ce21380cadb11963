//! From the ranking by terms to the list that is shown: files join it, and superseded notes move.

use foldhash::{HashMap, HashSet};

use super::Mode;
use super::rank::rank;
use super::terms::Terms;
use crate::catalog::{Catalog, Id};
use crate::index::HintSearch;
use crate::model::Link;

#[derive(Clone, Debug)]
pub(super) struct Listing {
    pub(super) total: usize,
    pub(super) notes: Vec<Id>,
    /// What ties each note to the files that were asked about.
    pub(super) links: Option<HashMap<Id, Link>>,
}

impl Listing {
    #[inline]
    pub(super) fn new(
        catalog: &Catalog,
        hints: &HintSearch,
        terms: &Terms,
        paths: &[String],
        limit: usize,
    ) -> Self {
        if !paths.is_empty() {
            return Self::about(catalog, hints, terms, paths, limit);
        }
        let (total, mut notes) = rank(catalog, hints, terms, limit);
        if catalog.has_successors
            && notes.iter().any(|&note| catalog.details(note).successor().is_some())
        {
            notes = rank(catalog, hints, terms, usize::MAX).1;
            put_successors_first(catalog, &mut notes);
            notes.truncate(limit);
        }
        Self { total, notes, links: None }
    }

    /// Notes that are ranked already.
    pub(super) fn of(catalog: &Catalog, mut notes: Vec<Id>, limit: usize) -> Self {
        let total = notes.len();
        put_successors_first(catalog, &mut notes);
        notes.truncate(limit);
        Self { total, notes, links: None }
    }

    /// The paths count as one more term, and the notes about them come first, the closest at the top.
    fn about(
        catalog: &Catalog,
        hints: &HintSearch,
        terms: &Terms,
        paths: &[String],
        limit: usize,
    ) -> Self {
        let all = |terms: &Terms| match terms.wanted().next() {
            Some(_) => rank(catalog, hints, terms, usize::MAX).1,
            None => Vec::new(),
        };
        let by_terms = all(terms);
        let has_terms = HashSet::from_iter(by_terms.iter().copied());
        let excluded = HashSet::from_iter(all(&terms.exclusions()));
        let needs_terms = terms.mode == Mode::And && terms.wanted().next().is_some();

        let (mut notes, mut links) = (Vec::new(), HashMap::default());
        for (note, link) in catalog.about(paths) {
            let note = catalog.current(note);
            let fits = !excluded.contains(&note) && (!needs_terms || has_terms.contains(&note));
            if fits && !links.contains_key(&note) {
                links.insert(note, link);
                notes.push(note);
            }
        }
        notes.sort_by_key(|&note| {
            (catalog.details(note).retired.is_some(), !has_terms.contains(&note))
        });
        if !needs_terms {
            notes.extend(by_terms.into_iter().filter(|note| !links.contains_key(note)));
            put_successors_first(catalog, &mut notes);
        }
        let total = notes.len();
        notes.truncate(limit);
        Self { total, notes, links: Some(links) }
    }
}

/// Moves each superseded note that stands before its successor to just after it.
fn put_successors_first(catalog: &Catalog, notes: &mut [Id]) {
    let places =
        HashMap::from_iter(notes.iter().map(|&note| catalog.paths.get(note)).zip(0_usize..));
    notes.sort_by_cached_key(|&note| {
        let path = catalog.paths.get(note);
        let last = catalog.successors(path).filter_map(|path| places.get(path)).max();
        (last.max(places.get(path)).copied(), catalog.successors(path).count())
    });
}
