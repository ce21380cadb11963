//! Sets of notes: a sorted list when they are few, a bit for each note when they are many.

use std::borrow::Cow;

/// The number of a note, tag, hint or word.
pub(crate) type Id = u32;

#[derive(Clone, Debug)]
pub(crate) enum NoteSet {
    Sparse(Vec<Id>),
    Dense { bits: Box<[u64]>, len: usize },
}

impl NoteSet {
    pub(crate) const EMPTY: &'static Self = &Self::Sparse(Vec::new());

    /// The set of `sorted`, which may repeat a note, among `universe` notes.
    pub(crate) fn new(sorted: &[Id], universe: usize) -> Self {
        if is_dense(sorted.len(), universe) {
            let mut bits = vec![0; universe.div_ceil(64)];
            let len = set_each(&mut bits, sorted);
            return Self::Dense { bits: bits.into(), len };
        }
        let mut notes = sorted.to_vec();
        notes.dedup();
        Self::Sparse(notes)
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
            notes.dedup();
            return Cow::Owned(Self::Sparse(notes));
        }
        let mut bits = vec![0; universe.div_ceil(64)];
        sets.for_each(|set| set.add_to(&mut bits));
        let len = bits.iter().map(|word| word.count_ones() as usize).sum();
        Cow::Owned(Self::Dense { bits: bits.into(), len })
    }

    /// The same set in the form that [`new`](Self::new) would choose, to be kept.
    pub(crate) fn compact(self, universe: usize) -> Self {
        if is_dense(self.len(), universe) { self } else { Self::Sparse(self.iter().collect()) }
    }

    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Sparse(notes) => notes.len(),
            Self::Dense { len, .. } => *len,
        }
    }

    pub(crate) fn contains(&self, note: Id) -> bool {
        match self {
            Self::Sparse(notes) => notes.binary_search(&note).is_ok(),
            Self::Dense { bits, .. } => bits[note as usize / 64] >> (note % 64) & 1 == 1,
        }
    }

    /// The notes, in order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = Id> {
        let (notes, bits): (&[Id], &[u64]) = match self {
            Self::Sparse(notes) => (notes, &[]),
            Self::Dense { bits, .. } => (&[], bits),
        };
        notes.iter().copied().chain(ones(bits))
    }

    /// How many notes are in both sets.
    pub(crate) fn shared_with(&self, other: &Self) -> usize {
        match (self, other) {
            (Self::Dense { bits: a, .. }, Self::Dense { bits: b, .. }) => {
                a.iter().zip(b).map(|(a, b)| (a & b).count_ones() as usize).sum()
            }
            (Self::Sparse(a), Self::Sparse(b)) if a.len() > b.len() => other.shared_with(self),
            (Self::Sparse(notes), set) | (set, Self::Sparse(notes)) => {
                notes.iter().filter(|&&note| set.contains(note)).count()
            }
        }
    }

    pub(crate) fn add_to(&self, target: &mut [u64]) {
        match self {
            Self::Sparse(notes) => _ = set_each(target, notes),
            Self::Dense { bits, .. } => {
                target.iter_mut().zip(bits).for_each(|(to, from)| *to |= from)
            }
        }
    }
}

/// The positions of the set bits, in order.
pub(crate) fn ones(bits: &[u64]) -> impl Iterator<Item = Id> {
    let (mut word, mut next) = (0_u64, 0);
    std::iter::from_fn(move || {
        while word == 0 {
            word = *bits.get(next)?;
            next += 1;
        }
        let position = (next as Id - 1) * 64 + word.trailing_zeros();
        word &= word - 1;
        Some(position)
    })
}

/// Whether the bits would take at most twice the memory of the list.
fn is_dense(len: usize, universe: usize) -> bool {
    len > universe / 64
}

/// Sets the bit of each note, and counts those that were not set before.
#[inline]
fn set_each(bits: &mut [u64], notes: &[Id]) -> usize {
    let mut added = 0;
    for &note in notes {
        let (word, bit) = (&mut bits[note as usize / 64], 1 << (note % 64));
        added += usize::from(*word & bit == 0);
        *word |= bit;
    }
    added
}
