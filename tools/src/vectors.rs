//! A sentence model behind the vault's tools.

use std::ops::ControlFlow;
use std::sync::Arc;

use embeddings::{Embeddings, Extent, Model};
use plaintext::{ReadOptions, Warning};
use vault_qa::Vault;

use super::call::Call;
use super::{Result, Toolbox};

impl Toolbox {
    /// Ranks the vault's pages by this model too, unless the project sets `model = false`.
    ///
    /// [`build_cache`](Self::build_cache) then also embeds each page's opening and the pages that
    /// were edited, on the calling thread. [`Embeddings::update`] with the same cache embeds the rest.
    #[must_use]
    pub fn model(mut self, model: Model) -> Self {
        (self.model, self.kept) = (Some(model), Arc::default());
        self
    }
}

impl Call<'_> {
    pub(super) fn embeddings(&self) -> Option<Arc<Embeddings>> {
        let Toolbox { model, store, read, .. } = self.toolbox;
        let model = model.as_ref().filter(|_| self.settings.model != Some(false))?;
        let new = || Arc::new(Embeddings::new(model.clone(), store, read));
        Some(self.with_kept(|kept| Arc::clone(kept.embeddings.get_or_insert_with(new))))
    }

    pub(super) fn embed_openings(&self, vault: &Vault, work: &ReadOptions) -> Result<Vec<Warning>> {
        let Some(embeddings) = self.embeddings() else { return Ok(Vec::new()) };
        let status = embeddings.update(vault.corpus(), Extent::Openings, |progress| {
            match work.report(progress.done, progress.total) {
                Ok(()) => ControlFlow::Continue(()),
                Err(_) => ControlFlow::Break(()),
            }
        });
        match status {
            Ok(status) => Ok(status.warnings),
            Err(embeddings::Error::File(error)) => Err(vault_qa::Error::from(error).into()),
            Err(error) => Ok(vec![error.to_warning()]),
        }
    }
}
