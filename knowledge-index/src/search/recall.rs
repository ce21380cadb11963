//! The notes that fit a piece of work, by their text and by its files.
//!
//! The ranking is BM25F. For each distinct term `t` of the text, a note scores
//!
//! ```text
//! tf    = label × (count in its title, tags, hints, aliases and summary)
//!       + (count in its text and paths) / (1 − b + b × length / mean length)
//! score = idf(t) / idf(a term of one note) × tf / (tf + k1)
//! ```
//!
//! Dividing by the highest idf puts each term between 0 and 1 in a folder of any size, so that one
//! threshold serves them all. A common word counts for less, and a synonym from `synonyms.txt` may
//! stand in for a term. A note about one of the files gains a fixed amount. The threshold grows with
//! the root of the text's length, as the score of chance matches does.

use std::fmt;
use std::sync::LazyLock;

use foldhash::HashMap;
use serde::Serialize;

use super::Mention;
use crate::catalog::{Catalog, Id};
use crate::model::{Analyzer, Link, Term, TermCounts, normalized};
use crate::{Index, Result};

struct Weights {
    k1: f32,
    b: f32,
    label: f32,
    common_word: f32,
    synonym: f32,
    /// For a note whose `paths` match a file, and for one that mentions it.
    declared_file: f32,
    mentioned_file: f32,
    /// The least score of the first note and of the others, for a text of `short_text` keywords.
    first_threshold: f32,
    threshold: f32,
    short_text: f32,
    /// The least share of the best score that another note needs.
    share_of_best: f32,
    /// A smaller folder is taken as this large, since a few notes do not show which words are rare.
    least_notes: f32,
}

const WEIGHTS: Weights = Weights {
    k1: 1.2,              // chosen
    b: 0.75,              // chosen
    label: 3.0,           // chosen
    common_word: 0.25,    // chosen
    synonym: 0.8,         // chosen
    declared_file: 1.5,   // chosen
    mentioned_file: 1.0,  // chosen
    first_threshold: 0.4, // chosen
    threshold: 0.55,      // chosen
    short_text: 6.0,      // chosen
    share_of_best: 0.5,   // chosen
    least_notes: 20.0,    // chosen
};

/// For each term, the others on its lines of `synonyms.txt`.
static SYNONYMS: LazyLock<HashMap<Term, Vec<Term>>> = LazyLock::new(|| {
    let (mut analyzer, mut synonyms) = (Analyzer::default(), HashMap::<_, Vec<_>>::default());
    for line in include_str!("synonyms.txt").lines() {
        let group = Vec::from_iter(analyzer.count([line]).counts.into_iter().map(|(term, _)| term));
        for &term in &group {
            synonyms.entry(term).or_default().extend(group.iter().filter(|&&other| other != term));
        }
    }
    synonyms
});

/// The notes that fit a piece of work, best first.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Recalled {
    /// Only those that fit well enough to be worth opening.
    pub files: Vec<Mention>,
}

/// For each term, the notes that hold it and its weighted frequency in each.
type Postings = HashMap<Term, Vec<(Id, f32)>>;

#[derive(Default)]
struct Evidence<'a> {
    score: f32,
    /// The words of the text, each with its part of the score.
    words: Vec<(f32, &'a str)>,
    link: Option<Link>,
}

impl Index {
    /// At most `limit` notes that fit some work: by its `text`, and by the `files` that it touches,
    /// given from the project's root.
    ///
    /// Unlike [`surface`](Self::surface), it stems words, knows some synonyms, and offers a note on
    /// slight evidence, so use it where somebody has asked. A live index searches the notes' whole
    /// text, which it reads on the first call; another has only what the index file says.
    ///
    /// ```
    /// use knowledge_index::{Index, Memory, Options, Origin};
    ///
    /// let files = Memory::new()
    ///     .with("exports.md", "# Stream large exports\n\nBuilding the CSV first ran out of memory.");
    /// let index = Index::load(files, &Options::new().origin(Origin::Live))?;
    /// let recalled = index.recall("the spreadsheet download eats all RAM", [""; 0], 3)?;
    /// assert_eq!(recalled.files[0].path, "exports.md");
    /// # Ok::<(), knowledge_index::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the text is longer than the limit of a query, or reading is cancelled.
    pub fn recall(
        &self,
        text: &str,
        files: impl IntoIterator<Item: AsRef<str>>,
        limit: usize,
    ) -> Result<Recalled> {
        self.0.options.limits().check_query(text)?;
        let catalog = &self.tables().catalog;
        let mut words = indexmap::IndexMap::<Term, String>::new();
        Analyzer::default().each(text, |term, word| {
            words.entry(term).or_insert_with(|| word.text.to_owned());
        });

        let postings = postings(words.keys(), self.tables().labels(), &self.texts()?);
        let mut notes = HashMap::<Id, Evidence<'_>>::default();
        for (&term, word) in &words {
            let synonyms = synonyms(term).iter().filter(|&synonym| !words.contains_key(synonym));
            for (note, score) in term_scores(term, synonyms, &postings, catalog) {
                let evidence = notes.entry(note).or_default();
                evidence.score += score;
                evidence.words.push((score, word));
            }
        }
        let keywords = words.keys().filter(|term| !term.is_common()).count();
        let scale = (keywords as f32 / WEIGHTS.short_text).max(1.0).sqrt();
        notes.values_mut().for_each(|evidence| evidence.score /= scale);

        let mut files = Vec::from_iter(files.into_iter().map(|file| normalized(file.as_ref())));
        files.extend(crate::folder::mentions::find(text));
        for (note, link) in catalog.about(&files) {
            let evidence = notes.entry(note).or_default();
            evidence.score +=
                if link.declared { WEIGHTS.declared_file } else { WEIGHTS.mentioned_file };
            evidence.link = Some(link);
        }
        Ok(Recalled { files: best(catalog, notes, limit) })
    }
}

