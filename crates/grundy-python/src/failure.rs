//! The library's errors as Python's exceptions.

use grundy_core::{Error, ErrorKind};
use pyo3::prelude::*;

pub type Answer<T> = Result<T, Failure>;

/// Why a call gives no answer. It can be made without the GIL.
pub enum Failure {
    Ours(Error),
    Python(PyErr),
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Ours(error)
    }
}

impl From<grundy::Error> for Failure {
    fn from(error: grundy::Error) -> Self {
        Self::Ours(grundy::internal::inner_error(error))
    }
}

impl From<PyErr> for Failure {
    fn from(error: PyErr) -> Self {
        Self::Python(error)
    }
}

impl From<Failure> for PyErr {
    fn from(failure: Failure) -> Self {
        let error = match failure {
            Failure::Ours(error) => error,
            Failure::Python(error) => return error,
        };
        let kind = match error.kind() {
            ErrorKind::Time => "time",
            ErrorKind::Memory => "memory",
            ErrorKind::Recursion => "recursion",
            ErrorKind::Interrupted => "interrupted",
            _ => "input",
        };
        let fault = error.excerpt().map(|at| (error.headline(), &at.file, at.line));
        Python::attach(|py| {
            let details = (kind, error.to_string(), error.help(), fault);
            let made =
                py.import("grundy._errors").and_then(|all| all.call_method1("of_kind", details));
            made.map_or_else(|failed| failed, PyErr::from_value)
        })
    }
}
