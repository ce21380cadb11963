//! `orienteer vault`.

mod answer;
mod ask;
mod chat;
mod search;

use anyhow::Result;
use vault_qa::{Leads, Options, Vault, Warning};

use crate::output::{Outcome, Output};
use crate::project::{self, Project};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Answer a question from the vault, and write nothing
    Ask(ask::Args),
    /// List the passages that best match some words
    Search(search::SearchArgs),
    /// Print a page, or some of its lines
    Read(search::ReadArgs),
    /// Answer question notes, and write what they teach back into the vault
    Answer(answer::Args),
    /// Create the files that question notes need; overwrites nothing
    Init,
}

pub(crate) fn run(command: Command, project: &Project, out: &Output) -> Result<Outcome> {
    match command {
        Command::Ask(args) => ask::run(args, project, out),
        Command::Search(args) => search::search(args, project, out),
        Command::Read(args) => search::read(args, project, out),
        Command::Answer(args) => answer::run(args, project, out),
        Command::Init => answer::init(project, out),
    }
}

/// The warnings of the load and of a result, each once.
fn joined(vault: &Vault, warnings: &[Warning]) -> Vec<Warning> {
    let all = vault.warnings().iter().chain(warnings).cloned();
    all.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
}

/// How a question is looked up.
#[derive(clap::Args, Default)]
pub(crate) struct Retrieval {
    /// The most tokens that one question may read [default: 2000]
    #[arg(long, value_name = "N")]
    tokens: Option<usize>,
    /// The most files that one question may read [default: 5]
    #[arg(long, value_name = "N")]
    reads: Option<usize>,
    /// How many of those may be wiki pages or docs [default: 2]
    #[arg(long, value_name = "N")]
    pages: Option<usize>,
    /// Rank all pages, or follow only the index and its hubs [default: ranked]
    #[arg(long, value_name = "ranked|links")]
    leads: Option<Leads>,
    /// Search this folder of the project too, even if it is hidden or ignored
    #[arg(long, value_name = "DIR")]
    include: Vec<String>,
}

impl Retrieval {
    /// These flags, then the project's settings, then the defaults.
    pub(crate) fn options(&self, project: &Project) -> Result<Options> {
        let mut settings = project.settings.clone();
        settings.leads = self.leads.or(settings.leads);
        settings.vault_tokens = self.tokens.or(settings.vault_tokens);
        settings.vault_reads = self.reads.or(settings.vault_reads);
        settings.vault_pages = self.pages.or(settings.vault_pages);
        let options =
            crate::model::for_vault(settings.vault_options().read(project::all_cores()), project);
        Ok(self.include.iter().fold(options, Options::folder))
    }
}
