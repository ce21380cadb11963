use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use crate::{Cache, FileError, ProjectCache, Source, Version};

/// How much input is accepted. Change a field of the default to move its limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// Bytes in one note or descriptor: 16 MiB.
    pub note_bytes: u64,
    /// Bytes in an index, registry or context file: 256 MiB.
    pub data_bytes: u64,
    /// Levels of nesting in YAML or JSON: 64.
    pub depth: usize,
    /// Files in one load: 1,000,000.
    pub files: usize,
    /// Bytes in one load: 4 GiB.
    pub total_bytes: u64,
    /// Bytes in a query, question or ticket: 64 KiB.
    pub query_bytes: usize,
}

/// Which files are read and how: the limits, threads and cache, and who hears of progress.
#[derive(Clone, Default)]
pub struct ReadOptions {
    limits: Limits,
    threads: usize,
    cache: Option<Cache>,
    include: Vec<String>,
    exclude: Vec<String>,
    progress: Option<Arc<dyn Fn(Progress) -> ControlFlow<()> + Send + Sync>>,
}

/// How far one pass of a long operation has come. An operation may make several passes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// Items finished.
    pub done: usize,
    /// Items in this pass.
    pub total: usize,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            note_bytes: 16 << 20,
            data_bytes: 256 << 20,
            depth: 64,
            files: 1_000_000,
            total_bytes: 4 << 30,
            query_bytes: 64 << 10,
        }
    }
}

impl Limits {
    #[doc(hidden)]
    pub fn check_query(&self, text: &str) -> Result<(), FileError> {
        if text.len() > self.query_bytes {
            return Err(FileError::QueryTooLong { limit: self.query_bytes as u64 });
        }
        Ok(())
    }
}

impl ReadOptions {
    /// The default limits, the calling thread alone, no cache and no progress reports.
    pub fn new() -> Self {
        Self::default()
    }

    /// Replaces the limits.
    #[must_use]
    pub fn limits(mut self, limits: Limits) -> Self {
        self.limits = limits;
        self
    }

    /// Allows up to this many threads, the caller's included. Results do not depend on it.
    #[must_use]
    pub fn threads(mut self, threads: usize) -> Self {
        self.threads = threads;
        self
    }

    /// Grants a folder for indexes, so that later work rereads only the files that changed.
    #[must_use]
    pub fn cache(mut self, cache: Cache) -> Self {
        self.cache = Some(cache);
        self
    }

    /// Reports progress, from any of the threads. `Break` ends the work with [`FileError::Cancelled`].
    #[must_use]
    pub fn progress(
        mut self,
        report: impl Fn(Progress) -> ControlFlow<()> + Send + Sync + 'static,
    ) -> Self {
        self.progress = Some(Arc::new(report));
        self
    }

    /// Reads only the pages that match one of these patterns. Code and manifests are still read.
    ///
    /// Patterns are lines of a `.gitignore` in the project's root, and add to those given before.
    /// One that spells out the name of a hidden, vendored or generated folder brings that folder
    /// in. None brings in what git ignores.
    #[must_use]
    pub fn include(mut self, patterns: impl IntoIterator<Item: Into<String>>) -> Self {
        self.include.extend(patterns.into_iter().map(Into::into));
        self
    }

    /// Reads no file that matches one of these patterns, whatever [`include`](Self::include) says.
    ///
    /// `!vendor/` brings in a folder that is left out by default.
    #[must_use]
    pub fn exclude(mut self, patterns: impl IntoIterator<Item: Into<String>>) -> Self {
        self.exclude.extend(patterns.into_iter().map(Into::into));
        self
    }

    /// The patterns of `include` and of `exclude`.
    #[doc(hidden)]
    pub fn patterns(&self) -> (&[String], &[String]) {
        (&self.include, &self.exclude)
    }

    /// These options in place of `earlier`, whose patterns stay in front of their own.
    #[doc(hidden)]
    #[must_use]
    pub fn replacing(mut self, earlier: Self) -> Self {
        let joined = |old: Vec<String>, new: Vec<String>| {
            if new.starts_with(&old) { new } else { [old, new].concat() }
        };
        self.include = joined(earlier.include, self.include);
        self.exclude = joined(earlier.exclude, self.exclude);
        self
    }

    /// The same options without `include`, for a folder that the user named.
    #[doc(hidden)]
    #[must_use]
    pub fn without_include(&self) -> Self {
        Self { include: Vec::new(), ..self.clone() }
    }

    /// The limits in force.
    pub fn get_limits(&self) -> &Limits {
        &self.limits
    }

    /// The same options without the progress callback, for work nested in a reported pass.
    #[doc(hidden)]
    #[must_use]
    pub fn nested(&self) -> Self {
        Self { threads: 0, progress: None, ..self.clone() }
    }

