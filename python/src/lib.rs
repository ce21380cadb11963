//! The native half of the `orienteer` Python package. `orienteer/_native.pyi` documents it.

#![cfg(feature = "extension")]

mod callback;
mod errors;
mod json;
mod reply;
mod toolbox;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::errors::{Error, FileError, UnknownToolError};
    #[pymodule_export]
    use crate::reply::{Definition, Reply};
    #[pymodule_export]
    use crate::toolbox::Toolbox;

    #[pymodule_export]
    #[expect(non_upper_case_globals, reason = "Python's name for it")]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
