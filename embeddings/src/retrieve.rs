//! Answering one question: catch up on a few changed pages, then compare vectors.

use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;

use orienteer_search::retriever::{Corpus, Hit, Hits, Question, Retriever, RetrieverError};
use plaintext::{Version, Warning};

use crate::job::{Job, Part};
use crate::page::Query;
use crate::update::FEW_PAGES;
use crate::{Embeddings, Extent, Result, Status, remedy};

/// The name in an answer's `ranked_by`.
const NAME: &str = "embeddings";
/// A question waits for this many texts at most.
const TEXTS_AT_MOST: usize = 16;
/// It embeds passages beyond the openings only if so few pages lack them.
const WHOLE_PAGES_AT_MOST: usize = 8;
/// It reads this many changed pages again to see whether their text is still the same.
const REREAD_AT_MOST: usize = 512;
/// The best passages of a page that are handed on, beside its opening.
const HITS_A_PAGE: usize = 3;

impl Retriever for Embeddings {
    fn retrieve(
        &self,
        question: &Question,
        corpus: &dyn Corpus,
        limit: usize,
    ) -> Result<Hits, RetrieverError> {
        if !self.model.is_multilingual() && !question.is_english() {
            return Ok(Hits::new(NAME, []));
        }
        // Words still work without the model, so its faults cost a warning.
        Ok(self
            .search(question.text(), corpus, limit)
            .unwrap_or_else(|error| Hits::new(NAME, []).warning(error.to_warning())))
    }
}

impl Embeddings {
    fn search(&self, question: &str, corpus: &dyn Corpus, limit: usize) -> Result<Hits> {
        let paths = corpus.paths();
        let could_be_used = paths.len() <= FEW_PAGES || self.store().has_any(corpus);
        if !could_be_used {
            self.is_behind.store(true, Relaxed);
            return Ok(too_few(&Status { pages: paths.len(), ..Status::default() }));
        }
        let load_vectors = || {
            let versions = corpus.versions();
            if self.status_at(paths, &versions).complete < paths.len() {
                self.store().load(corpus);
            }
            versions
        };
        // The model and the vectors take about as long to load, so two threads halve the wait.
        let (query, versions) = (OnceLock::new(), OnceLock::new());
        self.read.map(&[true, false], |&is_model| match is_model {
            true => _ = query.set(self.model.embed_query(question)),
            false => _ = versions.set(load_vectors()),
        })?;
        let query = Query::new(&query.into_inner().unwrap_or(Ok(Vec::new()))?);
        let versions = versions.into_inner().unwrap_or_default();
        let warnings = self.catch_up(corpus, &versions)?;

        let status = self.status_at(paths, &versions);
        if status.complete < status.pages {
            let [_, passages] = self.wanted(paths, &versions, Extent::Openings);
            self.is_behind
                .fetch_or(status.openings < status.pages || !passages.is_empty(), Relaxed);
        }
        // The few pages that have vectors would win whatever they say.
        let hits = match 2 * status.openings < status.pages {
            true => too_few(&status),
            false => Hits::new(NAME, self.best(&query, paths, &versions, limit)?)
                .coverage(status.coverage),
        };
        Ok(warnings.into_iter().fold(hits, Hits::warning))
    }

    /// Brings a few changed pages up to date.
    fn catch_up(&self, corpus: &dyn Corpus, versions: &[Option<Version>]) -> Result<Vec<Warning>> {
        let paths = corpus.paths();
        let mut stale = self.stale(paths, versions);
        let are_edits = self.are_edits(&stale);
        stale.truncate(REREAD_AT_MOST);
        let embed = |text: &str| self.model.embed_passage(text);
        let mut report = |_| ControlFlow::Continue(());
        let mut job = Job::new(self, corpus, versions, self.read.clone(), &embed, &mut report);
        job.budget = TEXTS_AT_MOST;
        job.run(&stale, Part::Nothing, are_edits)?;

        let [openings, passages] = self.wanted(paths, versions, Extent::Openings);
        if openings.len() <= FEW_PAGES {
            job.run(&openings, Part::Opening, false)?;
        }
        if passages.len() <= WHOLE_PAGES_AT_MOST {
            job.run(&passages, Part::Whole, false)?;
        }
        job.save(&|_| true);
        Ok(job.warnings)
    }

    /// The best passages and the opening of each of the `limit` pages with the nearest passage.
    fn best(
        &self,
        query: &Query,
        paths: &[String],
        versions: &[Option<Version>],
        limit: usize,
    ) -> Result<Vec<Hit>> {
        let store = self.store();
        let current = paths
            .iter()
            .zip(versions)
            .filter_map(|(path, now)| Some((path, store.current(path, *now)?)));
        let nearest = self.read.map(&Vec::from_iter(current), |&(path, page)| {
            Some((page.rows().map(|row| row.cosine(query)).reduce(f32::max)?, path, page))
        })?;
        let mut pages = Vec::from_iter(nearest.into_iter().flatten());
        pages.sort_by(|a, b| b.0.total_cmp(&a.0));

        let mut hits = Vec::new();
        for (_, path, page) in pages.into_iter().take(limit) {
            let mut rows = Vec::from_iter(page.rows().map(|row| (row.cosine(query), row)));
            rows.sort_by(|a, b| b.0.total_cmp(&a.0));
            for (rank, (cosine, row)) in rows.into_iter().enumerate() {
                if rank < HITS_A_PAGE || row.position() == 0 {
                    let [first, last] = row.lines();
                    hits.push(Hit::new(path, cosine).lines(first, last));
                }
            }
        }
        Ok(hits)
    }
}

fn too_few(Status { pages, openings, coverage, .. }: &Status) -> Hits {
    let message = format!("ranked by words alone: only {openings} of {pages} pages have vectors");
    let warning = Warning::new("no-vectors", "", message).remedied_by(remedy::EMBED_PAGES);
    Hits::new(NAME, []).coverage(*coverage).warning(warning)
}
