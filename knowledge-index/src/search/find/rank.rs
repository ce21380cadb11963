//! The exact total and the best few notes: more terms matched, then more of them by tag, then path.

use std::borrow::Cow;
use std::cmp::Reverse;

use super::Mode;
use super::terms::{Term, Terms};
use crate::catalog::{Catalog, Id, NoteSet, ones};
use crate::index::HintSearch;

/// The total, and the first `limit` notes in order. The terms must be resolved against `catalog`.
#[inline]
pub(super) fn rank(
    catalog: &Catalog,
    hints: &HintSearch,
    terms: &Terms,
    limit: usize,
) -> (usize, Vec<Id>) {
    if let Some([notes]) = terms.plain_tags(catalog) {
        (notes.len(), notes.first(limit))
    } else if let Some([a, b]) = terms.plain_tags(catalog) {
        two_tags(a, b, terms.mode, limit)
    } else {
        rank_any(catalog, hints, terms, limit)
    }
}

fn rank_any(
    catalog: &Catalog,
    hints: &HintSearch,
    terms: &Terms,
    limit: usize,
) -> (usize, Vec<Id>) {
    let postings = |term| Postings::of(term, catalog, hints);
    let ranking =
        Ranking { mode: terms.mode, wanted: &[], excluded: &[], universe: catalog.len(), limit };
    match &terms.all[..] {
        [term] => postings(term).first(limit),
        [a, b] if !a.is_excluded && !b.is_excluded => match [postings(a), postings(b)] {
            [a, b] if a.by_hint.len() + b.by_hint.len() == 0 => {
                two_tags(&a.by_tag, &b.by_tag, terms.mode, limit)
            }
            both => Ranking { wanted: &both, ..ranking }.run(),
        },
        _ => {
            let wanted = Vec::from_iter(terms.wanted().map(postings));
            let excluded = Vec::from_iter(terms.excluded().map(postings));
            Ranking { wanted: &wanted, excluded: &excluded, ..ranking }.run()
        }
    }
}

/// Two sets need no scores: the notes of both come first, and their number gives that of the union.
fn two_tags(a: &NoteSet, b: &NoteSet, mode: Mode, limit: usize) -> (usize, Vec<Id>) {
    let mut first = Vec::with_capacity(limit.min(a.len() + b.len()));
    let shared = a.intersect(b, limit, &mut first);
    if mode == Mode::And {
        return (shared, first);
    }
    let total = a.len() + b.len() - shared;
    a.fill_with_unshared(b, limit.min(total), &mut first);
    (total, first)
}

/// The notes of one term.
struct Postings<'a> {
    by_tag: Cow<'a, NoteSet>,
    by_hint: Cow<'a, NoteSet>,
}

struct Ranking<'a> {
    mode: Mode,
    wanted: &'a [Postings<'a>],
    excluded: &'a [Postings<'a>],
    universe: usize,
    limit: usize,
}

impl<'a> Postings<'a> {
    fn of(term: &Term, catalog: &'a Catalog, hints: &'a HintSearch) -> Self {
        let needle = term.may_be_in_hint.then(|| term.needle()).flatten();
        Self {
            by_tag: term.tag.map_or_else(
                || term.tagged_below(catalog),
                |tag| Cow::Borrowed(catalog.tagged(tag)),
            ),
            by_hint: needle
                .map_or(Cow::Borrowed(NoteSet::EMPTY), |needle| hints.notes(catalog, &needle)),
        }
    }

    fn len_at_most(&self) -> usize {
        self.by_tag.len() + self.by_hint.len()
    }

    fn contains(&self, note: Id) -> bool {
        self.by_tag.contains(note) || self.by_hint.contains(note)
    }

    /// In the order of a query for this term alone.
    fn notes(&self) -> impl Iterator<Item = Id> {
        self.by_tag.iter().chain(self.by_hint.iter().filter(|&note| !self.by_tag.contains(note)))
    }

    fn first(&self, limit: usize) -> (usize, Vec<Id>) {
        let total = self.len_at_most() - self.by_tag.intersect(&self.by_hint, 0, &mut Vec::new());
        let mut first = Vec::with_capacity(total.min(limit));
        self.notes().take(total.min(limit)).for_each(|note| first.push(note));
        (total, first)
    }
}

