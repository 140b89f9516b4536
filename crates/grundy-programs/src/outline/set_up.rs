//! The part of a script that sets a function up, without the part that reads input.

use std::cell::LazyCell;
use std::collections::HashMap;

use grundy_core::{Error, Result, Source};
use ruff_python_ast::Stmt;
use ruff_text_size::{Ranged, TextRange};

use super::effects::{Effects, INPUTS, Names};
use super::tree::{line_of, names_in};

/// A stretch of the text, and what takes its place.
pub(super) type Edit = (TextRange, String);

type Definition<'a> = (&'a Stmt, LazyCell<Effects<'a>, Box<dyn FnOnce() -> Effects<'a> + 'a>>);

/// A file's statements, with those of its `__main__` block.
pub(super) struct Module<'a> {
    top: &'a [Stmt],
    defined: HashMap<&'a str, Definition<'a>>,
    /// Those that are neither definitions nor imports.
    script: Vec<&'a Stmt>,
}

pub(super) fn as_main(statement: &Stmt) -> Option<&ruff_python_ast::StmtIf> {
    statement.as_if_stmt().filter(|own| names_in(&*own.test).any(|name| name == "__name__"))
}

impl<'a> Module<'a> {
    pub(super) fn new(top: &'a [Stmt]) -> Self {
        let mut module = Self { top, defined: HashMap::new(), script: Vec::new() };
        let block =
            |own: &'a Stmt| as_main(own).map_or(std::slice::from_ref(own), |main| &main.body);
        for statement in top.iter().flat_map(block) {
            let name = match statement {
                Stmt::FunctionDef(own) => &own.name,
                Stmt::ClassDef(own) => &own.name,
                Stmt::Import(_) | Stmt::ImportFrom(_) => continue,
                _ => {
                    module.script.push(statement);
                    continue;
                }
            };
            let effects = Box::new(move || Effects::of(statement));
            module.defined.insert(name, (statement, LazyCell::new(effects)));
        }
        module
    }

    /// These names, and all that the functions among them read.
    pub(super) fn reach(&self, mut names: Names<'a>) -> Names<'a> {
        let mut waiting = Vec::from_iter(names.clone());
        while let Some(name) = waiting.pop() {
            let reads = self.defined.get(name).into_iter().flat_map(|(_, effects)| &effects.reads);
            waiting.extend(reads.filter(|read| names.insert(read)));
        }
        names
    }

    /// The definition of a name, and the other variables that it changes.
    pub(super) fn definition(&self, name: &'a str) -> Option<(&'a Stmt, Names<'a>)> {
        let (statement, effects) = self.defined.get(name)?;
        Some((statement, &effects.changes - &[name].into()))
    }

    /// What the functions among these names change.
    fn changes(&self, names: &Names<'a>) -> Names<'a> {
        names.iter().filter_map(|name| self.definition(name)).flat_map(|(_, own)| own).collect()
    }

    /// What to replace, so that the file sets this function up and reads no input.
    pub(super) fn edits(&self, function: &'a str, source: &Source) -> Result<Vec<Edit>> {
        let (mut needed, inputs) = (self.reach([function].into()), Names::from(INPUTS));
        let (memos, mut tainted, mut bound) = (self.changes(&needed), inputs.clone(), Names::new());
        let (mut dropped, mut last_set_up) = (Vec::new(), None);
        for &statement in &self.script {
            let own = Effects::of(statement);
            let reads = self.reach(own.reads.clone());
            let indirect = self.changes(&(&reads - &needed));
            let changes = &own.changes | &indirect;
            if !reads.is_disjoint(&tainted) {
                // A script may empty the function's memo for each of its cases.
                let excused = &(&(&memos & &bound) - &indirect) | &inputs;
                if let Some(name) =
                    changes.intersection(&needed).find(|&name| !excused.contains(name))
                {
                    return Err(source.blame(line_of(statement, source.text()), needs_input(name)));
                }
                tainted.extend(&changes - &needed);
                dropped.push(statement.range());
                continue;
            }
            tainted = &tainted - &(&own.changes - &own.reads);
            if !changes.is_disjoint(&needed) {
                needed.extend(reads);
                last_set_up = Some(statement.start());
            }
            bound.extend(changes);
        }
        let mut edits = Vec::new();
        for main in self.top.iter().filter_map(as_main) {
            if last_set_up > Some(main.start()) {
                edits.push((main.test.range(), "True".into()));
                let late = self.script.iter().map(|each| each.range());
                dropped.extend(late.filter(|own| {
                    main.range.contains_range(*own) && Some(own.start()) > last_set_up
                }));
            } else {
                dropped.retain(|own| !main.range.contains_range(*own));
            }
        }
        edits.extend(dropped.into_iter().map(|range| (range, "pass".into())));
        Ok(edits)
    }
}

fn needs_input(name: &str) -> Error {
    Error::input(format!(
        "the function reads `{name}`, which is set by code that depends on the input"
    ))
    .with_help(format!(
        "pass `{name}` as an argument, or set it up in a statement that reads no input"
    ))
}

/// The text with these edits. Every other line keeps its number.
pub(super) fn edited(text: &str, mut edits: Vec<Edit>) -> String {
    edits.sort_by_key(|(range, _)| range.start());
    edits.dedup();
    let (mut new, mut done, mut breaks) = (String::new(), 0, 0);
    let copy = |new: &mut String, kept: &str, breaks: &mut usize| match kept.split_once('\n') {
        Some((line, rest)) => {
            *new += &format!("{line}{}{rest}", "\n".repeat(1 + std::mem::take(breaks)))
        }
        None => *new += kept,
    };
    for (range, replacement) in edits {
        copy(&mut new, &text[done..range.start().into()], &mut breaks);
        (done, breaks) = (range.end().into(), breaks + text[range].matches('\n').count());
        new += &replacement;
    }
    copy(&mut new, &text[done..], &mut breaks);
    new
}
