//! What one call works with: the project's engines as they are now, the time and the cap.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};

use code_search::CodeIndex;
use jiff::ZonedDateTime;
use knowledge_index::{Index, Origin};
use ownership_router::{Router, Scoring};
use plaintext::{Disk, Remedy, SharedStore, Warning};
use vault_qa::Vault;

use super::cap::Cap;
use super::{Error, KnowledgeFinder, Result, Settings, Toolbox};

#[derive(Debug)]
pub struct Call<'a> {
    pub(super) toolbox: &'a Toolbox,
    pub(super) settings: Settings,
    pub(super) now: ZonedDateTime,
    pub(super) cap: Cap,
    /// Those that the reply's text was given, for its data.
    warnings: Mutex<Vec<Warning>>,
    /// It is checked against the files once in a call, however many parts use it.
    code: OnceLock<CodeIndex>,
}

/// The snapshots of one root, which hold as long as the settings that they were loaded with.
#[derive(Default)]
pub(super) struct Kept {
    settings: Settings,
    notes: Option<(PathBuf, Index)>,
    code: Option<CodeIndex>,
    router: Option<Router>,
    pub(super) vault: Option<Vault>,
    /// The vault as it was indexed ahead. In `vault`, a call that began earlier would overwrite it.
    pub(super) indexed: Option<Vault>,
    /// Whether a call has left more pages unindexed than it would wait for.
    pub(super) is_behind: bool,
    #[cfg(feature = "embeddings")]
    pub(super) embeddings: Option<std::sync::Arc<embeddings::Embeddings>>,
    /// The revision at which each question note was shown to the model.
    pub(super) revisions: HashMap<String, String>,
}

impl<'a> Call<'a> {
    pub(super) fn new(toolbox: &'a Toolbox) -> Result<Self> {
        toolbox.store.as_disk().map_or(Ok(()), Disk::refuse_if_removed)?;
        Ok(Self::with_settings(toolbox, Settings::load(&toolbox.store)?))
    }

    pub(super) fn with_settings(toolbox: &'a Toolbox, settings: Settings) -> Self {
        let tokens =
            toolbox.tokens.or(settings.reply_tokens).unwrap_or(2_000).min(toolbox.max_tokens);
        Self {
            toolbox,
            settings,
            now: (toolbox.clock)(),
            cap: Cap { tokens, counter: toolbox.counter.clone() },
            warnings: Mutex::default(),
            code: OnceLock::new(),
        }
    }

    pub(super) fn store(&self) -> SharedStore {
        self.toolbox.store.clone()
    }

    /// The cause of `error` and its remedy.
    pub(super) fn explain(&self, error: &Error) -> String {
        Remedy::explain(error, error.remedy(), self.toolbox.wording)
    }

    /// A result followed by its first few warnings.
    pub(super) fn with_warnings(&self, result: impl Display, warnings: &[Warning]) -> String {
        const SHOWN: usize = 3;
        let mut text = result.to_string().trim_end().to_owned();
        let mut seen = HashSet::new();
        let distinct = warnings.iter().filter(|warning| seen.insert(*warning));
        let warnings = Vec::from_iter(distinct.map(|it| it.clone().worded(self.toolbox.wording)));
        text.extend(warnings.iter().take(SHOWN).map(|warning| format!("\nWarning: {warning}")));
        if warnings.len() > SHOWN {
            text += &format!("\n{} more warnings", warnings.len() - SHOWN);
        }
        self.warnings.lock().unwrap_or_else(PoisonError::into_inner).extend(warnings);
        text
    }

    pub(super) fn take_warnings(&self) -> Vec<Warning> {
        std::mem::take(&mut self.warnings.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub(super) fn knowledge_finder(&self) -> KnowledgeFinder {
        let Toolbox { home, knowledge_folder, allowed_roots, read, .. } = self.toolbox;
        let finder = KnowledgeFinder::on(self.store(), &self.settings).read(read.clone());
        let finder =
            home.iter().fold(finder.allow_roots(allowed_roots), KnowledgeFinder::user_folders);
        knowledge_folder.iter().fold(finder, KnowledgeFinder::named)
    }

    pub(super) fn knowledge(&self) -> Result<(SharedStore, knowledge_index::Options)> {
        let folder = self.knowledge_finder().find()?;
        Ok((folder.store, folder.options.token_counter(self.cap.counter.clone())))
    }

    /// Live, so that a new note shows without a rebuild of the index file.
    pub(super) fn notes(&self) -> Result<Index> {
        let (store, options) = self.knowledge()?;
        let folder = store.place("");
        let (_, index) = self.fresh(
            |kept| &mut kept.notes,
            |old| match old.filter(|(old_folder, _)| *old_folder == folder) {
                Some((_, index)) => Ok((folder, index.refresh()?)),
                None => Ok((folder, Index::load(store, &options.origin(Origin::Live))?)),
            },
        )?;
        Ok(index)
    }

    pub(super) fn code(&self) -> Result<&CodeIndex> {
        if let Some(code) = self.code.get() {
            return Ok(code);
        }
        let load = || CodeIndex::load(self.store(), &self.code_options());
        let code = self
            .fresh(|kept| &mut kept.code, |old| Ok(old.map_or_else(load, |old| old.refresh())?))?;
        Ok(self.code.get_or_init(|| code))
    }

    pub(super) fn code_options(&self) -> code_search::Options {
        let options = code_search::Options::new()
            .exclude(&self.settings.exclude)
            .read(self.toolbox.read.clone())
            .token_counter(self.cap.counter.clone());
        let options = self.settings.synonyms.iter().fold(options, code_search::Options::synonyms);
        match &self.toolbox.git {
            Some(git) => options.git(git.clone()),
            None => options,
        }
    }

    /// `path` from the root. Agents often write a whole path.
    pub(super) fn path_inside(&self, path: &str) -> String {
        let inside = Path::new(path).strip_prefix(self.toolbox.store.place("")).ok();
        inside.and_then(Path::to_str).unwrap_or(path).to_owned()
    }

    pub(super) fn router(&self) -> Result<Router> {
        let load = || Router::load(self.store(), &self.router_options());
        self.fresh(|kept| &mut kept.router, |old| Ok(old.map_or_else(load, |old| old.refresh())?))
    }

    pub(super) fn router_options(&self) -> ownership_router::Options {
        let disk = self.toolbox.store.as_disk();
        let options = self.settings.router_options(disk).read(self.toolbox.read.clone());
        match disk.filter(|_| self.toolbox.shares_tickets) {
            Some(disk) => options.share_tickets(disk.root()),
            None => options,
        }
    }

    pub(super) fn scoring(&self, router: &Router) -> Scoring {
        self.settings.scoring.unwrap_or_else(|| router.default_scoring())
    }

    /// Brings one kept snapshot up to date, without holding the lock while files are read.
    fn fresh<T: Clone>(
        &self,
        slot: fn(&mut Kept) -> &mut Option<T>,
        update: impl FnOnce(Option<T>) -> Result<T>,
    ) -> Result<T> {
        let snapshot = update(self.with_kept(|kept| slot(kept).clone()))?;
        self.with_kept(|kept| *slot(kept) = Some(snapshot.clone()));
        Ok(snapshot)
    }

    pub(super) fn with_kept<T>(&self, access: impl FnOnce(&mut Kept) -> T) -> T {
        let mut roots = self.toolbox.kept.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = roots.entry(self.toolbox.store.place("")).or_default();
        if kept.settings != self.settings {
            let revisions = std::mem::take(&mut kept.revisions);
            *kept = Kept { settings: self.settings.clone(), revisions, ..Kept::default() };
        }
        access(kept)
    }
}
