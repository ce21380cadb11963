//! Matching the items of a new list to those of the old one, as a diff does.

use std::collections::HashMap;
use std::hash::Hash;

use serde_json::Value;

/// Pairs of positions in `old` and `new`, rising in both.
///
/// Equal items pair first. Between those, objects pair by their first member, which is usually a
/// name or an id, so that an edited record keeps its layout.
pub(super) fn items(old: &[Value], new: &[Value]) -> Vec<(usize, usize)> {
    // Most lists only grow at the end, and then nothing needs hashing.
    let same = old.iter().zip(new).take_while(|(old, new)| old == new).count();
    let mut pairs: Vec<_> = (0..same).map(|at| (at, at)).collect();
    let mut from = (same, same);
    let equal = by_key(&old[same..], &new[same..], Some).into_iter();
    let equal = equal.map(|(old, new)| (same + old, same + new));
    for to in equal.chain([(old.len(), new.len())]) {
        let (old, new) = (&old[from.0..to.0], &new[from.1..to.1]);
        let mut edited = by_key(old, new, |item| item.as_object()?.iter().next());
        if edited.is_empty() && old.len() == new.len() {
            edited.extend((0..old.len()).map(|at| (at, at)));
        }
        pairs.extend(edited.iter().map(|(o, n)| (from.0 + o, from.1 + n)));
        pairs.push(to);
        from = (to.0 + 1, to.1 + 1);
    }
    pairs.pop();
    pairs
}

fn by_key<'a, K: Eq + Hash>(
    old: &'a [Value],
    new: &'a [Value],
    key: impl Fn(&'a Value) -> Option<K>,
) -> Vec<(usize, usize)> {
    if old.is_empty() || new.is_empty() {
        return Vec::new();
    }
    let mut places: HashMap<K, Vec<usize>> = HashMap::new();
    for (at, item) in old.iter().enumerate().rev() {
        if let Some(key) = key(item) {
            places.entry(key).or_default().push(at);
        }
    }
    let new = new.iter().enumerate();
    let pairs = new.filter_map(|(at, item)| Some((places.get_mut(&key(item)?)?.pop()?, at)));
    longest_rising(&pairs.collect::<Vec<_>>())
}

/// The longest subsequence whose first positions rise, by patience sorting.
fn longest_rising(pairs: &[(usize, usize)]) -> Vec<(usize, usize)> {
    let mut tops: Vec<usize> = Vec::new();
    let mut previous = Vec::with_capacity(pairs.len());
    for (index, pair) in pairs.iter().enumerate() {
        let pile = tops.partition_point(|&top| pairs[top].0 < pair.0);
        previous.push(pile.checked_sub(1).map(|left| tops[left]));
        match tops.get_mut(pile) {
            Some(top) => *top = index,
            None => tops.push(index),
        }
    }
    let chain = std::iter::successors(tops.last().copied(), |&index| previous[index]);
    let mut rising: Vec<_> = chain.map(|index| pairs[index]).collect();
    rising.reverse();
    rising
}
