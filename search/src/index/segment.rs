//! Reading a segment. Opening one reads its documents and blocks, but no terms or postings.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use std::sync::Arc;

use super::codec::{Posting, Reader, read_postings};
use super::storage::{Storage, Window};

/// A stored segment failed its checksum. The next update of this index makes that part anew.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the stored index is damaged")]
#[non_exhaustive]
pub struct Damaged;

/// A segment in use.
#[derive(Clone)]
pub(super) struct Part {
    pub(super) segment: Arc<Segment>,
    /// For each of the segment's documents, its number in the index, or [`DEAD`].
    pub(super) docs: Vec<u32>,
}

/// A document whose file has changed or gone.
pub(super) const DEAD: u32 = u32::MAX;

pub(super) struct Segment {
    pub(super) id: u64,
    /// `None` for a segment in memory.
    pub(super) file: Option<PathBuf>,
    storage: Storage,
    /// The sections of blocks and documents.
    tables: Vec<u8>,
    blocks: Vec<Block>,
    dictionary_end: usize,
    /// Where each document's record starts in `tables`.
    records: Vec<usize>,
    fields: usize,
    lengths: Vec<u32>,
    is_condemned: AtomicBool,
}

struct Block {
    /// Its first key, in `tables`.
    key: Range<usize>,
    terms: usize,
    postings: usize,
}

#[derive(Default)]
pub(super) struct Record<'a> {
    pub(super) path: &'a [u8],
    /// Empty for a document that must be read again, whatever version its file has.
    pub(super) version: &'a [u8],
    pub(super) payload: &'a [u8],
}

/// A place in a segment's dictionary. It starts before the first term.
pub(super) struct Cursor<'a> {
    segment: &'a Segment,
    dictionary: Window<'a>,
    postings: Window<'a>,
    next_block: usize,
    /// What is left of the current block.
    rest: Range<usize>,
    key: Vec<u8>,
    list: Range<usize>,
}

impl Segment {
    /// `None` if `storage` does not hold a whole segment.
    pub(super) fn open(
        id: u64,
        file: Option<PathBuf>,
        storage: Storage,
        fields: usize,
    ) -> Option<Self> {
        let footer_start = storage.len().checked_sub(32)?;
        let mut window = storage.window();
        let footer = window.get(footer_start..storage.len())?.as_chunks().0;
        let starts = <[[u8; 8]; 4]>::try_from(footer).ok()?.map(u64::from_le_bytes);
        // A file that was cut at the end of a page has good checksums, but no footer.
        if !starts.is_sorted() || starts[3] != footer_start as u64 {
            return None;
        }
        let [dictionary, dictionary_end, documents, _] = starts.map(|start| start as usize);
        let tables = window.get(dictionary_end..footer_start)?.to_vec();

        let (mut blocks, blocks_len) = (Vec::new(), documents - dictionary_end);
        let mut reader = Reader(&tables[..blocks_len]);
        while !reader.0.is_empty() {
            let len = reader.bytes()?.len();
            let end = blocks_len - reader.0.len();
            let (terms, postings) = (dictionary.checked_add(reader.size()?)?, reader.size()?);
            blocks.push(Block { key: end - len..end, terms, postings });
        }
        let (mut records, mut lengths) = (Vec::new(), Vec::new());
        let mut reader = Reader(&tables[blocks_len..]);
        while !reader.0.is_empty() {
            records.push(tables.len() - reader.0.len());
            Record::read(&mut reader)?;
            for _ in 0..fields {
                lengths.push(reader.number()?.try_into().ok()?);
            }
        }
        Some(Self {
            id,
            file,
            storage,
            tables,
            blocks,
            dictionary_end,
            records,
            fields,
            lengths,
            is_condemned: AtomicBool::new(false),
        })
    }

    /// The number of documents.
    pub(super) fn len(&self) -> usize {
        self.records.len()
    }

