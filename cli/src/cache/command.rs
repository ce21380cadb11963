//! `orienteer cache`.

use anyhow::{Context, Result, ensure};
use indicatif::HumanBytes;
use plaintext::{Cache, CacheUsage};
use serde_json::json;
use vault_qa::Vault;

use super::{folder, granted, max_bytes};
use crate::output::{Outcome, Output};
use crate::project::{self, Project};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Index the project now, and embed it if there is a model; if interrupted, run it again to resume
    Build,
    /// Show where the cache is and what it holds
    Status,
    /// Delete this project's cache
    Clear {
        /// Delete the caches of all projects
        #[arg(long)]
        all: bool,
    },
}

pub(crate) fn run(command: Command, project: &Project, out: &Output) -> Result<Outcome> {
    let folder = folder().context("there is no home folder for the cache; set XDG_CACHE_HOME")?;
    let (cache, max_bytes) = (Cache::new(folder), max_bytes()?);
    match command {
        Command::Build => {
            ensure!(granted().is_some(), "there is nothing to build with --no-cache");
            ensure!(
                cache.of(&project.disk).is_some(),
                "the cache folder {} is inside the project; set XDG_CACHE_HOME to one outside it",
                cache.folder().display()
            );
            build(project, out)?;
            cache.trim(max_bytes)?;
            status(&cache, max_bytes, project, out)
        }
        Command::Status => status(&cache, max_bytes, project, out),
        Command::Clear { all } => {
            let mut cleared = cache.clear(|usage| all || is_of(project, usage))?;
            cleared.extend(cache.trim(max_bytes)?);
            let bytes = total(&cleared);
            let text = format!("Cleared {} from {}", HumanBytes(bytes), cache.folder().display());
            out.show_as(&json!({ "cleared_bytes": bytes }), text, &[])?;
            Ok(Outcome::Done)
        }
    }
}

fn build(project: &Project, out: &Output) -> Result<()> {
    let read = out.with_progress(project::all_cores(), "Indexing");
    let warnings = crate::agent::toolbox_without_model(&project.disk)?.build_cache(&read)?;
    match warnings.first() {
        Some(unwritable) => anyhow::bail!("{unwritable}"),
        None => crate::model::embed_all(project),
    }
}

fn status(cache: &Cache, max_bytes: u64, project: &Project, out: &Output) -> Result<Outcome> {
    let usage = cache.usage();
    let bytes = total(usage.iter().filter(|usage| is_of(project, usage)));
    let total_bytes = total(&usage);
    let (indexed_pages, pages) = indexed_pages(cache, project)?;
    let text = format!(
        "Folder: {}\nThis project: {}; {indexed_pages} of {pages} pages are indexed\nAll projects: {} of at most {}",
        cache.folder().display(),
        HumanBytes(bytes),
        HumanBytes(total_bytes),
        HumanBytes(max_bytes),
    );
    let row = |usage: &CacheUsage| {
        let root = usage.root.as_ref().map(|root| root.to_string_lossy());
        json!({ "root": root, "bytes": usage.bytes })
    };
    let object = json!({
        "folder": cache.folder().to_string_lossy(),
        "bytes": bytes,
        "pages": pages,
        "indexed_pages": indexed_pages,
        "total_bytes": total_bytes,
        "max_bytes": max_bytes,
        "projects": usage.iter().map(row).collect::<Vec<_>>(),
    });
    out.show_as(&object, text, &[])?;
    Ok(Outcome::Done)
}

/// How many of the vault's pages are in the cache as they are now, and how many it has.
fn indexed_pages(cache: &Cache, project: &Project) -> Result<(usize, usize)> {
    let read = project::all_cores().cache(cache.clone());
    let options = project.settings.vault_options().read(read).index_at_most(0);
    match Vault::load(project.disk.clone(), &options) {
        Ok(vault) => Ok((vault.paths().len() - vault.unindexed(), vault.paths().len())),
        Err(vault_qa::Error::NoVault) => Ok((0, 0)),
        Err(error) => Err(error.into()),
    }
}

/// A knowledge folder or a clone inside the project may have a subfolder of its own.
fn is_of(project: &Project, usage: &CacheUsage) -> bool {
    usage.root.as_ref().is_some_and(|root| root.starts_with(project.disk.root()))
}

fn total<'a>(usage: impl IntoIterator<Item = &'a CacheUsage>) -> u64 {
    usage.into_iter().map(|usage| usage.bytes).sum()
}
