//! What a scan keeps of a repo's documents for the `evidence` model.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use plaintext::markdown::{self, BlockKind};
use plaintext::{FileError, ReadOptions};

use super::facts::Withheld;
use super::fingerprint::of_text;
use crate::ranking::evidence::table::Counts;
use crate::ranking::evidence::terms::{Counter, MENTION, Weights, add_weight};

/// What a word weighs in code, in a generated reference or in a file's name.
const PASSING: u32 = 2;
const HEADING: u32 = 3 * MENTION;
/// What a word weighs where a repo says what it is for.
const PURPOSE: u32 = 4 * MENTION;
/// How many of the first words of a README or description say that.
const PURPOSE_WORDS: usize = 60;
/// Bounds the table, however much a repo has written.
const MOST_TERMS: usize = 4000;

pub(crate) struct Document {
    pub(crate) kind: DocumentKind,
    pub(crate) text: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum DocumentKind {
    /// The repo's own README.
    Readme,
    /// Any other Markdown.
    Doc,
    /// A page that git does not track.
    Draft,
    /// What manifests and the catalog say that the repo is.
    Description,
    /// The words of its API definitions.
    Api,
    /// The paths of its source files, one a line.
    FileNames,
}

#[derive(Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct Profile {
    documents: Weights,
    file_names: Weights,
    drafts: Weights,
}

/// What one thread has counted.
#[derive(Default)]
struct Tally {
    shared: Counter,
    file_names: Counter,
    drafts: Counter,
    withheld: Withheld,
}

impl Tally {
    fn add(&mut self, Document { kind, text }: &Document) {
        let text = &*self.withheld.words_of(text);
        match kind {
            DocumentKind::Readme => add_markdown(&mut self.shared, text, PURPOSE_WORDS),
            DocumentKind::Doc => add_markdown(&mut self.shared, text, 0),
            DocumentKind::Draft => add_markdown(&mut self.drafts, text, 0),
            DocumentKind::Description => {
                add_words(&mut self.shared, text, MENTION, &mut { PURPOSE_WORDS });
            }
            DocumentKind::Api => add_words(&mut self.shared, text, PASSING, &mut 0),
            DocumentKind::FileNames => add_paths(&mut self.file_names, text),
        }
    }

    fn merge(&mut self, other: Self) {
        self.shared.merge(other.shared);
        self.file_names.merge(other.file_names);
        self.drafts.merge(other.drafts);
        self.withheld.add(other.withheld);
    }
}

impl Profile {
    /// Adds the credentials that it leaves out to `withheld`.
    pub(super) fn build(
        documents: &[Document],
        withheld: &mut Withheld,
        work: &ReadOptions,
    ) -> Result<Self, FileError> {
        let all = Mutex::new(Tally::default());
        work.map_with(
            documents.len(),
            |tally: &mut Tally, at| tally.add(&documents[at]),
            |tally| all.lock().unwrap_or_else(PoisonError::into_inner).merge(tally),
        )?;
        let all = all.into_inner().unwrap_or_else(PoisonError::into_inner);
        withheld.add(all.withheld);
        let [documents, file_names, drafts] =
            [all.shared, all.file_names, all.drafts].map(|counter| weightiest(counter.finish()));
        Ok(Self { documents, file_names, drafts })
    }

    /// All of it, for routing on this machine.
    pub(crate) fn whole(&self, repo: &str) -> Counts {
        sum(repo, &[&self.documents, &self.file_names, &self.drafts])
    }

    /// What may be committed.
    pub(crate) fn shared(&self, repo: &str) -> Counts {
        sum(repo, &[&self.documents, &self.file_names])
    }

    /// Changes with the words of its documents, and not with the names of its source files.
    pub(crate) fn hash(&self) -> String {
        of_text(&serde_json::json!(BTreeMap::from_iter(&self.documents)).to_string())
    }
}

fn sum(repo: &str, parts: &[&Weights]) -> Counts {
    let mut weights = Weights::default();
    for (term, weight) in parts.iter().copied().flatten() {
        add_weight(&mut weights, term, *weight);
    }
    Counts { repo: repo.to_owned(), weights: weightiest(weights), tickets: 0 }
}

fn weightiest(weights: Weights) -> Weights {
    if weights.len() <= MOST_TERMS {
        return weights;
    }
    let mut terms: Vec<_> = weights.into_iter().map(|(term, n)| (Reverse(n), term)).collect();
    terms.select_nth_unstable(MOST_TERMS);
    terms.into_iter().take(MOST_TERMS).map(|(n, term)| (term, n.0)).collect()
}

fn add_markdown(counter: &mut Counter, text: &str, mut purpose_words: usize) {
    for block in markdown::blocks(text) {
        let text = &text[block.range];
        match block.kind {
            BlockKind::Heading(_) => add_words(counter, text, HEADING, &mut purpose_words),
            BlockKind::Code | BlockKind::Html => add_words(counter, text, PASSING, &mut 0),
            _ => add_words(counter, text, MENTION, &mut purpose_words),
        }
    }
}

/// Adds `text` less its web addresses and link targets, which name where things are hosted.
fn add_words(counter: &mut Counter, text: &str, weight: u32, purpose_words: &mut usize) {
    for mut word in text.split_whitespace() {
        // Setting up the two searches costs more than counting a word.
        if word.bytes().any(|byte| matches!(byte, b']' | b':')) {
            word = word.split_once("](").map_or(word, |(label, _)| label);
            word = word.split_once("://").map_or(word, |(before, _)| {
                before.trim_end_matches(|c: char| c.is_ascii_alphabetic())
            });
        }
        if word.contains(char::is_alphanumeric) {
            counter.add(word, if *purpose_words > 0 { PURPOSE } else { weight });
            *purpose_words = purpose_words.saturating_sub(1);
        }
    }
}

/// Adds the name of each file, and of each folder once.
fn add_paths(counter: &mut Counter, paths: &str) {
    let mut folders = foldhash::HashSet::default();
    for path in paths.lines() {
        counter.add(plaintext::path::stem(path), PASSING);
        for folder in plaintext::path::steps(plaintext::path::parent(path)) {
            if folders.insert(folder) {
                counter.add(plaintext::path::file_name(folder), MENTION);
            }
        }
    }
}
