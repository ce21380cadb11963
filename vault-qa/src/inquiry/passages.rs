//! Choosing the sentences of a page that are worth their tokens.

use std::ops::{Range, RangeInclusive};

use plaintext::{TokenCounter, one_line};

use super::{Step, topic, unit};
use crate::pages::{Form, Page};
use crate::question::Query;
use crate::ranking::{Coverage, Lead, Scratch, TermStats, carry_over};
use crate::{Passage, Read};

/// A read from the inside.
#[derive(Clone, Debug)]
pub(crate) struct Reading {
    pub(crate) step: Step,
    /// The sentences that were handed out, best first, with their scores.
    pub(crate) chosen: Vec<(usize, f32)>,
    /// The sentences to quote, of which a tight budget may have left some out.
    pub(crate) unit: RangeInclusive<usize>,
    /// How strongly those hold each term, with their headings if those are the question.
    pub(crate) in_unit: Vec<f32>,
    /// Where the first of them was cut to fit, if it was.
    pub(crate) cut_at: Option<usize>,
    /// How far the sentence that covers most of the question covers each term.
    pub(crate) cover: Vec<f32>,
    /// How strongly the page holds each term anywhere.
    pub(crate) on_page: Vec<f32>,
}

/// More of one file than this seldom adds an answer. A large budget raises it.
const READ_TOKENS: f32 = 700.0;
const CHARS_A_TOKEN: f32 = 2.4;
/// A sentence with less than this share of the best one's score is left out.
const WORTH_READING: f32 = 0.3;
/// An answer often stands just after or before the sentence that has the question's words.
const NEXT_SENTENCE: f32 = 0.85;
const PREVIOUS_SENTENCE: f32 = 0.7;
/// What a retriever's hit adds to the score of its sentences, where words give at most about 1.
const RETRIEVED: f32 = 0.1;
/// How much less a term counts in a page that is full of it.
const COMMON_HERE: f32 = 0.85;

pub(super) fn allowance(tokens_left: usize, part: f32) -> usize {
    let left = tokens_left as f32;
    (left * part).ceil().min(READ_TOKENS.max(left / 3.0)) as usize
}

/// The best passages of a step's page in at most `allowance` tokens, if it has any.
pub(super) fn read(
    step: Step,
    query: &Query,
    stats: &TermStats,
    allowance: usize,
    counter: &TokenCounter,
) -> Option<(Reading, Read)> {
    let page = &*step.lead.page;
    let coverage = Coverage::new(page, &step.lead.hits, query, stats);
    let scratch = &mut Scratch::default();
    let (mut scores, in_topic) = sentence_scores(&step.lead, &coverage, query, stats, scratch);
    let best = best_of(&scores)?;
    let unit = unit::around(page, best, query.expects);
    // The unit is handed out first, from its best sentence outwards.
    for at in unit.clone() {
        scores[at] = scores[at].max(scores[best] * (1.0 - 1e-4 * at.abs_diff(best) as f32));
    }
    let mut chosen = choose(page, &scores, allowance);
    let tokens_of = |passage: &Passage| {
        counter.count(&passage.heading).saturating_add(counter.count(&passage.text))
    };
    let mut cut_at = None;
    // Only the passages as they are handed out can be counted exactly.
    let (passages, tokens) = loop {
        let mut passages = join(page, &chosen, step.lead.score);
        if let ([only], [(sentence, _)]) = (&mut passages[..], &chosen[..]) {
            let range = page.layout().sentences[*sentence].range();
            cut_at = shorten(only, allowance, counter).map(|len| page.end_within(range, len));
        }
        let tokens = passages.iter().map(tokens_of).fold(0, usize::saturating_add);
        if passages.first()?.text.is_empty() {
            return None;
        }
        if tokens <= allowance {
            break (passages, tokens);
        }
        let mut excess = tokens - allowance;
        while let Some((weakest, _)) = chosen.pop() {
            excess = excess.saturating_sub(counter.count(page.text_of(weakest)) + 1);
            if excess == 0 || chosen.len() == 1 {
                break;
            }
        }
    };

    let on_page: Vec<f32> = (0..query.terms.len()).map(|term| coverage.on_page(term)).collect();
    let cover = coverage.cover_of(chosen[0].0, scratch);
    let in_unit = (0..query.terms.len())
        .map(|term| coverage.within(&unit, term).max(in_topic[term]))
        .collect();
    let stage = page.stage();
    let matched = query.words(|term| cover[term] >= 0.5);
    let why = match matched[..matched.len().min(5)].join(", ") {
        words if words.is_empty() => stage.to_string(),
        words => format!("{stage}, on {words}"),
    };
    let why = page.mark().iter().fold(why, |why, mark| format!("{why}; {}", one_line(mark)));
    let read = Read { path: page.path().to_owned(), stage, tokens, why, passages };
    Some((Reading { step, chosen, unit, in_unit, cut_at, cover, on_page }, read))
}

