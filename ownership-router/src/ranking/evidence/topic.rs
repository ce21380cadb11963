//! The features that tell whether a text is about the workspace at all.

use code_search::Evidence;
use foldhash::{HashMap, HashSet};
use orienteer_search::words::Kind;

use super::corpus::{Corpus, Posting};
use super::query::{Class, Term};
use super::terms::MENTION;
use super::weights::Topic;

/// The mentions in its profiles, and the files, at which a workspace counts as half of a large one.
const HALF_DOCUMENTED: f32 = 3000.0;
const HALF_INDEXED: f32 = 300.0;

/// How many of a text's words the workspace knows, and how well.
#[derive(Default)]
struct Counts {
    known: f32,
    defined: f32,
    in_source: f32,
    foreign: f32,
    framing: f32,
    all: f32,
}

pub(super) fn features(
    corpus: &Corpus,
    terms: &[Term],
    postings: &[Vec<Posting>],
    found: Option<&Evidence>,
) -> Topic {
    let documented = corpus.total_size / (corpus.total_size + HALF_DOCUMENTED);
    let files = found.map_or(0, |found| found.files.len()) as f32;
    let indexed = files / (files + HALF_INDEXED);
    // A large corpus holds most words once by chance, so it needs more mentions to know one.
    let to_know = (4.0 * documented).max(corpus.total_size / 20_000.0).max(1.0) * MENTION as f32;
    let pairs = || terms.iter().zip(postings);
    let translated: HashSet<&str> = pairs()
        .filter(|pair| !pair.1.is_empty())
        .filter_map(|pair| pair.0.via.as_deref())
        .collect();
    let in_source: HashMap<&str, _> =
        found.iter().flat_map(|found| &found.terms).map(|term| (&*term.word, term)).collect();
    let count = |only_title: bool| {
        let mut counts = Counts::default();
        let is_said = |term: &Term| term.via.is_none() && term.kind != Kind::Character;
        for (term, postings) in
            pairs().filter(|(term, _)| is_said(term) && (term.is_in_title || !only_title))
        {
            let is_theme = || postings.iter().any(|posting| corpus.saturation(posting, true) > 0.5);
            let source = in_source.get(&*term.word).filter(|term| !term.postings.is_empty());
            // Hiragana writes endings and particles, so an unknown pair with it names no subject.
            let is_grammar = term.word.chars().any(|it| ('ぁ'..='ゖ').contains(&it));
            if is_grammar && postings.is_empty() && source.is_none() {
                continue;
            }
            // Most pairs of characters straddle two words.
            let share = if term.kind == Kind::Pair { 0.3 } else { 1.0 };
            counts.all += share;
            match term.class {
                Class::Framing => counts.framing += 1.0,
                Class::Everyday => counts.known += 0.5 * f32::from(is_theme()),
                Class::Topical
                    if corpus.is_declared(&term.stem) || translated.contains(&*term.word) =>
                {
                    counts.known += 1.0
                }
                // Its parts count.
                Class::Topical if postings.is_empty() && term.kind == Kind::Compound => {}
                Class::Topical if postings.is_empty() && source.is_none() => {
                    counts.foreign += share
                }
                Class::Topical => {
                    let weight: f32 =
                        postings.iter().map(|found| found.profile + found.tickets).sum();
                    counts.known += (weight / to_know).min(1.0);
                }
            }
            if let Some(source) = source.filter(|_| term.class == Class::Topical) {
                counts.defined += f32::from(source.is_in_symbols);
                counts.in_source += 1.0;
            }
        }
        counts
    };
    let (title, text) = (count(true), count(false));
    // A long text is not sure by its length alone.
    let [per_title, per_text] = [&title, &text].map(|counts| 1.0 / counts.all.max(1.0).sqrt());
    Topic {
        known: text.known * per_text,
        known_in_title: title.known * per_title,
        defined: text.defined * per_text,
        in_source: text.in_source * per_text,
        in_source_if_large: text.in_source * per_text * indexed,
        foreign: text.foreign * per_text,
        framing: text.framing.min(text.known + text.defined) * per_text,
        is_pointed_at: found.is_some_and(|found| found.has_exact_match).into(),
        indexed,
        bias: 1.0,
        ..Topic::ZERO
    }
}
