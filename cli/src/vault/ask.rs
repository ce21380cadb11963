//! `orienteer vault ask`.

use std::path::{Path, PathBuf};

use anyhow::Result;
use plaintext::{Warning, one_line};
use vault_qa::{Error, Judge, Status, Vault};

use super::Retrieval;
use crate::output::{Outcome, Output};
use crate::project::{self, Project};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The question
    #[arg(required_unless_present = "batch", conflicts_with = "batch")]
    text: Vec<String>,
    /// Answer one question a line; `-` is standard input
    #[arg(long, value_name = "FILE")]
    batch: Option<PathBuf>,
    /// Print the passages that were read, too
    #[arg(long, conflicts_with = "batch")]
    passages: bool,
    #[command(flatten)]
    retrieval: Retrieval,
    #[command(flatten)]
    chat: super::chat::Endpoint,
}

/// From this many questions on, indexing the vault is quicker than scanning it for each.
const WORTH_INDEXING: usize = 12;

pub(super) fn run(args: Args, project: &Project, out: &Output) -> Result<Outcome> {
    let options = args.retrieval.options(project)?;
    let load = |questions: usize| {
        let options =
            options.clone().read(out.with_progress(project::all_cores(), "Reading pages"));
        let options = match (questions >= WORTH_INDEXING, crate::cache::granted()) {
            (true, Some(_)) => options.index_at_most(usize::MAX),
            (preload, _) => options.preload(preload),
        };
        Vault::load(project.disk.clone(), &options)
    };
    let judge = &mut *args.chat.judge()?;
    if let Some(file) = &args.batch {
        return batch(file, load, judge, out);
    }
    let vault = load(1)?;
    let answer = vault.ask_with(args.text.join(" "), judge)?;
    let mut text = answer.to_string();
    if args.passages {
        text.extend(answer.passages.iter().map(|passage| format!("\n\n{passage}")));
    }
    out.show_as(&answer, text, &super::joined(&vault, answer.all_warnings()))?;
    Ok(Outcome::Done)
}

/// Every line gets a line, even one that cannot be asked, so that a script can pair them up.
fn batch(
    file: &Path,
    load: impl Fn(usize) -> Result<Vault, Error>,
    judge: &mut dyn Judge,
    out: &Output,
) -> Result<Outcome> {
    let mut warnings: Vec<Warning> = Vec::new();
    let input = project::read_input(file, &mut warnings)?;
    let vault = load(input.as_str().lines().count())?;
    warnings.extend_from_slice(vault.warnings());
    let mut reported = std::collections::HashSet::new();
    for question in input.as_str().lines() {
        let answer = vault.ask_with(question, judge);
        warnings.extend(answer.iter().flat_map(|answer| answer.all_warnings().to_vec()));
        warnings.retain(|warning| reported.insert(warning.clone()));
        match answer {
            Ok(answer) => {
                let line = format!("{}\t{}", answer.status, one_line(&answer.text));
                out.show_as(&answer, line, &warnings)?;
            }
            Err(error) => {
                let object = serde_json::json!({
                    "status": Status::NeedsDeepSession, "answer": "", "confidence": 0, "reads": [],
                    "tokens": 0, "needs": [], "leads": [], "citations": [],
                    "passages": [], "corrections": [], "ranked_by": [], "error": error.to_string(),
                });
                out.show_as(
                    &object,
                    format!("error\t{}", one_line(&error.to_string())),
                    &warnings,
                )?;
            }
        }
        warnings.clear();
    }
    Ok(Outcome::Done)
}
