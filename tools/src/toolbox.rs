use std::collections::HashMap;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};

use code_search::{CodeIndex, Git};
use jiff::ZonedDateTime;
use plaintext::{Disk, ReadOptions, SharedStore, Store, TokenCounter, Wording};

use super::call::{Call, Kept};
use super::dispatch::{self, Entry};
use super::{Error, Result, Tool};

/// The tools of one project, and what the host allows them.
///
/// It keeps what it has loaded, and checks that against the files on every call. Clones are cheap,
/// share what is kept, and may be used from many threads.
#[derive(Clone)]
pub struct Toolbox {
    pub(super) store: SharedStore,
    pub(super) tools: Arc<Vec<Entry>>,
    pub(super) wording: Wording,
    pub(super) structured: bool,
    #[cfg(feature = "embeddings")]
    pub(super) model: Option<embeddings::Model>,
    pub(super) tokens: Option<usize>,
    pub(super) max_tokens: usize,
    pub(super) counter: TokenCounter,
    pub(super) read: ReadOptions,
    pub(super) clock: Arc<dyn Fn() -> ZonedDateTime + Send + Sync>,
    pub(super) git: Option<Git>,
    pub(super) shares_tickets: bool,
    pub(super) home: Option<PathBuf>,
    pub(super) knowledge_folder: Option<PathBuf>,
    pub(super) tasks: super::task::Access,
    pub(super) kept: Arc<Mutex<HashMap<PathBuf, Kept>>>,
    /// Whether the host builds the indexes, so that no call need wait for one.
    pub(super) indexes_ahead: Arc<AtomicBool>,
    pub(super) allowed_roots: Vec<PathBuf>,
    only: Option<Vec<&'static str>>,
    read_only: bool,
}

impl Toolbox {
    /// Every tool, for the project in the folder `root`. Nothing is read until a call needs it.
    ///
    /// The user's git settings are found through the environment, so that what git ignores stays out.
    pub fn open(root: impl AsRef<Path>) -> Result<Self> {
        Ok(Self::on(Disk::open(root)?.git_environment(std::env::var_os)))
    }

    /// Every tool, for a project whose files are in `store`: memory, a git commit, a database.
    pub fn on(store: impl Store + 'static) -> Self {
        let store = SharedStore::new(store);
        Self {
            allowed_roots: Vec::from_iter(store.as_disk().map(|disk| disk.root().to_owned())),
            store,
            tools: Arc::new(dispatch::built_in()),
            wording: super::wording,
            structured: false,
            #[cfg(feature = "embeddings")]
            model: None,
            tokens: None,
            max_tokens: 20_000,
            counter: TokenCounter::default(),
            read: ReadOptions::new(),
            clock: Arc::new(ZonedDateTime::now),
            git: None,
            shares_tickets: false,
            home: None,
            knowledge_folder: None,
            tasks: Default::default(),
            kept: Arc::default(),
            indexes_ahead: Arc::default(),
            only: None,
            read_only: false,
        }
    }

    /// Offers no tool that writes.
    #[must_use]
    pub fn read_only(self, read_only: bool) -> Self {
        Self { read_only, ..self }
    }

    /// Offers only the tools with these names.
    pub fn only(self, names: impl IntoIterator<Item: AsRef<str>>) -> Result<Self> {
        let all = || self.tools.iter().map(|tool| tool.name);
        let known = |name: &str| {
            all().find(|known| *known == name).ok_or_else(|| Error::UnknownTool {
                name: name.to_owned(),
                offered: all().collect(),
            })
        };
        let only = names.into_iter().map(|name| known(name.as_ref())).collect::<Result<_>>()?;
        Ok(Self { only: Some(only), ..self })
    }

    /// Lets a call name these folders as its `root`, such as the project's git worktrees.
    #[must_use]
    pub fn allow_roots(mut self, roots: impl IntoIterator<Item: Into<PathBuf>>) -> Self {
        self.allowed_roots.extend(roots.into_iter().map(Into::into));
        self
    }

    /// Lets the tools ask git for the history and for what has changed, as with
    /// `Git::new(Command::output)`. Without it they start no program, and know neither.
    #[must_use]
    pub fn git(self, git: Git) -> Self {
        Self { git: Some(git), kept: Arc::default(), ..self }
    }

