//! The pages that bear on a task, if any do.

use super::results::{SearchResult, SearchResults};
use crate::inquiry::spans::{self, Span};
use crate::inquiry::{passages, unsearched};
use crate::pages::files::Stage;
use crate::ranking::weights::{BearingFeatures, WEIGHTS, Weights, probability};
use crate::ranking::{Lead, Ranking, Shortlist};
use crate::{Question, Result, Vault};

/// A page that is less likely than this to bear on the task is left out.
const LEAST_PROBABILITY: f32 = 0.3;
/// A task on one long line has more words in any passage.
const MOST_WORDS: usize = 8;
/// How many of a page's sentences compete to stand for it.
const SPANS: usize = 4;

impl Vault {
    /// The best passage of each of at most `limit` pages that bear on a task, best first.
    ///
    /// Nobody asked for these, so unlike [`search`](Self::search) it leaves out every page whose
    /// [`probability`](SearchResult::probability) is below 0.3. For most tickets that is all of them.
    ///
    /// The first line of `text` is taken for its title, and the rest for context. The bridge and the hot
    /// page mention the work in hand as a matter of course, so they come last unless the title asks.
    ///
    /// # Errors
    ///
    /// Those of [`ask`](Self::ask).
    pub fn passages_about(&self, text: impl Into<Question>, limit: usize) -> Result<SearchResults> {
        let task = text.into();
        let (store, question) = (&self.store_for(&task), titled(&task));
        store.check(&question)?;
        let mut warnings = unsearched::skipped(store);
        let ranking =
            Ranking::new(store, &question, &Shortlist::FOR_ANSWER, &WEIGHTS.page, &mut warnings)?;
        let mut found = Vec::new();
        for (lead, span, features) in candidates(&ranking, &WEIGHTS) {
            let probability = probability(features.dot(&WEIGHTS.bearing));
            if let Some(passage) =
                passages::main_one(&lead.page, &span).filter(|_| probability >= LEAST_PROBABILITY)
            {
                let result =
                    SearchResult { passage, score: lead.score, probability: Some(probability) };
                found.push((matches!(lead.page.stage(), Stage::Bridge | Stage::Hot), result));
            }
        }
        if !question.text().contains(['?', '？']) {
            found.sort_by_key(|(is_log, _)| *is_log);
        }
        let results = found.into_iter().map(|(_, result)| result).take(limit).collect();
        let Ranking { corrections, ranked_by, coverage, .. } = ranking;
        Ok(SearchResults { results, corrections, ranked_by, coverage, warnings })
    }
}

/// A ticket's body is mostly its template, logs and code, which match the pages on how to report a bug.
pub(crate) fn titled(task: &Question) -> Question {
    let (title, body) = task.text().trim().split_once('\n').unwrap_or((task.text(), ""));
    let outside_comments =
        body.split("<!--").map(|it| it.split_once("-->").map_or(it, |(_, rest)| rest));
    let lines = outside_comments.flat_map(str::lines).filter(|line| !line.starts_with("- ["));
    let context = Vec::from_iter(lines.chain([task.context()])).join("\n");
    let question = Question::new(title).with_tags(task.tags()).with_context(context.trim());
    task.hits().iter().cloned().fold(question, Question::with_hits)
}

/// Each lead with its best span and their features.
pub(crate) fn candidates<'a>(
    ranking: &'a Ranking,
    weights: &'a Weights,
) -> impl Iterator<Item = (&'a Lead, Span, BearingFeatures)> {
    let Ranking { query, stats, leads, .. } = ranking;
    leads.iter().filter(|lead| lead.features.signpost == 0.0).filter_map(move |lead| {
        let span = spans::of(lead, query, stats, &weights.quote, SPANS).into_iter().next()?;
        let covered = query
            .terms
            .iter()
            .zip(&span.cover)
            .filter(|(it, cover)| it.is_topic() && **cover > 0.0);
        let features = BearingFeatures {
            bias: 1.0,
            rank: -leads
                .iter()
                .map(|other| other.odds_against(lead))
                .sum::<f32>()
                .min(f32::MAX)
                .ln(),
            title: lead.features.title,
            heading: span.features.heading,
            words: covered.count().min(MOST_WORDS) as f32,
            missing: stats.missing_share(query),
            dated: lead.features.dated,
            size: (lead.page.size() as f32).ln(),
        };
        Some((lead, span, features))
    })
}
