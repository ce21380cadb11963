//! One question's way through the chain. Only this module hands out text, so the budget is here.

mod answer;
mod chain;
mod extractive;
mod judge;
mod needs;
pub(crate) mod passages;
pub(crate) mod spans;
mod trail;
mod unit;
pub(crate) mod unsearched;

use std::sync::Arc;

use plaintext::Warning;

pub use answer::{Answer, Passage, Read, Status};
pub(crate) use answer::{partial_coverage, to_thousandths};
pub use extractive::Extractive;
pub(crate) use extractive::quotes;
use judge::Decision;
pub use judge::{Insight, Judge, Verdict};
use passages::Reading;

use crate::pages::files::INDEX;
use crate::question::Query;
use crate::ranking::weights::Weights;
use crate::ranking::{Lead, Margins, Ranking, Shortlist, TermStats};
use crate::store::PageStore;
use crate::{Budget, Correction, Error, Leads, Question, Result, Stage};
use chain::Chain;
use trail::Trail;

/// A question being answered: read, decide, and read on or submit.
///
/// It owns all that it needs, so it can be kept across an `.await` or sent to another thread.
///
/// ```
/// use vault_qa::{Memory, Options, Status, Vault, Verdict};
///
/// let files = Memory::new().with("kiln.md", "# Kiln\n\nThe kiln cools for 14 hours.");
/// let mut inquiry = Vault::load(files, &Options::new())?.inquire("How long does the kiln cool?")?;
/// let mut verdict = Verdict::stop("");
/// while let Some(read) = inquiry.read_next() {
///     // Here a host would show `read.passages` to its model.
///     if read.passages[0].text.contains("14 hours") {
///         verdict = Verdict::answered("For 14 hours.").cite(&read.path);
///         break;
///     }
/// }
/// assert_eq!(inquiry.submit(verdict)?.status, Status::Answered);
/// # Ok::<(), vault_qa::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Inquiry {
    store: Arc<PageStore>,
    question: Question,
    /// What is left of the budget.
    left: Budget,
    query: Query,
    stats: TermStats,
    weights: Weights,
    route: Route,
    corrections: Vec<Correction>,
    ranked_by: Vec<String>,
    coverage: Option<f32>,
    reads: Vec<Read>,
    /// For each read, what the extractive judge needs to know of it.
    readings: Vec<Reading>,
    warnings: Vec<Warning>,
}

#[derive(Clone, Debug)]
enum Route {
    Ranked(Chain),
    Links(Trail),
}

/// A file that a route wants read.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub(crate) lead: Lead,
    pub(crate) margins: Margins,
    /// The part of the remaining tokens that it may take.
    part: f32,
    is_page: bool,
}

/// How likely a lead is to be worth reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Promise {
    Little,
    Fair,
    Strong,
}

const LEADS_SHOWN: usize = 5;

impl Inquiry {
    pub(crate) fn new(
        store: Arc<PageStore>,
        question: Question,
        budget: Budget,
        weights: &Weights,
    ) -> Result<Self> {
        store.check(&question)?;
        let mut warnings = unsearched::skipped(&store);
        let (ranking, trail) = match store.options().leads {
            Leads::Ranked => (
                Ranking::new(
                    &store,
                    &question,
                    &Shortlist::FOR_ANSWER,
                    &weights.page,
                    &mut warnings,
                )?,
                None,
            ),
            Leads::Links => {
                if store.files().position(INDEX).is_none() {
                    let message = "it is missing, so there are no links to follow; create it, or rank all pages";
                    warnings.push(Warning::new("no-index", INDEX, message));
                }
                let query = Query::new(&question, &store.options().synonyms);
                let (stats, trail) = Trail::new(&store, &query, budget);
                let (leads, corrections, coverage) = Default::default();
                let ranked_by = vec!["links".to_owned()];
                (Ranking { query, stats, leads, corrections, ranked_by, coverage }, Some(trail))
            }
        };
        let Ranking { query, stats, leads, corrections, ranked_by, coverage } = ranking;
        Ok(Self {
            route: trail
                .map_or_else(|| Route::Ranked(Chain::new(leads, &query, budget)), Route::Links),
            store,
            question,
            left: budget,
            query,
            stats,
            weights: *weights,
            corrections,
            ranked_by,
            coverage,
            reads: Vec::new(),
            readings: Vec::new(),
            warnings,
        })
    }

    /// The ranked pages, best first.
    pub(crate) fn candidates(&self) -> &[Lead] {
        match &self.route {
            Route::Ranked(chain) => &chain.leads,
            Route::Links(_) => &[],
        }
    }

    /// What was asked.
    pub fn question(&self) -> &Question {
        &self.question
    }

