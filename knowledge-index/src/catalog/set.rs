//! Sets of notes: a sorted list to walk, a bit for each note to look one up, or both.

use std::array::from_fn;
use std::borrow::Cow;

/// The number of a note, tag, hint or word.
pub(crate) type Id = u32;

/// With more than one note in this many, a list takes longer to walk than the bits.
const TOO_COMMON_TO_LIST: usize = 48;
/// With fewer than one note in this many, bits would take too much memory.
const TOO_RARE_FOR_BITS: usize = 512;

/// A set that is too common to list still lists this many, since most queries ask for no more.
const HEAD: usize = 64;

#[derive(Clone, Debug)]
pub(crate) struct NoteSet {
    /// All of the notes, or only the first few if `bits` has them all.
    list: Vec<Id>,
    /// Empty, or a bit for each note of the index.
    bits: Vec<u64>,
    len: usize,
}

impl NoteSet {
    pub(crate) const EMPTY: &'static Self = &Self { list: Vec::new(), bits: Vec::new(), len: 0 };

    /// The set of `sorted`, which may repeat a note, in the form that suits its share of `universe`.
    pub(crate) fn new(sorted: &[Id], universe: usize) -> Self {
        let mut set = Self::of_list(sorted.to_vec());
        if set.len > (universe / TOO_RARE_FOR_BITS).max(8) {
            let mut bits = vec![0; universe.div_ceil(64)];
            set.add_to(&mut bits);
            set.bits = bits;
            if set.len > universe / TOO_COMMON_TO_LIST {
                set.list.truncate(HEAD);
                set.list.shrink_to_fit();
            }
        }
        set
    }

    /// The set of `sorted`, which may repeat a note, for one use.
    pub(crate) fn of_list(mut sorted: Vec<Id>) -> Self {
        sorted.dedup();
        Self { len: sorted.len(), list: sorted, bits: Vec::new() }
    }

    /// The union of `sets`, which copies nothing if there is only one.
    pub(crate) fn union<'a>(
        sets: impl Iterator<Item = &'a Self> + Clone,
        universe: usize,
    ) -> Cow<'a, Self> {
        let mut first_two = sets.clone();
        let first = first_two.next().unwrap_or(Self::EMPTY);
        if first_two.next().is_none() {
            return Cow::Borrowed(first);
        }
        // Sorting costs about as much for a note as clearing and counting does for a thousand bits.
        if sets.clone().map(Self::len).sum::<usize>() <= universe / 1024 {
            let mut notes = Vec::from_iter(sets.flat_map(Self::iter));
            notes.sort_unstable();
            return Cow::Owned(Self::of_list(notes));
        }
        let mut bits = vec![0; universe.div_ceil(64)];
        sets.for_each(|set| set.add_to(&mut bits));
        let len = bits.iter().map(|word| word.count_ones() as usize).sum();
        Cow::Owned(Self { list: Vec::new(), bits, len })
    }

    pub(crate) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(crate) fn contains(&self, note: Id) -> bool {
        match self.bits.get(note as usize / 64) {
            Some(word) => word >> (note % 64) & 1 == 1,
            None => self.list.binary_search(&note).is_ok(),
        }
    }

    /// The notes, in order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = Id> {
        let (list, bits) =
            if self.is_listed() { (&self.list[..], &[][..]) } else { (&[][..], &self.bits[..]) };
        list.iter().copied().chain(ones(bits.iter().copied()))
    }

    /// The first `limit` notes.
    #[inline]
    pub(crate) fn first(&self, limit: usize) -> Vec<Id> {
        match self.head(limit) {
            Some(head) => head.to_vec(),
            None => self.iter().take(limit).collect(),
        }
    }

    /// How many notes are in both sets. The first of them fill the empty `first` up to `limit`.
    pub(crate) fn intersect(&self, other: &Self, limit: usize, first: &mut Vec<Id>) -> usize {
        let (small, large) = if self.len <= other.len { (self, other) } else { (other, self) };
        match (small.is_listed(), &large.bits[..]) {
            (true, []) => count_and_keep(shared(&small.list, &large.list), limit, first),
            (false, []) => count_and_keep(
                large.list.iter().copied().filter(|&note| small.contains(note)),
                limit,
                first,
            ),
            (true, bits) => {
                let has = |&note: &Id| bits[note as usize / 64] >> (note % 64) & 1 == 1;
                count_and_keep(small.list.iter().copied().filter(has), limit, first)
            }
            (false, bits) => {
                let count = count_shared(&small.bits, bits);
                let words = small.bits.iter().zip(bits).map(|(a, b)| a & b);
                first.extend(ones(words).take(limit.min(count)));
                count
            }
        }
    }

    /// Fills `first`, which holds the notes of both sets, up to `limit` with those of only one.
    pub(crate) fn fill_with_unshared(&self, other: &Self, limit: usize, first: &mut Vec<Id>) {
        // Of the first `limit` notes of a set, enough are not shared.
        let [a, b] = [self, other]
            .map(|set| set.head(limit).map_or_else(|| set.first(limit).into(), Cow::from));
        let (mut at_a, mut at_b, mut len) = (0, 0, first.len());
        first.resize(limit, 0);
        // Which set comes next is a toss-up, so there is no branch on it.
        while len < limit {
            let [x, y] = [a.get(at_a), b.get(at_b)].map(|note| note.copied().unwrap_or(Id::MAX));
            first[len] = x.min(y);
            len += usize::from(x != y);
            at_a += usize::from(x <= y);
            at_b += usize::from(y <= x);
        }
    }

    /// The first `limit` notes, if they are listed.
    #[inline]
    fn head(&self, limit: usize) -> Option<&[Id]> {
        self.list.get(..limit.min(self.len))
    }

    pub(crate) fn add_to(&self, target: &mut [u64]) {
        if self.is_listed() {
            self.list.iter().for_each(|&note| target[note as usize / 64] |= 1 << (note % 64));
        } else {
            target.iter_mut().zip(&self.bits).for_each(|(to, from)| *to |= from);
        }
    }

    fn is_listed(&self) -> bool {
        self.list.len() == self.len
    }
}

