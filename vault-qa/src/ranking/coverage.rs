//! How much of a question each sentence of a page covers.
//!
//! A term counts in full in the sentence that holds it, and in part in the sentences around it,
//! under a heading that holds it, or anywhere on a page whose title does.

use std::array::from_fn;
use std::ops::{Range, RangeInclusive};

use super::bm25::TermStats;
use super::sentence::{carry_over, context_weight, decay, prior};
use crate::pages::{Form, Page, Sentence};
use crate::question::Query;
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
pub(crate) struct Coverage<'a> {
    sentences: &'a [Sentence],
    query: &'a Query,
    /// Sorted by term, then by probe and offset.
    marks: Vec<Mark>,
    /// For each term, the marks of its strongest probe on this page, in the order of the text.
    best_marks: Vec<Range<usize>>,
    /// How strongly the page's label holds each term.
    in_label: Vec<f32>,
}

/// Working memory that serves one page after another.
#[derive(Default)]
pub(crate) struct Scratch(Vec<Lanes>);

#[derive(Clone, Copy)]
pub(super) struct Mark {
    term: u32,
    pub(super) sentence: u32,
    at: u32,
    pub(super) strength: f32,
}

impl<'a> Coverage<'a> {
    pub(crate) fn new(page: &'a Page, hits: &[Hit], query: &'a Query, stats: &TermStats) -> Self {
        let layout = page.layout();
        let mut in_label = vec![0.0_f32; query.terms.len()];
        let mut marks = Vec::with_capacity(hits.len());
        let mut best_marks = vec![0..0; query.terms.len()];
        for hits in hits.chunk_by(|a, b| a.probe == b.probe) {
            let probe = hits[0].probe as usize;
            let (term, strength) = (query.probes[probe].term, stats.strengths[probe]);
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

    pub(super) fn best_marks_of(&self, term: usize) -> &[Mark] {
        &self.marks[self.best_marks[term].clone()]
    }

    /// How strongly the page holds a term anywhere.
    pub(crate) fn on_page(&self, term: usize) -> f32 {
        let strengths = self.marks_of(term..term + 1).iter().map(|mark| mark.strength);
        strengths.fold(self.in_label[term], f32::max)
    }

    /// How strongly some sentences hold a term themselves.
    pub(crate) fn within(&self, sentences: &RangeInclusive<usize>, term: usize) -> f32 {
        let marks = self.marks_of(term..term + 1).iter();
        let inside = marks.filter(|mark| sentences.contains(&(mark.sentence as usize)));
        inside.map(|mark| mark.strength).fold(0.0, f32::max)
    }

    /// For each sentence, the sum of the `shares` of the terms that it holds itself.
    pub(crate) fn own_shares(&self, shares: &[f32]) -> Vec<f32> {
        let mut own = vec![0.0; self.sentences.len()];
        for (term, share) in shares.iter().enumerate() {
            for marks in self.best_marks_of(term).chunk_by(|a, b| a.sentence == b.sentence) {
                own[marks[0].sentence as usize] += share * marks[0].strength;
            }
        }
        own
    }

    /// The few headings with the most hits, the most first.
    pub(crate) fn best_headings(&self) -> Vec<usize> {
        const MOST: usize = 6;
        let mut hits: Vec<usize> = self.marks.iter().map(|mark| mark.sentence as usize).collect();
        hits.retain(|&at| self.sentences[at].form == Form::Heading);
        hits.sort_unstable();
        let mut headings: Vec<_> = hits.chunk_by(|a, b| a == b).collect();
        headings.sort_by_key(|hits| std::cmp::Reverse(hits.len()));
        headings.iter().take(MOST).map(|hits| hits[0]).collect()
    }

    /// In how many sentences a term stands.
    pub(crate) fn spread_of(&self, term: usize) -> usize {
        self.best_marks_of(term).chunk_by(|a, b| a.sentence == b.sentence).count()
    }

    /// For each sentence, the sum of the `shares` of the terms as far as it covers them, and more
    /// for those that stand together as they do in the question.
    pub(crate) fn scores(&self, shares: &[f32], scratch: &mut Scratch) -> Vec<f32> {
        let mut scores = vec![0.0; self.sentences.len()];
        self.each_cover(scratch, |first, covers| {
            let shares: Lanes = from_fn(|lane| shares.get(first + lane).copied().unwrap_or(0.0));
            for (score, cover) in scores.iter_mut().zip(covers) {
                let half: [f32; 4] =
                    from_fn(|at| cover[at] * shares[at] + cover[at + 4] * shares[at + 4]);
                *score += (half[0] + half[2]) + (half[1] + half[3]);
            }
        });
        self.each_phrase(|[first, second], sentence, strength| {
            scores[sentence] += PHRASE * shares[first].midpoint(shares[second]) * strength;
        });
        for at in 1..scores.len() {
            if self.sentences[at - 1].form == Form::Heading {
                scores[at] = scores[at].max(scores[at - 1] * UNDER_HEADING);
            }
        }
        let no_number = if self.query.expects.is_number() { NO_NUMBER } else { 1.0 };
        scores.iter_mut().zip(self.sentences).for_each(|(score, sentence)| {
            *score *= prior(sentence) * if sentence.has_number { 1.0 } else { no_number }
        });
        scores
    }

    /// How far one sentence covers each term.
    pub(crate) fn cover_of(&self, sentence: usize, scratch: &mut Scratch) -> Vec<f32> {
        let mut cover = Vec::new();
        self.each_cover(scratch, |_, covers| cover.extend(covers[sentence]));
        cover
    }

    /// Calls `visit` with the first of each few terms, and how far each sentence covers those.
    fn each_cover(&self, Scratch(scratch): &mut Scratch, mut visit: impl FnMut(usize, &[Lanes])) {
        let none: Lanes = [0.0; LANES];
        scratch.resize(scratch.len().max(3 * self.sentences.len()), none);
        let (own, scratch) = scratch.split_at_mut(self.sentences.len());
        let (covers, inherited) = scratch.split_at_mut(self.sentences.len());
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
                near = times(near, carry_over(sentence));
                covers[at] = most(most(own[at], inherited[at]), times(near, FROM_BEFORE));
                covers[at] = from_fn(|lane| covers[at][lane] + ALSO_ABOVE * inherited[at][lane]);
                near = most(times(own[at], context_weight(sentence)), decayed(near, sentence));
            }
            near = none;
            for ((sentence, cover), own) in self.sentences.iter().zip(&mut *covers).zip(&*own).rev()
            {
                *cover = most(*cover, times(near, FROM_AFTER));
                near = times(
                    most(times(*own, context_weight(sentence)), decayed(near, sentence)),
                    carry_over(sentence),
                );
            }
            visit(first, covers);
        }
    }

    /// The share of the question whose neighbouring words are neighbours somewhere on the page.
    pub(super) fn share_in_phrases(&self, shares: &[f32]) -> f32 {
        let (mut share, mut counted) = (0.0, None);
        self.each_phrase(|[first, second], _, _| {
            if counted.replace(second) != Some(second) {
                share += shares[first].midpoint(shares[second]);
            }
        });
        share
    }

    /// Calls `visit` with two terms, a sentence where they stand as in the question, and a strength.
    fn each_phrase(&self, mut visit: impl FnMut([usize; 2], usize, f32)) {
        for (second, term) in self.query.terms.iter().enumerate() {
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
fn decayed(near: Lanes, sentence: &Sentence) -> Lanes {
    most(near.map(|lane| lane * decay(sentence) - 0.001), [0.0; LANES])
}
