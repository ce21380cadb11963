//! A loaded workspace.

use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use plaintext::{Damage, Disk, FileError, Source, Text, Version, Warning, words};

use crate::ranking::declared::{Declared, Keywords};
use crate::ranking::evidence::Model;
use crate::ranking::evidence::table::Table;
use crate::ranking::points::Points;
use crate::ranking::question::{self, Expansions, Question};
use crate::registry::contracts::Contracts;
use crate::registry::layout::{HISTORY, PROFILES, REGISTRY, SYNONYMS};
use crate::{
    Commit, Error, GitLog, Options, Repo, Result, Routing, Scoring, Synonyms, Ticket, registry,
};

/// A workspace's registry, profiles and learned tickets, as they were when loaded.
///
/// It is cheap to clone and can be shared between threads.
#[derive(Clone)]
pub struct Router(Arc<Snapshot>);

struct Snapshot {
    source: Arc<dyn Source>,
    options: Options,
    registry: Loaded<Registry>,
    expansions: Loaded<Expansions>,
    profiles: Loaded<StoredTable>,
    history: Loaded<StoredTable>,
    warnings: Vec<Warning>,
    model: OnceLock<Model>,
    #[cfg(feature = "scan")]
    stamps: Arc<registry::sources::drift::Stamps>,
}

/// The repos, and the indexes that need nothing else. Each is built when it is first needed.
#[derive(Default)]
struct Registry {
    repos: Vec<Repo>,
    ids: OnceLock<HashMap<String, usize>>,
    declared: OnceLock<Declared>,
    keywords: OnceLock<Keywords>,
    contracts: OnceLock<Contracts>,
}

/// Damage to a table stops only the model that needs it.
type StoredTable = Option<Result<Arc<Table>, Damage>>;

/// What one state of one file gave.
type Loaded<T> = Arc<FileState<T>>;

struct FileState<T> {
    version: Option<Version>,
    value: T,
    warnings: Vec<Warning>,
}

impl Router {
    /// Loads the workspace in the folder `root`.
    pub fn open(root: impl AsRef<Path>) -> Result<Self> {
        Self::load(Disk::open(root)?, &Options::new())
    }

    /// Loads a workspace from any source. Without a registry, the error is [`Error::NoRegistry`].
    pub fn load(source: impl Source + 'static, options: &Options) -> Result<Self> {
        Self::read(Arc::new(source), options, None)
    }

    /// The workspace as it is now. Only the files that changed are read again.
    pub fn refresh(&self) -> Result<Self> {
        Self::read(self.0.source.clone(), &self.0.options, Some(self))
    }

    /// The problems that loading met and passed over.
    pub fn warnings(&self) -> &[Warning] {
        &self.0.warnings
    }

    /// Every repo, in the registry's order.
    pub fn repos(&self) -> &[Repo] {
        &self.0.registry.value.repos
    }

    /// The repo with this name, in any case.
    pub fn repo(&self, name: &str) -> Option<&Repo> {
        self.id(name).map(|id| &self.repos()[id])
    }

    /// [`Scoring::Evidence`] once a scan has stored profiles or tickets were learned, else
    /// [`Scoring::Points`].
    pub fn default_scoring(&self) -> Scoring {
        let is_stored = self.0.profiles.value.is_some() || self.0.history.value.is_some();
        if is_stored { Scoring::Evidence } else { Scoring::Points }
    }

    /// Ranks the repos that may own `text`, with the [default model](Self::default_scoring).
    ///
    /// ```
    /// # use ownership_router::{Memory, Options, Router};
    /// let registry = r#"{"repos": [{"name": "kiln", "owns": ["firing"]}, {"name": "shop"}]}"#;
    /// let files = Memory::new().with(".repo-orchestrator/registry.json", registry);
    /// let routing = Router::load(files, &Options::new())?.route_default("The firing stopped")?;
    /// assert_eq!(routing.owner().unwrap().name, "kiln");
    /// # Ok::<(), ownership_router::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If `text` is longer than [`Limits::query_bytes`](crate::Limits), or a stored table is damaged.
    pub fn route_default(&self, text: &str) -> Result<Routing> {
        self.route(text, self.default_scoring())
    }

    /// Ranks the repos that may own `text`. It reads no file; [`answer`](Self::answer) goes further.
    pub fn route(&self, text: &str, scoring: Scoring) -> Result<Routing> {
        self.rank(&self.question(text)?, scoring)
    }

    /// A ticket for each commit that changed one repo alone, with at least half of its files there.
    pub fn tickets_from_commits(&self, commits: impl IntoIterator<Item = Commit>) -> Vec<Ticket> {
        Commit::tickets(self.repos(), commits)
    }

