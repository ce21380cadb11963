//! Whether a repo has changed since it was indexed.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use plaintext::{Warning, dates};

use crate::finding::RESCAN;
use crate::{Finding, Repo, Router};

impl Router {
    /// A finding if the repo's entry may no longer be true.
    pub(crate) fn staleness(
        &self,
        repo: &Repo,
        now: Timestamp,
        warnings: &mut Vec<Warning>,
    ) -> Option<Finding> {
        let name = &repo.name;
        let message = match self.has_drifted(repo, warnings) {
            Some(false) => return None,
            Some(true) => {
                format!("`{name}` has changed since it was indexed, so its entry may be stale")
            }
            None => {
                let indexed = dates::timestamp(&repo.last_indexed, &TimeZone::UTC).ok()?;
                let age = now.duration_since(indexed);
                if age <= self.options().stale_after {
                    return None;
                }
                let days = age.as_hours() / 24;
                format!("`{name}` was last indexed {days} days ago, so its entry may be stale")
            }
        };
        Some(Finding::new("stale", "", message, RESCAN))
    }

    /// What the repo's files say, if they can.
    #[cfg(feature = "scan")]
    fn has_drifted(&self, repo: &Repo, warnings: &mut Vec<Warning>) -> Option<bool> {
        let options = Some(self.options()).filter(|options| options.compare_fingerprints)?;
        crate::scan::has_drifted(self.source(), repo, options).unwrap_or_else(|error| {
            warnings.push(Warning::skipped(&repo.path, &error));
            None
        })
    }

    #[cfg(not(feature = "scan"))]
    fn has_drifted(&self, _: &Repo, _: &mut Vec<Warning>) -> Option<bool> {
        None
    }
}
