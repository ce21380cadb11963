//! The postings of a preloaded vault, decoded once, which was a third of each question's ranking.

use foldhash::HashMap;
use orienteer_search::index::{Posting, TermIndex, term_hash};

use super::schema::{BODY, LABEL};
use crate::terms::Count;

/// For the hash of each term, the files that hold it, in order.
pub(super) struct Decoded(HashMap<u64, Vec<Count>>);

impl Decoded {
    pub(super) fn new(index: &TermIndex) -> Option<Self> {
        let mut all = HashMap::<u64, Vec<Count>>::default();
        for field in [BODY, LABEL] {
            for (term, postings) in index.terms(field, "", |_| true).ok()? {
                add_postings(all.entry(term_hash(&term)).or_default(), field, &postings);
            }
        }
        all.values_mut().for_each(merge);
        Some(Self(all))
    }

    pub(super) fn get(&self, hash: u64) -> Option<&[Count]> {
        self.0.get(&hash).map(Vec::as_slice)
    }
}

pub(super) fn add_postings(counts: &mut Vec<Count>, field: usize, postings: &[Posting]) {
    let count = |it: &Posting| Count { file: it.doc, count: it.count, in_label: field == LABEL };
    counts.extend(postings.iter().map(count));
}

/// Sorts by file. A page may hold a probe in both fields and in several terms, and is counted once.
pub(super) fn merge(counts: &mut Vec<Count>) {
    if counts.is_sorted_by(|a, b| a.file < b.file) {
        return;
    }
    counts.sort_by_key(|count| count.file);
    counts.dedup_by(|next, first| {
        if next.file == first.file {
            first.count += next.count;
            first.in_label |= next.in_label;
        }
        next.file == first.file
    });
}
