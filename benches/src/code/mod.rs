//! Source and bug reports for code search.

#[cfg(feature = "peers")]
pub mod compare;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

const REPORTS: usize = 5;

/// Writes source to `root`: the set `corefx` of the labelled data if it is there, and else generated
/// files. Gives its name and some reports on it.
pub fn workspace(root: &Path) -> Result<(&'static str, Vec<String>)> {
    let data = std::env::var_os("ORIENTEER_DATA").map(PathBuf::from);
    let mut sets = data.iter().flat_map(|data| [data.join("routing/corefx"), data.join("corefx")]);
    Ok(match sets.find(|set| set.is_dir()) {
        Some(set) => ("corefx", real(&set, root)?),
        None => ("4,000 generated files", generated(root, 40)?),
    })
}

/// Copies the set's workspace to `root`, and gives its first reports.
fn real(set: &Path, root: &Path) -> Result<Vec<String>> {
    let copied = Command::new("cp").arg("-R").arg(set.join("workspace")).arg(root).status()?;
    ensure!(copied.success(), "cannot copy {}", set.display());
    let text = |line: &str| -> Result<String> {
        let ticket: Value = serde_json::from_str(line)?;
        Ok(ticket["text"].as_str().context("a ticket has no text")?.to_owned())
    };
    fs::read_to_string(set.join("tickets.jsonl"))?.lines().take(REPORTS).map(text).collect()
}

/// Writes 100 files for each repo. Each report quotes the start of one file.
pub fn generated(root: &Path, repos: usize) -> Result<Vec<String>> {
    crate::scan::generate(root, repos)?;
    let report = |repo| -> Result<String> {
        let code = fs::read_to_string(root.join(format!("service-{repo}/src/part0/module0.js")))?;
        Ok(format!("This fails\n{}", code.lines().take(30).collect::<Vec<_>>().join("\n")))
    };
    (0..REPORTS.min(repos)).map(report).collect()
}
