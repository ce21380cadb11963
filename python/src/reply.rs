//! What a toolbox hands back.

use orienteer::tools;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyString;

use crate::json::to_python;

/// What a model is told about a tool.
#[pyclass(frozen, module = "orienteer")]
pub(crate) struct Definition(pub(crate) tools::Definition);

#[pymethods]
impl Definition {
    #[getter]
    fn name(&self) -> &str {
        self.0.name
    }

    #[getter]
    fn description(&self) -> &str {
        self.0.description
    }

    #[getter]
    fn input_schema<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        to_python(py, &self.0.input_schema)
    }

    #[getter]
    fn output_schema<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.0.output_schema.as_ref().map(|schema| to_python(py, schema)).transpose()
    }

    #[getter]
    fn writes(&self) -> bool {
        self.0.writes
    }

    #[getter]
    fn idempotent(&self) -> bool {
        self.0.idempotent
    }

    fn __repr__(&self) -> String {
        format!("<orienteer.Definition of {}>", self.0.name)
    }
}

/// What a model gets back from a call.
#[pyclass(frozen, module = "orienteer")]
pub(crate) struct Reply {
    reply: tools::Reply,
    /// Made on first use, since most hosts read only the text.
    data: PyOnceLock<Py<PyAny>>,
}

impl From<tools::Reply> for Reply {
    fn from(reply: tools::Reply) -> Self {
        Self { reply, data: PyOnceLock::new() }
    }
}

#[pymethods]
impl Reply {
    #[getter]
    fn text(&self) -> &str {
        &self.reply.text
    }

    #[getter]
    fn is_error(&self) -> bool {
        self.reply.is_error
    }

    #[getter]
    fn data(&self, py: Python<'_>) -> PyResult<&Py<PyAny>> {
        self.data.get_or_try_init(py, || to_python(py, &self.reply.data).map(Bound::unbind))
    }

    fn __repr__(&self, py: Python<'_>) -> PyResult<String> {
        let kind = if self.reply.is_error { "error " } else { "" };
        Ok(format!("<orienteer.Reply {kind}{}>", PyString::new(py, &self.reply.text).repr()?))
    }
}