impl Ranking<'_> {
    fn run(&self) -> (usize, Vec<Id>) {
        let rarest = self.wanted.iter().min_by_key(|term| term.len_at_most());
        let sources = match self.mode {
            Mode::And => rarest.map_or(&[][..], std::slice::from_ref),
            Mode::Or => self.wanted,
        };
        // Looking a note up costs about as much as passing over four words of bits.
        if sources.iter().map(Postings::len_at_most).sum::<usize>() <= self.universe / 256 {
            self.score_each(sources)
        } else {
            self.score_all()
        }
    }

    /// Looks each note of `sources` up in every term.
    fn score_each(&self, sources: &[Postings<'_>]) -> (usize, Vec<Id>) {
        let needed = if self.mode == Mode::And { self.wanted.len() } else { 1 };
        let score = |note| {
            let matched = self.wanted.iter().filter(|term| term.contains(note)).count();
            let is_match =
                matched >= needed && !self.excluded.iter().any(|term| term.contains(note));
            let by_tag = || self.wanted.iter().filter(|term| term.by_tag.contains(note)).count();
            is_match.then(|| (Reverse((matched as u32, by_tag() as u32)), note))
        };
        let mut scored = Vec::from_iter(sources.iter().flat_map(Postings::notes).filter_map(score));
        scored.sort();
        scored.dedup();
        (scored.len(), scored.iter().take(self.limit).map(|&(_, note)| note).collect())
    }

    /// Scores all notes at once, 64 to a word.
    fn score_all(&self) -> (usize, Vec<Id>) {
        let words = self.universe.div_ceil(64);
        let mut matching = vec![if self.mode == Mode::And { u64::MAX } else { 0 }; words];
        let (mut matched, mut by_tag) = (Counts::default(), Counts::default());
        let has_hints = self.wanted.iter().any(|term| term.by_hint.len() > 0);
        for term in self.wanted {
            let mut bits = vec![0; words];
            term.by_tag.add_to(&mut bits);
            if has_hints {
                by_tag.add(bits.clone());
                term.by_hint.add_to(&mut bits);
            }
            match self.mode {
                Mode::And => combine(&mut matching, &bits, |all, term| all & term),
                Mode::Or => {
                    combine(&mut matching, &bits, |any, term| any | term);
                    matched.add(bits);
                }
            }
        }
        for term in self.excluded {
            let mut bits = vec![0; words];
            term.by_tag.add_to(&mut bits);
            term.by_hint.add_to(&mut bits);
            combine(&mut matching, &bits, |kept, term| kept & !term);
        }
        let total = matching.iter().map(|word| word.count_ones() as usize).sum::<usize>();
        let digits = Vec::from_iter(matched.digits.iter().rev().chain(by_tag.digits.iter().rev()));
        let mut first = Vec::with_capacity(total.min(self.limit));
        take_highest(matching, &digits, total.min(self.limit), &mut first);
        (total, first)
    }
}

/// A count for each note, held as one row of bits for each binary digit, the lowest first.
#[derive(Default)]
struct Counts {
    digits: Vec<Vec<u64>>,
    additions: usize,
}

impl Counts {
    /// Adds one to the count of each note whose bit is set.
    fn add(&mut self, mut carry: Vec<u64>) {
        for digit in &mut self.digits {
            for (digit, carry) in digit.iter_mut().zip(&mut carry) {
                (*digit, *carry) = (*digit ^ *carry, *digit & *carry);
            }
        }
        self.additions += 1;
        if self.additions.is_power_of_two() {
            self.digits.push(carry);
        }
    }
}

/// Fills `first` up to `limit` with the `notes` whose `digits`, the highest first, are greatest.
fn take_highest(mut notes: Vec<u64>, digits: &[&Vec<u64>], limit: usize, first: &mut Vec<Id>) {
    for (at, digit) in digits.iter().enumerate() {
        if first.len() == limit {
            return;
        }
        if notes.iter().zip(*digit).any(|(notes, digit)| notes & digit != 0) {
            let higher = notes.iter().zip(*digit).map(|(notes, digit)| notes & digit).collect();
            take_highest(higher, &digits[at + 1..], limit, first);
            combine(&mut notes, digit, |notes, digit| notes & !digit);
        }
    }
    first.extend(ones(notes.into_iter()).take(limit - first.len()));
}

fn combine(target: &mut [u64], other: &[u64], operation: impl Fn(u64, u64) -> u64) {
    target.iter_mut().zip(other).for_each(|(target, &other)| *target = operation(*target, other));
}
