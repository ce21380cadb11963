//! Collecting the terms of documents until there are enough for a segment.

use std::borrow::Cow;
use std::fmt;
use std::io::{self, Write};

use super::codec::Posting;
use super::numbers::{Numbers, sort_prefix};
use super::segment::Record;
use super::writer::{Writer, put_record};
use crate::Analyzer;
use plaintext::Version;

/// The least and most postings in a new segment. A thread holds 16 bytes for each, and a kill loses them.
const SEGMENT_POSTINGS: (usize, usize) = (1 << 18, 1 << 20);
/// Bounds the memory for words and terms, which are otherwise kept from segment to segment.
const REMEMBERED_TERMS: usize = 400_000;
/// The same for identifiers. Most are local to a few files, so remembering more saves no time.
const REMEMBERED_IDENTIFIERS: usize = 12_000;
/// The number of a word that has no term.
const NO_TERM: u32 = u32::MAX;

/// The state of one indexing thread.
#[derive(Default)]
pub(super) struct Builder {
    fields: Vec<Field>,
    /// The key of each term, one after another, and where each ends.
    keys: Vec<u8>,
    key_ends: Vec<usize>,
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
    terms: Numbers,
    /// The term of each word seen so far, since stemming is the slow part of indexing.
    words: Numbers,
    /// Where in `spellings` the terms of each identifier seen so far start.
    identifiers: Numbers,
    /// The terms of one identifier after another, each list ended by [`NO_TERM`].
    spellings: Vec<u32>,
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
        let known = self.builder.fields[field].terms.get(term);
        let term = known.unwrap_or_else(|| self.builder.new_term(field, term));
        self.count(field, term);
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
        let known = self.builder.fields[field].words.get(word);
        let term = known.unwrap_or_else(|| self.builder.new_word(field, word, term(word)));
        if term == NO_TERM {
            return None;
        }
        self.count(field, term);
        Some(self.builder.hashes[term as usize])
    }

    /// Counts the terms of an identifier of source code, as [`Analyzer::Code`] gives them. Code
    /// repeats its identifiers, so each is split only once.
    #[inline]
    pub fn add_identifier(&mut self, field: usize, identifier: &str) {
        let known = self.builder.fields[field].identifiers.get(identifier);
        let start = known.unwrap_or_else(|| self.builder.new_identifier(field, identifier));
        for at in start as usize.. {
            match self.builder.fields[field].spellings[at] {
                NO_TERM => break,
                term => self.count(field, term),
            }
        }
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
    fn count(&mut self, field: usize, term: u32) {
        let Builder { latest, counts, .. } = &mut *self.builder;
        let latest = &mut latest[term as usize];
        if *latest > self.start {
            let count = &mut counts[*latest as usize - 1].1;
            *count = count.saturating_add(1);
        } else {
            counts.push((term, 1));
            *latest = counts.len() as u32;
        }
        self.lengths[field] = self.lengths[field].saturating_add(1);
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
        // Each segment repeats the dictionary, so a large vocabulary calls for large segments.
        let (terms, (least, most)) = (self.latest.len(), SEGMENT_POSTINGS);
        self.counts.len() >= (8 * terms).clamp(least, most)
            || terms >= REMEMBERED_TERMS
            || self.has_many_identifiers()
    }

    fn has_many_identifiers(&self) -> bool {
        self.fields.iter().any(|field| field.identifiers.len() >= REMEMBERED_IDENTIFIERS)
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
        let used = (0..self.latest.len()).filter(|&term| self.latest[term] > 0);
        let mut terms: Vec<_> = used.map(|term| (sort_prefix(self.key(term)), term)).collect();
        terms.sort_unstable_by(|a, b| a.0.cmp(&b.0).then_with(|| self.key(a.1).cmp(self.key(b.1))));
        let mut writer = Writer::new(out, self.docs.len());
        for (_, term) in terms {
            writer
                .add(self.key(term), &postings[starts[term] as usize..starts[term + 1] as usize])?;
        }
        writer.finish(&self.records)
    }

    /// Starts the next segment, and returns the number in the index of each document of this one.
    pub(super) fn clear(&mut self) -> Vec<u32> {
        let remembered = |field: &Field| field.words.len() + field.identifiers.len();
        let words: usize = self.fields.iter().map(remembered).sum();
        if self.has_many_identifiers()
            || words >= REMEMBERED_TERMS
            || self.latest.len() >= REMEMBERED_TERMS / 2
        {
            for field in &mut self.fields {
                field.terms.clear();
                field.words.clear();
                field.identifiers.clear();
                field.spellings.clear();
            }
            self.keys.clear();
            self.key_ends.clear();
            self.latest.clear();
            self.hashes.clear();
        }
        self.latest.fill(0);
        self.counts.clear();
        self.ends.clear();
        self.records.clear();
        std::mem::take(&mut self.docs)
    }

    #[cold]
    fn new_identifier(&mut self, field: usize, identifier: &str) -> u32 {
        let start = self.fields[field].spellings.len() as u32;
        Analyzer::Code.each_word(identifier, |word, _, _| {
            let known = self.fields[field].words.get(word);
            let term = known
                .unwrap_or_else(|| self.new_word(field, word, Some(Analyzer::Code.stem(word))));
            self.fields[field].spellings.push(term);
        });
        self.fields[field].spellings.push(NO_TERM);
        self.fields[field].identifiers.insert(identifier, start);
        start
    }

    #[cold]
    fn new_word(&mut self, field: usize, word: &str, term: Option<Cow<'_, str>>) -> u32 {
        let number = term.map_or(NO_TERM, |term| {
            self.fields[field].terms.get(&term).unwrap_or_else(|| self.new_term(field, &term))
        });
        self.fields[field].words.insert(word, number);
        number
    }

    #[cold]
    fn new_term(&mut self, field: usize, term: &str) -> u32 {
        let number = self.latest.len() as u32;
        self.fields[field].terms.insert(term, number);
        self.keys.push(field as u8);
        self.keys.extend_from_slice(term.as_bytes());
        self.key_ends.push(self.keys.len());
        self.latest.push(0);
        self.hashes.push(term_hash(term));
        number
    }

    fn key(&self, term: usize) -> &[u8] {
        let start = term.checked_sub(1).map_or(0, |before| self.key_ends[before]);
        &self.keys[start..self.key_ends[term]]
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
