//! The toolbox, with the host's settings as keywords.

use std::collections::BTreeMap;
use std::path::PathBuf;

use orienteer::task_context::Repository;
use orienteer::tools::{self, Cache, ReadOptions, TokenCounter};
use orienteer::vault_qa::Limits;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::{PyTraverseError, PyVisit};

use crate::callback::{Callback, detached};
use crate::errors::exception;
use crate::json;
use crate::reply::{Definition, Reply};

/// The tools of one project, and what the host allows them.
#[pyclass(frozen, module = "orienteer")]
pub(crate) struct Toolbox {
    tools: tools::Toolbox,
    read: ReadOptions,
    /// For the garbage collector: a callback may be a method of this toolbox's owner.
    callbacks: Vec<Callback>,
}

#[pymethods]
impl Toolbox {
    #[new]
    #[pyo3(signature = (
        root, *, read_only=false, only=None, tokens=None, max_tokens=None, structured=false,
        task=None, allow_roots=None, share_tasks=false, share_tickets=false, knowledge_folder=None,
        user_folders=None, feedback_folder=None, cache=None, threads=1, include=None, exclude=None,
        limits=None, token_counter=None, clock=None,
    ))]
    #[expect(clippy::too_many_arguments, reason = "keywords in Python")]
    fn new(
        root: PathBuf,
        read_only: bool,
        only: Option<Vec<String>>,
        tokens: Option<usize>,
        max_tokens: Option<usize>,
        structured: bool,
        task: Option<String>,
        allow_roots: Option<Vec<PathBuf>>,
        share_tasks: bool,
        share_tickets: bool,
        knowledge_folder: Option<PathBuf>,
        user_folders: Option<PathBuf>,
        feedback_folder: Option<PathBuf>,
        cache: Option<PathBuf>,
        threads: usize,
        include: Option<Vec<String>>,
        exclude: Option<Vec<String>>,
        limits: Option<BTreeMap<String, usize>>,
        token_counter: Option<Callback>,
        clock: Option<Callback>,
    ) -> PyResult<Self> {
        let read = ReadOptions::new()
            .threads(threads)
            .include(include.unwrap_or_default())
            .exclude(exclude.unwrap_or_default())
            .limits(with_limits(limits.unwrap_or_default())?);
        let read = cache.map(Cache::new).into_iter().fold(read, ReadOptions::cache);

        let mut tools = tools::Toolbox::open(root)
            .map_err(exception)?
            .git(tools::Git::new(std::process::Command::output))
            .read_only(read_only)
            .structured(structured)
            .allow_roots(allow_roots.unwrap_or_default())
            .read(read.clone());
        tools = only.into_iter().try_fold(tools, tools::Toolbox::only).map_err(exception)?;
        tools = tokens.into_iter().fold(tools, tools::Toolbox::tokens);
        tools = max_tokens.into_iter().fold(tools, tools::Toolbox::max_tokens);
        tools = task.into_iter().fold(tools, tools::Toolbox::task);
        tools = knowledge_folder.into_iter().fold(tools, tools::Toolbox::knowledge_folder);
        tools = user_folders.into_iter().fold(tools, tools::Toolbox::user_folders);
        tools = feedback_folder.into_iter().fold(tools, tools::Toolbox::feedback_folder);
        if share_tasks {
            tools = tools.share_tasks(|root| Repository::discover(root));
        }
        if share_tickets {
            tools = tools.share_tickets();
        }
        if let Some(counter) = token_counter.clone() {
            tools = tools.token_counter(TokenCounter::new(move |text| counter.count(text)));
        }
        if let Some(clock) = clock.clone() {
            tools = tools.clock(move || clock.now());
        }
        Ok(Self { tools, read, callbacks: token_counter.into_iter().chain(clock).collect() })
    }

    /// The tools on offer.
    fn definitions(&self) -> Vec<Definition> {
        self.tools.definitions().into_iter().map(Definition).collect()
    }

    /// A few lines for a system prompt, which say when to call each tool.
    fn instructions(&self) -> String {
        self.tools.instructions()
    }

    /// Calls a tool. A failure is a reply that says how to correct the call.
    #[pyo3(signature = (name, arguments=None))]
    fn call(
        &self,
        py: Python<'_>,
        name: &str,
        arguments: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Reply> {
        let arguments = arguments.map(json::arguments).transpose()?.unwrap_or_default();
        detached(py, || self.tools.call(name, arguments)).map(Reply::from)
    }

    /// Indexes the project ahead of the calls. The warnings say why an index was not stored.
    fn build_cache<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let warnings = detached(py, || self.tools.build_cache(&self.read))?.map_err(exception)?;
        json::serialized(py, &warnings)
    }

    /// Whether a call has met so many new pages that `build_cache` should run again.
    fn is_cache_behind(&self, py: Python<'_>) -> PyResult<bool> {
        detached(py, || self.tools.is_cache_behind())
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        self.callbacks.iter().try_for_each(|callback| callback.traverse(&visit))
    }
}

/// The default limits, but for those named.
fn with_limits(named: BTreeMap<String, usize>) -> PyResult<Limits> {
    let mut limits = Limits::default();
    for (name, limit) in named {
        match name.as_str() {
            "note_bytes" => limits.note_bytes = limit as u64,
            "data_bytes" => limits.data_bytes = limit as u64,
            "total_bytes" => limits.total_bytes = limit as u64,
            "query_bytes" => limits.query_bytes = limit,
            "files" => limits.files = limit,
            "depth" => limits.depth = limit,
            _ => {
                return Err(PyValueError::new_err(format!(
                    "there is no limit `{name}`; the limits are note_bytes, data_bytes, \
                     total_bytes, query_bytes, files and depth"
                )));
            }
        }
    }
    Ok(limits)
}
