//! The folder in which a caller lets the libraries keep what they can make again.

mod project;
mod usage;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

pub use project::ProjectCache;
pub use project::{Draft, random};
pub use usage::CacheUsage;

use crate::Source;

/// A folder for indexes and other data that can be made again from the files.
///
/// The libraries use a cache only when [`ReadOptions::cache`](crate::ReadOptions::cache) grants one.
/// Each project gets a subfolder, which only its owner can read, and several processes may share
/// it. A cache that is missing, damaged or unwritable costs time and changes no result. One that
/// lies inside a project is not used for that project.
///
/// ```
/// use orienteer_plaintext::{Cache, ReadOptions};
///
/// let folder = tempfile::tempdir()?;
/// let cache = Cache::new(folder.path());
/// let read = ReadOptions::new().cache(cache.clone());
/// // Hand `read` to an engine's options. Afterwards, keep the folder in bounds:
/// cache.trim(1 << 30)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Cache(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    folder: PathBuf,
    has_grown: AtomicBool,
}

const PROJECTS: &str = "projects";

impl Cache {
    /// A cache in `folder`, which the first write creates.
    pub fn new(folder: impl Into<PathBuf>) -> Self {
        let folder = folder.into();
        let folder = std::path::absolute(&folder).unwrap_or(folder);
        Self(Arc::new(Shared { folder, has_grown: AtomicBool::new(false) }))
    }

    /// The folder.
    pub fn folder(&self) -> &Path {
        &self.0.folder
    }

    /// Whether this value or a clone has written anything since the last [`trim`](Self::trim).
    pub fn has_grown(&self) -> bool {
        self.0.has_grown.load(Relaxed)
    }

    /// The subfolder for the files of `source`, unless the cache lies among those files.
    #[doc(hidden)]
    pub fn of(&self, source: &(impl Source + ?Sized)) -> Option<ProjectCache> {
        let root = source.location();
        let holds_cache = |root: &Path| {
            crate::disk::resolve_links(self.folder()).is_ok_and(|folder| folder.starts_with(root))
        };
        if root.is_some_and(holds_cache) {
            return None;
        }
        Some(ProjectCache::new(self.clone(), root.unwrap_or(Path::new(""))))
    }
}
