//! Project chores: `cargo xtask --help`.

mod eval;

use clap::Parser;

#[derive(Parser)]
#[command(name = "cargo xtask")]
enum Chore {
    /// Measure quality on labelled data
    #[command(subcommand)]
    Eval(eval::Eval),
}

fn main() -> anyhow::Result<()> {
    match Chore::parse() {
        Chore::Eval(eval) => eval.run(),
    }
}
