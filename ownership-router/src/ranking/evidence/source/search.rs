//! Scoring every file with BM25, and summing the files up by repo.

use orienteer_search::index::{Damaged, Posting};

use super::SourceIndex;
use super::analyze::{PATH, SYMBOLS, TEXT};
use super::exact::Matches;
use super::found::Found;
use crate::ranking::bug_report::BugReport;
use crate::ranking::evidence::features::{Clues, FILE_CANDIDATES, FileRow, Origin, dot};
use crate::ranking::evidence::query::Term;
use crate::ranking::evidence::weights::{Feature, FileFeature};
use crate::ranking::file_kind::{self, FileKind};

const K1: f32 = 1.2;
/// For a whole report on a file's text. A file that keeps returning to a word is likelier the one.
const K1_LONG: f32 = 3.0;
const B: f32 = 0.75;
/// Added to a repo's number of files, so that one match in a tiny repo says little.
const PSEUDO_FILES: f32 = 5.0;

/// What picks the candidates that the fitted weights then order.
const RETRIEVAL: [(FileFeature, f32); 8] = [
    (FileFeature::Text, 1.0),
    (FileFeature::TextTitle, 1.0),
    (FileFeature::PathTitle, 0.5),
    (FileFeature::NamedInTitle, 1.0),
    (FileFeature::NamedInBody, 1.0),
    (FileFeature::DefinesTitle, 1.0),
    (FileFeature::Quote, 1.0),
    (FileFeature::Frame, 1.0),
];

type Row = [f32; FileFeature::COUNT];

impl SourceIndex {
    /// Finds the candidate files, and adds each repo's features to `clues`.
    pub(in crate::ranking::evidence) fn search(
        &self,
        report: &BugReport,
        terms: &[Term],
        clues: &mut Clues,
    ) -> Result<Found, Damaged> {
        let Matches { values, reasons, unmatched_frames } = Matches::find(self, report)?;
        let mut rows = vec![Row::default(); self.index.len()];
        values.into_iter().for_each(|(doc, row)| rows[doc as usize] = row);

        let stems: Vec<_> = terms.iter().map(|term| &*term.stem).collect();
        let (in_text, in_symbols) = (self.postings(TEXT, &stems)?, self.postings(SYMBOLS, &stems)?);
        let in_paths = self.postings(PATH, &stems)?;
        // Saying a word again adds less and less.
        let whole: Vec<f32> = terms
            .iter()
            .map(|term| term.weight * 3.0 * term.count as f32 / (term.count as f32 + 2.0))
            .collect();
        let title: Vec<f32> =
            terms.iter().map(|term| if term.is_in_title { term.weight } else { 0.0 }).collect();
        let mut score = |feature, field, postings, query, k1| {
            self.bm25(&mut rows, feature, field, postings, query, k1)
        };
        let text_strength = score(FileFeature::Text, TEXT, &in_text, &whole, K1_LONG);
        let title_strength = score(FileFeature::TextTitle, TEXT, &in_text, &title, K1);
        score(FileFeature::Symbols, SYMBOLS, &in_symbols, &whole, K1);
        score(FileFeature::SymbolsTitle, SYMBOLS, &in_symbols, &title, K1);
        score(FileFeature::Path, PATH, &in_paths, &whole, K1);
        score(FileFeature::PathTitle, PATH, &in_paths, &title, K1);

        let best_docs = self.add_best_files(clues, &rows, text_strength, title_strength);
        self.add_distribution(clues, &in_text, &whole, &title);
        let is_on_topic = is_on_topic(terms, &in_text, &in_symbols, rows.len());
        let rows = self.candidates(&rows);
        Ok(Found { rows, best_docs, reasons, postings: in_text, unmatched_frames, is_on_topic })
    }

    /// The postings of each term, among the repos that are still there.
    pub(super) fn postings(
        &self,
        field: usize,
        terms: &[&str],
    ) -> Result<Vec<Vec<Posting>>, Damaged> {
        let mut all = self.index.postings_of(field, terms)?;
        for (postings, term) in all.iter_mut().zip(terms) {
            postings
                .retain(|posting| !term.is_empty() && self.repo_of[posting.doc as usize].is_some());
        }
        Ok(all)
    }

