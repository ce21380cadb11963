//! The `evidence` model: each repo's probability of owning a report, and the files to open.
//!
//! It retrieves candidates, gives each a few named features, and weighs them in two softmaxes:
//!
//! ```text
//! P(file) ∝ exp(v · g(file))    over the 150 best files of the source index
//! P(repo) ∝ exp(w · f(repo))    over all repos; one feature sums P(file) over the repo's files
//! ```
//!
//! [`weights`] lists the features `f` and `g`, and holds `w` and `v`. They come from a repo's name
//! ([`names`]), its declared values ([`contracts`]), its profile and past tickets ([`documents`]) and
//! its [`source`]. A text that is about nothing in the workspace ([`topic`]) gets no candidate.
//! `docs/measurements/routing.md` says how the weights were fitted.

mod contracts;
mod corpus;
mod documents;
mod explain;
mod features;
pub(crate) mod fitting;
mod names;
mod query;
pub(crate) mod source;
pub(crate) mod table;
pub(crate) mod terms;
mod topic;
mod weights;

use std::sync::Arc;

use orienteer_search::index::Damaged;
use plaintext::Source;

use self::contracts::Contracts;
use self::corpus::Corpus;
use self::documents::Matches;
use self::explain::Explainer;
use self::features::{Clues, Features, Origin, Ranked};
use self::fitting::Sample;
use self::names::Names;
use self::query::Term;
use self::source::{Found, SourceIndex};
use self::table::Table;
use self::weights::Feature;
use crate::ranking::bug_report::BugReport;
use crate::ranking::declared::Declared;
use crate::ranking::question::Question;
use crate::{Candidate, EvidenceKind, Hint, Repo, SourceFile, Verdict};

/// The probability from which the first candidate is called the owner, with source and without.
const OWNER_WITH_SOURCE: f64 = 0.85;
const OWNER_WITHOUT_SOURCE: f64 = 0.75;
const MOST_FILES: usize = 5;
/// A file that is this much less likely than the first is not worth opening.
const LEAST_FILE_SHARE: f32 = 0.002;

#[derive(Debug)]
pub(crate) struct Model {
    corpus: Corpus,
    names: Names,
}

/// One report, and what it is weighed against.
pub(crate) struct Input<'a> {
    pub(crate) repos: &'a [Repo],
    pub(crate) declared: &'a Declared,
    pub(crate) report: &'a BugReport,
    pub(crate) title: &'a Question<'a>,
    /// The title and the body.
    pub(crate) whole: &'a Question<'a>,
    /// Each with the number of its repo.
    pub(crate) hints: &'a [(usize, Hint)],
}

/// The features of a report, with what it takes to explain them.
struct Case {
    features: Features,
    terms: Vec<Term>,
    matches: Matches,
    found: Option<Found>,
    is_on_topic: bool,
}

impl Model {
    pub(crate) fn new(repos: &[Repo], profiles: Arc<Table>, histories: Vec<Arc<Table>>) -> Self {
        Self { corpus: Corpus::new(repos, profiles, histories), names: Names::new(repos) }
    }

