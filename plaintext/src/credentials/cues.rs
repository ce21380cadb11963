//! Finding the few words of a text that are worth a closer look, without splitting all of it.

use std::ops::Range;

use super::{in_word, run_end};

/// Parts of words, searched for all at once by the shift-and method. Each character has a bit, so
/// together they may have 64.
pub(super) struct Cues {
    /// For each byte, the bits of the characters that it is, in either case.
    places: [u64; 256],
    firsts: u64,
    lasts: u64,
}

impl Cues {
    pub(super) const fn new(cues: &[&str]) -> Self {
        let (mut all, mut cue, mut bit) = (Self { places: [0; 256], firsts: 0, lasts: 0 }, 0, 0);
        while cue < cues.len() {
            all.firsts |= 1 << bit;
            let mut rest = cues[cue].as_bytes();
            while let [byte, after @ ..] = rest {
                all.places[byte.to_ascii_lowercase() as usize] |= 1 << bit;
                all.places[byte.to_ascii_uppercase() as usize] |= 1 << bit;
                (rest, bit) = (after, bit + 1);
            }
            all.lasts |= 1 << (bit - 1);
            cue += 1;
        }
        all
    }

    /// Each word of `text` that holds a cue in any case, after the word that stands before it.
    pub(super) fn words<'t>(&self, text: &'t str) -> impl Iterator<Item = (&'t str, Range<usize>)> {
        let (bytes, mut end) = (text.as_bytes(), 0);
        std::iter::from_fn(move || {
            let at = end + self.end_of_first(&bytes[end..])?;
            let back = |from: usize, is_word: bool| {
                from - bytes[..from].iter().rev().take_while(|it| in_word(**it) == is_word).count()
            };
            let start = back(at, true);
            let before_end = back(start, false);
            end = run_end(text, at, in_word);
            Some((&text[back(before_end, true)..before_end], start..end))
        })
    }

    /// Where the last character of the first cue stands.
    fn end_of_first(&self, bytes: &[u8]) -> Option<usize> {
        let mut matched = 0_u64;
        bytes.iter().position(|byte| {
            // No last bit is set yet, so the sum is the union, and takes one instruction less.
            matched = (2 * matched + self.firsts) & self.places[usize::from(*byte)];
            matched & self.lasts != 0
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cue_is_found_in_any_case_and_place_but_not_across_words() {
        let text = "ke y kKEYs, an api_kkey é tok en -u bytoken";
        let cues = Cues::new(&["key", "token", "-u"]);
        let found = Vec::from_iter(cues.words(text).map(|(before, word)| (before, &text[word])));
        assert_eq!(found, [("y", "kKEYs"), ("an", "api_kkey"), ("en", "-u"), ("-u", "bytoken")]);
    }
}