fn synonyms(term: Term) -> &'static [Term] {
    SYNONYMS.get(&term).map_or(&[], Vec::as_slice)
}

/// The postings of `terms` and their synonyms. `labels` and `texts` have an item for each note.
fn postings<'a>(
    terms: impl Iterator<Item = &'a Term>,
    labels: &[TermCounts],
    texts: &[Option<&TermCounts>],
) -> Postings {
    let wanted = terms.flat_map(|term| synonyms(*term).iter().chain([term]));
    let mut postings = Postings::from_iter(wanted.map(|&term| (term, Vec::new())));
    let lengths = || texts.iter().flatten().map(|text| text.total as f32);
    let mean_length = (lengths().sum::<f32>() / lengths().count() as f32).max(1.0);
    for ((labels, text), note) in labels.iter().zip(texts).zip(0..) {
        let norm =
            |text: &TermCounts| 1.0 - WEIGHTS.b + WEIGHTS.b * text.total as f32 / mean_length;
        let text = text.map(|text| (text, 1.0 / norm(text)));
        for (field, weight) in [(labels, WEIGHTS.label)].into_iter().chain(text) {
            for (term, count) in &field.counts {
                let Some(list) = postings.get_mut(term) else { continue };
                match list.last_mut().filter(|(last, _)| *last == note) {
                    Some((_, tf)) => *tf += weight * *count as f32,
                    None => list.push((note, weight * *count as f32)),
                }
            }
        }
    }
    postings
}

/// What each note scores for `term`, or for the best of its `synonyms`.
fn term_scores<'a>(
    term: Term,
    synonyms: impl Iterator<Item = &'a Term>,
    postings: &Postings,
    catalog: &Catalog,
) -> HashMap<Id, f32> {
    let count = (catalog.len() as f32).max(WEIGHTS.least_notes);
    let idf = |df: usize| (1.0 + (count - df as f32 + 0.5) / (df as f32 + 0.5)).ln();
    let mut scores = HashMap::<Id, f32>::default();
    for (form, weight) in synonyms.map(|&form| (form, WEIGHTS.synonym)).chain([(term, 1.0)]) {
        // A rare synonym of a frequent word is no better evidence than the word.
        let df = postings[&form].len().max(postings[&term].len());
        let commonness =
            if form.is_common() || term.is_common() { WEIGHTS.common_word } else { 1.0 };
        let weight = weight * commonness * idf(df) / idf(1);
        for &(note, tf) in &postings[&form] {
            let score = scores.entry(note).or_default();
            *score = score.max(weight * tf / (tf + WEIGHTS.k1));
        }
    }
    scores
}

fn best(catalog: &Catalog, notes: HashMap<Id, Evidence<'_>>, limit: usize) -> Vec<Mention> {
    const WORDS_SHOWN: usize = 5;
    let mut ranked = Vec::from_iter(notes);
    ranked.sort_by(|(a, first), (b, second)| second.score.total_cmp(&first.score).then(a.cmp(b)));
    let top = ranked.first().map_or(0.0, |(_, evidence)| evidence.score);
    let fits = |(rank, (_, evidence)): &(usize, (Id, Evidence<'_>))| {
        let least = match rank {
            0 => WEIGHTS.first_threshold,
            _ => WEIGHTS.threshold.max(WEIGHTS.share_of_best * top),
        };
        evidence.link.is_some() || evidence.score >= least
    };
    let mentions = ranked.into_iter().enumerate().filter(fits).map(|(_, (note, mut evidence))| {
        evidence.words.sort_by(|a, b| b.0.total_cmp(&a.0));
        let words = evidence.words.iter().take(WORDS_SHOWN).map(|(_, word)| (*word).to_owned());
        Mention { words: words.collect(), link: evidence.link, ..Mention::of(catalog, note) }
    });
    Mention::best(mentions, limit)
}

impl fmt::Display for Recalled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.files[..] {
            [] => f.write_str("No note fits."),
            files => Mention::write_list(f, files),
        }
    }
}
