//! The top level of a file: its imports, functions and constants.

use std::sync::Arc;

use foldhash::HashMap;
use grundy_core::Kind;
use grundy_core::wording::{listed, nearest};

use super::prelude::{self, BUILTINS, MODULES};
use super::{Dead, Flow, Lowerer, Mark, Val};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Operand, Stmt, Ty};
use crate::syntax::{Def, Expr, ExprKind, Item, Name};

#[derive(Default)]
pub(super) struct Module {
    names: HashMap<Name, Val>,
    /// Names that stand for annotations, such as `Row = tuple[int, ...]`.
    pub(super) aliases: HashMap<Name, Expr>,
    /// What each imported name is called in its module.
    pub(super) imports: HashMap<Name, Name>,
    /// The kinds of the parameters of `moves`, once the constants are done.
    pub(super) position: Vec<Kind>,
    /// Whether a move has been seen to give a `Sum`.
    pub(super) has_sums: bool,
    /// For each call of `say`, by where it starts: its place, until a move has taken its words.
    pub(super) sayings: std::collections::BTreeMap<u32, Option<Span>>,
    /// The characters of the string literals met so far.
    pub(super) alphabet: std::collections::BTreeSet<char>,
    /// The numbers that the lines so far spell out, without their signs.
    pub(super) constants: Vec<u64>,
    /// Where a path last came to an end for good, with the cause and a way forward.
    pub(super) dead_end: Option<(Span, String, String)>,
    /// The variables of the formula being lowered, listed for a message.
    pub(super) formula_names: String,
    /// Set by `--misere`, whatever the file says.
    pub(super) is_forced_misere: bool,
}

impl Module {
    pub(super) fn defines(&self, name: &str) -> bool {
        self.names.contains_key(name)
    }
}

fn members(module: &str) -> impl Iterator<Item = &'static str> + Clone {
    MODULES
        .iter()
        .filter(move |(name, _)| *name == module)
        .flat_map(|(_, all)| all.split_whitespace())
}

