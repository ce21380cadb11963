//! The vectors of one page, in the bytes that the cache holds.
//!
//! A page is its path, version, flags and rows. A row is one chunk: its text's hash, its position,
//! its lines, and its vector as a scale and one signed byte a dimension. Numbers are little-endian.

use std::ops::Range;
use std::sync::Arc;

use plaintext::Version;

/// A chunk's hash, position, first line and last line.
const ROW_HEAD: usize = 8 + 4 + 4 + 4;
/// A question's components are stored in this many steps, which keeps a dot product within an `i32`.
const QUERY_STEPS: f32 = 8191.0;

/// A part of a buffer that many pages share, so that loading copies nothing.
#[derive(Clone)]
pub(crate) struct Bytes(Arc<Vec<u8>>, Range<usize>);

/// A quantized vector: its scale, then its components.
#[derive(Clone)]
pub(crate) struct Vector(Bytes);

pub(crate) struct Query(Vec<i16>);

#[derive(Clone, PartialEq)]
pub(crate) struct Page {
    pub(crate) version: Option<Version>,
    /// How many chunks it has, with or without a vector.
    pub(crate) chunks: usize,
    /// A hash of their texts, which tells an edit from a file that was only touched.
    pub(crate) content: u32,
    /// It was edited after the first update, so all of it is embedded unasked.
    pub(crate) wants_all: bool,
    row_len: usize,
    rows: Bytes,
}

pub(crate) struct Row<'a>(&'a [u8]);

impl Bytes {
    pub(crate) fn new(bytes: Vec<u8>) -> Self {
        let all = 0..bytes.len();
        Self(Arc::new(bytes), all)
    }

    fn get(&self) -> &[u8] {
        &self.0[self.1.clone()]
    }

    /// Splits off the first `len` bytes.
    fn take(&mut self, len: usize) -> Option<Self> {
        let end = self.1.start.checked_add(len).filter(|end| *end <= self.1.end)?;
        Some(Self(Arc::clone(&self.0), std::mem::replace(&mut self.1.start, end)..end))
    }

    fn take_number(&mut self) -> Option<usize> {
        Some(number(self.take(4)?.get()))
    }
}

impl PartialEq for Bytes {
    fn eq(&self, other: &Self) -> bool {
        self.get() == other.get()
    }
}

impl Vector {
    pub(crate) fn new(values: &[f32]) -> Self {
        let scale =
            values.iter().fold(f32::MIN_POSITIVE, |max, value| value.abs().max(max)) / 127.0;
        let components = values.iter().map(|value| (value / scale).round() as i8 as u8);
        Self(Bytes::new(scale.to_le_bytes().into_iter().chain(components).collect()))
    }
}

impl Query {
    pub(crate) fn new(unit_vector: &[f32]) -> Self {
        Self(unit_vector.iter().map(|value| (value * QUERY_STEPS).round() as i16).collect())
    }
}

impl Page {
    /// A page of these chunks, each with its hash, its lines and its vector if it has one.
    pub(crate) fn new<'v>(
        version: Option<Version>,
        chunks: impl Iterator<Item = (u64, [usize; 2], Option<&'v Vector>)>,
    ) -> Self {
        let (mut count, mut row_len, mut rows) = (0, ROW_HEAD + 4, Vec::new());
        let mut content = 0_u32;
        for (hash, [first, last], vector) in chunks {
            content = content.wrapping_add(hash as u32);
            if let Some(Vector(vector)) = vector {
                rows.extend(hash.to_le_bytes());
                [count, first, last].into_iter().for_each(|it| push_number(&mut rows, it));
                rows.extend(vector.get());
                row_len = ROW_HEAD + vector.get().len();
            }
            count += 1;
        }
        Self { version, chunks: count, content, wants_all: false, row_len, rows: Bytes::new(rows) }
    }

    /// The chunks that have a vector, in order.
    pub(crate) fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> {
        self.rows.get().chunks_exact(self.row_len).map(Row)
    }

