//! One project's part of a cache: private files that appear whole or not at all.

use std::fs::{self, DirBuilder, File};
use std::hash::{BuildHasher, RandomState};
use std::io::ErrorKind::{AlreadyExists, NotFound};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::Ordering::Relaxed;

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{Cache, PROJECTS};
use crate::Warning;

/// The blob that holds the project's path, so that the cache of one that is gone can be cleared.
pub(super) const ROOT: &str = "root";

/// The folder of one project in a [`Cache`].
///
/// Nothing here is synced to disk. Everything has a checksum, which catches what a power cut leaves.
#[derive(Clone, Debug)]
pub struct ProjectCache {
    cache: Cache,
    /// Empty for a source that has no location.
    root: String,
    folder: PathBuf,
}

/// A file that is still being written. It is removed on drop unless it was published.
#[derive(Debug)]
pub struct Draft {
    /// Open for reading and writing.
    pub file: File,
    path: PathBuf,
}

impl ProjectCache {
    pub(super) fn new(cache: Cache, root: &Path) -> Self {
        let name = format!("{:016x}", xxh3_64(root.as_os_str().as_encoded_bytes()));
        let folder = cache.folder().join(PROJECTS).join(name);
        Self { cache, root: root.to_str().unwrap_or_default().to_owned(), folder }
    }

    /// The folder, which may not exist yet.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// The blob called `name`, unless it is missing or damaged.
    pub fn get(&self, name: &str) -> Option<Vec<u8>> {
        read_blob(&self.folder, name)
    }

    /// Replaces the blob called `name`. A failure is a warning for the result that does without it.
    pub fn put(&self, name: &str, bytes: &[u8]) -> Result<(), Warning> {
        let written = self.prepare().and_then(|()| self.write_blob(name, bytes));
        written.map_err(|cause| self.unwritable(&cause))
    }

    /// Creates the folder, and clears the drafts that killed writers left in it.
    pub fn prepare(&self) -> io::Result<()> {
        let entries = self.in_folder(|| fs::read_dir(&self.folder))?;
        for path in entries.flatten().map(|entry| entry.path()) {
            let is_draft = path.extension().is_some_and(|extension| extension == "tmp");
            if is_draft && File::open(&path).is_ok_and(|file| file.try_lock().is_ok()) {
                _ = fs::remove_file(path);
            }
        }
        if self.get(ROOT).is_none() {
            self.write_blob(ROOT, self.root.as_bytes())?;
        }
        Ok(())
    }

    /// Runs `work`, and makes the folder if that finds none. Another process may clear it at any time.
    fn in_folder<T>(&self, work: impl Fn() -> io::Result<T>) -> io::Result<T> {
        let mut folders = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folders, 0o700);
        folders.recursive(true);
        let is_race = |error: &io::Error| matches!(error.kind(), NotFound | AlreadyExists);
        let mut result = work();
        for _ in 0..8 {
            if result.as_ref().is_err_and(is_race) {
                result = folders.create(&self.folder).and_then(|()| work());
            }
        }
        result
    }

    /// Opens or creates a file of the prepared folder for reading and writing.
    pub fn open_private(&self, name: &str) -> io::Result<File> {
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        options.read(true).write(true).create(true).truncate(false);
        self.in_folder(|| options.open(self.folder.join(name)))
    }

    /// Starts a file in the prepared folder.
    pub fn draft(&self) -> io::Result<Draft> {
        let name = format!("{:016x}.tmp", random());
        let file = self.open_private(&name)?;
        // The lock dies with the process, which tells a draft in use from an abandoned one.
        _ = file.try_lock();
        self.cache.0.has_grown.store(true, Relaxed);
        Ok(Draft { file, path: self.folder.join(name) })
    }

    /// The warning for a result that had to do without the cache.
    pub fn unwritable(&self, cause: &io::Error) -> Warning {
        let folder = self.cache.folder().display();
        let message = format!("the cache in {folder} cannot be written, which costs time: {cause}");
        Warning::new("cache-unwritable", "", message)
    }

    fn write_blob(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        let mut draft = self.draft()?;
        draft.file.write_all(bytes)?;
        draft.file.write_all(&checksum(name, bytes))?;
        draft.publish(&file_name(name))
    }
}

impl Draft {
    /// Gives the file its name, in place of any file that has it.
    pub fn publish(&self, name: &str) -> io::Result<()> {
        match fs::rename(&self.path, self.path.with_file_name(name)) {
            // The cache was cleared meanwhile, as it might have been just afterwards.
            Err(error) if error.kind() == NotFound => {}
            renamed => renamed?,
        }
        // On Windows the lock would keep readers out.
        _ = self.file.unlock();
        Ok(())
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.path);
    }
}

/// A number that no other thread or process will draw.
pub fn random() -> u64 {
    RandomState::new().hash_one(std::process::id())
}

pub(super) fn read_blob(folder: &Path, name: &str) -> Option<Vec<u8>> {
    let mut bytes = fs::read(folder.join(file_name(name))).ok()?;
    let (content, sum) = bytes.split_last_chunk()?;
    let len = (*sum == checksum(name, content)).then_some(content.len())?;
    bytes.truncate(len);
    Some(bytes)
}

/// Any name becomes one that every file system takes, and still tells a person what it holds.
pub(super) fn file_name(name: &str) -> String {
    let plain = |c: char| if c.is_ascii_alphanumeric() { c } else { '-' };
    let readable: String = name.chars().take(40).map(plain).collect();
    format!("{readable}-{:08x}", xxh3_64(name.as_bytes()) as u32)
}

fn checksum(name: &str, bytes: &[u8]) -> [u8; 8] {
    xxh3_64_with_seed(bytes, xxh3_64(name.as_bytes())).to_le_bytes()
}
