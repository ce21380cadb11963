//! The runs of sentences that a page offers for a question, best first.
//!
//! There are two kinds: the unit around a sentence that matches, and the opening of a section whose
//! heading does. Under "Import from Evernote" many sentences say "import" and "Evernote", and the one
//! that scores best is as likely a footnote as the answer. A fitted model weighs them all.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use orienteer_search::words::{self, Kind};

use super::unit;
use crate::pages::Form;
use crate::question::{Expects, Query};
use crate::ranking::weights::{QuoteFeatures, TEMPERATURE};
use crate::ranking::{Lead, Scratch, TermStats};
use crate::terms::each_visible_word;

#[derive(Clone, Debug)]
pub(crate) struct Span {
    pub(crate) sentences: RangeInclusive<usize>,
    /// The one with the best score.
    pub(crate) anchor: usize,
    /// How strongly its sentences, what stands above them or the page's label hold each term.
    pub(crate) cover: Vec<f32>,
    pub(crate) features: QuoteFeatures,
    /// How it compares with the best of its page, which has 1.
    pub(crate) score: f32,
}

/// A sentence with less than this share of the best one's score is not worth a passage.
const WORTH_READING: f32 = 0.5;
/// What a retriever's hit adds to the score of its sentences, where words give at most about 1.
const RETRIEVED: f32 = 0.1;
/// How many sentences into a section its steps or its code may start.
const WAY_WITHIN: usize = 40;
const HEADINGS: usize = 2;

/// The units of at most `most` sentences, and a few openings. They may overlap.
pub(crate) fn of(
    lead: &Lead,
    query: &Query,
    stats: &TermStats,
    weights: &QuoteFeatures,
    most: usize,
) -> Vec<Span> {
    let (page, all) = (&*lead.page, &lead.page.layout().sentences);
    let scores = sentence_scores(lead, query, stats);
    let marked = lead.coverage.marks.iter().map(|mark| mark.sentence as usize);
    let retrieved = lead.retrieved.iter().flat_map(|(sentences, _)| sentences.clone());
    let mut anchors = Vec::from_iter(marked.chain(retrieved).chain([lead.best_sentence]));
    let floor = WORTH_READING * scores.iter().copied().fold(0.0, f32::max);
    anchors.retain(|&at| scores.get(at).is_some_and(|score| *score > floor));
    // A table's header would be quoted with the first row, and not with the one that matches.
    let above = BTreeSet::from_iter(anchors.iter().filter_map(|&at| all[at].parent()));
    anchors.retain(|&at| all[at].form != Form::TableHead || !above.contains(&at));
    anchors.sort_unstable_by(|a, b| scores[*b].total_cmp(&scores[*a]).then(a.cmp(b)));

    let mut found: Vec<RangeInclusive<usize>> = Vec::new();
    for anchor in anchors {
        if found.len() < most && !found.iter().any(|unit| unit.contains(&anchor)) {
            found.push(unit::around(page, anchor, query.expects));
        }
    }
    let is_named = (0..query.terms.len()).any(|term| lead.coverage.in_label(term) > 0.0);
    let headings = lead.coverage.best_headings(page, &stats.shares).into_iter().take(HEADINGS);
    for heading in headings.map(Some).chain(is_named.then_some(None)) {
        let is_inside = |at: &usize| {
            heading.is_none_or(|heading| page.layout().with_parents(*at).any(|it| it == heading))
        };
        let section = (heading.map_or(0, |at| at + 1)..all.len()).take_while(is_inside);
        let mut texts = section.filter(|&at| !matches!(all[at].block, Form::Heading | Form::Field));
        let Some(first) = texts.clone().next() else { continue };
        // A row that matches says more than the whole table.
        let is_row = |sentence: u32| all[sentence as usize].form == Form::TableRow;
        if matches!(all[first].form, Form::TableHead | Form::TableRow)
            && lead.coverage.marks.iter().any(|it| is_row(it.sentence))
        {
            continue;
        }
        found.push(unit::opening(page, first, last_needed(lead, first), query.expects));
        if query.expects == Expects::Steps {
            let is_way = |&at: &usize| all[at].form == Form::Code || unit::is_step(page, at);
            let way = texts.by_ref().take(WAY_WITHIN).find(is_way);
            found.extend(way.map(|at| unit::around(page, at, query.expects)));
        }
    }

    let mut spans: Vec<Span> = Vec::new();
    for sentences in found {
        let best = sentences
            .clone()
            .map(|at| (at, scores[at]))
            .reduce(|a, b| if b.1 > a.1 { b } else { a });
        let is_new = spans.iter().all(|span| span.sentences != sentences);
        if let Some(best) = best.filter(|(_, score)| *score > 0.0 && is_new) {
            let span = Span::new(lead, query, stats, best, sentences);
            spans.push(Span { score: span.features.dot(weights), ..span });
        }
    }
    spans.sort_by(|a, b| b.score.total_cmp(&a.score));
    let top = spans.first().map_or(0.0, |span| span.score);
    spans.iter_mut().for_each(|span| span.score = ((span.score - top) / TEMPERATURE).exp());
    spans
}

