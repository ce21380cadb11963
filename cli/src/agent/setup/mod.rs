//! `orienteer setup`: registering the MCP server and the hooks in a client's project settings.

mod clients;
mod config_file;
mod jsonc;

use std::path::Path;
use std::process::Stdio;

use anyhow::{Context, Result};
use plaintext::{Changes, Disk, Limits, Source, Store, Text, json, path};
use serde_json::{Map, Value, json};

use self::clients::{Client, Event, Hooks};
use self::config_file::ConfigFile;
use crate::output::{Outcome, Output};
use crate::project::Project;

const SERVER_NAME: &str = "orienteer";

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Claude Code: the MCP server in .mcp.json, and hooks in .claude/settings.json
    Claude {
        /// Put the hooks in .claude/settings.local.json, for yourself alone
        #[arg(long)]
        local: bool,
    },
    /// Codex: the MCP server in .codex/config.toml, and hooks in .codex/hooks.json
    Codex,
    /// Cursor: the MCP server in .cursor/mcp.json
    Cursor,
    /// Gemini CLI: the MCP server and hooks in .gemini/settings.json
    Gemini,
    /// VS Code: the MCP server in .vscode/mcp.json
    Vscode,
    /// opencode: the MCP server in opencode.json
    Opencode,
}

pub(crate) fn run(command: Command, project: &Project, out: &Output) -> Result<Outcome> {
    let client = match command {
        Command::Claude { local: false } => clients::CLAUDE,
        Command::Claude { local: true } => clients::CLAUDE_LOCAL,
        Command::Codex => clients::CODEX,
        Command::Cursor => clients::CURSOR,
        Command::Gemini => clients::GEMINI,
        Command::Vscode => clients::VSCODE,
        Command::Opencode => clients::OPENCODE,
    };
    let private_file = client
        .hooks
        .map(|hooks| hooks.file)
        .filter(|_| matches!(command, Command::Claude { local: true }));
    let disk = &project.disk;
    let ((), changes) = disk.update(|| {
        let mut changes = Changes::new();
        // The rule comes first, so that the file is never there for git to pick up.
        if let Some(file) = private_file {
            ignore(disk, file, &mut changes)?;
        }
        plan(disk, &client, &mut changes)?;
        anyhow::Ok(((), changes))
    })?;
    let outcome =
        out.written(project.disk.root(), &changes, &format!("{} is set up already.", client.name))?;
    if let Some(step) = client.next_step.filter(|_| !changes.is_empty() && !out.is_json()) {
        out.text(step)?;
    }
    Ok(outcome)
}

/// Whether the settings of some client in `root` run our hook.
pub(super) fn is_set_up(root: &Path) -> bool {
    let Ok(disk) = Disk::open(root) else { return false };
    let has_our_hook = |file: &str| {
        ConfigFile::read(&disk, file, true).is_ok_and(|file| {
            let events = file.value["hooks"].as_object();
            events.is_some_and(|events| events.values().any(runs_our_hook))
        })
    };
    let hooks = clients::ALL.iter().filter_map(|client| client.hooks);
    hooks.flat_map(|hooks| [Some(hooks.file), hooks.also_read]).flatten().any(has_our_hook)
}

fn plan(source: &dyn Source, client: &Client, changes: &mut Changes) -> Result<()> {
    let read = |file| ConfigFile::read(source, file, client.allows_comments);
    let untouched = |file: &str| format!("{file} was left as it is");
    let existing = client.server_files.iter().find(|file| source.exists(file).unwrap_or(true));
    let server_file = *existing.or(client.server_files.last()).context("the client has no file")?;

    let mut file = read(server_file)?;
    section(&mut file.value, client.servers_key)
        .with_context(|| untouched(server_file))?
        .entry(SERVER_NAME)
        .or_insert(serde_json::from_str(client.server)?);
    if let Some(hooks) = client.hooks {
        if hooks.file != server_file {
            std::mem::replace(&mut file, read(hooks.file)?).save(changes)?;
        }
        // A damaged file that we do not write is the client's to report.
        let other = hooks.also_read.and_then(|file| read(file).ok());
        let other = other.map_or(Value::Null, |file| file.value);
        add_hooks(&mut file.value, &hooks, &other).with_context(|| untouched(hooks.file))?;
    }
    file.save(changes)
}

/// Adds our command to each event that does not run it in `settings` or in the `other` settings.
fn add_hooks(settings: &mut Value, hooks: &Hooks, other: &Value) -> Result<()> {
    for &Event(event, matcher, timeout) in hooks.events {
        if [&*settings, other].iter().any(|file| runs_our_hook(&file["hooks"][event])) {
            continue;
        }
        let commands =
            json!([{"type": "command", "command": "orienteer hook", "timeout": timeout}]);
        let groups = section(settings, "hooks")?.entry(event).or_insert(Value::Null);
        or_default(groups, json!([]))
            .as_array_mut()
            .with_context(|| format!("`hooks.{event}` must be a list"))?
            .push(match matcher {
                Some(matcher) => json!({"matcher": matcher, "hooks": commands}),
                None => json!({"hooks": commands}),
            });
    }
    Ok(())
}

/// Whether one of an event's groups runs `orienteer hook`, with any folder, flags or `args` list.
fn runs_our_hook(groups: &Value) -> bool {
    let mut hooks = json::list(groups).iter().flat_map(|group| json::list(&group["hooks"]));
    hooks.any(|hook| {
        let parts = json::list(&hook["command"]).iter().chain(json::list(&hook["args"]));
        let words = parts.filter_map(Value::as_str).flat_map(str::split_whitespace);
        let mut words = words.map(|word| word.trim_matches(['"', '\'', ';']));
        words.any(|word| word.trim_end_matches(".exe").ends_with("orienteer"))
            && words.any(|word| word == "hook")
    })
}

/// Names `file` in the `.gitignore` of its folder, unless git ignores it already.
fn ignore(disk: &Disk, file: &str, changes: &mut Changes) -> Result<()> {
    let mut git = std::process::Command::new("git");
    git.args(["check-ignore", "--quiet", "--no-index", file]).current_dir(disk.root());
    if git.stdin(Stdio::null()).stderr(Stdio::null()).status().is_ok_and(|exit| exit.success()) {
        return Ok(());
    }
    let (rules, rule) = (path::join(path::parent(file), ".gitignore"), path::file_name(file));
    match Text::read(disk, &rules, Limits::default().note_bytes, &mut Vec::new())? {
        None => changes.write(rules, None, format!("/{rule}\n")),
        Some(text) => {
            text.refuse_conflict_markers()?;
            let old = text.as_str();
            if !old.lines().any(|line| line.trim().trim_start_matches('/') == rule) {
                let gap = if old.is_empty() || old.ends_with('\n') { "" } else { "\n" };
                changes.edit(&text, [(old.len()..old.len(), format!("{gap}/{rule}\n"))])?;
            }
        }
    }
    Ok(())
}

fn section<'a>(file: &'a mut Value, key: &str) -> Result<&'a mut Map<String, Value>> {
    let slot =
        file.as_object_mut().context("it must hold an object")?.entry(key).or_insert(Value::Null);
    or_default(slot, json!({}))
        .as_object_mut()
        .with_context(|| format!("`{key}` must be an object"))
}

fn or_default(slot: &mut Value, default: Value) -> &mut Value {
    if slot.is_null() {
        *slot = default;
    }
    slot
}
