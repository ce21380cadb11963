//! `orienteer code search`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use orienteer::code_search::{CodeIndex, Query, Results};

use crate::batch;
use crate::output::{Outcome, Output};
use crate::project::Project;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A whole issue with its title first, a trace, a few words or a name
    #[arg(required_unless_present = "batch", conflicts_with = "batch")]
    text: Vec<String>,
    /// The most results in each list
    #[arg(long, value_name = "N", default_value_t = 10)]
    limit: usize,
    /// Search only these files, such as src/, '*.rs' or '!docs/'. Repeat it for more
    #[arg(long, value_name = "GLOB")]
    path: Vec<String>,
    /// Search for each line of a file (- for standard input)
    #[arg(long, value_name = "FILE")]
    batch: Option<PathBuf>,
    /// With --batch, each line is JSON such as {"text": "Title\nBody"}
    #[arg(long, requires = "batch", conflicts_with = "text")]
    jsonl: bool,
}

pub(super) fn run(
    args: &Args,
    project: &Project,
    index: &CodeIndex,
    out: &Output,
) -> Result<Outcome> {
    let patterns = Vec::from_iter(args.path.iter().map(|it| from_root(it, project)));
    let search = |text: &str| {
        index.search(patterns.iter().fold(Query::new(text).limit(args.limit), Query::path))
    };
    let Some(file) = &args.batch else {
        let found = search(&args.text.join(" "))?;
        out.show(&found, index.warnings())?;
        return Ok(Outcome::done_if(!found.files.is_empty() || !found.tests.is_empty()));
    };
    out.warn(index.warnings());
    for (text, warning) in batch::texts(file, args.jsonl, out)? {
        let found = if text.trim().is_empty() { Results::default() } else { search(&text)? };
        out.show(&found, warning.as_slice())?;
    }
    Ok(Outcome::Done)
}

/// A file or folder starts at the current folder, as in the other commands. Any other pattern stays.
fn from_root(pattern: &str, project: &Project) -> String {
    let is_here = Path::new(pattern).exists();
    match is_here.then(|| project.relative(pattern.as_ref()).ok()).flatten() {
        Some(path) if path != pattern.trim_end_matches('/') => format!("/{path}"),
        _ => pattern.to_owned(),
    }
}
