//! The `orienteer` command: it parses arguments, calls the libraries and prints.

mod notes;
mod output;
mod project;
mod repos;
mod settings;
mod task;
mod vault;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use output::{Outcome, Output};
use project::Project;

/// Bearings for coding agents, from plain files.
#[derive(Parser)]
#[command(name = "orienteer", version, after_help = EXIT_CODES)]
struct Cli {
    /// The project [default: $ORIENTEER_ROOT, else the nearest folder upward with our files or .git]
    #[arg(long, global = true, value_name = "DIR", help_heading = "Global options")]
    root: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long, global = true, help_heading = "Global options")]
    json: bool,
    #[command(subcommand)]
    command: Command,
}

const EXIT_CODES: &str =
    "Exit codes: 0 done; 1 nothing found, or a check found problems; 2 an error.";

#[derive(Subcommand)]
enum Command {
    /// What do we know about this? Find notes by tag, alias and hint
    #[command(subcommand)]
    Notes(notes::Command),
    /// Who owns this? Route questions to repos and teams
    #[command(subcommand)]
    Repos(repos::Command),

    /// Answer questions from the project's vault, in few tokens
    #[command(subcommand)]
    Vault(vault::Command),
    /// Track the current task, its steps, blockers and notes
    #[command(subcommand)]
    Task(task::Command),
    /// Print a completion script
    Completions {
        /// The shell to complete for
        shell: clap_complete::Shell,
    },
}

fn main() -> ExitCode {
    match run(Cli::parse()) {
        Ok(Outcome::Done) => ExitCode::SUCCESS,
        Ok(Outcome::Negative) => ExitCode::from(1),
        Err(error) => {
            output::error(&error);
            ExitCode::from(2)
        }
    }
}

fn run(cli: Cli) -> anyhow::Result<Outcome> {
    let out = &Output::new(cli.json);
    let project = || Project::find(cli.root.as_deref());
    match cli.command {
        Command::Notes(command) => notes::run(command, &project()?, out),
        Command::Repos(command) => repos::run(command, &project()?, out),

        Command::Vault(command) => vault::run(command, &project()?, out),
        Command::Task(command) => task::run(command, &project()?, out),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "orienteer", &mut script);
            out.text(String::from_utf8_lossy(&script))?;
            Ok(Outcome::Done)
        }
    }
}
