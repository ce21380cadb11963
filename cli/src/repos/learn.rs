//! `orienteer repos learn`.

use std::path::PathBuf;

use anyhow::Result;
use ownership_router::{Learning, Ticket};

use super::git;
use crate::output::{Outcome, Output};
use crate::project::{self, Project};

#[derive(clap::Args)]
#[group(required = true, multiple = false)]
pub(crate) struct Args {
    /// JSON Lines with `text` and `owner` (- for standard input)
    file: Option<PathBuf>,
    /// Learn from the subjects of the repos' own commits
    #[arg(long)]
    git: bool,
}

pub(super) fn run(args: Args, project: &Project, out: &Output) -> Result<Outcome> {
    let mut warnings = Vec::new();
    let tickets = match args.file {
        Some(file) => {
            let input = project::read_input(&file, &mut warnings)?;
            let (tickets, faults) = Ticket::parse_lines(input.path(), input.as_str())?;
            warnings.extend(faults);
            tickets
        }
        None => git::tickets(&super::load(project)?, &project.disk, &mut warnings)?,
    };
    let options =
        project.settings.router_options().read(out.with_progress(project::all_cores(), "Learning"));
    let mut learning = Learning::run(&project.disk, &tickets, &options)?;
    learning.skipped += warnings.iter().filter(|warning| warning.code == "bad-ticket").count();
    warnings.extend_from_slice(learning.warnings());
    out.show(&learning, &warnings)?;
    Ok(Outcome::done_if(learning.learned + learning.known > 0))
}
