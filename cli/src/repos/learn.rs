//! `orienteer repos learn`.

use std::path::PathBuf;

use anyhow::{Context, Result};
use ownership_router::{ExportFormat, Learning};

use super::git;
use crate::output::{Outcome, Output};
use crate::project::{self, Project};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Jira's CSV, the JSON of `gh issue list`, or JSON Lines with `text` and `owner` (- for standard input)
    #[arg(required_unless_present = "git")]
    file: Option<PathBuf>,
    /// Learn from the subjects of the repos' own commits
    #[arg(long, conflicts_with_all = ["file", "text_column", "owner_column", "label"])]
    git: bool,
    /// A column or key of the text, the title first [default: Summary and Description, or title and body]
    #[arg(long, value_name = "NAME")]
    text_column: Vec<String>,
    /// The column or key that names the owner [default: Component/s, or labels]
    #[arg(long, value_name = "NAME")]
    owner_column: Option<String>,
    /// The repo that a label or component stands for; may be repeated
    #[arg(long, value_name = "LABEL=REPO")]
    label: Vec<String>,
}

impl Args {
    fn format(&self) -> Result<ExportFormat> {
        let mut format =
            self.text_column.iter().fold(ExportFormat::new(), |all, name| all.text_column(name));
        format = self.owner_column.iter().fold(format, |all, name| all.owner_column(name));
        self.label.iter().try_fold(format, |all, pair| {
            let (label, repo) = pair
                .rsplit_once('=')
                .with_context(|| format!("--label {pair} must be like LABEL=REPO"))?;
            Ok(all.label(label, repo.trim()))
        })
    }
}

pub(super) fn run(args: Args, project: &Project, out: &Output) -> Result<Outcome> {
    let (router, mut warnings) = (super::load(project, out)?, Vec::new());
    let (tickets, skipped) = match &args.file {
        Some(file) => {
            let input = project::read_input(file, &mut warnings)?;
            let export = router.read_tickets(input.path(), input.as_str(), &args.format()?)?;
            warnings.extend(export.warnings);
            (export.tickets, export.skipped)
        }
        None => (git::tickets(&router, &project.disk, &mut warnings)?, 0),
    };
    let options = super::options(project).read(out.with_progress(project::all_cores(), "Learning"));
    let mut learning = Learning::run(&project.disk, &tickets, &options)?;
    learning.skipped += skipped;
    warnings.extend_from_slice(learning.warnings());
    out.show(&learning, &warnings)?;
    Ok(Outcome::done_if(learning.learned + learning.known > 0))
}
