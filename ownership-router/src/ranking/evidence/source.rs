//! The features from the repos' source: what `code-search` says of each file, summed up by repo.

use code_search::{CodeIndex, Evidence, FileEvidence};
use foldhash::HashMap;
use orienteer_search::Bm25;
use plaintext::kinds::FileKind;
use plaintext::path;

use super::features::{Clues, Origin};
use super::weights::Feature;
use crate::Repo;
use crate::registry::layout::upward;
use crate::registry::repo::by_folder;

/// For all of a repo's source as one document.
const OF_REPO: Bm25 = Bm25 { k1: 3.0, b: 0.5 };
/// Added to a repo's number of files, so that one match in a tiny repo says little.
const PSEUDO_FILES: f32 = 5.0;
/// A repo's share of the files' probability below which nothing is told apart.
pub(super) const LEAST_MASS: f32 = 0.003;

/// An index of the project's files, and the repo of each.
#[derive(Debug)]
pub(crate) struct Code {
    pub(crate) index: CodeIndex,
    repo_of: Vec<Option<u32>>,
    pub(super) files_by_repo: Vec<u32>,
    repos_with_code: usize,
}

impl Code {
    pub(crate) fn new(index: CodeIndex, repos: &[Repo]) -> Self {
        let ids = by_folder(repos);
        let (mut files_by_repo, mut has_code) = (vec![0; repos.len()], vec![false; repos.len()]);
        let mut repo_of = Vec::with_capacity(index.paths().len());
        for files in index.paths().chunk_by(|a, b| path::parent(a) == path::parent(b)) {
            let id = upward(path::parent(&files[0])).find_map(|folder| ids.get(folder)).copied();
            if let Some(id) = id {
                files_by_repo[id] += files.len() as u32;
                has_code[id] = has_code[id] || files.iter().any(|file| is_code(file));
            }
            repo_of.extend(files.iter().map(|_| id.map(|id| id as u32)));
        }
        let repos_with_code = has_code.iter().filter(|has_code| **has_code).count();
        Self { index, repo_of, files_by_repo, repos_with_code }
    }

    pub(crate) fn has_code(&self) -> bool {
        self.index.paths().iter().any(|file| is_code(file))
    }

    pub(super) fn has_code_of_most_repos(&self) -> bool {
        2 * self.repos_with_code >= self.files_by_repo.len()
    }

    pub(super) fn repo_of(&self, doc: u32) -> Option<usize> {
        self.repo_of[doc as usize].map(|repo| repo as usize)
    }

    /// Each repo's share of the candidate files' probabilities, each raised to `power`.
    pub(super) fn masses(&self, found: &Evidence, power: f32) -> Vec<f32> {
        let mut masses = vec![0.0; self.files_by_repo.len()];
        let total: f32 = found.best.iter().map(|best| best.1.powf(power)).sum();
        for (doc, probability, _) in &found.best {
            if let Some(repo) = self.repo_of(*doc) {
                masses[repo] += probability.powf(power) / total.max(f32::MIN_POSITIVE);
            }
        }
        masses
    }

    /// Adds each repo's features to `clues`.
    pub(super) fn add(&self, clues: &mut Clues, found: &Evidence) {
        let total: f32 = found.best.iter().map(|best| best.1).sum();
        // The root flattens the probabilities, so that many fair files count too.
        let masses = self.masses(found, 0.5).into_iter().zip(self.masses(found, 1.0));
        for ((flat, share), repo) in masses.zip(0..) {
            clues.add(repo, Feature::FileMass, (flat / LEAST_MASS).ln_1p(), Origin::Source);
            clues.add(repo, Feature::FileProbability, share * total, Origin::Source);
        }
        self.add_best_files(clues, found);
        self.add_distribution(clues, found);
    }

