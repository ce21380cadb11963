//! What a scan keeps of a repo's documents for the `evidence` model.

use std::cmp::Reverse;

use foldhash::HashSet;
use plaintext::markdown::{self, BlockKind};
use plaintext::{Changes, Limits, Source, Text};

use crate::Result;
use crate::ranking::evidence::table::{self, Counts, Table};
use crate::ranking::evidence::terms::{Counter, MENTION};
use crate::registry::layout;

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
    /// What manifests and the catalog say that the repo is.
    Description,
    /// The words of its API definitions.
    Api,
    /// The paths of its source files, one a line.
    FileNames,
}

#[derive(Debug, serde::Serialize, serde::Deserialize)]
pub(crate) struct Profile(Counts);

impl Profile {
    pub(crate) fn build(name: &str, documents: &[Document]) -> Self {
        let mut counter = Counter::default();
        for Document { kind, text } in documents {
            match kind {
                DocumentKind::Readme => add_markdown(&mut counter, text, PURPOSE_WORDS),
                DocumentKind::Doc => add_markdown(&mut counter, text, 0),
                DocumentKind::Description => {
                    add_words(&mut counter, text, MENTION, &mut { PURPOSE_WORDS });
                }
                DocumentKind::Api => add_words(&mut counter, text, PASSING, &mut 0),
                DocumentKind::FileNames => add_paths(&mut counter, text),
            }
        }
        let mut weights = counter.finish();
        if weights.len() > MOST_TERMS {
            let mut terms: Vec<_> = weights.into_iter().map(|(t, w)| (Reverse(w), t)).collect();
            terms.select_nth_unstable(MOST_TERMS);
            weights = terms.into_iter().take(MOST_TERMS).map(|(w, t)| (t, w.0)).collect();
        }
        Self(Counts { repo: name.to_owned(), weights, tickets: 0 })
    }
}

/// Plans the writing of every repo's profile. The `absent` repos keep those that are stored.
pub(crate) fn store(
    source: &dyn Source,
    fresh: Vec<Profile>,
    absent: &HashSet<&str>,
    limits: &Limits,
) -> Result<Changes> {
    let mut all: Vec<_> = fresh.into_iter().map(|profile| profile.0).collect();
    if !absent.is_empty()
        && let Ok(Some(file)) =
            Text::read(source, layout::PROFILES, limits.data_bytes, &mut Vec::new())
        && let Ok(stored) = Table::parse(file)
    {
        for mut counts in stored.counts(|repo| absent.contains(repo)) {
            counts.weights.retain(|term, _| !plaintext::credentials::is_folded_key(term));
            all.push(counts);
        }
    }
    let table = table::render(all);
    Ok(table::plan_write(source, layout::PROFILES, table, limits)?)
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
    for word in text.split_whitespace() {
        let word = word.split_once("](").map_or(word, |(label, _)| label);
        let word = word
            .split_once("://")
            .map_or(word, |(before, _)| before.trim_end_matches(|c: char| c.is_ascii_alphabetic()));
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
        for folder in path.match_indices('/').map(|(end, _)| &path[..end]) {
            if folders.insert(folder) {
                counter.add(plaintext::path::file_name(folder), MENTION);
            }
        }
    }
}
