//! How much of a question each sentence of a page covers.
//!
//! A term counts in full in the sentence that holds it, and in part in the sentences around it,
//! under a heading that holds it, or anywhere on a page whose title does.

use std::array::from_fn;
use std::ops::Range;

use super::query::Query;
use super::sentence::{bond, fade, voice, worth};
use super::weights::Weights;
use crate::pages::{Form, Page, Sentence};
use crate::terms::{Hit, IN_LABEL};

/// Terms are weighed several at a time, which compiles to vector instructions.
const LANES: usize = 8;
type Lanes = [f32; LANES];

const FROM_BEFORE: f32 = 0.7;
const FROM_AFTER: f32 = 0.6;
const FROM_PARENT: f32 = 0.8;
const FROM_LABEL: f32 = 0.7;
/// Two words make a phrase if they are at most this many bytes further apart than in the question.
const PHRASE_GAP: u32 = 8;
const PHRASE: f32 = 0.3;
/// A heading that restates the question is answered by what comes first under it.
const UNDER_HEADING: f32 = 0.9;
/// A sentence whose heading or title has a term too is more surely about it.
const ALSO_ABOVE: f32 = 0.1;
/// What is left to a sentence with no number, when one is asked for.
const NO_NUMBER: f32 = 0.8;

/// The hits of a question in one page, by sentence.
pub(crate) struct Focus<'a> {
    sentences: &'a [Sentence],
    query: &'a Query,
    /// Sorted by term, then by probe and offset.
    marks: Vec<Mark>,
    /// For each term, the marks of its strongest probe on this page, in the order of the text.
    best_marks: Vec<Range<usize>>,
    /// How strongly the page's label holds each term.
    pub(crate) in_label: Vec<f32>,
}

/// Working memory that serves one page after another.
#[derive(Default)]
pub(crate) struct Room(Vec<Lanes>);

#[derive(Clone, Copy)]
struct Mark {
    term: u32,
    sentence: u32,
    at: u32,
    strength: f32,
}

impl<'a> Focus<'a> {
    pub(crate) fn new(page: &'a Page, hits: &[Hit], query: &'a Query, weights: &Weights) -> Self {
        let layout = page.layout();
        let mut in_label = vec![0.0_f32; query.terms.len()];
        let mut marks = Vec::with_capacity(hits.len());
        let mut best_marks = vec![0..0; query.terms.len()];
        for hits in hits.chunk_by(|a, b| a.probe == b.probe) {
            let probe = hits[0].probe as usize;
            let (term, strength) = (query.probes[probe].term, weights.strengths[probe]);
            let start = marks.len();
            for &Hit { at, .. } in hits {
                if at == IN_LABEL {
                    in_label[term] = in_label[term].max(strength);
                } else if let Some(sentence) = layout.sentence_at(at) {
                    marks.push(Mark { term: term as u32, sentence, at, strength });
                }
            }
            if best_marks[term].is_empty() {
                best_marks[term] = start..marks.len();
            }
        }
        Self { sentences: &layout.sentences, query, marks, best_marks, in_label }
    }

    fn marks_of(&self, terms: Range<usize>) -> &[Mark] {
        let from = |term: usize| self.marks.partition_point(|mark| (mark.term as usize) < term);
        &self.marks[from(terms.start)..from(terms.end)]
    }

    fn best_marks_of(&self, term: usize) -> &[Mark] {
        &self.marks[self.best_marks[term].clone()]
    }

    /// How strongly the page holds a term anywhere.
    pub(crate) fn on_page(&self, term: usize) -> f32 {
        let strengths = self.marks_of(term..term + 1).iter().map(|mark| mark.strength);
        strengths.fold(self.in_label[term], f32::max)
    }

    /// In how many sentences a term stands.
    pub(crate) fn spread_of(&self, term: usize) -> usize {
        self.best_marks_of(term).chunk_by(|a, b| a.sentence == b.sentence).count()
    }

