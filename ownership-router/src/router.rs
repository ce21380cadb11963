//! A loaded workspace.

mod route;

use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use orienteer_search::words;
use plaintext::{Damage, Disk, FileError, Memory, Parsed, Source, Text, Warning, reread};

use crate::ranking::declared::{Declared, Keywords};
use crate::ranking::evidence::Model;
use crate::ranking::evidence::source::LazyIndex;
use crate::ranking::evidence::table::Table;
use crate::ranking::question::{self, Expansions};
use crate::registry::contracts::Contracts;
use crate::registry::layout::{HISTORY, PROFILES, REGISTRY, SYNONYMS};
use crate::{
    Commit, Error, Export, ExportFormat, GitLog, Options, Repo, Result, Scoring, Synonyms, Ticket,
    registry,
};

/// A workspace's registry, profiles and learned tickets, as they were when loaded.
///
/// It is cheap to clone and can be shared between threads.
#[derive(Clone)]
pub struct Router(Arc<Snapshot>, Arc<LazyIndex>);

struct Snapshot {
    source: Arc<dyn Source>,
    options: Options,
    registry: Loaded<Registry>,
    expansions: Loaded<Expansions>,
    profiles: Loaded<StoredTable>,
    history: Loaded<StoredTable>,
    /// What was learned in any worktree, if this is not the main one.
    shared_history: Loaded<StoredTable>,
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
type Loaded<T> = Arc<Parsed<T>>;

impl Router {
    /// Loads the workspace in the folder `root`.
    ///
    /// # Errors
    ///
    /// As [`load`](Self::load), or if `root` is not a folder.
    pub fn open(root: impl AsRef<Path>) -> Result<Self> {
        Self::load(Disk::open(root)?, &Options::new())
    }

    /// Loads a workspace from any source.
    ///
    /// # Errors
    ///
    /// [`Error::NoRegistry`] before the first scan, and others if the registry or the synonyms are
    /// damaged. One bad entry is only a [warning](Self::warnings).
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
        let is_stored = [&self.0.profiles, &self.0.history, &self.0.shared_history]
            .iter()
            .any(|file| file.value.is_some());
        if is_stored { Scoring::Evidence } else { Scoring::Points }
    }

    /// A ticket for each commit that changed one repo alone, with at least half of its files there.
    pub fn tickets_from_commits(&self, commits: impl IntoIterator<Item = Commit>) -> Vec<Ticket> {
        Commit::tickets(self.repos(), commits)
    }

    /// The git logs to learn from, one for each clone. `is_clone` tells whether a folder has `.git`.
    pub fn git_logs(&self, is_clone: impl Fn(&str) -> bool) -> Vec<GitLog<'_>> {
        GitLog::each(self.source(), self.repos(), is_clone)
    }

    /// Reads the tickets in a file: Jira's CSV, the JSON of `gh issue list`, or JSON Lines with `text`
    /// and `owner`. `name` is the file's, for messages.
    ///
    /// ```
    /// # use ownership_router::{ExportFormat, Memory, Options, Router};
    /// # let registry = r#"{"repos": [{"name": "billing"}]}"#;
    /// # let files = Memory::new().with(".repo-orchestrator/registry.json", registry);
    /// # let router = Router::load(files, &Options::new())?;
    /// let csv = "Summary,Component/s\nTax is rounded twice,Finance";
    /// let export = router.read_tickets("jira.csv", csv, &ExportFormat::new().label("Finance", "billing"))?;
    /// assert_eq!(export.tickets[0].owner, "billing");
    /// # Ok::<(), ownership_router::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the file is in none of these formats or lacks a column, or a label is mapped to no repo.
    pub fn read_tickets(
        &self,
        name: &str,
        bytes: impl Into<Vec<u8>>,
        format: &ExportFormat,
    ) -> Result<Export> {
        format.read(name, bytes.into(), self.repos())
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
    pub(crate) fn tables(&self) -> [Result<Arc<Table>>; 3] {
        let tables = [
            (&self.0.profiles, PROFILES),
            (&self.0.history, HISTORY),
            (&self.0.shared_history, HISTORY),
        ];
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
        let [profiles, own, shared] = self.tables();
        let (profiles, history) = (profiles?, vec![own?, shared?]);
        Ok(self.0.model.get_or_init(|| Model::new(self.repos(), profiles, history)))
    }

    fn read(source: Arc<dyn Source>, options: &Options, previous: Option<&Self>) -> Result<Self> {
        let (files, limits, old) = (&*source, options.limits(), previous.map(|router| &*router.0));
        let registry = reread(files, REGISTRY, old.map(|old| &old.registry), |warnings| {
            let repos = registry::read(files, limits, warnings)?.ok_or(Error::NoRegistry)?.repos;
            Ok::<_, Error>(Registry { repos, ..Registry::default() })
        })?;
        let expansions = reread(files, SYNONYMS, old.map(|old| &old.expansions), |warnings| {
            let given = options.synonyms.clone().unwrap_or_else(Synonyms::built_in);
            Ok::<_, Error>(question::expansions(&given.with_file(files, limits, warnings)?))
        })?;
        let table = |files: &dyn Source, path, old| {
            reread(files, path, old, |warnings| {
                match Text::read(files, path, limits.data_bytes, warnings) {
                    Ok(text) => Ok(text.map(|text| Table::parse(text).map(Arc::new))),
                    Err(FileError::Damaged { damage, .. }) => Ok(Some(Err(damage))),
                    Err(error) => Err(error),
                }
            })
        };
        let profiles = table(files, PROFILES, old.map(|old| &old.profiles))?;
        let history = table(files, HISTORY, old.map(|old| &old.history))?;
        let nothing = Memory::new();
        let shared = options.shared_tickets.as_ref().map_or(&nothing as &dyn Source, |disk| disk);
        let shared_history = table(shared, HISTORY, old.map(|old| &old.shared_history))?;
        // A scan may have changed the index alone.
        let index =
            Arc::new(previous.map_or_else(LazyIndex::default, |router| router.1.refreshed()));
        if let Some((router, old)) = previous.zip(old)
            && Arc::ptr_eq(&registry, &old.registry)
            && Arc::ptr_eq(&expansions, &old.expansions)
            && Arc::ptr_eq(&profiles, &old.profiles)
            && Arc::ptr_eq(&history, &old.history)
            && Arc::ptr_eq(&shared_history, &old.shared_history)
        {
            return Ok(Self(router.0.clone(), index));
        }
        let warnings = [
            &registry.warnings,
            &expansions.warnings,
            &profiles.warnings,
            &history.warnings,
            &shared_history.warnings,
        ];
        let warnings = warnings.into_iter().flatten().cloned().collect();
        let (options, model) = (options.clone(), OnceLock::new());
        let snapshot = Snapshot {
            source,
            options,
            registry,
            expansions,
            profiles,
            history,
            shared_history,
            warnings,
            model,
            #[cfg(feature = "scan")]
            stamps: old.map(|old| old.stamps.clone()).unwrap_or_default(),
        };
        Ok(Self(Arc::new(snapshot), index))
    }
}

impl fmt::Debug for Router {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Router")
            .field("source", &self.0.source)
            .field("repos", &self.repos().len())
            .finish_non_exhaustive()
    }
}
