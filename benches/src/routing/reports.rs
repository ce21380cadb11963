//! Routing a whole bug report by the source, beside one search of the same files.

use std::process::Command;

use anyhow::{Result, ensure};
use serde_json::Value;

use crate::measure::{Row, Setup, Target, process, race};

/// On the set `corefx` of the labelled data if it is there, and else on generated source.
pub fn compare(setup: &Setup) -> Result<Vec<Row>> {
    let root = setup.scratch.join("workspace");
    let (name, reports) = crate::code::workspace(&root)?;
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
