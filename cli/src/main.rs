//! The `orienteer` command: it parses arguments, calls the libraries and prints.

mod agent;
mod arguments;
mod batch;
mod cache;
mod code;
mod http;
#[cfg_attr(not(feature = "embeddings"), path = "no_model.rs")]
mod model;
mod notes;
mod output;
mod project;
mod remedies;
mod repos;
mod task;
mod user;
mod vault;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::error::ErrorKind;
use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use orienteer::tools::Settings;

use output::{Outcome, Output};
use project::Project;

/// Bearings for coding agents, from plain files.
#[derive(Parser)]
#[command(name = "orienteer", version, after_help = EXIT_CODES)]
struct Cli {
    /// The project [default: $ORIENTEER_ROOT, else the nearest folder upward with our files, .obsidian or .git]
    #[arg(long, global = true, value_name = "DIR", help_heading = "Global options")]
    root: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long, global = true, help_heading = "Global options")]
    json: bool,
    /// Neither read nor write the cache
    #[arg(long, global = true, help_heading = "Global options")]
    no_cache: bool,
    /// Rank by words alone, even if a model has been fetched
    #[arg(long, global = true, help_heading = "Global options")]
    no_model: bool,
    #[command(subcommand)]
    command: Command,
}

const EXIT_CODES: &str = "Any text may be -, which reads standard input.\n\
    Exit codes: 0 done; 1 nothing found, or a check found problems; 2 an error.";

// Deferred, so that a run builds the arguments of its own command alone.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Where is this in the source? Find functions, their uses and their tests
    #[command(subcommand)]
    Code(code::Command),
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
    Task(task::Args),
    /// Start here: the lines to change, their tests, rules, owner and history, and where work stood
    Brief(agent::BriefArgs),
    /// Set a project up for a team: write orienteer.toml and ignore rules
    Init,
    /// Run every check that applies, and say how to fix each finding
    Doctor,
    /// Build, show or clear the indexes that make questions quick
    #[command(subcommand)]
    Cache(cache::command::Command),
    /// Fetch a small local model, so that questions find pages that use other words
    #[command(subcommand)]
    Model(model::Command),
    /// Serve the tools to an MCP client on standard input and output
    Mcp(agent::mcp::Args),
    /// Answer one hook event of an agent client, from standard input
    Hook,
    /// Connect an agent client to this project, or list those that are here
    Setup(agent::setup::Args),
    /// Print a completion script
    Completions {
        /// The shell to complete for
        shell: clap_complete::Shell,
    },
}

fn main() -> ExitCode {
    let cli = match parse() {
        Ok(cli) => cli,
        // From a hook, exit code 2 would erase the user's prompt.
        Err(error) if error.use_stderr() && is_hook_call() => {
            _ = error.print();
            return ExitCode::from(1);
        }
        Err(error) => error.exit(),
    };
    project::choose_root(cli.root.as_deref());
    if !cli.no_cache {
        cache::grant();
    }
    // The model and its vectors are in the cache.
    if !cli.no_cache && !cli.no_model {
        model::allow();
    }
    let outcome = run(cli);
    cache::trim();
    match outcome {
        Ok(Outcome::Done) => ExitCode::SUCCESS,
        Ok(Outcome::Negative) => ExitCode::from(1),
        Err(error) => {
            output::error(&remedies::explain(&error));
            ExitCode::from(2)
        }
    }
}

fn parse() -> Result<Cli, clap::Error> {
    let (mut args, mut command) = (Vec::from_iter(std::env::args_os()), Cli::command());
    let shielded = arguments::shield_texts(Cli::command, &mut args);
    let mut matches = command.try_get_matches_from_mut(&args).or_else(|error| {
        if error.kind() != ErrorKind::UnknownArgument {
            return Err(error);
        }
        command = Cli::command();
        command.build();
        args = arguments::command_first(&command, &args).ok_or(error)?;
        command.try_get_matches_from_mut(&args)
    })?;
    if let Some((inner, given)) = arguments::innermost(&mut command, &matches) {
        let mut texts = arguments::holders(inner, given, &shielded)
            .map_err(|message| inner.error(ErrorKind::InvalidValue, message))?;
        let dashes = arguments::dashes(inner, given);
        let input = match dashes.len() {
            0 => None,
            1 => {
                let mut warnings = Vec::new();
                let text = project::read_input("-".as_ref(), &mut warnings)
                    .map_err(|error| inner.error(ErrorKind::Io, format!("{error:#}")))?;
                Output::new(false).warn(&warnings);
                Some(text)
            }
            _ => {
                let message = "only one text can be -, as standard input is read once";
                return Err(inner.error(ErrorKind::ArgumentConflict, message));
            }
        };
        texts.extend_from_slice(&dashes);
        for id in &texts {
            let input = input.as_ref().filter(|_| dashes.contains(id));
            arguments::read_as_meant(inner, id, input.map(|text| text.as_str()), &shielded);
        }
        if !texts.is_empty() {
            matches = command.try_get_matches_from_mut(&args)?;
        }
    }
    Cli::from_arg_matches_mut(&mut matches)
}

/// Whether the first word that names a command is `hook`, in arguments that cannot be parsed.
fn is_hook_call() -> bool {
    let mut args = std::env::args_os().skip(1);
    while let Some(arg) = args.next() {
        match arg.to_str() {
            // An empty variable in the settings leaves `--root hook`.
            Some("--root") if args.len() > 1 => _ = args.next(),
            Some(word) if Command::has_subcommand(word) => return word == "hook",
            _ => {}
        }
    }
    false
}

fn run(cli: Cli) -> anyhow::Result<Outcome> {
    let out = &Output::new(cli.json);
    let root = || project::find_root(cli.root.as_deref());
    let project = || {
        let project = Project::open(&root()?)?;
        out.warn(project.settings.warnings());
        anyhow::Ok(project)
    };
    // These do without what they cannot read, and so would not fail by themselves.
    let whole_project = || {
        let project = project()?;
        project.disk.refuse_if_off_limits()?;
        anyhow::Ok(project)
    };
    match cli.command {
        Command::Code(command) => code::run(command, &whole_project()?, out),
        Command::Notes(command) => notes::run(command, &project()?, out),
        Command::Repos(command) => {
            let project = whole_project()?;
            repos::run(command, &project, out).map_err(|error| project.naming_workspace(error))
        }
        Command::Vault(command) => vault::run(command, &whole_project()?, out),
        Command::Task(args) => task::run(args, &project()?, out),
        Command::Brief(args) => agent::brief(&args, &whole_project()?, out),
        Command::Init => {
            let Project { disk, .. } = project()?;
            out.written(disk.root(), &Settings::init(&disk)?, "The project is set up already.")
        }
        Command::Doctor => {
            project::open_disk(&root()?)?.refuse_if_off_limits()?;
            agent::doctor(&root()?, out)
        }
        Command::Model(command) => model::run(command, project, out),
        Command::Cache(command) => cache::command::run(command, &project()?, out),
        Command::Mcp(args) => agent::mcp::run(args, cli.root.as_deref()),
        Command::Hook => {
            agent::hook::run(cli.root.as_deref(), out);
            Ok(Outcome::Done)
        }
        Command::Setup(args) => agent::setup::run(&args, cli.root.as_deref(), &project()?, out),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "orienteer", &mut script);
            out.verbatim(String::from_utf8_lossy(&script))?;
            Ok(Outcome::Done)
        }
    }
}
