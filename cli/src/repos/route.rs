//! `orienteer repos route`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use ownership_router::{Error, FileError, Router, Scoring, Verdict, Warning};
use plaintext::{Limits, Text, json};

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
    let router = Router::load(project.disk.clone(), &options)?;
    let named = args.scoring.as_deref().map(str::parse).transpose()?;
    let scoring = named.or(project.settings.scoring).unwrap_or_else(|| router.default_scoring());
    if let Some(file) = args.batch {
        return batch(&router, &file, args.jsonl, scoring, out);
    }
    let mut answer = router.answer(&args.text.join(" "), scoring, project::now()?.timestamp())?;
    plaintext::Finding::word_all(&mut answer.notices, crate::remedies::wording);
    out.show(&answer, answer.warnings())?;
    Ok(Outcome::done_if(answer.routing.verdict != Verdict::None))
}

/// Prints one result for each line, blank and bad ones too, so that input and output stay in step.
fn batch(
    router: &Router,
    file: &Path,
    is_json: bool,
    scoring: Scoring,
    out: &Output,
) -> Result<Outcome> {
    let mut warnings = router.warnings().to_vec();
    let input = project::read_input(file, &mut warnings)?;
    out.warn(&warnings);
    for (written, line) in input.as_str().lines().zip(1..) {
        let mut new = Vec::new();
        let mut skip =
            |code, message| new.push(Warning::new(code, input.path(), message).at_line(line));
        let text = match is_json && !written.trim().is_empty() {
            true => {
                text_of(written).map_err(|problem| skip("bad-ticket", problem)).unwrap_or_default()
            }
            false => written.to_owned(),
        };
        let routing = match router.route(&text, scoring) {
            Err(Error::File(error @ FileError::QueryTooLong { .. })) => {
                skip("too-large", error.to_string());
                router.route("", scoring)?
            }
            routing => routing?,
        };
        // What is wrong with the index is said once.
        let unsaid = routing.warnings().iter().filter(|warning| !warnings.contains(warning));
        let unsaid: Vec<_> = unsaid.cloned().collect();
        new.extend_from_slice(&unsaid);
        warnings.extend(unsaid);
        out.show(&routing, &new)?;
    }
    Ok(Outcome::Done)
}

fn text_of(line: &str) -> Result<String, String> {
    let file = Text::decode("", line.as_bytes().to_vec(), &mut Vec::new())
        .map_err(|error| error.to_string())?;
    let value = json::parse(&file, &Limits::default()).map_err(|_| "skipped: it is not JSON")?;
    Ok(value["text"].as_str().ok_or("skipped: it has no `text`")?.to_owned())
}