    /// Ranks the repos and files. `files` is read only if there is an `index`.
    pub(crate) fn rank(
        &self,
        input: &Input<'_>,
        index: Option<&SourceIndex>,
        files: &dyn Source,
    ) -> Result<(Verdict, Vec<Candidate>, Vec<SourceFile>), Damaged> {
        let Case { features, terms, matches, found, is_on_topic } = self.case(input, index)?;
        if !is_on_topic {
            return Ok((Verdict::None, Vec::new(), Vec::new()));
        }
        let (repos, standings) = (input.repos, &input.declared.standings);
        let uses_source = features.uses_source;
        let weights = if uses_source { &weights::WITH_SOURCE } else { &weights::WITHOUT_SOURCE };
        let ranked = features.rank(weights, &weights::FILES, |repo| standings[repo].by_name);
        let source = index.zip(found.as_ref());

        let of_terms = |&(repo, _): &(usize, f64)| matches.clues_of(&self.corpus, repo as u32);
        let mut clues: Vec<_> = ranked.repos.iter().map(of_terms).collect();
        for clue in features.all_clues(&weights::FILES) {
            let place = ranked.repos.iter().position(|&(repo, _)| repo == clue.repo as usize);
            place.into_iter().for_each(|place| clues[place].push(clue));
        }
        let labels = &features.clues.labels;
        let explainer = Explainer { repos, corpus: &self.corpus, terms: &terms, labels, weights };
        let candidate = |(&(repo, score), clues): (&(usize, f64), Vec<_>)| {
            let mut rows = ranked.files.iter().map(|&(at, _)| &features.files[at]);
            let own = rows.find(|row| row.repo as usize == repo).map(|row| row.doc);
            let file = source.and_then(|(index, found)| {
                let doc = own.unwrap_or(found.best_docs[repo]);
                Some((found.main_term(doc, &terms)?, index.path(doc).to_owned()))
            });
            Candidate::new(&repos[repo], score, explainer.evidence(&clues, file))
        };
        let candidates: Vec<_> = ranked.repos.iter().zip(clues).map(candidate).collect();

        let mut least = None;
        let to_open = ranked.files.iter().map_while(|&(at, probability)| {
            let ((index, found), row) = (source?, &features.files[at]);
            if candidates.is_empty() || least.is_some_and(|least| probability < least) {
                return None;
            }
            let (path, repo) = (index.path(row.doc), &repos[row.repo as usize].name);
            let file = found.describe(row.doc, path, repo, &terms, files);
            least = least.or(file.as_ref().map(|_| probability * LEAST_FILE_SHARE));
            Some(file)
        });
        let to_open = to_open.flatten().take(MOST_FILES).collect();
        Ok((verdict(&ranked, uses_source), candidates, to_open))
    }

    pub(crate) fn sample(
        &self,
        input: &Input<'_>,
        index: Option<&SourceIndex>,
    ) -> Result<Sample, Damaged> {
        Ok(Sample::new(self.case(input, index)?, index))
    }

    fn case(&self, input: &Input<'_>, index: Option<&SourceIndex>) -> Result<Case, Damaged> {
        let (&Input { repos, declared, report, title, whole, hints }, corpus) =
            (input, &self.corpus);
        let mut terms = query::terms(report, &whole.added);
        let postings: Vec<_> = terms.iter().map(|term| corpus.postings(&term.stem)).collect();
        query::promote_synonyms(&mut terms, |at| !postings[at].is_empty());

        let mut clues = Clues::default();
        Contracts { repos, declared, corpus, question: whole, title }.add(&mut clues);
        for (repo, hint) in hints {
            let origin = clues.label(EvidenceKind::Host, &hint.why, None);
            clues.add(*repo as u32, Feature::Hint, hint.log_odds as f32, origin);
        }
        let mentions = declared.mentions(title);
        self.names.add_explicit(&mut clues, title, &mentions);
        let mut found = index.map(|index| index.search(report, &terms, &mut clues)).transpose()?;
        let unmatched = found.as_ref().map_or(&report.frames, |found| &found.unmatched_frames);
        self.names.add_frame_folders(&mut clues, unmatched);
        let is_named = clues
            .all
            .iter()
            .any(|clue| matches!(clue.origin, Origin::Label(_)) && clue.value > 0.0);

        let commonness = |stem: &str| corpus.share_of_others(stem);
        self.names.add(&mut clues, report, commonness);
        let matches = Matches::new(corpus, &terms, postings);
        matches.add(&mut clues, corpus, &terms, index.map(SourceIndex::files_by_repo));

        let pairs = terms.iter().zip(&matches.postings);
        let is_exact = found.as_ref().is_some_and(Found::has_exact_match);
        let is_on_topic = is_named
            || is_exact
            || !mentions.is_empty()
            || found.as_ref().is_some_and(|found| found.is_on_topic)
            || topic::is_on_topic(corpus, pairs.clone().filter(|(term, _)| term.is_in_title))
            || topic::is_on_topic(corpus, pairs);
        // A stray script among documents is no reason to rank every repo by its source.
        let uses_source = is_exact || index.is_some_and(SourceIndex::has_code_of_most_repos);
        let files = found.as_mut().map(|found| std::mem::take(&mut found.rows)).unwrap_or_default();
        let features = Features { repos: repos.len(), uses_source, clues, files };
        Ok(Case { features, terms, matches, found, is_on_topic })
    }
}

fn verdict(ranked: &Ranked, uses_source: bool) -> Verdict {
    let sure = if uses_source { OWNER_WITH_SOURCE } else { OWNER_WITHOUT_SOURCE };
    match ranked.repos.first() {
        None => Verdict::None,
        Some(&(_, score)) if score >= sure => Verdict::Owner,
        Some(_) => Verdict::Ambiguous,
    }
}