fn count_and_keep(mut notes: impl Iterator<Item = Id>, limit: usize, first: &mut Vec<Id>) -> usize {
    notes.by_ref().take(limit).for_each(|note| first.push(note));
    first.len() + if first.len() == limit { notes.count() } else { 0 }
}

/// The notes of both lists. The first is the shorter.
fn shared<'a>(short: &'a [Id], long: &'a [Id]) -> impl Iterator<Item = Id> + 'a {
    short.iter().copied().filter(|note| long.binary_search(note).is_ok())
}

/// How many bits are set in both.
///
/// The default x86-64 target has no instruction that counts bits, so eight rows of words are first
/// added up bit by bit, and only the carries are counted (the Harley-Seal method).
fn count_shared(a: &[u64], b: &[u64]) -> usize {
    type Row = [u64; 4];
    fn add(sum: &mut Row, a: Row, b: Row) -> Row {
        let carry = from_fn(|at| (sum[at] & a[at]) | ((sum[at] ^ a[at]) & b[at]));
        *sum = from_fn(|at| sum[at] ^ a[at] ^ b[at]);
        carry
    }
    let count = |row: Row| row.iter().map(|word| word.count_ones() as usize).sum::<usize>();
    let ((a, rest_a), (b, rest_b)) = (a.as_chunks::<32>(), b.as_chunks::<32>());
    let ([mut units, mut twos, mut fours], mut eights) = ([[0; 4]; 3], 0);
    for (a, b) in a.iter().zip(b) {
        let row = |row: usize| from_fn(|at| a[4 * row + at] & b[4 * row + at]);
        let mut add_four = |at| {
            let low = add(&mut units, row(at), row(at + 1));
            let high = add(&mut units, row(at + 2), row(at + 3));
            add(&mut twos, low, high)
        };
        let (low, high) = (add_four(0), add_four(4));
        eights += count(add(&mut fours, low, high));
    }
    let rest = rest_a.iter().zip(rest_b).map(|(a, b)| (a & b).count_ones() as usize);
    8 * eights + 4 * count(fours) + 2 * count(twos) + count(units) + rest.sum::<usize>()
}

/// The positions of the set bits, in order.
pub(crate) fn ones(mut words: impl Iterator<Item = u64>) -> impl Iterator<Item = Id> {
    let (mut word, mut taken) = (0_u64, 0);
    std::iter::from_fn(move || {
        while word == 0 {
            word = words.next()?;
            taken += 1;
        }
        let position = (taken - 1) * 64 + word.trailing_zeros();
        word &= word - 1;
        Some(position)
    })
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn every_pair_of_forms_agrees_with_a_plain_set() {
        const UNIVERSE: Id = 10_000;
        let scattered = |one_in: Id, seed: Id| {
            let is_in =
                |note: &Id| ((note + seed).wrapping_mul(0x9e37_79b1) >> 8).is_multiple_of(one_in);
            Vec::from_iter((0..UNIVERSE).filter(is_in))
        };
        let mut sets = Vec::new();
        for notes in [1, 2, 7, 40, 60, 400, 900, 4000, Id::MAX]
            .map(|one_in| scattered(one_in, one_in % 5 + 1))
        {
            let stored = NoteSet::new(&notes, UNIVERSE as usize);
            let united = NoteSet::union([&stored, NoteSet::EMPTY].into_iter(), UNIVERSE as usize)
                .into_owned();
            let forms = [stored, united, NoteSet::of_list(notes.clone())];
            sets.extend(forms.map(|set| (set, BTreeSet::from_iter(notes.iter().copied()))));
        }
        for (a, plain_a) in &sets {
            for (b, plain_b) in &sets {
                let both = Vec::from_iter(plain_a.intersection(plain_b).copied());
                let either = Vec::from_iter(
                    both.iter().chain(plain_a.symmetric_difference(plain_b)).copied(),
                );
                for limit in [0, 1, 20, HEAD + 1, usize::MAX] {
                    assert!(a.first(limit).iter().eq(plain_a.iter().take(limit)));
                    let mut first = Vec::new();
                    assert_eq!(a.intersect(b, limit, &mut first), both.len());
                    assert_eq!(first, both[..limit.min(both.len())]);
                    a.fill_with_unshared(b, limit.min(either.len()), &mut first);
                    assert_eq!(first, either[..limit.min(either.len())]);
                }
            }
        }
    }
}
