//! `profiles.terms`: the profiles of the clones, for a teammate who lacks some of them.

use foldhash::{HashMap, HashSet};
use plaintext::{Changes, Damage, FileError, Limits, Source, Text, credentials};

use crate::ranking::evidence::table::{self, Table};
use crate::registry::layout::PROFILES;
use crate::scan::findings::Finding;
use crate::scan::profile::Profile;
use crate::scan::report::ScannedRepo;

/// A damaged table counts as empty, since a scan writes it again.
pub(super) fn read(source: &dyn Source, limits: &Limits) -> Result<Table, FileError> {
    let text = match Text::read(source, PROFILES, limits.data_bytes, &mut Vec::new()) {
        Err(FileError::Damaged { .. }) => None,
        text => text?,
    };
    match text.map(|text| Table::parse(text.into_string())) {
        Some(Err(damage @ Damage::NewerVersion)) => Err(FileError::damaged(PROFILES, damage)),
        table => Ok(table.and_then(Result::ok).unwrap_or_default()),
    }
}

/// Plans the table for `repos`. One that was not read keeps its `stored` profile, and so does a clone
/// whose documents still have the `earlier` hash.
pub(super) fn plan(
    source: &dyn Source,
    limits: &Limits,
    stored: &Table,
    earlier: &HashMap<String, String>,
    repos: &[ScannedRepo],
    findings: &[(Finding, Profile)],
) -> Result<Changes, FileError> {
    let (mut kept, mut all) =
        (HashSet::from_iter(repos.iter().map(|one| &*one.repo.name)), Vec::new());
    for (finding, profile) in findings {
        let (name, hash) = (&finding.repo.name, finding.profile.as_ref());
        if hash.is_none() || hash != earlier.get(name) || !stored.has(name) || stored.is_merged {
            kept.remove(&**name);
            all.extend(hash.map(|_| profile.shared(name)));
        }
    }
    all.extend(stored.counts(|repo| kept.contains(repo)));
    for counts in &mut all {
        counts.weights.retain(|term, _| !credentials::is_folded_key(term));
    }
    if !all.is_empty() {
        return table::plan_write(source, PROFILES, table::render(all), limits);
    }
    let mut changes = Changes::new();
    if let Some(old) = source.read(PROFILES, limits.data_bytes)? {
        changes.remove(PROFILES, &old);
    }
    Ok(changes)
}
