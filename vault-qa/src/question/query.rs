//! A question as the terms to look for.

use std::ops::Range;

use orienteer_search::retriever::Question;
use orienteer_search::words::{self, Kind};
use orienteer_search::{Language, Synonyms};

use super::wording::{self, Expects};
use crate::terms::{
    self, Fit, Hit, IN_LABEL, Literal, Probe, each_literal, each_visible_word, key, keys_of,
};

/// The terms of a question, and the probes that find them.
#[derive(Clone, Debug, Default)]
pub(crate) struct Query {
    pub(crate) terms: Vec<Term>,
    /// In the order of their terms, and for each term the strongest first.
    pub(crate) probes: Vec<Probe>,
    pub(crate) is_about_requirements: bool,
    /// Whether it names a version or a date, or asks what changed.
    pub(crate) is_about_changes: bool,
    pub(crate) is_yes_or_no: bool,
    pub(crate) expects: Expects,
    /// Each synonym of several words, with its term. Its probe finds only the first of them.
    phrases: Vec<(usize, Vec<String>)>,
}

#[derive(Clone, Debug)]
pub(crate) struct Term {
    /// As it was written.
    pub(crate) word: String,
    pub(crate) kind: Kind,
    /// Its worth before its idf is known.
    pub(crate) weight: f32,
    /// From the tags or context: it guides the ranking, but an answer need not hold it.
    pub(crate) is_hint: bool,
    is_framing: bool,
    /// A date or version, which an answer must hold.
    pub(crate) is_literal: bool,
    /// Written as code is, such as `GH_TOKEN`, `--dry-run` or `userId`. An answer must hold it too.
    pub(crate) is_identifier: bool,
    /// The term just before it in the question, and how many bytes earlier that starts.
    pub(crate) follows: Option<(usize, u32)>,
}

impl Term {
    /// Whether it is of the question itself, and more than a way of asking.
    pub(crate) fn is_topic(&self) -> bool {
        !self.is_hint && !self.is_framing
    }
}

/// The work of a question is bounded, however long it is.
const MAX_TERMS: usize = 128;

const TAG: f32 = 0.4;
const CONTEXT: f32 = 0.2;
const FRAMING: f32 = 0.4;
/// An identifier counts once as a whole and once in each part.
const COMPOUND: f32 = 0.35;
/// Such a part, or a character or pair of text without spaces.
const PIECE: f32 = 0.45;

/// The numbers of a date or version only lead to the pages that are nearest to it.
const IN_LITERAL: f32 = 0.1;

/// A team's synonym, a corrected spelling, or another ending.
const SAME_WORD: f32 = 0.9;
/// A common synonym, or a word with the same root.
const RELATED_WORD: f32 = 0.7;
const ROOT_CHARS: usize = 5;

