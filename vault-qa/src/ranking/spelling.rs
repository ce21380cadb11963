//! Correcting a word that no page has to one that is a single slip away.

use orienteer_search::words::{self, Kind};
use serde::Serialize;

use crate::Result;
use crate::question::Query;
use crate::store::PageStore;
use crate::terms::{Count, Fit, Probe, key};

/// A word of a question that was taken for a misspelling.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Correction {
    /// The word as it was asked.
    pub written: String,
    /// The word of the vault that was searched for instead.
    pub corrected: String,
}

impl std::fmt::Display for Correction {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Searched for \"{}\" instead of \"{}\".", self.corrected, self.written)
    }
}

/// A question with more unknown words than this is about something else, or in another language.
const MAX_WORDS: usize = 4;
/// How many pages are searched for a word's other spellings.
const SEARCHED_PAGES: usize = 256;
/// How many pages are opened in search of a word.
const MAX_PAGES: usize = 6;
const LETTERS: std::ops::RangeInclusive<usize> = 4..=24;

/// Adds to `query` a correction for each misspelt word. `counts` are those of its probes.
pub(super) fn correct(
    store: &PageStore,
    query: &mut Query,
    counts: &[Vec<Count>],
) -> Result<Vec<Correction>> {
    let mut is_found = vec![false; query.terms.len()];
    for (probe, counts) in query.probes.iter().zip(counts) {
        is_found[probe.term] |= !counts.is_empty();
    }
    let is_suspect = |term: &usize| {
        let asked = &query.terms[*term];
        !is_found[*term]
            && matches!(asked.kind, Kind::Plain | Kind::Part)
            && asked.is_topic()
            && LETTERS.contains(&asked.word.chars().count())
            && asked.word.chars().all(char::is_alphabetic)
    };
    let suspects: Vec<usize> = (0..is_found.len()).filter(is_suspect).collect();
    if suspects.is_empty() || suspects.len() > MAX_WORDS {
        return Ok(Vec::new());
    }

    let mut probes = Vec::new();
    for &term in &suspects {
        let slips = slips(&words::fold(&query.terms[term].word));
        let mut keys: Vec<_> = slips.iter().filter_map(|slip| key(slip)).collect();
        keys.sort_unstable();
        keys.dedup();
        let probe = |text: &str| Probe::new(text, Fit::Whole, term, 1.0);
        probes.extend(keys.iter().map(|key| probe(key)));
    }
    // How many of the question's other words each page has.
    let mut company = vec![0_usize; store.paths().len()];
    counts.iter().flatten().for_each(|count| company[count.file as usize] += 1);
    let is_alone = !is_found.contains(&true);
    // Without an index this is a second scan, so it keeps to the pages likeliest to have the word.
    let mut likely: Vec<_> = (0..company.len()).filter(|&file| company[file] > 0).collect();
    likely.sort_by_key(|&file| std::cmp::Reverse(company[file]));
    likely.truncate(SEARCHED_PAGES);
    likely.sort_unstable();
    let is_likely = |file| is_alone || likely.binary_search(&file).is_ok();
    // The first look-up has reported whatever is wrong with the files.
    let (found, lookup) = store.look_up_among(&probes, is_likely, &mut Vec::new())?;

    let mut corrections = Vec::new();
    for term in suspects {
        let pages = (0..probes.len()).filter(|&at| probes[at].term == term).flat_map(|at| {
            let (company, pages) = (&company, found[at].len());
            found[at].iter().map(move |count| (company[count.file as usize], pages, at, count.file))
        });
        let mut pages: Vec<_> = pages.collect();
        pages.sort_unstable_by(|a, b| b.cmp(a));
        let written = query.terms[term].word.clone();
        let slips = slips(&words::fold(&written));
        // Unrelated words can share a stem, so the page must have the word itself.
        let spelt = |&(.., probe, file): &(usize, usize, usize, u32)| {
            let (page, hits) = lookup.open(file as usize)?;
            let mut found = None;
            for hit in hits.iter().filter(|hit| hit.probe as usize == probe).take(32) {
                let text = page.body().get(hit.at as usize..).unwrap_or(page.label());
                words::each(&text[..text.floor_char_boundary(200)], |word| {
                    if found.is_none()
                        && key(word.text).is_some_and(|key| key == probes[probe].text)
                    {
                        found = slips
                            .iter()
                            .find(|slip| singular(slip) == singular(word.text))
                            .cloned();
                    }
                });
            }
            Some((probe, found?))
        };
        if let Some((probe, corrected)) = pages.iter().take(MAX_PAGES).find_map(spelt) {
            query.add_correction(term, &probes[probe].text);
            corrections.push(Correction { written, corrected });
        }
    }
    Ok(corrections)
}

fn singular(word: &str) -> &str {
    word.strip_suffix('s').unwrap_or(word)
}

/// What `word` may have been before one slip of the fingers.
///
/// A short word is one letter away from many others ("plate", "place"), and the first letter is
/// seldom the wrong one, so only longer words may have a letter replaced, and never the first.
fn slips(word: &str) -> Vec<String> {
    let letters: Vec<char> = word.chars().collect();
    let alphabet = if matches!(letters[0], 'а'..='я') { 'а'..='я' } else { 'a'..='z' };
    let is_vowel = |c: char| "aeiouyаеиоя".contains(c);
    let mut slips = Vec::new();
    let mut replace = |at: usize, len: usize, with: &[char]| {
        slips.push(letters[..at].iter().chain(with).chain(&letters[at + len..]).collect());
    };
    for (at, &letter) in letters.iter().enumerate() {
        if let Some(&next) = letters.get(at + 1) {
            replace(at, 2, &[next, letter]);
        }
        if at > 0 && (letters.len() >= 6 || letters[at - 1] == letter) {
            replace(at, 1, &[]);
        }
        for other in alphabet.clone() {
            if letters.len() >= 5 || other == letter {
                replace(at + 1, 0, &[other]);
            }
            let least = if is_vowel(letter) && is_vowel(other) { 6 } else { 7 };
            if at > 0 && letters.len() >= least {
                replace(at, 1, &[other]);
            }
        }
    }
    slips
}
