//! `orienteer code`: where things are in the source.

mod search;

use std::path::PathBuf;

use anyhow::Result;
use orienteer::code_search::CodeIndex;
use orienteer::tools::{Impact, Toolbox};

use crate::output::{Outcome, Output};
use crate::project::{self, Project};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Find the functions to change, their tests and earlier commits
    Search(search::Args),
    /// List a file's definitions, or the most used ones of a folder
    Outline {
        /// A file or folder [default: the whole project]
        path: Option<PathBuf>,
        /// The size of a folder's map
        #[arg(long, value_name = "N", default_value_t = 2000)]
        tokens: usize,
    },
    /// List the definitions and uses of a name
    Refs {
        /// Such as renewLoan or Reader.save
        name: String,
    },
    /// List who uses what has changed, the tests to run, and what usually changes with it
    Impact {
        /// Files or folders [default: the uncommitted change]
        paths: Vec<PathBuf>,
        /// Take all that has changed since the branch left this revision
        #[arg(long, value_name = "REV", conflicts_with = "paths")]
        since: Option<String>,
        /// The most results in each list
        #[arg(long, value_name = "N", default_value_t = 10)]
        limit: usize,
    },
}

pub(crate) fn run(command: Command, project: &Project, out: &Output) -> Result<Outcome> {
    match command {
        Command::Search(args) => search::run(&args, project, &index(project, out)?, out),
        Command::Outline { path, tokens } => {
            let path = path.map(|path| project.relative(&path)).transpose()?;
            let index = index(project, out)?;
            let map = index.outline(&path.unwrap_or_default(), tokens)?;
            out.show(&map, index.warnings())?;
            Ok(Outcome::done_if(!map.symbols.is_empty()))
        }
        Command::Refs { name } => {
            let index = index(project, out)?;
            let found = index.refs(&name)?;
            out.show(&found, index.warnings())?;
            Ok(Outcome::done_if(!found.definitions.is_empty() || !found.uses.is_empty()))
        }
        Command::Impact { paths, since, limit } => {
            let mut impact = Impact::of(
                paths.iter().map(|it| project.relative(it)).collect::<Result<Vec<_>>>()?,
            );
            (impact.since, impact.limit) = (since, Some(limit));
            let affected = toolbox(project, out)?.run(impact)?;
            out.show(&affected, affected.warnings())?;
            Ok(Outcome::done_if(!affected.code.changed.is_empty()))
        }
    }
}

pub(crate) fn toolbox(project: &Project, out: &Output) -> Result<Toolbox> {
    let read = out.with_progress(project::all_cores(), "Indexing");
    Ok(crate::agent::toolbox_without_model(&project.disk)?.read(read))
}

fn index(project: &Project, out: &Output) -> Result<CodeIndex> {
    Ok(toolbox(project, out)?.code_index()?)
}
