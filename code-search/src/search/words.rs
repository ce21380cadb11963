//! Scoring every file with BM25.

use orienteer_search::Bm25;
use orienteer_search::index::{Damaged, Posting};

use super::query::{ByPart, TITLE, Terms, WHOLE};
use crate::files::Files;
use crate::files::fields::{PATH, SYMBOLS, TEXT};
use crate::weights::FileFeatures;

/// For a whole report. A file that keeps returning to a word is likelier the one.
const LONG: Bm25 = Bm25 { k1: 3.0, b: 0.75 };

pub(super) struct Words {
    /// For each file, its score in the text, among the names that it defines, and in its path.
    text: Vec<ByPart>,
    symbols: Vec<ByPart>,
    path: Vec<ByPart>,
    /// How good the best score in the text is, for a report of this length.
    pub(super) strength: ByPart,
    /// For each term, the files whose text has it, and whether any defines a name with it.
    pub(super) postings: Vec<Vec<Posting>>,
    pub(super) is_in_symbols: Vec<bool>,
    in_paths: Vec<Vec<Posting>>,
    /// For each term, what it counts for, times its idf.
    pub(super) weights: Vec<ByPart>,
}

impl Words {
    pub(super) fn score(files: &Files, terms: &Terms) -> Result<Self, Damaged> {
        let stems = terms.stems();
        let (postings, in_symbols) =
            (files.postings(TEXT, &stems)?, files.postings(SYMBOLS, &stems)?);
        let (text, strength) = scores(files, TEXT, &postings, terms, LONG);
        let (symbols, _) = scores(files, SYMBOLS, &in_symbols, terms, Bm25::USUAL);
        let in_paths = files.postings(PATH, &stems)?;
        let (path, _) = scores(files, PATH, &in_paths, terms, Bm25::USUAL);
        let weights = terms.all.iter().zip(&postings).map(|(term, holders)| {
            let idf = idf(holders.len(), files.len());
            term.weights().map(|weight| if holders.is_empty() { 0.0 } else { weight * idf })
        });
        let is_in_symbols = in_symbols.iter().map(|holders| !holders.is_empty()).collect();
        Ok(Self {
            text,
            symbols,
            path,
            strength,
            weights: weights.collect(),
            postings,
            is_in_symbols,
            in_paths,
        })
    }

    pub(super) fn has(&self, doc: u32) -> bool {
        self.text[doc as usize][WHOLE] + self.path[doc as usize][WHOLE] > 0.0
    }

    /// `features` with those of the words.
    pub(super) fn features(&self, doc: u32, features: FileFeatures) -> FileFeatures {
        let [text, text_title, text_prose] = self.text[doc as usize];
        let [symbols, symbols_title, _] = self.symbols[doc as usize];
        let [path, path_title, _] = self.path[doc as usize];
        FileFeatures {
            text,
            text_title,
            text_prose,
            symbols,
            symbols_title,
            path,
            path_title,
            ..features
        }
    }

    /// The weight of those terms of the title that are `counted`. A word that no file has weighs most.
    pub(super) fn title_weight(&self, terms: &Terms, counted: impl Fn(usize) -> bool) -> f32 {
        let title = (0..terms.all.len())
            .filter(|&at| terms.all[at].is_topical && terms.all[at].is_in_title());
        title
            .filter(|&at| counted(at))
            .map(|at| idf(self.postings[at].len(), self.text.len()))
            .sum()
    }

    /// The share of the title that a file's text or path has.
    pub(super) fn share_of_title(&self, doc: u32, terms: &Terms) -> f32 {
        let has = |all: &[Posting]| all.binary_search_by_key(&doc, |it| it.doc).is_ok();
        let held =
            self.title_weight(terms, |at| has(&self.postings[at]) || has(&self.in_paths[at]));
        held / self.title_weight(terms, |_| true).max(1.0)
    }

    /// Why a file was found, by its words.
    pub(super) fn why(&self, doc: u32, terms: &Terms) -> Option<String> {
        let count = |holders: &Vec<Posting>| {
            holders.binary_search_by_key(&doc, |it| it.doc).map_or(0, |at| holders[at].count)
        };
        self.has_words(self.postings.iter().map(count).enumerate(), terms)
    }

    /// Names the three terms that say most, of those with these counts.
    pub(super) fn has_words(
        &self,
        counts: impl Iterator<Item = (usize, u32)>,
        terms: &Terms,
    ) -> Option<String> {
        let merit = |(term, count): (usize, u32)| {
            let weights = self.weights[term];
            (
                (weights[WHOLE] + 2.0 * weights[TITLE]) * (count as f32).ln_1p(),
                &*terms.all[term].word,
            )
        };
        let mut held = Vec::from_iter(counts.filter(|(_, count)| *count > 0).map(merit));
        held.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut words = Vec::<&str>::new();
        for (_, word) in held {
            if words.len() < 3 && !words.iter().any(|said| said.contains(word)) {
                words.push(word);
            }
        }
        (!words.is_empty()).then(|| format!("has `{}`", words.join("`, `")))
    }
}

/// Each file's BM25 over the best, and how strong that best is. `long` is for all but the title.
fn scores(
    files: &Files,
    field: usize,
    postings: &[Vec<Posting>],
    terms: &Terms,
    long: Bm25,
) -> (Vec<ByPart>, ByPart) {
    let (lengths, mean) = (files.index.lengths(field), files.mean_length(field));
    let (mut scores, mut most) = (vec![ByPart::default(); files.len()], ByPart::default());
    for (holders, term) in postings.iter().zip(&terms.all).filter(|it| !it.0.is_empty()) {
        let idf = idf(holders.len(), files.len());
        let [whole, title, prose] = term.weights().map(|weight| weight * idf);
        most = [most[0] + whole, most[1] + title, most[2] + prose];
        for &Posting { doc, count, .. } in holders {
            let (count, length) = (count as f32, lengths[doc as usize] as f32);
            let (sums, share) = (&mut scores[doc as usize], long.score(count, length, mean));
            let in_title = if title > 0.0 { Bm25::USUAL.score(count, length, mean) } else { 0.0 };
            *sums = [sums[0] + whole * share, sums[1] + title * in_title, sums[2] + prose * share];
        }
    }
    let best = relative_to_best(&mut scores);
    (scores, std::array::from_fn(|part| best[part] / (3.0 * (most[part] + 5.0).sqrt())))
}

/// Fewer than a hundred documents are taken as that many, since a few do not show which words are rare.
pub(super) fn idf(holders: usize, documents: usize) -> f32 {
    Bm25::idf(holders as f32, documents.max(100) as f32)
}

/// Divides each column by its greatest, and returns those.
pub(super) fn relative_to_best<const N: usize>(rows: &mut [[f32; N]]) -> [f32; N] {
    let most = |best: [f32; N], row: &[f32; N]| std::array::from_fn(|at| best[at].max(row[at]));
    // Adding 1 keeps the best of a few feeble matches from counting as a good one.
    let best = rows.iter().fold([0.0; N], most).map(|best| best + 1.0);
    rows.iter_mut().for_each(|row| *row = std::array::from_fn(|at| row[at] / best[at]));
    best
}
