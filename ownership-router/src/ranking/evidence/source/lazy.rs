//! Opening or building the source index when a question first needs it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use plaintext::{FileError, Source, Warning};

use super::SourceIndex;
use crate::{Options, Repo, SourceEvidence};

/// The index if it has any code, and why there is none or it is not stored.
pub(crate) type Loaded = (Option<Arc<SourceIndex>>, Option<Warning>);

#[derive(Default)]
pub(crate) struct LazyIndex(Mutex<State>);

#[derive(Default)]
struct State {
    /// After a refresh it is the earlier snapshot's, which an update starts from.
    index: Option<Arc<SourceIndex>>,
    loaded: Option<Loaded>,
}

impl LazyIndex {
    pub(crate) fn refreshed(&self) -> Self {
        Self(Mutex::new(State { index: self.lock().index.clone(), loaded: None }))
    }

    /// The index. After one of the `failures` that damage causes it is built again, and after two given up.
    pub(crate) fn get(
        &self,
        source: &dyn Source,
        repos: &[Repo],
        options: &Options,
        failures: usize,
    ) -> Result<Loaded, FileError> {
        if options.source == SourceEvidence::Off {
            return Ok((None, None));
        }
        let (mut state, is_damaged) = (self.lock(), failures > 0);
        if let Some(loaded) = state.loaded.clone().filter(|_| !is_damaged) {
            return Ok(loaded);
        }
        let stored = (!is_damaged).then(|| SourceIndex::open(source, repos, &options.read));
        let mut loaded =
            (stored.flatten().map(Arc::new), is_damaged.then(|| unused("it is damaged")));
        #[cfg(feature = "scan")]
        if options.source == SourceEvidence::On
            && failures < 2
            && !loaded.0.as_deref().is_some_and(has_most_repos)
        {
            let earlier = loaded.0.as_deref().or(state.index.as_deref());
            loaded = match SourceIndex::update(source, repos, &options.read, earlier) {
                Ok(index) => {
                    let warning = index.warning();
                    (Some(Arc::new(index)), warning)
                }
                Err(error @ FileError::Cancelled) => return Err(error),
                Err(error) => (None, Some(unused(&error.to_string()))),
            };
        }
        state.index = loaded.0.clone();
        loaded.0 = loaded.0.take().filter(|index| index.repos_with_code > 0);
        Ok(state.loaded.insert(loaded).clone())
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// An index from before the clones were made has to be built again without waiting for a scan.
#[cfg(feature = "scan")]
fn has_most_repos(index: &SourceIndex) -> bool {
    2 * index.files_by_repo.iter().filter(|files| **files > 0).count() > index.files_by_repo.len()
}

fn unused(reason: &str) -> Warning {
    Warning::new("no-source-index", "", format!("routed without the index of the source: {reason}"))
}
