//! A loaded workspace.

mod code;
#[cfg(feature = "owners")]
mod owners;
mod route;

use std::fmt;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use code_search::CodeIndex;
use foldhash::HashMap;
use orienteer_search::words;
use plaintext::{Damage, Disk, FileError, Memory, Parsed, Source, Text, Warning, reread};

use self::code::LazyCode;
#[cfg(feature = "owners")]
pub use self::owners::Owners;
use crate::ranking::declared::{Declared, Keywords};
use crate::ranking::evidence::Model;
use crate::ranking::evidence::table::Table;
use crate::ranking::question::{self, Expansions};
use crate::registry::contracts::Contracts;
use crate::registry::current::About;
use crate::registry::discovery::{self, Folder};
use crate::registry::layout::{HISTORY, PROFILES, REGISTRY, STATE, SYNONYMS};
#[cfg(feature = "scan")]
use crate::scan::current::Current;
use crate::{
    Error, Export, ExportFormat, GitLog, Options, Repo, Result, Scoring, Synonyms, registry,
};

/// A workspace's repos, their profiles and the learned tickets, as they were when loaded.
///
/// It needs no scan. Without a registry it derives one, and it brings one that a scan wrote up to date
/// with the source. Neither writes to the workspace.
///
/// It is cheap to clone and can be shared between threads.
#[derive(Clone)]
pub struct Router {
    snapshot: Arc<Snapshot>,
    code: Arc<LazyCode>,
    #[cfg(feature = "owners")]
    owner_files: Arc<std::sync::Mutex<crate::owners::lookup::Known>>,
}

struct Snapshot {
    source: Arc<dyn Source>,
    options: Options,
    /// The registry as it is written, if there is one.
    stored: Loaded<Option<Arc<Registry>>>,
    is_scanned: bool,
    #[cfg(feature = "scan")]
    current: Option<Arc<Current>>,
    /// The repos of `current` if there is one, else those stored.
    registry: Arc<Registry>,
    /// Under `points`, and under `evidence`.
    expansions: Loaded<[Expansions; 2]>,
    profiles: Loaded<StoredTable>,
    history: Loaded<StoredTable>,
    /// What was learned in any worktree, if this is not the main one.
    shared_history: Loaded<StoredTable>,
    warnings: Vec<Warning>,
    model: OnceLock<Model>,
}

/// The repos, and the indexes that need nothing else. Each is built when it is first needed.
#[derive(Default)]
struct Registry {
    repos: Vec<Repo>,
    ids: OnceLock<HashMap<String, usize>>,
    #[cfg(feature = "owners")]
    folders: OnceLock<HashMap<String, usize>>,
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
    /// If the registry or the synonyms are damaged. One bad entry is only a [warning](Self::warnings).
    /// [`Error::NoRegistry`] if there is none and none may be derived: without the `scan` feature, or
    /// under [`SourceEvidence::IfIndexed`](crate::SourceEvidence::IfIndexed) with an empty cache.
    pub fn load(source: impl Source + 'static, options: &Options) -> Result<Self> {
        Self::read(Arc::new(source), options, None)
    }

    /// The workspace as it is now. Only the files that changed are read again.
    pub fn refresh(&self) -> Result<Self> {
        Self::read(self.snapshot.source.clone(), &self.snapshot.options, Some(self))
    }

    /// This router, searching `index` and not loading one of its own. It must be of the same root.
    #[must_use]
    pub fn with_code(&self, index: CodeIndex) -> Self {
        Self { code: Arc::new(LazyCode::given(index)), ..self.clone() }
    }

    /// The problems that loading met and passed over.
    pub fn warnings(&self) -> &[Warning] {
        &self.snapshot.warnings
    }

    /// Every repo, in the registry's order.
    pub fn repos(&self) -> &[Repo] {
        &self.snapshot.registry.repos
    }

    /// The repo with this name, in any case.
    pub fn repo(&self, name: &str) -> Option<&Repo> {
        self.id(name).map(|id| &self.repos()[id])
    }

    /// Whether the workspace has a registry. Without one the repos were derived.
    pub fn has_registry(&self) -> bool {
        self.snapshot.stored.is_some()
    }

    /// Whether there is only one repo, and so no owner to choose.
    pub fn is_one_product(&self) -> bool {
        self.repos().len() == 1
    }

    /// [`Scoring::Evidence`], unless the registry was written by a person or another tool and nothing
    /// was scanned or learned since.
    pub fn default_scoring(&self) -> Scoring {
        let mut tables =
            [&self.snapshot.profiles, &self.snapshot.history, &self.snapshot.shared_history]
                .into_iter();
        let is_ours =
            self.snapshot.is_scanned || !self.has_registry() || tables.any(|file| file.is_some());
        if is_ours { Scoring::Evidence } else { Scoring::Points }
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
        &*self.snapshot.source
    }

    /// The entries as they are written.
    pub(crate) fn registered(&self) -> &[Repo] {
        self.snapshot.stored.value.as_ref().map_or(&[], |stored| &stored.repos)
    }

    pub(crate) fn is_scanned(&self) -> bool {
        self.snapshot.is_scanned
    }

    /// What the files of the repo with this name say now, if they were looked at.
    #[cfg_attr(not(feature = "scan"), expect(unused_variables))]
    pub(crate) fn about(&self, name: &str) -> Option<&About> {
        #[cfg(feature = "scan")]
        return self.snapshot.current.as_ref()?.about.get(self.id(name)?);
        #[cfg(not(feature = "scan"))]
        None
    }

