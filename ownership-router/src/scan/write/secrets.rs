//! Keeping credentials out of the files that a scan writes, and saying where some were or remain.
//!
//! What a scan finds is redacted as it is read. This covers the rest: what people typed into these
//! files, and what earlier scans stored in them.

use std::collections::BTreeSet;

use foldhash::HashMap;
use plaintext::{Changes, Limits, Source, Text, Warning, credentials, path};
use serde_json::Value;

use super::merge::Fields;
use crate::ranking::evidence::table::Table;
use crate::ranking::evidence::terms::TERMS;
use crate::registry::layout::{self, PROFILES, REGISTRY, STATE};
use crate::scan::findings::Finding;
use crate::scan::fingerprint::of_text;
use crate::scan::profile::Profile;
use crate::scan::report::ScannedRepo;

const REMOVED: &str = "credential-removed";

pub(super) fn redacted(fields: &Fields) -> Fields {
    fields.iter().map(|(key, value)| (key.clone(), redacted_value(value))).collect()
}

pub(super) fn redacted_value(value: &Value) -> Value {
    match value {
        Value::String(text) => credentials::redact(text).into_owned().into(),
        Value::Array(items) => items.iter().map(redacted_value).collect(),
        Value::Object(fields) => redacted(fields).into(),
        other => other.clone(),
    }
}

/// Whether `value` holds a credential in a string that `found`, a scan's own value, lacks.
pub(super) fn is_typed_in(value: &Value, found: &Value) -> bool {
    match value {
        Value::String(text) => {
            credentials::contains(text) && !plaintext::json::list(found).contains(value)
        }
        Value::Array(items) => items.iter().any(|item| is_typed_in(item, found)),
        Value::Object(fields) => fields.iter().any(|(key, value)| is_typed_in(value, &found[key])),
        _ => false,
    }
}

/// Whether `keyword` is a word of one of the repo's credentials.
pub(super) fn is_withheld(keyword: &str, withheld: &BTreeSet<String>) -> bool {
    TERMS.terms(keyword).iter().any(|term| withheld.contains(&of_text(term)))
}

/// A warning for each file that loses a credential by `changes`, and for each that keeps one.
pub(in crate::scan) fn review(
    source: &dyn Source,
    limits: &Limits,
    repos: &[ScannedRepo],
    findings: &[(Finding, Profile)],
    stored: &Table,
    changes: &Changes,
) -> Vec<Warning> {
    let planned: HashMap<_, _> = changes.iter().map(|one| (one.path(), one.bytes())).collect();
    let before = |file: &str| {
        let text = Text::read(source, file, limits.data_bytes, &mut Vec::new());
        text.ok().flatten().map(Text::into_string).unwrap_or_default()
    };
    let after = |file: &str| {
        let text = Text::decode(file, planned.get(file)?.unwrap_or_default(), &mut Vec::new());
        Some(text.map(Text::into_string).unwrap_or_default())
    };
    let removed = |file: &str| {
        let message = "an earlier scan copied what looks like a credential here, and this scan \
            removes it; revoke it if the file was ever committed";
        Warning::new(REMOVED, file, message)
    };
    let of_repos = repos.iter().flat_map(|ScannedRepo { repo, .. }| {
        let context = Some(repo.context_file.clone()).filter(|file| path::is_note(file));
        context.into_iter().chain([layout::summary_file(&repo.name)])
    });
    let mut warnings = Vec::new();
    for file in of_repos.chain([REGISTRY, STATE].map(str::to_owned)) {
        let (old, new) = (before(&file), after(&file));
        if let Some(new) = &new
            && credentials::find(&old).into_iter().any(|secret| !new.contains(&old[secret]))
        {
            warnings.push(removed(&file));
        }
        warnings.extend(credentials::report(&file, new.as_ref().unwrap_or(&old)));
    }
    let copied = |found| has_copied(stored, found);
    if planned.contains_key(PROFILES) && findings.iter().any(copied) {
        warnings.push(removed(PROFILES));
    }
    warnings
}

/// Whether a repo's stored profile has a term that only its credentials give. A term has lost its
/// case and its context, so its shape alone would also take a video's id for a key.
fn has_copied(stored: &Table, (finding, profile): &(Finding, Profile)) -> bool {
    if finding.withheld.longest.is_empty() {
        return false;
    }
    let name = &finding.repo.name;
    let (old, fresh) = (stored.counts(|repo| repo == name), profile.whole(name).weights);
    old.iter()
        .flat_map(|counts| counts.weights.keys())
        .any(|term| !fresh.contains_key(term) && finding.withheld.longest.contains(&of_text(term)))
}