impl Reading {
    pub(super) fn is_whole(&self) -> bool {
        let sentences = &self.step.lead.page.layout().sentences;
        self.cut_at.is_none()
            && sentences.iter().filter(|s| s.form != Form::Heading).count() == self.chosen.len()
    }
}

fn best_of(scores: &[f32]) -> Option<usize> {
    (0..scores.len()).rev().max_by(|&a, &b| scores[a].total_cmp(&scores[b]))
}

/// How much each sentence is worth reading, and how strongly any [`topic`] holds each term.
pub(crate) fn sentence_scores(
    lead: &Lead,
    coverage: &Coverage<'_>,
    query: &Query,
    stats: &TermStats,
    scratch: &mut Scratch,
) -> (Vec<f32>, Vec<f32>) {
    let sentences = &lead.page.layout().sentences;
    let scale = (sentences.len() as f32 + 8.0).ln();
    let here = |(term, share): (usize, &f32)| {
        share * (1.0 - COMMON_HERE * (coverage.spread_of(term).max(1) as f32).ln() / scale)
    };
    let mut own =
        coverage.scores(&stats.shares.iter().enumerate().map(here).collect::<Vec<_>>(), scratch);
    for (range, score) in &lead.retrieved {
        // Hits count by how near they come to the page's best, and their first sentences most.
        let bonus = RETRIEVED * (1.0 - (lead.features.retrieved - score)).powi(2);
        for (at, nth) in range.clone().filter(|&at| sentences[at].form != Form::Heading).zip(0..) {
            own[at] += bonus / (1.0 + 0.01 * nth as f32);
        }
    }
    let mut scores = own.clone();
    for at in 1..sentences.len() {
        let (before, sentence) = (&sentences[at - 1], &sentences[at]);
        let is_introduced = sentence.parent() == Some(at - 1);
        let tie = if is_introduced { 1.0 } else { carry_over(sentence) };
        scores[at] = scores[at]
            .max(scores[at - 1] * NEXT_SENTENCE * tie * f32::from(sentence.form != Form::Heading));
        scores[at - 1] = scores[at - 1].max(
            own[at]
                * PREVIOUS_SENTENCE
                * carry_over(sentence)
                * f32::from(before.form != Form::Heading),
        );
    }
    // A row means little without its table's header.
    for (at, sentence) in sentences.iter().enumerate().filter(|(_, s)| s.form == Form::TableRow) {
        if let Some(head) =
            sentence.parent().filter(|&head| sentences[head].form == Form::TableHead)
        {
            scores[head] = scores[head].max(own[at] * 0.99);
        }
    }
    let mut in_topic = vec![0.0; query.terms.len()];
    if let Some(best) = best_of(&scores)
        && let Some(topic) = topic::find(&lead.page, coverage, query, stats, best)
    {
        (scores[topic.start], in_topic) = (scores[best] * 1.01, topic.held);
    }
    (scores, in_topic)
}