    /// Adds the greatest of some features among each repo's files.
    fn add_best_files(&self, clues: &mut Clues, found: &Evidence) {
        let row = |file: &FileEvidence| {
            [
                (Feature::BestText, file.text),
                (Feature::BestTextStrength, file.text * found.text_strength),
                (Feature::BestTitleStrength, file.text_title * found.title_strength),
                (Feature::BestPath, file.path),
                (Feature::BestDefinition, file.defines_title),
                (Feature::BestIdentifiers, file.identifiers),
                (Feature::BestQuote, file.quote),
                (Feature::BestFrame, file.frame),
            ]
        };
        let mut bests = vec![row(&FileEvidence::default()); self.files_by_repo.len()];
        for (file, repo) in found.files.iter().zip(&self.repo_of) {
            let Some(repo) = repo else { continue };
            let cells = bests[*repo as usize].iter_mut().zip(row(file));
            cells.for_each(|(best, (_, value))| best.1 = best.1.max(value));
        }
        for (best, repo) in bests.into_iter().zip(0..) {
            best.into_iter()
                .for_each(|(feature, value)| clues.add(repo, feature, value, Origin::Source));
        }
    }

    /// Adds how the title's terms are spread over the repos.
    fn add_distribution(&self, clues: &mut Clues, found: &Evidence) {
        let (repos, files) = (self.files_by_repo.len(), self.repo_of.len() as f32);
        let indexed = self.files_by_repo.iter().filter(|files| **files > 0).count();
        let mean = self.files_by_repo.iter().sum::<u32>() as f32 / indexed.max(1) as f32;
        let (mut sums, mut total) = (vec![[0.0f32; 2]; repos], 1.0);
        for term in
            found.terms.iter().filter(|term| term.title_weight > 0.0 && !term.postings.is_empty())
        {
            // Each repo's files with the term, and its mentions there, of which a file's first count most.
            let mut holders = HashMap::<usize, [f32; 2]>::default();
            for posting in &term.postings {
                if let Some(repo) = self.repo_of(posting.doc) {
                    let [holding, mentions] = holders.entry(repo).or_default();
                    (*holding, *mentions) =
                        (*holding + 1.0, *mentions + (posting.count as f32).sqrt());
                }
            }
            let idf = Bm25::idf(holders.len() as f32, repos as f32);
            let overall = (term.postings.len() + 1) as f32 / files;
            for (repo, [holding, mentions]) in holders {
                let size = self.files_by_repo[repo] as f32;
                let spread = (2.0 * holding / (size + PSEUDO_FILES) / overall).ln_1p();
                sums[repo][0] += term.title_weight * idf * OF_REPO.score(mentions, size, mean);
                sums[repo][1] += term.title_weight * spread;
            }
            total += term.title_weight;
        }
        let scale = 3.0 * f32::sqrt(total);
        for (([words, spread], &files), repo) in sums.iter().zip(&self.files_by_repo).zip(0..) {
            clues.add(repo, Feature::SourceTitle, words / scale, Origin::Source);
            clues.add(repo, Feature::Spread, spread / scale, Origin::Source);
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

    /// A repo's best file, and the part of the text that says most for it.
    pub(super) fn best_of(&self, repo: usize, found: &Evidence) -> Option<(String, String)> {
        let is_own = |doc: &u32| self.repo_of(*doc) == Some(repo);
        let by_words = || {
            let docs = (0..found.files.len() as u32).filter(is_own);
            docs.max_by(|&a, &b| {
                found.files[a as usize].text.total_cmp(&found.files[b as usize].text)
            })
        };
        let doc = found.best.iter().map(|best| best.0).find(is_own).or_else(by_words)?;
        let merits = found.terms.iter().filter_map(|term| {
            let at = term.postings.binary_search_by_key(&doc, |posting| posting.doc).ok()?;
            let weight =
                (term.weight + 2.0 * term.title_weight) * (term.postings[at].count as f32).ln_1p();
            // Of an identifier and its parts, the whole says most.
            Some(((weight / (term.postings.len() as f32).powf(0.3), term.word.len()), &*term.word))
        });
        let word = merits.max_by(|a, b| a.0.0.total_cmp(&b.0.0).then(a.0.1.cmp(&b.0.1)));
        let term = match word {
            _ if found.files[doc as usize].frame > 0.0 => "stack frame",
            Some((_, word)) => word,
            None => "path",
        };
        Some((term.to_owned(), self.index.paths()[doc as usize].clone()))
    }
}

fn is_code(file: &str) -> bool {
    FileKind::of(file) == Some(FileKind::Code)
}
