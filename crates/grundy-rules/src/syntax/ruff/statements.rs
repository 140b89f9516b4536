//! Statements and function definitions.

use std::sync::Arc;

use ruff_python_ast as py;

use super::expressions::operator;
use super::{Converter, Function, Result, outside, span};
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::{
    Cache, Def, Display, Expr, ExprKind, Form, Name, Parameter, Passing, Stmt, StmtKind,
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
        let known = self.function.bindings.len();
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
            S::FunctionDef(def) if !def.is_async => StmtKind::Def(self.def(def)?),
            S::FunctionDef(_) | S::For(_) => return refuse("`async` is", "leave it out"),
            S::ClassDef(_) => return refuse("a class is", "keep the fields in a tuple"),
            S::Global(_) | S::Nonlocal(_) => {
                return refuse(
                    "changing a variable outside the function is",
                    "pass it in and return the new value, or make it part of the position",
                );
            }
            S::Import(_) | S::ImportFrom(_) => {
                return refuse("an import that is not at the top level is", "move it to the top");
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

    /// Converts what is assigned to, and notes the names that it binds.
    pub(super) fn target(&mut self, target: &py::Expr) -> Result<Expr> {
        let kind = match target {
            py::Expr::Name(name) => {
                self.function.bindings.push(name.id.as_str().into());
                return self.expr(target);
            }
            py::Expr::Subscript(_) => return self.expr(target),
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

    fn def(&mut self, def: &py::StmtFunctionDef) -> Result<Arc<Def>> {
        let (mut cache, mut is_shared) = (None, false);
        for decorator in &def.decorator_list {
            let called = decorator.expression.as_call_expr().map(|call| &*call.func);
            let (first, name) = match called.unwrap_or(&decorator.expression) {
                py::Expr::Name(name) => (name.id.as_str(), name.id.as_str()),
                py::Expr::Attribute(member) if let py::Expr::Name(module) = &*member.value => {
                    (module.id.as_str(), member.attr.as_str())
                }
                _ => ("", ""),
            };
            match name {
                "cache" | "lru_cache" if cache.is_none() => {
                    cache = Some(Cache::new(first, span(decorator)))
                }
                "_shared" if self.is_prelude => is_shared = true,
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
        self.function.bindings.extend(cache.as_ref().map(|cache| cache.snapshot.clone()));
        let parameters = self.parameters(&def.parameters)?;
        let made =
            self.function(Form::Def, span(&def.name), parameters, |this| this.block(&def.body))?;
        Ok(Arc::new(Def { name: def.name.as_str().into(), cache, is_shared, ..made }))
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
        let Function { bindings, loop_bindings, is_generator, .. } =
            std::mem::replace(&mut self.function, outer);
        Ok(Def {
            name: if form == Form::Lambda { "lambda" } else { "comprehension" }.into(),
            span,
            form,
            is_prelude: self.is_prelude,
            is_generator,
            cache: None,
            is_shared: false,
            has_varying_defaults: self.function.loops > 0
                && parameters.iter().any(|each| each.default_holder.is_some()),
            parameters,
            body: body?,
            bindings,
            loop_bindings,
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
        for (passing, each, default) in
            named.chain(all.vararg.iter().map(|rest| (Passing::Rest, &**rest, None)))
        {
            if let Some(list @ (py::Expr::List(_) | py::Expr::Set(_) | py::Expr::ListComp(_))) =
                default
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
            let is_held =
                self.function.is_open && default.is_some_and(|default| !default.is_literal_expr());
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