/// The best sentences, best first, up to a length that is likely to fit the allowance.
fn choose(page: &Page, scores: &[f32], allowance: usize) -> Vec<(usize, f32)> {
    let floor = WORTH_READING * scores.iter().copied().fold(0.0, f32::max);
    let mut ranked: Vec<_> =
        scores.iter().copied().enumerate().filter(|(_, score)| *score > floor).collect();
    let better = |a: &(usize, f32), b: &(usize, f32)| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
    if ranked.len() > allowance / 8 + 1 {
        ranked.select_nth_unstable_by(allowance / 8, better);
        ranked.truncate(allowance / 8 + 1);
    }
    ranked.sort_unstable_by(better);

    let mut chars = (allowance as f32 * CHARS_A_TOKEN).max(READ_TOKENS) as usize;
    ranked.retain(|(at, _)| {
        let left = chars.checked_sub(page.text_of(*at).chars().count());
        chars = left.unwrap_or(chars);
        left.is_some()
    });
    ranked
}

/// Neighbouring sentences as passages, best first.
fn join(page: &Page, chosen: &[(usize, f32)], page_score: f32) -> Vec<Passage> {
    let (body, layout) = (page.written(), page.layout());
    let range = |sentence: usize| layout.sentences[sentence].range();
    let mut in_order = chosen.to_vec();
    in_order.sort_unstable_by_key(|(sentence, _)| *sentence);
    let are_joined = |a: &(usize, f32), b: &(usize, f32)| {
        b.0 == a.0 + 1 && {
            let gap = page.written_between(range(a.0), range(b.0));
            gap.len() <= 80 && !gap.contains(|c: char| c.is_alphanumeric() || "%<`~".contains(c))
        }
    };
    // Counting on from the last passage keeps many passages of a large page linear.
    let (mut counted, mut line) = (0, 1);
    let mut line_at = |at: usize| {
        line += plaintext::line_of(&body[counted..], at - counted) - 1;
        counted = at;
        line
    };
    let passage = |run: &[(usize, f32)]| {
        let span = page.written_range(range(run[0].0).start..range(run[run.len() - 1].0).end);
        let (first, text) = (line_at(span.start), &body[span.clone()]);
        Passage {
            path: page.path().to_owned(),
            lines: [first, first + text.matches('\n').count()],
            heading: layout.heading_of(run[0].0).to_owned(),
            text: text.to_owned(),
            mark: page.mark(),
            cut: is_part_of_lines(body, span),
            score: page_score
                * run.iter().map(|(_, score)| score / chosen[0].1).fold(0.0, f32::max),
        }
    };
    let mut passages: Vec<_> = in_order.chunk_by(are_joined).map(passage).collect();
    passages.sort_by(|a, b| b.score.total_cmp(&a.score));
    passages
}

pub(crate) fn is_part_of_lines(body: &str, span: Range<usize>) -> bool {
    let is_text = |c: Option<char>| c.is_some_and(|c| c != '\n' && c != '\r');
    let is_margin = [' ', '\t', '>'];
    is_text(body[..span.start].trim_end_matches(is_margin).chars().next_back())
        || is_text(body[span.end..].trim_start_matches(is_margin).chars().next())
}

/// Makes a passage fit by dropping its heading and then its end. Returns its length if it was cut.
fn shorten(passage: &mut Passage, allowance: usize, counter: &TokenCounter) -> Option<usize> {
    if counter.count(&passage.heading).saturating_add(counter.count(&passage.text)) <= allowance {
        return None;
    }
    passage.heading.clear();
    let fits = counter.cut(&passage.text, allowance);
    if fits.len() == passage.text.len() {
        return None;
    }
    let len = fits.rfind(' ').filter(|space| *space > fits.len() / 2).unwrap_or(fits.len());
    passage.text.truncate(len);
    passage.lines[1] = passage.lines[0] + passage.text.matches('\n').count();
    passage.cut = true;
    Some(len)
}
