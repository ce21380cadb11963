//! Finding the few words of a text that are worth a closer look, without splitting all of it.

use std::ops::Range;

use super::{in_word, run_end};

/// Parts of words, in lower case. Each has at least two characters.
pub(super) struct Cues {
    cues: &'static [&'static str],
    /// For the low five bits of two bytes, a bit for those of each third one that starts a cue.
    starts: [u32; 1024],
}

impl Cues {
    pub(super) const fn new(cues: &'static [&'static str]) -> Self {
        let (mut starts, mut at) = ([0; 1024], 0);
        while at < cues.len() {
            let cue = cues[at].as_bytes();
            starts[pair(cue[0], cue[1])] |= if cue.len() > 2 { 1 << (cue[2] & 31) } else { !0 };
            at += 1;
        }
        Self { cues, starts }
    }

    /// Each word of `text` that holds a cue in any case, after the word that stands before it.
    pub(super) fn words<'t>(&self, text: &'t str) -> impl Iterator<Item = (&'t str, Range<usize>)> {
        let (bytes, mut end) = (text.as_bytes(), 0);
        std::iter::from_fn(move || {
            let is_cue = |at: usize| {
                let holds = |cue: &[u8]| {
                    bytes.get(at..at + cue.len()).is_some_and(|it| it.eq_ignore_ascii_case(cue))
                };
                self.cues.iter().any(|cue| holds(cue.as_bytes()))
            };
            let (_, at) = bytes[end..].windows(3).zip(end..).find(|(three, at)| {
                self.starts[pair(three[0], three[1])] >> (three[2] & 31) & 1 == 1 && is_cue(*at)
            })?;
            let back = |from: usize, is_word: bool| {
                from - bytes[..from].iter().rev().take_while(|it| in_word(**it) == is_word).count()
            };
            let start = back(at, true);
            let before_end = back(start, false);
            end = run_end(text, at, in_word);
            Some((&text[back(before_end, true)..before_end], start..end))
        })
    }
}

const fn pair(first: u8, second: u8) -> usize {
    ((first & 31) as usize) << 5 | (second & 31) as usize
}
