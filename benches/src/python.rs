//! A tool call from Python, beside the same call from Rust.

use std::hint::black_box;
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use orienteer::tools::Toolbox;
use serde_json::json;

use crate::measure::{Row, Setup, Target, geometric_mean, race};

/// Calls in one turn. They share one trip through the pipe, which counts against Python.
const CALLS: usize = 50;

/// On the sample project, where a call is cheapest and the binding's share is largest. Python reads
/// both the text and the data of each reply.
pub fn compare(setup: &Setup) -> Result<Vec<Row>> {
    let repository = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let (package, sample) = (repository.join("python"), repository.join("examples/pottery"));
    let mut python = Command::new(install(&package, &setup.scratch)?)
        .arg(package.join("scripts/bench_calls.py"))
        .arg(&sample)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let mut input = python.stdin.take().context("no input")?;
    let mut output = BufReader::new(python.stdout.take().context("no output")?).lines();
    let toolbox = Toolbox::open(&sample)?.read_only(true);

    let (peer, target) = ("the same call from Rust", Target::AtMost(1.2));
    let mut rows = Vec::new();
    for (tool, arguments) in [
        ("brief", json!({"text": "retry failed payment webhooks"})),
        ("find_notes", json!({"query": "billing AND retry"})),
        ("route", json!({"question": "who handles POST /login?"})),
        ("ask_vault", json!({"question": "How many times is a failed webhook retried?"})),
        ("read_task", json!({})),
    ] {
        let request = format!("{}\n", json!([tool, arguments, CALLS]));
        let mut from_python = || -> Result<String> {
            input.write_all(request.as_bytes())?;
            Ok(serde_json::from_str(&output.next().context("Python ended")??)?)
        };
        let from_rust = || toolbox.call(tool, arguments.clone());
        let seconds = race([&mut || drop(from_python().expect("Python answers")), &mut || {
            (0..CALLS).for_each(|_| drop(black_box(from_rust())));
        }]);
        let reply = from_rust();
        ensure!(!reply.is_error && from_python()? == reply.text, "{tool} differs or failed");
        let seconds = seconds.map(|turn| turn / CALLS as f64);
        rows.push(Row::time(&format!("… `{tool}`"), peer, seconds, target));
    }
    drop(input);
    ensure!(python.wait()?.success(), "Python failed");

    let mean = |cost: fn(&Row) -> f64| geometric_mean(&Vec::from_iter(rows.iter().map(cost)));
    let seconds = [mean(|row| row.ours), mean(|row| row.theirs)];
    let work = "A tool call from Python, on the sample project (geometric mean)";
    rows.insert(0, Row::time(work, peer, seconds, target));
    Ok(rows)
}

/// The interpreter of a new environment that has the package, built with this program's profile.
fn install(package: &Path, folder: &Path) -> Result<PathBuf> {
    let (system, own) =
        if cfg!(windows) { ("python", "Scripts/python") } else { ("python3", "bin/python") };
    let made = Command::new(system).args(["-m", "venv"]).arg(folder).status();
    ensure!(made.context("cannot start Python")?.success(), "cannot make a virtual environment");
    let profile = if cfg!(debug_assertions) { "dev" } else { "release" };
    let installed = Command::new(folder.join(own))
        .args(["-m", "pip", "install", "--quiet"])
        .arg(package)
        .env("MATURIN_PEP517_ARGS", format!("--profile {profile}"))
        .stdout(std::io::stderr())
        .status()?;
    ensure!(installed.success(), "cannot install the Python package");
    Ok(folder.join(own))
}