impl Lowerer<'_> {
    /// Defines the file's names, and writes the code that works out its constants.
    pub(super) fn top_level(&mut self, items: &[Item]) -> Flow<()> {
        for item in items {
            match item {
                Item::Import { module, member, alias, span } => {
                    self.at_node(*span, |this| this.import(module, member.as_deref(), alias))?;
                }
                Item::Def(def) => {
                    let function = self.function_value(def, None);
                    self.at_node(def.span, |this| this.define(&def.name, function))?;
                }
                Item::Constant(Expr { kind: ExprKind::Name(name), .. }, value)
                    if self.is_annotation(value) =>
                {
                    self.module.aliases.insert(name.clone(), value.clone());
                }
                Item::Constant(target, value) => {
                    let (known, val) = (self.module.constants.len(), self.expr(value)?);
                    if val.known_int().is_some() {
                        // It counts where it is used.
                        self.module.constants.truncate(known);
                    }
                    self.assign(target, val)?;
                }
            }
        }
        for item in items {
            if let Item::Def(def) = item {
                def.cache.iter().try_for_each(|cache| self.check_decorator(cache))?;
            }
        }
        let misere = Val::bool(self.module.is_forced_misere);
        self.module.names.entry("MISERE".into()).or_insert(misere);
        Ok(())
    }

    /// Brings in the modules and all their members, under the names that the file leaves free.
    pub(super) fn import_everything(&mut self) -> Flow<()> {
        for (module, _) in MODULES {
            for member in members(module).map(Some).chain([None]) {
                let name = member.unwrap_or(module);
                if !self.module.defines(name) {
                    self.import(module, member, &name.into())?;
                }
            }
        }
        Ok(())
    }

    fn import(&mut self, module: &str, member: Option<&str>, alias: &Name) -> Flow<()> {
        if module == "__future__" {
            return Ok(());
        }
        let Some(&(module, _)) = MODULES.iter().find(|(name, _)| *name == module) else {
            let help = match module {
                "typing" => "annotate with the built-in `tuple[...]` and `frozenset[...]`".into(),
                "collections" => prelude::COUNTING.into(),
                "sys" => {
                    "the search needs no recursion limit, and a rule file has no input or output"
                        .into()
                }
                _ => format!("the modules are {}", listed(MODULES.map(|(name, _)| name), "and")),
            };
            return Err(self.report(Diagnostic::outside(
                self.place.at,
                &format!("the module `{module}` is"),
                help,
            )));
        };
        let wanted: Vec<(&str, Name)> = match member {
            None => vec![("", alias.clone())],
            Some("*") => members(module).map(|name| (name, name.into())).collect(),
            Some(name) => vec![(name, alias.clone())],
        };
        for (name, alias) in wanted {
            let val = if name.is_empty() {
                Val::of(Ty::Module(module))
            } else {
                self.member(module, name)?
            };
            self.module.imports.insert(alias.clone(), name.into());
            self.module.names.insert(alias, val);
        }
        Ok(())
    }

    pub(super) fn member(&mut self, module: &str, name: &str) -> Flow<Val> {
        if !members(module).any(|member| member == name) {
            let help = match (prelude::name_advice(name), nearest(name, members(module))) {
                (Some(advice), _) => advice.into(),
                (_, Some(likely)) => format!("did you mean `{likely}`?"),
                _ => format!("from `{module}` it has {}", listed(members(module), "and")),
            };
            return Err(self.report(Diagnostic::outside(
                self.place.at,
                &format!("`{module}.{name}` is"),
                help,
            )));
        }
        let verdict = (1..).zip(["WIN", "LOSS", "DRAW"]).find(|&(_, verdict)| verdict == name);
        Ok(match (verdict, prelude::get(name)) {
            (Some((code, _)), _) => Val::word(Ty::Verdict, Operand::Int(code)),
            (_, Some(def)) => self.function_value(def, None),
            // A decorator, which was dealt with where it stands.
            _ => Val::of(Ty::Module("functools")),
        })
    }

    fn define(&mut self, name: &Name, val: Val) -> Flow<()> {
        let was_imported = self.module.imports.remove(name).is_some();
        if self.module.names.insert(name.clone(), val).is_some() && !was_imported {
            return Err(self.refuse(
                format!("`{name}` is defined twice"),
                "keep one, or give them different names",
            ));
        }
        Ok(())
    }

    pub(super) fn define_constant(&mut self, name: &Name, mut val: Val) -> Flow<()> {
        let types = &self.hints.types;
        if types.any(&val.ty, &Ty::is_generator) {
            return Err(self.refuse(
                "a generator can be read only once, so it cannot be a constant",
                "wrap it in `tuple(...)`",
            ));
        }
        if types.any(&val.ty, &Ty::is_changeable) {
            self.mark_file(Mark::ChangeableConstants);
        }
        if &**name == "MISERE" {
            let Some(flag) = val.known_int() else {
                return Err(
                    self.refuse("`MISERE` must be `True` or `False`", "write `MISERE = True`")
                );
            };
            val = Val::bool(flag != 0 || self.module.is_forced_misere);
        }
        let words = val.words.iter_mut().zip(val.ty.words());
        for (word, ty) in words.filter(|(word, _)| matches!(word, Operand::Var(_))) {
            let global = self.program.globals.len() as u32;
            self.program.globals.push(ty);
            self.emit(Stmt::SetGlobal(global, std::mem::replace(word, Operand::Global(global))));
        }
        self.define(name, val)
    }

    /// A function of the file, if it has one of this name.
    pub(super) fn top_level_function(&self, name: &str) -> Option<(Val, Arc<Def>)> {
        let val = self.module.names.get(name)?;
        let Ty::Function(closure) = val.ty else { return None };
        Some((val.clone(), self.def(closure))).filter(|(_, def)| !def.is_prelude)
    }

    pub(super) fn read_global(&mut self, name: &str) -> Flow<Val> {
        if !self.place.is_prelude {
            if let Some(val) = self.module.names.get(name) {
                return Ok(val.clone());
            }
            if !BUILTINS.split_whitespace().any(|builtin| builtin == name) {
                return Err(self.unknown(name));
            }
        }
        Ok(self.built_in(name))
    }

    fn unknown(&mut self, name: &str) -> Dead {
        let home = MODULES.iter().find(|(module, _)| members(module).any(|member| member == name));
        let locals = self.visible_names();
        let mut known: Vec<&str> =
            locals.iter().chain(self.module.names.keys()).map(|name| &**name).collect();
        known.sort_unstable();
        let help = match (home, prelude::name_advice(name)) {
            (Some((module, _)), _) => format!("add `from {module} import {name}`"),
            _ if members(name).next().is_some() => format!("add `import {name}`"),
            (_, Some(advice)) if name != "count" => {
                return self.report(Diagnostic::outside(
                    self.place.at,
                    &format!("`{name}` is"),
                    advice,
                ));
            }
            _ if self.place.scope.is_none() => {
                "a constant or a default may use only the constants above it".into()
            }
            _ => match nearest(name, BUILTINS.split_whitespace().chain(known)) {
                Some(likely) => format!("did you mean `{likely}`?"),
                None if !self.module.formula_names.is_empty() => {
                    format!("the formula's variables are {}", self.module.formula_names)
                }
                None => "define it, or make it a parameter".into(),
            },
        };
        self.refuse(format!("`{name}` is not defined"), help)
    }
}
