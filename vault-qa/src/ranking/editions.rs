//! Keeping old versions and translations from competing with the pages that they copy.

use orienteer_search::Language;
use orienteer_search::retriever::Question;

use crate::pages::editions::{Editions, Name, numbers_of};
use crate::question::Query;
use crate::terms::Count;

/// Takes the pages of the editions that the question is not for out of `counts`, and gives `sizes`
/// without them. For an edition that it is for, the originals go instead.
pub(super) fn choose(
    editions: &Editions,
    question: &Question,
    query: &Query,
    counts: &mut [Vec<Count>],
    sizes: &[u32],
) -> Option<Vec<u32>> {
    if editions.is_empty() {
        return None;
    }
    let mut language_of = vec![None; sizes.len()];
    for (name, edition) in editions {
        if let Name::Language(code) = name {
            edition.copies.iter().for_each(|&file| language_of[file] = Some(*code));
        }
    }
    let versions = versions_in(question.text());
    let language = language_asked(Language::code_of(question.text()), query, counts, &language_of);
    let mut sizes = sizes.to_vec();
    for (name, edition) in editions {
        let is_asked = match name {
            Name::Language(code) => language == Some(*code),
            Name::Version(numbers) => is_among(numbers, &versions),
        };
        let dropped = if is_asked { &edition.originals } else { &edition.copies };
        dropped.iter().for_each(|&file| sizes[file] = 0);
    }
    counts.iter_mut().for_each(|counts| counts.retain(|count| sizes[count.file as usize] > 0));
    Some(sizes)
}

/// Whether a file belongs to an old version that the question does not name.
pub(super) fn is_old(editions: &Editions, question: &Question, file: usize) -> bool {
    editions.iter().any(|(name, edition)| {
        edition.orphans.binary_search(&file).is_ok()
            && !matches!(name, Name::Version(it) if is_among(it, &versions_in(question.text())))
    })
}

fn is_among(version: &[u32], named: &[Vec<u32>]) -> bool {
    named.iter().any(|named| named.iter().zip(version).all(|(a, b)| a == b))
}

/// The translation that the question is in: by its grammar, or by having more of its words than
/// the originals have.
fn language_asked(
    by_grammar: Option<&'static str>,
    query: &Query,
    counts: &[Vec<Count>],
    language_of: &[Option<&'static str>],
) -> Option<&'static str> {
    // For each language, how many of the terms it has, and in how many pages.
    let mut held = std::collections::BTreeMap::<_, (usize, usize)>::new();
    for (probe, counts) in query.probes.iter().zip(counts) {
        if probe.strength == 1.0 && !query.terms[probe.term].is_hint {
            let mut languages: Vec<_> =
                counts.iter().map(|count| language_of[count.file as usize]).collect();
            languages.sort_unstable();
            for pages in languages.chunk_by(|a, b| a == b) {
                let held = held.entry(pages[0]).or_default();
                *held = (held.0 + 1, held.1 + pages.len());
            }
        }
    }
    let (original, _) = held.remove(&None).unwrap_or_default();
    if held.get(&by_grammar).is_some_and(|(terms, _)| *terms >= original) {
        return by_grammar;
    }
    // Translations keep stray English words, so one more than the originals have shows nothing.
    let margin = if by_grammar == Some("en") && original > 0 { 2 } else { 1 };
    held.into_iter()
        .max_by_key(|(_, held)| *held)
        .filter(|(_, (terms, _))| *terms >= original + margin)?
        .0
}

/// The versions that a question names: `2.1`, `v2`, `2.x` or `version 2`.
fn versions_in(question: &str) -> Vec<Vec<u32>> {
    let words = question.split(|c: char| !c.is_ascii_alphanumeric() && c != '.');
    let mut previous = "";
    let version = |word: &'_ str, previous: &str| {
        let number = word.strip_prefix(['v', 'V']);
        let is_named =
            number.is_some() || word.contains('.') || previous.eq_ignore_ascii_case("version");
        numbers_of(number.unwrap_or(word)).filter(|_| is_named)
    };
    let words = words.map(|word| word.trim_matches('.')).filter(|word| !word.is_empty());
    words.filter_map(|word| version(word, std::mem::replace(&mut previous, word))).collect()
}
