//! One search, from its clues to its results.

use std::ops::Range;

use super::best::best;
use super::clues::Clues;
use super::exact::Pointer;
use super::files::{self, Candidate};
use super::places;
use super::query::Query;
use super::related::{Relation, Relations};
use super::results::{FileMatch, Reason, Related, Results, rounded};
use crate::error::Result;
use crate::history::PastChange;
use crate::outline::guess;
use crate::snapshot::Snapshot;
use crate::weights;

/// The files and places whose tests are looked for.
const SUBJECTS: usize = 5;
/// A test that only its words speak for must be this likely.
const LIKELY_TEST: f32 = 0.03;
/// A commit counts only if the files that it changed are this likely.
const LIKELY_FILES: f32 = 0.1;

pub(crate) struct Search<'a> {
    /// `None` if there is nothing to find.
    clues: Option<Clues<'a>>,
    files: Vec<Candidate>,
}

/// The features of all that was ranked, each with its file and lines.
#[derive(Default)]
pub(crate) struct Rows {
    pub(crate) shortness: f32,
    pub(crate) files: Vec<(u32, Vec<f32>)>,
    pub(crate) places: Vec<(u32, Range<usize>, Vec<f32>)>,
    pub(crate) tests: Vec<(u32, Vec<f32>)>,
}

impl<'a> Search<'a> {
    pub(crate) fn new(snapshot: &'a Snapshot, query: &Query) -> Result<Self> {
        let clues = Clues::gather(snapshot, query, Clues::read(snapshot, query)?, &[])?;
        let files = files::rank(&clues, |doc| clues.is_subject(doc))?;
        Ok(Self { clues: Some(clues), files })
    }

    pub(crate) fn pointed_at(snapshot: &'a Snapshot, query: &Query) -> Result<Self> {
        let (report, exact) = Clues::read(snapshot, query)?;
        if exact.pointers.is_empty() {
            return Ok(Self { clues: None, files: Vec::new() });
        }
        let clues = Clues::gather(snapshot, query, (report, exact), &[])?;
        let is_wanted = |doc| clues.exact.pointers.contains_key(&doc) && clues.is_subject(doc);
        let files = files::rank(&clues, is_wanted)?;
        Ok(Self { clues: Some(clues), files })
    }

    pub(crate) fn results(&self) -> Result<Results> {
        let Some(clues) = &self.clues else { return Ok(Results::default()) };
        let places = places::rank(clues, &self.files)?;
        let test = |test: &Relation| {
            let why = match test.why(clues.snapshot) {
                Some((why, true)) => Some(why),
                _ if test.probability < LIKELY_TEST => None,
                weak => clues.words.why(test.doc, &clues.terms).or(weak.map(|it| it.0)),
            };
            let path = clues.snapshot.files.path(test.doc).to_owned();
            Some(Related { path, why: why?, score: rounded(test.probability) })
        };
        Ok(Results {
            files: self.files.iter().take(clues.limit).map(|it| describe(clues, it)).collect(),
            tests: self.tests(clues, &places)?.iter().filter_map(test).take(clues.limit).collect(),
            places: places.iter().take(clues.limit).map(|it| it.describe(clues)).collect(),
            commits: self.commits(clues),
        })
    }

