//! The `owns` keywords that hold a term or are held in it.

use super::{Declared, Item};
use crate::EvidenceKind;

/// The fewest characters that the shorter of the two may have.
const SHORTEST: usize = 4;

type Gram = [u8; SHORTEST];

#[derive(Debug)]
pub(crate) struct Keywords {
    /// Each distinct keyword with the repos that own it, sorted.
    keywords: Vec<(Box<str>, Vec<Item>)>,
    /// Every run of four bytes in a keyword, with its offset and the keyword's number, sorted.
    grams: Vec<(u32, u32, u32)>,
}

impl Keywords {
    pub(crate) fn new(declared: &Declared) -> Self {
        let long = declared.exact.iter().filter(|(keyword, _)| is_long_enough(keyword));
        let mut keywords: Vec<(Box<str>, Vec<Item>)> = long
            .filter_map(|(keyword, items)| {
                let owned = items.iter().filter(|item| item.kind == EvidenceKind::Owns);
                let items: Vec<_> =
                    owned.map(|&item| Item { kind: EvidenceKind::OwnsPartial, ..item }).collect();
                (!items.is_empty()).then(|| (keyword.into(), items))
            })
            .collect();
        keywords.sort_unstable_by(|a, b| a.0.cmp(&b.0));
        let mut all = Vec::new();
        for ((keyword, _), number) in keywords.iter().zip(0..) {
            all.extend(grams(keyword).zip(0..).map(|(gram, offset)| (gram, offset, number)));
        }
        all.sort_unstable();
        Self { keywords, grams: all }
    }

    /// The owners of each keyword that overlaps `term` without being it, the rarest keyword first.
    pub(crate) fn overlapping(&self, term: &str) -> Vec<&[Item]> {
        if !is_long_enough(term) {
            return Vec::new();
        }
        let mut found = Vec::new();
        for (start, gram) in grams(term).enumerate() {
            let first = self.grams.partition_point(|entry| entry.0 < gram);
            // Past the term's start, only the start of a keyword can begin an overlap.
            let places = self.grams[first..].iter();
            let places = places.take_while(|entry| entry.0 == gram && (start == 0 || entry.1 == 0));
            for &(_, offset, number) in places {
                let keyword = self.keywords[number as usize].0.as_bytes();
                let holds_term =
                    start == 0 && keyword[offset as usize..].starts_with(term.as_bytes());
                let is_held = offset == 0 && term.as_bytes()[start..].starts_with(keyword);
                if (holds_term || is_held) && keyword.len() != term.len() {
                    found.push(number as usize);
                }
            }
        }
        found.sort_unstable_by_key(|&number| (self.keywords[number].1.len(), number));
        found.dedup();
        found.into_iter().map(|number| self.keywords[number].1.as_slice()).collect()
    }
}

fn is_long_enough(text: &str) -> bool {
    text.chars().nth(SHORTEST - 1).is_some()
}

fn grams(text: &str) -> impl Iterator<Item = u32> {
    text.as_bytes().array_windows().map(|gram: &Gram| u32::from_be_bytes(*gram))
}
