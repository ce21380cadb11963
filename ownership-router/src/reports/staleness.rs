//! Whether a repo has changed since it was indexed.

use jiff::Timestamp;
use jiff::tz::TimeZone;
use plaintext::{Warning, dates};

use crate::remedy::SCAN;
use crate::{Finding, Repo, Router};

impl Router {
    /// A finding if the repo's entry may no longer be true.
    #[cfg_attr(not(feature = "scan"), expect(unused_variables, clippy::ptr_arg))]
    pub(crate) fn staleness(
        &self,
        repo: &Repo,
        now: Timestamp,
        warnings: &mut Vec<Warning>,
    ) -> Option<Finding> {
        let indexed = dates::timestamp(&repo.last_indexed, &TimeZone::UTC).ok();
        let stale = |cause: &str| {
            let message = format!("`{}` {cause}, so its entry may be stale", repo.name);
            Finding::with_action("stale", "", message, SCAN)
        };
        #[cfg(feature = "scan")]
        if self.options().detect_drift {
            match self.has_changed(repo, indexed) {
                Ok(Some(changed)) => {
                    return changed.then(|| stale("has changed since it was indexed"));
                }
                Ok(None) => {}
                Err(error) => {
                    warnings.push(Warning::new("unreadable", &repo.path, error.to_string()))
                }
            }
        }
        let age =
            Some(now.duration_since(indexed?)).filter(|age| *age > self.options().stale_after)?;
        Some(stale(&format!("was last indexed {} days ago", age.as_hours() / 24)))
    }

    /// Keeps what [`staleness`](Self::staleness) learned about the files in the cache, if there is one.
    pub(crate) fn remember_files(&self) -> Option<Warning> {
        #[cfg(feature = "scan")]
        return self.stamps().save(self.source(), &self.options().read);
        #[cfg(not(feature = "scan"))]
        None
    }

    /// What the repo's files say, if they can: by our fingerprint, or else by their times.
    #[cfg(feature = "scan")]
    fn has_changed(&self, repo: &Repo, indexed: Option<Timestamp>) -> crate::Result<Option<bool>> {
        let (source, options) = (self.source(), self.options());
        let read = options.read.nested();
        if let Some(drifted) = self.stamps().has_drifted(source, repo, self.repos(), &read)? {
            return Ok(Some(drifted));
        }
        let Some((folder, indexed)) = repo.folder().zip(indexed) else { return Ok(None) };
        let files = plaintext::walk::files(source, &folder, &read, |_| true, &mut Vec::new())?;
        let times =
            files.iter().filter_map(|file| Timestamp::try_from(source.modified(file).ok()??).ok());
        let mut times = times.peekable();
        // `lastIndexed` is often cut to the second.
        Ok(times.peek().is_some().then(|| times.any(|time| time.as_second() > indexed.as_second())))
    }
}
