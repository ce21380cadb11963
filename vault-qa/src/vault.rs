use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use plaintext::{Disk, FileError, Source, Version, Warning, read_each};

use crate::files::{ENTRY_FILES, Files};
use crate::links::Resolver;
use crate::page::{LinkEntry, Page};
use crate::search::Index;
use crate::{Answer, Budget, Error, Extractive, Inquiry, Judge, Leads, Options, Question, Result};

/// A snapshot of a vault, or of any folder of Markdown. It is cheap to clone and to share.
#[derive(Clone)]
pub struct Vault(Arc<Snapshot>);

struct Snapshot {
    source: Arc<dyn Source>,
    options: Options,
    files: Files,
    resolver: Resolver,
    loaded: Option<Loaded>,
    warnings: Vec<Warning>,
}

/// The pages of a preloaded vault. Each list has an item for each file.
#[derive(Default)]
pub(crate) struct Loaded {
    /// `None` for a file that is unreadable or is a question note.
    pub(crate) pages: Vec<Option<Arc<Page>>>,
    pub(crate) sizes: Vec<u32>,
    pub(crate) index: Index,
    versions: Vec<Option<Version>>,
    warnings: Vec<Warning>,
    index_entries: OnceLock<Arc<[LinkEntry]>>,
}

impl Vault {
    /// Loads the vault in a folder, with the default [`Options`].
    pub fn open(root: impl AsRef<Path>) -> Result<Self> {
        Self::load(Disk::open(root)?, &Options::new())
    }

    /// Loads a vault from any source. One with no Markdown is [`Error::NoVault`].
    pub fn load(source: impl Source + 'static, options: &Options) -> Result<Self> {
        Self::load_after(Arc::new(source), options, None)
    }

    /// Whether `source` has a session bridge, hot page or wiki index. Without any, it is only a
    /// folder of Markdown, all of which is searched.
    pub fn exists_in(source: &(impl Source + ?Sized)) -> bool {
        // A file that cannot even be looked at is there, and loading will say what is wrong with it.
        ENTRY_FILES.iter().any(|file| source.exists(file).unwrap_or(true))
    }

    /// The vault as it is now. Only new and changed files are read.
    pub fn refresh(&self) -> Result<Self> {
        Self::load_after(Arc::clone(&self.0.source), &self.0.options, Some(self))
    }

    /// Answers with the [`Extractive`] judge, which needs no model.
    pub fn ask(&self, question: impl Into<Question>) -> Result<Answer> {
        self.ask_with(question, &mut Extractive::new())
    }

    /// Answers with another judge.
    pub fn ask_with(
        &self,
        question: impl Into<Question>,
        judge: &mut (impl Judge + ?Sized),
    ) -> Result<Answer> {
        self.inquire(question)?.run(judge)
    }

    /// Starts an inquiry for the host to drive step by step.
    pub fn inquire(&self, question: impl Into<Question>) -> Result<Inquiry> {
        self.inquire_within(question, self.0.options.budget)
    }

    /// Starts an inquiry with a budget of its own.
    pub fn inquire_within(&self, question: impl Into<Question>, budget: Budget) -> Result<Inquiry> {
        Inquiry::new(self.clone(), question.into(), budget)
    }

    /// The files that answers may come from, sorted. Question notes are not among them.
    pub fn paths(&self) -> &[String] {
        self.0.files.paths()
    }

    /// The one of [`paths`](Self::paths) that a link in the file `from` leads to.
    ///
    /// `target` is what stands between the brackets, and may have a `#heading` and a `|label`.
    pub fn resolve(&self, from: &str, target: &str) -> Option<&str> {
        let target = target.split(['|', '#']).next().unwrap_or("").trim_end_matches('\\').trim();
        self.resolve_file(from, target).map(|file| self.paths()[file].as_str())
    }

    /// What went wrong with single files while loading.
    pub fn warnings(&self) -> &[Warning] {
        &self.0.warnings
    }

    fn load_after(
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
        Ok(Self(Arc::new(Snapshot { source, options, files, resolver, loaded, warnings })))
    }

    pub(crate) fn source(&self) -> &dyn Source {
        &*self.0.source
    }

    pub(crate) fn options(&self) -> &Options {
        &self.0.options
    }

    pub(crate) fn files(&self) -> &Files {
        &self.0.files
    }

    pub(crate) fn loaded(&self) -> Option<&Loaded> {
        self.0.loaded.as_ref()
    }

    pub(crate) fn resolve_file(&self, from: &str, target: &str) -> Option<usize> {
        self.0.resolver.resolve(self.paths(), from, target)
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
        let entries = || index.link_entries(self).into();
        self.loaded()
            .map_or_else(entries, |loaded| Arc::clone(loaded.index_entries.get_or_init(entries)))
    }
}

impl Loaded {
    fn new(
        source: &dyn Source,
        files: &Files,
        options: &Options,
        earlier: Option<&Vault>,
    ) -> Result<Self> {
        let (paths, read) = (files.paths(), &options.read);
        let nothing = Self::default();
        let before = earlier.and_then(Vault::loaded).unwrap_or(&nothing);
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

impl fmt::Debug for Vault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Vault")
            .field("files", &self.paths().len())
            .field("options", self.options())
            .finish_non_exhaustive()
    }
}
