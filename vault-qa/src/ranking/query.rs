//! A question as the terms to look for.

use plaintext::words::{self, Kind};

use super::language::{self, Language};
use crate::Question;
use crate::terms::{Fit, Probe, each_visible_word, key};

/// The terms of a question, and the probes that find them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Query {
    pub(crate) terms: Vec<Term>,
    /// In the order of their terms, and for each term the strongest first.
    pub(crate) probes: Vec<Probe>,
    pub(crate) is_about_requirements: bool,
    pub(crate) asks_for_number: bool,
    pub(crate) asks_for_amount: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Term {
    /// As it was written.
    pub(crate) word: String,
    pub(crate) kind: Kind,
    /// Its worth before its rarity is known.
    pub(crate) weight: f32,
    /// From the tags or context: it guides the ranking, but an answer need not hold it.
    pub(crate) is_hint: bool,
    /// The term just before it in the question, and how many bytes earlier that starts.
    pub(crate) follows: Option<(usize, u32)>,
}

/// The work of a question is bounded, however long it is.
const MAX_TERMS: usize = 128;

const TAG: f32 = 0.4;
const CONTEXT: f32 = 0.2;
const FRAMING: f32 = 0.4;
/// An identifier counts once as a whole and once in each part.
const COMPOUND: f32 = 0.35;
const PART: f32 = 0.45;
const CHARACTER: f32 = 0.5;
const PAIR: f32 = 0.5;

const SYNONYM: f32 = 0.7;
const SAME_START: f32 = 0.85;
const SAME_ROOT: f32 = 0.6;
const ROOT_CHARS: usize = 5;

impl Query {
    pub(crate) fn new(question: &Question) -> Self {
        let mut query = Self::default();
        query.add(question.text(), None);
        query.add(&question.tags().join(" "), Some(TAG));
        query.add(question.context(), Some(CONTEXT));
        query
    }

    /// The question's own words for the terms that `keep` accepts, less those that only repeat others.
    pub(crate) fn words(&self, keep: impl Fn(usize) -> bool) -> Vec<&str> {
        let mut words: Vec<&str> = Vec::new();
        for (_, term) in
            self.terms.iter().enumerate().filter(|(at, term)| !term.is_hint && keep(*at))
        {
            let repeats = match term.kind {
                Kind::Character => true,
                Kind::Part => words.last().is_some_and(|whole| whole.contains(&term.word)),
                Kind::Pair => {
                    words.last().is_some_and(|last| term.word.starts_with(|c| last.ends_with(c)))
                }
                _ => term.weight == FRAMING,
            };
            if !repeats {
                words.push(&term.word);
            }
        }
        words
    }

    fn add(&mut self, text: &str, hint: Option<f32>) {
        let text = language::without_unspaced_grammar(text);
        let mut found = Vec::new();
        each_visible_word(&text, |word, at| {
            found.push((word.text.to_owned(), word.kind, at..at + word.range.len()));
        });
        let folded: Vec<&str> = found.iter().map(|(word, ..)| word.as_str()).collect();
        let language = Language::of(folded.iter().copied());
        self.is_about_requirements |= folded.iter().any(|w| language::is_about_requirements(w));
        self.asks_for_number |= hint.is_none() && language::asks_for_number(&folded);
        self.asks_for_amount |= hint.is_none() && language::asks_for_amount(&folded);

        let mut previous = None;
        for (word, kind, range) in &found {
            let Some(key) = key(word).filter(|_| !language.is_grammar(word)) else { continue };
            let known = self.probes.iter().find(|probe| probe.strength == 1.0 && probe.text == key);
            let term = known.map_or(self.terms.len(), |probe| probe.term);
            if term == MAX_TERMS {
                return;
            }
            let in_sequence = matches!(kind, Kind::Plain | Kind::Part | Kind::Pair);
            if known.is_none() {
                self.add_probes(word, &key, *kind, language);
                self.terms.push(Term {
                    word: text[range.clone()].to_owned(),
                    kind: *kind,
                    weight: weight(word, *kind) * hint.unwrap_or(1.0),
                    is_hint: hint.is_some(),
                    follows: previous
                        .filter(|_| in_sequence && hint.is_none())
                        .map(|(term, at)| (term, range.start.saturating_sub(at) as u32)),
                });
            }
            if in_sequence {
                previous = Some((term, range.start));
            }
        }
    }

    fn add_probes(&mut self, word: &str, word_key: &str, kind: Kind, language: Language) {
        let term = self.terms.len();
        let mut add = |text: &str, fit, strength| {
            self.probes.push(Probe { text: text.to_owned(), fit, term, strength });
        };
        add(word_key, Fit::Whole, 1.0);
        for synonym in language::synonyms(word).filter_map(key) {
            add(&synonym, Fit::Whole, SYNONYM);
        }
        if kind != Kind::Plain || word_key.chars().any(|c| c.is_ascii() && !c.is_ascii_alphabetic())
        {
            return;
        }
        let starts: Vec<usize> = word_key.char_indices().map(|(at, _)| at).collect();
        let first =
            |chars: usize| &word_key[..starts.get(chars).copied().unwrap_or(word_key.len())];
        let (chars, root) = (starts.len(), ROOT_CHARS);
        if language == Language::English && word.is_ascii() {
            return;
        }
        // Other languages inflect and compound more than a stemmer chosen by script can undo.
        if chars >= 4 && !word.chars().any(words::is_unspaced) {
            add(first((chars - 2).max(root.min(chars - 1)).max(4)), Fit::Start, SAME_START);
        }
        if chars >= root {
            add(first(root), Fit::Inside, SAME_ROOT);
        }
        if chars >= root + 3 {
            add(&word_key[starts[chars - root - 1]..starts[chars - 1]], Fit::Inside, SAME_ROOT);
        }
    }
}

fn weight(word: &str, kind: Kind) -> f32 {
    match kind {
        Kind::Compound => COMPOUND,
        Kind::Part => PART,
        Kind::Character => CHARACTER,
        Kind::Pair => PAIR,
        _ if language::is_framing(word) => FRAMING,
        _ => 1.0,
    }
}
