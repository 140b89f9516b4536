//! The top level of a file: its functions and constants, and in a script its variables and statements.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use grundy_core::Kind;
use grundy_core::wording::nearest;

use super::classes::Members;
use super::prelude::{self, BUILTINS, MODULES, members};
use super::statements::Exits;
use super::{Dead, Flow, Lowerer, Mark, Val};
use crate::diagnostic::Span;
use crate::ir::{Operand, Stmt, Ty};
use crate::syntax::{Def, Expr, ExprKind, Item, Name, is_hidden};

#[derive(Default)]
pub(super) struct Module {
    names: HashMap<Name, Val>,
    /// The box of each variable of a script.
    variables: HashMap<Name, Val>,
    /// The names that a function has been compiled with, and that so must keep their meaning.
    relied_on: HashSet<Name>,
    /// Whether the top level is being lowered.
    is_starting: bool,
    /// Names that stand for annotations, such as `Row = tuple[int, ...]`.
    pub(super) aliases: HashMap<Name, Expr>,
    /// Whether Python leaves annotations as text.
    pub(super) has_lazy_annotations: bool,
    /// What each imported name is called in its module.
    pub(super) imports: HashMap<Name, Name>,
    pub(super) classes: Vec<Members>,
    /// The `maxsize` of each cache that has one, by the name of its table.
    pub(super) cache_sizes: HashMap<Name, i64>,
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
        self.names.contains_key(name) || self.variables.contains_key(name)
    }
}

/// A name with its attributes, such as `sys.stdin`.
fn dotted(expr: &Expr) -> Option<String> {
    match &expr.kind {
        ExprKind::Attribute(owner, name) => Some(format!("{}.{name}", dotted(owner)?)),
        _ => expr.as_name().map(|name| name.to_string()),
    }
}

