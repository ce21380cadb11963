//! The bytes of a segment: in memory, or in a file whose pages each end in a checksum.
//!
//! A question reads a few pages of a large file, so a checksum of the whole would cost too much.

use std::borrow::Cow;
use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use xxhash_rust::xxh3::xxh3_64_with_seed;

const PAGE: usize = 4096;
const CHECKSUM: usize = 8;
const CONTENT: usize = PAGE - CHECKSUM;

pub(super) enum Storage {
    Memory(Vec<u8>),
    File {
        file: Mutex<File>,
        /// The length of the file, checksums included.
        size: usize,
        /// Differs from file to file, so that a page of another one fails its check.
        seed: u64,
    },
}

/// Reads through a [`Storage`], and keeps the last pages for the next read.
pub(super) struct Window<'a> {
    storage: &'a Storage,
    start: usize,
    bytes: Cow<'a, [u8]>,
    /// Grows while reads follow one another.
    ahead: usize,
}

/// Writes content as checksummed pages.
pub(super) struct PageWriter<'a> {
    file: BufWriter<&'a File>,
    page: Vec<u8>,
    /// The seed of the page that is being filled.
    seed: u64,
}

impl Storage {
    pub(super) fn file(file: File, seed: u64) -> io::Result<Self> {
        let size = file.metadata()?.len().try_into().map_err(io::Error::other)?;
        Ok(Self::File { file: Mutex::new(file), size, seed })
    }

    /// The length of the content.
    pub(super) fn len(&self) -> usize {
        match self {
            Self::Memory(bytes) => bytes.len(),
            Self::File { size, .. } => size.saturating_sub(size.div_ceil(PAGE) * CHECKSUM),
        }
    }

    pub(super) fn window(&self) -> Window<'_> {
        let bytes: &[u8] = if let Self::Memory(bytes) = self { bytes } else { &[] };
        Window { storage: self, start: 0, bytes: bytes.into(), ahead: 0 }
    }
}

impl Window<'_> {
    /// `None` if the range cannot be read, or fails a checksum.
    #[inline]
    pub(super) fn get(&mut self, range: Range<usize>) -> Option<&[u8]> {
        if range.start < self.start || range.end > self.start + self.bytes.len() {
            self.fill(&range)?;
        }
        self.bytes.get(range.start - self.start..range.end.checked_sub(self.start)?)
    }

    fn fill(&mut self, range: &Range<usize>) -> Option<()> {
        const MOST_AHEAD: usize = 64 << 10;
        let Storage::File { file, size, seed } = self.storage else { return None };
        if range.start > range.end || range.end > self.storage.len() {
            return None;
        }
        let follows = !self.bytes.is_empty() && range.start <= self.start + self.bytes.len();
        self.ahead = if follows { (2 * self.ahead).clamp(PAGE, MOST_AHEAD) } else { 0 };
        let first = range.start / CONTENT;
        let end = ((range.end + self.ahead).div_ceil(CONTENT) * PAGE).min(*size);
        let mut bytes = std::mem::take(&mut self.bytes).into_owned();
        bytes.resize(end - first * PAGE, 0);
        {
            let mut file = file.lock().unwrap_or_else(PoisonError::into_inner);
            file.seek(SeekFrom::Start((first * PAGE) as u64)).ok()?;
            file.read_exact(&mut bytes).ok()?;
        }
        let mut len = 0;
        for (start, page) in (0..bytes.len()).step_by(PAGE).zip(first as u64..) {
            let (content, sum) = bytes[start..bytes.len().min(start + PAGE)].split_last_chunk()?;
            if *sum != checksum(content, seed.wrapping_add(page)) {
                return None;
            }
            let content = start..start + content.len();
            bytes.copy_within(content.clone(), len);
            len += content.len();
        }
        bytes.truncate(len);
        (self.start, self.bytes) = (first * CONTENT, bytes.into());
        Some(())
    }
}

impl<'a> PageWriter<'a> {
    pub(super) fn new(file: &'a File, seed: u64) -> Self {
        let file = BufWriter::with_capacity(16 * PAGE, file);
        Self { file, page: Vec::with_capacity(PAGE), seed }
    }

    pub(super) fn finish(mut self) -> io::Result<()> {
        if !self.page.is_empty() {
            self.end_page()?;
        }
        self.file.flush()
    }

    fn end_page(&mut self) -> io::Result<()> {
        self.file.write_all(&self.page)?;
        self.file.write_all(&checksum(&self.page, self.seed))?;
        self.page.clear();
        self.seed = self.seed.wrapping_add(1);
        Ok(())
    }
}

impl Write for PageWriter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let len = bytes.len().min(CONTENT - self.page.len());
        self.page.extend_from_slice(&bytes[..len]);
        if self.page.len() == CONTENT {
            self.end_page()?;
        }
        Ok(len)
    }

    /// Only the last page may be short, so [`finish`](Self::finish) does the flushing.
    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn checksum(content: &[u8], seed: u64) -> [u8; CHECKSUM] {
    xxh3_64_with_seed(content, seed).to_le_bytes()
}
