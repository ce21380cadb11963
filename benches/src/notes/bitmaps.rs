//! The floor for tag queries: a hash map of roaring bitmaps, with no hints, ranking or report.

use std::collections::HashMap;

use roaring::RoaringBitmap;

use super::peers::{Answer, LIMIT};
use super::{Corpus, Kind, aliases};

pub(super) struct Bitmaps {
    notes: HashMap<String, RoaringBitmap>,
    aliases: HashMap<String, String>,
    none: RoaringBitmap,
}

/// A query with its terms looked up.
pub(super) enum Prepared<'a> {
    One(&'a RoaringBitmap),
    Both([&'a RoaringBitmap; 2]),
    Either([&'a RoaringBitmap; 2]),
}

impl Bitmaps {
    pub(super) fn new(corpus: &Corpus) -> Self {
        let mut notes = HashMap::<_, RoaringBitmap>::new();
        for (note, number) in corpus.notes.iter().zip(0..) {
            for tag in note.tags() {
                notes.entry(tag.clone()).or_default().insert(number);
            }
        }
        Self { notes, aliases: aliases().collect(), none: RoaringBitmap::new() }
    }

    pub(super) fn prepare(&self, kind: Kind, terms: &[String]) -> Prepared<'_> {
        let notes = |at: usize| {
            let tag = self.aliases.get(&terms[at]).unwrap_or(&terms[at]);
            self.notes.get(tag).unwrap_or(&self.none)
        };
        let pair = || {
            let (a, b) = (notes(0), notes(1));
            if a.len() <= b.len() { [a, b] } else { [b, a] }
        };
        match kind {
            Kind::And => Prepared::Both(pair()),
            Kind::Or => Prepared::Either(pair()),
            _ => Prepared::One(notes(0)),
        }
    }
}

impl Prepared<'_> {
    pub(super) fn run(&self) -> Answer {
        let mut first = Vec::with_capacity(LIMIT);
        let mut shared = |small: &RoaringBitmap, large: &RoaringBitmap| {
            let both = small & large;
            first.extend(both.iter().take(LIMIT));
            both.len()
        };
        let total = match *self {
            Self::One(notes) => {
                first.extend(notes.iter().take(LIMIT));
                notes.len()
            }
            Self::Both([small, large]) => shared(small, large),
            Self::Either([small, large]) => {
                let total = small.len() + large.len() - shared(small, large);
                let (mut a, mut b) = (small.iter().peekable(), large.iter().peekable());
                while first.len() < LIMIT.min(total as usize) {
                    match (a.peek(), b.peek()) {
                        (Some(x), Some(y)) if x == y => _ = (a.next(), b.next()),
                        (Some(x), Some(y)) if x > y => first.extend(b.next()),
                        _ => first.extend(a.next().or_else(|| b.next())),
                    }
                }
                total
            }
        };
        (total as usize, first)
    }
}
