//! Keys: the form in which the words of a page and of a question meet.

use std::borrow::Cow;

use orienteer_search::Analyzer;
use orienteer_search::index::term_hash;
use orienteer_search::words::{self, Word};

use super::literal::each_literal_key;
use super::probe::{Fit, Probe};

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
    key: String,
    /// Its hash, and that of the identifier that it is a part of, by which "github" meets `GitHub`.
    hashes: [u64; 2],
}

impl TitleKey {
    /// How many words of a title count.
    pub(crate) const MOST: usize = 32;

    #[inline]
    pub(crate) fn is_found_by(&self, probe: &Probe) -> bool {
        self.hashes.contains(&probe.hash) || probe.fit != Fit::Whole && probe.matches(&self.key)
    }
}

/// The first words of a short text. An identifier is there by its parts.
pub(crate) fn title_keys_of(text: &str) -> Vec<TitleKey> {
    let mut keys: Vec<TitleKey> = Vec::new();
    let mut compound: Option<u64> = None;
    each_visible_word(text, |word, _| {
        if keys.len() == TitleKey::MOST {
            return;
        }
        let own = key(word.text).map(Cow::into_owned);
        if word.kind == words::Kind::Compound {
            compound = own.as_deref().map(term_hash);
        } else {
            let whole = compound.filter(|_| word.kind == words::Kind::Part);
            keys.extend(own.map(|key| {
                let hash = term_hash(&key);
                TitleKey { key, hashes: [hash, whole.unwrap_or(hash)] }
            }));
        }
    });
    keys
}

/// The keys alone of the same words.
pub(crate) fn keys_of(text: &str) -> Vec<String> {
    title_keys_of(text).into_iter().map(|word| word.key).collect()
}

/// The key of a folded word, or `None` for a stop word.
pub(crate) fn key(word: &str) -> Option<Cow<'_, str>> {
    Analyzer::Prose.term(word)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn addresses_of_links_are_not_words() {
        let mut seen = Vec::new();
        each_visible_word("[kiln](a/b.md), [x](open to](", |word, at| {
            seen.push(format!("{}@{at}", word.text));
        });
        assert_eq!(seen, ["kiln@1", "x@17", "to@25"]);
    }
}
