//! Terms as text: a formula in Python, or a function in Python, C++ or Rust. Automata too.
//!
//! This crate is internal and changes without notice: depend on `grundy` instead.

mod bounds;
mod declarations;
mod diagram;
mod function;
mod guards;
mod helpers;
mod language;
mod names;
mod table;
#[cfg(test)]
mod tests;
mod writer;

use std::sync::LazyLock;

use grundy_core::{Kind, Parameter};
use grundy_terms::Term;

use self::bounds::{Bounds, MAX_ARGUMENT};
pub use self::declarations::{cpp_type, rust_type};
pub use self::diagram::{AutomatonFormat, emit_diagram};
pub use self::function::{Code, emit, emit_within};
pub use self::language::Language;
pub use self::names::variable_names;
pub use self::table::emit_automaton;
use self::writer::Writer;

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
    Writer::new(Language::Python, names, Bounds::new(parameters, MAX_ARGUMENT)).write(term).text
}
