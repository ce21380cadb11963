//! A repo's `summary.json`.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::secrets::redacted_value;
use crate::Repo;
use crate::registry::sources::inside;
use crate::scan::facts::Declared;
use crate::scan::findings::Finding;

const MOST_MODULES: usize = 10;
/// How many of a file's endpoints or events its role names.
const NAMED: usize = 3;

/// `repo` is the merged entry.
pub(super) fn render(finding: &Finding, repo: &Repo) -> String {
    let entry_point = |kind: &str, declared: &Declared| {
        let line = declared.line.map(|line| format!(":{line}")).unwrap_or_default();
        let handler = format!("{}{line}", inside(&finding.folder, &declared.file));
        json!({"type": kind, "name": declared.name, "handler": handler})
    };
    let served = finding.endpoints.iter().map(|endpoint| {
        entry_point(if endpoint.file.ends_with(".proto") { "grpc" } else { "http" }, endpoint)
    });
    let consumed = finding.consumes.iter().map(|event| entry_point("event", event));
    let calls_out = repo.depends_on.iter().map(|name| match finding.dependencies.get(name) {
        Some(how) => format!("{name}: {how}"),
        None => name.clone(),
    });
    let emitted = repo.emits.iter().map(|event| format!("{event}: emit"));
    let events = emitted.chain(repo.consumes.iter().map(|event| format!("{event}: consume")));
    let modules = key_modules(finding).into_iter();
    let data = &repo.data_contracts;
    plaintext::json::pretty(&redacted_value(&json!({
        "purpose": finding.purpose,
        "keyModules": modules.map(|(path, role)| json!({"path": path, "role": role})).collect::<Value>(),
        "domainConcepts": repo.owns,
        "criticalPaths": [],
        "entryPoints": served.chain(consumed).collect::<Value>(),
        "crossRepoContracts": {
            "callsOut": calls_out.collect::<Value>(),
            "calledBy": repo.provides_to,
            "sharedEvents": events.collect::<Value>(),
            "sharedData": ([&data.shared_tables[..], &data.shared_cache_keys].concat()),
        },
    })))
}

/// The files that declare the most, relative to the repo, each with what it does.
pub(super) fn key_modules(finding: &Finding) -> Vec<(&str, String)> {
    let mut files = BTreeMap::<&str, (usize, Vec<String>)>::new();
    for (file, role) in &finding.key_files {
        files.entry(file).or_default().1.push(role.clone());
    }
    let kinds = [
        ("serves", &finding.endpoints),
        ("emits", &finding.emits),
        ("consumes", &finding.consumes),
    ];
    for (verb, declared) in kinds {
        let mut by_file = BTreeMap::<&str, Vec<&str>>::new();
        declared.iter().for_each(|one| by_file.entry(&one.file).or_default().push(&one.name));
        for (file, names) in by_file {
            let (count, roles) = files.entry(file).or_default();
            *count += names.len();
            roles.push(match names.split_at_checked(NAMED) {
                Some((named, rest @ [_, ..])) => {
                    format!("{verb} {} and {} more", named.join(", "), rest.len())
                }
                _ => format!("{verb} {}", names.join(", ")),
            });
        }
    }
    let mut files: Vec<_> = files.into_iter().collect();
    files.sort_by_key(|(file, (count, _))| (Reverse(*count), file.len()));
    let files = files.into_iter().take(MOST_MODULES);
    files.map(|(file, (_, roles))| (inside(&finding.folder, file), roles.join("; "))).collect()
}
