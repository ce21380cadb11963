//! Building the registry from the repos themselves.
//!
//! Each repo is surveyed alone (`survey`, `read`, `code`), the repos are joined (`links`,
//! `keywords`), and the result is merged with what people wrote (`write`). `plan` runs these steps, and
//! skips those whose result a cache still holds (`reuse`). A router runs them too, in memory (`current`).

mod code;
pub(crate) mod current;
mod endpoint;
mod facts;
mod findings;
mod fingerprint;
mod frameworks;
mod hosts;
mod keywords;
mod links;
mod listing;
pub(crate) mod members;
mod parse;
mod plan;
mod profile;
mod read;
mod report;
mod reuse;
mod shelf;
mod survey;
mod write;

use jiff::Timestamp;
use plaintext::{Changes, FileError, Source, Store, Warning};

use self::current::Current;
use self::plan::{Outcome, Plan};
pub use self::report::{RepoStatus, ScannedRepo};
use self::shelf::Shelf;
use self::write::{Mended, secrets};
use crate::{Options, Result};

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
    ///
    /// With a [`Cache`](crate::Cache) in the options, it reads only the repos whose files changed.
    ///
    /// # Errors
    ///
    /// [`Error::NoRepos`](crate::Error::NoRepos) if there is nothing to register, and others if a file under
    /// `.repo-orchestrator/` is damaged or cannot be written. A repo's own bad file is only a warning.
    pub fn run(store: &impl Store, options: &Options, now: Timestamp) -> Result<Self> {
        // Reading every repo is too slow to do under the lock, so a lost race starts again.
        let mut attempts_left = 3;
        loop {
            let scan = Self::plan(store, options, now)?;
            attempts_left -= 1;
            match store.apply(&scan.changes) {
                Err(FileError::Conflict { .. }) if attempts_left > 0 => {}
                applied => {
                    applied?;
                    // So that the next question, even one that must not wait, finds all in the cache.
                    if options.read.cache_for(store).is_some() {
                        Current::load(store, options, None)?;
                    }
                    return Ok(Self { is_applied: true, ..scan });
                }
            }
        }
    }

    /// Scans the workspace and writes nothing. The registry is up to date if
    /// [`changes`](Self::changes) is empty.
    pub fn plan(source: &impl Source, options: &Options, now: Timestamp) -> Result<Self> {
        let (limits, mut warnings) = (options.limits(), Vec::new());
        let ours = Mended::new(source, limits);
        ours.refuse_contested()?;
        let plan = Plan::new(source, &ours, None, options, &mut warnings)?;
        let Outcome { repos, findings, stored, changes, .. } =
            plan.carry_out(Some(now), &mut Shelf::new(), &mut warnings)?;
        warnings.extend(secrets::review(&ours, limits, &repos, &findings, &stored, &changes));
        warnings.sort();
        warnings.dedup();
        Ok(Self { repos, changes: ours.rebase(changes), is_applied: false, warnings })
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
