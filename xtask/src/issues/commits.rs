//! Making a set from projects' own histories: a commit's message stands for an issue.

use std::path::PathBuf;

use anyhow::Result;
use code_search::fitting::{Changed, changed_by};
use plaintext::kinds::{Language, Role};

use super::{Files, Issue, mirror};
use crate::shell;

/// Commits from each project, and how many that qualify are passed over between two of them.
const EACH: usize = 30;
const STRIDE: usize = 3;
const MOST_FILES: usize = 4;
const LEAST_WORDS: usize = 5;

#[derive(clap::Args)]
#[group(skip)]
pub(crate) struct Args {
    /// The folder of git directories, each at OWNER+NAME/repo
    mirrors: PathBuf,
    /// Projects, as OWNER/NAME
    #[arg(required = true)]
    repos: Vec<String>,
}

pub(crate) fn print(args: &Args) -> Result<()> {
    for repo in &args.repos {
        let git = |words: &[&str]| {
            let output = shell::command("git")
                .arg("-C")
                .arg(mirror(&args.mirrors, repo))
                .args(words)
                .output()?;
            anyhow::Ok(String::from_utf8_lossy(&output.stdout).into_owned())
        };
        let log = git(&["log", "--no-merges", "-n1500", "--format=%x00%H %P%n%B"])?;
        let mut issues = Vec::new();
        for (ids, text) in log.split('\0').filter_map(|commit| commit.split_once('\n')) {
            let words = text.lines().next().unwrap_or_default().split_whitespace().count();
            let Some((id, parent)) = ids.split_once(' ').filter(|_| words >= LEAST_WORDS) else {
                continue;
            };
            let patch =
                git(&["diff-tree", "-p", "-U0", "--no-renames", "--diff-filter=M", parent, id])?;
            let (tests, mut changed): (Changed, Changed) =
                changed_by(&patch).into_iter().partition(|(path, _)| Role::of(path) == Role::Test);
            changed
                .retain(|path, _| Language::of(path).is_some() && Role::of(path) == Role::Product);
            if (1..=MOST_FILES).contains(&changed.len()) {
                let (repo, commit, text) =
                    (repo.clone(), parent.to_owned(), text.trim().to_owned());
                let tests = tests.into_keys().collect();
                issues.push(Issue { repo, commit, text, files: Files::Changed(changed), tests });
            }
            if issues.len() == EACH * STRIDE {
                break;
            }
        }
        for issue in issues.iter().rev().step_by(STRIDE) {
            println!("{}", serde_json::to_string(issue)?);
        }
    }
    Ok(())
}
