//! Python's values as JSON, and back.

use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyList, PyString};
use serde::Serialize;
use serde_json::Value;

/// A call's arguments as JSON text, which the toolbox reads as it does a model's.
pub(crate) fn arguments(arguments: &Bound<'_, PyAny>) -> PyResult<Value> {
    static ENCODE: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let py = arguments.py();
    if let Ok(text) = arguments.cast::<PyString>() {
        return Ok(text.to_string_lossy().into());
    }
    let encode = ENCODE.get_or_try_init(py, || {
        let options = PyDict::new(py);
        options.set_item("allow_nan", false)?;
        options.set_item("default", py.import("os")?.getattr("fspath")?)?;
        let encoder = py.import("json")?.call_method("JSONEncoder", (), Some(&options))?;
        encoder.getattr("encode").map(Bound::unbind)
    })?;
    encode.bind(py).call1((arguments,))?.extract().map(Value::String)
}

pub(crate) fn serialized<'py>(py: Python<'py>, it: &impl Serialize) -> PyResult<Bound<'py, PyAny>> {
    let value = serde_json::to_value(it).map_err(|error| PyValueError::new_err(error.to_string()));
    to_python(py, &value?)
}

pub(crate) fn to_python<'py>(py: Python<'py>, value: &Value) -> PyResult<Bound<'py, PyAny>> {
    match value {
        Value::Null => Ok(py.None().into_bound(py)),
        Value::Bool(flag) => flag.into_bound_py_any(py),
        Value::Number(number) => match (number.as_i64(), number.as_u64()) {
            (Some(whole), _) => whole.into_bound_py_any(py),
            (_, Some(whole)) => whole.into_bound_py_any(py),
            _ => number.as_f64().into_bound_py_any(py),
        },
        Value::String(text) => text.into_bound_py_any(py),
        Value::Array(items) => {
            let list = PyList::empty(py);
            items.iter().try_for_each(|item| list.append(to_python(py, item)?))?;
            Ok(list.into_any())
        }
        Value::Object(fields) => {
            let dict = PyDict::new(py);
            fields.iter().try_for_each(|(key, field)| dict.set_item(key, to_python(py, field)?))?;
            Ok(dict.into_any())
        }
    }
}
