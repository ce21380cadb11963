//! Code search and impact on real issues.

use anyhow::Result;
use code_search::{Change, CodeIndex, Related};

use super::percent;
use crate::issues::{Args, Issue};

/// The lines that are read of the places, in order.
const LINES: usize = 200;
/// A first file with this score is one that the search is sure of.
const SURE: f64 = 0.7;

const MEASURES: [&str; 10] = [
    "First",
    "In five",
    "In 200 lines",
    "Test in three",
    "Sure",
    "Right when sure",
    "With a commit",
    "It changed a right file",
    "Impact: test in three",
    "Impact: companion in five",
];

/// Each measure, where it applies to the issue.
pub(crate) type Outcome = [Option<bool>; MEASURES.len()];

pub(super) fn run(args: &Args) -> Result<()> {
    print_heading();
    for (name, issues) in args.sets()? {
        print_row(
            &name,
            &args.each(&issues, |at, project| measure(&project.index()?, &issues[at]))?,
        );
    }
    Ok(())
}

pub(crate) fn print_heading() {
    println!(
        "| Set | Issues | {} |\n|---|{}",
        MEASURES.join(" | "),
        "--:|".repeat(MEASURES.len() + 1)
    );
}

pub(crate) fn print_row(name: &str, outcomes: &[Outcome]) {
    let cell = |measure: usize| {
        let all = Vec::from_iter(outcomes.iter().filter_map(|outcome| outcome[measure]));
        let share = percent(all.iter().filter(|is_met| **is_met).count(), all.len());
        if all.is_empty() { "–".to_owned() } else { format!("{share:.0}") }
    };
    println!(
        "| {name} | {} | {} |",
        outcomes.len(),
        Vec::from_iter((0..MEASURES.len()).map(cell)).join(" | ")
    );
}

pub(crate) fn measure(index: &CodeIndex, issue: &Issue) -> Result<Outcome> {
    let found = index.search(&issue.text)?;
    let among = |count| found.files.iter().take(count).any(|file| issue.is_right(&file.path));
    let mut left = LINES;
    let in_lines = found.places.iter().any(|place| {
        let [first, last] = place.lines;
        let read = left.min(last + 1 - first);
        left -= read;
        read > 0 && issue.has_line(&place.path, [first, first + read - 1])
    });
    let has_test =
        |tests: &[Related]| tests.iter().take(3).any(|test| issue.tests.contains(&test.path));
    let is_sure = found.files.first().is_some_and(|first| first.score >= SURE);
    let changed = issue.changed().into_iter().flat_map(|changed| changed.keys());
    let changed = Vec::from_iter(changed.filter(|path| index.paths().contains(path)).cloned());
    let impact = |paths: &[String]| index.impact(&Change::Paths(paths.to_vec()), 5);
    let covering =
        (!issue.tests.is_empty() && !changed.is_empty()).then(|| impact(&changed)).transpose()?;
    let companions = (changed.len() > 1).then(|| impact(&changed[..1])).transpose()?;
    let commit =
        found.commits.first().map(|commit| code_search::fitting::files_of(index, &commit.id));
    Ok([
        Some(among(1)),
        Some(among(5)),
        issue.changed().map(|_| in_lines),
        (!issue.tests.is_empty()).then(|| has_test(&found.tests)),
        Some(is_sure),
        is_sure.then(|| among(1)),
        Some(commit.is_some()),
        commit.map(|files| files.iter().any(|file| issue.is_right(file))),
        covering.map(|impact| has_test(&impact.tests)),
        companions.map(|impact| impact.companions.iter().any(|file| issue.is_right(&file.path))),
    ])
}