    /// The folders that a scan would add to the registry, if there is one.
    pub(crate) fn unregistered(&self, warnings: &mut Vec<Warning>) -> Result<Vec<Folder>> {
        match self.has_registry() {
            true => unregistered(self.source(), self.registered(), self.options(), warnings),
            false => Ok(Vec::new()),
        }
    }

    pub(crate) fn options(&self) -> &Options {
        &self.snapshot.options
    }

    pub(crate) fn id(&self, name: &str) -> Option<usize> {
        let names = || self.repos().iter().map(|repo| words::fold(&repo.name).into_owned());
        let ids = self.snapshot.registry.ids.get_or_init(|| names().zip(0..).collect());
        ids.get(&*words::fold(name)).copied()
    }

    pub(crate) fn declared(&self) -> &Declared {
        self.snapshot.registry.declared.get_or_init(|| Declared::new(self.repos()))
    }

    pub(crate) fn contracts(&self) -> &Contracts {
        let build = || Contracts::new(self.repos(), |name| self.id(name));
        self.snapshot.registry.contracts.get_or_init(build)
    }

    /// The stored profiles and the learned tickets, each empty if there is no such file.
    pub(crate) fn tables(&self) -> [Result<Arc<Table>>; 3] {
        let tables = [
            (&self.snapshot.profiles, PROFILES),
            (&self.snapshot.history, HISTORY),
            (&self.snapshot.shared_history, HISTORY),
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
        if let Some(model) = self.snapshot.model.get() {
            return Ok(model);
        }
        let [profiles, own, shared] = self.tables();
        #[cfg(feature = "scan")]
        let profiles =
            self.snapshot.current.as_ref().map_or(profiles, |now| Ok(now.profiles.clone()));
        let (profiles, history) = (profiles?, vec![own?, shared?]);
        Ok(self.snapshot.model.get_or_init(|| Model::new(self.repos(), profiles, history)))
    }

    fn read(source: Arc<dyn Source>, options: &Options, previous: Option<&Self>) -> Result<Self> {
        let (files, limits, old) =
            (&*source, options.limits(), previous.map(|router| &*router.snapshot));
        let stored = reread(files, REGISTRY, old.map(|old| &old.stored), |warnings| {
            let file = registry::read(files, limits, warnings)?;
            Ok::<_, Error>(file.map(|file| Registry::of(file.repos)))
        })?;
        let (mut warnings, is_scanned) = (stored.warnings.clone(), files.exists(STATE)?);
        let registry = stored.value.clone();
        #[cfg(feature = "scan")]
        let (current, registry) = {
            let earlier = old.and_then(|old| old.current.as_ref());
            let current = Current::of(files, stored.is_some(), options, earlier, &mut warnings)?;
            let registry = match (&current, old.zip(earlier)) {
                (Some(now), Some((old, then))) if Arc::ptr_eq(now, then) => {
                    Some(old.registry.clone())
                }
                (Some(now), _) => Some(Registry::of(now.repos.clone())),
                (None, _) => registry,
            };
            (current, registry)
        };
        let registry = registry.ok_or(Error::NoRegistry)?;
        let expansions = reread(files, SYNONYMS, old.map(|old| &old.expansions), |warnings| {
            let given = options.synonyms.clone().unwrap_or_else(Synonyms::built_in);
            let tables = given.with_file(files, limits, warnings)?;
            let both =
                [&tables, &tables.clone().with_groups(&options.groups)].map(question::expansions);
            Ok::<_, Error>(both)
        })?;
        let table = |files: &dyn Source, path, old| {
            reread(files, path, old, |warnings| {
                match Text::read(files, path, limits.data_bytes, warnings) {
                    Ok(text) => Ok(text.map(|text| Table::parse(text.into_string()).map(Arc::new))),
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
        let index =
            Arc::new(previous.map_or_else(LazyCode::default, |router| router.code.refreshed()));
        if let Some((router, old)) = previous.zip(old)
            && Arc::ptr_eq(&registry, &old.registry)
            && Arc::ptr_eq(&stored, &old.stored)
            && is_scanned == old.is_scanned
            && Arc::ptr_eq(&expansions, &old.expansions)
            && Arc::ptr_eq(&profiles, &old.profiles)
            && Arc::ptr_eq(&history, &old.history)
            && Arc::ptr_eq(&shared_history, &old.shared_history)
        {
            return Ok(Self::of(router.snapshot.clone(), index));
        }
        let others =
            [&expansions.warnings, &profiles.warnings, &history.warnings, &shared_history.warnings];
        warnings.extend(others.into_iter().flatten().cloned());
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
            stored,
            is_scanned,
            #[cfg(feature = "scan")]
            current,
        };
        Ok(Self::of(Arc::new(snapshot), index))
    }

    fn of(snapshot: Arc<Snapshot>, code: Arc<LazyCode>) -> Self {
        Self {
            snapshot,
            code,
            #[cfg(feature = "owners")]
            owner_files: Arc::default(),
        }
    }
}

impl Registry {
    fn of(repos: Vec<Repo>) -> Arc<Self> {
        Arc::new(Self { repos, ..Self::default() })
    }
}

/// The folders that a scan would add to `repos`.
fn unregistered(
    source: &dyn Source,
    repos: &[Repo],
    options: &Options,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Folder>> {
    #[cfg(feature = "scan")]
    let members = || crate::scan::members::read(source, options.limits(), &mut Vec::new());
    #[cfg(not(feature = "scan"))]
    let members = Vec::new;
    discovery::unregistered(source, repos, members, options, warnings)
}

impl fmt::Debug for Router {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Router")
            .field("source", &self.snapshot.source)
            .field("repos", &self.repos().len())
            .finish_non_exhaustive()
    }
}
