//! Many small strings and lists, each kind in one allocation.

use std::cmp::Ordering;
use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::RandomState;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use super::Id;

#[derive(Debug, Default)]
pub(crate) struct Strings {
    text: String,
    ends: Vec<usize>,
}

/// Distinct strings, found by their text.
#[derive(Debug, Default)]
pub(crate) struct Interner {
    strings: Strings,
    ids: HashTable<Id>,
    hasher: RandomState,
}

/// A list of numbers for each number.
#[derive(Debug, Default)]
pub(crate) struct Lists {
    items: Vec<Id>,
    ends: Vec<usize>,
}

impl Strings {
    pub(crate) fn push(&mut self, text: &str) -> Id {
        self.text.push_str(text);
        self.ends.push(self.text.len());
        (self.ends.len() - 1) as Id
    }

    #[inline]
    pub(crate) fn get(&self, id: Id) -> &str {
        &self.text[span(&self.ends, id)]
    }

    /// Unlike `get`, this does not look at the text to check for character boundaries.
    fn bytes(&self, id: Id) -> &[u8] {
        &self.text.as_bytes()[span(&self.ends, id)]
    }

    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(crate) fn ids(&self) -> Range<Id> {
        0..self.len() as Id
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Id, &str)> {
        self.ids().map(|id| (id, self.get(id)))
    }

    /// The number of `text`, among strings that are sorted.
    pub(crate) fn find_sorted(&self, text: &str) -> Option<Id> {
        let mut range = self.ids();
        while !range.is_empty() {
            let middle = range.start.midpoint(range.end);
            match self.bytes(middle).cmp(text.as_bytes()) {
                Ordering::Less => range.start = middle + 1,
                Ordering::Greater => range.end = middle,
                Ordering::Equal => return Some(middle),
            }
        }
        None
    }

    /// The strings that contain `needle`, found in one vectorised pass over all of them.
    pub(crate) fn containing(&self, needle: &str) -> Vec<Id> {
        let finder = memchr::memmem::Finder::new(needle);
        let (mut found, mut from) = (Vec::new(), 0);
        while let Some(at) = finder.find(&self.text.as_bytes()[from..]).map(|at| from + at) {
            let id = self.ends.partition_point(|&end| end <= at);
            let Some(&end) = self.ends.get(id) else { break };
            // If this match runs into the next string, so does any later one that starts in this.
            if at + needle.len() <= end {
                found.push(id as Id);
            }
            from = end;
        }
        found
    }

    /// The same strings in the order `ids`.
    pub(crate) fn reordered(&self, ids: &[Id]) -> Self {
        let text = String::with_capacity(self.text.len());
        let mut strings = Self { text, ends: Vec::with_capacity(ids.len()) };
        ids.iter().for_each(|&id| _ = strings.push(self.get(id)));
        strings
    }

    pub(crate) fn shrunk(mut self) -> Self {
        self.text.shrink_to_fit();
        self.ends.shrink_to_fit();
        self
    }
}

impl Interner {
    /// The number of `text`. New strings are numbered in turn.
    pub(crate) fn intern(&mut self, text: &str) -> Id {
        let Self { strings, ids, hasher } = self;
        let rehash = |&id: &Id| hasher.hash_one(strings.get(id));
        match ids.entry(hasher.hash_one(text), |&id| strings.bytes(id) == text.as_bytes(), rehash) {
            Entry::Occupied(entry) => *entry.get(),
            Entry::Vacant(entry) => *entry.insert(strings.push(text)).get(),
        }
    }

    pub(crate) fn find(&self, text: &str) -> Option<Id> {
        self.ids
            .find(self.hasher.hash_one(text), |&id| self.strings.bytes(id) == text.as_bytes())
            .copied()
    }

    pub(crate) fn strings(&self) -> &Strings {
        &self.strings
    }

    pub(crate) fn into_strings(self) -> Strings {
        self.strings.shrunk()
    }
}

impl Lists {
    /// Groups `(list, item)` pairs into `count` lists, keeping their order.
    pub(crate) fn group(count: usize, pairs: impl Iterator<Item = (Id, Id)> + Clone) -> Self {
        let mut ends = vec![0; count];
        pairs.clone().for_each(|(list, _)| ends[list as usize] += 1);
        let mut total = 0;
        for end in &mut ends {
            total += std::mem::replace(end, total);
        }
        let mut items = vec![0; total];
        pairs.for_each(|(list, item)| {
            items[ends[list as usize]] = item;
            ends[list as usize] += 1;
        });
        Self { items, ends }
    }

    #[inline]
    pub(crate) fn get(&self, list: Id) -> &[Id] {
        &self.items[span(&self.ends, list)]
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &[Id]> + Clone {
        (0..self.ends.len() as Id).map(|list| self.get(list))
    }

    /// For each of `count` items, the lists that hold it: sorted, and each once.
    pub(crate) fn inverted(&self, count: usize) -> Self {
        let pairs = self.iter().zip(0..).flat_map(|(items, list)| {
            items.chunk_by(|a, b| a == b).map(move |same| (same[0], list))
        });
        Self::group(count, pairs)
    }
}

#[inline]
fn span(ends: &[usize], id: Id) -> Range<usize> {
    let id = id as usize;
    id.checked_sub(1).map_or(0, |before| ends[before])..ends[id]
}
