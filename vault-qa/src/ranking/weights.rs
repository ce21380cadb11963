//! How much each term tells, given how rare it is, and the first ranking of all pages by it.

use super::query::Query;
use crate::terms::Count;

#[derive(Clone, Debug)]
pub(crate) struct Weights {
    /// Each term's share of the question. Those that are not hints add up to 1.
    pub(crate) shares: Vec<f32>,
    /// How much of its term each probe's hit is worth, from 0 to 1.
    pub(crate) strengths: Vec<f32>,
    /// Whether each term is found nowhere, in any form.
    pub(crate) is_lacking: Vec<bool>,
    /// What the whole question tells, in words that occur once in the vault.
    pub(crate) information: f32,
}

const PASSAGE_BYTES: u32 = 600;
/// Rarity among pages is coarse in a small vault; rarity among passages overrates words that fill
/// a few long pages. This is the part of the first in the mix.
const PAGE_RARITY: f32 = 0.6;
/// As if the vault had this many more pages, with none of the terms: in a handful of pages a word
/// that is in all of them is still not worthless.
const UNSEEN_PAGES: f32 = 4.0;

const SATURATION: f32 = 1.2;
const LENGTH_PENALTY: f32 = 0.8;
const LABEL_HITS: f32 = 3.0;

impl Weights {
    /// `sizes` has the bytes of each file, and 0 for one that is not a source.
    pub(crate) fn new(query: &Query, counts: &[Vec<Count>], sizes: &[u32]) -> Self {
        let passages_in = |size: u32| size.div_ceil(PASSAGE_BYTES);
        let pages = sizes.iter().filter(|size| **size > 0).count() as f32 + UNSEEN_PAGES;
        let passages = sizes.iter().map(|size| u64::from(passages_in(*size))).sum::<u64>() as f32;
        let rarity = |in_pages: f32, in_passages: f32| {
            let among = |all: f32, some: f32| ((all + 1.0) / (some + 0.5)).ln().max(0.01);
            PAGE_RARITY * among(pages, in_pages)
                + (1.0 - PAGE_RARITY) * among(passages + UNSEEN_PAGES, in_passages)
        };
        let rarest = rarity(1.0, 1.0);
        let rarity_of = |counts: &Vec<Count>| {
            let holding = |count: &Count| count.count.min(passages_in(sizes[count.file as usize]));
            let in_passages: u64 = counts.iter().map(holding).map(u64::from).sum();
            (!counts.is_empty()).then(|| rarity(counts.len() as f32, in_passages as f32))
        };

        let mut of_terms = vec![None; query.terms.len()];
        let mut strengths = Vec::with_capacity(counts.len());
        for (probe, rarity) in query.probes.iter().zip(counts.iter().map(rarity_of)) {
            let of_term = &mut of_terms[probe.term];
            *of_term = of_term.or(rarity);
            let ratio = rarity.zip(*of_term).map_or(1.0, |(own, term)| (own / term).min(1.0));
            strengths.push(probe.strength * ratio);
        }
        let terms = || query.terms.iter().zip(&of_terms);
        let mut shares: Vec<f32> =
            terms().map(|(term, rarity)| term.weight * rarity.unwrap_or(rarest)).collect();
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
        let is_lacking = of_terms.iter().map(Option::is_none).collect();
        Self { shares, strengths, is_lacking, information: asked / rarest }
    }

    /// The share of the question that these probes, in order, cover.
    pub(crate) fn share_of(&self, query: &Query, probes: &[usize]) -> f32 {
        let term = |probe: &usize| query.probes[*probe].term;
        let strength =
            |probes: &[usize]| probes.iter().map(|&at| self.strengths[at]).fold(0.0, f32::max);
        let by_term = probes.chunk_by(|a, b| term(a) == term(b));
        by_term.map(|probes| self.shares[term(&probes[0])] * strength(probes)).sum()
    }

    /// Each file's BM25 score, as a share of the most that the question allows.
    pub(crate) fn page_scores(
        &self,
        query: &Query,
        counts: &[Vec<Count>],
        sizes: &[u32],
    ) -> Vec<f32> {
        let pages = sizes.iter().filter(|size| **size > 0).count().max(1);
        let mean = (sizes.iter().copied().map(u64::from).sum::<u64>() / pages as u64).max(1) as f32;
        let (fixed, per_byte) =
            (SATURATION * (1.0 - LENGTH_PENALTY), SATURATION * LENGTH_PENALTY / mean);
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
