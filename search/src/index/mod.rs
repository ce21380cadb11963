//! An inverted index of files, in a [`Cache`](plaintext::Cache) or in memory.
//!
//! The index is a few immutable segments. Each names the path and version of its documents, so a
//! document counts exactly while its file has that version. An [`Update`] puts new and changed
//! files in a new segment, and merges small segments.
//!
//! ```
//! use orienteer_search::index::{Schema, Update};
//! use plaintext::{Memory, ReadOptions};
//!
//! let files = Memory::new().with("a.txt", "clay kiln").with("b.txt", "kiln kiln");
//! let (schema, paths) = (Schema::new("words", "split at spaces", 1), files.paths());
//! let index = Update::new(&schema, &files, &paths, &ReadOptions::new(), None).run(|doc, terms| {
//!     let text = String::from_utf8(files.get(&paths[doc]).unwrap()).unwrap();
//!     text.split(' ').for_each(|word| terms.add(0, word));
//! })?;
//! let best = index.postings(0, "kiln")?.into_iter().max_by_key(|posting| posting.count).unwrap();
//! assert_eq!(index.path(best.doc as usize), "b.txt");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # Why not tantivy or fst
//!
//! A segment is a sorted dictionary with compressed postings. Since entries are tied to versions,
//! readers need no lock and a half-built index is never wrong. Each 4 KiB page has a checksum, so a
//! question reads a few pages and still notices damage. There are no positions: the few best files
//! are read again.
//!
//! tantivy and fst open a large index by mapping the file. That takes `unsafe`, turns a file that is
//! cut short into a crash, and leaves one checksum that only a full read can check. tantivy also
//! brings a query engine that we would not use, and fst would replace only the dictionary.

mod builder;
mod codec;
mod folder;
mod merge;
mod numbers;
mod schema;
mod segment;
mod storage;
mod update;
mod writer;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

pub use builder::{Document, term_hash};
pub use codec::{Posting, Reader, put_bytes, put_number};
pub use schema::Schema;
pub use segment::Damaged;
pub use update::Update;

use plaintext::Warning;
use segment::{DEAD, Part, Record};

/// A snapshot of an index. A document is the position of its path in the last update.
#[derive(Clone)]
pub struct TermIndex(Arc<Snapshot>);

struct Snapshot {
    schema: Schema,
    parts: Vec<Part>,
    /// For each document, its part and its number in that segment.
    homes: Vec<Option<(u32, u32)>>,
    /// For each field, the length of each document.
    lengths: Vec<Vec<u32>>,
    warning: Option<Warning>,
}

impl TermIndex {
    /// The number of documents.
    pub fn len(&self) -> usize {
        self.0.homes.len()
    }

    /// Whether there are no documents.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The documents that are not indexed. Only [`Update::found`] has any; they look empty.
    pub fn missing(&self) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(|&doc| self.0.homes[doc].is_none())
    }

    /// A document's path.
    pub fn path(&self, doc: usize) -> &str {
        self.record(doc).and_then(|record| str::from_utf8(record.path).ok()).unwrap_or_default()
    }

    /// What [`Document::set_payload`] was given.
    pub fn payload(&self, doc: usize) -> &[u8] {
        self.record(doc).map_or(&[], |record| record.payload)
    }

    /// For each document, the sum of its counts in `field`.
    pub fn lengths(&self, field: usize) -> &[u32] {
        &self.0.lengths[field]
    }

    /// The documents that hold `term` in `field`, in order.
    pub fn postings(&self, field: usize, term: &str) -> Result<Vec<Posting>, Damaged> {
        Ok(self.postings_of(field, &[term])?.pop().unwrap_or_default())
    }

    /// The [`postings`](Self::postings) of each of `terms`, in one pass over the dictionary.
    pub fn postings_of(&self, field: usize, terms: &[&str]) -> Result<Vec<Vec<Posting>>, Damaged> {
        let mut keys: Vec<_> = terms.iter().map(|term| key(field, term)).zip(0..).collect();
        keys.sort_unstable();
        let mut postings = vec![Vec::new(); terms.len()];
        for part in &self.0.parts {
            let mut cursor = part.segment.cursor();
            for (key, at) in &keys {
                if cursor.seek(key)? && cursor.key() == key {
                    cursor.postings(&part.docs, &mut postings[*at])?;
                }
            }
        }
        postings.iter_mut().for_each(|postings| postings.sort_by_key(|posting| posting.doc));
        Ok(postings)
    }

    /// The terms of `field` that start with `prefix` and that `accept` wants, with their postings.
    ///
    /// `accept` gets the bytes of a term. It may see one twice, or one that no document holds any
    /// more; the result has neither.
    pub fn terms(
        &self,
        field: usize,
        prefix: &str,
        mut accept: impl FnMut(&[u8]) -> bool,
    ) -> Result<BTreeMap<String, Vec<Posting>>, Damaged> {
        let (prefix, mut terms) = (key(field, prefix), BTreeMap::<String, Vec<Posting>>::new());
        for part in &self.0.parts {
            let mut cursor = part.segment.cursor();
            let mut has_term = cursor.seek(&prefix)?;
            while has_term && cursor.key().starts_with(&prefix) {
                let term = &cursor.key()[1..];
                if accept(term) {
                    let term = str::from_utf8(term).map_err(|_| part.segment.condemn())?;
                    let postings = terms.entry(term.to_owned()).or_default();
                    cursor.postings(&part.docs, postings)?;
                }
                has_term = cursor.advance()?;
            }
        }
        terms.retain(|_, postings| !postings.is_empty());
        terms.values_mut().for_each(|postings| postings.sort_by_key(|posting| posting.doc));
        Ok(terms)
    }

    /// Reads every stored byte against its checksum. Questions check only what they read.
    pub fn verify(&self) -> Result<(), Damaged> {
        // Every segment is looked at, so that one update repairs them all.
        self.0.parts.iter().map(|part| part.segment.verify()).fold(Ok(()), Result::and)
    }

    /// Says so if the cache could not take this index, which is then held in memory.
    pub fn warning(&self) -> Option<Warning> {
        self.0.warning.clone()
    }

    fn new(schema: &Schema, parts: Vec<Part>, len: usize, warning: Option<Warning>) -> Self {
        let (mut homes, mut lengths) = (vec![None; len], vec![vec![0; len]; schema.fields]);
        for (part, number) in parts.iter().zip(0..) {
            for (local, doc) in part.live() {
                homes[doc] = Some((number, local as u32));
                for (lengths, length) in lengths.iter_mut().zip(part.segment.lengths(local)) {
                    lengths[doc] = *length;
                }
            }
        }
        Self(Arc::new(Snapshot { schema: schema.clone(), parts, homes, lengths, warning }))
    }

    fn record(&self, doc: usize) -> Option<Record<'_>> {
        let (part, local) = (*self.0.homes.get(doc)?)?;
        Some(self.0.parts[part as usize].segment.record(local as usize))
    }
}

impl Part {
    /// The number in the segment and in the index of each document that counts.
    fn live(&self) -> impl Iterator<Item = (usize, usize)> {
        let docs = self.docs.iter().enumerate();
        docs.filter(|(_, doc)| **doc != DEAD).map(|(local, doc)| (local, *doc as usize))
    }
}

/// All fields share one dictionary, in which a term comes after the byte of its field.
fn key(field: usize, term: &str) -> Vec<u8> {
    [&[field as u8], term.as_bytes()].concat()
}

impl fmt::Debug for TermIndex {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TermIndex")
            .field("documents", &self.len())
            .field("segments", &self.0.parts.len())
            .finish_non_exhaustive()
    }
}
