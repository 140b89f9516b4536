//! A whole program around a law: it reads a problem's input, and prints its output.

mod cpp;
mod main;
mod python;
mod rust;

use std::sync::Arc;

use grundy_codegen::{Code, Language, variable_names};
use grundy_core::{Kind, Parameter, Result};
use num_traits::ToPrimitive;

use self::main::{Main, only_python};
use crate::arguments::Binding;
use crate::file::Problem;
use crate::layout::Entry;

/// A problem, and which of its names a law takes.
#[derive(Clone)]
pub struct Submission {
    /// The problem.
    pub problem: Arc<Problem>,
    /// The law's arguments.
    pub binding: Binding,
}

impl std::fmt::Debug for Submission {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.problem.name)
    }
}

impl PartialEq for Submission {
    fn eq(&self, other: &Self) -> bool {
        self.problem.name == other.problem.name && self.binding == other.binding
    }
}

impl Eq for Submission {}

impl Submission {
    /// The program, given a law that defines `losing` and perhaps `drawn`, or else `value`.
    pub fn around(&self, law: &Code, language: Language) -> Result<String> {
        let (problem, layout) = (&*self.problem, &self.problem.layout);
        let mut known: Vec<Parameter> = Vec::new();
        for entry in layout.all() {
            if !known.iter().any(|each| each.name == entry.name) {
                known.push(Parameter::new(&entry.name, "", Kind::Signed));
            }
        }
        let variables = variable_names(&known, language, python::WORDS);
        let names = known.iter().map(|each| each.name.as_str()).zip(variables).collect();
        let exceeds = |entry: &Entry| {
            entry.domain().is_some_and(|own| own.widest.magnitude().to_i64().is_none())
        };
        let main = Main {
            problem,
            binding: &self.binding,
            law,
            language,
            names,
            is_wide: layout.all().any(exceeds),
        };
        let mut in_rows = layout
            .entries
            .iter()
            .filter(|entry| entry.count.is_some())
            .flat_map(|entry| [entry].into_iter().chain(entry.fields()));
        match language {
            Language::Python => python::main(&main),
            _ if in_rows.any(exceeds) => Err(only_python("a row has numbers of more than 64 bits")),
            Language::Cpp if !layout.letters().iter().all(char::is_ascii) => {
                Err(only_python("a word has letters beyond ASCII"))
            }
            Language::Cpp => cpp::main(&main),
            _ => rust::main(&main),
        }
    }
}
