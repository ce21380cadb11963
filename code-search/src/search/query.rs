//! What is asked: the caller's request, and the terms of its text.

use foldhash::HashMap;
use ignore::gitignore::GitignoreBuilder;
use orienteer_search::everyday::{self, Class};
use orienteer_search::words::{self, Kind};
use orienteer_search::{Analyzer, Synonyms};

use crate::{Error, Report, Result};

/// Bounds the work for a pasted log.
const MOST_TERMS: usize = 1000;
/// After this much prose, or code, a word counts for half.
const HALF_BYTES: f32 = 600.0;
/// What a word counts for if it is only how a request is put, or may be in any text.
const FRAMING: f32 = 0.25;
const EVERYDAY: f32 = 0.6;
/// What a term counts for that the author did not write: a synonym, or two words as one.
const IMPLIED: f32 = 0.5;

/// A text to search for, with the limits of the search.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Query {
    pub(super) text: String,
    pub(super) limit: usize,
    patterns: Vec<String>,
}

impl Query {
    /// Up to ten results in each list, from the whole project.
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), limit: 10, patterns: Vec::new() }
    }

    /// Sets the most results in each list.
    #[must_use]
    pub fn limit(self, limit: usize) -> Self {
        Self { limit, ..self }
    }

    /// Searches only the paths that match this pattern or an earlier one. It is a line of a
    /// `.gitignore`, such as `src/`, `*.rs` or `!docs/`.
    #[must_use]
    pub fn path(mut self, pattern: impl Into<String>) -> Self {
        self.patterns.push(pattern.into());
        self
    }

    /// For each of `paths`, whether it may be a result.
    pub(super) fn allows(&self, paths: &[String]) -> Result<Vec<bool>> {
        if self.patterns.is_empty() {
            return Ok(vec![true; paths.len()]);
        }
        let bad = |pattern: &str, cause: ignore::Error| Error::BadPattern {
            pattern: pattern.to_owned(),
            cause: cause.to_string(),
        };
        let mut builder = GitignoreBuilder::new("");
        builder.allow_unclosed_class(false);
        for pattern in &self.patterns {
            let line = pattern.strip_prefix('.').filter(|rest| rest.starts_with('/'));
            let line = as_written(line.unwrap_or(pattern), paths);
            builder.add_line(None, &line).map_err(|cause| bad(pattern, cause))?;
        }
        let patterns = builder.build().map_err(|cause| bad(&self.patterns.join(" "), cause))?;
        let allows = |path: &String| match patterns.matched_path_or_any_parents(path, false) {
            ignore::Match::None => patterns.num_ignores() == 0,
            found => found.is_ignore(),
        };
        let allowed = Vec::from_iter(paths.iter().map(allows));
        match allowed.contains(&true) {
            true => Ok(allowed),
            false => Err(Error::NoMatch { patterns: self.patterns.join(" ") }),
        }
    }
}

/// A pattern that is the very path of a file or folder, such as `app/[id]`, has no wildcards.
fn as_written(pattern: &str, paths: &[String]) -> String {
    match pattern.trim_matches('/') {
        "" | "." => "*".to_owned(),
        name if paths.iter().any(|path| plaintext::path::is_within(path, name)) => {
            pattern.replace('[', "\\[").replace('{', "\\{").replace('}', "\\}")
        }
        _ => pattern.to_owned(),
    }
}

impl<T: AsRef<str>> From<T> for Query {
    fn from(text: T) -> Self {
        Self::new(text.as_ref())
    }
}

/// The parts of a report that are scored apart: all of it, its title, and what is not code.
pub(super) const WHOLE: usize = 0;
pub(super) const TITLE: usize = 1;
pub(super) const PROSE: usize = 2;
/// A number for each of those.
pub(super) type ByPart = [f32; 3];

#[derive(Debug)]
pub(super) struct Term {
    pub(super) stem: String,
    /// As it is written, folded.
    pub(super) word: String,
    /// From 0 to 1.
    pub(super) weight: f32,
    /// Whether the author wrote it, and it says what the report is about.
    pub(super) is_topical: bool,
    /// Whether the author did not write it.
    pub(super) is_implied: bool,
    /// How often each part has it.
    counts: ByPart,
}

/// The distinct terms of a report.
#[derive(Debug, Default)]
pub(super) struct Terms {
    pub(super) all: Vec<Term>,
    pub(super) by_stem: HashMap<String, usize>,
    /// From 0 for a whole issue to 1 for a title or a few words.
    pub(super) shortness: f32,
}

