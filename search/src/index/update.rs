//! Bringing an index up to date with its files.

use std::cmp::Reverse;
use std::fmt;
use std::io::{self, ErrorKind, Write};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::time::Duration;

use foldhash::HashMap;

use super::builder::{Builder, Document};
use super::folder::{Folder, Lock, is_write_failure};
use super::segment::{DEAD, Part, Segment};
use super::storage::Storage;
use super::{Schema, TermIndex, merge};
use plaintext::{FileError, ReadOptions, Source, Version, Warning};

/// Each segment is an open file, so a long build merges this many as soon as it has them.
const MERGED_AT_ONCE: usize = 32;
/// After 10 seconds, a writer stops waiting for another and does the work itself.
const WAITS: usize = 500;
const WAIT: Duration = Duration::from_millis(20);

/// What is indexed of some files as they are now, and the means to index the rest.
pub struct Update<'a> {
    schema: &'a Schema,
    source: &'a dyn Source,
    paths: &'a [String],
    read: &'a ReadOptions,
    /// Taken before any file is read, so that an edit during the read shows in the next update.
    versions: Vec<Option<Version>>,
    folder: Option<Folder<'a>>,
    lock: Option<Lock>,
    parts: Vec<Part>,
    /// Once this is set, new segments stay in memory.
    unwritable: OnceLock<Warning>,
}

impl<'a> Update<'a> {
    /// Compares the versions of `paths` with those in `earlier` and in the cache that `read` grants.
    /// The paths must be distinct. It reads no file and writes nothing.
    pub fn new(
        schema: &'a Schema,
        source: &'a dyn Source,
        paths: &'a [String],
        read: &'a ReadOptions,
        earlier: Option<&TermIndex>,
    ) -> Self {
        let earlier = earlier.filter(|earlier| earlier.0.schema == *schema);
        let mut update = Self {
            schema,
            source,
            paths,
            read,
            versions: read.versions(source, paths),
            folder: read.cache_for(source).map(|cache| Folder::new(cache, schema)),
            lock: None,
            parts: Vec::new(),
            unwritable: OnceLock::new(),
        };
        update.find_parts(earlier.map_or(&[], |earlier| &earlier.0.parts));
        update
    }

    /// The version of each file.
    pub fn versions(&self) -> &[Option<Version>] {
        &self.versions
    }

    /// The index of the files that have not changed. The others are [`TermIndex::missing`].
    pub fn found(&self) -> TermIndex {
        let warning = self.unwritable.get().cloned();
        TermIndex::new(self.schema, self.parts.clone(), self.paths.len(), warning)
    }

    /// Checks every stored byte now, so that what is damaged counts as not indexed.
    pub fn verify(&mut self) {
        self.parts.retain(|part| part.segment.verify().is_ok());
    }

    /// Whether [`run`](Self::run) can store its work and need not wait for another writer.
    pub fn try_lock(&mut self) -> bool {
        if let Some(folder) = self.writable_folder().filter(|_| self.lock.is_none()) {
            match folder.try_lock() {
                Ok(lock) => self.lock = lock,
                Err(cause) => _ = self.unwritable.set(folder.cache.unwritable(&cause)),
            }
            if self.lock.is_some() {
                // Another writer may have finished since we looked.
                self.find_parts(&self.parts.clone());
            }
        }
        self.lock.is_some()
    }

