//! A store that only pretends, so that each question of a dry run sees the writes of those before it.

use plaintext::{Changes, Entry, FileError, Memory, Source, Store};

#[derive(Debug)]
pub(super) struct Overlay<'a> {
    below: &'a dyn Source,
    written: Memory,
}

impl<'a> Overlay<'a> {
    pub(super) fn on(below: &'a dyn Source) -> Self {
        Self { below, written: Memory::new() }
    }
}

/// Answering removes no file, and lists no folder once it has begun.
impl Source for Overlay<'_> {
    fn list(&self, dir: &str) -> Result<Vec<Entry>, FileError> {
        self.below.list(dir)
    }

    fn read(&self, path: &str, max_bytes: u64) -> Result<Option<Vec<u8>>, FileError> {
        match self.written.read(path, max_bytes)? {
            None => self.below.read(path, max_bytes),
            written => Ok(written),
        }
    }
}

impl Store for Overlay<'_> {
    fn apply(&self, changes: &Changes) -> Result<(), FileError> {
        for change in changes {
            self.written.insert(change.path(), change.bytes().unwrap_or_default());
        }
        Ok(())
    }
}
