//! Runs the comparisons with peers and prints one row of JSON each. `cargo xtask bench` drives it.

use std::path::PathBuf;

use anyhow::{Context, Result};
use orienteer_benches::measure::{Row, Setup};

type Comparison = fn(&Setup) -> Result<Vec<Row>>;

const COMPARISONS: &[(&str, Comparison)] = &[
    // First, while the heap is fresh.
    ("notes-memory", orienteer_benches::notes::compare::memory),
    ("notes-queries", orienteer_benches::notes::queries::compare),
    ("notes-prepared", orienteer_benches::notes::queries::prepared),
    ("notes-million", orienteer_benches::notes::queries::million),
    ("notes-commands", orienteer_benches::notes::compare::commands),
    ("notes-hook", orienteer_benches::notes::hook::compare),
    ("code-search", orienteer_benches::code::compare::searches),
    ("code-first", orienteer_benches::code::compare::first_call),
    ("code-growth", orienteer_benches::code::compare::growths),
    ("routing", orienteer_benches::routing::peers::compare),
    ("routing-reports", orienteer_benches::routing::reports::compare),
    ("routing-growth", orienteer_benches::routing::peers::growth),
    ("scan", orienteer_benches::scan::compare),
    ("vault-uncached", orienteer_benches::vault::compare),
    ("vault-cached", orienteer_benches::vault::cached::compare),
    ("vault-model", orienteer_benches::vault::model::compare),
    ("vault-server", orienteer_benches::vault::server::compare),
    ("task", orienteer_benches::task::compare),
    ("python", orienteer_benches::python::compare),
];

fn main() -> Result<()> {
    let mut args = std::env::args().skip(1);
    let binary =
        PathBuf::from(args.next().context("usage: peers BINARY [NAME...]")?).canonicalize()?;
    let names: Vec<String> = args.collect();
    for (name, compare) in COMPARISONS {
        if names.is_empty() || names.iter().any(|wanted| name.starts_with(wanted)) {
            eprintln!("measuring {name}");
            let scratch = tempfile::tempdir()?;
            for row in compare(&Setup::new(binary.clone(), scratch.path())?)? {
                println!("{}", serde_json::to_string(&row)?);
            }
        }
    }
    Ok(())
}
