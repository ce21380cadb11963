use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use orienteer_search::Synonyms;
use orienteer_search::retriever::Retriever;
use plaintext::{ReadOptions, TokenCounter};

use crate::Error;

/// How a [`Vault`](crate::Vault) is loaded and asked.
#[derive(Clone, Debug)]
pub struct Options {
    pub(crate) read: ReadOptions,
    pub(crate) budget: Budget,
    pub(crate) leads: Leads,
    pub(crate) counter: TokenCounter,
    preload: Option<bool>,
    index_at_most: Option<usize>,
    pub(crate) synonyms: Synonyms,
    pub(crate) retriever: Option<Arc<dyn Retriever>>,
    pub(crate) folders: Vec<String>,
    pub(crate) knowledge: String,
    pub(crate) active_changes: Option<Vec<(String, String)>>,
}

/// The most that one question may hand to its judge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    pub(crate) reads: usize,
    pub(crate) pages: usize,
    pub(crate) tokens: usize,
}

/// Where an inquiry learns which pages to read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Leads {
    /// From a local ranking of all pages, which costs a model nothing.
    #[default]
    Ranked,
    /// From the index, its hubs and file names alone. No more pages are opened than the budget has
    /// reads, which suits a source where opening is dear.
    Links,
}

/// What loading does with the pages that no index has yet.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Indexing {
    /// Nothing: each question scans them.
    Never,
    /// It reads, indexes and holds every page, with no cache.
    Preload,
    /// It indexes them, and waits for the cache if it must.
    Wait,
    /// It indexes them if they are at most this many, and the cache is free.
    AtMost(usize),
}

impl Default for Options {
    fn default() -> Self {
        Self {
            read: ReadOptions::new(),
            budget: Budget::new(),
            leads: Leads::Ranked,
            counter: TokenCounter::default(),
            preload: None,
            index_at_most: None,
            synonyms: Synonyms::default(),
            retriever: None,
            folders: Vec::new(),
            knowledge: "knowledge".to_owned(),
            active_changes: None,
        }
    }
}

impl Options {
    /// Ranked leads from preloaded pages, within the default [`Budget`].
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets limits, threads, the cache and progress.
    #[must_use]
    pub fn read(mut self, read: ReadOptions) -> Self {
        self.read = read.replacing(self.read);
        self
    }

    /// Reads only the pages that match one of these patterns: see [`ReadOptions::include`].
    #[must_use]
    pub fn include(self, patterns: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { read: self.read.include(patterns), ..self }
    }

    /// Reads no file that matches one of these patterns: see [`ReadOptions::exclude`].
    #[must_use]
    pub fn exclude(self, patterns: impl IntoIterator<Item: Into<String>>) -> Self {
        Self { read: self.read.exclude(patterns), ..self }
    }

    /// Sets the budget of each question.
    #[must_use]
    pub fn budget(mut self, budget: Budget) -> Self {
        self.budget = budget;
        self
    }

    /// Sets where leads come from.
    #[must_use]
    pub fn leads(mut self, leads: Leads) -> Self {
        self.leads = leads;
        self
    }

    /// Adds words or phrases that mean the same to a team, such as `["PR", "pull request"]`.
    /// A question with any of them finds pages with the others.
    #[must_use]
    pub fn synonyms(mut self, group: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.synonyms.add(group);
        self
    }

    /// Lets a [`Retriever`] join the ranking. [`Leads::Links`] ranks nothing, and does not ask it.
    ///
    /// An async host searches first instead, and hands in what it found:
    ///
    /// ```
    /// use vault_qa::{Hit, Hits, Memory, Options, Question, Vault};
    ///
    /// let vault = Vault::load(Memory::new().with("kiln.md", "It burns propane."), &Options::new())?;
    /// let hits = Hits::new("pgvector", [Hit::new("kiln.md", 0.83).lines(1, 1)]);
    /// let answer = vault.ask(Question::new("What heats the oven?").with_hits(hits))?;
    /// assert_eq!(answer.passages[0].text, "It burns propane.");
    /// # Ok::<(), vault_qa::Error>(())
    /// ```
    #[must_use]
    pub fn retriever(mut self, retriever: Arc<dyn Retriever>) -> Self {
        self.retriever = Some(retriever);
        self
    }

