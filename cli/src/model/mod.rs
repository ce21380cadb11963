//! `orienteer model`, and handing the fetched model to the commands that use it.

mod hub;
mod install;

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::{Result, anyhow, bail};
use embeddings::{Embeddings, Extent, Model};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use orienteer::tools::Toolbox;
use plaintext::Remedy;
use serde_json::json;
use vault_qa::{Options, Vault};

use crate::output::{Outcome, Output};
use crate::project::{self, Project};
use install::Installed;

static IS_ALLOWED: AtomicBool = AtomicBool::new(false);

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Download a sentence model, check it, and use it from now on
    Fetch {
        /// An ONNX model on Hugging Face, or a local folder
        #[arg(default_value = hub::DEFAULT_MODEL)]
        name: String,
    },
    /// Show which model is in use, and how much of this project has vectors
    Status,
    /// Delete the model; questions are then ranked by words alone
    Remove,
}

pub(crate) fn run(
    command: Command,
    project: impl Fn() -> Result<Project>,
    out: &Output,
) -> Result<Outcome> {
    match command {
        Command::Fetch { name } => {
            let Installed { name, folder } = install::fetch(&name)?;
            let object = json!({ "model": name, "folder": folder.to_string_lossy() });
            let text = format!(
                "{name} is ready, in {}\nRun `orienteer cache build` in a project to embed its pages.",
                folder.display()
            );
            out.show_as(&object, text, &[])?;
            Ok(Outcome::Done)
        }
        Command::Status => status(&project()?, out),
        Command::Remove => {
            let name = install::remove()?;
            let text =
                name.as_ref().map_or("There is no model.".into(), |it| format!("Removed {it}"));
            out.show_as(&json!({ "removed": name }), text, &[])?;
            Ok(Outcome::Done)
        }
    }
}

/// Lets this run use the fetched model.
pub(crate) fn allow() {
    IS_ALLOWED.store(true, Relaxed);
}

pub(crate) fn for_vault(options: Options, project: &Project) -> Options {
    let model = usable(project).and_then(or_warn);
    model
        .into_iter()
        .fold(options, |options, model| options.retriever(Arc::new(of(project, model))))
}

pub(crate) fn for_toolbox(toolbox: Toolbox) -> Toolbox {
    allowed().and_then(or_warn).into_iter().fold(toolbox, Toolbox::model)
}

/// Embeds every passage of the project, if there is a model to do it.
pub(crate) fn embed_all(project: &Project) -> Result<()> {
    let (Some(model), Some(vault)) = (usable(project), vault(project)?) else { return Ok(()) };
    let embeddings = of(project, model.map_err(explained)?);
    let bar = bar("Embedding", "{msg} {wide_bar} {pos}/{len} passages, {eta} left");
    let mut reported = std::time::Duration::ZERO;
    let status = embeddings.update(vault.corpus(), Extent::All, |progress| {
        bar.set_length(progress.total as u64);
        bar.set_position(progress.done as u64);
        // Without a terminal there is no bar, and a long silence looks like a hang.
        let is_due =
            (bar.elapsed() - reported).as_secs() >= if reported.is_zero() { 3 } else { 30 };
        if bar.is_hidden() && is_due && progress.done > 0 {
            reported = bar.elapsed();
            let left = indicatif::HumanDuration(bar.eta());
            crate::output::note(&format_args!(
                "embedded {} of {} passages, about {left} left",
                progress.done, progress.total
            ));
        }
        ControlFlow::Continue(())
    });
    match status.map_err(explained)?.warnings.first() {
        Some(unwritable) => bail!("{unwritable}"),
        None => Ok(()),
    }
}

fn status(project: &Project, out: &Output) -> Result<Outcome> {
    let Some(Installed { name, folder }) = Installed::find() else {
        let text = "There is no model. `orienteer model fetch` downloads one.";
        out.show_as(&json!({ "model": null }), text, &[])?;
        return Ok(Outcome::Negative);
    };
    let model = Model::open(&folder).map_err(explained)?;
    model.embed_query("Does it run?").map_err(explained)?;
    let status = vault(project)?.map(|vault| of(project, model).status(vault.corpus()));
    let (status, is_used) = (status.unwrap_or_default(), usable(project).is_some());
    let text = format!(
        "Model: {name}{}\nFolder: {}\nOf {} pages, {} have a vector for their opening and {} for every passage",
        if is_used { "" } else { " (turned off here)" },
        folder.display(),
        status.pages,
        status.openings,
        status.complete,
    );
    let object = json!({
        "model": name,
        "folder": folder.to_string_lossy(),
        "used": is_used,
        "pages": status.pages,
        "openings": status.openings,
        "complete": status.complete,
    });
    out.show_as(&object, text, &[])?;
    Ok(Outcome::Done)
}

fn allowed() -> Option<embeddings::Result<Model>> {
    let installed = IS_ALLOWED.load(Relaxed).then(Installed::find)?;
    installed.map(|installed| Model::open(installed.folder))
}

fn usable(project: &Project) -> Option<embeddings::Result<Model>> {
    (project.settings.model != Some(false)).then(allowed)?
}

fn or_warn(model: embeddings::Result<Model>) -> Option<Model> {
    model.map_err(|error| Output::new(false).warn(&[error.to_warning()])).ok()
}

fn of(project: &Project, model: Model) -> Embeddings {
    Embeddings::new(model, &project.disk, &project::all_cores())
}

/// The pages alone, unread.
fn vault(project: &Project) -> Result<Option<Vault>> {
    match Vault::load(project.disk.clone(), &project.settings.vault_options().preload(false)) {
        Err(vault_qa::Error::NoVault) => Ok(None),
        vault => Ok(Some(vault?)),
    }
}

fn explained(error: embeddings::Error) -> anyhow::Error {
    anyhow!(Remedy::explain(&error, error.remedy(), crate::remedies::wording))
}

/// A bar on stderr, which is hidden unless that is a terminal.
fn bar(label: &str, template: &str) -> ProgressBar {
    let style =
        ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::no_length().with_style(style).with_message(label.to_owned());
    bar.with_finish(ProgressFinish::AndClear)
}
