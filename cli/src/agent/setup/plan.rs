//! The changes that connect a client to a project, or undo that.

use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use plaintext::{Changes, Disk, Limits, Source, Text, json, path};
use serde_json::Value;

use super::config_file::ConfigFile;
use super::{entries, instructions};
use crate::agent::clients::{self, Choice, Client, Hooks};

pub(super) fn addition(disk: &Disk, client: &Client) -> Result<Changes> {
    let mut changes = edit_settings(
        disk,
        client,
        |settings| entries::add_server(settings, client),
        |settings, hooks| {
            let other = hooks.also_read.map_or(Value::Null, |file| settings_in(disk, file));
            entries::add_hooks(settings, hooks, &other)
        },
    )?;
    // One person needs no lines of their own where the team's file has them.
    let teams =
        clients::ALL.iter().filter(|team| team.id == client.id && !client.personal.is_empty());
    let file = instruction_file(disk, client);
    if !teams.into_iter().any(|team| instructions::are_in(disk, &instruction_file(disk, team)))
        && !instructions::is_outside(disk, &file)
    {
        instructions::add(disk, &file, &mut changes)?;
    }
    // The rules come first, so that the files are never there for git to pick up.
    let mut all = ignore_rules(disk, client, &changes)?;
    all.extend(changes);
    Ok(all)
}

/// What another client that is connected uses too stays.
pub(super) fn removal(disk: &Disk, client: &Client) -> Result<Changes> {
    let hook_file = |client: &Client| client.hooks.map(|hooks| hooks.file);
    let others = clients::all_forms().filter(|other| hook_file(other) != hook_file(client));
    let others: Vec<_> = others
        .filter(|other| has_hook(disk, other) || (other.id != client.id && has_server(disk, other)))
        .collect();
    let mut changes = edit_settings(
        disk,
        client,
        |settings| {
            if others.iter().all(|other| other.id != client.id) {
                entries::remove_server(settings, client);
            }
            Ok(())
        },
        entries::remove_hooks,
    )?;
    let file = instruction_file(disk, client);
    let resolved = |file: &str| disk.root().join(file).canonicalize().ok();
    if others.iter().all(|other| resolved(&instruction_file(disk, other)) != resolved(&file))
        && !instructions::is_outside(disk, &file)
    {
        instructions::remove(disk, &file, &mut changes)?;
    }
    Ok(changes)
}

pub(super) fn has_server(disk: &Disk, client: &Client) -> bool {
    !server(disk, client).is_null()
}

/// Our entry among the client's servers, or null.
pub(super) fn server(disk: &Disk, client: &Client) -> Value {
    settings_in(disk, chosen(disk, client.server_file))[client.servers_key][entries::SERVER].clone()
}

/// Whether the client's own files run our hook.
pub(super) fn has_hook(disk: &Disk, client: &Client) -> bool {
    let own = client.hooks.iter().map(|hooks| hooks.file).chain([client.server_file.1]);
    own.map(|file| settings_in(disk, file)).any(|settings| entries::has_hook(&settings))
}

fn edit_settings(
    disk: &Disk,
    client: &Client,
    edit_server: impl FnOnce(&mut Value) -> Result<()>,
    edit_hooks: impl FnOnce(&mut Value, &Hooks) -> Result<()>,
) -> Result<Changes> {
    let read = |file| ConfigFile::read(disk, file, client.allows_comments);
    let untouched = |file: &str| format!("{file} was left as it is");
    let (server_file, mut changes) = (chosen(disk, client.server_file), Changes::new());
    let mut file = read(server_file)?;
    edit_server(&mut file.value).with_context(|| untouched(server_file))?;
    if let Some(hooks) = client.hooks {
        if hooks.file != server_file {
            std::mem::replace(&mut file, read(hooks.file)?).save(&mut changes)?;
        }
        edit_hooks(&mut file.value, &hooks).with_context(|| untouched(hooks.file))?;
    }
    file.save(&mut changes)?;
    Ok(changes)
}

/// The content of a file that is only consulted. If it is damaged, that is the client's to report.
fn settings_in(disk: &Disk, file: &str) -> Value {
    ConfigFile::read(disk, file, true).map_or(Value::Null, |file| file.value)
}

fn chosen(disk: &Disk, Choice(known, new): Choice) -> &'static str {
    known.iter().find(|file| disk.exists(file).unwrap_or(true)).unwrap_or(&new)
}

/// The instruction file that the client reads, or the one that this file only imports.
pub(super) fn instruction_file(disk: &Disk, client: &Client) -> String {
    let settings = settings_in(disk, chosen(disk, client.server_file));
    let named = client.instructions_setting.and_then(|pointer| settings.pointer(pointer));
    let named = Vec::from_iter(named.into_iter().flat_map(json::strings));
    let existing = named.iter().find(|file| disk.exists(file).unwrap_or(false));
    let file = existing.or(named.first()).map_or(chosen(disk, client.instructions), |file| file);
    instructions::imported_by(disk, file).unwrap_or(file.to_owned())
}

/// Names the client's personal files in the `.gitignore` of its folder, unless git ignores them.
fn ignore_rules(disk: &Disk, client: &Client, written: &Changes) -> Result<Changes> {
    let is_ignored = |file: &str| {
        let mut git = Command::new("git");
        git.args(["check-ignore", "--quiet", "--no-index", file]).current_dir(disk.root());
        git.stdin(Stdio::null()).stderr(Stdio::null()).status().is_ok_and(|exit| exit.success())
    };
    let is_there =
        |file: &str| written.paths().any(|path| path == file) || disk.exists(file).unwrap_or(false);
    let files = client.personal.iter().filter(|file| is_there(file) && !is_ignored(file));
    let rules = Vec::from_iter(files.filter_map(|file| file.strip_prefix(client.folder)));
    let (path, mut changes) = (path::join(client.folder, ".gitignore"), Changes::new());
    if rules.is_empty() {
        return Ok(changes);
    }
    let text = Text::read(disk, &path, Limits::default().note_bytes, &mut Vec::new())?;
    let old = text.as_ref().map_or("", Text::as_str);
    let missing = rules.iter().filter(|rule| !old.lines().any(|line| line.trim() == **rule));
    let added: String = missing.map(|rule| format!("{rule}\n")).collect();
    match &text {
        _ if added.is_empty() => {}
        None => changes.write(path, None, added),
        Some(text) => {
            text.refuse_conflict_markers()?;
            let gap = if old.is_empty() || old.ends_with('\n') { "" } else { "\n" };
            changes.edit(text, [(old.len()..old.len(), format!("{gap}{added}"))])?;
        }
    }
    Ok(changes)
}
