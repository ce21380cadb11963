//! Stems for prose. The script chooses the stemmer, so a folder may mix languages without naming them.

use std::borrow::Cow;

use frostem::{Algorithm, Stemmer};
use unicode_normalization::UnicodeNormalization;

use crate::words;

pub(super) fn stem(word: &str) -> Cow<'_, str> {
    if let Ok(found) = IRREGULAR.binary_search_by_key(&word, |(form, _)| form) {
        return regular_stem(IRREGULAR[found].1);
    }
    if word.chars().any(has_optional_accent) && word.chars().count() > SHORT_WORD {
        let bare = |c: char| if has_optional_accent(c) { c.nfd().next().unwrap_or(c) } else { c };
        return regular_stem(&word.chars().map(bare).collect::<String>()).into_owned().into();
    }
    regular_stem(word)
}

/// In short words an accent often is the whole difference.
const SHORT_WORD: usize = 4;

fn has_optional_accent(c: char) -> bool {
    matches!(c, 'à'..='ÿ' | 'ё')
}

fn regular_stem(word: &str) -> Cow<'_, str> {
    let stem = |algorithm| Stemmer::new(algorithm).stem(word);
    let stem = match word.chars().next() {
        _ if word.len() > 64 => return word.into(),
        Some('a'..='z') if word.bytes().all(|b| b.is_ascii_lowercase()) => stem(Algorithm::English),
        Some('а'..='я') if !word.contains('ё') => stem(Algorithm::Russian),
        Some('\u{370}'..='\u{3ff}') => stem(Algorithm::Greek),
        Some('\u{600}'..='\u{6ff}') => stem(Algorithm::Arabic),
        Some('\u{900}'..='\u{97f}') => stem(Algorithm::Hindi),
        _ => return word.into(),
    };
    let can_be_found = word.starts_with(written_start(&stem)) || word.chars().any(needs_splitting);
    if can_be_found && !stem.is_empty() { stem } else { word.into() }
}

/// The start of a prose term that is written as it is in every word with that term, unless the word is
/// irregular or has a character that [`needs_splitting`].
pub fn written_start(term: &str) -> &str {
    match term.find(['_', '.', '-', '+', '#']) {
        Some(joiner) => &term[..joiner],
        // The English stemmer may write these: happy, happi; hoping, hope; possibility, possibl.
        None if term.len() > 2 => term.strip_suffix(['e', 'i', 'l']).unwrap_or(term),
        None => term,
    }
}

/// Whether a word with this character may have a prose term that a search of lower-cased text would miss.
#[inline]
pub fn needs_splitting(c: char) -> bool {
    words::fold_char(c).is_none_or(has_optional_accent)
}

/// The irregular forms, each with its prose term.
pub fn irregular_forms() -> impl Iterator<Item = (&'static str, Cow<'static, str>)> {
    IRREGULAR.iter().map(|(form, base)| (*form, regular_stem(base)))
}

/// Questions ask "what did she give" of pages that say "she gave". Forms that are also common
/// words of their own (left, rose, bit) are not here. Sorted.
#[rustfmt::skip]
const IRREGULAR: &[(&str, &str)] = &[
    ("ate", "eat"), ("became", "become"), ("began", "begin"), ("begun", "begin"), ("blew", "blow"),
    ("bought", "buy"), ("broke", "break"), ("broken", "break"), ("brought", "bring"),
    ("built", "build"), ("came", "come"), ("caught", "catch"), ("children", "child"),
    ("chose", "choose"), ("chosen", "choose"), ("drank", "drink"), ("drawn", "draw"),
    ("drew", "draw"), ("driven", "drive"), ("drove", "drive"), ("dying", "die"), ("eaten", "eat"),
    ("fallen", "fall"), ("fed", "feed"), ("feet", "foot"), ("fell", "fall"), ("felt", "feel"),
    ("fled", "flee"), ("flew", "fly"), ("forgot", "forget"), ("forgotten", "forget"),
    ("fought", "fight"), ("found", "find"), ("froze", "freeze"), ("frozen", "freeze"),
    ("gave", "give"), ("given", "give"), ("goes", "go"), ("gone", "go"), ("got", "get"),
    ("grew", "grow"), ("grown", "grow"), ("heard", "hear"), ("held", "hold"), ("hid", "hide"),
    ("hidden", "hide"), ("hung", "hang"), ("indices", "index"), ("kept", "keep"), ("knew", "know"),
    ("known", "know"), ("led", "lead"), ("lost", "lose"), ("made", "make"), ("meant", "mean"),
    ("men", "man"), ("met", "meet"), ("mice", "mouse"), ("paid", "pay"), ("ran", "run"),
    ("rode", "ride"), ("said", "say"), ("sang", "sing"), ("sat", "sit"), ("saw", "see"),
    ("seen", "see"), ("sent", "send"), ("shot", "shoot"), ("shown", "show"), ("slept", "sleep"),
    ("sold", "sell"), ("sought", "seek"), ("spent", "spend"), ("spoke", "speak"),
    ("spoken", "speak"), ("stole", "steal"), ("stolen", "steal"), ("stood", "stand"),
    ("struck", "strike"), ("taken", "take"), ("taught", "teach"), ("thought", "think"),
    ("threw", "throw"), ("thrown", "throw"), ("told", "tell"), ("took", "take"),
    ("understood", "understand"), ("went", "go"), ("wept", "weep"), ("woke", "wake"),
    ("women", "woman"), ("won", "win"), ("wore", "wear"), ("worn", "wear"), ("written", "write"),
    ("wrote", "write"),
];

#[test]
fn irregular_forms_are_sorted() {
    assert!(IRREGULAR.is_sorted());
}