    /// The git logs to learn from, one for each clone. `is_clone` tells whether a folder has `.git`.
    pub fn git_logs(&self, is_clone: impl Fn(&str) -> bool) -> Vec<GitLog<'_>> {
        GitLog::each(self.source(), self.repos(), is_clone)
    }

    pub(crate) fn question<'a>(&'a self, text: &'a str) -> Result<Question<'a>> {
        self.0.options.limits().check_query(text)?;
        Ok(Question::new(text, &self.0.expansions.value))
    }

    pub(crate) fn rank(&self, question: &Question<'_>, scoring: Scoring) -> Result<Routing> {
        let (repos, declared) = (self.repos(), self.declared());
        let mentions = declared.mentions(question);
        let (verdict, candidates) = match scoring {
            Scoring::Evidence => self.model()?.rank(repos, declared, question, &mentions),
            Scoring::Points => {
                let keywords =
                    self.0.registry.value.keywords.get_or_init(|| Keywords::new(declared));
                let divide_only_owns = self.0.options.divide_only_owns;
                Points { repos, declared, keywords, divide_only_owns }.rank(question, &mentions)
            }
        };
        Ok(Routing { scoring, kind: question.kind(mentions.len(), verdict), verdict, candidates })
    }

    pub(crate) fn source(&self) -> &dyn Source {
        &*self.0.source
    }

    #[cfg(feature = "scan")]
    pub(crate) fn stamps(&self) -> &registry::sources::drift::Stamps {
        &self.0.stamps
    }

    pub(crate) fn options(&self) -> &Options {
        &self.0.options
    }

    pub(crate) fn id(&self, name: &str) -> Option<usize> {
        let names = || self.repos().iter().map(|repo| words::fold(&repo.name).into_owned());
        let ids = self.0.registry.value.ids.get_or_init(|| names().zip(0..).collect());
        ids.get(&*words::fold(name)).copied()
    }

    pub(crate) fn declared(&self) -> &Declared {
        self.0.registry.value.declared.get_or_init(|| Declared::new(self.repos()))
    }

    pub(crate) fn contracts(&self) -> &Contracts {
        let build = || Contracts::new(self.repos(), |name| self.id(name));
        self.0.registry.value.contracts.get_or_init(build)
    }

    /// The stored profiles and the learned tickets, each empty if there is no such file.
    pub(crate) fn tables(&self) -> [Result<Arc<Table>>; 2] {
        let tables = [(&self.0.profiles, PROFILES), (&self.0.history, HISTORY)];
        tables.map(|(file, path)| match file.value.clone() {
            None => Ok(Arc::default()),
            Some(Ok(table)) => Ok(table),
            Some(Err(damage @ Damage::NewerVersion)) => {
                Err(FileError::damaged(path, damage).into())
            }
            Some(Err(damage)) => Err(Error::invalid(path, damage.to_string())),
        })
    }

    fn model(&self) -> Result<&Model> {
        if let Some(model) = self.0.model.get() {
            return Ok(model);
        }
        let [profiles, history] = self.tables();
        let (profiles, history) = (profiles?, history?);
        Ok(self.0.model.get_or_init(|| Model::new(self.repos(), profiles, history)))
    }

    fn read(source: Arc<dyn Source>, options: &Options, previous: Option<&Self>) -> Result<Self> {
        let (files, limits, old) = (&*source, options.limits(), previous.map(|router| &*router.0));
        let registry = reread(files, REGISTRY, old.map(|old| &old.registry), |warnings| {
            let repos = registry::read(files, limits, warnings)?.ok_or(Error::NoRegistry)?.repos;
            Ok(Registry { repos, ..Registry::default() })
        })?;
        let expansions = reread(files, SYNONYMS, old.map(|old| &old.expansions), |warnings| {
            let given = options.synonyms.clone().unwrap_or_else(Synonyms::built_in);
            Ok(question::expansions(&given.with_file(files, limits, warnings)?))
        })?;
        let table = |path, old| {
            reread(files, path, old, |warnings| {
                match Text::read(files, path, limits.data_bytes, warnings) {
                    Ok(text) => Ok(text.map(|text| Table::parse(text).map(Arc::new))),
                    Err(FileError::Damaged { damage, .. }) => Ok(Some(Err(damage))),
                    Err(error) => Err(error.into()),
                }
            })
        };
        let profiles = table(PROFILES, old.map(|old| &old.profiles))?;
        let history = table(HISTORY, old.map(|old| &old.history))?;
        if let Some((router, old)) = previous.zip(old)
            && Arc::ptr_eq(&registry, &old.registry)
            && Arc::ptr_eq(&expansions, &old.expansions)
            && Arc::ptr_eq(&profiles, &old.profiles)
            && Arc::ptr_eq(&history, &old.history)
        {
            return Ok(router.clone());
        }
        let warnings =
            [&registry.warnings, &expansions.warnings, &profiles.warnings, &history.warnings];
        let warnings = warnings.into_iter().flatten().cloned().collect();
        let (options, model) = (options.clone(), OnceLock::new());
        let snapshot = Snapshot {
            source,
            options,
            registry,
            expansions,
            profiles,
            history,
            warnings,
            model,
            #[cfg(feature = "scan")]
            stamps: old.map(|old| old.stamps.clone()).unwrap_or_default(),
        };
        Ok(Self(Arc::new(snapshot)))
    }
}

fn reread<T>(
    source: &dyn Source,
    path: &str,
    old: Option<&Loaded<T>>,
    read: impl FnOnce(&mut Vec<Warning>) -> Result<T>,
) -> Result<Loaded<T>> {
    // Taken before the read, so that an edit between the two shows at the next refresh.
    let version = source.version(path)?;
    if let Some(old) = old.filter(|old| old.version == version) {
        return Ok(old.clone());
    }
    let mut warnings = Vec::new();
    Ok(Arc::new(FileState { version, value: read(&mut warnings)?, warnings }))
}

impl fmt::Debug for Router {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Router")
            .field("source", &self.0.source)
            .field("repos", &self.repos().len())
            .finish_non_exhaustive()
    }
}
