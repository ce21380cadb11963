//! Numbers and postings as few bytes.

/// How often one document holds a term.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Posting {
    /// The document.
    pub doc: u32,
    /// At least 1.
    pub count: u32,
}

/// Appends `number` as LEB128.
pub fn put_number(out: &mut Vec<u8>, mut number: u64) {
    while number >= 0x80 {
        out.push(number as u8 | 0x80);
        number >>= 7;
    }
    out.push(number as u8);
}

/// Appends `bytes` after their length.
pub fn put_bytes(out: &mut Vec<u8>, bytes: &[u8]) {
    put_number(out, bytes.len() as u64);
    out.extend_from_slice(bytes);
}

/// The bytes that are left to read. Each method gives `None` past their end.
#[derive(Debug)]
#[expect(clippy::exhaustive_structs, reason = "it is only the bytes")]
pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    /// What [`put_number`] wrote.
    #[inline]
    pub fn number(&mut self) -> Option<u64> {
        let mut number = 0;
        for shift in (0..64).step_by(7) {
            let byte = *self.0.split_off_first()?;
            number |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Some(number);
            }
        }
        None
    }

    /// The same, as a size.
    #[inline]
    pub fn size(&mut self) -> Option<usize> {
        self.number()?.try_into().ok()
    }

    /// What [`put_bytes`] wrote.
    #[inline]
    pub fn bytes(&mut self) -> Option<&'a [u8]> {
        let len = self.size()?;
        self.0.split_off(..len)
    }
}

/// Appends the postings of one term, which are in order and not empty, in a segment of `docs`.
///
/// The gaps between documents are Rice codes and the counts Elias gamma codes. Whole bytes would
/// be quicker, but Chinese has a posting for every three bytes of text.
pub(super) fn put_postings(out: &mut Vec<u8>, postings: &[Posting], docs: u32) {
    let mut bits = BitWriter { out, pending: 0, len: 0 };
    bits.gamma(postings.len() as u32);
    let (width, mut next) = (rice_width(docs, postings.len() as u32), 0);
    for posting in postings {
        let gap = posting.doc - next;
        bits.unary(gap >> width);
        bits.put(gap & ((1 << width) - 1), width);
        bits.gamma(posting.count);
        next = posting.doc + 1;
    }
    let rest = bits.pending.to_le_bytes();
    bits.out.extend_from_slice(&rest[..bits.len.div_ceil(8) as usize]);
}

/// Appends the postings in `bytes` under the numbers that `docs` gives them, less the dead.
pub(super) fn read_postings(bytes: &[u8], docs: &[u32], out: &mut Vec<Posting>) -> Option<()> {
    let mut bits = BitReader { bytes, at: 0 };
    let len = bits.gamma().filter(|len| *len as usize <= docs.len())?;
    let (width, mut next) = (rice_width(docs.len() as u32, len), 0_u64);
    out.reserve(len as usize);
    for _ in 0..len {
        next += u64::from(bits.unary()?) << width | u64::from(bits.take(width));
        let (doc, count) = (*docs.get(usize::try_from(next).ok()?)?, bits.gamma()?);
        if doc != super::DEAD {
            out.push(Posting { doc, count });
        }
        next += 1;
    }
    Some(())
}

/// The bits of a gap that are written out, near the logarithm of the mean gap.
fn rice_width(docs: u32, postings: u32) -> u32 {
    ((docs - postings) / postings).max(1).ilog2()
}

struct BitWriter<'a> {
    out: &'a mut Vec<u8>,
    pending: u64,
    len: u32,
}

impl BitWriter<'_> {
    #[inline]
    fn put(&mut self, value: u32, width: u32) {
        self.pending |= u64::from(value) << self.len;
        self.len += width;
        if self.len >= 32 {
            self.out.extend_from_slice(&(self.pending as u32).to_le_bytes());
            self.pending >>= 32;
            self.len -= 32;
        }
    }

    #[inline]
    fn unary(&mut self, number: u32) {
        (0..number / 32).for_each(|_| self.put(0, 32));
        self.put(1 << (number % 32), number % 32 + 1);
    }

    #[inline]
    fn gamma(&mut self, number: u32) {
        let width = number.ilog2();
        self.unary(width);
        self.put(number - (1 << width), width);
    }
}

struct BitReader<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl BitReader<'_> {
    /// The next 32 bits, with zeros past the end.
    #[inline]
    fn peek(&self) -> u32 {
        let rest = self.bytes.get(self.at / 8..).unwrap_or_default();
        let word = match rest.first_chunk() {
            Some(word) => u64::from_le_bytes(*word),
            None => rest.iter().rev().fold(0, |word, byte| word << 8 | u64::from(*byte)),
        };
        (word >> (self.at % 8)) as u32
    }

    /// `width` is less than 32.
    #[inline]
    fn take(&mut self, width: u32) -> u32 {
        let value = self.peek() & ((1 << width) - 1);
        self.at += width as usize;
        value
    }

    #[inline]
    fn unary(&mut self) -> Option<u32> {
        let start = self.at;
        loop {
            let zeros = self.peek().trailing_zeros() as usize;
            self.at += zeros;
            if zeros < 32 {
                self.at += 1;
                return (self.at - 1 - start).try_into().ok();
            }
            if self.at / 8 >= self.bytes.len() {
                return None;
            }
        }
    }

    #[inline]
    fn gamma(&mut self) -> Option<u32> {
        let width = self.unary().filter(|width| *width < 32)?;
        Some(1 << width | self.take(width))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn postings_come_back_whatever_their_gaps_and_counts() {
        let docs: Vec<u32> = (0..5_000).collect();
        let clustered = (0..400).chain([4_999]).collect();
        for held in [vec![0], vec![4_999], docs.clone(), clustered] {
            let count = |doc: u32| [1, 2, 77, u32::MAX][doc as usize % 4];
            let postings: Vec<_> =
                held.into_iter().map(|doc| Posting { doc, count: count(doc) }).collect();
            let (mut bytes, mut read) = (Vec::new(), Vec::new());
            put_postings(&mut bytes, &postings, docs.len() as u32);
            read_postings(&bytes, &docs, &mut read).unwrap();
            assert_eq!(read, postings);
        }
    }
}
