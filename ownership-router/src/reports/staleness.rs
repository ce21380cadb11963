//! Whether a repo has changed since it was indexed.

use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};
use plaintext::dates;

use crate::registry::current::Standing;
use crate::remedy::SCAN;
use crate::{Finding, Repo, Router};

/// The age from which another tool's entry counts as stale, if its files have no times.
const STALE_AFTER: SignedDuration = SignedDuration::from_hours(30 * 24);

impl Router {
    /// Why the entry of the repo called `name` may no longer be true.
    ///
    /// Only one that a person or another tool wrote can be in doubt. A scan's is brought up to date
    /// when the router is loaded.
    pub fn doubt(&self, name: &str, now: Timestamp) -> Option<Finding> {
        let repo = self.repo(name).filter(|_| !self.is_scanned())?;
        let indexed = dates::timestamp(&repo.last_indexed, &TimeZone::UTC).ok()?;
        let age = now.duration_since(indexed);
        let cause = match self.has_newer_file(repo, indexed) {
            Some(true) => "has changed since it was indexed".to_owned(),
            None if age > STALE_AFTER => {
                format!("was last indexed {} days ago", age.as_hours() / 24)
            }
            _ => return None,
        };
        let message = format!("`{}` {cause}, so its entry may be stale", repo.name);
        Some(Finding::with_action("stale", "", message, SCAN))
    }

    /// A finding if the stored entry of `repo` is behind its source, or may be.
    pub(crate) fn staleness(&self, repo: &Repo, now: Timestamp) -> Option<Finding> {
        let about = self.about(&repo.name).filter(|_| self.options().detect_drift);
        let Some(Standing::Behind(keys)) = about.map(|about| &about.standing) else {
            return self.doubt(&repo.name, now);
        };
        let (name, keys) = (&repo.name, keys.join("`, `"));
        let message = format!(
            "`{name}` has changed since it was indexed: routing knows its new `{keys}`, but the registry does not"
        );
        Some(Finding::with_action("stale", "", message, SCAN))
    }

    /// `None` if the repo's files have no times.
    #[cfg(feature = "scan")]
    fn has_newer_file(&self, repo: &Repo, indexed: Timestamp) -> Option<bool> {
        let (source, options) = (self.source(), self.options());
        let (folder, read) =
            (repo.folder().filter(|_| options.detect_drift)?, options.read.nested());
        let files =
            plaintext::walk::files(source, &folder, &read, |_| true, &mut Vec::new()).ok()?;
        let times =
            files.iter().filter_map(|file| Timestamp::try_from(source.modified(file).ok()??).ok());
        // `lastIndexed` is often cut to the second.
        times.max().map(|newest| newest.as_second() > indexed.as_second())
    }

    #[cfg(not(feature = "scan"))]
    fn has_newer_file(&self, _: &Repo, _: Timestamp) -> Option<bool> {
        None
    }
}
