//! A function in Python, and what it may return.

use std::ffi::OsString;

use grundy_core::{Error, Source};
use num_bigint::BigInt;

/// Where a function is to be found.
#[derive(Clone, Debug)]
pub struct Script {
    /// The file. With a `pickle`, it is a text that only stands for the function.
    pub source: Source,
    /// `f`, or `Solution.f`. A bare name may also be that of a method of the only class that has it.
    pub function: String,
    /// A function of a running Python, in hexadecimal digits, and the folders that it imports from.
    pub pickle: Option<(String, Vec<String>)>,
    /// Whether `source` says all that the function does.
    pub is_complete: bool,
    /// The interpreter to use, unless the variable `GRUNDY_PYTHON` names one. It defaults to `python3`.
    pub python: Option<OsString>,
}

impl Script {
    pub(crate) fn interpreter(&self) -> OsString {
        let chosen = std::env::var_os("GRUNDY_PYTHON").filter(|chosen| !chosen.is_empty());
        chosen.or_else(|| self.python.clone()).unwrap_or_else(|| "python3".into())
    }
}

/// Gives an error about the interpreter its way forward.
pub(crate) fn needs_python(error: Error) -> Error {
    error.with_help(
        "a brute force needs Python 3.9 or later: install it, or name it in GRUNDY_PYTHON",
    )
}

/// What a call gave.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Returned {
    /// `True` or `False`.
    Truth(bool),
    /// `None`.
    Nothing,
    /// A whole number.
    Number(BigInt),
    /// A `str`.
    Text(String),
    /// Anything else, as its type and its value: `the float 0.5`.
    Other(String),
}

impl std::fmt::Display for Returned {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        use grundy_core::wording::abridged;
        match self {
            Self::Truth(truth) => f.write_str(if *truth { "True" } else { "False" }),
            Self::Nothing => f.write_str("None"),
            Self::Number(number) => f.write_str(&abridged(number)),
            Self::Text(text) => write!(f, "the str '{}'", abridged(text)),
            Self::Other(described) => f.write_str(described),
        }
    }
}
