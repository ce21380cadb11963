//! Which clients are here, and whether they would reach this program.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::Result;
use plaintext::{Disk, Finding, Source};
use serde_json::json;

use super::{entries, plan};
use crate::agent::clients::{self, Client};
use crate::output::{Outcome, Output};

/// What is wrong with the clients that are set up, or `None` if none is.
pub(crate) fn check(disk: &Disk) -> Option<Vec<Finding>> {
    let connected =
        Vec::from_iter(clients::ALL.iter().filter_map(|client| connected(disk, client)));
    let mut findings = Vec::from_iter(connected.iter().flat_map(|client| findings(disk, client)));
    let by_name = |client: &&Client| {
        let server = plan::server(disk, client);
        server.is_null() || server["command"] == "orienteer" || server["command"][0] == "orienteer"
    };
    findings.extend(connected.iter().any(by_name).then(other_program).flatten());
    Some(findings).filter(|_| !connected.is_empty())
}

/// Lists the clients that the project has files for or that are installed.
pub(super) fn list(disk: &Disk, out: &Output) -> Result<Outcome> {
    let (mut rows, mut lines) = (Vec::new(), Vec::new());
    for client in clients::ALL {
        let connected = connected(disk, client);
        let (status, words) = match connected {
            Some(client) if findings(disk, client).is_empty() => ("set-up", "set up"),
            Some(_) => ("outdated", "set up in part"),
            None if is_here(disk, client) => ("found", "not set up"),
            None => continue,
        };
        let advice = format!("; run `{}`", command(connected.unwrap_or(client)));
        let advice = if status == "set-up" { "" } else { &advice };
        rows.push(json!({"client": client.id, "name": client.name, "status": status}));
        lines.push(format!("{}: {words}{advice}", client.name));
    }
    if rows.is_empty() {
        let ids = Vec::from_iter(clients::ALL.iter().map(|client| client.id)).join(", ");
        lines.push(format!("No client found. Run `orienteer setup CLIENT` with one of: {ids}"));
    }
    out.show_as(&json!({ "clients": rows }), lines.join("\n"), &[])?;
    Ok(Outcome::done_if(!rows.is_empty()))
}

/// The form in which `client` is set up here, in whole or in part.
fn connected(disk: &Disk, client: &'static Client) -> Option<&'static Client> {
    let forms = clients::all_forms().filter(|form| form.id == client.id);
    let hooked = forms.filter(|form| plan::has_hook(disk, form)).last();
    hooked.or(plan::has_server(disk, client).then_some(client))
}

fn is_here(disk: &Disk, client: &Client) -> bool {
    let mut files = client.server_file.0.iter().chain([&client.server_file.1]);
    disk.root().join(client.folder).is_dir()
        || files.any(|file| disk.exists(file).unwrap_or(false))
        || on_path(client.program).is_some()
}

fn findings(disk: &Disk, client: &Client) -> Vec<Finding> {
    let changes = match plan::addition(disk, client) {
        Ok(changes) => changes,
        Err(error) => {
            return vec![Finding::new("client-settings", "", format!("{error:#}"), "correct it")];
        }
    };
    let (message, remedy) = (
        format!("lacks a part of the set-up for {}", client.name),
        format!("run `{}`", command(client)),
    );
    let mut findings = Vec::from_iter(
        changes.paths().map(|path| Finding::new("client-setup", path, &message, &remedy)),
    );

    // `setup` leaves an entry alone that is not its own.
    let server = plan::server(disk, client);
    if let Some(key) = client
        .variables_key
        .filter(|_| server["command"].as_str().is_some_and(|it| it != "orienteer"))
        && entries::missing_variables(&server, key).contains(&"ORIENTEER_TASK")
    {
        let message = "the server cannot see ORIENTEER_TASK, so an update may land on another task";
        findings.push(Finding::new(
            "client-setup",
            client.server_file.1,
            message,
            format!("list it in `{key}`"),
        ));
    }
    findings
}

fn command(client: &Client) -> String {
    format!(
        "orienteer setup {}{}",
        client.id,
        if client.personal.is_empty() { "" } else { " --local" }
    )
}

/// A finding unless the `orienteer` that a client would start is this program.
fn other_program() -> Option<Finding> {
    let running = env::current_exe().ok()?;
    let message = match on_path("orienteer") {
        Some(found) if is_same_program(&found, &running) => return None,
        Some(found) => format!("clients will run {}, which is not this program", found.display()),
        None => "clients cannot start `orienteer`, as it is not on the PATH".to_owned(),
    };
    let remedy = format!("put {} first on the PATH", running.parent()?.display());
    Some(Finding::new("program-path", "", message, remedy))
}

fn is_same_program(found: &Path, running: &Path) -> bool {
    if found.canonicalize().ok() == running.canonicalize().ok() {
        return true;
    }
    let content = fs::read(found).unwrap_or_default();
    // A version manager's script can only be asked what it starts.
    if content.starts_with(b"#!") {
        let version = Command::new(found).arg("--version").stdin(Stdio::null()).output();
        let own = concat!("orienteer ", env!("CARGO_PKG_VERSION")).as_bytes();
        return version.is_ok_and(|version| version.stdout.trim_ascii() == own);
    }
    fs::read(running).is_ok_and(|own| own == content)
}

fn on_path(program: &str) -> Option<PathBuf> {
    let endings: &[&str] = if cfg!(windows) { &[".exe", ".cmd"] } else { &[""] };
    let folders = Vec::from_iter(env::split_paths(&env::var_os("PATH")?));
    let mut files = folders
        .iter()
        .flat_map(|folder| endings.iter().map(move |end| folder.join(format!("{program}{end}"))));
    files.find(|file| file.is_file())
}
