//! `orienteer vault search` and `orienteer vault read`.

use anyhow::Result;
use vault_qa::{Lines, Search, Vault};

use super::Retrieval;
use crate::output::{Outcome, Output};
use crate::project::Project;

#[derive(clap::Args)]
pub(crate) struct SearchArgs {
    /// Words or a question
    #[arg(required = true)]
    text: Vec<String>,
    /// The most results
    #[arg(long, value_name = "N", default_value_t = 10)]
    limit: usize,
    /// Search only the pages or folders that this matches
    #[arg(long, value_name = "GLOB")]
    path: Option<String>,
    /// Search this folder of the project too
    #[arg(long, value_name = "DIR")]
    include: Vec<String>,
}

#[derive(clap::Args)]
pub(crate) struct ReadArgs {
    /// The page, as a result names it
    path: String,
    /// Only these lines, from 1
    #[arg(long, value_name = "A-B")]
    lines: Option<Lines>,
    /// Count this folder of the project as in scope too
    #[arg(long, value_name = "DIR")]
    include: Vec<String>,
}

pub(super) fn search(args: SearchArgs, project: &Project, out: &Output) -> Result<Outcome> {
    let vault = load(args.include, project)?;
    let search = Search::new(args.text.join(" ")).limit(args.limit);
    let found = vault.search(args.path.into_iter().fold(search, Search::path))?;
    out.show(&found, &super::joined(&vault, found.warnings()))?;
    Ok(Outcome::done_if(!found.results.is_empty()))
}

pub(super) fn read(args: ReadArgs, project: &Project, out: &Output) -> Result<Outcome> {
    let excerpt = load(args.include, project)?.read(&args.path, args.lines.unwrap_or_default())?;
    out.show_as_written(&excerpt, excerpt.warnings())?;
    Ok(Outcome::Done)
}

fn load(include: Vec<String>, project: &Project) -> Result<Vault> {
    let options = Retrieval { include, ..Retrieval::default() }.options(project)?;
    Ok(Vault::load(project.disk.clone(), &options.preload(false))?)
}
