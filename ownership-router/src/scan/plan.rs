//! The steps of a scan, in order.

use foldhash::HashSet;
use jiff::Timestamp;
use plaintext::{Changes, FileError, Source, Warning, walk};

use super::findings;
use super::report::{RepoStatus, ScannedRepo};
use super::reuse::{self, Digest, Recorder};
use super::survey::{self, Load, Survey};
use super::write::{Registry, secrets};
use crate::owners::lookup;
use crate::ranking::profile;
use crate::registry::discovery::Folder;
use crate::registry::sources::{Listing, drift, shelf};
use crate::{Options, Result};

/// The names in the cache of each repo's survey, and of the proof that a scan would change nothing.
const SURVEYS: &str = "repos-surveys";
const SETTLED: &str = "repos-settled";

pub(super) struct Plan {
    pub(super) repos: Vec<ScannedRepo>,
    pub(super) changes: Changes,
    pub(super) warnings: Vec<Warning>,
    /// Once `changes` are made, a scan of the same files has nothing to do. This says which files.
    settled: Option<Vec<u8>>,
}

pub(super) fn make(source: &dyn Source, options: &Options, now: Timestamp) -> Result<Plan> {
    let (limits, mut warnings) = (options.limits(), Vec::new());
    let (cache, ours) = (options.read.cache_for(source), Recorder::new(source));
    let mut registry = Registry::read(&ours, limits, &mut warnings)?;
    let folders = registry.folders_to_scan(source, options, &mut warnings)?;
    let listings = list(source, &folders, options, &mut warnings)?;
    let beside =
        survey::list_beside_the_repos(source, &folders, &options.read.nested(), &mut warnings)?;

    let repos =
        folders.iter().zip(&listings).map(|(repo, files)| (&repo.name, &repo.path, files.digest()));
    let inputs = (
        Vec::from_iter(repos),
        beside.digest(),
        registry.members(),
        lookup::outside_inputs(options),
    );
    let key: Digest = reuse::key(&inputs, limits);
    let kept = cache.as_ref().and_then(|cache| cache.get(SETTLED));
    if let Some(((), more)) = kept.and_then(|kept| reuse::take(&kept, key, source, &options.read)) {
        warnings.extend(more);
        return Ok(Plan {
            repos: registry.unchanged(),
            changes: Changes::new(),
            warnings,
            settled: None,
        });
    }

    let (mut facts, mut fingerprints, mut profiles, mut later) =
        (Vec::new(), Vec::new(), Vec::new(), Vec::new());
    for survey in survey_all(source, &folders, &listings, options, &mut warnings)? {
        later.extend(survey.warnings);
        facts.push(survey.facts);
        fingerprints.push(survey.fingerprint);
        profiles.push(survey.profile);
    }
    let root = survey::beside_the_repos(&ours, beside, limits, &mut later);
    let findings = findings::join(&ours, options, &folders, facts, &root, fingerprints, &mut later);
    let mut merged = Changes::new();
    let repos = registry.merge(&findings, now, &mut merged, &mut later)?;
    let kept = repos.iter().filter(|scanned| scanned.status != RepoStatus::Removed);
    let mut absent: HashSet<&str> = kept.map(|scanned| &*scanned.repo.name).collect();
    for folder in &folders {
        absent.remove(&*folder.name);
    }
    let mut changes = profile::store(&ours, profiles, &absent, limits)?;
    changes.extend(merged);
    later.extend(secrets::review(&ours, limits, &repos, &findings, &changes));

    let lasting = later.iter().filter(|warning| warning.code != secrets::REMOVED);
    let settled = cache.and_then(|_| ours.keep(key, &(), lasting, &changes));
    warnings.extend(later);
    Ok(Plan { repos, changes, warnings, settled })
}

impl Plan {
    /// Tells the cache that the registry is up to date, if it is.
    pub(super) fn remember(
        &self,
        source: &dyn Source,
        options: &Options,
        is_applied: bool,
    ) -> Option<Warning> {
        let settled = self.settled.as_ref().filter(|_| is_applied || self.changes.is_empty())?;
        options.read.cache_for(source)?.put(SETTLED, settled).err()
    }
}

fn list(
    source: &dyn Source,
    folders: &[Folder],
    options: &Options,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Listing>> {
    let mut paths: Vec<&str> = folders.iter().map(|folder| &*folder.path).collect();
    paths.sort_unstable();
    let nested = options.read.nested();
    let listed =
        walk::each(source, folders, &options.read, warnings, |scope, Folder { path, .. }| {
            let from_here = &paths[paths.partition_point(|other| *other < path.as_str())..];
            let inner =
                from_here.iter().copied().take_while(|other| other.starts_with(path.as_str()));
            Listing::of(source, scope, path, inner, &nested)
        })?;
    let mut listings = Vec::new();
    for (folder, listing) in folders.iter().zip(listed) {
        listings.push(match listing {
            Err(error @ FileError::Io { .. }) => {
                warnings.push(Warning::skipped(&folder.path, &error));
                Listing::default()
            }
            listing => listing?,
        });
    }
    Ok(listings)
}

/// Surveys the repos that changed, takes the others from the cache, and brings that up to date.
fn survey_all(
    source: &dyn Source,
    folders: &[Folder],
    listings: &[Listing],
    options: &Options,
    warnings: &mut Vec<Warning>,
) -> Result<Vec<Survey>> {
    let (cache, nested, load) =
        (options.read.cache_for(source), options.read.nested(), Load::default());
    let mut kept = shelf::load(cache.as_ref(), SURVEYS);
    let surveys =
        options.read.map(&Vec::from_iter(folders.iter().zip(listings)), |(repo, files)| {
            let earlier =
                cache.as_ref().map(|_| kept.get(&repo.path).map_or(&[][..], Vec::as_slice));
            Survey::of(source, repo, files, earlier, &nested, &load)
        })?;
    let mut surveys = surveys.into_iter().collect::<Result<Vec<_>, _>>()?;
    if let Some(cache) = cache.filter(|_| surveys.iter().any(|survey| survey.fresh.is_some())) {
        let mut stamps = shelf::load(Some(&cache), drift::BLOB);
        for (repo, survey) in folders.iter().zip(&mut surveys) {
            if let Some((stamp, survey)) = survey.fresh.take() {
                stamps.insert(repo.path.clone(), stamp);
                kept.insert(repo.path.clone(), survey.unwrap_or_default());
            }
        }
        let paths: HashSet<_> = folders.iter().map(|folder| &folder.path).collect();
        for (name, mut values) in [(SURVEYS, kept), (drift::BLOB, stamps)] {
            values.retain(|folder, _| paths.contains(folder));
            warnings.extend(cache.put(name, &shelf::encode(&values)).err());
        }
    }
    Ok(surveys)
}
