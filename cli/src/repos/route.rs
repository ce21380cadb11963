//! `orienteer repos route`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use ownership_router::{Router, Scoring, Verdict};

use crate::batch;
use crate::output::{Outcome, Output};
use crate::project::{self, Project};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The question, or a whole bug report with its title first
    #[arg(required_unless_present = "batch", conflicts_with = "batch")]
    text: Vec<String>,
    /// Route each line of a file (- for standard input), without the hand-off
    #[arg(long, value_name = "FILE")]
    batch: Option<PathBuf>,
    /// With --batch, each line is JSON such as {"text": "Title\nBody"}
    #[arg(long, requires = "batch", conflicts_with = "text")]
    jsonl: bool,
    /// The model [default: evidence, or points for a registry that no scan has seen]
    #[arg(long, value_parser = ["points", "evidence"])]
    scoring: Option<String>,
    /// Under points, divide only the points from `owns` by the number of keywords
    #[arg(long)]
    divide_only_owns: bool,
}

pub(super) fn run(args: Args, project: &Project, out: &Output) -> Result<Outcome> {
    let options = super::options(project)
        .read(out.with_progress(project::all_cores(), "Indexing"))
        .divide_only_owns(args.divide_only_owns);
    let router = Router::load(project.disk.for_one_answer(), &options)?;
    let named = args.scoring.as_deref().map(str::parse).transpose()?;
    let scoring = named.or(project.settings.scoring).unwrap_or_else(|| router.default_scoring());
    if let Some(file) = args.batch {
        return route_each(&router, &file, args.jsonl, scoring, out);
    }
    let mut answer = router.answer(&args.text.join(" "), scoring, project::now()?.timestamp())?;
    plaintext::Finding::word_all(&mut answer.notices, crate::remedies::wording);
    out.show(&answer, answer.warnings())?;
    Ok(Outcome::done_if(answer.routing.verdict != Verdict::None))
}

fn route_each(
    router: &Router,
    file: &Path,
    is_json: bool,
    scoring: Scoring,
    out: &Output,
) -> Result<Outcome> {
    let mut warnings = router.warnings().to_vec();
    out.warn(&warnings);
    for (text, warning) in batch::texts(file, is_json, out)? {
        let (routing, mut new) = (router.route(&text, scoring)?, Vec::from_iter(warning));
        // What is wrong with the index is said once.
        let unsaid = routing.warnings().iter().filter(|warning| !warnings.contains(warning));
        let unsaid: Vec<_> = unsaid.cloned().collect();
        new.extend_from_slice(&unsaid);
        warnings.extend(unsaid);
        out.show(&routing, &new)?;
    }
    Ok(Outcome::Done)
}