    /// Sets `feature` of each row to its BM25 over the best. Returns how strong that best is.
    fn bm25(
        &self,
        rows: &mut [Row],
        feature: FileFeature,
        field: usize,
        postings: &[Vec<Posting>],
        query: &[f32],
        k1: f32,
    ) -> f32 {
        let (lengths, mean) = (self.index.lengths(field), self.mean_length(field));
        let (mut scores, mut most) = (vec![0.0f32; rows.len()], 0.0);
        for (postings, weight) in
            postings.iter().zip(query).filter(|(all, w)| !all.is_empty() && **w > 0.0)
        {
            let weight = weight * idf(postings.len(), rows.len());
            most += weight;
            for &Posting { doc, count, .. } in postings {
                let norm = k1 * (1.0 - B + B * lengths[doc as usize] as f32 / mean);
                scores[doc as usize] += weight * count as f32 / (count as f32 + norm);
            }
        }
        // Adding 1 keeps the best of a few feeble matches from counting as a good one.
        let best = scores.iter().copied().fold(0.0, f32::max) + 1.0;
        rows.iter_mut().zip(scores).for_each(|(row, score)| row[feature as usize] = score / best);
        best / (3.0 * (most + 5.0).sqrt())
    }

    fn mean_length(&self, field: usize) -> f32 {
        let total: u64 = self.index.lengths(field).iter().copied().map(u64::from).sum();
        (total as f32 / self.index.len() as f32).max(1e-3)
    }

    /// Adds the greatest of some features among each repo's files. Returns each repo's best by `Text`.
    fn add_best_files(&self, clues: &mut Clues, rows: &[Row], text: f32, title: f32) -> Vec<u32> {
        let repos = self.files_by_repo.len();
        let (mut bests, mut best_docs) = (vec![Row::default(); repos], vec![0; repos]);
        for ((row, repo), doc) in rows.iter().zip(&self.repo_of).zip(0..) {
            let Some(repo) = repo.map(|repo| repo as usize) else { continue };
            if row[FileFeature::Text as usize] >= bests[repo][FileFeature::Text as usize] {
                best_docs[repo] = doc;
            }
            bests[repo].iter_mut().zip(row).for_each(|(best, value)| *best = best.max(*value));
        }
        for (best, repo) in bests.iter().zip(0..) {
            for (feature, of_file, scale) in [
                (Feature::BestText, FileFeature::Text, 1.0),
                (Feature::BestTextStrength, FileFeature::Text, text),
                (Feature::BestTitleStrength, FileFeature::TextTitle, title),
                (Feature::BestPath, FileFeature::Path, 1.0),
                (Feature::BestDefinition, FileFeature::DefinesTitle, 1.0),
                (Feature::BestIdentifiers, FileFeature::Identifiers, 1.0),
                (Feature::BestQuote, FileFeature::Quote, 1.0),
                (Feature::BestFrame, FileFeature::Frame, 1.0),
            ] {
                clues.add(repo, feature, scale * best[of_file as usize], Origin::Source);
            }
        }
        best_docs
    }