    /// Calls `analyze` with the position of each path that is not indexed, and stores the result.
    ///
    /// It fails only when cancelled. What was stored by then is kept for the next update.
    pub fn run(
        mut self,
        analyze: impl Fn(usize, &mut Document<'_>) + Sync,
    ) -> Result<TermIndex, FileError> {
        let found = self.found();
        let is_merged = merge::first_due(&mut self.parts) == self.parts.len();
        let is_finished = |folder: &Folder<'_>| is_merged && folder.holds_only(&self.parts);
        if found.missing().next().is_none() && self.folder.as_ref().is_none_or(is_finished) {
            return Ok(found);
        }
        for _ in 0..WAITS {
            if self.try_lock() || self.writable_folder().is_none() {
                break;
            }
            self.read.report(0, self.paths.len())?;
            std::thread::sleep(WAIT);
        }
        self.index_missing(&analyze)?;
        // What an earlier update had to keep in memory is stored now, if it can be.
        let can_store = self.writable_folder().is_some();
        let is_unstored = |part: &mut Part| can_store && part.segment.file.is_none();
        let first_due = merge::first_due(&mut self.parts);
        let mut due = self.parts.split_off(first_due);
        due.extend(self.parts.extract_if(.., is_unstored));
        let merged = self.merge(due, self.read)?;
        self.parts.extend(merged);
        // A merge reads whole segments, and drops any that it finds damaged.
        self.index_missing(&analyze)?;
        if let Some(folder) = self.writable_folder() {
            folder.keep_only(&self.parts);
        }
        Ok(self.found())
    }

    /// Gives each file to the largest segment that has its version.
    fn find_parts(&mut self, known: &[Part]) {
        let mut segments = self.folder.as_ref().map_or(Vec::new(), |folder| folder.segments(known));
        let in_memory = known.iter().filter(|part| part.segment.file.is_none());
        segments.extend(in_memory.map(|part| Arc::clone(&part.segment)));
        segments.retain(|segment| !segment.is_condemned());
        segments.sort_by_key(|segment| (Reverse(segment.len()), segment.id));

        let paths = self.paths.iter().map(String::as_bytes).filter(|_| !segments.is_empty());
        let mut homeless = HashMap::with_capacity_and_hasher(self.paths.len(), Default::default());
        homeless.extend(paths.zip(0_u32..));
        self.parts.clear();
        for segment in segments {
            let claim = |local| {
                let record = segment.record(local);
                let doc = homeless.get_mut(record.path)?;
                let version = (*self.versions.get(*doc as usize)?)?;
                (version.to_bytes() == record.version).then(|| std::mem::replace(doc, DEAD))
            };
            let docs = (0..segment.len()).map(claim).map(|doc| doc.unwrap_or(DEAD)).collect();
            self.parts.push(Part { segment, docs });
        }
        self.parts.retain(|part| part.live().next().is_some());
    }

    fn index_missing(
        &mut self,
        analyze: &(impl Fn(usize, &mut Document<'_>) + Sync),
    ) -> Result<(), FileError> {
        let missing: Vec<_> = self.found().missing().collect();
        let (small, merged) = (Mutex::new(Vec::new()), Mutex::new(Vec::new()));
        let flush = |builder: &mut Builder| {
            let segment = self.new_segment(|out| builder.write(out));
            let docs = builder.clear();
            let mut small = small.lock().unwrap_or_else(PoisonError::into_inner);
            small.extend(segment.map(|segment| Part { segment, docs }));
            if small.len() == MERGED_AT_ONCE {
                let parts = std::mem::take(&mut *small);
                drop(small);
                let parts = self.merge(parts, &self.read.nested()).unwrap_or_default();
                merged.lock().unwrap_or_else(PoisonError::into_inner).extend(parts);
            }
        };
        let index = |builder: &mut Builder, at: usize| {
            let (doc, mut document) = (missing[at], builder.document(self.schema.fields));
            analyze(doc, &mut document);
            // A version can come back when an edit is undone, so it must be the one that was read.
            let path = &self.paths[doc];
            let version = self.source.version(path).ok().flatten();
            document.finish(doc, path, version.filter(|_| version == self.versions[doc]));
            if builder.is_full() {
                flush(builder);
            }
        };
        self.read.map_with(missing.len(), index, |mut builder| {
            if !builder.is_empty() {
                flush(&mut builder);
            }
        })?;
        for parts in [small, merged] {
            self.parts.extend(parts.into_inner().unwrap_or_else(PoisonError::into_inner));
        }
        Ok(())
    }

    /// `parts` as one, or else those of them that are sound.
    fn merge(&self, mut parts: Vec<Part>, read: &ReadOptions) -> Result<Vec<Part>, FileError> {
        if parts.is_empty() {
            return Ok(parts);
        }
        match self.new_segment(|out| merge::write(&parts, read, out)) {
            Ok(segment) => {
                let docs = parts.iter().flat_map(Part::live).map(|(_, doc)| doc as u32).collect();
                Ok(vec![Part { segment, docs }])
            }
            Err(error) if error.kind() == ErrorKind::Interrupted => Err(FileError::Cancelled),
            Err(_) => {
                parts.retain(|part| part.segment.verify().is_ok());
                Ok(parts)
            }
        }
    }

    /// A segment of what `content` writes: stored if that can be done, and otherwise in memory.
    fn new_segment(
        &self,
        content: impl Fn(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<Arc<Segment>> {
        let id = plaintext::random();
        if let Some(folder) = self.writable_folder() {
            match folder.store(id, &content) {
                Err(cause) if is_write_failure(&cause) => {
                    _ = self.unwritable.set(folder.cache.unwritable(&cause));
                }
                stored => return stored.map(Arc::new),
            }
        }
        let mut bytes = Vec::new();
        content(&mut bytes)?;
        bytes.shrink_to_fit();
        let segment = Segment::open(id, None, Storage::Memory(bytes), self.schema.fields);
        segment.map(Arc::new).ok_or_else(|| ErrorKind::InvalidData.into())
    }

    fn writable_folder(&self) -> Option<&Folder<'a>> {
        self.folder.as_ref().filter(|_| self.unwritable.get().is_none())
    }
}

impl fmt::Debug for Update<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Update").field("schema", self.schema).finish_non_exhaustive()
    }
}
