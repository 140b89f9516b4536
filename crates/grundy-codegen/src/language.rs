//! The languages of exported code.

/// A language that a law can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Language {
    /// Python 3.10 or later, with only its standard library.
    Python,
    /// C++17, for GCC or Clang.
    Cpp,
    /// Rust 1.84 or later.
    Rust,
}
