//! A small vault, and a source that remembers what was opened.

use std::sync::{Arc, Mutex};

use proptest::test_runner::{Config, RngSeed};
use vault_qa::{Answer, Entry, FileError, Memory, Options, Source, Vault, Version};

pub(crate) const BRIDGE: &str = "memory/session-bridge.md";
pub(crate) const HOT: &str = "wiki/hot.md";
pub(crate) const INDEX: &str = "wiki/index.md";

pub(crate) fn studio() -> Memory {
    Memory::new()
        .with(BRIDGE, "# Bridge\n\n- The spare thermocouple is in the blue drawer.\n- Discussed the celadon recipe.\n")
        .with(HOT, "# Hot\n\n- The open studio weekend starts on 9 May.\n")
        .with(INDEX, "# Index\n\n- [[wiki/glazes/_index|Glazes]]\n- [[kiln]] — firing and cooling\n")
        .with("wiki/glazes/_index.md", "# Glazes\n\n- [[celadon]]\n- [[tenmoku]]\n")
        .with("wiki/glazes/celadon.md", "# Celadon\n\nThe celadon recipe is 40 parts feldspar to 30 of silica.\n")
        .with("wiki/glazes/tenmoku.md", "# Tenmoku\n\nTenmoku gets its black from iron oxide.\n")
        .with("wiki/kiln.md", "# Kiln\n\nIt burns propane.\n\n## Cooling\n\nThe kiln cools for 14 hours.\n")
        .with("docs/wheel.md", "# Wheel\n\nGrease the wheel bearing every autumn.\n")
        .with("specs/mugs.md", "# Mugs\n\nA mug handle SHALL bear 5 kg.\n")
}

pub(crate) fn load(files: impl Source + 'static) -> Vault {
    Vault::load(files, &Options::new()).unwrap()
}

/// The answer from a folder with one page.
pub(crate) fn ask_page(text: impl AsRef<[u8]>, question: &str) -> Answer {
    load(Memory::new().with("page.md", text.as_ref())).ask(question).unwrap()
}

/// The answer from a folder of these files.
pub(crate) fn ask(files: &[(&str, &str)], question: &str) -> Answer {
    let files = files.iter().fold(Memory::new(), |files, (path, text)| files.with(*path, *text));
    load(files).ask(question).unwrap()
}

pub(crate) fn paths_read(answer: &Answer) -> Vec<&str> {
    answer.reads.iter().map(|read| read.path.as_str()).collect()
}

pub(crate) fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

#[derive(Clone, Debug)]
pub(crate) struct Watched {
    files: Memory,
    opened: Arc<Mutex<Vec<String>>>,
}

impl Watched {
    pub(crate) fn new(files: Memory) -> Self {
        Self { files, opened: Arc::default() }
    }

    /// The files that were read since the last call.
    pub(crate) fn opened(&self) -> Vec<String> {
        std::mem::take(&mut self.opened.lock().unwrap())
    }
}

impl Source for Watched {
    fn list(&self, dir: &str) -> Result<Vec<Entry>, FileError> {
        self.files.list(dir)
    }

    fn read(&self, path: &str, max_bytes: u64) -> Result<Option<Vec<u8>>, FileError> {
        let bytes = self.files.read(path, max_bytes)?;
        self.opened.lock().unwrap().extend(bytes.is_some().then(|| path.to_owned()));
        Ok(bytes)
    }

    fn version(&self, path: &str) -> Result<Option<Version>, FileError> {
        self.files.version(path)
    }
}