    /// Each vector, with the hash of its text.
    pub(crate) fn vectors(&self) -> impl Iterator<Item = (u64, Vector)> {
        let mut rest = self.rows.clone();
        std::iter::from_fn(move || {
            let hash = u64::from_le_bytes(*rest.take(ROW_HEAD)?.get().first_chunk()?);
            Some((hash, Vector(rest.take(self.row_len - ROW_HEAD)?)))
        })
    }

    pub(crate) fn has_opening(&self) -> bool {
        self.chunks == 0 || self.rows().next().is_some_and(|row| row.position() == 0)
    }

    /// How many chunks have no vector.
    pub(crate) fn missing(&self) -> usize {
        self.chunks.saturating_sub(self.rows().len())
    }

    pub(crate) fn write(&self, path: &str, out: &mut Vec<u8>) {
        // Without a version it could never be trusted again.
        let Some(version) = self.version else { return };
        let rows = self.rows.get();
        let (content, wants_all) = (self.content as usize, self.wants_all.into());
        for number in [path.len(), self.chunks, content, wants_all, self.row_len, rows.len()] {
            push_number(out, number);
        }
        out.extend(path.as_bytes());
        out.extend(version.to_bytes());
        out.extend(rows);
    }

    /// The next page in `bytes`, and its path.
    pub(crate) fn read(bytes: &mut Bytes) -> Option<(String, Self)> {
        let [path_len, chunks, content, wants_all, row_len, rows_len] =
            [(); 6].map(|()| bytes.take_number());
        let path = String::from_utf8(bytes.take(path_len?)?.get().to_vec()).ok()?;
        let page = Self {
            version: Some(Version::from_bytes(*bytes.take(16)?.get().first_chunk()?)),
            chunks: chunks?,
            content: content? as u32,
            wants_all: wants_all? != 0,
            row_len: row_len.filter(|len| *len >= ROW_HEAD + 4)?,
            rows: bytes.take(rows_len?)?,
        };
        Some((path, page))
    }
}

impl Row<'_> {
    /// Which of the page's chunks it is. The opening is 0.
    pub(crate) fn position(&self) -> usize {
        number(&self.0[8..])
    }

    pub(crate) fn lines(&self) -> [usize; 2] {
        [number(&self.0[12..]), number(&self.0[16..])]
    }

    pub(crate) fn cosine(&self, query: &Query) -> f32 {
        let scale = f32::from_bits(number(&self.0[ROW_HEAD..]) as u32);
        let pairs = self.0[ROW_HEAD + 4..].iter().zip(&query.0);
        let dot =
            pairs.map(|(a, b)| i32::from(*a as i8) * i32::from(*b)).fold(0, i32::wrapping_add);
        dot as f32 * scale / QUERY_STEPS
    }
}

fn number(bytes: &[u8]) -> usize {
    bytes.first_chunk().map_or(0, |bytes| u32::from_le_bytes(*bytes) as usize)
}

fn push_number(out: &mut Vec<u8>, number: usize) {
    out.extend(u32::try_from(number).unwrap_or(u32::MAX).to_le_bytes());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_page_is_read_back_whole_or_not_at_all() {
        let vector = Vector::new(&[0.6, -0.8, 0.0]);
        let chunks = [(7, [1, 2], None), (9, [3, 5], Some(&vector))];
        let mut bytes = Vec::new();
        Page::new(Some(Version::of("v")), chunks.into_iter()).write("a.md", &mut bytes);
        for len in 0..bytes.len() {
            assert!(Page::read(&mut Bytes::new(bytes[..len].to_vec())).is_none());
        }
        let (path, page) = Page::read(&mut Bytes::new(bytes)).unwrap();
        assert_eq!((&*path, page.missing(), page.has_opening()), ("a.md", 1, false));
        assert_eq!(Vec::from_iter(page.vectors().map(|(hash, _)| hash)), [9]);
        let row = page.rows().next().unwrap();
        assert_eq!((row.position(), row.lines()), (1, [3, 5]));
        assert!((row.cosine(&Query::new(&[0.0, -0.6, 0.8])) - 0.48).abs() < 0.005);
    }
}