    /// Counts tokens with the host's tokenizer instead of the estimate.
    #[must_use]
    pub fn token_counter(mut self, counter: TokenCounter) -> Self {
        self.counter = counter;
        self
    }

    /// Whether loading reads, indexes and holds every page, so that later edits do not show until a
    /// refresh. That is the default, unless [`read`](Self::read) grants a cache.
    ///
    /// Without it, a question reads the pages that it needs. With a cache, loading brings the stored
    /// index up to date. With none, loading only lists the files, and each question scans them for
    /// its own words, which is much faster for one question and slower for many. The answers are the same.
    #[must_use]
    pub fn preload(mut self, preload: bool) -> Self {
        self.preload = Some(preload);
        self
    }

    /// Bounds how long loading takes: it indexes the new and changed pages only if there are at most
    /// this many, and otherwise leaves them to be scanned. Without a cache the index is in memory.
    ///
    /// Loading also leaves them while the cache is unwritable or another process is filling it, unless
    /// this is `usize::MAX`. Setting this turns preloading off, unless that was asked for.
    #[must_use]
    pub fn index_at_most(mut self, pages: usize) -> Self {
        self.index_at_most = Some(pages);
        self
    }

    /// Searches this folder of the project too, even if it is hidden or git ignores it.
    #[must_use]
    pub fn folder(mut self, folder: impl Into<String>) -> Self {
        self.folders.push(folder.into());
        self
    }

    /// Names the project's knowledge folder, which is searched even if git ignores it. The default is
    /// `knowledge`. Nothing outside the project is ever searched.
    #[must_use]
    pub fn knowledge_folder(mut self, folder: impl Into<String>) -> Self {
        self.knowledge = folder.into();
        self
    }

    /// Gives the active changes, each as its name and its worktree's root-relative path, so that
    /// `openspec/config.yaml` is not read. None at all means that there is no isolation.
    #[must_use]
    pub fn active_changes(
        mut self,
        changes: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>,
    ) -> Self {
        let owned = changes.into_iter().map(|(name, worktree)| (name.into(), worktree.into()));
        self.active_changes = Some(owned.collect());
        self
    }

    pub(crate) fn indexing(&self, has_cache: bool) -> Indexing {
        match (self.preload, self.index_at_most) {
            _ if self.leads != Leads::Ranked => Indexing::Never,
            (Some(true), _) => Indexing::Preload,
            (_, Some(usize::MAX)) => Indexing::Wait,
            (_, Some(pages)) => Indexing::AtMost(pages),
            (_, None) if has_cache => Indexing::AtMost(usize::MAX),
            (None, None) => Indexing::Preload,
            (Some(false), None) => Indexing::Never,
        }
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self { reads: 5, pages: 2, tokens: 2_000 }
    }
}

impl Budget {
    /// 5 reads, of which 2 are pages, and 2,000 tokens.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets how many files may be read.
    #[must_use]
    pub fn reads(mut self, reads: usize) -> Self {
        self.reads = reads;
        self
    }

    /// Sets how many of those may be wiki pages or docs.
    #[must_use]
    pub fn pages(mut self, pages: usize) -> Self {
        self.pages = pages;
        self
    }

    /// Sets how many tokens all passages may have together, with their headings.
    #[must_use]
    pub fn tokens(mut self, tokens: usize) -> Self {
        self.tokens = tokens;
        self
    }
}

impl FromStr for Leads {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        match name.trim().to_ascii_lowercase().as_str() {
            "ranked" => Ok(Self::Ranked),
            "links" => Ok(Self::Links),
            _ => Err(Error::UnknownLeads { name: name.to_owned() }),
        }
    }
}

impl fmt::Display for Leads {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Ranked => "ranked",
            Self::Links => "links",
        })
    }
}
