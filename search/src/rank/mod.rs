//! Ranking texts in memory, such as a folder's notes, by how well they fit a piece of work.
//!
//! The ranking is BM25F. For each distinct term `t` of the query, a text scores
//!
//! ```text
//! tf    = label × (count in its label) + (count in its body) / (1 − b + b × length / mean length)
//! score = idf(t) / idf(a term of one text) × tf / (tf + k1)
//! ```
//!
//! Dividing by the highest idf puts each term between 0 and 1 among any number of texts, so that one
//! threshold serves all. A common word counts for less, and a synonym may stand in for a term. The
//! sum is divided by the root of a long query's length, as the score of chance matches grows by it.

mod terms;

use foldhash::{HashMap, HashSet};
pub use terms::{Term, TermCache, TermCounts};

use crate::words::Kind;
use crate::{Analyzer, Bm25, Synonyms};

struct Weights {
    label: f32,
    common_word: f32,
    /// For one of [`Synonyms::related`]. The caller's own count in full.
    related: f32,
    /// The least score of the first text and of the others, for a query of `short_query` keywords.
    first_threshold: f32,
    threshold: f32,
    short_query: f32,
    /// The least share of the best score that another text needs.
    share_of_best: f32,
    /// Fewer texts are taken as this many, since a few do not show which words are rare.
    least_texts: f32,
}

const WEIGHTS: Weights = Weights {
    label: 3.0,           // chosen
    common_word: 0.25,    // chosen
    related: 0.8,         // chosen
    first_threshold: 0.4, // chosen
    threshold: 0.55,      // chosen
    short_query: 6.0,     // chosen
    share_of_best: 0.5,   // chosen
    least_texts: 20.0,    // chosen
};

/// A text that shares words with a query.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Ranked {
    /// Its place among the texts given.
    pub at: usize,
    /// About 1 for each rare word that it keeps returning to.
    pub score: f32,
    /// The words of the query that led to it, folded, the weightiest first.
    pub words: Vec<String>,
}

/// The `(title, body)` pairs that fit `query` well enough to be worth reading, best first.
///
/// ```
/// use orienteer_search::{Synonyms, rank};
///
/// let texts = [("Glazes", "Sieve them twice."), ("Firing the kiln", "Vent it first.")];
/// let ranked = rank(texts, "the oven smokes", &Synonyms::from_iter([["oven", "kiln"]]));
/// assert_eq!((ranked.len(), ranked[0].at), (1, 1));
/// ```
pub fn rank(
    texts: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<str>)>,
    query: &str,
    synonyms: &Synonyms,
) -> Vec<Ranked> {
    let mut cache = TermCache::default();
    let mut count = |text: &str| cache.count([text]);
    let texts =
        texts.into_iter().map(|(title, body)| (count(title.as_ref()), count(body.as_ref())));
    let texts = Vec::from_iter(texts);
    let texts = Vec::from_iter(texts.iter().map(|(title, body)| (title, Some(body))));
    let mut ranked = score(&texts, query, synonyms);
    ranked.truncate(fitting(&ranked));
    ranked
}

/// Every text that shares a word with `query`, best first. Each is its label and, if known, its body.
pub fn score(
    texts: &[(&TermCounts, Option<&TermCounts>)],
    query: &str,
    synonyms: &Synonyms,
) -> Vec<Ranked> {
    let words = QueryWord::all(query, synonyms);
    let postings = postings(&words, texts);
    let count = (texts.len() as f32).max(WEIGHTS.least_texts);
    let mut parts = HashMap::<usize, Vec<(f32, &str)>>::default();
    for word in &words {
        for (at, score) in word.scores(&postings, count) {
            parts.entry(at).or_default().push((score, &word.written));
        }
    }
    let keywords = words.iter().filter(|word| !word.term.is_common()).count();
    let scale = (keywords as f32 / WEIGHTS.short_query).max(1.0).sqrt();
    let mut ranked = Vec::from_iter(parts.into_iter().map(|(at, mut parts)| {
        let score = parts.iter().map(|(score, _)| score).sum::<f32>() / scale;
        parts.sort_by(|a, b| b.0.total_cmp(&a.0));
        Ranked { at, score, words: parts.into_iter().map(|(_, word)| word.to_owned()).collect() }
    }));
    sort(&mut ranked);
    ranked
}

/// Puts the best first, for a caller that has added to the scores.
pub fn sort(ranked: &mut [Ranked]) {
    ranked.sort_by(|a, b| b.score.total_cmp(&a.score).then(a.at.cmp(&b.at)));
}

/// How many of the first of `ranked` are worth reading.
pub fn fitting(ranked: &[Ranked]) -> usize {
    match ranked {
        [best, others @ ..] if best.score >= WEIGHTS.first_threshold => {
            let least = WEIGHTS.threshold.max(WEIGHTS.share_of_best * best.score);
            1 + others.partition_point(|other| other.score >= least)
        }
        _ => 0,
    }
}

