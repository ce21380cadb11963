//! Where in a file the report's terms are, so that any run of its lines can be scored.

use std::ops::Range;

use foldhash::HashMap;
use orienteer_search::{Analyzer, Bm25};
use xxhash_rust::xxh3::xxh3_64;

use super::query::{ByPart, Terms};
use crate::code::{Code, identifiers};

/// The identifiers in a function of usual length.
const MEAN_UNIT: f32 = 100.0;

/// Finds the report's terms in identifiers, and remembers each.
#[derive(Default)]
pub(super) struct Matcher {
    /// By an identifier's hash: where its terms are in `terms`, and how many words it has.
    known: HashMap<u64, (Range<u32>, u8)>,
    terms: Vec<u16>,
    /// Whether any stem starts with these two bytes. Few words then need stemming.
    starts: Vec<bool>,
}

pub(super) struct Reading {
    pub(super) code: Code,
    /// The terms of one line after another.
    hits: Vec<u16>,
    /// For each line and the end: the hits and the identifiers before it.
    before: Vec<(u32, u32)>,
}

impl Matcher {
    /// The report's terms among those of `identifier`, and how many terms it has in all.
    #[inline]
    pub(super) fn terms_of(&mut self, identifier: &str, terms: &Terms) -> (&[u16], u8) {
        let hash = xxh3_64(identifier.as_bytes());
        let (range, words) = match self.known.get(&hash) {
            Some(known) => known.clone(),
            None => self.learn(hash, identifier, terms),
        };
        (&self.terms[range.start as usize..range.end as usize], words)
    }

    #[cold]
    fn learn(&mut self, hash: u64, identifier: &str, terms: &Terms) -> (Range<u32>, u8) {
        let start_of =
            |word: &str| word.as_bytes().first_chunk().map_or(0, |it| u16::from_le_bytes(*it));
        if self.starts.is_empty() {
            self.starts = vec![false; 1 << 16];
            terms.all.iter().for_each(|term| self.starts[usize::from(start_of(&term.stem))] = true);
        }
        let (start, mut words) = (self.terms.len() as u32, 0_u8);
        Analyzer::Code.each_word(identifier, |word, _, _| {
            words = words.saturating_add(1);
            if self.starts[usize::from(start_of(word))] {
                self.terms
                    .extend(terms.by_stem.get(&*Analyzer::Code.stem(word)).map(|at| *at as u16));
            }
        });
        let known = (start..self.terms.len() as u32, words);
        self.known.insert(hash, known.clone());
        known
    }

    /// How well a name says what the report says: the weights of its terms, and the share of its
    /// words that each part has.
    pub(super) fn name_score(
        &mut self,
        name: &str,
        terms: &Terms,
        weights: &[ByPart],
    ) -> (ByPart, ByPart) {
        let (mut sums, mut held, mut total) = (ByPart::default(), ByPart::default(), 0.0);
        for identifier in identifiers(name) {
            let (found, words) = self.terms_of(identifier, terms);
            // A compound's own term is one more than its parts, which is all that prose can have.
            total += f32::from(if words > 2 { words - 1 } else { words });
            for (&term, part) in found.iter().flat_map(|term| (0..3).map(move |part| (term, part)))
            {
                sums[part] += weights[usize::from(term)][part];
                held[part] += terms.all[usize::from(term)].weights()[part].min(1.0);
            }
        }
        let total = total.max(1.0_f32);
        (sums.map(|sum| sum / total.sqrt()), held.map(|held| (held / total).min(1.0)))
    }
}

impl Reading {
    pub(super) fn new(code: Code, terms: &Terms, matcher: &mut Matcher) -> Self {
        let (mut hits, mut before, mut count) = (Vec::new(), Vec::with_capacity(code.len() + 1), 0);
        for line in code.lines() {
            before.push((hits.len() as u32, count));
            for identifier in identifiers(line) {
                hits.extend_from_slice(matcher.terms_of(identifier, terms).0);
                count += 1;
            }
        }
        before.push((hits.len() as u32, count));
        Self { code, hits, before }
    }

    /// Each term in `lines`, with its count.
    pub(super) fn counts(&self, lines: &Range<usize>) -> Vec<(usize, u32)> {
        let hits = self.before[lines.start].0 as usize..self.before[lines.end].0 as usize;
        let mut hits = self.hits[hits].to_vec();
        hits.sort_unstable();
        hits.chunk_by(|a, b| a == b).map(|run| (usize::from(run[0]), run.len() as u32)).collect()
    }

    /// The BM25 of `lines`, where each term has one of `weights`.
    pub(super) fn score(&self, lines: &Range<usize>, weights: &[ByPart]) -> ByPart {
        let length = self.before[lines.end].1 - self.before[lines.start].1;
        let half = Bm25 { k1: 1.2, b: 0.5 }.half(length as f32, MEAN_UNIT);
        self.counts(lines).into_iter().fold(ByPart::default(), |sums, (term, count)| {
            let share = Bm25::saturate(count as f32, half);
            std::array::from_fn(|part| sums[part] + weights[term][part] * share)
        })
    }
}
