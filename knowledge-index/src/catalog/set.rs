//! Sets of notes: a sorted list to walk, a bit for each note to look one up, or both.

use std::borrow::Cow;

/// The number of a note, tag, hint or word.
pub(crate) type Id = u32;

/// With more than one note in this many, a list takes longer to walk than the bits.
const TOO_COMMON_TO_LIST: usize = 48;
/// With fewer than one note in this many, bits would take too much memory.
const TOO_RARE_FOR_BITS: usize = 512;

/// Either field may be left empty, if the other holds the notes.
#[derive(Clone, Debug)]
pub(crate) struct NoteSet {
    list: Vec<Id>,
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
                set.list = Vec::new();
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
        let bits: &[u64] = if self.is_listed() { &[] } else { &self.bits };
        self.list.iter().copied().chain(ones(bits.iter().copied()))
    }

    /// How many notes are in both sets. The first of them fill `first` up to `limit`.
    pub(crate) fn intersect(&self, other: &Self, limit: usize, first: &mut Vec<Id>) -> usize {
        let (small, large) = if self.len <= other.len { (self, other) } else { (other, self) };
        if !small.is_listed() && !large.bits.is_empty() {
            let words = small.bits.iter().zip(&large.bits).map(|(a, b)| a & b);
            let count = words.clone().map(|word| word.count_ones() as usize).sum();
            first.extend(ones(words).take(limit.min(count)));
            return count;
        }
        let mut shared = small.iter().filter(|&note| large.contains(note));
        let before = first.len();
        shared.by_ref().take(limit).for_each(|note| first.push(note));
        first.len() - before + if first.len() - before == limit { shared.count() } else { 0 }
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
