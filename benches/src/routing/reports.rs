//! Routing a whole bug report by the source, beside one search of the same files.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::measure::{Row, Setup, Target, process, race};

const REPORTS: usize = 5;

/// On the set `corefx` of the labelled data if it is there, and else on generated source.
pub fn compare(setup: &Setup) -> Result<Vec<Row>> {
    let data = std::env::var_os("ORIENTEER_DATA").map(PathBuf::from);
    let sets = data.iter().flat_map(|data| [data.join("routing/corefx"), data.join("corefx")]);
    let root = setup.scratch.join("workspace");
    let (name, reports) = match sets.into_iter().find(|set| set.is_dir()) {
        Some(set) => ("corefx", real(&set, &root)?),
        None => ("4,000 generated files", generated(&root)?),
    };
    process(setup.orienteer(&root, &["repos", "scan"]))();
    let mut times = [0.0; 2];
    for report in &reports {
        let route = || setup.orienteer(&root, &["repos", "route", "--json", "--", report]);
        let routing: Value = serde_json::from_slice(&route().output()?.stdout)?;
        ensure!(routing["basis"] == "source", "the source was not searched");
        let mut search = Command::new("rg");
        search.args(["-c", "missing"]).arg(&root);
        let seconds = race([&mut process(route()), &mut process(search)]);
        times = [0, 1].map(|at| times[at] + seconds[at] / reports.len() as f64);
    }
    let work = format!("`repos route` of a bug report, whole process, cached, {name}");
    Ok(vec![Row::time(&work, "`rg -c WORD`", times, Target::AtMost(0.5))])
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

/// Each report quotes the start of one file.
fn generated(root: &Path) -> Result<Vec<String>> {
    crate::scan::generate(root, 40)?;
    let report = |repo| -> Result<String> {
        let code = fs::read_to_string(root.join(format!("service-{repo}/src/part0/module0.js")))?;
        Ok(format!("This fails\n{}", code.lines().take(30).collect::<Vec<_>>().join("\n")))
    };
    (0..REPORTS).map(report).collect()
}
