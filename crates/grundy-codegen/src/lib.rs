//! Terms as text: a formula in Python, or a function in Python, C++ or Rust.
//!
//! This crate is internal and changes without notice: depend on `grundy` instead.

mod bounds;
mod declarations;
mod function;
mod guards;
mod helpers;
mod names;
mod table;
mod templates;
#[cfg(test)]
mod tests;
mod writer;

use std::sync::LazyLock;

use grundy_core::{Kind, Parameter};
use grundy_terms::Term;

pub use self::function::emit;
pub use self::table::emit_automaton;
use self::writer::Writer;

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

/// How long a term is to read, where each argument has a name of one letter.
pub fn length(term: &Term) -> usize {
    static PARAMETERS: LazyLock<Vec<Parameter>> = LazyLock::new(|| {
        let names = ('A'..='Z').chain('A'..='Z');
        names.map(|name| Parameter::new(&name.to_string(), "", Kind::Signed)).collect()
    });
    formula(term, &PARAMETERS).len()
}

/// A term as an expression that `check` accepts.
pub fn formula(term: &Term, parameters: &[Parameter]) -> String {
    let names = parameters.iter().map(|parameter| parameter.name.clone()).collect();
    Writer::new(Language::Python, names, parameters).write(term).text
}
