//! How much of a question each sentence of a page covers.
//!
//! A term counts in full in the sentence that holds it, and in part in the sentences after it,
//! under a heading that holds it, or anywhere on a page whose title does.

use std::array::from_fn;
use std::ops::Range;

use super::bm25::TermStats;
use crate::pages::{Form, Page, Sentence};
use crate::question::Query;
use crate::terms::{Hit, IN_LABEL};

/// Terms are weighed several at a time, which compiles to vector instructions.
const LANES: usize = 8;
type Lanes = [f32; LANES];

/// What is left of a term one step away: in the next sentence or paragraph, or below a heading.
const ONE_STEP: f32 = 0.7;
/// The bytes over which a term in earlier text loses half its worth.
const HALF_LIFE: f32 = 400.0;
/// A long sentence holds more terms by chance.
const LONG_SENTENCE: f32 = 0.1;
/// A sentence whose heading or title has a term too is more surely about it.
const ALSO_ABOVE: f32 = 0.1;
/// Two words make a phrase if they are at most this many bytes further apart than in the question.
const PHRASE_GAP: u32 = 8;
const PHRASE: f32 = 0.3;
/// What is left to a sentence with no number, when one is asked for.
const NO_NUMBER: f32 = 0.8;
/// What is left to one that is little more than a link.
const POINTER: f32 = 0.5;

/// The hits of a question in one page, by sentence.
#[derive(Clone, Debug)]
pub(crate) struct Coverage {
    /// Sorted by term, then by probe and offset.
    pub(crate) marks: Vec<Mark>,
    terms: Vec<OfTerm>,
}

#[derive(Clone, Debug, Default)]
struct OfTerm {
    /// The marks of its strongest probe on this page, in the order of the text.
    best_marks: Range<usize>,
    /// How strongly the page's label holds it.
    in_label: f32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Mark {
    pub(crate) term: u32,
    pub(crate) sentence: u32,
    pub(crate) at: u32,
    pub(crate) strength: f32,
}

/// Working memory that serves one page after another.
#[derive(Default)]
pub(crate) struct Scratch {
    lanes: Vec<Lanes>,
    /// For each sentence of the last page, the sum of the shares of the terms as far as it covers
    /// them, and more for those that stand together as they do in the question.
    pub(crate) scores: Vec<f32>,
}

impl Coverage {
    pub(crate) fn new(page: &Page, hits: &[Hit], query: &Query, stats: &TermStats) -> Self {
        let layout = page.layout();
        let mut terms = vec![OfTerm::default(); query.terms.len()];
        let mut marks = Vec::with_capacity(hits.len());
        for hits in hits.chunk_by(|a, b| a.probe == b.probe) {
            let number = hits[0].probe as usize;
            let Some(probe) = query.probes.get(number) else { break };
            let (term, strength, start) = (probe.term, stats.strengths[number], marks.len());
            for hit in hits {
                if probe.strength < 1.0 && !query.is_whole_at(hit, page.body(), page.label()) {
                    continue;
                } else if hit.at == IN_LABEL {
                    terms[term].in_label = terms[term].in_label.max(strength);
                } else if let Some(sentence) = layout.sentence_at(hit.at) {
                    marks.push(Mark { term: term as u32, sentence, at: hit.at, strength });
                }
            }
            if terms[term].best_marks.is_empty() {
                terms[term].best_marks = start..marks.len();
            }
        }
        Self { marks, terms }
    }

    pub(crate) fn best_marks_of(&self, term: usize) -> &[Mark] {
        &self.marks[self.terms[term].best_marks.clone()]
    }

    /// How strongly the page's label holds a term.
    pub(crate) fn in_label(&self, term: usize) -> f32 {
        self.terms[term].in_label
    }

    /// How strongly the sentences that `accept` takes hold each term.
    pub(crate) fn held_by(&self, accept: impl Fn(usize) -> bool) -> Vec<f32> {
        let mut held = vec![0.0_f32; self.terms.len()];
        for mark in self.marks.iter().filter(|mark| accept(mark.sentence as usize)) {
            held[mark.term as usize] = held[mark.term as usize].max(mark.strength);
        }
        held
    }

    /// The few headings that hold most of the question themselves, the best first.
    pub(crate) fn best_headings(&self, page: &Page, shares: &[f32]) -> Vec<usize> {
        const MOST: usize = 4;
        let all = &page.layout().sentences;
        let marks = self.marks.iter().filter(|it| all[it.sentence as usize].form == Form::Heading);
        let mut headings = Vec::from_iter(marks.map(|mark| (mark.sentence, mark.term, 0.0)));
        headings.sort_unstable_by_key(|&(sentence, term, _)| (sentence, term));
        headings.dedup();
        headings.iter_mut().for_each(|(_, term, share)| *share = shares[*term as usize]);
        headings.dedup_by(|next, first| {
            first.2 += if next.0 == first.0 { next.2 } else { 0.0 };
            next.0 == first.0
        });
        let len = |at: u32| all[at as usize].range().len();
        headings.sort_by(|a, b| b.2.total_cmp(&a.2).then_with(|| len(a.0).cmp(&len(b.0))));
        headings.iter().take(MOST).map(|heading| heading.0 as usize).collect()
    }

