//! What stands in for `model` in a build without the `embeddings` feature.

use anyhow::{Result, bail};
use orienteer::tools::Toolbox;
use vault_qa::Options;

use crate::output::{Outcome, Output};
use crate::project::Project;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    #[command(external_subcommand)]
    Any(Vec<String>),
}

pub(crate) fn run(
    Command::Any(words): Command,
    _: impl Fn() -> Result<Project>,
    _: &Output,
) -> Result<Outcome> {
    bail!("`model {}` needs a build with the `embeddings` feature", words.join(" "))
}

pub(crate) fn allow() {}

pub(crate) fn for_vault(options: Options, _: &Project) -> Options {
    options
}

pub(crate) fn for_toolbox(toolbox: Toolbox) -> Toolbox {
    toolbox
}

pub(crate) fn embed_all(_: &Project) -> Result<()> {
    Ok(())
}
