//! `orienteer repos`: who owns what.

mod git;
mod learn;
mod owner;
mod route;
mod scan;

use std::path::Path;

use anyhow::Result;
use orienteer::tools::{self, Route, Routed};
use ownership_router::{Error, Git, Options, Router};
use serde_json::{Value, json};

use crate::output::{Outcome, Output};
use crate::project::{self, Project};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Write the registry, to review, edit and commit
    Scan(scan::Args),
    /// Find the repo, team and files for a question or ticket
    Route(route::Args),
    /// Learn from past tickets or commits, for this machine only
    Learn(learn::Args),
    /// Name the repo and teams that own a path
    Owner(owner::Args),
    /// List what depends on a repo, endpoint, event, table, claim, file or name in the source
    Impact {
        /// Such as auth, "POST /login", order.created or users.id
        #[arg(required = true)]
        name: Vec<String>,
        /// Follow at most N links; 1 lists only the direct dependents
        #[arg(long, value_name = "N")]
        depth: Option<std::num::NonZeroUsize>,
    },
    /// Draw the repos and their contracts
    Graph {
        /// The diagram's language
        #[arg(long, value_enum, default_value_t = Format::Mermaid)]
        format: Format,
    },
    /// Look for dangling references, contested keywords, unregistered folders and drift
    Check,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub(crate) enum Format {
    Mermaid,
    Dot,
}

pub(crate) fn run(command: Command, project: &Project, out: &Output) -> Result<Outcome> {
    match command {
        Command::Scan(args) => scan::run(args, project, out),
        Command::Owner(args) => owner::run(args, project, out),
        Command::Route(args) => route::run(args, project, out),
        Command::Learn(args) => learn::run(args, project, out),
        Command::Impact { name, depth } => {
            impact(&name.join(" "), depth.map_or(usize::MAX, usize::from), project, out)
        }
        Command::Graph { format } => {
            let router = load(project, out)?;
            let graph = router.graph();
            let text = match format {
                Format::Mermaid => graph.to_mermaid(),
                Format::Dot => graph.to_dot(),
            };
            out.show_as(&graph, text, router.warnings())?;
            Ok(Outcome::Done)
        }
        Command::Check => {
            let mut report = load(project, out)?.check(project::now()?.timestamp())?;
            plaintext::Finding::word_all(&mut report.findings, crate::remedies::wording);
            out.show(&report, report.warnings())?;
            Ok(Outcome::done_if(report.is_healthy()))
        }
    }
}

/// The project's settings, with git's history, and with its tickets shared among its worktrees.
pub(crate) fn options(project: &Project) -> Options {
    let options =
        project.settings.router_options(Some(&project.disk)).share_tickets(project.disk.root());
    options.git(Git::new(std::process::Command::output))
}

fn load(project: &Project, out: &Output) -> Result<Router> {
    let options = options(project).read(out.with_progress(project::all_cores(), "Reading"));
    Ok(Router::load(project.disk.clone(), &options)?)
}

fn impact(name: &str, depth: usize, project: &Project, out: &Output) -> Result<Outcome> {
    let router = load(project, out)?;
    match router.impact(name) {
        Ok(impact) => {
            let impact = impact.within(depth);
            out.show(&impact, router.warnings())?;
            Ok(Outcome::done_if(!impact.is_empty()))
        }
        Err(Error::UnknownName { .. }) => impact_in_source(name, project, out),
        Err(error) => Err(error.into()),
    }
}

/// The `route` tool hands a name that no repo declares on to the source, as a path or a symbol.
fn impact_in_source(name: &str, project: &Project, out: &Output) -> Result<Outcome> {
    let mut route = Route::default();
    let path = project.relative(name.as_ref()).ok().filter(|_| Path::new(name).exists());
    route.impact = Some(path.unwrap_or_else(|| name.to_owned()));
    let (mut object, text, outcome) = match crate::code::toolbox(project, out)?.run(route) {
        Ok(Routed { affected: Some(found), .. }) => {
            (json!(found), found.to_string(), Outcome::Done)
        }
        Ok(Routed { references, .. }) => {
            (json!(references), references.iter().map(ToString::to_string).collect(), Outcome::Done)
        }
        Err(tools::Error::Repos(unknown @ Error::UnknownName { .. })) => {
            let message = crate::remedies::explain(&unknown.into());
            (json!({"message": message}), message, Outcome::Negative)
        }
        Err(error) => return Err(error.into()),
    };
    (object["subject"], object["affected"]) = (Value::Null, json!([]));
    out.show_as(&object, text.trim_end(), &[])?;
    Ok(outcome)
}
