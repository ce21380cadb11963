//! `orienteer setup`: our server, hooks and instructions in a client's project settings.

mod before;
mod check;
mod config_file;
mod entries;
mod instructions;
mod jsonc;
mod plan;
mod toml;

use std::path::Path;

use anyhow::{Result, bail, ensure};
use clap::builder::{PossibleValue, PossibleValuesParser};
use plaintext::{Changes, Disk, Store, Warning};
use serde_json::json;

pub(super) use self::check::check;
use super::clients::{self, Client};
use crate::output::{self, Outcome, Output};
use crate::project::Project;
use crate::user;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The client [default: list those that are here]
    #[arg(value_parser = names())]
    client: Option<String>,
    /// For claude: keep the hooks and instructions to yourself, in files that git ignores
    #[arg(long, requires = "client")]
    local: bool,
    /// Name the files that would change, and write nothing
    #[arg(long, requires = "client")]
    dry_run: bool,
    /// Take the server, the hooks and the instructions out again
    #[arg(long, requires = "client")]
    remove: bool,
}

fn names() -> PossibleValuesParser {
    clients::ALL.iter().map(|client| PossibleValue::new(client.id).help(client.name)).into()
}

/// `named` is the root that `--root` gave.
pub(crate) fn run(
    args: &Args,
    named: Option<&Path>,
    project: &Project,
    out: &Output,
) -> Result<Outcome> {
    let disk = &project.disk;
    let Some(id) = &args.client else { return check::list(disk, out) };
    let is_wanted = |client: &&Client| client.id == id && client.personal.is_empty() != args.local;
    let Some(client) = clients::all_forms().find(is_wanted) else {
        bail!("--local is for claude; other clients have no personal settings in a project");
    };
    ensure!(
        named.is_some() || !holds_users_settings(disk.root()),
        "{} holds your own settings for every project; run this in a project, or name the folder with --root",
        disk.root().display()
    );
    let plan = || match args.remove {
        true => plan::removal(disk, client),
        false => plan::addition(disk, client),
    };
    let with_record = |changes: Changes| {
        let mut all = changes.clone();
        all.extend(match args.remove {
            true => before::forget(disk, &changes),
            false => before::note(disk, &changes),
        });
        (changes, all)
    };
    let changes = match args.dry_run {
        true => plan()?,
        false => disk.update(|| plan().map(with_record))?.0,
    };
    if !args.dry_run {
        remove_emptied_folders(disk, &changes);
    }
    report(disk, &changes, args, client, out)
}

/// Whether the settings of some client in `root` run our hook.
pub(super) fn has_hook(root: &Path) -> bool {
    Disk::open(root)
        .is_ok_and(|disk| clients::all_forms().any(|client| plan::has_hook(&disk, client)))
}

/// In the home folder, or a client's folder there, a project's file is a global one.
fn holds_users_settings(root: &Path) -> bool {
    let Some(home) = user::home() else { return false };
    let folders = clients::ALL.iter().map(|client| client.folder).chain(["", ".config/opencode"]);
    let moved = ["CLAUDE_CONFIG_DIR", "CODEX_HOME"].into_iter().filter_map(user::env_path);
    let mut folders = folders.map(|folder| home.join(folder)).chain(moved);
    folders.any(|folder| folder.canonicalize().is_ok_and(|folder| folder == root))
}

fn remove_emptied_folders(disk: &Disk, changes: &Changes) {
    for change in changes.iter().filter(|change| change.bytes().is_none()) {
        let folders = Path::new(change.path()).ancestors().skip(1);
        let folders = folders.filter(|folder| !folder.as_os_str().is_empty());
        // This fails for a folder that still holds something.
        folders.for_each(|folder| _ = std::fs::remove_dir(disk.root().join(folder)));
    }
}

fn report(
    disk: &Disk,
    changes: &Changes,
    args: &Args,
    client: &Client,
    out: &Output,
) -> Result<Outcome> {
    let root = disk.root();
    let (mut object, mut lines) = (json!({"written": []}), Vec::new());
    let words = match args.dry_run {
        true => [("would_write", "Would write"), ("would_remove", "Would remove")],
        false => [("written", "Wrote"), ("removed", "Removed")],
    };
    for ((key, verb), is_removal) in words.into_iter().zip([false, true]) {
        let changed = changes.iter().filter(|change| change.bytes().is_none() == is_removal);
        let paths = Vec::from_iter(changed.map(|change| change.path()));
        lines.extend(paths.iter().map(|path| format!("{verb} {}", output::place(root, path))));
        if args.remove || !is_removal {
            object[key] = paths.into();
        }
    }
    match (changes.is_empty(), args.remove) {
        (true, true) => lines.push(format!("{} has nothing of ours here.", client.name)),
        (true, false) => lines.push(format!("{} is set up already.", client.name)),
        (false, false) if !args.dry_run => lines.extend(client.next_step.map(str::to_owned)),
        (false, _) => {}
    }
    let file = plan::instruction_file(disk, client);
    let skipped = (!args.remove && instructions::is_outside(disk, &file)).then(|| {
        Warning::new("no-instructions", &file, "leads out of the project, so no lines were added")
    });
    out.show_as(&object, lines.join("\n"), skipped.as_slice())?;
    Ok(Outcome::Done)
}
