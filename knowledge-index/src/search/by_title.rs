//! The notes whose title, aliases or summary a text spells out, for `surface`.
//!
//! Keywords count only if they stand close together in the text, since a long prompt holds a few
//! words of any title by chance. A note with two tags can be found by those, so it needs its whole
//! title. Another needs more than half of its title, or three keywords in all.

use std::cmp::Reverse;

use foldhash::{HashMap, HashSet};
use orienteer_search::rank::TermCache;

use super::Mention;
use crate::catalog::{Catalog, Id};
use crate::index::Titles;

/// How many keywords of the text a match may spread over.
const WINDOW: usize = 10;
const ENOUGH_KEYWORDS: usize = 3;
/// Notes are examined rarest keyword first, so the cost does not grow with the index.
const MOST_EXAMINED: usize = 300;

/// Where a keyword stands among those of the text, and how it is first written.
struct Uses {
    positions: Vec<usize>,
    written: String,
}

/// The best first.
pub(super) fn mentions(catalog: &Catalog, titles: &Titles, text: &str) -> Vec<Mention> {
    let (mut uses, mut position) = (HashMap::<Id, Uses>::default(), 0);
    TermCache::default().each_keyword(text, |term, written| {
        position += 1;
        if let Some(&keyword) = titles.ids.get(&term) {
            let first = || Uses { positions: Vec::new(), written: written.to_owned() };
            uses.entry(keyword).or_insert_with(first).positions.push(position);
        }
    });
    let mut keywords = Vec::from_iter(uses.keys().copied());
    keywords.sort_unstable_by_key(|&keyword| (titles.notes_by_keyword.get(keyword).len(), keyword));
    // A note that is met only under the last keyword has no second one.
    keywords.pop();

    let mut examined = HashSet::default();
    let candidates = keywords.iter().flat_map(|&keyword| titles.notes_by_keyword.get(keyword));
    let candidates = candidates.filter(|&&note| examined.insert(note)).take(MOST_EXAMINED);
    let mut found = Vec::from_iter(candidates.filter_map(|&note| {
        let all = closest(titles.keywords_by_note.get(note), &uses)?;
        let title = titles.title_keywords_by_note.get(note);
        let in_title = closest(title, &uses).map_or(0, |keywords| keywords.len());
        let fits = match catalog.tags_by_note.get(note).len() {
            0 | 1 => 2 * in_title > title.len() || all.len() >= ENOUGH_KEYWORDS,
            _ => in_title > 0 && in_title == title.len(),
        };
        fits.then_some((note, all))
    }));
    found.sort_by_key(|(note, keywords)| (Reverse(keywords.len()), *note));
    let mention = |(note, keywords): (Id, Vec<Id>)| Mention {
        words: keywords.iter().map(|keyword| uses[keyword].written.clone()).collect(),
        ..Mention::of(catalog, note)
    };
    found.into_iter().map(mention).collect()
}

/// The most of `keywords` that one window of the text holds, if that is two or more.
fn closest(keywords: &[Id], uses: &HashMap<Id, Uses>) -> Option<Vec<Id>> {
    let used = || keywords.iter().filter_map(|keyword| Some((*keyword, uses.get(keyword)?)));
    used().nth(1)?;
    let mut hits = Vec::new();
    used().for_each(|(keyword, uses)| hits.extend(uses.positions.iter().map(|&at| (at, keyword))));
    hits.sort_unstable();
    let (mut best, mut window) = (Vec::new(), Vec::new());
    for (first, &(start, _)) in hits.iter().enumerate() {
        window.clear();
        for &(_, keyword) in hits[first..].iter().take_while(|(at, _)| *at < start + WINDOW) {
            if !window.contains(&keyword) {
                window.push(keyword);
            }
        }
        if window.len() > best.len() {
            best.clone_from(&window);
        }
    }
    Some(best).filter(|best| best.len() >= 2)
}
