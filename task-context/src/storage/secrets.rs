//! Credentials in the files of tasks and in our copies of them. Others may have stored one.

use std::collections::BTreeSet;

use plaintext::{Finding, Source, credentials, line_of, path};
use serde_json::Value;

use super::{Scope, backup, files};
use crate::Options;

const IN_FILE: &str = "remove it, and revoke it if it was ever committed";
const IN_COPY: &str = "remove it from this backup too, or delete the file";

impl Scope {
    /// A finding for each line that has a credential.
    pub(crate) fn credentials(&self) -> Vec<Finding> {
        let (source, options) = (&*self.source, &self.options);
        let mut own = vec![files::CONTEXT.to_owned()];
        own.extend([files::TASKS, files::ARCHIVE].into_iter().flat_map(|dir| below(source, dir)));
        let mut findings = Vec::new();
        for (paths, remedy) in [(own, IN_FILE), (below(source, &backup::folder()), IN_COPY)] {
            findings.extend(paths.iter().flat_map(|path| in_file(source, path, remedy, options)));
        }
        if let Some((shared, folder)) = self.repository.as_ref().map(|it| it.shared_folder()) {
            for path in below(shared, folder) {
                for mut finding in in_file(shared, &path, IN_COPY, options) {
                    finding.path = shared.place(&path).to_string_lossy().into_owned();
                    findings.push(finding);
                }
            }
        }
        findings
    }
}

/// The JSON files in `dir`, at any depth.
fn below(source: &dyn Source, dir: &str) -> Vec<String> {
    let (mut found, mut folders) = (Vec::new(), vec![dir.to_owned()]);
    while let Some(folder) = folders.pop() {
        for entry in source.list(&folder).unwrap_or_default() {
            let list = if entry.is_dir() { &mut folders } else { &mut found };
            list.push(path::join(&folder, &entry.name));
        }
    }
    found.retain(|path| path.ends_with(".json"));
    found.sort();
    found
}

fn in_file(source: &dyn Source, path: &str, remedy: &str, options: &Options) -> Vec<Finding> {
    let Ok(Some(text)) = files::read(source, path, options, &mut Vec::new()) else {
        return Vec::new();
    };
    let text = text.as_str();
    let mut starts = Vec::from_iter(credentials::find(text).iter().map(|found| found.start));
    // JSON's quotes and escapes both hide credentials and mimic them, so its strings decide.
    if let Ok(value) = serde_json::from_str(text) {
        let secrets = strings(&value).into_iter().filter(|it| credentials::contains(it));
        let spelled = secrets.map(|it| Value::from(it).to_string());
        let places = spelled.flat_map(|it| match text.contains(&it) {
            true => Vec::from_iter(text.match_indices(&it).map(|(at, _)| at)),
            false => vec![starts.first().copied().unwrap_or(0)],
        });
        starts = places.collect();
    }
    let lines = BTreeSet::from_iter(starts.into_iter().map(|start| line_of(text, start)));
    let finding = Finding::new("credential", path, "holds what looks like a credential", remedy);
    lines.into_iter().map(|line| finding.clone().at_line(line)).collect()
}

fn strings(value: &Value) -> Vec<&str> {
    match value {
        Value::String(text) => vec![text],
        Value::Array(items) => items.iter().flat_map(strings).collect(),
        Value::Object(members) => members.values().flat_map(strings).collect(),
        _ => Vec::new(),
    }
}