    /// For each sentence, the sum of the `shares` of the terms as far as it covers them, and more
    /// for those that stand together as they do in the question.
    pub(crate) fn scores(&self, shares: &[f32], room: &mut Room) -> Vec<f32> {
        let mut scores = vec![0.0; self.sentences.len()];
        self.each_cover(room, |first, covers| {
            let shares: Lanes = from_fn(|lane| shares.get(first + lane).copied().unwrap_or(0.0));
            for (score, cover) in scores.iter_mut().zip(covers) {
                let half: [f32; 4] =
                    from_fn(|at| cover[at] * shares[at] + cover[at + 4] * shares[at + 4]);
                *score += (half[0] + half[2]) + (half[1] + half[3]);
            }
        });
        self.add_phrases(shares, &mut scores);
        for at in 1..scores.len() {
            if self.sentences[at - 1].form == Form::Heading {
                scores[at] = scores[at].max(scores[at - 1] * UNDER_HEADING);
            }
        }
        let no_number = if self.query.asks_for_number { NO_NUMBER } else { 1.0 };
        scores.iter_mut().zip(self.sentences).for_each(|(score, sentence)| {
            *score *= worth(sentence) * if sentence.has_number { 1.0 } else { no_number }
        });
        scores
    }

    /// How far one sentence covers each term.
    pub(crate) fn cover_of(&self, sentence: usize, room: &mut Room) -> Vec<f32> {
        let mut cover = Vec::new();
        self.each_cover(room, |_, covers| cover.extend(covers[sentence]));
        cover
    }

    /// Calls `visit` with the first of each few terms, and how far each sentence covers those.
    fn each_cover(&self, Room(room): &mut Room, mut visit: impl FnMut(usize, &[Lanes])) {
        let none: Lanes = [0.0; LANES];
        room.resize(room.len().max(3 * self.sentences.len()), none);
        let (own, room) = room.split_at_mut(self.sentences.len());
        let (covers, inherited) = room.split_at_mut(self.sentences.len());
        for first in (0..self.query.terms.len()).step_by(LANES) {
            own.fill(none);
            for mark in self.marks_of(first..first + LANES) {
                let lane = &mut own[mark.sentence as usize][mark.term as usize % LANES];
                *lane = lane.max(mark.strength);
            }
            let label =
                from_fn(|lane| self.in_label.get(first + lane).map_or(0.0, |l| l * FROM_LABEL));
            let mut near = none;
            for (at, sentence) in self.sentences.iter().enumerate() {
                inherited[at] = match sentence.parent() {
                    Some(parent) => most(inherited[parent], times(own[parent], FROM_PARENT)),
                    None => label,
                };
                near = times(near, bond(sentence));
                covers[at] = most(most(own[at], inherited[at]), times(near, FROM_BEFORE));
                covers[at] = from_fn(|lane| covers[at][lane] + ALSO_ABOVE * inherited[at][lane]);
                near = most(times(own[at], voice(sentence)), faded(near, sentence));
            }
            near = none;
            for ((sentence, cover), own) in self.sentences.iter().zip(&mut *covers).zip(&*own).rev()
            {
                *cover = most(*cover, times(near, FROM_AFTER));
                near = times(
                    most(times(*own, voice(sentence)), faded(near, sentence)),
                    bond(sentence),
                );
            }
            visit(first, covers);
        }
    }

    fn add_phrases(&self, shares: &[f32], scores: &mut [f32]) {
        for (second, term) in self.query.terms.iter().enumerate() {
            let Some((first, distance)) = term.follows else { continue };
            let gap = distance + PHRASE_GAP;
            let bonus = PHRASE * shares[first].midpoint(shares[second]);
            let mut seconds = self.best_marks_of(second).iter().peekable();
            let mut rewarded = None;
            for mark in self.best_marks_of(first) {
                while seconds.next_if(|next| next.at <= mark.at).is_some() {}
                let Some(next) = seconds.peek() else { break };
                let is_phrase = next.sentence == mark.sentence && next.at - mark.at <= gap;
                if is_phrase && rewarded.replace(mark.sentence) != Some(mark.sentence) {
                    scores[mark.sentence as usize] += bonus * mark.strength * next.strength;
                }
            }
        }
    }
}

#[inline]
fn most(a: Lanes, b: Lanes) -> Lanes {
    from_fn(|lane| if a[lane] > b[lane] { a[lane] } else { b[lane] })
}

#[inline]
fn times(lanes: Lanes, factor: f32) -> Lanes {
    lanes.map(|lane| lane * factor)
}

/// What is left of nearby terms beyond `sentence`. It reaches zero, since numbers that only come
/// close to it are very slow to multiply.
#[inline]
fn faded(near: Lanes, sentence: &Sentence) -> Lanes {
    most(near.map(|lane| lane * fade(sentence) - 0.001), [0.0; LANES])
}