    pub(super) fn record(&self, doc: usize) -> Record<'_> {
        Record::read(&mut Reader(&self.tables[self.records[doc]..])).unwrap_or_default()
    }

    pub(super) fn lengths(&self, doc: usize) -> &[u32] {
        &self.lengths[doc * self.fields..][..self.fields]
    }

    pub(super) fn blocks(&self) -> usize {
        self.blocks.len()
    }

    pub(super) fn cursor(&self) -> Cursor<'_> {
        Cursor {
            segment: self,
            dictionary: self.storage.window(),
            postings: self.storage.window(),
            next_block: 0,
            rest: 0..0,
            key: Vec::new(),
            list: 0..0,
        }
    }

    pub(super) fn verify(&self) -> Result<(), Damaged> {
        const STEP: usize = 64 << 10;
        let (mut window, len) = (self.storage.window(), self.storage.len());
        let is_sound = |start: usize| window.get(start..len.min(start + STEP)).is_some();
        if (0..len).step_by(STEP).all(is_sound) { Ok(()) } else { Err(self.condemn()) }
    }

    /// Takes a damaged segment out of use, for this process and for the next.
    pub(super) fn condemn(&self) -> Damaged {
        self.is_condemned.store(true, Relaxed);
        _ = self.file.as_ref().map(std::fs::remove_file);
        Damaged
    }

    pub(super) fn is_condemned(&self) -> bool {
        self.is_condemned.load(Relaxed)
    }
}

impl<'a> Record<'a> {
    fn read(reader: &mut Reader<'a>) -> Option<Self> {
        Some(Self { path: reader.bytes()?, version: reader.bytes()?, payload: reader.bytes()? })
    }
}

impl Cursor<'_> {
    pub(super) fn key(&self) -> &[u8] {
        &self.key
    }

    /// How many of the segment's blocks it has entered.
    pub(super) fn blocks_read(&self) -> usize {
        self.next_block
    }

    /// Moves on to the first term that is not less than `key`, and says whether there is one.
    pub(super) fn seek(&mut self, key: &[u8]) -> Result<bool, Damaged> {
        if self.next_block > 0 && self.key() >= key {
            return Ok(true);
        }
        let Segment { blocks, tables, .. } = self.segment;
        let after = blocks.partition_point(|block| &tables[block.key.clone()] <= key);
        if after > self.next_block {
            (self.next_block, self.rest) = (after - 1, 0..0);
        }
        while self.advance()? {
            if self.key() >= key {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Moves to the next term, and says whether there is one.
    #[inline]
    pub(super) fn advance(&mut self) -> Result<bool, Damaged> {
        if self.rest.is_empty() {
            let Segment { blocks, dictionary_end, .. } = self.segment;
            let Some(block) = blocks.get(self.next_block) else { return Ok(false) };
            self.next_block += 1;
            let end = blocks.get(self.next_block).map_or(*dictionary_end, |next| next.terms);
            (self.rest, self.list) = (block.terms..end, block.postings..block.postings);
        }
        self.read_term().map(|()| true).ok_or_else(|| self.segment.condemn())
    }

    /// Appends the current term's postings under the numbers that `docs` gives them.
    pub(super) fn postings(&mut self, docs: &[u32], out: &mut Vec<Posting>) -> Result<(), Damaged> {
        let bytes = self.postings.get(self.list.clone());
        bytes
            .and_then(|bytes| read_postings(bytes, docs, out))
            .ok_or_else(|| self.segment.condemn())
    }

    #[inline]
    fn read_term(&mut self) -> Option<()> {
        let mut reader = Reader(self.dictionary.get(self.rest.clone())?);
        let (shared, rest) = (reader.size()?, reader.bytes()?);
        // A merge relies on the order of the keys.
        if !self.key.is_empty() && rest.iter().le(self.key.get(shared..)?) {
            return None;
        }
        self.key.truncate(shared);
        self.key.extend_from_slice(rest);
        self.list = self.list.end..self.list.end.checked_add(reader.size()?)?;
        self.rest.start = self.rest.end - reader.0.len();
        Some(())
    }
}

#[cfg(test)]
mod tests {
    use super::super::writer::Writer;
    use super::*;

    #[test]
    fn keys_that_repeat_or_go_back_are_damage() {
        for (second, is_sound) in [("kilns", true), ("mug", true), ("kiln", false), ("key", false)]
        {
            let mut bytes = Vec::new();
            let mut writer = Writer::new(&mut bytes, 1);
            for key in ["kiln", second] {
                writer.add(key.as_bytes(), &[Posting { doc: 0, count: 1 }]).unwrap();
            }
            writer.finish(&[]).unwrap();
            let segment = Segment::open(0, None, Storage::Memory(bytes), 1).unwrap();
            assert_eq!(segment.cursor().seek(b"zinc").is_ok(), is_sound, "{second}");
        }
    }
}