impl Query {
    pub(crate) fn new(question: &Question, synonyms: &Synonyms) -> Self {
        let mut query = Self::default();
        query.add(question.text(), None, synonyms);
        query.add(&question.tags().join(" "), Some(TAG), synonyms);
        query.add(question.context(), Some(CONTEXT), synonyms);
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
                _ => term.is_framing,
            };
            if !repeats {
                words.push(&term.word);
            }
        }
        words
    }

    /// Lets a term be found by the key of the word that was meant.
    pub(crate) fn add_correction(&mut self, term: usize, key: &str) {
        let at = self.probes.partition_point(|probe| probe.term <= term);
        self.probes.insert(at, Probe::new(key, Fit::Whole, term, SAME_WORD));
    }

    /// Whether a hit is more than the first word of a synonym whose other words do not follow.
    pub(crate) fn is_whole_at(&self, hit: &Hit, body: &str, label: &str) -> bool {
        let probe = &self.probes[hit.probe as usize];
        let mut phrases = (self.phrases.iter())
            .filter(|(term, keys)| {
                *term == probe.term && keys[0] == probe.text && probe.strength < 1.0
            })
            .peekable();
        phrases.peek().is_none()
            || phrases.any(|(_, keys)| match body.get(hit.at as usize..) {
                Some(rest) if hit.at != IN_LABEL => {
                    keys_of(&rest[..rest.floor_char_boundary(40 * keys.len())]).starts_with(keys)
                }
                _ => keys_of(label).windows(keys.len()).any(|window| window == keys),
            })
    }

    fn add(&mut self, text: &str, hint: Option<f32>, synonyms: &Synonyms) {
        let text = Language::without_unspaced_grammar(text);
        let mut found = Vec::new();
        each_visible_word(&text, |word, at| {
            found.push((word.text.to_owned(), word.kind, at..at + word.range.len()));
        });
        let folded: Vec<&str> = found.iter().map(|(word, ..)| word.as_str()).collect();
        let language = Language::of(folded.iter().copied());
        self.is_about_requirements |= folded.iter().any(|w| wording::is_about_requirements(w));
        if hint.is_none() {
            self.expects = Expects::of(&folded);
            self.is_yes_or_no = folded.first().is_some_and(|word| wording::opens_yes_or_no(word));
            self.is_about_changes = wording::is_about_changes(&folded);
        }
        let mut literals = Vec::new();
        each_literal(&text, |literal, range| {
            self.add_literal(&literal, &text[range.clone()], hint);
            self.is_about_changes = true;
            literals.push(range);
        });

        let keyed: Vec<_> = (found.iter())
            .filter(|(word, ..)| !language.is_grammar(word))
            .filter_map(|found| {
                let acronym = acronym(&text[found.2.clone()]);
                Some((
                    key(acronym.map(|acronym| &found.0[..acronym.len()]).unwrap_or(&found.0))?,
                    found,
                ))
            })
            .collect();
        // Synonyms know an identifier by its parts.
        let parts = keyed.iter().filter(|(_, (_, kind, _))| *kind != Kind::Compound);
        let parts: Vec<&str> = parts.map(|(key, _)| &**key).collect();
        let (mut previous, mut part) = (None, 0);
        for (key, (word, kind, range)) in &keyed {
            let term = self.term_of(key).unwrap_or(self.terms.len());
            if term == MAX_TERMS {
                return;
            }
            let in_literal =
                literals.iter().any(|at| at.start <= range.start && range.end <= at.end);
            let hint = in_literal.then_some(IN_LITERAL).or(hint);
            let in_sequence = matches!(kind, Kind::Plain | Kind::Part | Kind::Pair);
            if term == self.terms.len() {
                self.add_probe(key, Fit::Whole, 1.0);
                let plural =
                    acronym(&text[range.clone()]).map(|acronym| acronym.to_lowercase() + "s");
                if let Some(plural) =
                    plural.as_deref().and_then(terms::key).filter(|plural| plural != key)
                {
                    self.add_probe(&plural, Fit::Whole, SAME_WORD);
                }
                if *kind != Kind::Compound {
                    synonyms.of(&parts, part).for_each(|keys| self.add_synonym(keys, SAME_WORD));
                    Synonyms::common()
                        .of(&parts, part)
                        .for_each(|keys| self.add_synonym(keys, RELATED_WORD));
                }
                self.add_kin(word, key, *kind, language);
                self.terms.push(Term {
                    word: text[range.clone()].to_owned(),
                    kind: *kind,
                    weight: weight(word, *kind) * hint.unwrap_or(1.0),
                    is_hint: hint.is_some(),
                    is_framing: wording::is_framing(word),
                    is_literal: false,
                    is_identifier: hint.is_none() && is_identifier(&text, range, *kind),
                    follows: previous
                        .filter(|_| in_sequence && hint.is_none())
                        .map(|(term, at)| (term, range.start.saturating_sub(at) as u32)),
                });
            }
            part += usize::from(*kind != Kind::Compound);
            if in_sequence {
                previous = Some((term, range.start));
            }
        }
    }

    fn term_of(&self, key: &str) -> Option<usize> {
        let own = self.probes.iter().find(|probe| probe.strength == 1.0 && probe.text == key);
        own.map(|probe| probe.term)
    }

    /// Adds a probe to the term that is about to be added.
    fn add_probe(&mut self, text: &str, fit: Fit, strength: f32) {
        self.probes.push(Probe::new(text, fit, self.terms.len(), strength));
    }

    fn add_literal(&mut self, literal: &Literal, written: &str, hint: Option<f32>) {
        let key = literal.key();
        if self.term_of(&key).is_some() || self.terms.len() == MAX_TERMS {
            return;
        }
        match *literal {
            Literal::Date { year: 0, .. } => self.add_probe(&key, Fit::Start, 1.0),
            Literal::Date { month, day: day @ 1.., .. } => {
                self.add_probe(&key, Fit::Whole, 1.0);
                // A page may leave the year unsaid.
                self.add_probe(
                    &Literal::Date { year: 0, month, day }.key(),
                    Fit::Whole,
                    RELATED_WORD,
                );
            }
            _ => self.add_probe(&key, Fit::Whole, 1.0),
        }
        self.terms.push(Term {
            word: written.to_owned(),
            kind: Kind::Plain,
            weight: hint.unwrap_or(1.0),
            is_hint: hint.is_some(),
            is_framing: false,
            is_literal: hint.is_none(),
            is_identifier: false,
            follows: None,
        });
    }

    fn add_synonym(&mut self, keys: &[String], strength: f32) {
        if keys.len() > 1 {
            self.phrases.push((self.terms.len(), keys.to_vec()));
        }
        let mut own = self.probes.iter().rev().take_while(|probe| probe.term == self.terms.len());
        if !own.any(|probe| probe.text == keys[0]) {
            self.add_probe(&keys[0], Fit::Whole, strength);
        }
    }

    /// Adds probes for the words that share a start or a root with this one.
    fn add_kin(&mut self, word: &str, word_key: &str, kind: Kind, language: Language) {
        let mut add = |text: &str, fit, strength| self.add_probe(text, fit, strength);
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
            add(first((chars - 2).max(root.min(chars - 1)).max(4)), Fit::Start, SAME_WORD);
        }
        if chars >= root {
            add(first(root), Fit::Inside, RELATED_WORD);
        }
        if chars >= root + 3 {
            add(&word_key[starts[chars - root - 1]..starts[chars - 1]], Fit::Inside, RELATED_WORD);
        }
    }
}

