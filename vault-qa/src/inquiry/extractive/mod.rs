//! The judge that needs no model.

mod confidence;
mod insight;
mod quote;

use std::cmp::Ordering;

use crate::inquiry::Reading;
use crate::inquiry::spans::Span;
use crate::ranking::weights::{AnswerFeatures, QuoteFeatures};
use crate::{Inquiry, Judge, JudgeError, Verdict, link_to};
use quote::Quote;

/// The default judge. It quotes the sentence or the opening of a section that best fits the question,
/// with the neighbours, steps or code that belong to it.
///
/// It weighs words and does not understand them: it never rephrases, infers or combines pages.
///
/// | The best match is | The quote is |
/// |---|---|
/// | A sentence | It and its neighbours in the paragraph, with the list, table or code that they introduce |
/// | A line of code, a step or a table row | The block, all the steps, or the row with the names of its columns |
/// | A title or heading | The opening of its section, up to the steps, code or number that is asked for |
///
/// These are never `answered`:
///
/// - A quote that lacks the question's identifier, date or version, both in its text and above it.
/// - A quote that only links elsewhere, repeats the question, or was cut to fit the budget.
/// - A statement that an equally good page contradicts, by another number or a "not".
/// - A line of the index or of a retired page, or one of the bridge or hot page that only mentions
///   the topic.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Extractive {
    threshold: f32,
}

const THRESHOLD: f32 = 0.75;

impl Default for Extractive {
    fn default() -> Self {
        Self { threshold: THRESHOLD }
    }
}

impl Extractive {
    /// The judge with its default threshold.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the confidence at which it answers. Higher gives fewer answers, and fewer wrong ones.
    #[must_use]
    pub fn threshold(mut self, confidence: f32) -> Self {
        self.threshold = confidence;
        self
    }
}

impl Judge for Extractive {
    fn judge(&mut self, inquiry: &Inquiry) -> Result<Verdict, JudgeError> {
        let rated = inquiry
            .readings
            .iter()
            .rev()
            .filter(|reading| !is_beside_the_point(reading, inquiry))
            .map(|reading| (confidence::of(reading, inquiry), reading));
        // Short of an answer, the best lead is the one to show.
        let merit = |&(confidence, reading): &(f32, &Reading)| match confidence >= self.threshold {
            true => (true, confidence),
            false => (false, reading.step.lead.score),
        };
        let better = |a: &_, b: &_| merit(a).partial_cmp(&merit(b)).unwrap_or(Ordering::Equal);
        let Some((confidence, reading)) = rated.max_by(better) else {
            return Ok(Verdict::read_on(""));
        };
        let (path, quote) = (reading.step.lead.page.path(), Quote::new(reading));
        let lines = match quote.lines {
            [first, last] if first == last => format!("line {first}"),
            [first, last] => format!("lines {first}-{last}"),
        };
        let mark = reading.step.lead.page.mark();
        let caution = mark.as_ref().map_or(String::new(), |mark| format!(" That page is {mark}."));
        let text =
            format!("{}\n\nQuoted from {}, {lines}.{caution}", quote.markdown, link_to(path));
        let verdict = if confidence >= self.threshold {
            insight::marked_in(reading)
                .into_iter()
                .filter(|_| mark.is_none())
                .fold(Verdict::answered(text), Verdict::insight)
        } else {
            Verdict::read_on(format!("No confident answer. The closest text is:\n\n{text}"))
        };
        Ok(verdict.cite(path).confidence(confidence))
    }
}

/// Whether only the tags or context led here, while the question names something that no page has.
fn is_beside_the_point(reading: &Reading, inquiry: &Inquiry) -> bool {
    let Inquiry { query, stats, .. } = inquiry;
    let mut terms = query.terms.iter().zip(&reading.best.cover);
    reading.step.lead.retrieved.is_empty()
        && terms.all(|(term, cover)| term.is_hint || *cover == 0.0)
        && !query.words(|term| stats.is_missing[term]).is_empty()
}

/// What there is to quote from a page that was read, best first: its text and its features.
pub(crate) fn quotes(
    inquiry: &Inquiry,
    path: &str,
) -> Vec<(String, QuoteFeatures, AnswerFeatures)> {
    let readings = inquiry.readings.iter().filter(|it| it.step.lead.page.path() == path);
    let spans = readings
        .flat_map(|it| [&it.best].into_iter().chain(&it.others).map(move |span| (it, span)));
    let quote = |(reading, span): (&Reading, &Span)| {
        let texts = span.sentences.clone().map(|at| reading.step.lead.page.text_of(at));
        let text = plaintext::markdown::plain(&Vec::from_iter(texts).join(" "));
        (text, span.features, confidence::features(reading, span, inquiry))
    };
    spans.map(quote).collect()
}
