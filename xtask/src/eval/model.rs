//! A sentence model's hits for the questions of a set.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::qa::Set;

#[derive(clap::Args, Default)]
#[group(skip)]
pub(crate) struct Args {
    /// For qa: rank with the model in this folder too. Needs `--features embeddings`
    #[arg(long, value_name = "DIR", requires = "cache")]
    pub(crate) model: Option<PathBuf>,
    /// Where the model's vectors are kept from one run to the next
    #[arg(long, value_name = "DIR")]
    cache: Option<PathBuf>,
    /// Embed only the pages' openings, and use whatever else the cache holds
    #[arg(long)]
    openings: bool,
}

impl Args {
    /// Embeds the set's pages, and hands each question its hits, so that a fit retrieves only once.
    #[cfg(feature = "embeddings")]
    pub(super) fn add_hits(&self, set: &mut Set, root: &Path) -> Result<()> {
        use embeddings::{Embeddings, Extent, Model};
        use vault_qa::{Cache, Disk, ReadOptions, Retriever};

        /// As many pages as the ranking asks a retriever for.
        const PAGES: usize = 20;

        let (Some(model), Some(cache)) = (&self.model, &self.cache) else { return Ok(()) };
        let (model, corpus) = (Model::open(model)?, set.vault.corpus());
        let english = set.questions.iter().filter(|it| it.question.is_english()).count();
        if english == 0 && !model.is_multilingual() {
            return Ok(());
        }
        model.prepare_for_many()?;
        let threads = std::thread::available_parallelism()?.get();
        let read = ReadOptions::new().cache(Cache::new(cache)).threads(threads);
        let embeddings = Embeddings::new(model, &Disk::open(root)?, &read);
        let extent = if self.openings { Extent::Openings } else { Extent::All };
        let status = embeddings.update(corpus, extent, |_| std::ops::ControlFlow::Continue(()))?;
        eprintln!("{}: {:.0}% has vectors", set.name, 100.0 * status.coverage);
        for labelled in &mut set.questions {
            let hits = embeddings.retrieve(&labelled.question, corpus, PAGES);
            let hits = hits.map_err(anyhow::Error::from_boxed)?;
            labelled.question = labelled.question.clone().with_hits(hits);
        }
        Ok(())
    }

    #[cfg(not(feature = "embeddings"))]
    pub(super) fn add_hits(&self, _: &mut Set, _: &Path) -> Result<()> {
        let command = "cargo run --release -p xtask --features embeddings --";
        anyhow::ensure!(self.model.is_none(), "--model needs `{command}`");
        Ok(())
    }
}
