//! The files of one index in a project's cache.
//!
//! A segment file is never changed, and is right about its documents whoever wrote it. So readers
//! need no lock, and the writers' lock only saves them from doing the same work twice.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind, Write};
use std::sync::Arc;

use super::schema::Schema;
use super::segment::{Part, Segment};
use super::storage::{PageWriter, Storage};
use plaintext::ProjectCache;

pub(super) struct Folder<'a> {
    pub(super) cache: ProjectCache,
    schema: &'a Schema,
}

/// The right to build an index. Dropping it, or the death of the process, gives it up.
pub(super) struct Lock(File);

impl<'a> Folder<'a> {
    pub(super) fn new(cache: ProjectCache, schema: &'a Schema) -> Self {
        Self { cache, schema }
    }

    /// Every stored segment that opens. Those among `known` are not opened again.
    pub(super) fn segments(&self, known: &[Part]) -> Vec<Arc<Segment>> {
        let open = |id| {
            let known = known.iter().find(|part| part.segment.id == id);
            known.map(|part| Arc::clone(&part.segment)).or_else(|| self.open(id))
        };
        let list = || self.files().filter_map(|name| self.id_of(&name)).map(open).collect();
        let mut segments: Vec<_> = list();
        // A merge may have replaced segments since they were listed.
        if segments.iter().any(Option::is_none) {
            segments = list();
        }
        segments.into_iter().flatten().collect()
    }

    /// Stores what `content` writes as a new segment.
    pub(super) fn store(
        &self,
        id: u64,
        content: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<Segment> {
        let (draft, name) = (self.cache.draft()?, self.file_name(id));
        let mut pages = PageWriter::new(&draft.file, self.seed(id));
        content(&mut pages)?;
        pages.finish()?;
        let storage = Storage::file(draft.file.try_clone()?, self.seed(id))?;
        let path = self.cache.folder().join(&name);
        let segment = Segment::open(id, Some(path), storage, self.schema.fields);
        let segment = segment.ok_or_else(|| io::Error::other("a file does not read back"))?;
        draft.publish(&name)?;
        Ok(segment)
    }

    /// The lock, or `None` while another writer has it.
    pub(super) fn try_lock(&self) -> io::Result<Option<Lock>> {
        self.cache.prepare()?;
        let file = self.cache.open_private(&format!("{}.lock", self.schema.name))?;
        match file.try_lock() {
            Err(TryLockError::WouldBlock) => Ok(None),
            // A file system without locks is still safe to write to.
            Ok(()) | Err(TryLockError::Error(_)) => Ok(Some(Lock(file))),
        }
    }

    /// Whether all of `parts` are stored, and nothing else is.
    pub(super) fn holds_only(&self, parts: &[Part]) -> bool {
        parts.iter().all(|part| part.segment.file.is_some()) && self.files().count() == parts.len()
    }

    /// Removes every segment but `parts`, damaged and old ones too.
    pub(super) fn keep_only(&self, parts: &[Part]) {
        for name in self.files() {
            if !parts.iter().any(|part| self.id_of(&name) == Some(part.segment.id)) {
                _ = fs::remove_file(self.cache.folder().join(name));
            }
        }
    }

    fn open(&self, id: u64) -> Option<Arc<Segment>> {
        let path = self.cache.folder().join(self.file_name(id));
        let storage = Storage::file(File::open(&path).ok()?, self.seed(id)).ok()?;
        Segment::open(id, Some(path), storage, self.schema.fields).map(Arc::new)
    }

    /// The names of this index's segment files, whatever their schema.
    fn files(&self) -> impl Iterator<Item = String> {
        let entries = fs::read_dir(self.cache.folder()).into_iter().flatten().flatten();
        let names = entries.filter_map(|entry| entry.file_name().into_string().ok());
        names.filter(|name| {
            name.ends_with(".segment") && name.split('.').next() == Some(self.schema.name)
        })
    }

    fn file_name(&self, id: u64) -> String {
        format!("{}.{:016x}.{id:016x}.segment", self.schema.name, self.schema.key)
    }

    fn id_of(&self, file_name: &str) -> Option<u64> {
        let id = u64::from_str_radix(file_name.rsplit('.').nth(1)?, 16).ok()?;
        (self.file_name(id) == file_name).then_some(id)
    }

    fn seed(&self, id: u64) -> u64 {
        self.schema.key ^ id
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Closing is not enough while a child that another thread has forked still shares the file.
        _ = self.0.unlock();
    }
}

/// Whether `error` came from writing, and not from what was to be written.
pub(super) fn is_write_failure(error: &io::Error) -> bool {
    !matches!(error.kind(), ErrorKind::Interrupted | ErrorKind::InvalidData)
}
