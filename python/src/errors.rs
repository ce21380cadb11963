//! The toolbox's errors as exceptions.

use orienteer::tools::{self, Remedy};
use pyo3::exceptions::PyException;
use pyo3::{PyErr, create_exception};

create_exception!(orienteer, Error, PyException, "The base of this package's exceptions.");
create_exception!(orienteer, FileError, Error, "A folder or file cannot be read or written.");
create_exception!(orienteer, UnknownToolError, Error, "`only` names a tool that does not exist.");

pub(crate) fn exception(error: tools::Error) -> PyErr {
    let message = Remedy::explain(&error, error.remedy(), tools::wording);
    match error {
        tools::Error::UnknownTool { .. } => UnknownToolError::new_err(message),
        tools::Error::File(_)
        | tools::Error::Repos(orienteer::ownership_router::Error::File(_))
        | tools::Error::Vault(orienteer::vault_qa::Error::File(_)) => FileError::new_err(message),
        _ => Error::new_err(message),
    }
}
