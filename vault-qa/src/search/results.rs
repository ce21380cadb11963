//! The best passages for a text, with no judge.

use std::collections::BTreeSet;
use std::fmt;

use globset::{GlobBuilder, GlobSetBuilder};
use plaintext::Warning;
use serde::Serialize;

use crate::inquiry::{passages, spans, unsearched};
use crate::pages::Form;
use crate::question::Query;
use crate::ranking::weights::WEIGHTS;
use crate::ranking::{Lead, Ranking, Shortlist, TermStats};
use crate::{Correction, Error, Passage, Question, Result, Vault};

/// What to search for, and where. A string converts into one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Search {
    question: Question,
    limit: usize,
    path: Option<String>,
}

/// The result of [`Vault::search`].
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SearchResults {
    /// Best first.
    pub results: Vec<SearchResult>,
    /// The words that were taken for misspellings.
    pub corrections: Vec<Correction>,
    /// As [`Answer::ranked_by`](crate::Answer::ranked_by).
    pub ranked_by: Vec<String>,
    /// As [`Answer::coverage`](crate::Answer::coverage).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub coverage: Option<f32>,
    #[serde(skip)]
    pub(super) warnings: Vec<Warning>,
}

/// A passage that a search found.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct SearchResult {
    /// Its file, lines, heading and text.
    #[serde(flatten)]
    pub passage: Passage,
    /// How it compares with the best result, which has 1.
    #[serde(serialize_with = "crate::inquiry::to_thousandths")]
    pub score: f32,
    /// From [`Vault::passages_about`]: how likely its page is to bear on the task at all, from 0 to 1.
    #[serde(skip)]
    pub probability: Option<f32>,
}

/// What each further passage of a page is worth, so that one page does not fill the list.
const REPEAT: f32 = 0.4;

impl Search {
    /// A search of all pages, for ten results.
    pub fn new(text: impl Into<Question>) -> Self {
        Self { question: text.into(), limit: 10, path: None }
    }

    /// Sets the most results.
    #[must_use]
    pub fn limit(mut self, limit: usize) -> Self {
        self.limit = limit;
        self
    }

    /// Searches only the pages that a glob matches, or that are in a folder that it matches.
    /// As in `.gitignore`, one without a `/` matches at any depth.
    #[must_use]
    pub fn path(mut self, glob: impl Into<String>) -> Self {
        self.path = Some(glob.into());
        self
    }
}

impl<T: Into<Question>> From<T> for Search {
    fn from(text: T) -> Self {
        Self::new(text)
    }
}

impl Vault {
    /// Ranks pages as [`ask`](Self::ask) does, and gives their best passages. It judges nothing
    /// and has no budget.
    ///
    /// ```
    /// use vault_qa::{Memory, Options, Search, Vault};
    ///
    /// let files = Memory::new().with("docs/kiln.md", "# Kiln\n\nIt cools for 14 hours.");
    /// let vault = Vault::load(files, &Options::new())?;
    /// let found = vault.search(Search::new("cooling").path("docs/**").limit(3))?;
    /// assert_eq!(found.results[0].passage.lines, [3, 3]);
    /// # Ok::<(), vault_qa::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::EmptyQuestion`], [`Error::BadGlob`], or [`Error::File`] if a limit is passed.
    pub fn search(&self, search: impl Into<Search>) -> Result<SearchResults> {
        let Search { question, limit, path } = search.into();
        let store = &self.store_for(&question);
        let mut warnings = unsearched::skipped(store);
        store.check(&question)?;
        let only = path.as_deref().map(|glob| matching(glob, self.paths())).transpose()?;
        if let Some(glob) = path.filter(|_| only.iter().flatten().all(|is_in| !is_in)) {
            warnings.push(Warning::new("no-such-path", glob, "no page in scope matches this"));
        }
        let shortlist = Shortlist::for_results(limit, only);
        let Ranking { query, stats, leads, corrections, ranked_by, coverage } =
            Ranking::new(store, &question, &shortlist, &WEIGHTS.page, &mut warnings)?;

        let mut results = Vec::new();
        for lead in leads.iter().take(limit) {
            let mut weight = lead.score;
            for passage in passages_of(lead, &query, &stats, limit) {
                results.push(SearchResult {
                    score: weight * passage.score,
                    passage,
                    probability: None,
                });
                weight *= REPEAT;
            }
        }
        results.sort_by(|a, b| b.score.total_cmp(&a.score));
        results.truncate(limit);
        Ok(SearchResults { results, corrections, ranked_by, coverage, warnings })
    }
}

/// The best passages of a page, at most `limit` and one to a section. The best has a score of 1.
fn passages_of(lead: &Lead, query: &Query, stats: &TermStats, limit: usize) -> Vec<Passage> {
    const SPARE: usize = 5;
    let all = &lead.page.layout().sentences;
    let mut spans = spans::of(lead, query, stats, &WEIGHTS.quote, limit.saturating_add(SPARE));
    let mut sections = BTreeSet::new();
    spans.retain(|span| {
        sections.insert(all[..span.anchor].iter().rposition(|it| it.form == Form::Heading))
    });
    spans.iter().filter_map(|span| passages::main_one(&lead.page, span)).take(limit).collect()
}

/// For each of `paths`, whether `glob` matches it.
fn matching(glob: &str, paths: &[String]) -> Result<Vec<bool>> {
    let bad = |error: globset::Error| Error::BadGlob {
        glob: glob.to_owned(),
        cause: error.kind().to_string(),
    };
    let bare = glob.trim().trim_start_matches("./").trim_matches('/');
    if paths.iter().any(|path| path == bare) || matches!(bare, "" | ".") {
        return Ok(paths.iter().map(|path| path == bare || matches!(bare, "" | ".")).collect());
    }
    let depth = if glob.trim_end_matches('/').contains('/') { "" } else { "**/" };
    let mut set = GlobSetBuilder::new();
    for pattern in [format!("{depth}{bare}"), format!("{depth}{bare}/**")] {
        set.add(GlobBuilder::new(&pattern).literal_separator(true).build().map_err(bad)?);
    }
    let set = set.build().map_err(bad)?;
    Ok(paths.iter().map(|path| set.is_match(path)).collect())
}

impl SearchResults {
    /// The pages that could not be searched, and trouble with those that were opened.
    /// See also [`Vault::warnings`].
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}

impl fmt::Display for SearchResults {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts: Vec<_> = self.corrections.iter().map(ToString::to_string).collect();
        parts.extend(crate::inquiry::partial_coverage(self.coverage));
        parts.extend(self.results.iter().map(|result| result.passage.to_string()));
        if self.results.is_empty() {
            parts.push("No results.".to_owned());
        }
        f.write_str(&parts.join("\n\n"))
    }
}
