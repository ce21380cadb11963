//! Finding one question's terms in text that has no index.
//!
//! A vector search of the lower-cased text finds the few places that may hold a term, and only
//! those are split into words and stemmed.

use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use aho_corasick::{AhoCorasick, Input, MatchKind};
use foldhash::HashMap;
use orienteer_search::analyzer::{irregular_forms, needs_splitting, written_start};
use orienteer_search::words;

use super::key::{each_visible_word, key};
use super::literal::{LITERAL, each_literal_key};
use super::probe::{Fit, Hit, IN_LABEL, Probe};

pub(crate) struct Matcher<'a> {
    probes: &'a [Probe],
    /// `None` if it cannot be built, and then every word is looked at.
    needles: Option<AhoCorasick>,
    only_at_word_starts: bool,
    has_literals: bool,
    /// One for each thread at work.
    spare: Mutex<Vec<Scratch>>,
}

#[derive(Default)]
struct Scratch {
    lowered: Vec<u8>,
    /// The probes that each word seen so far matches: stemming is the slow part.
    matched: HashMap<Box<str>, Box<[u32]>>,
}

/// Bounds a scan's memory in a vault of endless distinct words.
const MAX_REMEMBERED_WORDS: usize = 1 << 18;

impl<'a> Matcher<'a> {
    pub(crate) fn new(probes: &'a [Probe]) -> Self {
        let irregular = irregular_forms().filter(|(_, key)| probes.iter().any(|p| p.matches(key)));
        let mut needles: Vec<&str> = irregular.map(|(form, _)| form).collect();
        needles.extend(probes.iter().map(|probe| written_start(&probe.text)));
        // Only a word that needs splitting has a key with no written start, and those are all looked at.
        needles.retain(|needle| !needle.is_empty() && !needle.starts_with(LITERAL));
        needles.sort_unstable();
        needles.dedup_by(|longer, shorter| longer.starts_with(*shorter));
        Self {
            probes,
            needles: AhoCorasick::builder()
                .match_kind(MatchKind::LeftmostFirst)
                .build(needles)
                .ok(),
            only_at_word_starts: probes.iter().all(|probe| probe.fit != Fit::Inside),
            has_literals: probes
                .iter()
                .any(|probe| probe.text.starts_with(LITERAL) || probe.fit == Fit::Inside),
            spare: Mutex::default(),
        }
    }

    /// Every hit in the body and label of a page, sorted.
    pub(crate) fn hits(&self, body: &str, label: &str) -> Vec<Hit> {
        let mut hits = Vec::new();
        self.scan_page(body, label, |hit| hits.push(hit));
        hits.sort_unstable();
        hits
    }

    pub(crate) fn scan_page(&self, body: &str, label: &str, mut visit: impl FnMut(Hit)) {
        self.scan(body, |probe, at| visit(Hit { probe, at: at as u32 }));
        self.scan(label, |probe, _| visit(Hit { probe, at: IN_LABEL }));
    }

    /// The probes that match anywhere in a short text, in order.
    pub(crate) fn probes_in(&self, text: &str) -> Vec<usize> {
        let mut probes = Vec::new();
        self.scan(text, |probe, _| probes.push(probe as usize));
        probes.sort_unstable();
        probes.dedup();
        probes
    }

    /// Calls `visit` with the probe and offset of each match in `text`.
    fn scan(&self, text: &str, mut visit: impl FnMut(u32, usize)) {
        let spare = || self.spare.lock().unwrap_or_else(PoisonError::into_inner);
        let Scratch { mut lowered, mut matched } = spare().pop().unwrap_or_default();
        self.each_candidate(text, &mut lowered, |run| {
            each_visible_word(&text[run.clone()], |word, at| {
                let mut report =
                    |probes: &[u32]| probes.iter().for_each(|&p| visit(p, run.start + at));
                if let Some(probes) = matched.get(word.text) {
                    return report(probes);
                }
                let probes = self.probes_matching(word.text);
                report(&probes);
                if matched.len() < MAX_REMEMBERED_WORDS {
                    matched.insert(word.text.into(), probes);
                }
            });
        });
        if self.has_literals {
            each_literal_key(text, |key, at| {
                self.probes_matching(key).iter().for_each(|&probe| visit(probe, at))
            });
        }
        spare().push(Scratch { lowered, matched });
    }

    fn probes_matching(&self, word: &str) -> Box<[u32]> {
        let Some(key) = key(word) else { return Box::default() };
        self.probes
            .iter()
            .zip(0..)
            .filter(|(probe, _)| probe.matches(&key))
            .map(|(_, at)| at)
            .collect()
    }

    /// Calls `visit` with each run of text between spaces that may hold a term.
    fn each_candidate(
        &self,
        text: &str,
        lowered: &mut Vec<u8>,
        mut visit: impl FnMut(Range<usize>),
    ) {
        let Some(needles) = &self.needles else { return visit(0..text.len()) };
        let bytes = text.as_bytes();
        let mut unusual = lower(text, lowered).into_iter().peekable();
        let next_needle = |mut from: usize| loop {
            let at = needles.find(Input::new(lowered.as_slice()).range(from..))?.start();
            let is_mid_word =
                at > 0 && bytes[at].is_ascii_lowercase() && bytes[at - 1].is_ascii_alphabetic();
            if !(is_mid_word && self.only_at_word_starts) {
                return Some(at);
            }
            from = at + 1;
        };
        let mut needle = next_needle(0);
        while let Some(at) = needle.into_iter().chain(unusual.peek().copied()).min() {
            let start =
                bytes[..at].iter().rposition(u8::is_ascii_whitespace).map_or(0, |at| at + 1);
            let len = bytes[at..].iter().position(u8::is_ascii_whitespace);
            let end = len.map_or(bytes.len(), |len| at + len.max(1));
            visit(start..end);
            while unusual.next_if(|&at| at < end).is_some() {}
            if needle.is_some_and(|at| at < end) {
                needle = next_needle(end);
            }
        }
    }
}

/// Lower-cases `text` without moving a byte, and returns where that is not enough.
fn lower(text: &str, lowered: &mut Vec<u8>) -> Vec<usize> {
    const STRIDE: usize = 64;
    lowered.clear();
    lowered.extend(text.bytes().map(|byte| byte.to_ascii_lowercase()));
    let mut unusual = Vec::new();
    for (stride, bytes) in text.as_bytes().chunks(STRIDE).enumerate().filter(|(_, b)| !b.is_ascii())
    {
        let start = text.ceil_char_boundary(stride * STRIDE);
        let end = text.ceil_char_boundary(stride * STRIDE + bytes.len());
        for (at, c) in text[start..end].char_indices().filter(|(_, c)| !c.is_ascii()) {
            match words::fold_char(c).filter(|_| !needs_splitting(c)) {
                Some(folded) => _ = folded.encode_utf8(&mut lowered[start + at..]),
                None => unusual.push(start + at),
            }
        }
    }
    unusual
}
