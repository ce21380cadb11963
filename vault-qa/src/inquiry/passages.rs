//! The passages of a page that are worth their tokens.

use std::ops::{Range, RangeInclusive};

use plaintext::{TokenCounter, one_line};

use super::spans::{self, Span};
use super::{Passage, Read, Step};
use crate::pages::{Form, Page};
use crate::question::Query;
use crate::ranking::TermStats;
use crate::ranking::weights::QuoteFeatures;

/// A read from the inside.
#[derive(Clone, Debug)]
pub(crate) struct Reading {
    pub(crate) step: Step,
    /// What there is to quote, as far as it was handed out.
    pub(crate) best: Span,
    /// The other spans of the page.
    pub(crate) others: Vec<Span>,
    /// Where its only sentence was cut to fit, if it was.
    pub(crate) cut_at: Option<usize>,
    /// The sentences that were handed out.
    handed: Vec<RangeInclusive<usize>>,
}

/// More of one file than this seldom adds an answer. A large budget raises it.
const READ_TOKENS: usize = 700;
/// About the tokens of a short passage.
const PASSAGE_TOKENS: usize = 110;

pub(super) fn allowance(tokens_left: usize, part: f32) -> usize {
    ((tokens_left as f32 * part).ceil() as usize).min(READ_TOKENS.max(tokens_left / 3))
}

/// The best passages of a step's page in at most `allowance` tokens, if it has any. Only the best
/// one is ever shortened.
pub(super) fn read(
    step: Step,
    query: &Query,
    stats: &TermStats,
    weights: &QuoteFeatures,
    allowance: usize,
    counter: &TokenCounter,
) -> Option<(Reading, Read)> {
    let (lead, page) = (&step.lead, &*step.lead.page);
    let all = &page.layout().sentences;
    let mut others =
        spans::of(lead, query, stats, weights, allowance.max(READ_TOKENS) / PASSAGE_TOKENS);
    let mut best = (!others.is_empty()).then(|| others.remove(0))?;
    let tokens_of = |passages: &[Passage]| {
        let texts = passages.iter().flat_map(|passage| [&passage.heading, &passage.text]);
        texts.map(|text| counter.count(text)).fold(0, usize::saturating_add)
    };

    let ((mut first, mut last), mut cut_at) = (best.sentences.clone().into_inner(), None);
    let (mut passages, mut tokens) = loop {
        let mut passages = of(page, first..=last, lead.score);
        let tokens = tokens_of(&passages);
        if tokens <= allowance {
            break (passages, tokens);
        } else if first == last {
            let len = shorten(&mut passages[0], allowance, counter);
            cut_at = len.map(|len| page.end_within(all[first].range(), len));
            let tokens = tokens_of(&passages);
            break (!passages[0].text.is_empty() && tokens <= allowance)
                .then_some((passages, tokens))?;
        } else if last - best.anchor >= best.anchor - first {
            last -= 1;
        } else {
            first += 1;
        }
    };
    if best.sentences != (first..=last) {
        best = Span::new(lead, query, stats, (best.anchor, best.features.score), first..=last);
    }

    let mut handed = vec![first..=last];
    let mut add = |anchor: usize, sentences: RangeInclusive<usize>, score: f32| {
        let is_new = |at: &usize| !handed.iter().any(|handed| handed.contains(at));
        let first = (*sentences.start()..=anchor).rev().take_while(is_new).last()?;
        let last = (anchor..=*sentences.end()).take_while(is_new).last()?;
        let more = of(page, first..=last, lead.score * score);
        tokens = Some(tokens.saturating_add(tokens_of(&more))).filter(|all| *all <= allowance)?;
        passages.extend(more);
        handed.push(first..=last);
        Some(())
    };
    for (nth, span) in [&best].into_iter().chain(&others).enumerate() {
        let is_handed = nth == 0 || add(span.anchor, span.sentences.clone(), span.score).is_some();
        // A row means little without its table's header.
        let head = all[span.anchor].parent().filter(|&at| all[at].form == Form::TableHead);
        if let Some(head) = head.filter(|_| is_handed) {
            add(head, head..=head, span.score);
        }
    }

    let stage = page.stage();
    let matched = query.words(|term| best.cover[term] > 0.0);
    let why = match matched[..matched.len().min(5)].join(", ") {
        words if words.is_empty() => stage.to_string(),
        words => format!("{stage}, on {words}"),
    };
    let why = page.mark().iter().fold(why, |why, mark| format!("{why}; {}", one_line(mark)));
    let read = Read { path: page.path().to_owned(), stage, tokens, why, passages };
    Some((Reading { step, best, others, cut_at, handed }, read))
}

impl Reading {
    pub(super) fn has_read(&self, sentence: usize) -> bool {
        self.handed.iter().any(|handed| handed.contains(&sentence))
    }

    pub(super) fn is_whole(&self) -> bool {
        let mut all = self.step.lead.page.layout().sentences.iter().enumerate();
        self.cut_at.is_none() && all.all(|(at, it)| it.form == Form::Heading || self.has_read(at))
    }
}

/// `sentences` as the file has them. They are one passage, unless text stands between them that is
/// never handed out, such as a comment.
pub(crate) fn of(page: &Page, sentences: RangeInclusive<usize>, score: f32) -> Vec<Passage> {
    runs(page, sentences).into_iter().map(|run| passage(page, run, score)).collect()
}

/// The passage of a span that has its anchor.
pub(crate) fn main_one(page: &Page, span: &Span) -> Option<Passage> {
    let run = runs(page, span.sentences.clone()).into_iter().find(|it| it.contains(&span.anchor));
    Some(passage(page, run?, span.score))
}

fn runs(page: &Page, sentences: RangeInclusive<usize>) -> Vec<RangeInclusive<usize>> {
    let range = |at: usize| page.layout().sentences[at].range();
    let is_markup = |line: &str| {
        is_fence(&line) || !line.contains(|c: char| c.is_alphabetic() || "%<~\u{fffd}".contains(c))
    };
    let are_joined = |a: &usize, b: &usize| {
        !page.layout().sentences[*b].follows_gap
            && page.written_between(range(*a), range(*b)).lines().all(is_markup)
    };
    Vec::from_iter(sentences).chunk_by(are_joined).map(|run| run[0]..=run[run.len() - 1]).collect()
}

fn passage(page: &Page, run: RangeInclusive<usize>, score: f32) -> Passage {
    let (body, layout, (first, last)) = (page.written(), page.layout(), run.into_inner());
    let range = layout.sentences[first].range().start..layout.sentences[last].range().end;
    let mut span = page.written_range(range);
    if body[span.clone()].lines().filter(is_fence).count() % 2 == 1 {
        let closing = body[span.end..].split('\n').nth(1).filter(is_fence);
        span.end += closing.map_or(0, |line| body[span.end..].find(line).unwrap_or(0) + line.len());
    }
    let (line, text) = (plaintext::line_of(body, span.start), body[span.clone()].trim_end());
    Passage {
        path: page.path().to_owned(),
        lines: [line, line + text.matches('\n').count()],
        heading: layout.heading_of(first).to_owned(),
        text: text.to_owned(),
        mark: page.mark(),
        is_retired: page.is_superseded(),
        cut: is_part_of_lines(body, span),
        score,
    }
}

fn is_fence(line: &&str) -> bool {
    ["```", "~~~"].iter().any(|mark| line.trim().starts_with(mark))
}

fn is_part_of_lines(body: &str, span: Range<usize>) -> bool {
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
