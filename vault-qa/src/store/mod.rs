//! The store of pages: their text, and where each term occurs in them.

mod index;
mod lookup;

use std::fmt;
use std::sync::{Arc, OnceLock};

use plaintext::{FileError, Source, Version, Warning, read_each};

use crate::pages::files::Files;
use crate::pages::links::Resolver;
use crate::pages::{LinkEntry, Page};
use crate::{Error, Leads, Options, Result};
use index::Index;

pub(crate) struct PageStore {
    source: Arc<dyn Source>,
    options: Options,
    files: Files,
    resolver: Resolver,
    loaded: Option<Loaded>,
    pub(crate) warnings: Vec<Warning>,
}

/// The pages of a preloaded vault. Each list has an item for each file.
#[derive(Default)]
struct Loaded {
    /// `None` for a file that is unreadable or is a question note.
    pages: Vec<Option<Arc<Page>>>,
    sizes: Vec<u32>,
    index: Index,
    versions: Vec<Option<Version>>,
    warnings: Vec<Warning>,
    index_entries: OnceLock<Arc<[LinkEntry]>>,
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
        let loaded = (options.preload && options.leads == Leads::Ranked)
            .then(|| Loaded::new(&*source, &files, options, earlier))
            .transpose()?;
        warnings.extend(loaded.iter().flat_map(|loaded| &loaded.warnings).cloned());
        let (options, resolver) = (options.clone(), Resolver::default());
        Ok(Self { source, options, files, resolver, loaded, warnings })
    }

    pub(crate) fn refresh(&self) -> Result<Self> {
        Self::load(Arc::clone(&self.source), &self.options, Some(self))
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

    /// Reads one page from the source.
    pub(crate) fn read_page(&self, file: usize, warnings: &mut Vec<Warning>) -> Option<Arc<Page>> {
        let read = self.options().read.nested();
        let parse = |_, text, warnings: &mut _| Page::new(text, read.get_limits(), warnings);
        let pages = read_each(self.source(), &self.paths()[file..=file], &read, warnings, parse);
        pages.ok()?.pop()??.map(Arc::new)
    }

    /// What the index page says of other pages.
    pub(crate) fn index_entries(&self, index: &Page) -> Arc<[LinkEntry]> {
        let entries =
            || index.link_entries(|target| self.resolve_file(index.path(), target)).into();
        self.loaded
            .as_ref()
            .map_or_else(entries, |loaded| Arc::clone(loaded.index_entries.get_or_init(entries)))
    }
}

impl Loaded {
    fn new(
        source: &dyn Source,
        files: &Files,
        options: &Options,
        earlier: Option<&PageStore>,
    ) -> Result<Self> {
        let (paths, read) = (files.paths(), &options.read);
        let nothing = Self::default();
        let before = earlier.and_then(|store| store.loaded.as_ref()).unwrap_or(&nothing);
        // Versions are taken first: an edit during the read then shows at the next refresh.
        let versions = read.map(paths, |path| source.version(path).ok().flatten())?;
        let unchanged = |path: &str, version: Option<Version>| {
            earlier?
                .files()
                .position(path)
                .filter(|&was| version.is_some() && before.versions[was] == version)
        };
        let was: Vec<_> =
            paths.iter().zip(&versions).map(|(path, version)| unchanged(path, *version)).collect();

        let is_kept = |warning: &&Warning| {
            files.position(&warning.path).is_some_and(|file| was[file].is_some())
        };
        let mut warnings: Vec<_> = before.warnings.iter().filter(is_kept).cloned().collect();
        let changed: Vec<_> =
            paths.iter().zip(&was).filter(|(_, was)| was.is_none()).map(|(path, _)| path).collect();
        let fresh = read_each(source, &changed, read, &mut warnings, |_, text, warnings| {
            Page::new(text, read.get_limits(), warnings)
                .map(Arc::new)
                .inspect(|page| _ = page.layout())
        })?;
        warnings.sort_by(|a, b| a.path.cmp(&b.path));

        let mut fresh = fresh.into_iter().map(Option::flatten);
        let page = |was: &Option<usize>| {
            was.map_or_else(|| fresh.next().flatten(), |was| before.pages[was].clone())
        };
        let pages: Vec<_> = was.iter().map(page).collect();
        let sizes: Vec<_> =
            pages.iter().map(|page| page.as_ref().map_or(0, |page| page.size() as u32)).collect();
        let limit = read.get_limits().total_bytes;
        if sizes.iter().copied().map(u64::from).sum::<u64>() > limit {
            return Err(FileError::LoadTooLarge { limit, unit: "bytes" }.into());
        }
        let index = before.index.updated(&pages, &was, read)?;
        Ok(Self { pages, sizes, index, versions, warnings, index_entries: OnceLock::new() })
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
