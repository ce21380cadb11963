//! The keywords of each note's title, aliases and summary.

use foldhash::HashMap;
use orienteer_search::rank::{Term, TermCache};

use crate::catalog::{Catalog, Id, Lists};

pub(crate) struct Titles {
    /// The number of each keyword.
    pub(crate) ids: HashMap<Term, Id>,
    pub(crate) notes_by_keyword: Lists,
    /// Sorted, as are those of the title alone.
    pub(crate) keywords_by_note: Lists,
    pub(crate) title_keywords_by_note: Lists,
}

impl Titles {
    pub(crate) fn new(catalog: &Catalog) -> Self {
        let (mut terms, mut ids) = (TermCache::default(), HashMap::default());
        let (mut in_titles, mut elsewhere) = (Vec::new(), Vec::new());
        for note in catalog.paths.ids() {
            let mut add = |text: &str, uses: &mut Vec<(Id, Id)>| {
                terms.each_keyword(text, |term, _| {
                    let next = ids.len() as Id;
                    uses.push((note, *ids.entry(term).or_insert(next)));
                });
            };
            add(catalog.description(note), &mut in_titles);
            let details = catalog.details(note);
            details
                .aliases
                .iter()
                .chain(&details.summary)
                .for_each(|text| add(text, &mut elsewhere));
        }
        // Two inversions sort each list and drop its repeats.
        let by_note = |uses: &[(Id, Id)]| {
            let unsorted = Lists::group(catalog.len(), uses.iter().copied());
            unsorted.inverted(ids.len()).inverted(catalog.len())
        };
        let title_keywords_by_note = by_note(&in_titles);
        let keywords_by_note = by_note(&[in_titles, elsewhere].concat());
        let notes_by_keyword = keywords_by_note.inverted(ids.len());
        Self { ids, notes_by_keyword, keywords_by_note, title_keywords_by_note }
    }
}