    /// Fills [`Scratch::scores`], and returns the share of the question whose neighbouring words are
    /// neighbours somewhere on the page.
    pub(crate) fn score(
        &self,
        page: &Page,
        query: &Query,
        shares: &[f32],
        into: &mut Scratch,
    ) -> f32 {
        let (sentences, Scratch { lanes, scores }) = (&page.layout().sentences, into);
        scores.clear();
        scores.resize(sentences.len(), 0.0);
        for first in (0..self.terms.len()).step_by(LANES) {
            lanes.clear();
            lanes.resize(sentences.len(), [0.0; LANES]);
            let from = |term: usize| self.marks.partition_point(|mark| (mark.term as usize) < term);
            for mark in &self.marks[from(first)..from(first + LANES)] {
                let lane = &mut lanes[mark.sentence as usize][mark.term as usize % LANES];
                *lane = lane.max(mark.strength);
            }
            let shares = from_fn(|lane| shares.get(first + lane).copied().unwrap_or(0.0));
            let label = from_fn(|lane| self.terms.get(first + lane).map_or(0.0, |it| it.in_label));
            add_covers(sentences, lanes, times(label, ONE_STEP), shares, scores);
        }
        let (mut in_phrases, mut counted) = (0.0, None);
        self.each_phrase(query, |[first, second], sentence, strength| {
            let share = shares[first].midpoint(shares[second]);
            scores[sentence] += PHRASE * share * strength;
            in_phrases += if counted.replace(second) == Some(second) { 0.0 } else { share };
        });
        let no_number = if query.expects.is_number() { NO_NUMBER } else { 1.0 };
        for (score, sentence) in scores.iter_mut().zip(sentences) {
            let prior = if sentence.form == Form::Heading { 0.0 } else { weight(sentence) };
            *score *= prior * if sentence.has_number { 1.0 } else { no_number }
                / (1.0 + LONG_SENTENCE / HALF_LIFE * sentence.range().len() as f32);
        }
        in_phrases
    }

    /// Calls `visit` with two terms, a sentence where they stand as in the question, and a strength.
    pub(crate) fn each_phrase(&self, query: &Query, mut visit: impl FnMut([usize; 2], usize, f32)) {
        for (second, term) in query.terms.iter().enumerate() {
            let Some((first, distance)) = term.follows else { continue };
            let gap = distance + PHRASE_GAP;
            let mut seconds = self.best_marks_of(second).iter().peekable();
            let mut visited = None;
            for mark in self.best_marks_of(first) {
                while seconds.next_if(|next| next.at <= mark.at).is_some() {}
                let Some(next) = seconds.peek() else { break };
                let is_phrase = next.sentence == mark.sentence && next.at - mark.at <= gap;
                if is_phrase && visited.replace(mark.sentence) != Some(mark.sentence) {
                    visit([first, second], mark.sentence as usize, mark.strength * next.strength);
                }
            }
        }
    }
}

/// Adds to each sentence's score its cover of a few terms. `lanes` has what each holds itself, and
/// is left with what each hands down to those that it introduces.
fn add_covers(
    sentences: &[Sentence],
    lanes: &mut [Lanes],
    label: Lanes,
    shares: Lanes,
    scores: &mut [f32],
) {
    let mut near = [0.0; LANES];
    for (at, (sentence, score)) in sentences.iter().zip(scores).enumerate() {
        let (own, above) = (lanes[at], sentence.parent().map_or(label, |parent| lanes[parent]));
        near = times(near, carry_over(sentence));
        let cover = most(most(own, above), times(near, ONE_STEP));
        let gains: Lanes = from_fn(|lane| (cover[lane] + ALSO_ABOVE * above[lane]) * shares[lane]);
        let half: [f32; 4] = from_fn(|lane| gains[lane] + gains[lane + 4]);
        *score += (half[0] + half[2]) + (half[1] + half[3]);
        lanes[at] = most(above, times(own, ONE_STEP));
        // It must reach zero, since numbers that only come close to it are very slow to multiply.
        let decay = HALF_LIFE / (HALF_LIFE + sentence.range().len() as f32);
        near = most(near.map(|lane| lane * decay - f32::EPSILON), times(own, weight(sentence)));
    }
}

/// How much of the sense of what precedes a sentence carries over to it.
fn carry_over(sentence: &Sentence) -> f32 {
    match sentence.block {
        _ if !sentence.starts_block => 1.0,
        _ if sentence.follows_gap => 0.0,
        Form::Heading | Form::TableRow | Form::Field => 0.0,
        _ => ONE_STEP,
    }
}

/// How much its words say.
fn weight(sentence: &Sentence) -> f32 {
    if sentence.form == Form::Pointer { POINTER } else { 1.0 }
}

#[inline]
fn most(a: Lanes, b: Lanes) -> Lanes {
    from_fn(|lane| if a[lane] > b[lane] { a[lane] } else { b[lane] })
}

#[inline]
fn times(lanes: Lanes, factor: f32) -> Lanes {
    lanes.map(|lane| lane * factor)
}