/// `GPU`, of `GPU` or `GPUs`. The stemmer takes such a plural for a word of its own.
fn acronym(written: &str) -> Option<&str> {
    let letters = written.strip_suffix('s').unwrap_or(written);
    (letters.len() >= 2 && letters.bytes().all(|byte| byte.is_ascii_uppercase())).then_some(letters)
}

/// A hyphen or a capital in a word of prose, as in `read-only` or `GitHub`, does not make one.
fn is_identifier(text: &str, range: &Range<usize>, kind: Kind) -> bool {
    let (before, word, after) = (&text[..range.start], &text[range.clone()], &text[range.end..]);
    let is_marked = before.ends_with("--") || before.ends_with('`') || after.starts_with("()");
    let is_camel_case =
        word.len() > 6 && word.starts_with(char::is_lowercase) && word.contains(char::is_uppercase);
    let is_dotted = word.rsplit_once('.').is_some_and(|(_, last)| last.len() > 4);
    match kind {
        Kind::Compound => is_marked || word.contains('_') || is_camel_case || is_dotted,
        kind => kind == Kind::Plain && is_marked,
    }
}

fn weight(word: &str, kind: Kind) -> f32 {
    match kind {
        Kind::Compound => COMPOUND,
        Kind::Part | Kind::Character | Kind::Pair => PIECE,
        _ if wording::is_framing(word) => FRAMING,
        _ => 1.0,
    }
}
