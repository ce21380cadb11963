//! The best passages for a text, with no judge.

use std::fmt;

use globset::{GlobBuilder, GlobSetBuilder};
use plaintext::Warning;
use serde::Serialize;

use super::units;
use crate::inquiry::unsearched;
use crate::ranking::weights::MODELS;
use crate::ranking::{Lead, Ranking, Shortlist};
use crate::{Correction, Error, Passage, Question, Result, Stage, Vault};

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
    warnings: Vec<Warning>,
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
}

/// What each further passage of a page is worth, so that one page does not fill the list.
const REPEAT: f32 = 0.4;

// A page bears on a text if it scores this well against the best page, and one sentence covers
// either this share of the text or, of a long text, as much as this many rare words tell.
const LEAST_SCORE: f32 = 0.4;
const LEAST_SHARE: f32 = 0.3;
const LEAST_INFORMATION: f32 = 1.0;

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
        let (store, mut warnings) = (self.store(), unsearched::skipped(self.store()));
        store.check(&question)?;
        let only = path.as_deref().map(|glob| matching(glob, self.paths())).transpose()?;
        if let Some(glob) = path.filter(|_| only.iter().flatten().all(|is_in| !is_in)) {
            warnings.push(Warning::new("no-such-path", glob, "no page in scope matches this"));
        }
        let shortlist = Shortlist::for_results(limit, only);
        let Ranking { query, stats, leads, corrections, ranked_by, coverage, .. } =
            Ranking::new(store, &question, &shortlist, &MODELS, &mut warnings)?;

        let mut results = Vec::new();
        for lead in leads.iter().take(limit) {
            let mut weight = lead.score;
            for passage in units::of(lead, &query, &stats).take(limit) {
                results.push(SearchResult { score: weight * passage.score, passage });
                weight *= REPEAT;
            }
        }
        results.sort_by(|a, b| b.score.total_cmp(&a.score));
        results.truncate(limit);
        Ok(SearchResults { results, corrections, ranked_by, coverage, warnings })
    }

    /// The best passage of each of at most `limit` pages that bear on a text, such as a task's title.
    ///
    /// Nobody asked for these, so unlike [`search`](Self::search) it leaves out pages that share
    /// only a stray word with the text. The bridge and the hot page mention the work in hand as a
    /// matter of course, so they come last unless the text has a question mark.
    ///
    /// # Errors
    ///
    /// Those of [`ask`](Self::ask).
    pub fn passages_about(&self, text: impl Into<Question>, limit: usize) -> Result<SearchResults> {
        let (question, store, mut warnings) =
            (text.into(), self.store(), unsearched::skipped(self.store()));
        store.check(&question)?;
        let Ranking { query, stats, mut leads, corrections, ranked_by, coverage, .. } =
            Ranking::new(store, &question, &Shortlist::FOR_ANSWER, &MODELS, &mut warnings)?;
        leads.retain(|lead| {
            lead.score >= LEAST_SCORE
                && lead.features.signpost == 0.0
                && (lead.best >= LEAST_SHARE || lead.best * stats.information >= LEAST_INFORMATION)
        });
        if !question.text().contains(['?', '？']) {
            leads.sort_by_key(|lead| matches!(lead.page.stage(), Stage::Bridge | Stage::Hot));
        }
        let best = |lead: &Lead| {
            Some(SearchResult {
                passage: units::of(lead, &query, &stats).next()?,
                score: lead.score,
            })
        };
        let results = leads.iter().filter_map(best).take(limit).collect();
        Ok(SearchResults { results, corrections, ranked_by, coverage, warnings })
    }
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