    pub(crate) fn rows(&self) -> Result<Rows> {
        let Some(clues) = &self.clues else { return Ok(Rows::default()) };
        let places = places::rank(clues, &self.files)?;
        let place = |it: &places::Ranked<'_>| {
            (it.file.doc, it.lines.clone(), it.features.to_array().into())
        };
        Ok(Rows {
            shortness: clues.terms.shortness,
            files: self.files.iter().map(|it| (it.doc, it.features.to_array().into())).collect(),
            tests: self
                .tests(clues, &places)?
                .iter()
                .map(|it| (it.doc, it.features.to_array().into()))
                .collect(),
            places: places.iter().map(place).collect(),
        })
    }

    fn tests(&self, clues: &Clues<'_>, places: &[places::Ranked<'_>]) -> Result<Vec<Relation>> {
        let Snapshot { files, weights, .. } = clues.snapshot;
        let total = self.files.iter().map(|it| it.probability).sum::<f32>().max(f32::MIN_POSITIVE);
        let subjects = self.files.iter().take(SUBJECTS).map(|it| (it.doc, it.probability / total));
        let names = places
            .iter()
            .take(SUBJECTS)
            .filter_map(|it| Some((it.name()?, it.probability / total)));
        let mut relations =
            Relations::find(clues.snapshot, &Vec::from_iter(subjects), &Vec::from_iter(names))?;
        for doc in (0..files.len() as u32).filter(|&doc| files.is_test(doc) && clues.has(doc)) {
            let (said, features) = (clues.features(doc), &mut relations.of(doc).features);
            *features = weights::RelatedFeatures {
                text: said.text,
                text_title: said.text_title,
                path_title: said.path_title,
                votes: said.votes,
                identifiers: said.identifiers,
                named: said.named_in_title.max(said.named_in_body).max(said.frame),
                ..*features
            };
        }
        Ok(relations.rank(|doc| files.is_test(doc) && clues.allows(doc), &weights.tests))
    }

    fn commits(&self, clues: &Clues<'_>) -> Vec<PastChange> {
        let history = &clues.snapshot.history;
        let total: f32 = self.files.iter().map(|it| it.probability).sum();
        let weigh = |&(commit, resemblance): &(usize, f32)| {
            let changed = self.files.iter().filter(|it| history.docs(commit).contains(&it.doc));
            let share = changed.map(|it| it.probability).sum::<f32>() / total;
            (share >= LIKELY_FILES).then(|| (resemblance * share.powf(0.25), commit as u32))
        };
        let mut commits = Vec::<PastChange>::new();
        for (_, commit) in best(clues.past.alike.iter().filter_map(weigh).collect(), clues.limit) {
            let commit = history.describe(commit as usize);
            // The same fix may have been picked onto several branches.
            if commits.iter().all(|other| other.subject != commit.subject) {
                commits.push(commit);
            }
        }
        commits
    }
}

pub(super) fn describe(clues: &Clues<'_>, file: &Candidate) -> FileMatch {
    let (path, code) = (clues.snapshot.files.path(file.doc), &file.reading.code);
    let pointer = clues.exact.pointers.get(&file.doc);
    let line = match pointer {
        Some(Pointer::Frame(_)) => {
            clues.exact.frames.iter().find(|it| it.doc == file.doc).and_then(|it| it.line)
        }
        Some(Pointer::Quote(_)) => {
            places::quoted_lines(clues, file).into_iter().rev().max_by_key(|it| it.1).map(|it| it.0)
        }
        Some(Pointer::Definition(_, name)) => {
            let key = crate::files::fields::key;
            let (wanted, all) = (
                key(&name.replace("::", ".").replace("->", ".").replace('#', ".")),
                guess::definitions(path, code),
            );
            let found =
                all.iter().find(|it| [key(it.name(code)), key(&it.symbol(code))].contains(&wanted));
            found.map(|it| it.lines.start)
        }
        Some(Pointer::Use(_, name)) => {
            let lines = code.occurrences(name).map(|at| code.line_at(at));
            lines.min_by_key(|&line| guess::is_comment(code.line(line).trim_ascii()))
        }
        Some(Pointer::Link | Pointer::Name(..)) => {
            clues.exact.links.iter().find(|link| link.0 == file.doc).map(|link| link.1)
        }
        None => None,
    };
    let by_words = || match clues.words.why(file.doc, &clues.terms) {
        Some(why) => (Reason::Words, why),
        None if clues.words.has(file.doc) => (Reason::Words, "its path matches".to_owned()),
        None => (Reason::History, "similar commits changed it".to_owned()),
    };
    let (reason, why) = pointer.map_or_else(by_words, Pointer::explain);
    let (path, line) = (path.to_owned(), line.map(|line| line + 1));
    FileMatch { path, score: rounded(file.probability), why, reason, line }
}
