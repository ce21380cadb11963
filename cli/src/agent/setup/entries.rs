//! Our server and hooks in the content of a client's settings.

use anyhow::{Context, Result};
use plaintext::json;
use serde_json::{Map, Value, json};

use super::before::Before;
use crate::agent::clients::{Client, Hook, Hooks, VARIABLES};

pub(super) const SERVER: &str = "orienteer";

/// An entry that is there stays as it is, but one of ours gets the variables that it lacks.
pub(super) fn add_server(settings: &mut Value, client: &Client) -> Result<()> {
    let servers = section(settings, client.servers_key)?;
    let server = servers.entry(SERVER).or_insert(serde_json::from_str(client.server)?);
    if let Some(key) = client.variables_key.filter(|_| server["command"] == "orienteer") {
        let missing = missing_variables(server, key);
        let listed = or_default(&mut server[key], json!([])).as_array_mut();
        listed
            .with_context(|| format!("`{key}` must be a list"))?
            .extend(missing.into_iter().map(Value::from));
    }
    Ok(())
}

pub(super) fn missing_variables(server: &Value, key: &str) -> Vec<&'static str> {
    let is_listed =
        |name: &str| json::list(&server[key]).iter().any(|it| *it == name || it["name"] == name);
    VARIABLES.into_iter().filter(|name| !is_listed(name) && server["env"][name].is_null()).collect()
}

pub(super) fn remove_server(settings: &mut Value, client: &Client, before: &Before) {
    edit_section(settings, client.servers_key, before, |servers| _ = servers.shift_remove(SERVER));
}

/// Adds our command to each event that does not run it in `settings` or in the `other` settings.
pub(super) fn add_hooks(settings: &mut Value, hooks: &Hooks, other: &Value) -> Result<()> {
    for &Hook(event, _, matcher, timeout) in hooks.events {
        // A matcher that is none of ours is the user's choice for the whole event.
        let is_ours = |found: Option<&str>| {
            hooks.events.iter().any(|hook| hook.0 == event && hook.2 == found)
        };
        let covers = |entry: &Value| {
            let found = entry["matcher"].as_str();
            runs_our_hook(entry) && (found == matcher || !is_ours(found))
        };
        if [&*settings, other]
            .iter()
            .any(|file| json::list(&file["hooks"][event]).iter().any(covers))
        {
            continue;
        }
        let file = settings.as_object_mut().context("it must hold an object")?;
        for (key, value) in serde_json::from_str::<Map<_, _>>(hooks.header)? {
            file.entry(key).or_insert(value);
        }
        let command = json!({"type": "command", "command": "orienteer hook", "timeout": timeout});
        let mut entry =
            Map::from_iter(matcher.map(|matcher| ("matcher".to_owned(), matcher.into())));
        match command {
            Value::Object(command) if !hooks.has_groups => entry.extend(command),
            command => _ = entry.insert("hooks".to_owned(), json!([command])),
        }
        let entries = section(settings, "hooks")?.entry(event).or_insert(Value::Null);
        or_default(entries, json!([]))
            .as_array_mut()
            .with_context(|| format!("`hooks.{event}` must be a list"))?
            .push(entry.into());
    }
    Ok(())
}

/// Removes each command that only runs our hook, and whatever of ours that leaves empty.
pub(super) fn remove_hooks(settings: &mut Value, hooks: &Hooks, before: &Before) -> Result<()> {
    /// Says whether something is left of `list`, or it was empty before.
    fn prune(list: &mut Value) -> bool {
        let Some(entries) = list.as_array_mut().filter(|entries| !entries.is_empty()) else {
            return true;
        };
        entries.retain_mut(|entry| match entry.get_mut("hooks") {
            Some(commands) => prune(commands),
            None => {
                !runs_our_hook(entry) || words(entry).any(|word| word.contains([';', '&', '|']))
            }
        });
        !entries.is_empty()
    }
    let had_hook = has_hook(settings);
    edit_section(settings, "hooks", before, |events| {
        events.retain(|event, entries| prune(entries) || before.had(&["hooks", event]));
    });
    // The header stays for as long as something was added that may need it.
    let header: Map<_, _> = serde_json::from_str(hooks.header)?;
    let is_bare = settings["hooks"].as_object().is_none_or(Map::is_empty);
    if let Some(file) = settings.as_object_mut().filter(|_| had_hook && is_bare)
        && file.iter().all(|(key, value)| before.had(&[key]) || header.get(key) == Some(value))
    {
        file.retain(|key, _| before.had(&[key]));
    }
    Ok(())
}

/// Whether the settings of any client have our server or hook.
pub(super) fn are_in(settings: &Value) -> bool {
    let mut sections = settings.as_object().into_iter().flat_map(Map::values);
    has_hook(settings) || sections.any(|section| !section[SERVER].is_null())
}

pub(super) fn has_hook(settings: &Value) -> bool {
    let events = settings["hooks"].as_object().into_iter().flat_map(Map::values);
    events.flat_map(json::list).any(runs_our_hook)
}

/// Whether a command, or one of a group, is `orienteer hook` with any folder, flags or `args` list.
fn runs_our_hook(entry: &Value) -> bool {
    let mut words = words(entry).map(|word| word.trim_matches(['"', '\'', ';']));
    (words.any(|word| word.trim_end_matches(".exe").ends_with("orienteer"))
        && words.any(|word| word == "hook"))
        || json::list(&entry["hooks"]).iter().any(runs_our_hook)
}

fn words(command: &Value) -> impl Iterator<Item = &str> {
    let parts = json::list(&command["command"]).iter().chain(json::list(&command["args"]));
    parts.filter_map(Value::as_str).flat_map(str::split_whitespace)
}

fn section<'a>(file: &'a mut Value, key: &str) -> Result<&'a mut Map<String, Value>> {
    let slot =
        file.as_object_mut().context("it must hold an object")?.entry(key).or_insert(Value::Null);
    or_default(slot, json!({}))
        .as_object_mut()
        .with_context(|| format!("`{key}` must be an object"))
}

/// Edits the object under `key`, if it has members, and removes one of ours if none is left.
fn edit_section(
    file: &mut Value,
    key: &str,
    before: &Before,
    edit: impl FnOnce(&mut Map<String, Value>),
) {
    let Some(file) = file.as_object_mut() else { return };
    if let Some(section) =
        file.get_mut(key).and_then(Value::as_object_mut).filter(|it| !it.is_empty())
    {
        edit(section);
        if section.is_empty() && !before.had(&[key]) {
            file.shift_remove(key);
        }
    }
}

fn or_default(slot: &mut Value, default: Value) -> &mut Value {
    if slot.is_null() {
        *slot = default;
    }
    slot
}
