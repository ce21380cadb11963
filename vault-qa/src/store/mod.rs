//! The store of pages: their text, and where each term occurs in them.

mod audience;
mod corpus;
mod decoded;
mod index_page;
mod indexed;
mod kept;
mod lookup;
mod schema;

use std::fmt;
use std::sync::{Arc, OnceLock};

use plaintext::{Source, Warning, read_each};

use crate::pages::Page;
use crate::pages::files::Files;
use crate::pages::links::Resolver;
use crate::{Error, Leads, Options, Question, Result};
use audience::Private;
use indexed::Indexed;
use kept::KeptPage;
pub(crate) use lookup::Lookup;

#[derive(Clone)]
pub(crate) struct PageStore {
    source: Arc<dyn Source>,
    options: Options,
    files: Arc<Files>,
    resolver: Arc<Resolver>,
    indexed: Option<Arc<Indexed>>,
    pub(crate) warnings: Vec<Warning>,
    private: Arc<OnceLock<Private>>,
    /// Whether the private pages are as good as absent.
    is_shared: bool,
    /// The note that is being answered.
    answering: Option<String>,
}

impl PageStore {
    pub(crate) fn load(
        source: Arc<dyn Source>,
        options: &Options,
        earlier: Option<&Self>,
    ) -> Result<Self> {
        let mut warnings = Vec::new();
        let files = Files::list(&*source, options, &mut warnings)?;
        if files.len() == 0 {
            return Err(Error::NoVault);
        }
        let mut store = Self {
            source,
            options: options.clone(),
            files: Arc::new(files),
            resolver: Arc::default(),
            indexed: None,
            warnings,
            private: Arc::default(),
            is_shared: false,
            answering: None,
        };
        store.indexed = Indexed::load(&store, earlier)?.map(Arc::new);
        if let Some(indexed) = &store.indexed {
            store.warnings.extend(indexed.warnings.iter().cloned().chain(indexed.terms.warning()));
        }
        Ok(store)
    }

    pub(crate) fn refresh(&self, options: &Options) -> Result<Self> {
        Self::load(Arc::clone(&self.source), options, Some(self))
    }

    /// Refuses a question that is blank or too long.
    pub(crate) fn check(&self, question: &Question) -> Result<()> {
        for text in [question.text(), question.context(), &question.tags().join(" ")] {
            self.options.read.get_limits().check_query(text)?;
        }
        if question.text().trim().is_empty() { Err(Error::EmptyQuestion) } else { Ok(()) }
    }

    /// How many pages each question has to scan.
    pub(crate) fn unindexed(&self) -> usize {
        match &self.indexed {
            Some(indexed) => indexed.missing.len(),
            None if self.options.leads == Leads::Ranked => self.files.len(),
            None => 0,
        }
    }

    pub(crate) fn source(&self) -> &dyn Source {
        &*self.source
    }

    pub(crate) fn options(&self) -> &Options {
        &self.options
    }

    pub(crate) fn files(&self) -> &Files {
        &self.files
    }

    pub(crate) fn paths(&self) -> &[String] {
        self.files.paths()
    }

    pub(crate) fn resolve_file(&self, from: &str, target: &str) -> Option<usize> {
        self.resolver.resolve(self.paths(), from, target)
    }

    /// The file that took the place of `page`.
    pub(crate) fn successor_of(&self, page: &Page) -> Option<usize> {
        self.resolver.resolve_decision(self.paths(), page.path(), page.successor()?)
    }

    /// The files whose place `page` says it took.
    pub(crate) fn predecessors_of(&self, page: &Page) -> Vec<usize> {
        let resolve =
            |name: &String| self.resolver.resolve_decision(self.paths(), page.path(), name);
        page.predecessors().iter().take(16).filter_map(resolve).collect()
    }

    /// Reads one page from the source.
    pub(crate) fn read_page(&self, file: usize, warnings: &mut Vec<Warning>) -> Option<Arc<Page>> {
        self.usable(file, || self.parse_page(file, warnings))
    }

    fn parse_page(&self, file: usize, warnings: &mut Vec<Warning>) -> Option<Arc<Page>> {
        let read = self.options().read.nested();
        let parse = |_, text, warnings: &mut _| Page::new(text, read.get_limits(), warnings);
        let pages = read_each(self.source(), &self.paths()[file..=file], &read, warnings, parse);
        pages.ok()?.pop()??.map(Arc::new)
    }

    /// One page, from memory if it is kept there. Loading or the scan has given its warnings.
    pub(crate) fn page(&self, file: usize) -> Option<Arc<Page>> {
        self.usable(file, || self.kept_page(file))
    }

    fn kept_page(&self, file: usize) -> Option<Arc<Page>> {
        let read = || self.parse_page(file, &mut Vec::new());
        let Some(Indexed { kept, versions, .. }) = self.indexed.as_deref() else { return read() };
        if kept.holds_all || kept.get(file).is_some() {
            return kept.get(file).map(|kept| Arc::clone(&kept.page));
        }
        let page = read()?;
        // The next snapshot takes the page over by this version, so it must be the one that was read.
        let version = || self.source.version(&self.paths()[file]).ok().flatten();
        if kept.has_room() && version() == versions[file] {
            kept.insert(file, KeptPage::new(Arc::clone(&page)));
        }
        Some(page)
    }
}

impl fmt::Debug for PageStore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("PageStore")
            .field("files", &self.paths().len())
            .field("options", self.options())
            .finish_non_exhaustive()
    }
}
