//! How likely a quote is to answer the question.

use orienteer_search::words;

use super::quote::Quote;
use crate::inquiry::Reading;
use crate::pages::Form;
use crate::question::Expects;
use crate::ranking::weights::AnswerFeatures;
use crate::terms::keys_of;
use crate::{Inquiry, Stage};

// The model was fitted on vaults where a page has rivals. In a small one a page can be far ahead
// and still not hold the answer, so the quote must also cover the question. At these shares of it
// the odds are even.
const LEAST_COVERED: f32 = 0.33;
const MOST_MISSING: f32 = 0.49;
const STEEPNESS: f32 = 12.0;
/// A long question may leave more unmatched: this much of its share for each rare word that is
/// covered, beyond the first.
const SLACK: f32 = 0.15;

/// The few words of a short how-to question name a task, and without one of them it is another task.
const TASK_TERMS: usize = 5;
const LEAST_COVERED_OF_TASK: f32 = 0.64;
/// A quote that covers this share, and leads the others' best sentences by this margin, has at least
/// these odds, whatever the titles and lengths of their pages.
const EXACT_COVER: f32 = 0.9;
const EXACT_MARGIN: f32 = 0.25;
const EXACT_ODDS: f32 = 3.0;

/// A date or version that is covered less than this belongs to other text.
const LEAST_LITERAL: f32 = 0.45;
/// What is left of the confidence in text that cannot be an answer, however well it matches.
const NO_ANSWER: f32 = 0.5;

pub(super) fn of(reading: &Reading, quote: &Quote, inquiry: &Inquiry) -> f32 {
    let features = features(reading, quote, inquiry);
    let covered = covered(reading, inquiry);
    let asked = inquiry.query.terms.iter().filter(|term| term.is_topic()).count();
    let is_task = inquiry.query.expects == Expects::Steps && asked <= TASK_TERMS;
    let least = if is_task { LEAST_COVERED_OF_TASK } else { LEAST_COVERED };
    let slack = f32::from(!is_task) * SLACK * (covered * inquiry.stats.information - 1.0).max(0.0);
    let most = STEEPNESS * ((covered - least).min(MOST_MISSING - features.missing) + slack);
    let logit = features.dot(&inquiry.weights.answer).min(most);
    (if cannot_answer(reading, inquiry) || only_echoes(quote, inquiry) || dangles(reading, quote) {
        NO_ANSWER
    } else {
        1.0
    }) / (1.0 + (-logit).exp())
}

pub(super) fn features(reading: &Reading, quote: &Quote, inquiry: &Inquiry) -> AnswerFeatures {
    let Inquiry { query, stats, .. } = inquiry;
    let (margins, all) = (reading.step.margins, &reading.step.lead.page.layout().sentences);
    let is_name =
        |word: &str| word.contains(|c: char| c.is_uppercase() || c.is_numeric() || c == '_');
    // The first word has a capital anyway.
    let mut terms = query.terms.iter().zip(&reading.on_page).skip(1);
    let name_off_page =
        terms.any(|(term, held)| *held == 0.0 && term.is_topic() && is_name(&term.word));
    let is_exact = covered(reading, inquiry) > EXACT_COVER && margins.sentence >= EXACT_MARGIN;
    let has_number = quote.sentences.clone().any(|at| all[at].has_number);
    AnswerFeatures {
        bias: 1.0,
        odds: if is_exact { margins.odds.max(EXACT_ODDS) } else { margins.odds },
        margin: margins.sentence,
        information: (share(inquiry, |term| reading.in_unit[term]) * stats.information).ln_1p(),
        missing: share(inquiry, |term| stats.is_missing[term].into()),
        name_off_page: name_off_page.into(),
        no_number: (query.expects.is_number() && !has_number).into(),
    }
}

/// The share of the question in the quote, or in the text around and above it.
fn covered(reading: &Reading, inquiry: &Inquiry) -> f32 {
    share(inquiry, |term| reading.cover[term].max(reading.in_unit[term]).min(1.0))
}

/// The share of the question itself, with each term counting as far as `part` says.
fn share(inquiry: &Inquiry, part: impl Fn(usize) -> f32) -> f32 {
    let asked = (0..inquiry.query.terms.len()).filter(|&term| !inquiry.query.terms[term].is_hint);
    asked.map(|term| inquiry.stats.shares[term] * part(term)).sum()
}

fn cannot_answer(reading: &Reading, inquiry: &Inquiry) -> bool {
    let (query, page, best) = (&inquiry.query, &reading.step.lead.page, reading.chosen[0].0);
    let sentence = page.layout().sentences[best];
    let lacks_literal = (0..query.terms.len()).any(|term| {
        query.terms[term].is_literal
            && reading.cover[term].max(reading.in_unit[term]) < LEAST_LITERAL
    });
    match page.stage() {
        _ if sentence.form == Form::Pointer || reading.cut_at.is_some() || lacks_literal => true,
        _ if page.is_superseded() => true,
        Stage::Index => true,
        Stage::Hub => page.text_of(best).contains('['),
        Stage::Bridge | Stage::Hot if query.expects == Expects::Amount && !sentence.has_number => {
            true
        }
        Stage::Bridge | Stage::Hot => only_mentions(page.text_of(best), inquiry.question().text()),
        _ => false,
    }
}

/// Whether steps or a number are asked for, and the quote has no word that the question lacks.
fn only_echoes(quote: &Quote, inquiry: &Inquiry) -> bool {
    let is_asked = |key: &String| inquiry.query.probes.iter().any(|probe| probe.matches(key));
    inquiry.query.expects != Expects::Anything && keys_of(&quote.markdown).iter().all(is_asked)
}

/// Whether the best sentence announces something that the quote does not go on to.
fn dangles(reading: &Reading, quote: &Quote) -> bool {
    *quote.sentences.end() == reading.chosen[0].0 && quote.markdown.ends_with([':', '：'])
}

/// Whether a line of a log tells that a topic came up or is still to do, and not what is so.
fn only_mentions(line: &str, question: &str) -> bool {
    const SIGNS: [&str; 14] = [
        "discuss",
        "talked",
        "looked",
        "looking",
        "worked",
        "working",
        "touched",
        "mention",
        "investigat",
        "explor",
        "reviewed",
        "revisit",
        "todo",
        "tbd",
    ];
    let signs_in = |text: &str| {
        let mut signs = Vec::new();
        words::each(text, |word| {
            signs.extend(SIGNS.iter().position(|sign| word.text.starts_with(sign)))
        });
        signs
    };
    let is_about_work = || !signs_in(question).is_empty();
    (line.contains("[ ]") || !signs_in(line).is_empty()) && !is_about_work()
}
