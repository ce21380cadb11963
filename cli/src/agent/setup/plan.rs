//! The changes that connect a client to a project, or undo that.

use std::collections::BTreeSet;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};
use plaintext::{Changes, Disk, Limits, Source, Text, json, path};
use serde_json::Value;

use super::before::{Before, resolved};
use super::config_file::ConfigFile;
use super::{entries, instructions};
use crate::agent::clients::{self, Choice, Client, Hooks};

pub(super) fn addition(disk: &Disk, client: &Client) -> Result<Changes> {
    let mut changes = edit_settings(
        disk,
        client,
        |settings, _| entries::add_server(settings, client),
        |settings, hooks, _| {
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
        |settings, before| {
            if others.iter().all(|other| other.id != client.id) {
                entries::remove_server(settings, client, before);
            }
            Ok(())
        },
        entries::remove_hooks,
    )?;
    let needed = Vec::from_iter(others.iter().flat_map(|other| needed_by(disk, other)));
    let current = resolved(disk, &instruction_file(disk, client));
    for file in instruction_files(disk, client).iter().filter(|file| !needed.contains(file)) {
        // Damage in a file that the client no longer reads must not stop the removal.
        if instructions::are_in(disk, file)
            || (*file == current && !instructions::is_outside(disk, file))
        {
            instructions::remove(disk, file, &mut changes)?;
        }
    }
    Ok(changes)
}

/// The files whose lines a client that is set up may count on.
fn needed_by(disk: &Disk, client: &Client) -> BTreeSet<String> {
    match instruction_file(disk, client) {
        file if instructions::are_in(disk, &file) => [resolved(disk, &file)].into(),
        _ => instruction_files(disk, client),
    }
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
    edit_server: impl FnOnce(&mut Value, &Before) -> Result<()>,
    edit_hooks: impl FnOnce(&mut Value, &Hooks, &Before) -> Result<()>,
) -> Result<Changes> {
    let read = |file| {
        ConfigFile::read(disk, file, client.allows_comments).map(|it| (it, Before::of(disk, file)))
    };
    let untouched = |file: &str| format!("{file} was left as it is");
    let (server_file, mut changes) = (chosen(disk, client.server_file), Changes::new());
    let (mut file, mut before) = read(server_file)?;
    edit_server(&mut file.value, &before).with_context(|| untouched(server_file))?;
    if let Some(hooks) = client.hooks {
        if hooks.file != server_file {
            file.save(before.had(&[]), &mut changes)?;
            (file, before) = read(hooks.file)?;
        }
        edit_hooks(&mut file.value, &hooks, &before).with_context(|| untouched(hooks.file))?;
    }
    file.save(before.had(&[]), &mut changes)?;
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
    let named = named_in_settings(disk, client);
    let existing = named.iter().find(|file| disk.exists(file).unwrap_or(false));
    let file = existing.or(named.first()).map_or(chosen(disk, client.instructions), |file| file);
    let imported = instructions::imported_by(disk, file);
    imported.filter(|_| !instructions::are_in(disk, file)).unwrap_or(file.to_owned())
}

/// Every file that [`instruction_file`] may have chosen, as files come and go.
fn instruction_files(disk: &Disk, client: &Client) -> BTreeSet<String> {
    let Choice(known, new) = client.instructions;
    let mut files = named_in_settings(disk, client);
    files.extend(known.iter().chain([&new]).map(|&file| file.to_owned()));
    let imported = files.iter().filter_map(|file| instructions::imported_by(disk, file));
    imported.chain(files.iter().cloned()).map(|file| resolved(disk, &file)).collect()
}

fn named_in_settings(disk: &Disk, client: &Client) -> Vec<String> {
    let settings = settings_in(disk, chosen(disk, client.server_file));
    let named = client.instructions_setting.and_then(|pointer| settings.pointer(pointer));
    named.into_iter().flat_map(json::strings).map(Into::into).collect()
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
