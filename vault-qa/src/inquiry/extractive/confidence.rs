//! How likely a quote is to answer the question.

use orienteer_search::words;

use crate::inquiry::spans::Span;
use crate::inquiry::{Inquiry, Reading};
use crate::pages::files::Stage;
use crate::question::Expects;
use crate::ranking::weights::{AnswerFeatures, probability};

/// A question with at most this many words on its topic is short.
const SHORT: usize = 4;

pub(super) fn of(reading: &Reading, inquiry: &Inquiry) -> f32 {
    probability(features(reading, &reading.best, inquiry).dot(&inquiry.weights.answer))
}

pub(super) fn features(reading: &Reading, span: &Span, inquiry: &Inquiry) -> AnswerFeatures {
    let Inquiry { query, stats, .. } = inquiry;
    let (margins, lead) = (reading.step.margins, &reading.step.lead);
    let information = |share: f32| (share * stats.information).ln_1p();
    let topics = || (0..query.terms.len()).filter(|&term| query.terms[term].is_topic());
    let gaps = topics().filter(|&term| span.cover[term] == 0.0).count();
    let parents = Vec::from_iter(lead.page.layout().with_parents(span.anchor).skip(1));
    let in_sentence = |sentence: usize| {
        stats.weigh(&lead.coverage.held_by(|at| at == sentence || parents.contains(&at)))
    };
    // With so few words, one that no page has is what the question asks about.
    let is_unknown = topics().count() <= SHORT && topics().any(|term| stats.is_missing[term]);
    AnswerFeatures {
        bias: 1.0,
        lead: margins.odds * information(span.features.covered),
        sentence: information(span.sentences.clone().map(in_sentence).fold(0.0, f32::max)),
        nearby: lead.features.nearby,
        sole: f32::from(gaps == 0) * margins.odds.max(0.0) / (1 + reading.others.len()) as f32,
        missing: stats.missing_share(query),
        gaps: gaps as f32 / topics().count().max(1) as f32,
        short_gap: (gaps > 0 && topics().count() <= SHORT).into(),
        no_number: span.features.no_number,
        yes_or_no: query.is_yes_or_no.into(),
        dated: lead.features.dated,
        ruled_out: (margins.is_disputed || is_unknown || cannot_answer(reading, span, inquiry))
            .into(),
    }
}

fn cannot_answer(reading: &Reading, span: &Span, inquiry: &Inquiry) -> bool {
    let (query, page, best) = (&inquiry.query, &reading.step.lead.page, span.anchor);
    let sentence = page.layout().sentences[best];
    let mut terms = query.terms.iter().zip(&span.cover);
    // As a part of a longer name, such as `config.max_size`, an identifier is no term of its own.
    let is_written = |word: &str| {
        let mut sentences = span.sentences.clone().chain(page.layout().with_parents(best));
        sentences.any(|at| has_name(page.text_of(at), word))
    };
    let lacks_name = terms.any(|(term, cover)| {
        *cover == 0.0 && (term.is_literal || term.is_identifier && !is_written(&term.word))
    });
    let says_nothing = span.features.says_nothing > 0.0;
    match page.stage() {
        _ if says_nothing || reading.cut_at.is_some() || lacks_name || page.is_superseded() => true,
        Stage::Index => true,
        Stage::Hub => page.text_of(best).contains('['),
        Stage::Bridge | Stage::Hot if query.expects == Expects::Amount && !sentence.has_number => {
            true
        }
        Stage::Bridge | Stage::Hot => only_mentions(page.text_of(best), inquiry.question().text()),
        _ => false,
    }
}

/// Whether `text` has `name`, and not only a name that goes on before or after it.
fn has_name(text: &str, name: &str) -> bool {
    let goes_on = |c: char| c.is_alphanumeric() || c == '_';
    let mut places = text.match_indices(name).map(|(at, _)| at);
    places.any(|at| !text[..at].ends_with(goes_on) && !text[at + name.len()..].starts_with(goes_on))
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
