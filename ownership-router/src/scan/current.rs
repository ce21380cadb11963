//! The registry as a scan would leave it now, worked out in memory and kept in the cache.

use std::sync::Arc;

use foldhash::HashMap;
use plaintext::{FileError, Source, Warning};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::plan::{Outcome, Plan};
use super::report::{RepoStatus, ScannedRepo};
use super::reuse::{self, Digest, Proof, Recorder};
use super::shelf::Shelf;
use super::write::Mended;
use crate::owners::lookup;
use crate::ranking::evidence::table::{self, Table};
use crate::registry::current::{About, Standing};
use crate::registry::discovery::Folder;
use crate::registry::layout::{REGISTRY, STATE};
use crate::registry::repo::BOOKKEEPING;
use crate::{Error, Options, Repo, Result, SourceEvidence};

/// Its name in the cache.
const BLOB: &str = "repos-current";

pub(crate) struct Current {
    pub(crate) repos: Vec<Repo>,
    /// One for each repo.
    pub(crate) about: Vec<About>,
    pub(crate) profiles: Arc<Table>,
    /// Says so if the cache could not take it.
    unsaved: Option<Warning>,
    setting: Digest,
    proof: Option<Proof>,
    /// Each repo's survey, if there is no cache to keep them in.
    surveys: Shelf,
}

/// A [`Current`] as the cache keeps it.
#[derive(Serialize, Deserialize)]
struct Kept {
    /// A digest of the release and the options.
    setting: Digest,
    proof: Option<Proof>,
    entries: Vec<Value>,
    about: Vec<About>,
    profiles: String,
}

impl Current {
    /// The workspace as it is now, or `None` if its stored registry has to do.
    ///
    /// A registry that a person or another tool wrote is taken as it is, until a scan adopts it.
    pub(crate) fn of(
        source: &dyn Source,
        has_registry: bool,
        options: &Options,
        earlier: Option<&Arc<Self>>,
        warnings: &mut Vec<Warning>,
    ) -> Result<Option<Arc<Self>>> {
        if has_registry && !source.exists(STATE)? {
            return Ok(None);
        }
        match Self::load(source, options, earlier) {
            Err(error) if has_registry && !matches!(error, Error::File(FileError::Cancelled)) => {
                let message = format!("is used as it is, and may be behind the source: {error}");
                warnings.push(Warning::new("stale", REGISTRY, message));
                Ok(None)
            }
            loaded => {
                warnings
                    .extend(loaded.iter().flatten().filter_map(|current| current.unsaved.clone()));
                loaded
            }
        }
    }

    /// `earlier` or the cache's, if nothing has changed. Otherwise it reads the repos that did.
    ///
    /// Under [`SourceEvidence::IfIndexed`] it is `None` if there is neither.
    pub(super) fn load(
        source: &dyn Source,
        options: &Options,
        earlier: Option<&Arc<Self>>,
    ) -> Result<Option<Arc<Self>>> {
        let (limits, cache) = (options.limits(), options.read.cache_for(source));
        let outside = lookup::outside_inputs(options);
        let setting = reuse::key(&(options.read.patterns(), outside), limits);
        let cached = || {
            let kept: Kept = serde_json::from_slice(&cache.as_ref()?.get(BLOB)?).ok()?;
            Some(Arc::new(Self::restore(kept, Shelf::new(), None)))
        };
        let known = earlier.cloned().or_else(cached).filter(|known| known.setting == setting);
        let must_not_wait = options.source == SourceEvidence::IfIndexed;
        if must_not_wait && known.is_none() {
            return Ok(None);
        }
        let proof = known.as_ref().and_then(|known| known.proof.as_ref());
        let known_key =
            proof.filter(|proof| proof.holds(source, &options.read)).map(|proof| proof.key);
        if known_key.is_some() && (must_not_wait || !options.detect_drift) {
            return Ok(known);
        }

        // What is wrong with the repos' own files is for a scan to report.
        let (recorder, mut warnings) = (Recorder::new(source), Vec::new());
        let ours = Mended::new(&recorder, limits);
        let plan = Plan::new(source, &ours, Some(Folder::root(source)), options, &mut warnings)?;
        let key = plan.key();
        if known_key == Some(key) {
            return Ok(known);
        }
        let mut surveys = known.map(|known| known.surveys.clone()).unwrap_or_default();
        let outcome = plan.carry_out(None, &mut surveys, &mut warnings)?;
        let kept = Kept::new(outcome, setting, recorder.proof(key));
        let unsaved =
            cache.and_then(|cache| cache.put(BLOB, &serde_json::to_vec(&kept).ok()?).err());
        Ok(Some(Arc::new(Self::restore(kept, surveys, unsaved))))
    }

    fn restore(kept: Kept, surveys: Shelf, unsaved: Option<Warning>) -> Self {
        let Kept { setting, proof, entries, about, profiles } = kept;
        let read = |(entry, about)| Some((Repo::read(entry, REGISTRY, &mut Vec::new())?, about));
        let (repos, about) = entries.iter().zip(about).filter_map(read).unzip();
        let profiles = Arc::new(Table::parse(profiles).unwrap_or_default());
        Self { repos, about, profiles, unsaved, setting, proof, surveys }
    }
}

impl Kept {
    fn new(outcome: Outcome, setting: Digest, proof: Option<Proof>) -> Self {
        let Outcome { mut repos, findings, stored, not_checked_out, .. } = outcome;
        let mut found: HashMap<_, _> =
            findings.into_iter().map(|found| (found.0.repo.name.clone(), found)).collect();
        // A repo whose profile is committed competes on that, wherever its folder has gone.
        repos.retain(|one| one.status != RepoStatus::Removed || stored.has(&one.repo.name));
        let mut counts = stored.counts(|repo| !found.contains_key(repo));
        let (mut entries, mut all) = (Vec::new(), Vec::new());
        for ScannedRepo { status, mut changed, repo } in repos {
            changed.retain(|key| key == "path" || !BOOKKEEPING.contains(&&**key));
            let standing = match status {
                RepoStatus::Added => Standing::Unregistered,
                _ if not_checked_out.contains(&repo.name) => Standing::NotCheckedOut,
                _ if changed.is_empty() => Standing::Same,
                _ => Standing::Behind(changed),
            };
            let mut about = About { standing, ..About::default() };
            match found.remove(&repo.name) {
                Some((finding, profile)) => {
                    counts.push(profile.whole(&repo.name));
                    about.readme = finding.readme().map(str::to_owned);
                    (about.purpose, about.keywords) = (finding.purpose, finding.repo.owns);
                    (about.endpoints, about.emits) = (finding.endpoints, finding.emits);
                }
                None if !repo.user_edited => about.keywords.clone_from(&repo.owns),
                None => {}
            }
            entries.push(json!(repo));
            all.push(about);
        }
        Self { setting, proof, entries, about: all, profiles: table::render(counts) }
    }
}
