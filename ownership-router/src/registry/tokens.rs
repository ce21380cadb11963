//! Questions and registry values as words, paths and dotted names, so that the two can be compared.

use std::ops::Range;

use foldhash::HashMap;
use orienteer_search::words::{self, Kind};

/// A longer phrase is a sentence, which nobody repeats word for word.
const LONGEST_PHRASE: usize = 32;

/// Folded tokens with one space between them, so that any run of them is a slice.
#[derive(Debug, Default)]
pub(crate) struct Tokens {
    joined: String,
    spans: Vec<Range<usize>>,
}

impl Tokens {
    /// The tokens of `text`. Hyphens separate words; paths, dotted names and identifiers stay whole.
    pub(crate) fn words(text: &str) -> Self {
        Self::split(text, |token| token.contains('-') && !token.contains('.'))
    }

    /// The same, with `auth-service` as one token.
    pub(crate) fn names(text: &str) -> Self {
        Self::split(text, |_| false)
    }

    pub(crate) fn as_str(&self) -> &str {
        &self.joined
    }

    pub(crate) fn len(&self) -> usize {
        self.spans.len()
    }

    /// The token at `index`, or nothing past the end.
    pub(crate) fn get(&self, index: usize) -> &str {
        self.spans.get(index).map_or("", |span| &self.joined[span.clone()])
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &str> {
        (0..self.len()).map(|index| self.get(index))
    }

    fn run(&self, first: usize, last: usize) -> &str {
        &self.joined[self.spans[first].start..self.spans[last].end]
    }

    fn split(text: &str, splits_at_hyphens: impl Fn(&str) -> bool) -> Self {
        let mut tokens = Self { joined: String::with_capacity(text.len()), spans: Vec::new() };
        let mut rest = text;
        while !rest.is_empty() {
            let (before, path, after) = split_at_path(rest);
            words::each(before, |word| match word.kind {
                Kind::Part | Kind::Pair => {}
                _ if splits_at_hyphens(word.text) => {
                    word.text.split('-').for_each(|w| tokens.push(w))
                }
                _ => tokens.push(word.text),
            });
            if path.contains(char::is_alphanumeric) {
                tokens.push(&words::fold(path));
            }
            rest = after;
        }
        tokens
    }

    fn push(&mut self, token: &str) {
        if !self.joined.is_empty() {
            self.joined.push(' ');
        }
        self.spans.push(self.joined.len()..self.joined.len() + token.len());
        self.joined.push_str(token);
    }
}

/// The text before the first path, the path, and the text after it. A web address counts as its path.
fn split_at_path(text: &str) -> (&str, &str, &str) {
    let joins = |c: char| (c.is_alphanumeric() && !words::is_unspaced(c)) || "._-~}".contains(c);
    let mut slashes = text.match_indices('/').map(|(at, _)| at);
    let Some(start) = slashes.find(|&at| !text[..at].ends_with(joins)) else {
        return (text, "", "");
    };
    let ends = |c: char| c.is_whitespace() || "\"'`,;?#()|，。？、".contains(c);
    let (mut before, rest) = text.split_at(start);
    let (mut path, after) = rest.split_at(rest.find(ends).unwrap_or(rest.len()));
    if let (Some(scheme), Some(host)) = (before.strip_suffix(':'), path.strip_prefix("//")) {
        before = scheme.trim_end_matches(|c: char| c.is_ascii_alphabetic());
        path = host.find('/').map_or("", |at| &host[at..]);
    }
    for (open, close) in [('<', '>'), ('[', ']'), ('*', '*')] {
        if before.ends_with(open) {
            path = path.trim_end_matches(['.', ':', '!', close]);
        }
    }
    (before, path.trim_end_matches(['.', ':', '!', '/']), after)
}

/// Whether a token says nothing about a topic: grammar, a question word or a preposition.
#[rustfmt::skip]
pub(crate) fn is_stop_word(token: &str) -> bool {
    words::is_stop_word(token) || matches!(
        token,
        "above" | "across" | "after" | "against" | "along" | "among" | "around" | "before"
            | "behind" | "below" | "beside" | "between" | "beyond" | "down" | "during" | "inside"
            | "near" | "off" | "onto" | "out" | "outside" | "over" | "per" | "since" | "through"
            | "toward" | "towards" | "under" | "until" | "up" | "upon" | "via" | "within" | "without"
    )
}

/// Values that are looked up by a word or a phrase.
#[derive(Debug)]
pub(crate) struct Phrases<T>(HashMap<Box<str>, Vec<T>>);

impl<T> Default for Phrases<T> {
    fn default() -> Self {
        Self(HashMap::default())
    }
}

impl<T> Phrases<T> {
    /// The values of a phrase, to add to.
    pub(crate) fn entry(&mut self, phrase: &Tokens) -> &mut Vec<T> {
        // A search goes on from one token to the next only while what it has is a key.
        for last in 0..phrase.len().saturating_sub(1).min(LONGEST_PHRASE) {
            self.0.entry(phrase.run(0, last).into()).or_default();
        }
        self.0.entry(phrase.as_str().into()).or_default()
    }

    pub(crate) fn get(&self, phrase: &str) -> &[T] {
        self.0.get(phrase).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &[T])> {
        self.0.iter().map(|(phrase, values)| (&**phrase, values.as_slice()))
    }

    /// Calls `visit` with the token positions, text and values of each phrase that `tokens` hold.
    pub(crate) fn find<'a, 't>(
        &'a self,
        tokens: &'t Tokens,
        mut visit: impl FnMut(Range<usize>, &'t str, &'a [T]),
    ) {
        for first in 0..tokens.len() {
            for last in first..tokens.len() {
                let phrase = tokens.run(first, last);
                match self.0.get(phrase) {
                    Some(values) if values.is_empty() => {}
                    Some(values) => visit(first..last + 1, phrase, values),
                    None => break,
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_is_words_paths_and_dotted_names() {
        for (text, tokens) in [
            ("Who emits `order.created`?", "who emits order.created"),
            ("POST /Users/{id}/cards/ fails.", "post /users/{id}/cards fails"),
            ("see https://shop.example/pay/7?x=1", "see /pay/7 x 1"),
            ("rate-limit and/or JWT_SECRET, userId", "rate limit and or jwt_secret userid"),
            ("a / b (/c), **/d**, </e/<id>/f>.", "a b /c /d /e/<id>/f"),
            ("C++ in 窯の温度", "c++ in 窯 の 温 度"),
        ] {
            assert_eq!(Tokens::words(text).as_str(), tokens);
        }
    }
}