/// For each term, the texts that hold it, in order, and its weighted frequency in each.
type Postings = HashMap<Term, Vec<(usize, f32)>>;

struct QueryWord {
    term: Term,
    written: String,
    /// The terms of each phrase that may stand in for it, and what that counts for.
    synonyms: Vec<(Vec<Term>, f32)>,
}

impl QueryWord {
    /// The distinct terms of `query`, in order.
    fn all(query: &str, own: &Synonyms) -> Vec<Self> {
        let mut found = Vec::new();
        Analyzer::Prose.each_word(query, |word, kind, _| {
            found.push((
                Analyzer::Prose.stem(word).into_owned(),
                word.to_owned(),
                kind != Kind::Compound,
            ));
        });
        let parts = found.iter().filter(|(.., is_part)| *is_part);
        let parts = Vec::from_iter(parts.map(|(stem, ..)| stem.as_str()));
        let said = HashSet::from_iter(found.iter().map(|(stem, ..)| stem));
        let (mut words, mut seen, mut at) = (Vec::new(), HashSet::default(), 0);
        for (stem, written, is_part) in &found {
            if seen.insert(stem) {
                let tables = [(own, 1.0), (Synonyms::related(), WEIGHTS.related)];
                let mut synonyms = Vec::new();
                for (table, weight) in tables.into_iter().filter(|_| *is_part) {
                    // What the query says itself must not count twice.
                    let unsaid = table
                        .of(&parts, at)
                        .filter(|phrase| !phrase.iter().all(|term| said.contains(term)));
                    synonyms.extend(unsaid.map(|phrase| {
                        (phrase.iter().map(|stem| Term::new(stem)).collect(), weight)
                    }));
                }
                words.push(Self { term: Term::new(stem), written: written.clone(), synonyms });
            }
            at += usize::from(*is_part);
        }
        words
    }

    /// Its synonyms, then itself.
    fn forms(&self) -> impl Iterator<Item = (&[Term], f32)> {
        let synonyms = self.synonyms.iter().map(|(terms, weight)| (&terms[..], *weight));
        synonyms.chain([(std::slice::from_ref(&self.term), 1.0)])
    }

    /// What each of `count` texts scores for its best form.
    fn scores(&self, postings: &Postings, count: f32) -> HashMap<usize, f32> {
        let mut scores = HashMap::<usize, f32>::default();
        for (form, weight) in self.forms() {
            let holders = holders(form, postings);
            // A rare synonym of a frequent word is no better evidence than the word.
            let frequency = holders.len().max(postings[&self.term].len()) as f32;
            let is_common = self.term.is_common() || form.iter().all(|term| term.is_common());
            let weight = weight * if is_common { WEIGHTS.common_word } else { 1.0 };
            let weight = weight * Bm25::idf(frequency, count) / Bm25::idf(1.0, count);
            for (at, tf) in holders {
                let score = scores.entry(at).or_default();
                *score = score.max(weight * Bm25::saturate(tf, Bm25::USUAL.k1));
            }
        }
        scores
    }
}

fn postings(words: &[QueryWord], texts: &[(&TermCounts, Option<&TermCounts>)]) -> Postings {
    let wanted = words.iter().flat_map(QueryWord::forms).flat_map(|(terms, _)| terms);
    let mut postings = Postings::from_iter(wanted.map(|&term| (term, Vec::new())));
    let lengths = || texts.iter().filter_map(|(_, body)| Some((*body)?.total as f32));
    let mean = (lengths().sum::<f32>() / lengths().count() as f32).max(1.0);
    for (at, &(label, body)) in texts.iter().enumerate() {
        let body = body.map(|body| (body, 1.0 / Bm25::USUAL.length_norm(body.total as f32, mean)));
        for (field, weight) in [(label, WEIGHTS.label)].into_iter().chain(body) {
            for (term, count) in &field.counts {
                let Some(list) = postings.get_mut(term) else { continue };
                match list.last_mut().filter(|(last, _)| *last == at) {
                    Some((_, tf)) => *tf += weight * *count as f32,
                    None => list.push((at, weight * *count as f32)),
                }
            }
        }
    }
    postings
}

/// The texts that hold all of a phrase's terms, each with the frequency of the rarest there.
fn holders(phrase: &[Term], postings: &Postings) -> Vec<(usize, f32)> {
    let least = |&(at, tf): &(usize, f32)| {
        let tf = phrase[1..].iter().try_fold(tf, |least, term| {
            let list = &postings[term];
            Some(least.min(list[list.binary_search_by_key(&at, |&(at, _)| at).ok()?].1))
        })?;
        Some((at, tf))
    };
    postings[&phrase[0]].iter().filter_map(least).collect()
}
