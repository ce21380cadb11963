//! Making the vectors that are missing: openings first, since they do most for the ranking.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::sync::atomic::Ordering::Relaxed;

use orienteer_search::retriever::Corpus;
use plaintext::{ReadOptions, Version, Warning};

use crate::job::{Job, Part};
use crate::page::Page;
use crate::{Embeddings, Result};

/// Up to this many pages that change at once were edited. More are a checkout or an import.
pub(crate) const FEW_PAGES: usize = 48;
/// From this many texts on, prepacking the weights pays.
const MANY_TEXTS: usize = 32;

/// How much of a project to embed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Extent {
    /// The opening of each page, and all of a page that was edited since. It runs on one thread.
    Openings,
    /// Every passage, after the openings.
    All,
}

/// How far [`Embeddings::update`] has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// Passages embedded.
    pub done: usize,
    /// Passages to embed in this update.
    pub total: usize,
}

/// How much of a project has vectors.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Status {
    /// The pages in scope.
    pub pages: usize,
    /// Those whose opening has a vector.
    pub openings: usize,
    /// Those with a vector for every passage.
    pub complete: usize,
    /// The share of a page's passages that have a vector, averaged over the pages.
    pub coverage: f32,
    /// Why the vectors could not be stored.
    pub warnings: Vec<Warning>,
}

impl Embeddings {
    /// Makes the vectors that are missing, and drops those of pages that are gone.
    ///
    /// What is finished is stored along the way, so running it again resumes.
    ///
    /// # Errors
    ///
    /// [`Error::BadModel`](crate::Error::BadModel), or `FileError::Cancelled` if `progress` breaks.
    pub fn update(
        &self,
        corpus: &dyn Corpus,
        extent: Extent,
        progress: impl FnMut(Progress) -> ControlFlow<()>,
    ) -> Result<Status> {
        self.update_with(corpus, extent, progress, &|text| self.model.embed_passage(text))
    }

    /// The same with other vectors than the model's, for benchmarks.
    #[doc(hidden)]
    pub fn update_with(
        &self,
        corpus: &dyn Corpus,
        extent: Extent,
        mut progress: impl FnMut(Progress) -> ControlFlow<()>,
        embed: &(dyn Fn(&str) -> Result<Vec<f32>> + Sync),
    ) -> Result<Status> {
        self.is_behind.store(false, Relaxed);
        let (paths, versions) = (corpus.paths(), corpus.versions());
        self.store().load(corpus);
        let stale = self.stale(paths, &versions);
        let are_edits = self.are_edits(&stale);
        let read = match extent {
            Extent::Openings => ReadOptions::new(),
            Extent::All => self.read.clone(),
        };
        let (done, total) = (Cell::new(0), Cell::new(0));
        let mut report = |more| {
            done.set(done.get() + more);
            progress(Progress { done: done.get(), total: total.get().max(done.get()) })
        };
        let mut job = Job::new(self, corpus, &versions, read, embed, &mut report);
        let mut run = || {
            job.run(&stale, Part::Nothing, are_edits)?;
            if extent == Extent::All {
                // A later release may divide a page in another way, so all are read again.
                job.run(&Vec::from_iter(paths.iter().map(String::as_str)), Part::Nothing, false)?;
            }
            let [openings, passages] = self.wanted(paths, &versions, extent);
            total.set(self.missing(&openings, &passages));
            if total.get() >= MANY_TEXTS {
                self.model.prepare_for_many()?;
            }
            job.run(&openings, Part::Opening, false)?;
            job.run(&passages, Part::Whole, false)
        };
        let outcome = run();
        // Vectors are dropped last, since a page that was moved takes them over.
        let is_in_scope = |path: &str| paths.binary_search_by(|it| it.as_str().cmp(path)).is_ok();
        job.save(&|path| outcome.is_err() || is_in_scope(path));
        let warnings = job.warnings;
        outcome.map(|()| Status { warnings, ..self.status_at(paths, &versions) })
    }

    /// How much of `corpus` has vectors. It reads no page, and does not load the model.
    pub fn status(&self, corpus: &dyn Corpus) -> Status {
        self.store().load(corpus);
        self.status_at(corpus.paths(), &corpus.versions())
    }

    pub(crate) fn status_at(&self, paths: &[String], versions: &[Option<Version>]) -> Status {
        let (store, mut status) =
            (self.store(), Status { pages: paths.len(), ..Status::default() });
        let mut missing = paths.len() as f64;
        for page in paths.iter().zip(versions).filter_map(|(path, now)| store.current(path, *now)) {
            status.openings += usize::from(page.has_opening());
            status.complete += usize::from(page.missing() == 0);
            missing -= 1.0 - page.missing() as f64 / page.chunks.max(1) as f64;
        }
        Status { coverage: (1.0 - missing / paths.len().max(1) as f64) as f32, ..status }
    }

    /// The pages that are new, or have changed since their vectors were made.
    pub(crate) fn stale<'p>(
        &self,
        paths: &'p [String],
        versions: &[Option<Version>],
    ) -> Vec<&'p str> {
        let store = self.store();
        let stale =
            paths.iter().zip(versions).filter(|(path, now)| store.current(path, **now).is_none());
        stale.map(|(path, _)| path.as_str()).collect()
    }

    pub(crate) fn are_edits(&self, stale: &[&str]) -> bool {
        stale.len() <= FEW_PAGES && !self.store().is_empty()
    }

    /// The pages that lack their opening, and those that lack passages that `extent` asks for.
    pub(crate) fn wanted<'p>(
        &self,
        paths: &'p [String],
        versions: &[Option<Version>],
        extent: Extent,
    ) -> [Vec<&'p str>; 2] {
        let (store, mut wanted) = (self.store(), [Vec::new(), Vec::new()]);
        for (path, version) in paths.iter().zip(versions) {
            let Some(page) = store.current(path, *version) else { continue };
            if !page.has_opening() {
                wanted[0].push(path.as_str());
            }
            if page.missing() > 0 && (page.wants_all || extent == Extent::All) {
                wanted[1].push(path.as_str());
            }
        }
        wanted
    }

    fn missing(&self, openings: &[&str], passages: &[&str]) -> usize {
        let store = self.store();
        let after_opening = |page: &Page| page.missing() - usize::from(!page.has_opening());
        let passages = passages.iter().filter_map(|path| store.get(path));
        openings.len()
            + passages.filter(|page| page.missing() > 0).map(after_opening).sum::<usize>()
    }
}
