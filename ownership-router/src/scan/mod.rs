//! Building the registry from the repos themselves.
//!
//! Each repo is surveyed alone (`survey`, `read`, `code`), the repos are joined (`links`,
//! `keywords`), and the result is merged with what people wrote (`write`).

mod code;
mod endpoint;
mod facts;
mod findings;
mod frameworks;
mod hosts;
mod keywords;
mod links;
mod members;
mod parse;
mod read;
mod report;
mod survey;
mod write;

use foldhash::HashSet;
use jiff::Timestamp;
use plaintext::{Changes, FileError, Source, Store, Warning};

pub use report::{RepoStatus, ScannedRepo};

use crate::ranking::profile;
use crate::{Options, Result};
use survey::{Load, Survey};
use write::Registry;

/// What a scan of a workspace found, and the writes that bring `.repo-orchestrator/` up to date.
///
/// ```
/// use ownership_router::{Memory, Options, Scan};
///
/// let files = Memory::new()
///     .with("kiln/README.md", "# Kiln\n\nSchedules firings.")
///     .with("kiln/app.js", "app.post('/firings', start)");
/// let now = "2026-03-02T09:00:00Z".parse()?;
/// let scan = Scan::run(&files, &Options::new(), now)?;
/// assert_eq!(scan.repos()[0].repo.endpoints, ["POST /firings"]);
/// assert!(Scan::plan(&files, &Options::new(), now)?.changes().is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Scan {
    repos: Vec<ScannedRepo>,
    changes: Changes,
    is_applied: bool,
    warnings: Vec<Warning>,
}

impl Scan {
    /// Scans the workspace and writes the result. `now` dates the entries that change.
    pub fn run(store: &impl Store, options: &Options, now: Timestamp) -> Result<Self> {
        // Reading every repo is too slow to do under the lock, so a lost race starts again.
        let mut attempts_left = 3;
        loop {
            let scan = Self::plan(store, options, now)?;
            attempts_left -= 1;
            match store.apply(&scan.changes) {
                Err(FileError::Conflict { .. }) if attempts_left > 0 => {}
                applied => return Ok(applied.map(|()| Self { is_applied: true, ..scan })?),
            }
        }
    }

    /// Scans the workspace and writes nothing. The registry is up to date if
    /// [`changes`](Self::changes) is empty.
    pub fn plan(source: &impl Source, options: &Options, now: Timestamp) -> Result<Self> {
        Self::plan_any(source, options, now)
    }

    fn plan_any(source: &dyn Source, options: &Options, now: Timestamp) -> Result<Self> {
        let (limits, mut warnings) = (options.limits(), Vec::new());
        let mut registry = Registry::read(source, limits, &mut warnings)?;
        let folders = registry.folders_to_scan(options, &mut warnings)?;

        let (nested, load) = (options.read.nested(), Load::default());
        let surveys =
            options.read.map(&folders, |repo| Survey::of(source, repo, &nested, &load))?;
        let (mut facts, mut fingerprints, mut profiles) = (Vec::new(), Vec::new(), Vec::new());
        for survey in surveys {
            let survey = survey?;
            warnings.extend(survey.warnings);
            facts.push(survey.facts);
            fingerprints.push(survey.fingerprint);
            profiles.push(survey.profile);
        }
        let findings =
            findings::join(source, options, &folders, facts, fingerprints, &mut warnings)?;

        let mut merged = Changes::new();
        let repos = registry.merge(&findings, now, &mut merged, &mut warnings)?;
        let kept = repos.iter().filter(|scanned| scanned.status != RepoStatus::Removed);
        let mut absent: HashSet<&str> = kept.map(|scanned| &*scanned.repo.name).collect();
        for folder in &folders {
            absent.remove(&*folder.name);
        }
        let mut changes = profile::store(source, profiles, &absent, limits)?;
        changes.extend(merged);
        warnings.extend(write::secrets::review(source, limits, &repos, &findings, &changes));
        warnings.sort();
        warnings.dedup();
        Ok(Self { repos, changes, is_applied: false, warnings })
    }

    /// Every repo as the scan leaves it, in the registry's order, then those that it removes.
    pub fn repos(&self) -> &[ScannedRepo] {
        &self.repos
    }

    /// The writes, for [`Store::apply`]. After [`run`](Self::run) they have been made.
    pub fn changes(&self) -> &Changes {
        &self.changes
    }

    /// The files and lines that were skipped.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}
