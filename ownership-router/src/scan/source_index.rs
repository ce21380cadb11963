//! Bringing the index of the repos' source up to date after a scan.

use plaintext::{FileError, Source, Warning};

use super::{RepoStatus, Scan};
use crate::ranking::evidence::source::SourceIndex;
use crate::{Options, Result, SourceEvidence};

impl Scan {
    /// Without a cache there is nowhere to keep an index, and a router builds its own.
    pub(super) fn with_source_index(
        mut self,
        source: &dyn Source,
        options: &Options,
    ) -> Result<Self> {
        if options.source != SourceEvidence::On || options.read.cache_for(source).is_none() {
            return Ok(self);
        }
        let kept = self.repos.iter().filter(|scanned| scanned.status != RepoStatus::Removed);
        let repos: Vec<_> = kept.map(|scanned| scanned.repo.clone()).collect();
        self.warnings.extend(match SourceIndex::update(source, &repos, &options.read, None) {
            Ok(index) => index.warning(),
            Err(error @ FileError::Cancelled) => return Err(error.into()),
            Err(error) => Some(Warning::new(
                "no-source-index",
                "",
                format!("the source is not indexed: {error}"),
            )),
        });
        Ok(self)
    }
}
