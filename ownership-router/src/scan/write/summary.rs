//! A repo's `summary.json`.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use plaintext::{Source, credentials, json, path};
use serde_json::Value;

use super::secrets::redacted_value;
use crate::Repo;
use crate::scan::facts::{Declared, ENTRY_POINT, README};
use crate::scan::findings::Finding;
use crate::scan::listing::inside;

const MOST_MODULES: usize = 10;
/// How many of a file's endpoints or events its role names.
const NAMED: usize = 3;

/// `repo` is the merged entry.
pub(super) fn render(finding: &Finding, repo: &Repo) -> String {
    let entry_point = |kind: &str, declared: &Declared| {
        let line = declared.line.map(|line| format!(":{line}")).unwrap_or_default();
        let handler = format!("{}{line}", inside(&finding.folder, &declared.file));
        serde_json::json!({"type": kind, "name": declared.name, "handler": handler})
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
    json::pretty(&redacted_value(&serde_json::json!({
        "purpose": finding.purpose,
        "keyModules": modules.map(|(path, role)| serde_json::json!({"path": path, "role": role})).collect::<Value>(),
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

/// Whether `old` says all that [`render`] would now, but for line numbers and the choice of files to
/// name, and every file that it names is still there.
pub(super) fn still_holds(old: &str, finding: &Finding, repo: &Repo, source: &dyn Source) -> bool {
    let facts = |text: &str| {
        let (mut summary, mut files) = (serde_json::from_str::<Value>(text).ok()?, Vec::new());
        for module in json::list(&summary.get_mut("keyModules")?.take()) {
            files.push(path::join(&finding.folder, module["path"].as_str()?));
        }
        for point in summary.get_mut("entryPoints")?.as_array_mut()? {
            point["handler"] = point["handler"].as_str()?.split(':').next()?.into();
        }
        for call in summary.pointer_mut("/crossRepoContracts/callsOut")?.as_array_mut()? {
            let text = call.as_str()?;
            files.extend(text.rsplit_once(" in ").map(|(_, file)| file.to_owned()));
            *call = text.split(": ").next()?.into();
        }
        Some((summary, files))
    };
    let Some(((facts, files), (fresh, _))) = facts(old).zip(facts(&render(finding, repo))) else {
        return false;
    };
    facts == fresh
        && !credentials::contains(old)
        && files.iter().all(|file| source.exists(file).unwrap_or(false))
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

/// Whether `text` has the form of what [`key_modules`] says of a file.
pub(super) fn is_role(text: &str) -> bool {
    text.split("; ").all(|role| {
        [README, ENTRY_POINT].contains(&role)
            || matches!(role.split_once(' '), Some(("serves" | "emits" | "consumes", _)))
    })
}

/// Whether `text` holds nothing in the places where a person would add to a summary.
pub(super) fn looks_generated(text: &str, is_purpose: impl Fn(&str) -> bool) -> bool {
    let summary: Value = serde_json::from_str(text).unwrap_or_default();
    let mut roles = json::list(&summary["keyModules"]).iter().map(|module| module["role"].as_str());
    summary.as_object().is_some_and(|fields| fields.len() == 6)
        && summary["purpose"].as_str().is_some_and(is_purpose)
        && json::list(&summary["criticalPaths"]).is_empty()
        && roles.all(|role| role.is_some_and(is_role))
}
