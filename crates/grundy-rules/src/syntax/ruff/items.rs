//! The top level of a file, and its classes.

use ruff_python_ast as py;

use super::{Converter, Dialect, Result, outside, span};
use crate::syntax::{Class, Expr, ExprKind, Item, Mentions, Stmt, StmtKind, collect_names};

impl Converter<'_> {
    pub(super) fn items(&mut self, statements: &[py::Stmt]) -> Result<Vec<Item>> {
        let mut items = Vec::new();
        statements.iter().try_for_each(|statement| self.item(statement, &mut items))?;
        self.variables.sort_unstable();
        self.variables.dedup();
        Ok(self.variables.drain(..).map(Item::Variable).chain(items).collect())
    }

    fn item(&mut self, statement: &py::Stmt, items: &mut Vec<Item>) -> Result<()> {
        let (is_script, known) = (self.dialect == Dialect::Script, self.function.bindings.len());
        match statement {
            py::Stmt::If(block) if is_main_guard(block) => return Ok(()),
            py::Stmt::Expr(only) if !is_script && called(&only.value) == Some("print") => {
                return Ok(());
            }
            py::Stmt::ClassDef(class) => {
                items.push(Item::Class(self.class(class)?));
                return Ok(());
            }
            py::Stmt::AnnAssign(assign) if is_script => {
                items.push(Item::Annotation(self.expr(&assign.annotation)?));
            }
            _ => {}
        }
        let Some(Stmt { span, kind }) = self.statement(statement)? else { return Ok(()) };
        // Only what a plain assignment binds can be a constant.
        let mut constants = Vec::new();
        match kind {
            StmtKind::Import(all) => items.extend(all.into_iter().map(Item::Import)),
            StmtKind::Def(def) => items.push(Item::Def(def)),
            StmtKind::Assign(targets, value) if !is_script || targets.len() == 1 => {
                targets.iter().for_each(|each| collect_names(each, &mut constants));
                items.extend(targets.into_iter().map(|each| Item::Constant(each, value.clone())));
            }
            kind if is_script || is_recursion_limit(statement) => {
                items.push(Item::Statement(Stmt { span, kind }))
            }
            _ => {
                return outside(
                    statement,
                    "at the top level, a statement other than an import, a constant or a `def` is",
                    "move it into a function, or under `if __name__ == \"__main__\":`",
                );
            }
        }
        if is_script && matches!(items.last(), Some(Item::Constant(..) | Item::Statement(_))) {
            let bound = self.function.bindings[known..].iter();
            self.variables.extend(bound.filter(|name| !constants.contains(name)).cloned());
        }
        Ok(())
    }

    fn class(&mut self, class: &py::StmtClassDef) -> Result<Class> {
        let is_object = |base: &py::Expr| base.as_name_expr().is_some_and(|it| it.id == "object");
        let is_plain = class.decorator_list.is_empty()
            && class.keywords().is_empty()
            && class.type_params.is_none();
        let base = match class.bases() {
            [] if is_plain => None,
            [only] if is_plain => (!is_object(only)).then(|| self.expr(only)).transpose()?,
            _ => {
                return outside(&class.name, "this kind of class is", "keep the fields in a tuple");
            }
        };
        let (methods, constants, fields) = Default::default();
        let (name, span) = (class.name.as_str().into(), span(&class.name));
        let mut made = Class { name, span, base, methods, constants, fields };
        for statement in &class.body {
            if let py::Stmt::AnnAssign(field @ py::StmtAnnAssign { value: None, .. }) = statement
                && let Some(name) = field.target.as_name_expr()
            {
                made.fields.push((name.id.as_str().into(), self.expr(&field.annotation)?));
                continue;
            }
            if let py::Stmt::FunctionDef(def @ py::StmtFunctionDef { is_async: false, .. }) =
                statement
            {
                let method = self.def(def, true)?;
                let mut defaults = method.parameters.iter().flat_map(|each| &each.default);
                if !defaults.any(|default| mentions_member(&made, default)) {
                    made.methods.push(method);
                    continue;
                }
            }
            match self.statement(statement)?.map(|converted| converted.kind) {
                None => {}
                Some(StmtKind::Assign(ref targets, ref value))
                    if let [Expr { kind: ExprKind::Name(name), .. }] = &targets[..]
                        && !mentions_member(&made, value) =>
                {
                    made.constants.push((name.clone(), value.clone()))
                }
                Some(_) => {
                    let help = "give it only methods, and constants that do not use one another";
                    return outside(statement, "in a class, this statement is", help);
                }
            }
        }
        Ok(made)
    }
}

fn mentions_member(class: &Class, expr: &Expr) -> bool {
    let constants = class.constants.iter().map(|(name, _)| name);
    let mut names = constants.chain(class.methods.iter().map(|def| &def.name));
    names.any(|name| Mentions(name).of(expr) > 0)
}

/// The name that a call ends with.
fn called(expr: &py::Expr) -> Option<&str> {
    match &*expr.as_call_expr()?.func {
        py::Expr::Name(name) => Some(name.id.as_str()),
        py::Expr::Attribute(member) => Some(member.attr.as_str()),
        _ => None,
    }
}

fn is_recursion_limit(statement: &py::Stmt) -> bool {
    statement.as_expr_stmt().and_then(|only| called(&only.value)) == Some("setrecursionlimit")
}

fn is_main_guard(block: &py::StmtIf) -> bool {
    let py::Expr::Compare(test) = &*block.test else { return false };
    let is_main = |side: &py::Expr| {
        side.as_string_literal_expr().is_some_and(|text| text.value.to_str() == "__main__")
    };
    test.left.as_name_expr().is_some_and(|name| name.id == "__name__")
        && matches!((&*test.ops, &*test.comparators), ([py::CmpOp::Eq], [side]) if is_main(side))
        && block.elif_else_clauses.is_empty()
}
