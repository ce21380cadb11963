//! Leaving the interpreter for a call, and coming back into it for the host's functions.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;

use jiff::tz::{Offset, TimeZone};
use jiff::{Timestamp, ZonedDateTime};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDateTime;
use pyo3::{PyTraverseError, PyVisit};

/// Does `work` without the GIL, and raises what a [`Callback`] raised meanwhile.
pub(crate) fn detached<T: Send>(py: Python<'_>, work: impl FnOnce() -> T + Send) -> PyResult<T> {
    py.detach(|| catch_unwind(AssertUnwindSafe(work))).map_err(|payload| {
        payload.downcast::<PyErr>().map_or_else(|panic| resume_unwind(panic), |error| *error)
    })
}

/// A function of the host's.
#[derive(Clone)]
pub(crate) struct Callback(Arc<Py<PyAny>>);

impl FromPyObject<'_, '_> for Callback {
    type Error = PyErr;

    fn extract(function: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        if !function.is_callable() {
            return Err(PyTypeError::new_err("expected a function"));
        }
        Ok(Self(Arc::new(function.to_owned().unbind())))
    }
}

impl Callback {
    pub(crate) fn count(&self, text: &str) -> usize {
        self.run(|count| count.call1((text,))?.extract())
    }

    pub(crate) fn now(&self) -> ZonedDateTime {
        self.run(|clock| {
            let mut now = clock.call0()?.cast_into::<PyDateTime>()?.into_any();
            if now.call_method0("utcoffset")?.is_none() {
                now = now.call_method0("astimezone")?;
            }
            let text: String = now.call_method0("isoformat")?.extract()?;
            let offset = now.call_method0("utcoffset")?.call_method0("total_seconds")?;
            let invalid = |error: jiff::Error| PyValueError::new_err(error.to_string());
            let offset = Offset::from_seconds(offset.extract::<f64>()? as i32).map_err(invalid)?;
            let instant: Timestamp = text.parse().map_err(invalid)?;
            Ok(instant.to_zoned_datetime(TimeZone::fixed(offset)))
        })
    }

    pub(crate) fn traverse(&self, visit: &PyVisit<'_>) -> Result<(), PyTraverseError> {
        visit.call(&*self.0)
    }

    /// The toolbox's callbacks cannot fail, and a made-up time or count must not reach a file. So an
    /// exception unwinds to [`detached`], which prints nothing.
    fn run<T>(&self, call: impl FnOnce(&Bound<'_, PyAny>) -> PyResult<T>) -> T {
        Python::attach(|py| call(self.0.bind(py)))
            .unwrap_or_else(|error| resume_unwind(Box::new(error)))
    }
}
