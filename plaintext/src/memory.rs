use std::collections::BTreeMap;
use std::fmt;
use std::ops::Bound;
use std::sync::{Arc, Mutex};

use crate::{Changes, Entry, FileError, Source, Store, Version, lock, path};

/// Files held in memory. Clones share the same files, as two handles on a folder do.
#[derive(Clone, Default)]
pub struct Memory {
    files: Arc<Mutex<BTreeMap<String, File>>>,
    writer: Arc<Mutex<()>>,
}

#[derive(Clone)]
struct File {
    bytes: Arc<[u8]>,
    version: Version,
}

impl Memory {
    /// No files.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a file and returns the handle, for chaining.
    #[must_use]
    pub fn with(self, path: impl AsRef<str>, bytes: impl AsRef<[u8]>) -> Self {
        self.insert(path, bytes);
        self
    }

    /// Adds or replaces a file, as an editor would: without waiting for other writers.
    pub fn insert(&self, path: impl AsRef<str>, bytes: impl AsRef<[u8]>) {
        let file = File { bytes: bytes.as_ref().into(), version: Version::of(&bytes) };
        // A path outside the root could never be read, so it is not stored.
        if let Ok(path) = path::normalize(path.as_ref()) {
            lock(&self.files).insert(path, file);
        }
    }

    /// Removes a file, and says whether it was there.
    pub fn remove(&self, path: impl AsRef<str>) -> bool {
        path::normalize(path.as_ref()).is_ok_and(|path| lock(&self.files).remove(&path).is_some())
    }

    /// A file's bytes.
    pub fn get(&self, path: impl AsRef<str>) -> Option<Vec<u8>> {
        Some(self.file(path.as_ref()).ok()??.bytes.to_vec())
    }

    /// The path of every file, sorted.
    pub fn paths(&self) -> Vec<String> {
        lock(&self.files).keys().cloned().collect()
    }

    fn file(&self, path: &str) -> Result<Option<File>, FileError> {
        let path = path::normalize(path)?;
        Ok(lock(&self.files).get(&path).cloned())
    }

    fn write_all(&self, changes: &Changes) -> Result<(), FileError> {
        changes.check(self)?;
        for change in changes {
            change.check(self)?;
            match change.bytes() {
                Some(bytes) => self.insert(change.path(), bytes),
                None => _ = self.remove(change.path()),
            }
        }
        Ok(())
    }
}

impl Source for Memory {
    fn list(&self, dir: &str) -> Result<Vec<Entry>, FileError> {
        let mut prefix = path::normalize(dir)?;
        if !prefix.is_empty() {
            prefix.push('/');
        }
        let files = lock(&self.files);
        let below = files.range::<str, _>((Bound::Included(prefix.as_str()), Bound::Unbounded));
        let mut entries: Vec<Entry> = Vec::new();
        for rest in below.map_while(|(path, _)| path.strip_prefix(&prefix)) {
            match rest.split_once('/') {
                None => entries.push(Entry::file(rest)),
                Some((name, _)) if entries.last().is_some_and(|last| last.name == name) => {}
                Some((name, _)) => entries.push(Entry::dir(name)),
            }
        }
        Ok(entries)
    }

    fn read(&self, path: &str, max_bytes: u64) -> Result<Option<Vec<u8>>, FileError> {
        match self.file(path)? {
            Some(file) if file.bytes.len() as u64 > max_bytes => {
                Err(FileError::TooLarge { path: path.to_owned(), limit: max_bytes })
            }
            file => Ok(file.map(|file| file.bytes.to_vec())),
        }
    }

    fn version(&self, path: &str) -> Result<Option<Version>, FileError> {
        Ok(self.file(path)?.map(|file| file.version))
    }
}

impl Store for Memory {
    fn apply(&self, changes: &Changes) -> Result<(), FileError> {
        let _writer = lock(&self.writer);
        self.write_all(changes)
    }

    fn update<T, E: From<FileError>>(
        &self,
        mut plan: impl FnMut() -> Result<(T, Changes), E>,
    ) -> Result<(T, Changes), E> {
        let _writer = lock(&self.writer);
        let (value, changes) = plan()?;
        self.write_all(&changes)?;
        Ok((value, changes))
    }
}

impl<P: AsRef<str>, B: AsRef<[u8]>> FromIterator<(P, B)> for Memory {
    fn from_iter<I: IntoIterator<Item = (P, B)>>(files: I) -> Self {
        files.into_iter().fold(Self::new(), |memory, (path, bytes)| memory.with(path, bytes))
    }
}

impl fmt::Debug for Memory {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Memory").field("files", &lock(&self.files).len()).finish()
    }
}
