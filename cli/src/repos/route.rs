//! `orienteer repos route`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use ownership_router::{Error, FileError, Router, Scoring, Verdict, Warning};

use crate::output::{Outcome, Output};
use crate::project::{self, Project};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The question or ticket
    #[arg(required_unless_present = "batch", conflicts_with = "batch")]
    text: Vec<String>,
    /// Route each line of a file (- for standard input), without the hand-off
    #[arg(long, value_name = "FILE")]
    batch: Option<PathBuf>,
    /// The model [default: evidence once a scan has stored profiles, else points]
    #[arg(long, value_parser = ["points", "evidence"])]
    scoring: Option<String>,
    /// Under points, divide only the points from `owns` by the number of keywords
    #[arg(long)]
    divide_only_owns: bool,
}

pub(super) fn run(args: Args, project: &Project, out: &Output) -> Result<Outcome> {
    let options = project.settings.router_options().divide_only_owns(args.divide_only_owns);
    let router = Router::load(project.disk.clone(), &options)?;
    let named = args.scoring.as_deref().map(str::parse).transpose()?;
    let scoring = named.or(project.settings.scoring).unwrap_or_else(|| router.default_scoring());
    if let Some(file) = args.batch {
        return batch(&router, &file, scoring, out);
    }
    let mut answer = router.answer(&args.text.join(" "), scoring, project::now()?.timestamp())?;
    plaintext::Finding::word_all(&mut answer.notices, crate::remedies::wording);
    out.show(&answer, answer.warnings())?;
    Ok(Outcome::done_if(answer.routing.verdict != Verdict::None))
}

/// Prints one result for each line, blank and overlong ones too, so that input and output stay in step.
fn batch(router: &Router, file: &Path, scoring: Scoring, out: &Output) -> Result<Outcome> {
    let mut warnings = router.warnings().to_vec();
    let input = project::read_input(file, &mut warnings)?;
    out.warn(&warnings);
    for (text, line) in input.as_str().lines().zip(1..) {
        match router.route(text, scoring) {
            Err(Error::File(error @ FileError::QueryTooLong { .. })) => {
                let warning = Warning::new("too-large", input.path(), error.to_string());
                out.show(&router.route("", scoring)?, &[warning.at_line(line)])?;
            }
            routing => out.show(&routing?, &[])?,
        }
    }
    Ok(Outcome::Done)
}
