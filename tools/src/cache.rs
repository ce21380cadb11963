//! Indexing ahead of the calls that need it.

use std::sync::atomic::Ordering::Relaxed;

use code_search::CodeIndex;
use ownership_router::Router;
use plaintext::{FileError, ReadOptions, Warning};
use vault_qa::Vault;

use super::call::Call;
use super::{Error, Result, Toolbox};

/// A call indexes this many new or changed pages itself, which takes a few milliseconds.
const FEW_PAGES: usize = 128;

impl Toolbox {
    /// Builds or refreshes the project's indexes: in the cache that [`read`](Self::read) grants, or
    /// else in memory. Clones of this toolbox use them, and can answer calls meanwhile.
    ///
    /// Only the threads and the progress callback of `work` are used. The warnings say why an index
    /// could not be stored.
    ///
    /// A toolbox that is never asked for this indexes the vault during its second question. Once
    /// asked, no call waits for more than a few pages: see [`is_cache_behind`](Self::is_cache_behind).
    ///
    /// ```
    /// use orienteer_tools::{Cache, ReadOptions, Toolbox};
    ///
    /// let folder = tempfile::tempdir()?;
    /// let read = ReadOptions::new().cache(Cache::new(folder.path()));
    /// let toolbox = Toolbox::open("../examples/pottery")?.read(read);
    /// toolbox.build_cache(&ReadOptions::new().threads(2))?;
    /// assert!(!toolbox.is_cache_behind());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Those of loading the project. If the callback cancels, that is `FileError::Cancelled` inside
    /// an engine's error, and what was stored by then is not built again.
    pub fn build_cache(&self, work: &ReadOptions) -> Result<Vec<Warning>> {
        self.indexes_ahead.store(true, Relaxed);
        let (call, read) = (Call::new(self)?, self.read.working_as(work));
        call.with_kept(|kept| kept.is_behind = false);
        let mut warnings = unless_absent(call.index_vault(read.clone()))?;
        warnings.extend(unless_absent(call.index_source(read))?);
        warnings.retain(|warning| matches!(warning.code, "cache-unwritable" | "bad-model"));
        Ok(warnings)
    }

    /// Whether a call has met more unindexed pages than it would wait for, since
    /// [`build_cache`](Self::build_cache) last began. It reads no page, so ask after any call.
    pub fn is_cache_behind(&self) -> bool {
        let Ok(call) = Call::new(self) else { return false };
        #[cfg(feature = "embeddings")]
        if call.embeddings().is_some_and(|embeddings| embeddings.is_behind()) {
            return true;
        }
        call.with_kept(|kept| kept.is_behind)
    }
}

impl Call<'_> {
    pub(super) fn vault(&self) -> Result<Vault> {
        let (indexed, earlier) = self.with_kept(|kept| (kept.indexed.take(), kept.vault.clone()));
        let earlier = indexed.or(earlier);
        let options = self.vault_options(self.toolbox.read.clone()).preload(false);
        let is_indexed_ahead = self.toolbox.indexes_ahead.load(Relaxed);
        // One question is answered soonest by a scan. A second shows that an index will pay.
        let options = match earlier {
            Some(_) if !is_indexed_ahead => options.index_at_most(usize::MAX),
            None if self.toolbox.read.cache_for(&self.toolbox.store).is_none() => options,
            _ => options.index_at_most(FEW_PAGES),
        };
        let vault = self.load_vault(earlier, &options)?;
        self.with_kept(|kept| {
            kept.is_behind = vault.unindexed() > FEW_PAGES;
            kept.vault = Some(vault.clone());
        });
        Ok(vault)
    }

    fn index_vault(&self, read: ReadOptions) -> Result<Vec<Warning>> {
        let options = self.vault_options(read.clone()).index_at_most(usize::MAX);
        let earlier = self.with_kept(|kept| kept.indexed.clone().or_else(|| kept.vault.clone()));
        let vault = self.load_vault(earlier, &options)?;
        self.with_kept(|kept| (kept.indexed, kept.is_behind) = (Some(vault.clone()), false));
        let warnings = vault.warnings().to_vec();
        #[cfg(feature = "embeddings")]
        let warnings = [warnings, self.embed_openings(&vault, &read)?].concat();
        Ok(warnings)
    }

    /// Later calls load both from the cache, as these hold the progress callback of the build.
    fn index_source(&self, read: ReadOptions) -> Result<Vec<Warning>> {
        if read.cache_for(&self.toolbox.store).is_none() {
            return Ok(Vec::new());
        }
        let code = CodeIndex::load(self.store(), &self.code_options().read(read.clone()))?;
        // This stores the registry that is derived where the project has none. A broken one is for
        // the calls that need it to report.
        if let Err(error @ ownership_router::Error::File(FileError::Cancelled)) =
            Router::load(self.store(), &self.router_options().read(read))
        {
            return Err(error.into());
        }
        Ok(code.warnings().to_vec())
    }

    fn load_vault(&self, earlier: Option<Vault>, options: &vault_qa::Options) -> Result<Vault> {
        Ok(match earlier {
            Some(vault) => vault.refresh_with(options)?,
            None => Vault::load(self.store(), options)?,
        })
    }

    fn vault_options(&self, read: ReadOptions) -> vault_qa::Options {
        let options = self.settings.vault_options();
        #[cfg(feature = "embeddings")]
        let options =
            self.embeddings().into_iter().fold(options, |options, it| options.retriever(it));
        options.read(read).token_counter(self.cap.counter.clone())
    }
}

/// A project that does not use an engine has nothing to index for it.
fn unless_absent(built: Result<Vec<Warning>>) -> Result<Vec<Warning>> {
    built.or_else(|error: Error| if error.is_absence() { Ok(Vec::new()) } else { Err(error) })
}
