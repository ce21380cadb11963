//! The idf of each term, and the first ranking of all pages, by BM25.

use orienteer_search::Bm25;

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
/// As if the vault had this many more pages, with none of the terms: in a handful of pages a word
/// that is in all of them is still not worthless.
const UNSEEN_PAGES: f32 = 4.0;

const LABEL_HITS: f32 = 3.0;

impl TermStats {
    /// `sizes` has the bytes of each file, and 0 for one that is not a source.
    pub(crate) fn new(query: &Query, counts: &[Vec<Count>], sizes: &[u32]) -> Self {
        let passages_in = |size: u32| size.div_ceil(PASSAGE_BYTES);
        let pages = sizes.iter().filter(|size| **size > 0).count() as f32 + UNSEEN_PAGES;
        let passages = sizes.iter().map(|size| u64::from(passages_in(*size))).sum::<u64>() as f32;
        // The idf over pages is coarse in a small vault, and the idf over passages overrates words
        // that fill a few long pages.
        let idf = |in_pages: f32, in_passages: f32| {
            Bm25::idf(in_pages, pages).midpoint(Bm25::idf(in_passages, passages + UNSEEN_PAGES))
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

    /// The share of the question that a title's `keys` hold, and the part of them that it has.
    pub(crate) fn fit(&self, query: &Query, keys: &[TitleKey]) -> (f32, f32) {
        let (mut share, mut counted, mut asked) = (0.0, None, [0.0_f32; TitleKey::MOST]);
        for (probe, &strength) in query.probes.iter().zip(&self.strengths) {
            for (asked, _) in asked.iter_mut().zip(keys).filter(|(_, key)| key.is_found_by(probe)) {
                *asked = asked.max(strength);
                if counted.replace(probe.term) != Some(probe.term) {
                    share += self.shares[probe.term] * strength;
                }
            }
        }
        (share, asked[..keys.len()].iter().sum::<f32>() / keys.len().max(1) as f32)
    }

    /// The share of the question in words on its topic that no page has.
    pub(crate) fn missing_share(&self, query: &Query) -> f32 {
        let is_missing = |term: &usize| self.is_missing[*term] && query.terms[*term].is_topic();
        (0..query.terms.len()).filter(is_missing).map(|term| self.shares[term]).sum()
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
        let halves =
            Vec::from_iter(sizes.iter().map(|&it| Bm25::USUAL.half(it as f32, self.mean_size)));
        let mut scores = vec![0.0; sizes.len()];
        // A term counts by the best of its probes, so each file remembers what it last gave.
        let mut given = vec![(u32::MAX, 0.0_f32); sizes.len()];
        for ((probe, counts), strength) in query.probes.iter().zip(counts).zip(&self.strengths) {
            let worth = self.shares[probe.term] * strength;
            for &Count { file, count, in_label } in counts {
                let file = file as usize;
                let hits = count as f32 + if in_label { LABEL_HITS } else { 0.0 };
                let score = worth * Bm25::saturate(hits, halves[file]);
                let earlier = if given[file].0 == probe.term as u32 { given[file].1 } else { 0.0 };
                scores[file] += (score - earlier).max(0.0);
                given[file] = (probe.term as u32, score.max(earlier));
            }
        }
        scores
    }
}
