//! Keys: the form in which the words of a page and of a question meet.

use std::borrow::Cow;

use frostem::{Algorithm, Stemmer};
use orienteer_search::words::{self, Word};
use unicode_normalization::UnicodeNormalization;

use super::literal::each_literal_key;

/// Calls `visit` with each token of `text` that an index holds, and its offset.
pub(crate) fn each_token(text: &str, mut visit: impl FnMut(&str, usize)) {
    each_visible_word(text, |word, at| visit(word.text, at));
    each_literal_key(text, visit);
}

/// Calls `visit` with each word of `text` and its offset, except in the addresses of links.
///
/// Nothing here looks across white space, so a scan may pass any run of text between spaces.
pub(crate) fn each_visible_word(text: &str, mut visit: impl FnMut(Word<'_>, usize)) {
    let mut start = 0;
    loop {
        let rest = &text[start..];
        let mut brackets = memchr::memchr_iter(b']', rest.as_bytes());
        let address = brackets.find(|at| rest[at + 1..].starts_with('('));
        words::each(&rest[..address.unwrap_or(rest.len())], |word| {
            let at = start + word.range.start;
            visit(word, at);
        });
        let Some(address) = address else { return };
        let is_end = |byte: u8| byte == b')' || byte.is_ascii_whitespace();
        let Some(len) = rest[address..].bytes().position(is_end) else { return };
        start += address + len;
    }
}

/// A word of a title or heading.
#[derive(Clone, Debug)]
pub(crate) struct TitleKey {
    pub(crate) key: String,
    /// The key of the identifier that it is a part of, by which "github" meets `GitHub`.
    pub(crate) whole: Option<String>,
}

/// The first words of a short text. An identifier is there by its parts.
pub(crate) fn title_keys_of(text: &str) -> Vec<TitleKey> {
    const MOST: usize = 32;
    let mut keys: Vec<TitleKey> = Vec::new();
    let mut compound: Option<String> = None;
    each_visible_word(text, |word, _| {
        if keys.len() == MOST {
            return;
        }
        let own = key(word.text).map(Cow::into_owned);
        if word.kind == words::Kind::Compound {
            compound = own;
        } else {
            let whole = if word.kind == words::Kind::Part { compound.clone() } else { None };
            keys.extend(own.map(|key| TitleKey { key, whole }));
        }
    });
    keys
}

/// The keys alone of the same words.
pub(crate) fn keys_of(text: &str) -> Vec<String> {
    title_keys_of(text).into_iter().map(|word| word.key).collect()
}

/// The key of a folded word, or `None` for a stop word.
///
/// The script chooses the stemmer, so that a vault may mix languages and need not name them.
pub(crate) fn key(word: &str) -> Option<Cow<'_, str>> {
    if words::is_stop_word(word) {
        return None;
    }
    if let Ok(found) = IRREGULAR.binary_search_by_key(&word, |(form, _)| form) {
        return Some(stem(IRREGULAR[found].1));
    }
    if word.chars().any(has_optional_accent) && word.chars().count() > SHORT_WORD {
        let bare = |c: char| if has_optional_accent(c) { c.nfd().next().unwrap_or(c) } else { c };
        return Some(stem(&word.chars().map(bare).collect::<String>()).into_owned().into());
    }
    Some(stem(word))
}

/// In short words an accent often is the whole difference.
const SHORT_WORD: usize = 4;

fn has_optional_accent(c: char) -> bool {
    matches!(c, 'à'..='ÿ' | 'ё')
}

fn stem(word: &str) -> Cow<'_, str> {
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

/// The start of a key that is written as it is in every word with that key, unless the word is
/// irregular or has a character that [`needs_splitting`].
pub(crate) fn written_start(key: &str) -> &str {
    match key.find(['_', '.', '-', '+', '#']) {
        Some(joiner) => &key[..joiner],
        // The English stemmer may write these: happy, happi; hoping, hope; possibility, possibl.
        None if key.len() > 2 => key.strip_suffix(['e', 'i', 'l']).unwrap_or(key),
        None => key,
    }
}

/// Whether a word with this character may have a key that a search of lower-cased text would miss.
#[inline]
pub(crate) fn needs_splitting(c: char) -> bool {
    words::fold_char(c).is_none_or(has_optional_accent)
}

/// The irregular forms, each with its key.
pub(crate) fn irregular_forms() -> impl Iterator<Item = (&'static str, Cow<'static, str>)> {
    IRREGULAR.iter().map(|(form, base)| (*form, stem(base)))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn forms_of_a_word_share_a_key() {
        assert!(IRREGULAR.is_sorted());
        for (left, right) in [
            ("retries", "retrying"),
            ("gave", "giving"),
            ("cerámica", "ceramica"),
            ("глиной", "глина"),
            ("твёрдый", "твердая"),
            ("الطين", "طين"),
        ] {
            assert_eq!(key(left), key(right));
        }
        assert_ne!(key("má"), key("mà"));
        assert_eq!(key("the"), None);
    }

    #[test]
    fn addresses_of_links_are_not_words() {
        let mut seen = Vec::new();
        each_visible_word("[kiln](a/b.md), [x](open to](", |word, at| {
            seen.push(format!("{}@{at}", word.text));
        });
        assert_eq!(seen, ["kiln@1", "x@17", "to@25"]);
    }
}
