//! Turning text into the terms that it is searched by.

mod prose;

use std::borrow::Cow;
use std::ops::Range;

use frostem::{Algorithm, Stemmer};
pub use prose::{irregular_forms, needs_splitting, written_start};

use crate::words::{self, Kind};

/// Longer than any word; what passes it is a hash or a key.
const LONGEST_CODE_WORD: usize = 48;

/// Splits text into words, drops stop words, and stems the rest.
///
/// Indexes store these terms, and the router commits those of [`Code`](Self::Code). A change to
/// them calls for a new version of each such file.
///
/// ```
/// use orienteer_search::Analyzer;
///
/// assert_eq!(Analyzer::Prose.terms("She gave the talks"), ["give", "talk"]);
/// assert_eq!(Analyzer::Code.terms("user_id, userId"), ["id", "user", "userid"]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Analyzer {
    /// For pages and notes. It stems English, Russian, Greek, Arabic and Hindi, knows irregular
    /// English forms, and ignores the accents of longer words.
    Prose,
    /// For source and tickets. It stems English only. An identifier loses its separators, so that
    /// `user_id` meets `userId`. Single letters, hashes and numbers other than status codes are dropped.
    Code,
}

impl Analyzer {
    /// Calls `visit` with each word of `text` that says something, folded but not stemmed, and with
    /// where it is written. An identifier comes whole, then in parts.
    #[inline]
    pub fn each_word(self, text: &str, mut visit: impl FnMut(&str, Kind, Range<usize>)) {
        words::each(text, |word| {
            let text = match (self, word.kind) {
                (Self::Code, Kind::Compound) => Cow::Owned(word.text.replace(['.', '-', '_'], "")),
                _ => Cow::Borrowed(word.text),
            };
            if (self == Self::Prose || is_code_word(&text)) && !words::is_stop_word(&text) {
                visit(&text, word.kind, word.range);
            }
        });
    }

    /// The same, but dots and hyphens separate words, as in code: `kiln.openDamper` has `opendamper`.
    #[inline]
    pub fn each_code_word(self, text: &str, visit: impl FnMut(&str, Kind, Range<usize>)) {
        self.each_word(&text.replace(['.', '-'], " "), visit);
    }

    /// The stem of a folded word.
    #[inline]
    pub fn stem(self, word: &str) -> Cow<'_, str> {
        match self {
            Self::Prose => prose::stem(word),
            Self::Code => Stemmer::new(Algorithm::English).stem(word),
        }
    }

    /// The stem of a folded word, or `None` for a stop word.
    #[inline]
    pub fn term(self, word: &str) -> Option<Cow<'_, str>> {
        (!words::is_stop_word(word)).then(|| self.stem(word))
    }

    /// The distinct terms of `text`, sorted.
    pub fn terms(self, text: &str) -> Vec<String> {
        let mut terms = Vec::new();
        self.each_word(text, |word, _, _| terms.push(self.stem(word).into_owned()));
        terms.sort_unstable();
        terms.dedup();
        terms
    }

    /// The terms of `text` in order, with identifiers only in parts.
    pub fn phrase(self, text: &str) -> Vec<String> {
        let mut terms = Vec::new();
        self.each_word(text, |word, kind, _| {
            if kind != Kind::Compound {
                terms.push(self.stem(word).into_owned());
            }
        });
        terms
    }
}

#[inline]
fn is_code_word(word: &str) -> bool {
    // Of numbers, only status codes mean the same wherever they stand.
    let is_noise = word.len() != 3 && word.bytes().all(|byte| byte.is_ascii_digit());
    (2..=LONGEST_CODE_WORD).contains(&word.len()) && !is_noise
}