    /// Only the limits and the threads, for work that is too quick to report progress.
    #[doc(hidden)]
    #[must_use]
    pub fn silent(&self) -> Self {
        Self::new().limits(self.limits).threads(self.threads)
    }

    /// The same options with the threads and the progress callback of `work`.
    #[doc(hidden)]
    #[must_use]
    pub fn working_as(&self, work: &Self) -> Self {
        Self { threads: work.threads, progress: work.progress.clone(), ..self.clone() }
    }

    /// The same options without a cache.
    #[doc(hidden)]
    #[must_use]
    pub fn without_cache(&self) -> Self {
        Self { cache: None, ..self.clone() }
    }

    /// Where to keep what is made from the files of `source`, if a cache was granted.
    #[doc(hidden)]
    pub fn cache_for(&self, source: &(impl Source + ?Sized)) -> Option<ProjectCache> {
        self.cache.as_ref()?.of(source)
    }

    /// [`Source::versions`] on the allowed threads. It is too quick to report progress.
    #[doc(hidden)]
    pub fn versions(
        &self,
        source: &(impl Source + ?Sized),
        paths: &[String],
    ) -> Vec<Option<Version>> {
        let chunks: Vec<_> = paths.chunks(256).collect();
        // Only a progress callback can make `map` fail.
        self.silent().map(&chunks, |paths| source.versions(paths)).unwrap_or_default().concat()
    }

    /// Tells the callback how far a pass has come, and fails if it cancels the work.
    #[doc(hidden)]
    pub fn report(&self, done: usize, total: usize) -> Result<(), FileError> {
        match self.progress.as_ref().map(|report| report(Progress { done, total })) {
            Some(ControlFlow::Break(())) => Err(FileError::Cancelled),
            _ => Ok(()),
        }
    }

    /// Maps `items` in order, on the allowed threads, reporting progress.
    #[doc(hidden)]
    pub fn map<I: Sync, T: Send>(
        &self,
        items: &[I],
        work: impl Fn(&I) -> T + Sync,
    ) -> Result<Vec<T>, FileError> {
        self.map_indexed(items.len(), |index| work(&items[index]))
    }

    pub(crate) fn map_indexed<T: Send>(
        &self,
        total: usize,
        work: impl Fn(usize) -> T + Sync,
    ) -> Result<Vec<T>, FileError> {
        self.map_with(total, |(), index| work(index), |()| {})
    }

    /// Maps `0..total` as [`map`](Self::map) does, with a state for each thread. `finish` gets it even after a cancellation.
    #[doc(hidden)]
    pub fn map_with<S: Default, T: Send>(
        &self,
        total: usize,
        work: impl Fn(&mut S, usize) -> T + Sync,
        finish: impl Fn(S) + Sync,
    ) -> Result<Vec<T>, FileError> {
        let threads = self.threads.clamp(1, total.max(1));
        // Small enough to balance uneven items, large enough that claiming costs nothing.
        let batch = (total / threads / 16).clamp(1, 256);
        let (next, done, cancelled) =
            (AtomicUsize::new(0), AtomicUsize::new(0), AtomicBool::new(false));
        let worker = || {
            let (mut batches, mut state) = (Vec::new(), S::default());
            loop {
                let start = next.fetch_add(batch, Relaxed);
                if start >= total || cancelled.load(Relaxed) {
                    finish(state);
                    return batches;
                }
                let indices = start..total.min(start + batch);
                let results: Vec<T> = indices.map(|index| work(&mut state, index)).collect();
                let done = done.fetch_add(results.len(), Relaxed) + results.len();
                batches.push((start, results));
                if self.report(done, total).is_err() {
                    cancelled.store(true, Relaxed);
                }
            }
        };
        let mut batches = std::thread::scope(|scope| {
            // A thread that cannot start leaves its share to the others.
            let spawn = |_| std::thread::Builder::new().spawn_scoped(scope, worker).ok();
            let others: Vec<_> = (1..threads).filter_map(spawn).collect();
            let mut batches = worker();
            for other in others {
                batches
                    .extend(other.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            }
            batches
        });
        if cancelled.into_inner() {
            return Err(FileError::Cancelled);
        }
        batches.sort_unstable_by_key(|(start, _)| *start);
        let mut results = Vec::with_capacity(total);
        results.extend(batches.into_iter().flat_map(|(_, results)| results));
        Ok(results)
    }
}

impl fmt::Debug for ReadOptions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("ReadOptions")
            .field("limits", &self.limits)
            .field("threads", &self.threads)
            .field("cache", &self.cache)
            .field("include", &self.include)
            .field("exclude", &self.exclude)
            .finish_non_exhaustive()
    }
}
