//! The earlier commits whose messages are like a report, and the files that they changed.

use foldhash::HashMap;
use orienteer_search::Bm25;

use super::query::{PROSE, TITLE, Terms};
use super::words::{idf, relative_to_best};
use crate::history::{History, term_hash};
use crate::weights::FileFeatures;

/// The commits that vote for files.
const VOTERS: usize = 40;
/// A commit resembles a report if they share this much of its subject and of the title.
const RESEMBLANCE: f32 = 0.42;

#[derive(Default)]
pub(super) struct Past {
    /// For each file: its best commit for the prose and for the title, and their votes.
    files: Vec<[f32; 4]>,
    /// The commits that resemble the report, each with how much, from 0 to 1.
    pub(super) alike: Vec<(usize, f32)>,
}

impl Past {
    pub(super) fn score(history: &History, terms: &Terms) -> Self {
        let by_hash: HashMap<_, usize> =
            terms.all.iter().map(|it| term_hash(&it.stem)).zip(0..).collect();
        // Each match: the commit, its length, the term, and whether that is in the subject.
        let (mut matches, mut holders, mut total) = (Vec::new(), vec![0; terms.all.len()], 0);
        for commit in 0..history.len() {
            let record = history.record(commit);
            total += record.terms.len();
            for (at, term) in record.terms.iter().enumerate() {
                if let Some(&term) = by_hash.get(term) {
                    holders[term] += 1;
                    matches.push((commit, record.terms.len(), term, at < record.in_subject));
                }
            }
        }
        let mean = (total as f32 / history.len().max(1) as f32).max(1.0);
        let weights = Vec::from_iter(terms.all.iter().zip(&holders).map(|(term, &holders)| {
            term.weights().map(|weight| weight * idf(holders, history.len()))
        }));
        let title = terms.all.iter().zip(&weights).filter(|(term, _)| !term.is_implied);
        let title: f32 = title.map(|(_, weights)| weights[TITLE]).sum();

        let mut past = Self { files: vec![[0.0; 4]; history.activity.len()], alike: Vec::new() };
        let mut scores = Vec::new();
        for matches in matches.chunk_by(|a, b| a.0 == b.0) {
            let (commit, length, ..) = matches[0];
            let sum = |part: usize| matches.iter().map(|it| weights[it.2][part]).sum::<f32>();
            let share = Bm25::USUAL.score(1.0, length as f32, mean);
            scores.push((commit, [sum(PROSE) * share, sum(TITLE) * share]));

            let in_subject = || matches.iter().filter(|it| it.3);
            let shared = || {
                in_subject()
                    .filter(|it| !terms.all[it.2].is_implied && terms.all[it.2].is_in_title())
            };
            if shared().count() > 1 && shared().any(|it| terms.all[it.2].is_topical) {
                let of_title = shared().map(|it| weights[it.2][TITLE]).sum::<f32>() / title;
                let of_subject =
                    in_subject().count() as f32 / history.record(commit).in_subject as f32;
                let resemblance = (of_title * of_subject).sqrt();
                past.alike.extend((resemblance >= RESEMBLANCE).then_some((commit, resemblance)));
            }
        }
        for part in 0..2 {
            scores.sort_by(|a, b| b.1[part].total_cmp(&a.1[part]).then(a.0.cmp(&b.0)));
            for (rank, (commit, score)) in scores.iter().enumerate() {
                let docs = history.docs(*commit);
                let vote =
                    if rank < VOTERS { score[part] / (docs.len() as f32).sqrt() } else { 0.0 };
                for &doc in docs {
                    let row = &mut past.files[doc as usize];
                    (row[part], row[2 + part]) = (row[part].max(score[part]), row[2 + part] + vote);
                }
            }
        }
        relative_to_best(&mut past.files);
        past
    }

    pub(super) fn has(&self, doc: u32) -> bool {
        self.files.get(doc as usize).is_some_and(|row| row[2] > 0.0)
    }

    /// `features` with those of the messages.
    pub(super) fn features(&self, doc: u32, features: FileFeatures) -> FileFeatures {
        let [commit, commit_title, votes, votes_title] =
            self.files.get(doc as usize).copied().unwrap_or_default();
        FileFeatures { commit, commit_title, votes, votes_title, ..features }
    }
}
