//! Tags that differ by a plural, a hyphen or one slip of the hand, found without comparing all pairs.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use foldhash::HashMap;

use crate::catalog::{Catalog, Id};

/// Short words differ by one letter and mean other things: `rust` and `rest`.
const LENGTHS_FOR_TYPOS: RangeInclusive<usize> = 5..=40;

/// Each tag that is like a commoner one, with that one.
pub(super) fn pairs(catalog: &Catalog) -> Vec<(Id, Id)> {
    let keys = catalog.tag_keys.strings();
    let mut tags = Vec::from_iter(keys.ids());
    tags.sort_by_key(|&tag| (Reverse(catalog.tagged(tag).len()), keys.get(tag)));
    let (mut by_stem, mut by_deletion) = (HashMap::default(), HashMap::default());
    let mut pairs = Vec::new();
    for tag in tags {
        let key = keys.get(tag);
        let mut like = None;
        for stem in stems(key) {
            like = like.or(Some(*by_stem.entry(stem).or_insert(tag)).filter(|&first| first != tag));
        }
        // Two words one edit apart become the same when each loses at most one character.
        for shorter in deletions(key) {
            let first = *by_deletion.entry(shorter).or_insert(tag);
            like = like.or_else(|| is_typo(key, keys.get(first)).then_some(first));
        }
        pairs.extend(like.map(|commoner| (tag, commoner)));
    }
    pairs.sort_by_key(|&(tag, _)| keys.get(tag));
    pairs
}

/// Whether two folded tags differ by a plural, a hyphen or one slip.
pub(super) fn is_like(a: &str, b: &str) -> bool {
    let is_long = |tag: &str| LENGTHS_FOR_TYPOS.contains(&tag.chars().count());
    let is_slip = |a: &str, b: &str| (is_long(a) || is_long(b)) && is_typo(a, b);
    let others = stems(b);
    stems(a).iter().any(|stem| others.iter().any(|other| stem == other || is_slip(stem, other)))
}

/// The tag without separators, and each singular that it could be the plural of.
fn stems(tag: &str) -> Vec<String> {
    let joined = tag.replace(['-', '_', ' '], "");
    let singular = |(plural, ending): (&str, &str)| {
        let stem = joined.strip_suffix(plural)?;
        let is_regular = plural != "es" || stem.ends_with(['s', 'x', 'z', 'h', 'o']);
        (is_regular && stem.len() >= 3).then(|| [stem, ending].concat())
    };
    let mut stems =
        Vec::from_iter([("s", ""), ("es", ""), ("ies", "y")].into_iter().filter_map(singular));
    stems.push(joined);
    stems
}

fn deletions(tag: &str) -> Vec<String> {
    if !LENGTHS_FOR_TYPOS.contains(&tag.chars().count()) {
        return Vec::new();
    }
    let without = |(at, c): (usize, char)| [&tag[..at], &tag[at + c.len_utf8()..]].concat();
    tag.char_indices().map(without).chain([tag.to_owned()]).collect()
}

/// One edit apart. A different digit is a version or a year, and a different first letter is
/// another word, so neither counts.
fn is_typo(a: &str, b: &str) -> bool {
    let digits = |tag: &str| tag.matches(char::is_numeric).collect::<String>();
    a.chars().next() == b.chars().next()
        && digits(a) == digits(b)
        && strsim::osa_distance(a, b) == 1
}
