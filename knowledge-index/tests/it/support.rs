use std::fs;
use std::sync::{Arc, Mutex};

use jiff::civil::{Date, date};
use knowledge_index::{Entry, FileError, Index, Memory, Options, Rebuild, Source, Version};
use proptest::test_runner::{Config, RngSeed};

pub(crate) const TODAY: Date = date(2026, 3, 2);

pub(crate) fn memory(files: &[(&str, &str)]) -> Memory {
    files.iter().fold(Memory::new(), |memory, (path, text)| memory.with(path, text))
}

pub(crate) fn folder(files: &[(&str, &str)]) -> tempfile::TempDir {
    let dir = tempfile::tempdir().unwrap();
    for (path, text) in files {
        let path = dir.path().join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    dir
}

/// A note with these tags.
pub(crate) fn tagged(tags: &str) -> String {
    format!("---\ntags: [{tags}]\n---\n")
}

pub(crate) fn rebuild(files: &Memory) -> Rebuild {
    Rebuild::run(files, &Options::new(), TODAY).unwrap()
}

pub(crate) fn is_stale_after_two_months(config: knowledge_index::Config) -> bool {
    let files = memory(&[("guides/a.md", "---\nupdated: 2026-01-01\n---")]);
    Rebuild::plan(&files, &Options::new().config(config), TODAY).unwrap().stale == 1
}

pub(crate) fn index_text(files: &Memory) -> String {
    String::from_utf8(files.get("index.md").unwrap()).unwrap()
}

#[track_caller]
pub(crate) fn paths(index: &Index, query: &str) -> Vec<String> {
    index.find(query).unwrap().files().map(|file| file.path().to_owned()).collect()
}

pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

/// Files that remember which of them were read.
#[derive(Clone, Debug)]
pub(crate) struct Watched {
    pub(crate) files: Memory,
    reads: Arc<Mutex<Vec<String>>>,
}

impl Watched {
    pub(crate) fn new(files: Memory) -> Self {
        Self { files, reads: Arc::default() }
    }

    /// The files found and read since the last call.
    pub(crate) fn reads(&self) -> Vec<String> {
        std::mem::take(&mut self.reads.lock().unwrap())
    }
}

impl Source for Watched {
    fn list(&self, dir: &str) -> Result<Vec<Entry>, FileError> {
        self.files.list(dir)
    }

    fn read(&self, path: &str, max_bytes: u64) -> Result<Option<Vec<u8>>, FileError> {
        let bytes = self.files.read(path, max_bytes)?;
        self.reads.lock().unwrap().extend(bytes.is_some().then(|| path.to_owned()));
        Ok(bytes)
    }

    fn version(&self, path: &str) -> Result<Option<Version>, FileError> {
        self.files.version(path)
    }
}
