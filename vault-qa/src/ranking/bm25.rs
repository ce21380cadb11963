//! The idf of each term, and the first ranking of all pages, by BM25.

use crate::question::Query;
use crate::terms::{Count, TitleKey};

#[derive(Clone, Debug)]
pub(crate) struct TermStats {
    /// Each term's share of the question. Those that are not hints add up to 1.
    pub(crate) shares: Vec<f32>,
    /// How much of its term each probe's hit is worth, from 0 to 1.
    pub(crate) strengths: Vec<f32>,
    /// Whether each term is found nowhere, in any form.
    pub(crate) is_missing: Vec<bool>,
    /// What the whole question tells, in words that occur once in the vault.
    pub(crate) information: f32,
    /// The bytes of the average page.
    pub(crate) mean_size: f32,
}

const PASSAGE_BYTES: u32 = 600;
/// The idf over pages is coarse in a small vault, and the idf over passages overrates words that
/// fill a few long pages. This is the part of the first in the mix.
const PAGE_IDF: f32 = 0.6;
/// As if the vault had this many more pages, with none of the terms: in a handful of pages a word
/// that is in all of them is still not worthless.
const UNSEEN_PAGES: f32 = 4.0;

const K1: f32 = 1.2;
const B: f32 = 0.8;
const LABEL_HITS: f32 = 3.0;

impl TermStats {
    /// `sizes` has the bytes of each file, and 0 for one that is not a source.
    pub(crate) fn new(query: &Query, counts: &[Vec<Count>], sizes: &[u32]) -> Self {
        let passages_in = |size: u32| size.div_ceil(PASSAGE_BYTES);
        let pages = sizes.iter().filter(|size| **size > 0).count() as f32 + UNSEEN_PAGES;
        let passages = sizes.iter().map(|size| u64::from(passages_in(*size))).sum::<u64>() as f32;
        let idf = |in_pages: f32, in_passages: f32| {
            let among = |all: f32, some: f32| ((all + 1.0) / (some + 0.5)).ln().max(0.01);
            PAGE_IDF * among(pages, in_pages)
                + (1.0 - PAGE_IDF) * among(passages + UNSEEN_PAGES, in_passages)
        };
        let max_idf = idf(1.0, 1.0);
        let idf_of = |counts: &Vec<Count>| {
            let holding = |count: &Count| count.count.min(passages_in(sizes[count.file as usize]));
            let in_passages: u64 = counts.iter().map(holding).map(u64::from).sum();
            (!counts.is_empty()).then(|| idf(counts.len() as f32, in_passages as f32))
        };

        let mut of_terms = vec![None; query.terms.len()];
        let mut strengths = Vec::with_capacity(counts.len());
        for (probe, idf) in query.probes.iter().zip(counts.iter().map(idf_of)) {
            let of_term = &mut of_terms[probe.term];
            *of_term = of_term.or(idf);
            let ratio = idf.zip(*of_term).map_or(1.0, |(own, term)| (own / term).min(1.0));
            strengths.push(probe.strength * ratio);
        }
        let terms = || query.terms.iter().zip(&of_terms);
        let mut shares: Vec<f32> =
            terms().map(|(term, idf)| term.weight * idf.unwrap_or(max_idf)).collect();
        let sum = |hints: bool| -> f32 {
            query
                .terms
                .iter()
                .zip(&shares)
                .filter(|(t, _)| t.is_hint == hints)
                .map(|(_, s)| s)
                .sum()
        };
        let (asked, hinted) = (sum(false).max(f32::MIN_POSITIVE), sum(true));
        for (share, term) in shares.iter_mut().zip(&query.terms) {
            // However long the context, it counts for at most half as much as the question.
            *share /= if term.is_hint { asked.max(2.0 * hinted) } else { asked };
        }
        let bytes: u64 = sizes.iter().copied().map(u64::from).sum();
        let mean_size = (bytes as f32 / (pages - UNSEEN_PAGES).max(1.0)).max(1.0);
        let is_missing = of_terms.iter().map(Option::is_none).collect();
        Self { shares, strengths, is_missing, information: asked / max_idf, mean_size }
    }

    /// The share of the question that these probes, in order, cover.
    pub(crate) fn share_of(&self, query: &Query, probes: &[usize]) -> f32 {
        let term = |probe: &usize| query.probes[*probe].term;
        let strength =
            |probes: &[usize]| probes.iter().map(|&at| self.strengths[at]).fold(0.0, f32::max);
        let by_term = probes.chunk_by(|a, b| term(a) == term(b));
        by_term.map(|probes| self.shares[term(&probes[0])] * strength(probes)).sum()
    }

    /// How strongly `keys` hold each term, and the part of them that the question has.
    pub(crate) fn held_by(&self, query: &Query, keys: &[TitleKey]) -> (Vec<f32>, f32) {
        let (mut held, mut asked) = (vec![0.0_f32; query.terms.len()], 0.0);
        for TitleKey { key, whole } in keys {
            let mut best = 0.0_f32;
            for (probe, &strength) in query.probes.iter().zip(&self.strengths) {
                if probe.matches(key) || whole.as_ref().is_some_and(|whole| probe.matches(whole)) {
                    held[probe.term] = held[probe.term].max(strength);
                    best = best.max(strength);
                }
            }
            asked += best;
        }
        (held, asked / keys.len().max(1) as f32)
    }

    /// The share of the question in terms that are held this strongly.
    pub(crate) fn weigh(&self, held: &[f32]) -> f32 {
        self.shares.iter().zip(held).map(|(share, held)| share * held).sum()
    }

    /// Each file's BM25 score, as a share of the most that the question allows.
    pub(crate) fn page_scores(
        &self,
        query: &Query,
        counts: &[Vec<Count>],
        sizes: &[u32],
    ) -> Vec<f32> {
        let (fixed, per_byte) = (K1 * (1.0 - B), K1 * B / self.mean_size);
        let mut scores = vec![0.0; sizes.len()];
        // A term counts by the best of its probes, so each file remembers what it last gave.
        let mut given = vec![(usize::MAX, 0.0_f32); sizes.len()];
        for ((probe, counts), strength) in query.probes.iter().zip(counts).zip(&self.strengths) {
            let worth = self.shares[probe.term] * strength;
            for &Count { file, count, in_label } in counts {
                let file = file as usize;
                let hits = count as f32 + if in_label { LABEL_HITS } else { 0.0 };
                let score = worth * hits / (hits + fixed + per_byte * sizes[file] as f32);
                let earlier = if given[file].0 == probe.term { given[file].1 } else { 0.0 };
                scores[file] += (score - earlier).max(0.0);
                given[file] = (probe.term, score.max(earlier));
            }
        }
        scores
    }
}
