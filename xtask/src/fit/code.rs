//! Fitting code search's models to sets of issues.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;
use code_search::CodeIndex;
use code_search::fitting::{self, Changed, MODELS};

use super::{Example, Job};
use crate::eval::code::{measure, print_heading, print_row};
use crate::issues::{self, Issue};

const PENALTY: f64 = 3.0;

#[derive(clap::Args)]
#[group(skip)]
pub(crate) struct Args {
    #[command(flatten)]
    issues: issues::Args,
    /// Write every example to this file as a line of JSON, and fit nothing
    #[arg(long, value_name = "FILE")]
    dump: Option<PathBuf>,
}

pub(super) fn run(args: &Args) -> Result<()> {
    let sets = args.issues.sets()?;
    let files = MODELS.map(|(name, _)| format!("code-search/src/weights/{name}.rs"));
    let job = |at: usize| Job {
        file: &files[at],
        features: MODELS[at].1,
        penalty: PENALTY,
        sets: Vec::new(),
    };
    let mut jobs: [Job<'_>; MODELS.len()] = std::array::from_fn(job);
    for (name, issues) in sets.iter().filter(|(_, all)| all.iter().all(|it| it.changed().is_some()))
    {
        let all =
            args.issues.each(issues, |at, project| examples(&project.index()?, issues, at))?;
        for (model, example) in all.into_iter().flatten() {
            jobs[model].sets.push((name.clone(), vec![example]));
        }
    }
    if let Some(file) = &args.dump {
        let lines = jobs.iter().zip(MODELS).flat_map(|(job, (model, _))| {
            let all = job.sets.iter().flat_map(|(set, all)| all.iter().map(move |it| (set, it)));
            all.map(move |(set, it)| {
                format!("{}\n", serde_json::json!([model, set, it.right, it.rows]))
            })
        });
        return Ok(fs::write(file, String::from_iter(lines))?);
    }
    let fit = |left_out| {
        let mut all: [Vec<f64>; MODELS.len()] = Default::default();
        for (weights, job) in all.iter_mut().zip(&jobs) {
            *weights = job.fit_without(left_out)?;
        }
        anyhow::Ok(all)
    };
    print_heading();
    for (name, issues) in &sets {
        let weights = fit(Some(name))?;
        let outcomes = args.issues.each(issues, |at, project| {
            measure(&fitting::with_weights(&project.index()?, &weights), &issues[at])
        })?;
        print_row(name, &outcomes);
    }
    jobs.iter().zip(fit(None)?).try_for_each(|(job, weights)| job.write(&weights, false))
}

/// An issue is also asked by its title alone. Some are asked with no history too, and some
/// projects are asked another's issue, so that a score means the same there.
fn examples(index: &CodeIndex, issues: &[Issue], at: usize) -> Result<Vec<(usize, Example)>> {
    let (issue, nothing) = (&issues[at], Changed::new());
    let changed = issue.changed().unwrap_or(&nothing);
    let bare = at.is_multiple_of(4).then(|| fitting::without_history(index));
    let mut all = Vec::new();
    for index in bare.iter().chain([index]) {
        all.extend(fitting::of_impact(index, changed, &issue.tests)?);
    }
    let mut ask = |index: &CodeIndex, text: &str, changed: &Changed, tests: &[String]| {
        let title = text.trim().lines().next().filter(|title| title.len() < text.trim().len());
        for text in title.into_iter().chain([text]) {
            all.extend(fitting::of_search(index, text, changed, tests)?);
        }
        anyhow::Ok(())
    };
    ask(index, &issue.text, changed, &issue.tests)?;
    let other = &issues[(at + issues.len() / 2) % issues.len()];
    if let Some(bare) = &bare {
        ask(bare, &issue.text, changed, &issue.tests)?;
    } else if at % 4 == 2 && other.repo != issue.repo {
        ask(index, &other.text, &nothing, &[])?;
    }
    Ok(all)
}
