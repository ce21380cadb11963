//! The table that indexing asks about every word.

use foldhash::HashMap;

/// A number for each of many short texts.
///
/// Most texts fit in the key itself. That saves an allocation for each, and a cache miss for each
/// look-up, which together were half of the time of indexing.
#[derive(Default)]
pub(super) struct Numbers {
    short: HashMap<(u64, u64), u32>,
    long: HashMap<Box<str>, u32>,
}

impl Numbers {
    #[inline]
    pub(super) fn get(&self, text: &str) -> Option<u32> {
        match packed(text.as_bytes()) {
            Some(key) => self.short.get(&key).copied(),
            None => self.long.get(text).copied(),
        }
    }

    pub(super) fn insert(&mut self, text: &str, number: u32) {
        match packed(text.as_bytes()) {
            Some(key) => self.short.insert(key, number),
            None => self.long.insert(text.into(), number),
        };
    }

    pub(super) fn len(&self) -> usize {
        self.short.len() + self.long.len()
    }

    pub(super) fn clear(&mut self) {
        self.short.clear();
        self.long.clear();
    }
}

/// Up to 15 bytes and their length. The reads from both ends may overlap, and cover every byte.
#[inline]
fn packed(bytes: &[u8]) -> Option<(u64, u64)> {
    let len = bytes.len() as u64;
    Some(match bytes.len() {
        0 => (0, 0),
        1..4 => {
            let [first, middle, last] = [0, bytes.len() / 2, bytes.len() - 1].map(|at| bytes[at]);
            (u32::from_le_bytes([first, middle, last, 0]).into(), len)
        }
        4..8 => {
            let (first, last) = (*bytes.first_chunk()?, *bytes.last_chunk()?);
            (u64::from(u32::from_le_bytes(first)) << 32 | u64::from(u32::from_le_bytes(last)), len)
        }
        // The lowest byte of the last eight is among the first eight, so the length can have its place.
        8..16 => {
            let (first, last) = (*bytes.first_chunk()?, *bytes.last_chunk()?);
            (u64::from_le_bytes(first), u64::from_le_bytes(last) & !0xff | len)
        }
        _ => return None,
    })
}

/// The first bytes of a key as a number that sorts as they do, which spares most comparisons a call.
#[inline]
pub(super) fn sort_prefix(key: &[u8]) -> u64 {
    key.iter().zip((0..8).rev()).map(|(byte, place)| u64::from(*byte) << (8 * place)).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texts_that_differ_in_one_byte_or_in_length_have_their_own_numbers() {
        let mut texts = Vec::new();
        for len in 0..20 {
            texts.extend(["\0", "a"].map(|letter| letter.repeat(len + usize::from(letter == "a"))));
            texts.extend(
                (0..len).map(|at| format!("{}b{}", "a".repeat(at), "a".repeat(len - at - 1))),
            );
        }
        let mut numbers = Numbers::default();
        texts.iter().zip(0..).for_each(|(text, number)| numbers.insert(text, number));
        assert!(texts.iter().zip(0..).all(|(text, number)| numbers.get(text) == Some(number)));
    }
}
