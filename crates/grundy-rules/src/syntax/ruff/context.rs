//! The errors that CPython finds after parsing, such as a `return` outside any function.
//!
//! They stop a script even in a part that never runs, and that is not converted.

use std::cell::RefCell;

use ruff_python_ast::statement_visitor::{self, StatementVisitor};
use ruff_python_ast::visitor::{Visitor, walk_expr, walk_stmt};
use ruff_python_ast::{self as py, PythonVersion};
use ruff_python_parser::semantic_errors::{
    LazyImportContext, SemanticSyntaxChecker, SemanticSyntaxContext, SemanticSyntaxError,
};
use ruff_text_size::TextRange;

use crate::diagnostic::{Diagnostic, Span};

pub(super) const OLDEST_PYTHON: PythonVersion = PythonVersion::PY311;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Kind {
    #[default]
    Module,
    Class,
    Function,
    Comprehension,
}

#[derive(Default)]
struct Scope<'a> {
    kind: Kind,
    is_in_loop: bool,
    /// Whether a function encloses it.
    is_nested: bool,
    parameters: Option<&'a py::Parameters>,
    globals: Vec<&'a py::Identifier>,
}

impl<'a> StatementVisitor<'a> for Scope<'a> {
    fn visit_stmt(&mut self, statement: &'a py::Stmt) {
        match statement {
            py::Stmt::Global(declared) => self.globals.extend(&declared.names),
            py::Stmt::FunctionDef(_) | py::Stmt::ClassDef(_) => {}
            _ => statement_visitor::walk_stmt(self, statement),
        }
    }
}

struct Walk<'a> {
    text: &'a str,
    checker: SemanticSyntaxChecker,
    scope: Scope<'a>,
    error: RefCell<Option<SemanticSyntaxError>>,
}

pub(super) fn check(body: &[py::Stmt], text: &str) -> Result<(), Box<Diagnostic>> {
    let (checker, scope, error) = Default::default();
    let mut walk = Walk { text, checker, scope, error };
    walk.scope.visit_body(body);
    walk.visit_body(body);
    walk.error.into_inner().map_or(Ok(()), |error| {
        let span = Span { start: error.range.start().into(), end: error.range.end().into() };
        Err(Diagnostic::new(span, format!("bad syntax: {error}"), "correct it"))
    })
}

impl<'a> Walk<'a> {
    fn within(&mut self, kind: Kind, work: impl FnOnce(&mut Self)) {
        let is_nested = self.scope.is_nested || self.scope.kind == Kind::Function;
        let outer =
            std::mem::replace(&mut self.scope, Scope { kind, is_nested, ..Scope::default() });
        work(self);
        self.scope = outer;
    }
}

impl<'a> Visitor<'a> for Walk<'a> {
    fn visit_stmt(&mut self, statement: &'a py::Stmt) {
        let mut checker = std::mem::take(&mut self.checker);
        checker.visit_stmt(statement, self);
        self.checker = checker;
        match statement {
            py::Stmt::FunctionDef(def) => self.within(Kind::Function, |this| {
                this.scope.parameters = Some(&def.parameters);
                this.scope.visit_body(&def.body);
                this.visit_body(&def.body);
            }),
            py::Stmt::ClassDef(class) => {
                self.within(Kind::Class, |this| this.visit_body(&class.body))
            }
            py::Stmt::For(py::StmtFor { iter: head, body, orelse, .. })
            | py::Stmt::While(py::StmtWhile { test: head, body, orelse, .. }) => {
                self.visit_expr(head);
                let was_in_loop = std::mem::replace(&mut self.scope.is_in_loop, true);
                self.visit_body(body);
                self.scope.is_in_loop = was_in_loop;
                self.visit_body(orelse);
            }
            _ => walk_stmt(self, statement),
        }
    }

    fn visit_expr(&mut self, expr: &'a py::Expr) {
        use py::Expr as E;
        let mut checker = std::mem::take(&mut self.checker);
        checker.visit_expr(expr, self);
        self.checker = checker;
        stacker::maybe_grow(64 << 10, 1 << 20, || match expr {
            E::Lambda(_) => self.within(Kind::Function, |this| walk_expr(this, expr)),
            E::Generator(_) | E::ListComp(_) | E::SetComp(_) | E::DictComp(_) => {
                self.within(Kind::Comprehension, |this| walk_expr(this, expr))
            }
            _ => walk_expr(self, expr),
        });
    }
}

/// Where it is in doubt, as about `async`, it answers so that there is an error.
impl SemanticSyntaxContext for Walk<'_> {
    fn future_annotations_or_stub(&self) -> bool {
        false
    }

    fn lazy_import_context(&self) -> Option<LazyImportContext> {
        None
    }

    fn python_version(&self) -> PythonVersion {
        OLDEST_PYTHON
    }

    fn source(&self) -> &str {
        self.text
    }

    fn global(&self, name: &str) -> Option<TextRange> {
        self.scope.globals.iter().rfind(|each| each.as_str() == name).map(|each| each.range)
    }

    fn has_nonlocal_binding(&self, _: &str) -> bool {
        self.scope.is_nested
    }

    fn in_async_context(&self) -> bool {
        false
    }

    fn in_await_allowed_context(&self) -> bool {
        false
    }

    fn in_yield_allowed_context(&self) -> bool {
        self.in_function_scope()
    }

    fn in_sync_comprehension(&self) -> bool {
        self.scope.kind == Kind::Comprehension
    }

    fn in_class_body_comprehension(&self) -> bool {
        false
    }

    fn in_module_scope(&self) -> bool {
        self.scope.kind == Kind::Module
    }

    fn in_function_scope(&self) -> bool {
        self.scope.kind == Kind::Function
    }

    fn in_generator_context(&self) -> bool {
        false
    }

    fn in_notebook(&self) -> bool {
        false
    }

    fn report_semantic_error(&self, error: SemanticSyntaxError) {
        self.error.borrow_mut().get_or_insert(error);
    }

    fn in_loop_context(&self) -> bool {
        self.scope.is_in_loop
    }

    fn is_bound_parameter(&self, name: &str) -> bool {
        self.scope.parameters.is_some_and(|all| all.includes(name))
    }
}
