//! The public form of an error.

use std::fmt;

use grundy_core::ErrorKind;

/// Why a question got no answer. It is displayed as its place and its cause.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(pub(crate) grundy_core::Error);

impl Error {
    /// Whether the input was bad, or which budget ran out.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind()
    }

    /// A way forward, worded for the command line.
    pub fn help(&self) -> Option<&str> {
        self.0.help()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl std::error::Error for Error {}