fn sentence_scores(lead: &Lead, query: &Query, stats: &TermStats) -> Vec<f32> {
    let (all, mut scratch) = (&lead.page.layout().sentences, Scratch::default());
    lead.coverage.score(&lead.page, query, &stats.shares, &mut scratch);
    let best = lead.retrieved.iter().map(|(_, score)| *score).fold(0.0, f32::max);
    for (range, score) in &lead.retrieved {
        for at in range.clone().filter(|&at| all[at].form != Form::Heading) {
            // Hits count by how near they come to the page's best.
            scratch.scores[at] += RETRIEVED * (1.0 - (best - score)).powi(2);
        }
    }
    scratch.scores
}

/// The sentence by which the text from `first` to the next heading has had each of its terms, less
/// those that stand above it.
fn last_needed(lead: &Lead, first: usize) -> usize {
    let layout = lead.page.layout();
    let end =
        first + layout.sentences[first..].iter().take_while(|it| it.form != Form::Heading).count();
    let above = lead.coverage.held_by(|at| Some(at) == layout.sentences[first].parent());
    let first_of = |term: usize| {
        let mut sentences = lead.coverage.best_marks_of(term).iter().map(|it| it.sentence as usize);
        sentences.find(|at| (first..end).contains(at))
    };
    (0..above.len()).filter(|&term| above[term] == 0.0).filter_map(first_of).max().unwrap_or(first)
}

impl Span {
    /// `anchor` comes with its score.
    pub(super) fn new(
        lead: &Lead,
        query: &Query,
        stats: &TermStats,
        (anchor, score): (usize, f32),
        sentences: RangeInclusive<usize>,
    ) -> Self {
        let (page, coverage, layout) = (&*lead.page, &lead.coverage, lead.page.layout());
        let (all, first, last) = (&layout.sentences, *sentences.start(), *sentences.end());
        let parents = Vec::from_iter(layout.with_parents(anchor).skip(1));
        let inside = coverage.held_by(|at| sentences.contains(&at));
        let mut cover = coverage.held_by(|at| parents.contains(&at));
        for (term, cover) in cover.iter_mut().enumerate() {
            *cover = cover.max(inside[term]).max(coverage.in_label(term));
        }
        let heading = parents.iter().find(|&&at| all[at].form == Form::Heading);
        let (share, asked) =
            stats.fit(query, heading.map_or(page.title_keys(), |&at| page.heading_keys(at)));
        let opening =
            f32::from(first == 0 || matches!(all[first - 1].block, Form::Heading | Form::Field));
        let text = &page.body()[all[first].range().start..all[last].range().end];
        let is_how_to = query.expects == Expects::Steps;
        let any = |is: &dyn Fn(usize) -> bool| sentences.clone().any(is);
        let (mut pairs, mut counted) = (0_usize, None);
        coverage.each_phrase(query, |[_, second], at, _| {
            let is_here = sentences.contains(&at) || parents.contains(&at);
            pairs += usize::from(is_here && counted.replace(second) != Some(second));
        });
        let says_nothing = !any(&|at| all[at].form != Form::Pointer)
            || last == anchor && text.ends_with([':', '：'])
            || query.expects != Expects::Anything
                && only_echoes(lead, text, all[first].range().start);
        let features = QuoteFeatures {
            score,
            inside: stats.weigh(&inside),
            covered: stats.weigh(&cover),
            pairs: pairs as f32
                / query.terms.iter().filter(|it| it.follows.is_some()).count().max(1) as f32,
            heading: share * asked,
            opening,
            topic: opening * share * asked,
            code_block: (is_how_to && any(&|at| all[at].block == Form::Code)).into(),
            any_code: (is_how_to && text.contains('`')).into(),
            steps: (is_how_to && any(&|at| all[at].starts_block && unit::is_step(page, at))).into(),
            no_number: (query.expects.is_number() && !any(&|at| all[at].has_number)).into(),
            says_nothing: says_nothing.into(),
        };
        Self { sentences, anchor, cover, features, score: 1.0 }
    }
}

/// Whether a short `text`, which stands at `start`, has no word that the question lacks.
fn only_echoes(lead: &Lead, text: &str, start: usize) -> bool {
    let mut is_echo = text.len() < unit::SHORT_CHARS;
    each_visible_word(if is_echo { text } else { "" }, |word, at| {
        is_echo &= word.kind == Kind::Part
            || words::is_stop_word(word.text)
            || lead.coverage.marks.iter().any(|mark| mark.at as usize == start + at);
    });
    is_echo
}
