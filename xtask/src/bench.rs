//! Runs the comparisons with peers and lays out their results.

use std::path::PathBuf;

use anyhow::Result;
use orienteer_benches::measure::{Row, Target, Unit};

use crate::{chart, shell};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Run only the comparisons whose names start so: code, notes, routing, vault, task, python
    only: Vec<String>,
    /// A folder of labelled data, whose qa/aws, xquad-ru and xquad-zh are then the vaults [default: generated pages]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Also draw the ratios as an SVG file
    #[arg(long, value_name = "FILE")]
    chart: Option<PathBuf>,
}

pub(crate) fn run(args: &Args) -> Result<()> {
    shell::run(&mut shell::cargo("build --release --package orienteer-cli"))?;
    let mut peers =
        shell::cargo("run --release --package orienteer-benches --features peers --bin peers --");
    peers
        .arg(
            shell::target_dir()
                .join("release")
                .join(format!("orienteer{}", std::env::consts::EXE_SUFFIX)),
        )
        .args(&args.only);
    if let Some(data) = &args.data {
        peers.env("ORIENTEER_DATA", data.canonicalize()?);
    }
    let rows: Vec<Row> =
        shell::output(&mut peers)?.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;

    let (growth, comparisons): (Vec<_>, Vec<_>) = rows.into_iter().partition(Row::is_growth);
    print_comparisons(&comparisons);
    print_growth(&growth);
    if let Some(file) = &args.chart {
        std::fs::write(file, chart::draw(&comparisons, ratio))?;
    }
    Ok(())
}

fn print_comparisons(rows: &[Row]) {
    println!("| Work | Beside | Ours | Theirs | Ratio | Target | Met |");
    println!("|---|---|--:|--:|--:|---|---|");
    for row in rows {
        let [ours, theirs] = [row.ours, row.theirs].map(|cost| amount(cost, row.unit));
        let peer = if row.is_part() { "" } else { &row.peer };
        let (work, ratio, target, met) = (&row.work, ratio(row), target(row), met([row]));
        println!("| {work} | {peer} | {ours} | {theirs} | {ratio} | {target} | {met} |");
    }
}

/// Each command has a row of time and then one of memory.
fn print_growth(rows: &[Row]) {
    println!("\n| Command | Time | Growth | Peak memory | Growth | Met |");
    println!("|---|--:|--:|--:|--:|---|");
    for pair @ [time, _] in rows.as_chunks().0 {
        let costs = pair.each_ref().map(|row| [amount(row.ours, row.unit), ratio(row)].join(" | "));
        println!("| {} | {} | {} |", time.work, costs.join(" | "), met(pair));
    }
}

fn met<'a>(rows: impl IntoIterator<Item = &'a Row>) -> &'static str {
    if rows.into_iter().all(|row| row.headroom() >= 1.0) { "yes" } else { "**no**" }
}

fn ratio(row: &Row) -> String {
    let way = if matches!(row.target, Target::TimesFaster(_)) { " faster" } else { "" };
    format!("{}×{way}", rounded(row.ratio()))
}

fn target(row: &Row) -> String {
    match row.target {
        Target::TimesFaster(bound) => format!("≥ {bound}×"),
        Target::AtMost(bound) => format!("≤ {bound}×"),
    }
}

fn amount(cost: f64, unit: Unit) -> String {
    let (scale, name) = match unit {
        Unit::Bytes => (1e6, "MB"),
        Unit::Seconds if cost < 1e-3 => (1e-6, "µs"),
        Unit::Seconds if cost < 1.0 => (1e-3, "ms"),
        Unit::Seconds => (1.0, "s"),
    };
    format!("{} {name}", rounded(cost / scale))
}

fn rounded(value: f64) -> String {
    let decimals = usize::from(value < 10.0) + usize::from(value < 1.0);
    format!("{value:.decimals$}")
}
