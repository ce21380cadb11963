//! A question as both models see it, and what kind of answer it asks for.

use foldhash::HashSet;
use orienteer_search::words;

use crate::registry::tokens::{Phrases, Tokens, is_stop_word};
use crate::{QuestionKind, Synonyms, Verdict};

/// The synonym tables, ready to search. Each value is an added term.
pub(crate) type Expansions = Phrases<Box<str>>;

pub(crate) struct Question<'a> {
    pub(crate) text: &'a str,
    pub(crate) words: Tokens,
    pub(crate) names: Tokens,
    /// What the tables add, less what the question says already.
    pub(crate) added: Vec<Added<'a>>,
}

pub(crate) struct Added<'a> {
    pub(crate) term: &'a str,
    /// The word or phrase that added it.
    pub(crate) by: String,
}

pub(crate) fn expansions(synonyms: &Synonyms) -> Expansions {
    let mut table = Expansions::default();
    for (term, adds) in synonyms.iter() {
        let adds = adds.iter().map(|added| Tokens::words(added)).filter(|added| added.len() > 0);
        table.entry(&Tokens::words(term)).extend(adds.map(|added| added.as_str().into()));
    }
    table
}

impl<'a> Question<'a> {
    pub(crate) fn new(text: &'a str, expansions: &'a Expansions) -> Self {
        let words = Tokens::words(text);
        let mut seen: HashSet<&str> = words.iter().collect();
        let mut expanded = HashSet::default();
        let mut added = Vec::new();
        expansions.find(&words, |_, by, terms| {
            if expanded.insert(by) && (!is_stop_word(by) || has_in_capitals(text, by)) {
                let new = terms.iter().filter(|term| seen.insert(term));
                added.extend(new.map(|term| Added { term, by: by.to_owned() }));
            }
        });
        Self { text, words, names: Tokens::names(text), added }
    }

    /// The kind of question, given how many repos it names and how the scoring came out.
    pub(crate) fn kind(&self, repos_named: usize, verdict: Verdict) -> QuestionKind {
        if self.spans_repos() {
            QuestionKind::CrossRepo
        } else if self.asks_for_a_repo() {
            QuestionKind::WhichRepo
        } else if repos_named > 1 {
            QuestionKind::CrossRepo
        } else if repos_named == 1 || verdict == Verdict::Owner {
            QuestionKind::SingleRepo
        } else {
            QuestionKind::WhichRepo
        }
    }

    pub(crate) fn asks_for_consumers(&self) -> bool {
        let starts = |word: &str, stems: &[&str]| stems.iter().any(|stem| word.starts_with(stem));
        let has = |stems| self.words.iter().any(|word| starts(word, stems));
        has(&["consum", "subscri", "listen", "receiv", "react"]) && !has(&["emit", "publish"])
    }

    /// Whether it asks for what only reading the code can tell: impact or failure modes.
    pub(crate) fn is_deep(&self) -> bool {
        self.asks_about_impact() || self.words.get(0) == "why"
    }

    fn asks_about_impact(&self) -> bool {
        self.pairs().any(|pair| {
            matches!(
                pair,
                ("what" | "who" | "would" | "will" | "anything", "break" | "breaks")
                    | ("break" | "breaks" | "affected", "if")
                    | ("impact", "of")
                    | ("blast", "radius")
                    | ("is" | "are" | "be", "affected" | "impacted")
            )
        })
    }

    fn spans_repos(&self) -> bool {
        let several = |word| is_word_for_repo(word) && word.ends_with('s');
        let flows = || self.words.iter().any(|word| matches!(word, "flow" | "flows"));
        let joins = |(first, second)| match (first, second) {
            ("across" | "between" | "multiple" | "several", _) if several(second) => true,
            ("across", "the" | "all" | "our") | ("cross", "repo" | "service") => true,
            ("depend" | "depends", "on") => true,
            _ => false,
        };
        let travels = |word| matches!(word, "from" | "across" | "between" | "through");
        self.asks_about_impact()
            || self.pairs().any(joins)
            || self.words.as_str().contains("end to end")
            || (self.words.get(0) == "how" && flows() && self.words.iter().any(travels))
    }

    fn asks_for_a_repo(&self) -> bool {
        matches!(self.words.get(0), "where" | "who" | "whose")
            || self.pairs().any(|pair| match pair {
                ("which" | "what", second) if is_word_for_repo(second) => true,
                (
                    "which" | "what",
                    "team" | "teams" | "emits" | "consumes" | "handles" | "owns",
                ) => true,
                ("who", "owns" | "handles") | ("where", "is" | "are" | "does" | "do") => true,
                _ => false,
            })
    }

    fn pairs(&self) -> impl Iterator<Item = (&str, &str)> {
        self.words.iter().zip(self.words.iter().skip(1))
    }
}

fn is_word_for_repo(word: &str) -> bool {
    matches!(
        word.strip_suffix('s').unwrap_or(word),
        "repo"
            | "repository"
            | "repositorie"
            | "service"
            | "microservice"
            | "package"
            | "crate"
            | "component"
    )
}

/// Whether `text` has `word` written in capitals, in a text that is not all capitals.
fn has_in_capitals(text: &str, word: &str) -> bool {
    let (mut found, mut count) = (false, 0);
    words::each(text, |written| {
        found |= written.text == word && !text[written.range].contains(char::is_lowercase);
        count += 1;
    });
    found && (count < 3 || text.contains(char::is_lowercase))
}
