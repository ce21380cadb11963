//! `orienteer repos scan`.

use anyhow::Result;
use ownership_router::{Router, Scan, Scoring};

use crate::output::{Outcome, Output};
use crate::project::{self, Project};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Write nothing, and exit with 1 if a scan would change something
    #[arg(long)]
    check: bool,
}

pub(super) fn run(args: Args, project: &Project, out: &Output) -> Result<Outcome> {
    let options = super::options(project).read(out.with_progress(project::all_cores(), "Scanning"));
    let now = project::now()?.timestamp();
    let scan = match args.check {
        true => Scan::plan(&project.disk, &options, now)?,
        false => Scan::run(&project.disk, &options, now)?,
    };
    if !args.check && crate::cache::granted().is_some() {
        // The first question builds the index of the source, which the hook would not wait for.
        Router::load(project.disk.clone(), &options)?.route("index", Scoring::Evidence)?;
    }
    out.show(&scan, scan.warnings())?;
    let is_behind = args.check && !scan.changes().is_empty();
    if is_behind && !out.is_json() {
        out.text("Run `orienteer repos scan`.")?;
    }
    Ok(Outcome::done_if(!is_behind))
}
