//! What joins the four engines: the brief, the doctor, and the ways in for an agent.

mod clients;
pub(crate) mod hook;
pub(crate) mod mcp;
pub(crate) mod setup;
mod worktree;

use std::path::Path;

use anyhow::Result;
use orienteer::tools::{Brief, Git, Toolbox};

use crate::output::{Outcome, Output};
use crate::project::{self, Project};
use crate::user;

#[derive(clap::Args)]
pub(crate) struct BriefArgs {
    /// The token cap [default: 2000]
    #[arg(long, value_name = "N")]
    tokens: Option<usize>,
    /// The work to do [default: the current task]
    text: Vec<String>,
}

pub(crate) fn brief(args: &BriefArgs, project: &Project, out: &Output) -> Result<Outcome> {
    let toolbox = toolbox_on(&project.disk.for_one_answer())?;
    let toolbox = args.tokens.into_iter().fold(toolbox, Toolbox::tokens);
    let toolbox = toolbox.read(out.with_progress(project::all_cores(), "Indexing"));
    let briefing = toolbox.run(Brief::new(args.text.join(" ")))?;
    out.show(&briefing, &[])?;
    Ok(Outcome::done_if(!briefing.sections.is_empty()))
}

pub(crate) fn doctor(root: &Path, out: &Output) -> Result<Outcome> {
    let read = out.with_progress(project::all_cores(), "Checking");
    let mut checkup = toolbox(root)?.read(read).check();
    if let Some(findings) = setup::check(&project::open_disk(root)?) {
        checkup.add("clients", findings);
    }
    out.show(&checkup, &[])?;
    Ok(Outcome::done_if(checkup.is_healthy()))
}

/// The tools of the project at `root`, with the user's folders, clock and model.
pub(crate) fn toolbox(root: &Path) -> Result<Toolbox> {
    toolbox_on(&project::open_disk(root)?)
}

fn toolbox_on(disk: &plaintext::Disk) -> Result<Toolbox> {
    toolbox_without_model(disk).map(crate::model::for_toolbox)
}

pub(crate) fn toolbox_without_model(disk: &plaintext::Disk) -> Result<Toolbox> {
    let mut toolbox = Toolbox::on(disk.clone())
        .git(Git::new(std::process::Command::output))
        .share_tickets()
        .read(project::all_cores())
        .wording(crate::remedies::wording);
    toolbox = toolbox.share_tasks(crate::task::repository);
    toolbox = crate::task::default_task().into_iter().fold(toolbox, Toolbox::task);
    toolbox =
        crate::task::aid_feedback_folder().into_iter().fold(toolbox, Toolbox::feedback_folder);
    if let Some(now) = project::fixed_time()? {
        toolbox = toolbox.clock(move || now.clone());
    }
    Ok(user::home().into_iter().fold(toolbox, Toolbox::user_folders))
}
