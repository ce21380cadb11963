//! How likely a read is to hold the answer.
//!
//! Raw scores do not carry from one vault to another, so every sign here is a share or a ratio.

use plaintext::words;

use crate::inquiry::Reading;
use crate::pages::Form;
use crate::{Inquiry, Stage};

// A logistic model of whether the page is the right one, with its fitted weights rounded.
const BASE: f32 = -3.6;
const MARGIN: f32 = 9.5;
const INFORMATION: f32 = 3.5;
const LACKING: f32 = -4.0;
const OFF_PAGE: f32 = -1.0;
/// Beyond this, a margin only shows that no other page is near the topic.
const FULL_MARGIN: f32 = 0.35;

// The right page need not hold the answer. At these shares of the question the odds are even.
const LEAST_COVERED: f32 = 0.33;
const MOST_LACKING: f32 = 0.49;
const STEEPNESS: f32 = 12.0;

/// What is left of the confidence in text that cannot be an answer, however well it matches.
const NO_ANSWER: f32 = 0.5;

pub(super) fn of(reading: &Reading, inquiry: &Inquiry) -> f32 {
    let (query, weights, page) = (&inquiry.query, &inquiry.weights, &reading.step.lead.page);
    let share = |part: &dyn Fn(usize) -> f32| -> f32 {
        let asked = (0..query.terms.len()).filter(|&term| !query.terms[term].is_hint);
        asked.map(|term| weights.shares[term] * part(term)).sum()
    };
    let covered = share(&|term| reading.cover[term]);
    let lacking = share(&|term| weights.is_lacking[term].into());
    let right_page = BASE
        + MARGIN * reading.step.margin.min(FULL_MARGIN)
        + INFORMATION * (covered * weights.information).ln_1p()
        + LACKING * lacking
        + OFF_PAGE * share(&|term| 1.0 - reading.on_page[term]);
    let odds = right_page.min(STEEPNESS * (covered - LEAST_COVERED).min(MOST_LACKING - lacking));

    let best = reading.chosen[0].0;
    let sentence = page.layout().sentences[best];
    let says_nothing = match page.stage() {
        _ if sentence.form == Form::Pointer || reading.cut_at.is_some() => true,
        Stage::Index => true,
        Stage::Hub => page.text_of(best).contains('['),
        Stage::Bridge | Stage::Hot if query.asks_for_amount && !sentence.has_number => true,
        Stage::Bridge | Stage::Hot => only_mentions(page.text_of(best), inquiry.question().text()),
        _ => false,
    };
    (if says_nothing { NO_ANSWER } else { 1.0 }) / (1.0 + (-odds).exp())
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