impl Term {
    /// What it counts for in each part. Saying a word again adds less and less.
    pub(super) fn weights(&self) -> ByPart {
        self.counts.map(|count| self.weight * 3.0 * count / (count + 2.0))
    }

    pub(super) fn is_in_title(&self) -> bool {
        self.counts[TITLE] > 0.0
    }
}

impl Terms {
    /// Each of `added` is a synonym, with the word of the report that it stands for.
    pub(super) fn new(report: &Report, synonyms: &Synonyms, added: &[(&str, &str)]) -> Self {
        let mut terms = Self::default();
        terms.add_text(report.title(), [1.0; 3], None);
        for is_prose in [true, false] {
            let mut before = 0;
            for (line, _) in report.lines().filter(|line| line.1 == is_prose) {
                // A report starts with its subject, and ends with versions and logs.
                let count = 1.0 / (1.0 + before as f32 / HALF_BYTES);
                terms.add_text(line, [count, 0.0, if is_prose { count } else { 0.0 }], None);
                before += line.len();
            }
        }
        // What is marked as code is a name, however common a word it is.
        for code in report.title().split('`').skip(1).step_by(2) {
            for at in Analyzer::Code.terms(code).iter().filter_map(|stem| terms.by_stem.get(stem)) {
                terms.all[*at].weight = 1.0;
            }
        }
        terms.shortness = (2.0 - terms.all.len() as f32 / 14.0).clamp(0.0, 1.0);

        let mut before = String::new();
        for word in report.title().split_whitespace().map(str::to_lowercase) {
            if word.chars().chain(before.chars()).all(|c| c.is_ascii_alphabetic())
                && !before.is_empty()
            {
                terms.add_text(&(before + &word), [1.0; 3], Some(IMPLIED));
            }
            before = word;
        }
        let said = |terms: &Self, phrase: &str| {
            let stems = Analyzer::Code.phrase(phrase);
            let counts = stems.iter().map(|stem| Some(terms.all[*terms.by_stem.get(stem)?].counts));
            counts.collect::<Option<Vec<_>>>()?.pop()
        };
        let groups = synonyms.groups().flat_map(|all| {
            all.iter().flat_map(move |by| all.iter().map(move |it| (&**it, &**by)))
        });
        let implied = groups
            .chain(added.iter().copied())
            .filter_map(|(it, by)| Some((it, said(&terms, by)?)));
        for (synonym, counts) in Vec::from_iter(implied) {
            terms.add_text(synonym, counts, Some(IMPLIED));
        }
        terms
    }

    fn add_text(&mut self, text: &str, counts: ByPart, implied: Option<f32>) {
        let mut add =
            |word: &str, kind, written: &str| self.add(word, kind, written, counts, implied);
        Analyzer::Code.each_code_word(text, |word, kind, range| add(word, kind, &text[range]));
        // `--dry-run` is `dry_run` in the source.
        Analyzer::Code.each_word(text, |word, kind, range| {
            if text[range.clone()].contains(['.', '-']) {
                add(word, kind, &text[range]);
            }
        });
    }

    fn add(&mut self, word: &str, kind: Kind, written: &str, counts: ByPart, implied: Option<f32>) {
        let stem = Analyzer::Code.stem(word);
        match self.by_stem.get(&*stem) {
            Some(&at) if implied.is_none() => {
                self.all[at].counts.iter_mut().zip(counts).for_each(|(sum, count)| *sum += count);
            }
            None if self.all.len() < MOST_TERMS => {
                let word = words::fold(written).into_owned();
                let weight = match everyday::class(&word, &stem) {
                    _ if kind == Kind::Character => FRAMING,
                    Class::Framing => FRAMING,
                    Class::Filler | Class::Everyday => EVERYDAY,
                    Class::Boilerplate | Class::Topical => 1.0,
                } * implied.unwrap_or(1.0);
                self.by_stem.insert(stem.to_string(), self.all.len());
                self.all.push(Term {
                    stem: stem.into_owned(),
                    word,
                    weight,
                    is_topical: weight == 1.0,
                    is_implied: implied.is_some(),
                    counts,
                });
            }
            _ => {}
        }
    }

    pub(super) fn stems(&self) -> Vec<&str> {
        self.all.iter().map(|term| &*term.stem).collect()
    }
}
