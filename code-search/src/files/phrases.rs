//! Short runs of words, by which a report is seen to quote a message of the source.
//!
//! A message that had values put into it still shares some runs with its template.

use std::ops::Range;

use orienteer_search::words;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::outline::guess;

/// The words in a phrase, and the characters of a script without spaces.
const WORDS: usize = 3;
const CHARACTERS: usize = 5;

#[derive(Clone, Debug)]
pub(crate) struct Phrase {
    pub(crate) hash: u64,
    /// Where it stands in the text.
    pub(crate) range: Range<usize>,
}

/// A phrase's hash as a term of the index.
pub(crate) struct Term([u8; 6]);

impl Phrase {
    pub(crate) fn term(&self) -> Term {
        Term(std::array::from_fn(|at| (self.hash >> (7 * at)) as u8 & 0x7f))
    }
}

impl AsRef<str> for Term {
    fn as_ref(&self) -> &str {
        str::from_utf8(&self.0).unwrap_or_default()
    }
}

/// The parts of a line of `file` that may be messages.
pub(crate) fn messages<'a>(file: &str, line: &'a str) -> impl Iterator<Item = &'a str> + use<'a> {
    let is_catalogue = file.ends_with(".resx") || file.ends_with(".properties");
    let (whole, code) = match line.trim_ascii() {
        line if guess::is_comment(line) => (None, ""),
        line if is_catalogue => (Some(line), ""),
        line => (None, line),
    };
    whole.into_iter().chain(guess::literals(code).filter(|it| it.contains(' ') || !it.is_ascii()))
}

/// Calls `visit` with each phrase of `text` that is more than grammar.
pub(crate) fn each(text: &str, mut visit: impl FnMut(Phrase)) {
    // The last words: each one's hash, start, and whether it says something.
    let (mut last, mut seen, mut folded) = ([(0, 0, false); CHARACTERS], 0, String::new());
    let mut rest = text.char_indices().peekable();
    while let Some((start, first)) = rest.next() {
        if !first.is_alphabetic() {
            continue;
        }
        let is_unspaced = words::is_unspaced(first);
        let goes_on =
            |(_, c): &(usize, char)| !is_unspaced && c.is_alphabetic() && !words::is_unspaced(*c);
        while rest.next_if(goes_on).is_some() {}
        let end = rest.peek().map_or(text.len(), |(at, _)| *at);
        words::fold_into(&text[start..end], &mut folded);
        last.rotate_left(1);
        let says = folded.len() > 1 && !words::is_stop_word(&folded);
        last[CHARACTERS - 1] = (xxh3_64_with_seed(folded.as_bytes(), 0), start, says);
        seen += 1;
        let run = &last[CHARACTERS - if is_unspaced { CHARACTERS } else { WORDS }..];
        if seen >= run.len() && run.iter().filter(|word| word.2).count() > 1 {
            let hash = run.iter().fold(0_u64, |hash, word| hash.rotate_left(21) ^ word.0);
            visit(Phrase { hash, range: run[0].1..end });
        }
    }
}
