//! Words and phrases that mean the same.

use std::sync::LazyLock;

use crate::Analyzer;

/// Groups of words and phrases, in which each may stand for any other.
///
/// ```
/// use orienteer_search::Synonyms;
///
/// let synonyms = Synonyms::from_iter([["PR", "pull request"]]);
/// assert!(synonyms.of(&["open", "pr"], 1).eq([["pull", "request"]]));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Synonyms(Vec<Group>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Group {
    written: Vec<String>,
    /// The prose terms of each phrase that has any.
    phrases: Vec<Vec<String>>,
}

impl Synonyms {
    /// A few abbreviations and twins from technical writing, close enough to answer a question by.
    pub fn common() -> &'static Self {
        static COMMON: LazyLock<Synonyms> = LazyLock::new(|| parse(include_str!("common.txt")));
        &COMMON
    }

    /// Looser groups from software work, such as `slow` and `latency`: they show a shared subject.
    pub fn related() -> &'static Self {
        static RELATED: LazyLock<Synonyms> = LazyLock::new(|| parse(include_str!("related.txt")));
        &RELATED
    }

    /// Adds a group.
    pub fn add(&mut self, group: impl IntoIterator<Item: AsRef<str>>) {
        let written = Vec::from_iter(group.into_iter().map(|phrase| phrase.as_ref().to_owned()));
        let phrases = written.iter().map(|phrase| Analyzer::Prose.phrase(phrase));
        let phrases = phrases.filter(|terms| !terms.is_empty()).collect();
        self.0.push(Group { written, phrases });
    }

    /// Each group as it was written.
    pub fn groups(&self) -> impl Iterator<Item = &[String]> {
        self.0.iter().map(|group| &group.written[..])
    }

    /// The other ways to say each phrase of `terms` that includes the term at `at`.
    ///
    /// Both are in the form that [`Analyzer::Prose`] gives a [`phrase`](Analyzer::phrase).
    pub fn of<'a>(&'a self, terms: &'a [&'a str], at: usize) -> impl Iterator<Item = &'a [String]> {
        let is_said = move |phrase: &Vec<String>| {
            let mut starts = (at + 1).saturating_sub(phrase.len())..=at;
            starts.any(|start| {
                terms.get(start..start + phrase.len()).is_some_and(|said| phrase == said)
            })
        };
        let groups = self.0.iter().filter(move |group| group.phrases.iter().any(is_said));
        let phrases = groups.flat_map(|group| &group.phrases);
        phrases.filter(move |phrase| !is_said(phrase)).map(Vec::as_slice)
    }
}

impl<G: IntoIterator<Item: AsRef<str>>> FromIterator<G> for Synonyms {
    fn from_iter<I: IntoIterator<Item = G>>(groups: I) -> Self {
        let mut synonyms = Self::default();
        groups.into_iter().for_each(|group| synonyms.add(group));
        synonyms
    }
}

/// One group a line. Hyphens join the words of a phrase.
fn parse(file: &str) -> Synonyms {
    file.lines().map(|line| line.split(' ')).collect()
}