    /// Adds `Spread`, `Concentration` and `Size`.
    fn add_distribution(
        &self,
        clues: &mut Clues,
        postings: &[Vec<Posting>],
        whole: &[f32],
        title: &[f32],
    ) {
        let sizes: Vec<f32> =
            self.files_by_repo.iter().map(|&files| files as f32 + PSEUDO_FILES).collect();
        let (mut sums, mut totals) = (vec![[0.0f32; 2]; sizes.len()], [1.0f32; 2]);
        for ((postings, whole), title) in
            postings.iter().zip(whole).zip(title).filter(|((all, _), _)| !all.is_empty())
        {
            let repo =
                |posting: &Posting| self.repo_of[posting.doc as usize].unwrap_or_default() as usize;
            // A repo's files are next to each other, unless another repo lies inside it.
            let runs = postings.chunk_by(|a, b| repo(a) == repo(b));
            let holders: Vec<_> = runs.map(|run| (repo(&run[0]), run.len() as f32)).collect();
            let overall = (postings.len() + 1) as f32 / self.index.len() as f32;
            let damped: f32 = holders.iter().map(|&(repo, files)| files / sizes[repo].sqrt()).sum();
            for (repo, files) in holders {
                sums[repo][0] += whole * (2.0 * files / sizes[repo] / overall).ln_1p();
                sums[repo][1] += title * (files / sizes[repo].sqrt() / damped).powi(2);
            }
            totals = [totals[0] + whole, totals[1] + title];
        }
        let indexed = self.files_by_repo.iter().filter(|files| **files > 0).count();
        let mean = self.index.len() as f32 / indexed.max(1) as f32;
        for (([spread, concentration], &files), repo) in
            sums.iter().zip(&self.files_by_repo).zip(0..)
        {
            clues.add(repo, Feature::Spread, spread / (3.0 * totals[0].sqrt()), Origin::Source);
            clues.add(
                repo,
                Feature::Concentration,
                concentration / totals[1].sqrt(),
                Origin::Source,
            );
            if files > 0 {
                clues.add(
                    repo,
                    Feature::Size,
                    ((files as f32 + 1.0) / (mean + 1.0)).ln(),
                    Origin::Unlisted,
                );
            }
        }
    }

    /// The best rows, in the order of their paths, with the features that do not depend on the report.
    fn candidates(&self, rows: &[Row]) -> Vec<FileRow> {
        let mut weights = Row::default();
        RETRIEVAL.iter().for_each(|&(feature, weight)| weights[feature as usize] = weight);
        let mut best: Vec<(f32, u32)> = rows
            .iter()
            .map(|row| dot(row, &weights))
            .zip(0..)
            .filter(|(score, _)| *score > 0.0)
            .collect();
        if best.len() > FILE_CANDIDATES {
            best.select_nth_unstable_by(FILE_CANDIDATES, |a, b| {
                b.0.total_cmp(&a.0).then(a.1.cmp(&b.1))
            });
            best.truncate(FILE_CANDIDATES);
            best.sort_unstable_by_key(|&(_, doc)| doc);
        }
        let (lengths, mean) = (self.index.lengths(TEXT), self.mean_length(TEXT));
        let candidate = |(_, doc): (f32, u32)| {
            let (mut values, path) = (rows[doc as usize], self.inner_path(doc));
            let kind = file_kind::of(path);
            values[FileFeature::Length as usize] =
                ((lengths[doc as usize] as f32 + 10.0) / (mean + 10.0)).ln();
            values[FileFeature::IsTest as usize] = file_kind::is_test(path).into();
            values[FileFeature::IsDocument as usize] = (kind == Some(FileKind::Document)).into();
            values[FileFeature::IsConfig as usize] = (kind == Some(FileKind::Config)).into();
            Some(FileRow { doc, repo: self.repo_of[doc as usize]?, values })
        };
        best.into_iter().filter_map(candidate).collect()
    }
}

fn idf(holders: usize, files: usize) -> f32 {
    ((files.saturating_sub(holders) as f32 + 0.5) / (holders as f32 + 0.5)).ln_1p()
}

/// Whether the source is about a text. Its comments hold most English words somewhere, so that takes
/// one file with most of the title, or a text whose words are mostly in the names of things.
fn is_on_topic(
    terms: &[Term],
    in_text: &[Vec<Posting>],
    in_symbols: &[Vec<Posting>],
    files: usize,
) -> bool {
    let topical = || (0..terms.len()).filter(|&at| terms[at].is_topical());
    let (mut held, mut in_title) = (vec![0u32; files], 0);
    for at in topical().filter(|&at| terms[at].is_in_title) {
        in_title += 1;
        in_text[at].iter().for_each(|posting| held[posting.doc as usize] += 1);
    }
    let most = held.into_iter().max().unwrap_or_default();
    let (all, named) =
        (topical().count(), topical().filter(|&at| !in_symbols[at].is_empty()).count());
    (named > 0 || most > 1) && 4 * most >= 3 * in_title && most > 0
        || (named >= 3 && 3 * named >= 2 * all)
}
