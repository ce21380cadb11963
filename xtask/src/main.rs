//! Project chores: `cargo xtask --help`.

mod bench;
mod chart;
mod data;
mod eval;
mod features;
mod fit;
mod issues;
mod release;
mod shell;

use clap::Parser;

#[derive(Parser)]
#[command(name = "cargo xtask")]
enum Chore {
    /// Measure quality on labelled data
    #[command(subcommand)]
    Eval(eval::Eval),
    /// Fit a ranker's weights to labelled data
    #[command(subcommand)]
    Fit(fit::Fit),
    /// Compare speed with tantivy, SQLite and grep
    Bench(bench::Args),
    /// Build and verify every publishable crate and wheel, then use them from outside the checkout
    Package,
    /// Build only the two wheels, then use them from outside the checkout
    Wheels {
        /// Flags for `maturin build`, such as --release
        #[arg(allow_hyphen_values = true)]
        flags: Vec<String>,
    },
    /// Print a set of issues that is made of projects' commit messages
    CommitSet(issues::commits::Args),
    /// Check that each feature builds alone and that the libraries stay light
    Features,
    /// Run every check that CI runs
    Ci,
}

fn main() -> anyhow::Result<()> {
    match Chore::parse() {
        Chore::Eval(eval) => eval.run(),
        Chore::Fit(fit) => fit.run(),
        Chore::Bench(args) => bench::run(&args),
        Chore::Package => release::package(),
        Chore::Wheels { flags } => release::wheels(&flags),
        Chore::CommitSet(args) => issues::commits::print(&args),
        Chore::Features => features::check(),
        Chore::Ci => shell::run(shell::command("bash").arg(".ci/run")),
    }
}

#[test]
fn every_chore_in_the_manual_exists() {
    let folders = ["", "docs", "docs/measurements"].map(|folder| shell::root().join(folder));
    let files = folders
        .iter()
        .flat_map(|folder| folder.read_dir().unwrap())
        .map(|entry| entry.unwrap().path());
    let pages = files.filter(|path| path.extension().is_some_and(|extension| extension == "md"));
    let text: String = pages.map(|page| std::fs::read_to_string(page).unwrap()).collect();
    let chores: Vec<_> = text
        .split("cargo xtask ")
        .skip(1)
        .filter_map(|rest| rest.split(['`', '\n', '#']).next())
        .collect();
    assert!(!chores.is_empty());
    for chore in chores {
        let parsed = Chore::try_parse_from(["xtask"].into_iter().chain(chore.split_whitespace()));
        assert!(parsed.is_ok(), "cargo xtask {chore}");
    }
}
