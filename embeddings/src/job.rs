//! Reading pages, embedding their chunks and storing the result, a batch at a time.

use std::ops::ControlFlow;

use foldhash::{HashMap, HashSet};
use orienteer_search::retriever::Corpus;
use plaintext::{FileError, ReadOptions, Version, Warning};
use xxhash_rust::xxh3::xxh3_64;

use crate::page::{Page, Vector};
use crate::store::shard_of;
use crate::{Embeddings, Result};

/// Texts between two reports of progress.
const REPORT_EVERY: usize = 16;
/// Texts between two writes to the cache, which is the most that a kill loses.
const SAVE_EVERY: usize = 256;

/// Which of a page's chunks to embed.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Part {
    Nothing,
    Opening,
    Whole,
}

/// One run of work on a corpus.
pub(crate) struct Job<'a> {
    embeddings: &'a Embeddings,
    corpus: &'a dyn Corpus,
    /// Each page's version, taken before any is read, so that an edit meanwhile shows the next time.
    versions: &'a [Option<Version>],
    read: ReadOptions,
    /// Vectors by the hash of their text, so that a page that was moved or copied costs nothing.
    known: HashMap<u64, Vector>,
    /// How many more texts may be embedded.
    pub(crate) budget: usize,
    embed: &'a (dyn Fn(&str) -> Result<Vec<f32>> + Sync),
    report: &'a mut dyn FnMut(usize) -> ControlFlow<()>,
    pub(crate) warnings: Vec<Warning>,
}

/// A page that was read, and waits for its vectors.
struct Draft<'a> {
    path: &'a str,
    version: Option<Version>,
    /// Each chunk's hash, lines and text.
    chunks: Vec<(u64, [usize; 2], String)>,
}

impl<'a> Job<'a> {
    pub(crate) fn new(
        embeddings: &'a Embeddings,
        corpus: &'a dyn Corpus,
        versions: &'a [Option<Version>],
        read: ReadOptions,
        embed: &'a (dyn Fn(&str) -> Result<Vec<f32>> + Sync),
        report: &'a mut dyn FnMut(usize) -> ControlFlow<()>,
    ) -> Self {
        let (known, budget, warnings) = (HashMap::default(), usize::MAX, Vec::new());
        Self { embeddings, corpus, versions, read, known, budget, embed, report, warnings }
    }

    /// Reads `paths` again, embeds `part` of each, and stores them with every vector that is known.
    pub(crate) fn run(&mut self, paths: &[&str], part: Part, are_edits: bool) -> Result<()> {
        if self.known.is_empty() && !paths.is_empty() {
            self.known = self.embeddings.store().by_content();
        }
        // In this order a save rewrites a shard or two, and not all.
        let mut paths = paths.to_vec();
        paths.sort_by_cached_key(|path| shard_of(path));
        let mut unsaved = 0;
        for batch in paths.chunks(REPORT_EVERY) {
            let (corpus, versions) = (self.corpus, self.versions);
            let drafts = self.read.map(batch, |path| Draft::of(corpus, versions, path))?;
            let before = self.budget;
            let outcome = self.embed_all(&drafts, part);
            let mut store = self.embeddings.store();
            for Draft { path, version, chunks } in &drafts {
                let chunks =
                    chunks.iter().map(|(hash, lines, _)| (*hash, *lines, self.known.get(hash)));
                let (mut page, old) = (Page::new(*version, chunks), store.get(path));
                page.wants_all = old.is_some_and(|old| old.wants_all)
                    || (are_edits && old.is_none_or(|old| old.content != page.content));
                store.insert(path, page);
            }
            drop(store);
            outcome?;
            unsaved += before - self.budget;
            if unsaved >= SAVE_EVERY {
                self.save(&|_| true);
                unsaved = 0;
            }
        }
        Ok(())
    }

    pub(crate) fn save(&mut self, is_kept: &dyn Fn(&str) -> bool) {
        let saved = self.embeddings.store().save(self.corpus, is_kept);
        self.warnings = Vec::from_iter(saved.err());
    }

    fn embed_all(&mut self, drafts: &[Draft<'_>], part: Part) -> Result<()> {
        let count = match part {
            Part::Nothing => 0,
            Part::Opening => 1,
            Part::Whole => usize::MAX,
        };
        let mut seen = HashSet::default();
        let chunks = drafts.iter().flat_map(|draft| draft.chunks.iter().take(count));
        let unknown =
            chunks.filter(|(hash, ..)| !self.known.contains_key(hash) && seen.insert(*hash));
        let unknown = Vec::from_iter(unknown.take(self.budget));
        self.proceed(0)?;
        for texts in unknown.chunks(REPORT_EVERY) {
            let embed = self.embed;
            let vectors = self.read.map(texts, |(.., text)| embed(text))?;
            for ((hash, ..), vector) in texts.iter().zip(vectors) {
                self.known.insert(*hash, Vector::new(&vector?));
            }
            self.budget -= texts.len();
            self.proceed(texts.len())?;
        }
        Ok(())
    }

    fn proceed(&mut self, embedded: usize) -> Result<(), FileError> {
        if (self.report)(embedded).is_break() { Err(FileError::Cancelled) } else { Ok(()) }
    }
}

impl<'a> Draft<'a> {
    fn of(corpus: &dyn Corpus, versions: &[Option<Version>], path: &'a str) -> Self {
        let position = corpus.paths().binary_search_by(|other| other.as_str().cmp(path));
        let version = position.ok().and_then(|position| *versions.get(position)?);
        let chunks = corpus.chunks(path).into_iter().map(|chunk| {
            let text = format!("{}\n{}", chunk.heading, chunk.text);
            (xxh3_64(text.as_bytes()), chunk.lines, text)
        });
        Self { path, version, chunks: chunks.collect() }
    }
}