impl Lowerer<'_> {
    /// Defines the file's names, and writes the code that works out its constants.
    pub(super) fn top_level(&mut self, items: &[Item]) -> Flow<()> {
        self.module.is_starting = true;
        items.iter().try_for_each(|item| self.item(item))?;
        self.module.is_starting = false;
        if !self.program.is_script {
            let misere = Val::bool(self.module.is_forced_misere);
            self.module.names.entry("MISERE".into()).or_insert(misere);
        }
        Ok(())
    }

    fn item(&mut self, item: &Item) -> Flow<()> {
        match item {
            Item::Import(import) => self.import(import),
            Item::Def(def) => self.at_node(def.span, |this| {
                let function = this.defined(def)?;
                this.define_constant(&def.name, function)
            }),
            Item::Class(class) => self.at_node(class.span, |this| {
                let val = this.class(class)?;
                this.define_constant(&class.name, val)
            }),
            Item::Constant(Expr { kind: ExprKind::Name(name), .. }, value)
                if self.is_annotation(value) && !self.module.defines(name) =>
            {
                self.check_annotation(value)?;
                self.module.aliases.insert(name.clone(), value.clone());
                Ok(())
            }
            Item::Constant(target, value) => {
                let known = self.module.constants.len();
                let val = self.stream_method(value).map_or_else(|| self.expr(value), Ok)?;
                if val.known_int().is_some() {
                    // It counts where it is used.
                    self.module.constants.truncate(known);
                }
                self.assign(target, val)
            }
            Item::Annotation(annotation) => self.check_annotation(annotation),
            Item::Statement(statement) => {
                let known = self.module.constants.len();
                self.statements(std::slice::from_ref(statement), Exits::top_level())?;
                self.module.constants.truncate(known);
                Ok(())
            }
            Item::Variable(name) => {
                let key = self.intern(super::Point::Variable(self.place.context, name.clone()));
                let buffer = self.new_box(key);
                let buffer = self.in_globals(buffer);
                self.module.variables.insert(name.clone(), buffer);
                Ok(())
            }
        }
    }

    /// What `input = sys.stdin.readline` and the like give, which is harmless until it is called.
    fn stream_method(&self, value: &Expr) -> Option<Val> {
        const METHODS: [&str; 5] = [
            "sys.stdin.readline",
            "sys.stdin.read",
            "sys.stdin.buffer.readline",
            "sys.stdin.buffer.read",
            "sys.stdout.write",
        ];
        let path = dotted(value).filter(|path| METHODS.contains(&&**path))?;
        let is_sys = self.module.names.get("sys")?.ty == Ty::Module("sys");
        is_sys.then(|| Val::of(Ty::Foreign(path.into())))
    }

    pub(super) fn define_import(&mut self, alias: Name, name: Name, val: Val) -> Flow<()> {
        // A rule file may import over a name of its own, and a script may do so over any.
        self.module.imports.insert(alias.clone(), Name::default());
        self.define_constant(&alias, val)?;
        self.module.imports.insert(alias, name);
        Ok(())
    }

    fn define(&mut self, name: &Name, val: Val) -> Flow<()> {
        let was_imported = self.module.imports.remove(name).is_some();
        let old = self.module.names.insert(name.clone(), val.clone());
        let is_twice = match self.program.is_script {
            true => self.module.relied_on.contains(name) && old != Some(val),
            false => old.is_some() && !was_imported,
        };
        if is_twice || self.module.aliases.contains_key(name) {
            return Err(self.refuse(
                format!("`{name}` is defined twice"),
                "keep one, or give them different names",
            ));
        }
        Ok(())
    }

    /// Gives a value to a name of the top level.
    pub(super) fn define_constant(&mut self, name: &Name, mut val: Val) -> Flow<()> {
        if let Some(buffer) = self.module.variables.get(name).cloned() {
            self.note_global_variable();
            self.note_change(Operand::Int(0), false);
            return self.fill_box(&buffer, val);
        }
        if &**name == "MISERE" && !self.program.is_script {
            let Some(flag) = val.known_int() else {
                return Err(
                    self.refuse("`MISERE` must be `True` or `False`", "write `MISERE = True`")
                );
            };
            val = Val::bool(flag != 0 || self.module.is_forced_misere);
        }
        let is_table = is_hidden(name) && !self.program.is_script;
        let val = if is_table { self.in_globals(val) } else { self.lasting(val)? };
        self.define(name, val)
    }

    /// A value of the top level, in words that every function can read.
    pub(super) fn lasting(&mut self, val: Val) -> Flow<Val> {
        let types = &self.hints.types;
        if types.any(&val.ty, &Ty::is_generator) {
            return Err(self.refuse(
                "a generator can be read only once, so it cannot be a constant",
                "wrap it in `tuple(...)`",
            ));
        }
        if types.any(&val.ty, &Ty::is_changeable) && !self.program.is_script {
            self.mark_file(Mark::ChangeableConstants);
        }
        Ok(self.in_globals(val))
    }

    fn in_globals(&mut self, mut val: Val) -> Val {
        let words = val.words.iter_mut().zip(val.ty.words());
        for (word, ty) in words.filter(|(word, _)| matches!(word, Operand::Var(_))) {
            let global = self.program.globals.len() as u32;
            self.program.globals.push(ty);
            self.emit(Stmt::SetGlobal(global, std::mem::replace(word, Operand::Global(global))));
        }
        val
    }

    /// A function of the file, if it has one of this name.
    pub(super) fn top_level_function(&self, name: &str) -> Option<(Val, Arc<Def>)> {
        let val = self.module.names.get(name)?;
        let Ty::Function(closure) = val.ty else { return None };
        Some((val.clone(), self.def(closure))).filter(|(_, def)| !def.is_prelude)
    }

    /// Notes that the current line uses a value of the top level.
    pub(super) fn note_global(&mut self, ty: &Ty) {
        if self.program.is_script && !self.hints.types.is_steady(ty) {
            self.note_global_variable();
        }
    }

    fn note_global_variable(&mut self) {
        if !self.module.is_starting || self.function.instance.is_some() {
            self.mark_file(Mark::ChangingGlobals);
        }
    }

    pub(super) fn read_global(&mut self, name: &Name) -> Flow<Val> {
        if self.place.is_prelude {
            return Ok(self.built_in(name));
        }
        if let Some(buffer) = self.module.variables.get(name).cloned() {
            self.note_global_variable();
            return self.read_box(&buffer, name);
        }
        if self.module.is_starting && self.function.instance.is_some() {
            self.module.relied_on.insert(name.clone());
        }
        if let Some(val) = self.module.names.get(name).cloned() {
            self.note_global(&val.ty);
            return Ok(val);
        }
        let is_built_in = BUILTINS.split_whitespace().any(|builtin| builtin == &**name)
            || self.program.is_script && &**name == "print";
        match is_built_in && !self.module.aliases.contains_key(name) {
            true => Ok(self.built_in(name)),
            false => Err(self.unknown(name)),
        }
    }

    fn unknown(&mut self, name: &str) -> Dead {
        // These are more often meant as variables.
        let is_common =
            |module: &str| module == "operator" || matches!(name, "e" | "count" | "digits");
        let mut modules = MODULES.iter().map(|&(module, _)| module);
        let home = modules
            .clone()
            .find(|module| !is_common(module) && members(module).any(|member| member == name));
        let is_type = prelude::public_names("typing").into_iter().flatten().any(|it| it == name);
        let locals = self.visible_names();
        let mut known: Vec<&str> =
            locals.iter().chain(self.module.names.keys()).map(|name| &**name).collect();
        known.sort_unstable();
        let help = match (home.or(is_type.then_some("typing")), prelude::name_advice(name)) {
            (Some(module), _) => format!("add `from {module} import {name}`"),
            _ if modules.any(|module| module == name) => format!("add `import {name}`"),
            (_, Some(advice)) => return self.outside(&format!("`{name}` is"), advice),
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