    /// The pages that could not be searched, and other trouble with the files so far.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The reads so far, in order.
    pub fn reads(&self) -> &[Read] {
        &self.reads
    }

    fn has_read(&self, path: &str) -> bool {
        self.reads.iter().any(|read| read.path == path)
    }

    /// The reads that may leave this machine.
    pub(crate) fn shared_reads(&self) -> Vec<&Read> {
        let shared = self.store.view(None, true);
        let is_shared =
            |reading: &Reading| reading.step.lead.page.files().all(|it| shared.may_name(it));
        let reads = self.reads.iter().zip(&self.readings);
        reads.filter(|(_, reading)| is_shared(reading)).map(|(read, _)| read).collect()
    }

    /// The passages of all reads so far, best first.
    pub fn passages(&self) -> Vec<&Passage> {
        let mut passages: Vec<_> = self.reads.iter().flat_map(|read| &read.passages).collect();
        passages.sort_by(|a, b| b.score.total_cmp(&a.score));
        passages
    }

    /// Follows the next lead. `None` when there is none, or the budget is spent.
    pub fn read_next(&mut self) -> Option<&Read> {
        while self.left.reads > 0 && self.left.tokens > 0 {
            let step = match &mut self.route {
                Route::Ranked(chain) => chain.next(&self.query),
                Route::Links(trail) => {
                    trail.next(&self.store, &self.query, &self.stats, self.left, &mut self.warnings)
                }
            }?;
            if step.is_page && self.left.pages == 0 {
                continue;
            }
            let allowance = passages::allowance(self.left.tokens, step.part).min(self.left.tokens);
            let is_page = step.is_page;
            let counter = &self.store.options().counter;
            let Some((reading, read)) = passages::read(
                step,
                &self.query,
                &self.stats,
                &self.weights.quote,
                allowance,
                counter,
            ) else {
                continue;
            };
            self.left.reads -= 1;
            self.left.pages -= usize::from(is_page);
            self.left.tokens -= read.tokens;
            self.readings.push(reading);
            self.reads.push(read);
            return self.reads.last();
        }
        None
    }

    /// Follows every lead that the budget allows, for a host that would rather call its model once.
    pub fn read_all(&mut self) -> &[Read] {
        while self.read_next().is_some() {}
        &self.reads
    }

    /// Reads on until `judge` has enough, stops, or runs out of leads.
    ///
    /// # Errors
    ///
    /// [`Error::Judge`] if the judge fails, and those of [`submit`](Self::submit).
    pub fn run(mut self, judge: &mut (impl Judge + ?Sized)) -> Result<Answer> {
        let mut verdict = Verdict::read_on("");
        let mut is_unjudged = !self.reads.is_empty();
        while verdict.decision == Decision::ReadOn
            && (std::mem::take(&mut is_unjudged) || self.read_next().is_some())
        {
            verdict = judge.judge(&self).map_err(Error::Judge)?;
        }
        self.submit(verdict)
    }

    /// Makes the answer. Any verdict but [`Verdict::answered`] gives `needs-deep-session`.
    ///
    /// A verdict that is refused leaves the inquiry as it was, to be corrected and submitted again.
    ///
    /// # Errors
    ///
    /// [`Error::UnreadCitation`], or [`Error::Unsupported`] for an answer with no text or citation.
    pub fn submit(&self, mut verdict: Verdict) -> Result<Answer> {
        if let Some(path) = verdict.citations.iter().find(|path| !self.has_read(path)) {
            return Err(Error::UnreadCitation { path: path.clone() });
        }
        let status = verdict.settle()?;
        let Verdict { mut text, confidence, citations, mut needs, insights, .. } = verdict;
        let mut leads = match &self.route {
            Route::Ranked(chain) => chain.leads(LEADS_SHOWN),
            Route::Links(trail) => trail.leads(&self.store, LEADS_SHOWN),
        };
        leads.retain(|(path, _)| self.store.may_name(path));
        if status == Status::NeedsDeepSession {
            if text.trim().is_empty() {
                "Nothing that was read answers this.".clone_into(&mut text);
            }
            needs.extend(needs::of(self, &leads));
        }
        Ok(Answer {
            status,
            text,
            confidence,
            citations,
            tokens: self.reads.iter().map(|read| read.tokens).sum(),
            passages: self.passages().into_iter().cloned().collect(),
            reads: self.reads.clone(),
            needs,
            leads: leads.into_iter().map(|(path, _)| path).collect(),
            insights,
            corrections: self.corrections.clone(),
            ranked_by: self.ranked_by.clone(),
            coverage: self.coverage,
            warnings: self.warnings.clone(),
        })
    }
}

/// Whether a stage is read for what it says itself, and not as a way to other pages.
fn has_own_content(stage: Stage) -> bool {
    !matches!(stage, Stage::Index | Stage::Hub)
}
