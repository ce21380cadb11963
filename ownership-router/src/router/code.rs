//! Loading the index of the source when a question first needs it.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use code_search::CodeIndex;
use plaintext::{FileError, Source, Warning};

use crate::ranking::evidence::source::Code;
use crate::{Options, Repo, SourceEvidence};

/// The index if it has any code, and why there is none or it is not stored.
type Loaded = (Option<Arc<Code>>, Vec<Warning>);

#[derive(Default)]
pub(super) struct LazyCode(Mutex<State>);

#[derive(Default)]
struct State {
    /// After a refresh it is the earlier snapshot's, which an update starts from.
    index: Option<CodeIndex>,
    is_fresh: bool,
    loaded: Option<Loaded>,
}

impl LazyCode {
    pub(super) fn given(index: CodeIndex) -> Self {
        Self(Mutex::new(State { index: Some(index), is_fresh: true, loaded: None }))
    }

    pub(super) fn refreshed(&self) -> Self {
        Self(Mutex::new(State { index: self.lock().index.clone(), ..State::default() }))
    }

    pub(super) fn get(
        &self,
        source: &Arc<dyn Source>,
        repos: &[Repo],
        options: &Options,
    ) -> Result<Loaded, FileError> {
        let mut state = self.lock();
        if let Some(loaded) = &state.loaded {
            return Ok(loaded.clone());
        }
        let of_code = code_search::Options::new().read(options.read.clone());
        let of_code = options.git.iter().cloned().fold(of_code, code_search::Options::git);
        let of_code = options.groups.groups().fold(of_code, code_search::Options::synonyms);
        let index = match (&state.index, options.source) {
            (Some(index), _) if state.is_fresh => Ok(Some(index.clone())),
            (_, SourceEvidence::Off) => Ok(None),
            (_, SourceEvidence::IfIndexed) => CodeIndex::load_if_ready(source.clone(), &of_code),
            (Some(earlier), SourceEvidence::On) => earlier.refresh().map(Some),
            (None, SourceEvidence::On) => CodeIndex::load(source.clone(), &of_code).map(Some),
        };
        let (index, warnings) = match index {
            Ok(index) => {
                (index.clone(), index.map(|index| index.warnings().to_vec()).unwrap_or_default())
            }
            Err(error) => (None, vec![unused(error)?]),
        };
        state.index.clone_from(&index);
        let code = index.map(|index| Code::new(index, repos)).filter(Code::has_code);
        Ok(state.loaded.insert((code.map(Arc::new), warnings)).clone())
    }

    fn lock(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Routing can do without the source, unless the caller has cancelled it.
pub(super) fn unused(error: code_search::Error) -> Result<Warning, FileError> {
    match error {
        code_search::Error::File(error @ FileError::Cancelled) => Err(error),
        error => Ok(Warning::new(
            "no-source-index",
            "",
            format!("routed without the index of the source: {error}"),
        )),
    }
}
