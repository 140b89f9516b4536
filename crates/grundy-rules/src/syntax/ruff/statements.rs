//! Statements and function definitions.

use std::sync::Arc;

use ruff_python_ast as py;

use super::expressions::operator;
use super::{Converter, Dialect, Function, Result, outside, span};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::{
    Cache, Def, Display, Expr, ExprKind, Form, Import, Name, Parameter, Passing, Stmt, StmtKind,
};

impl Converter<'_> {
    fn block(&mut self, statements: &[py::Stmt]) -> Result<Vec<Stmt>> {
        statements.iter().filter_map(|each| self.statement(each).transpose()).collect()
    }

    fn loop_body(&mut self, statements: &[py::Stmt]) -> Result<Vec<Stmt>> {
        self.function.loops += 1;
        let body = self.block(statements);
        self.function.loops -= 1;
        body
    }

    /// Converts a statement, or gives `None` for one that does nothing.
    pub(super) fn statement(&mut self, statement: &py::Stmt) -> Result<Option<Stmt>> {
        use py::Stmt as S;
        let refuse = |what, instead| outside(statement, what, instead);
        let (known, is_script) = (self.function.bindings.len(), self.dialect == Dialect::Script);
        let kind = match statement {
            S::Pass(_) => return Ok(None),
            S::Expr(only) => match &*only.value {
                py::Expr::StringLiteral(_) | py::Expr::EllipsisLiteral(_) => return Ok(None),
                py::Expr::Yield(py::ExprYield { value, .. }) => {
                    self.function.is_generator = true;
                    StmtKind::Yield(self.or_none(value.as_deref(), statement)?)
                }
                py::Expr::YieldFrom(from) => {
                    self.function.is_generator = true;
                    StmtKind::YieldFrom(self.expr(&from.value)?)
                }
                other => StmtKind::Expr(self.expr(other)?),
            },
            S::Assign(assign) => {
                let targets = assign.targets.iter().map(|each| self.target(each));
                StmtKind::Assign(targets.collect::<Result<_>>()?, self.expr(&assign.value)?)
            }
            S::AnnAssign(assign) => match &assign.value {
                Some(value) => {
                    StmtKind::Assign(vec![self.target(&assign.target)?], self.expr(value)?)
                }
                None => return Ok(None),
            },
            S::AugAssign(assign) => StmtKind::Augment(
                self.target(&assign.target)?,
                operator(assign.op, statement)?,
                self.expr(&assign.value)?,
            ),
            S::Delete(delete) => match &delete.targets[..] {
                [item @ py::Expr::Subscript(_)] => StmtKind::Delete(self.expr(item)?),
                _ => return refuse("this form of `del` is", "delete one item: `del items[i]`"),
            },
            S::If(first) => {
                let mut arms = vec![(self.expr(&first.test)?, self.block(&first.body)?)];
                let mut otherwise = Vec::new();
                for clause in &first.elif_else_clauses {
                    match &clause.test {
                        Some(test) => arms.push((self.expr(test)?, self.block(&clause.body)?)),
                        None => otherwise = self.block(&clause.body)?,
                    }
                }
                StmtKind::If(arms, otherwise)
            }
            S::For(each) if !each.is_async => StmtKind::For {
                target: self.target(&each.target)?,
                over: self.expr(&each.iter)?,
                body: self.loop_body(&each.body)?,
                otherwise: self.block(&each.orelse)?,
            },
            S::While(repeat) => {
                let (test, body) = (self.expr(&repeat.test)?, self.loop_body(&repeat.body)?);
                let assigned = self.function.bindings[known..].to_vec();
                StmtKind::While { test, body, otherwise: self.block(&repeat.orelse)?, assigned }
            }
            S::Break(_) | S::Continue(_) if self.function.loops == 0 => {
                let cause = "bad syntax: this is not inside a loop";
                return Err(Diagnostic::new(
                    span(statement),
                    cause,
                    "use `return` to leave a function",
                ));
            }
            S::Break(_) => StmtKind::Break,
            S::Continue(_) => StmtKind::Continue,
            S::Return(result) => {
                StmtKind::Return(result.value.as_deref().map(|value| self.expr(value)).transpose()?)
            }
            S::Assert(claim) => {
                let message = claim.msg.as_deref().and_then(py::Expr::as_string_literal_expr);
                StmtKind::Assert(
                    self.expr(&claim.test)?,
                    message.map(|text| text.value.to_string()),
                )
            }
            S::FunctionDef(def) if !def.is_async => StmtKind::Def(self.def(def, false)?),
            S::FunctionDef(_) | S::For(_) => return refuse("`async` is", "leave it out"),
            S::ClassDef(_) => {
                return refuse("a class that is not at the top level is", "move it to the top");
            }
            S::Nonlocal(declared) if self.function.is_open => {
                let names = declared.names.iter().map(|name| (name.as_str().into(), span(name)));
                self.function.nonlocals.extend(names);
                return Ok(None);
            }
            S::Global(declared) if is_script => {
                self.function
                    .globals
                    .extend(declared.names.iter().map(|name| name.as_str().into()));
                return Ok(None);
            }
            S::Global(_) | S::Nonlocal(_) => {
                return refuse(
                    "changing a variable outside the function is",
                    "pass it in and return the new value, or make it part of the position",
                );
            }
            S::Import(all) => self.imports(None, &all.names),
            S::ImportFrom(all) => {
                let module = all.module.as_ref().filter(|_| all.level == 0).map_or(".", |m| m);
                self.imports(Some(module), &all.names)
            }
            // Any failure leaves a script to CPython, which raises what it should.
            S::Raise(_) if is_script => {
                StmtKind::Assert(Expr { span: span(statement), kind: ExprKind::Bool(false) }, None)
            }
            S::Raise(_) => return refuse("`raise` is", "use `assert`"),
            S::Try(_) => return refuse("`try` is", "test with `if` before what could fail"),
            S::Match(_) => return refuse("`match` is", "use `if` and `elif`"),
            S::With(_) => {
                return refuse("`with` is", "a rule file cannot touch files; use constants");
            }
            S::TypeAlias(_) => {
                return refuse("a `type` statement is", "write `Row = tuple[int, ...]`");
            }
            S::IpyEscapeCommand(_) => return refuse("a notebook command is", "remove it"),
        };
        if matches!(statement, S::For(_) | S::While(_)) && self.function.loops == 0 {
            self.function.loop_bindings.extend_from_slice(&self.function.bindings[known..]);
        }
        Ok(Some(Stmt { span: span(statement), kind }))
    }

    fn imports(&mut self, from: Option<&str>, names: &[py::Alias]) -> StmtKind {
        let import = |each: &py::Alias| {
            let package = each.name.split('.').next().unwrap_or_default();
            let alias: Name = each.asname.as_deref().unwrap_or(package).into();
            self.function.bindings.push(alias.clone());
            let member = from.map(|_| each.name.as_str().into());
            Import { module: from.unwrap_or(&each.name).into(), member, alias, span: span(each) }
        };
        StmtKind::Import(names.iter().map(import).collect())
    }

    /// Converts what is assigned to, and notes the names that it binds.
    pub(super) fn target(&mut self, target: &py::Expr) -> Result<Expr> {
        let kind = match target {
            py::Expr::Name(name) => {
                self.function.bindings.push(name.id.as_str().into());
                return self.expr(target);
            }
            py::Expr::Subscript(_) => return self.expr(target),
            py::Expr::Attribute(_) => {
                let help =
                    "an object holds nothing here; keep the fields in a tuple or a `namedtuple`";
                return outside(target, "assigning to an attribute is", help);
            }
            py::Expr::Starred(rest) => ExprKind::Starred(Box::new(self.target(&rest.value)?)),
            py::Expr::Tuple(py::ExprTuple { elts, .. })
            | py::Expr::List(py::ExprList { elts, .. }) => {
                let items = elts.iter().map(|each| self.target(each));
                ExprKind::Display(Display::Tuple, items.collect::<Result<_>>()?)
            }
            _ => {
                return outside(
                    target,
                    "assigning to this is",
                    "assign to a name or to `items[i]`",
                );
            }
        };
        Ok(Expr { span: span(target), kind })
    }

    pub(super) fn def(&mut self, def: &py::StmtFunctionDef, is_method: bool) -> Result<Arc<Def>> {
        let (mut cache, mut is_shared, mut is_static) = (None, false, false);
        for (place, decorator) in def.decorator_list.iter().enumerate() {
            match decorator.expression.as_name_expr().map(|name| name.id.as_str()) {
                Some("_shared") if self.dialect == Dialect::Prelude => is_shared = true,
                Some("staticmethod") if is_method && place == 0 => is_static = true,
                _ if cache.is_none()
                    && let Some(found) = self.cache(&decorator.expression)? =>
                {
                    cache = Some(found)
                }
                _ => {
                    return outside(
                        decorator,
                        "this decorator is",
                        "only `cache` and `lru_cache` are in it",
                    );
                }
            }
        }
        self.function.bindings.push(def.name.as_str().into());
        self.function.bindings.extend(cache.as_ref().map(|cache| cache.table.clone()));
        let parameters = self.parameters(&def.parameters)?;
        let returns = def.returns.as_deref().map(|each| self.expr(each)).transpose()?;
        let made =
            self.function(Form::Def, span(&def.name), parameters, |this| this.block(&def.body))?;
        let has_varying_defaults =
            made.has_varying_defaults || cache.is_some() && self.function.loops > 0;
        let name = def.name.as_str().into();
        Ok(Arc::new(Def {
            name,
            cache,
            is_shared,
            is_static,
            has_varying_defaults,
            returns,
            ..made
        }))
    }

    /// A decorator, if it is written as those of `functools` are.
    fn cache(&mut self, written: &py::Expr) -> Result<Option<Cache>> {
        /// What `lru_cache` holds unless it is told otherwise.
        const USUAL_SIZE: u8 = 128;
        let call = written.as_call_expr();
        let decorator = self.expr(call.map_or(written, |call| &call.func))?;
        let (ExprKind::Name(name) | ExprKind::Attribute(_, name)) = decorator.kind.clone() else {
            return Ok(None);
        };
        let plain = |kind| Expr { span: decorator.span, kind };
        let arguments = call.map(|call| &call.arguments);
        let size = match (&*name, arguments.map(|all| (all.len(), all))) {
            ("cache", None) => plain(ExprKind::None),
            ("lru_cache", None | Some((0, _))) => plain(ExprKind::Int(USUAL_SIZE.into())),
            ("lru_cache", Some((1, all)))
                if let Some(size) = all.find_argument_value("maxsize", 0) =>
            {
                self.expr(size)?
            }
            _ => return Ok(None),
        };
        let table = format!("(cache at {})", decorator.span.start).into();
        Ok(Some(Cache { decorator, name, size, table }))
    }

    /// Takes from a function the names that it declares to be another's, and tells that one.
    fn share_bindings(&mut self, inner: &mut Function) -> Result<()> {
        for name in &inner.globals {
            self.variables.extend(inner.bindings.iter().find(|bound| *bound == name).cloned());
        }
        let is_declared = |name: &Name| {
            inner.globals.contains(name) || inner.nonlocals.iter().any(|(own, _)| own == name)
        };
        inner.bindings.retain(|name| !is_declared(name));
        for (name, at) in inner.shared.drain(..).chain(inner.nonlocals.drain(..)) {
            if inner.bindings.contains(&name) {
                inner.bindings.push(name.clone());
                inner.loop_bindings.push(name);
            } else if self.function.is_open {
                self.function.shared.push((name, at));
            } else {
                let cause = format!("bad syntax: no function around this one has a `{name}`");
                return Err(Diagnostic::new(at, cause, "give it a value in the outer function"));
            }
        }
        Ok(())
    }

    /// Converts a body in a scope of its own.
    pub(super) fn function(
        &mut self,
        form: Form,
        span: Span,
        parameters: Vec<Parameter>,
        body: impl FnOnce(&mut Self) -> Result<Vec<Stmt>>,
    ) -> Result<Def> {
        let bindings = parameters.iter().map(|each| each.name.clone()).collect();
        let outer = std::mem::replace(
            &mut self.function,
            Function { bindings, is_open: true, ..Function::default() },
        );
        let body = body(self);
        let mut inner = std::mem::replace(&mut self.function, outer);
        let body = match body {
            Err(refusal) if self.dialect == Dialect::Script && form != Form::Comprehension => {
                (inner.shared, inner.is_generator) = Default::default();
                vec![Stmt { span, kind: StmtKind::Refused(refusal) }]
            }
            body => body?,
        };
        self.share_bindings(&mut inner)?;
        let Function { bindings, loop_bindings, globals, is_generator, .. } = inner;
        Ok(Def {
            name: if form == Form::Lambda { "lambda" } else { "comprehension" }.into(),
            span,
            form,
            is_prelude: self.dialect == Dialect::Prelude,
            is_generator,
            cache: None,
            is_shared: false,
            is_static: false,
            has_varying_defaults: self.function.loops > 0
                && parameters.iter().any(|each| each.default_holder.is_some()),
            parameters,
            returns: None,
            body,
            bindings,
            loop_bindings,
            globals,
        })
    }

    pub(super) fn parameters(&mut self, all: &py::Parameters) -> Result<Vec<Parameter>> {
        if let Some(keywords) = &all.kwarg {
            return outside(&**keywords, "a `**` parameter is", "name each parameter");
        }
        let with = |passing| move |each| (passing, each);
        let positional = all.posonlyargs.iter().chain(&all.args).map(with(Passing::Positional));
        let named = positional.chain(all.kwonlyargs.iter().map(with(Passing::KeywordOnly)));
        let named = named.map(|(passing, each): (_, &py::ParameterWithDefault)| {
            (passing, &each.parameter, each.default.as_deref())
        });
        let mut parameters: Vec<Parameter> = Vec::new();
        let can_hold = self.function.is_open || self.dialect == Dialect::Script;
        for (passing, each, default) in
            named.chain(all.vararg.iter().map(|rest| (Passing::Rest, &**rest, None)))
        {
            if let Some(list @ (py::Expr::List(_) | py::Expr::Set(_) | py::Expr::ListComp(_))) =
                default.filter(|_| !can_hold)
            {
                return outside(
                    list,
                    "a default that can be changed is",
                    "use a tuple or a frozenset",
                );
            }
            if parameters.iter().any(|earlier| *earlier.name == *each.name.as_str()) {
                let cause = format!("bad syntax: two parameters are called `{}`", each.name);
                return Err(Diagnostic::new(span(each), cause, "rename one of them"));
            }
            let is_held = can_hold && default.is_some_and(|default| !default.is_literal_expr());
            let default_holder: Option<Name> =
                is_held.then(|| format!("(default at {})", span(each).start).into());
            self.function.bindings.extend(default_holder.clone());
            parameters.push(Parameter {
                default_holder,
                name: each.name.as_str().into(),
                span: span(each),
                passing,
                annotation: each.annotation.as_deref().map(|each| self.expr(each)).transpose()?,
                default: default.map(|each| self.expr(each)).transpose()?,
            });
        }
        Ok(parameters)
    }
}
