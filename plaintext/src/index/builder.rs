//! Collecting the terms of documents until there are enough for a segment.

use std::borrow::Cow;
use std::fmt;
use std::io::{self, Write};

use foldhash::HashMap;

use super::Posting;
use super::segment::Record;
use super::writer::{Writer, put_record};
use crate::Version;

/// A thread holds 16 bytes for each. This is also about the most work that a kill can lose.
const SEGMENT_POSTINGS: usize = 1 << 20;
/// Bounds the memory for words and terms, which are otherwise kept from segment to segment.
const REMEMBERED_TERMS: usize = 1 << 18;

/// The state of one indexing thread.
#[derive(Default)]
pub(super) struct Builder {
    fields: Vec<Field>,
    /// For each term, the length of `counts` after its latest entry, or 0.
    latest: Vec<u32>,
    /// For each term, its [`term_hash`].
    hashes: Vec<u64>,
    /// Each term with its count, document after document.
    counts: Vec<(u32, u32)>,
    /// For each document, where its counts end.
    ends: Vec<u32>,
    /// For each document, its number in the index.
    docs: Vec<u32>,
    records: Vec<u8>,
}

#[derive(Default)]
struct Field {
    terms: HashMap<Box<str>, u32>,
    /// The term of each word seen so far, since stemming is the slow part of indexing.
    words: HashMap<Box<str>, Option<u32>>,
}

/// Takes the terms of one file. A field must be one of the schema's.
pub struct Document<'a> {
    builder: &'a mut Builder,
    /// Where its counts start.
    start: u32,
    lengths: Vec<u32>,
    payload: Vec<u8>,
    is_lasting: bool,
}

impl Document<'_> {
    /// Counts `term` once.
    #[inline]
    pub fn add(&mut self, field: usize, term: &str) {
        self.add_times(field, term, 1);
    }

    /// Counts `term` this many times.
    #[inline]
    pub fn add_times(&mut self, field: usize, term: &str, times: u32) {
        if times > 0 {
            let term = self.builder.number_of(field, term);
            self.count(field, term, times);
        }
    }

    /// Counts the term of `word`, if it has one, and returns its [`term_hash`]. `term` must depend
    /// on the field and the word alone, as its result is remembered.
    #[inline]
    pub fn add_word<'w>(
        &mut self,
        field: usize,
        word: &'w str,
        term: impl FnOnce(&'w str) -> Option<Cow<'w, str>>,
    ) -> Option<u64> {
        let known = self.builder.fields[field].words.get(word).copied();
        let term = known.unwrap_or_else(|| {
            let term = term(word).map(|term| self.builder.number_of(field, &term));
            self.builder.fields[field].words.insert(word.into(), term);
            term
        })?;
        self.count(field, term, 1);
        Some(self.builder.hashes[term as usize])
    }

    /// Keeps a few bytes with the document. All payloads are read whenever the index is opened.
    pub fn set_payload(&mut self, payload: &[u8]) {
        payload.clone_into(&mut self.payload);
    }

    /// Has the next update read the file again even if it has not changed, as after a failed read.
    pub fn retry_later(&mut self) {
        self.is_lasting = false;
    }

    /// Ends the document. `version` is `None` if it is not known what version was read.
    pub(super) fn finish(self, doc: usize, path: &str, version: Option<Version>) {
        let version = version.filter(|_| self.is_lasting).map(Version::to_bytes);
        let version = version.as_ref().map_or(&[][..], |version| version);
        let record = Record { path: path.as_bytes(), version, payload: &self.payload };
        put_record(&mut self.builder.records, &record, &self.lengths);
        self.builder.ends.push(self.builder.counts.len() as u32);
        self.builder.docs.push(doc as u32);
    }

    #[inline]
    fn count(&mut self, field: usize, term: u32, times: u32) {
        let Builder { latest, counts, .. } = &mut *self.builder;
        let latest = &mut latest[term as usize];
        if *latest > self.start {
            let count = &mut counts[*latest as usize - 1].1;
            *count = count.saturating_add(times);
        } else {
            counts.push((term, times));
            *latest = counts.len() as u32;
        }
        self.lengths[field] = self.lengths[field].saturating_add(times);
    }
}

impl Builder {
    pub(super) fn document(&mut self, fields: usize) -> Document<'_> {
        self.fields.resize_with(fields, Field::default);
        let (start, lengths) = (self.counts.len() as u32, vec![0; fields]);
        Document { builder: self, start, lengths, payload: Vec::new(), is_lasting: true }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.docs.is_empty()
    }

    pub(super) fn is_full(&self) -> bool {
        self.counts.len() >= SEGMENT_POSTINGS || self.latest.len() >= REMEMBERED_TERMS
    }

    /// Writes the documents so far as a segment.
    pub(super) fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        // A counting sort turns the terms of each document into the documents of each term.
        let mut starts = vec![0_u32; self.latest.len() + 1];
        self.counts.iter().for_each(|(term, _)| starts[*term as usize] += 1);
        (1..starts.len()).for_each(|term| starts[term] += starts[term - 1]);
        let mut postings = vec![Posting { doc: 0, count: 0 }; self.counts.len()];
        for (doc, end) in self.ends.iter().enumerate().rev() {
            let start = doc.checked_sub(1).map_or(0, |before| self.ends[before]);
            for &(term, count) in &self.counts[start as usize..*end as usize] {
                starts[term as usize] -= 1;
                postings[starts[term as usize] as usize] = Posting { doc: doc as u32, count };
            }
        }
        let (mut writer, mut key) = (Writer::new(out, self.docs.len()), Vec::new());
        for (number, field) in self.fields.iter().enumerate() {
            let used = field.terms.iter().filter(|(_, term)| self.latest[**term as usize] > 0);
            let mut terms: Vec<_> = used.map(|(text, term)| (&**text, *term as usize)).collect();
            terms.sort_unstable();
            for (text, term) in terms {
                key.clear();
                key.push(number as u8);
                key.extend_from_slice(text.as_bytes());
                writer.add(&key, &postings[starts[term] as usize..starts[term + 1] as usize])?;
            }
        }
        writer.finish(&self.records)
    }

    /// Starts the next segment, and returns the number in the index of each document of this one.
    pub(super) fn clear(&mut self) -> Vec<u32> {
        let words: usize = self.fields.iter().map(|field| field.words.len()).sum();
        if self.latest.len().max(words) >= REMEMBERED_TERMS / 2 {
            self.fields.clear();
            self.latest.clear();
            self.hashes.clear();
        }
        self.latest.fill(0);
        self.counts.clear();
        self.ends.clear();
        self.records.clear();
        std::mem::take(&mut self.docs)
    }

    #[inline]
    fn number_of(&mut self, field: usize, term: &str) -> u32 {
        let terms = &mut self.fields[field].terms;
        terms.get(term).copied().unwrap_or_else(|| {
            let number = self.latest.len() as u32;
            self.latest.push(0);
            self.hashes.push(term_hash(term));
            terms.insert(term.into(), number);
            number
        })
    }
}

/// Stands for a term, for a caller that keeps in memory where each term occurs.
pub fn term_hash(term: &str) -> u64 {
    xxhash_rust::xxh3::xxh3_64(term.as_bytes())
}

impl fmt::Debug for Document<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Document").field("lengths", &self.lengths).finish_non_exhaustive()
    }
}