    /// Lets `route` read the tickets that were learned in the project's other git worktrees.
    #[must_use]
    pub fn share_tickets(self) -> Self {
        Self { shares_tickets: true, ..self }
    }

    /// Grants the user's own folders under `home`: their knowledge folder, for a project that has
    /// none, and `.aid/feedback`.
    #[must_use]
    pub fn user_folders(self, home: impl Into<PathBuf>) -> Self {
        Self { home: Some(home.into()), ..self }
    }

    /// Reads and saves notes in this folder, whatever the project says.
    #[must_use]
    pub fn knowledge_folder(self, folder: impl Into<PathBuf>) -> Self {
        Self { knowledge_folder: Some(folder.into()), ..self }
    }

    /// Sets the token cap of a reply whose call names none. The default is the project's
    /// `reply_tokens`, else 2,000.
    #[must_use]
    pub fn tokens(self, tokens: usize) -> Self {
        Self { tokens: Some(tokens), ..self }
    }

    /// Sets the cap that no call or setting can raise. The default is 20,000.
    #[must_use]
    pub fn max_tokens(self, max_tokens: usize) -> Self {
        Self { max_tokens, ..self }
    }

    /// Counts tokens with the host's tokenizer. The default is an estimate that errs high.
    #[must_use]
    pub fn token_counter(self, counter: TokenCounter) -> Self {
        Self { counter, kept: Arc::default(), ..self }
    }

    /// Sets the limits, threads, cache and progress reports of loading.
    #[must_use]
    pub fn read(self, read: ReadOptions) -> Self {
        Self { read, kept: Arc::default(), ..self }
    }

    /// Sets how replies word a remedy. The default, [`wording`](super::wording), names tool calls.
    #[must_use]
    pub fn wording(self, wording: Wording) -> Self {
        Self { wording, ..self }
    }

    /// Makes a reply's `data` fit for a model: each tool gets an output schema, and the data is held
    /// to the same cap as the text. By default the data is whole, for the host's own code.
    #[must_use]
    pub fn structured(self, structured: bool) -> Self {
        Self { structured, ..self }
    }

    /// Takes the time from `clock`. The default is the system's.
    #[must_use]
    pub fn clock(self, clock: impl Fn() -> ZonedDateTime + Send + Sync + 'static) -> Self {
        Self { clock: Arc::new(clock), ..self }
    }

    /// The same tools for another allowed root. A relative path starts at this root; the name of
    /// an allowed folder will do as well.
    pub fn at(&self, root: impl AsRef<Path>) -> Result<Self> {
        let root = root.as_ref();
        let granted =
            self.home.as_deref().and_then(|home| knowledge_index::Config::discover(home).ok());
        let roots = self.allowed_roots.iter().chain(granted.as_ref().map(|(folder, _)| folder));
        let mut allowed: Vec<_> = roots.filter_map(|root| root.canonicalize().ok()).collect();
        allowed.sort();
        allowed.dedup();
        let by_path = self
            .store
            .place("")
            .join(root)
            .canonicalize()
            .ok()
            .filter(|path| allowed.contains(path));
        let named: Vec<_> =
            allowed.iter().filter(|path| path.file_name() == Some(root.as_os_str())).collect();
        match (&by_path, &named[..]) {
            (Some(path), _) | (None, &[path]) => {
                let disk = self
                    .store
                    .as_disk()
                    .map_or_else(|| Disk::open(path), |it| it.open_project(path));
                Ok(Self { store: SharedStore::new(disk?), ..self.clone() })
            }
            _ => Err(Error::RootNotAllowed { root: root.to_owned(), allowed }),
        }
    }

    /// Runs a tool with typed input and output.
    pub fn run<T: Tool>(&self, input: T) -> Result<T::Output> {
        self.offered(T::NAME)?;
        input.run(&Call::new(self)?)
    }

    /// The source as the tools see it now, with the project's settings, for many questions in a row.
    pub fn code_index(&self) -> Result<CodeIndex> {
        Call::new(self)?.code().cloned()
    }

    pub(super) fn offers(&self, tool: &Entry) -> bool {
        !(self.read_only && tool.writes)
            && self.only.as_ref().is_none_or(|only| only.contains(&tool.name))
    }
}

impl fmt::Debug for Toolbox {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Toolbox")
            .field("root", &self.store.place(""))
            .field("read_only", &self.read_only)
            .finish_non_exhaustive()
    }
}
