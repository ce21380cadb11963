//! `setup claude`: registering the server and the hooks in a project's Claude Code settings.

use anyhow::{Context, Result};
use plaintext::{Changes, Limits, Source, Store, Text, json};
use serde_json::{Map, Value, json};

use super::hook::EVENTS;
use crate::output::{Outcome, Output};
use crate::project::Project;

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// Add the MCP server to .mcp.json and the hooks to .claude/settings.json
    Claude {
        /// Put the hooks in .claude/settings.local.json, for yourself alone
        #[arg(long)]
        local: bool,
    },
}

pub(crate) fn run(
    Command::Claude { local }: Command,
    project: &Project,
    out: &Output,
) -> Result<Outcome> {
    let settings = if local { ".claude/settings.local.json" } else { ".claude/settings.json" };
    let ((), changes) = project.disk.update(|| {
        let mut changes = Changes::new();
        merge(&project.disk, ".mcp.json", add_server, &mut changes)?;
        merge(&project.disk, settings, add_hooks, &mut changes)?;
        anyhow::Ok(((), changes))
    })?;
    out.written(&changes, "Claude Code is set up already.")
}

fn merge(
    source: &dyn Source,
    path: &str,
    add: fn(&mut Value) -> Result<()>,
    changes: &mut Changes,
) -> Result<()> {
    let limits = Limits::default();
    let added = |mut value| {
        add(&mut value).map(|()| value).with_context(|| format!("{path} was left as it is"))
    };
    match Text::read(source, path, limits.note_bytes, &mut Vec::new())? {
        Some(text) => {
            let document = json::Document::parse(&text, &limits)?;
            changes.edit(&text, document.rewrite(&added(document.value().clone())?))?;
        }
        None => changes.write(path, None, json::pretty(&added(json!({}))?)),
    }
    Ok(())
}

fn add_server(config: &mut Value) -> Result<()> {
    let server = json!({"type": "stdio", "command": "orienteer", "args": ["mcp"]});
    section(config, "mcpServers")?.entry("orienteer").or_insert(server);
    Ok(())
}

fn add_hooks(settings: &mut Value) -> Result<()> {
    let hooks = section(settings, "hooks")?;
    for event in EVENTS {
        let groups = or_default(hooks.entry(event).or_insert(Value::Null), json!([]));
        let groups =
            groups.as_array_mut().with_context(|| format!("`hooks.{event}` must be a list"))?;
        if !groups.iter().flat_map(|group| json::list(&group["hooks"])).any(is_ours) {
            groups.push(
                json!({"hooks": [{"type": "command", "command": "orienteer hook", "timeout": 10}]}),
            );
        }
    }
    Ok(())
}

/// Also after a person has added a folder or flags to the command.
fn is_ours(hook: &Value) -> bool {
    let mut words = hook["command"]
        .as_str()
        .unwrap_or_default()
        .split_whitespace()
        .map(|word| word.trim_matches(['"', '\'']));
    words.any(|word| word.trim_end_matches(".exe").ends_with("orienteer"))
        && words.any(|word| word == "hook")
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
