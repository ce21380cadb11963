//! The `evidence` model: each repo's probability of owning a report, and the files to open.
//!
//! It gives the text and each repo a few named features, and weighs them in two fitted models:
//!
//! ```text
//! P(about the workspace) = σ(v · g(text))
//! P(repo) ∝ exp(w · f(repo))
//! ```
//!
//! [`weights`] lists the features `f` and `g`, and holds `w` and `v`. A repo's come from its name
//! ([`names`]), its declared values ([`contracts`]), its profile and past tickets ([`documents`]) and
//! its [`source`]. A text that is about nothing in the workspace ([`topic`]) gets no candidate.
//! `docs/measurements/routing.md` says how the weights were fitted.

mod contracts;
mod corpus;
mod documents;
mod explain;
mod features;
mod files;
pub(crate) mod fitting;
mod names;
mod query;
pub(crate) mod source;
pub(crate) mod table;
pub(crate) mod terms;
mod topic;
mod weights;

use std::sync::Arc;

use code_search::{Evidence, Report};

use self::contracts::Contracts;
use self::corpus::Corpus;
use self::documents::Matches;
use self::explain::Explainer;
use self::features::{Clue, Clues, Features, Origin};
use self::files::Lead;
use self::fitting::Sample;
use self::names::Names;
use self::query::Term;
use self::source::Code;
use self::table::Table;
use self::weights::{Feature, Topic};
use crate::ranking::declared::Declared;
use crate::ranking::question::Question;
use crate::{Candidate, EvidenceKind, Hint, Repo, SourceFile, Verdict};

#[derive(Debug)]
pub(crate) struct Model {
    corpus: Corpus,
    names: Names,
}

/// One report, and what it is weighed against.
pub(crate) struct Input<'a> {
    pub(crate) repos: &'a [Repo],
    pub(crate) declared: &'a Declared,
    pub(crate) report: &'a Report,
    pub(crate) title: &'a Question<'a>,
    /// The title and the body.
    pub(crate) whole: &'a Question<'a>,
    /// Each with the number of its repo.
    pub(crate) hints: &'a [(usize, Hint)],
    /// The source, and what the report says of its files.
    pub(crate) source: Option<(&'a Code, &'a Evidence)>,
}

/// The features of a report, with what it takes to explain them.
struct Case {
    features: Features,
    terms: Vec<Term>,
    matches: Matches,
    leads: Vec<Lead>,
}

impl Model {
    pub(crate) fn new(repos: &[Repo], profiles: Arc<Table>, histories: Vec<Arc<Table>>) -> Self {
        Self { corpus: Corpus::new(repos, profiles, histories), names: Names::new(repos) }
    }

    /// Ranks the repos and files.
    pub(crate) fn rank(&self, input: &Input<'_>) -> (Verdict, Vec<Candidate>, Vec<SourceFile>) {
        let Case { features, terms, matches, leads } = self.case(input);
        let (repos, standings) = (input.repos, &input.declared.standings);
        let weights =
            if features.uses_source { &weights::WITH_SOURCE } else { &weights::WITHOUT_SOURCE };
        let ranked = features.rank(weights, &weights::TOPIC, |repo| standings[repo].by_name);
        let labels = &features.clues.labels;
        let explainer = Explainer { repos, corpus: &self.corpus, terms: &terms, labels, weights };
        let candidate = |&(repo, score): &(usize, f64)| {
            let mut clues = matches.clues_of(&self.corpus, repo as u32);
            clues.extend(features.clues.all.iter().filter(|clue| clue.repo as usize == repo));
            let file = input.source.and_then(|(code, found)| code.best_of(repo, found));
            Candidate::new(&repos[repo], score, explainer.evidence(&clues, file))
        };
        let to_open = files::best(&leads, ranked.of_repo.as_deref());
        let to_open = to_open.into_iter().map(|lead| lead.describe(repos)).collect();
        (ranked.verdict, ranked.repos.iter().map(candidate).collect(), to_open)
    }

    pub(crate) fn sample(&self, input: &Input<'_>) -> Sample {
        let Case { features, leads, .. } = self.case(input);
        Sample::new(features, leads)
    }

    fn case(&self, input: &Input<'_>) -> Case {
        let (&Input { repos, declared, report, title, whole, hints, source }, corpus) =
            (input, &self.corpus);
        let mut terms = query::terms(report, &whole.added);
        let postings: Vec<_> = terms.iter().map(|term| corpus.postings(&term.stem)).collect();
        query::promote_synonyms(&mut terms, |at| !postings[at].is_empty());

        let (mut clues, found) = (Clues::default(), source.map(|(_, found)| found));
        Contracts { repos, declared, corpus, question: whole, title }.add(&mut clues);
        for (repo, hint) in hints {
            let origin = clues.label(EvidenceKind::Host, &hint.why, None);
            clues.add(*repo as u32, Feature::Hint, hint.log_odds as f32, origin);
        }
        let mentions = declared.mentions(title);
        self.names.add_explicit(&mut clues, title, &mentions);
        self.names.add_frame_folders(
            &mut clues,
            found.map_or(&report.frames, |found| &found.foreign_frames),
        );
        let is_named = clues
            .all
            .iter()
            .any(|clue| matches!(clue.origin, Origin::Label(_)) && clue.value > 0.0);
        self.names.add(&mut clues, report, |stem| corpus.share_of_others(stem));
        let is_whole_name = |clue: &Clue| {
            matches!(clue.feature, Feature::NameInTitle | Feature::WholeNameInTitle)
                && clue.value >= 1.0
        };
        let topic = Topic {
            is_named: is_named.into(),
            name: (!mentions.is_empty() || clues.all.iter().any(is_whole_name)).into(),
            ..topic::features(corpus, &terms, &postings, found)
        };
        let matches = Matches::new(corpus, &terms, postings);
        matches.add(&mut clues, corpus, &terms, source.map(|(code, _)| &*code.files_by_repo));
        source.iter().for_each(|(code, found)| code.add(&mut clues, found));
        // A stray script among documents is no reason to rank every repo by its source.
        let uses_source = source
            .is_some_and(|(code, found)| found.has_exact_match || code.has_code_of_most_repos());
        let leads = source.map(|(code, found)| files::leads(code, found)).unwrap_or_default();
        Case {
            features: Features { repos: repos.len(), uses_source, clues, topic },
            terms,
            matches,
            leads,
        }
    }
}
