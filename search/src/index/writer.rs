//! Writing a segment.
//!
//! | Section | Holds |
//! |---|---|
//! | Postings | Those of each term, in the order of the terms |
//! | Dictionary | For each term: the bytes shared with the one before, the rest, the size of its postings |
//! | Blocks | For every 64th term, which shares nothing: its key, and where it and its postings start |
//! | Documents | For each: path, version, payload, and the length of each field |
//! | Footer | Where the last four sections start |

use std::io::{self, Write};

use super::codec::{Posting, put_bytes, put_number, put_postings};
use super::segment::Record;

const BLOCK_TERMS: usize = 64;

pub(super) struct Writer<'a> {
    out: &'a mut dyn Write,
    docs: u32,
    /// The postings that are not yet written to `out`.
    postings: Vec<u8>,
    written: usize,
    dictionary: Vec<u8>,
    blocks: Vec<u8>,
    terms: usize,
    previous: Vec<u8>,
}

impl<'a> Writer<'a> {
    pub(super) fn new(out: &'a mut dyn Write, docs: usize) -> Self {
        let [postings, dictionary, blocks, previous] = Default::default();
        Self {
            out,
            docs: docs as u32,
            postings,
            written: 0,
            dictionary,
            blocks,
            terms: 0,
            previous,
        }
    }

    /// Keys must come in order, and each with at least one posting.
    pub(super) fn add(&mut self, key: &[u8], postings: &[Posting]) -> io::Result<()> {
        let start = self.postings.len();
        if self.terms.is_multiple_of(BLOCK_TERMS) {
            put_bytes(&mut self.blocks, key);
            put_number(&mut self.blocks, self.dictionary.len() as u64);
            put_number(&mut self.blocks, (self.written + start) as u64);
            self.previous.clear();
        }
        self.terms += 1;
        put_postings(&mut self.postings, postings, self.docs);
        let shared = key.iter().zip(&self.previous).take_while(|(a, b)| a == b).count();
        put_number(&mut self.dictionary, shared as u64);
        put_bytes(&mut self.dictionary, &key[shared..]);
        put_number(&mut self.dictionary, (self.postings.len() - start) as u64);
        key.clone_into(&mut self.previous);
        if self.postings.len() >= 32 << 10 {
            self.out.write_all(&self.postings)?;
            self.written += self.postings.len();
            self.postings.clear();
        }
        Ok(())
    }

    /// `records` are those that [`put_record`] wrote.
    pub(super) fn finish(self, records: &[u8]) -> io::Result<()> {
        let (mut end, mut footer) = (self.written, Vec::new());
        for section in [&self.postings[..], &self.dictionary, &self.blocks, records] {
            self.out.write_all(section)?;
            end += section.len();
            footer.extend((end as u64).to_le_bytes());
        }
        self.out.write_all(&footer)
    }
}

pub(super) fn put_record(out: &mut Vec<u8>, record: &Record<'_>, lengths: &[u32]) {
    for bytes in [record.path, record.version, record.payload] {
        put_bytes(out, bytes);
    }
    lengths.iter().for_each(|length| put_number(out, (*length).into()));
}
