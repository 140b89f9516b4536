//! Visits to all the parts of a tree, in any scope.

use crate::syntax::{Def, Expr, ExprKind, Item, Name, Stmt, StmtKind};

/// What a visit meets.
#[derive(Clone, Copy)]
pub(crate) enum Node<'a> {
    Stmt(&'a Stmt),
    Expr(&'a Expr),
}

type Visit<'v, 'a> = &'v mut dyn FnMut(Node<'a>);

impl Def {
    pub(crate) fn walk<'a>(&'a self, visit: Visit<'_, 'a>) {
        self.parameters.iter().flat_map(|each| &each.default).for_each(|each| each.walk(visit));
        self.body.iter().for_each(|each| each.walk(visit));
    }

    /// Whether a `def` or a `lambda` inside it mentions a name.
    pub(crate) fn shares(&self, name: &str) -> bool {
        let mut is_shared = false;
        self.walk(&mut |node| {
            if let Node::Stmt(Stmt { kind: StmtKind::Def(inner), .. })
            | Node::Expr(Expr { kind: ExprKind::Lambda(inner), .. }) = node
            {
                is_shared |= inner.times_bound(name) == 0 && Mentions(name).of_def(inner) > 0;
            }
        });
        is_shared
    }
}

impl Stmt {
    /// The expressions that are directly in it.
    pub(super) fn exprs(&self) -> Vec<&Expr> {
        match &self.kind {
            StmtKind::Expr(expr)
            | StmtKind::Delete(expr)
            | StmtKind::Yield(expr)
            | StmtKind::YieldFrom(expr)
            | StmtKind::Assert(expr, _)
            | StmtKind::While { test: expr, .. } => vec![expr],
            StmtKind::Assign(targets, value) => targets.iter().chain([value]).collect(),
            StmtKind::Augment(target, _, value) | StmtKind::For { target, over: value, .. } => {
                vec![target, value]
            }
            StmtKind::If(arms, _) => arms.iter().map(|(test, _)| test).collect(),
            StmtKind::Return(value) => value.iter().collect(),
            StmtKind::Def(_)
            | StmtKind::Import(_)
            | StmtKind::Refused(_)
            | StmtKind::Break
            | StmtKind::Continue => Vec::new(),
        }
    }

    pub(crate) fn walk<'a>(&'a self, visit: Visit<'_, 'a>) {
        visit(Node::Stmt(self));
        self.exprs().into_iter().for_each(|expr| expr.walk(visit));
        match &self.kind {
            StmtKind::If(arms, otherwise) => {
                let within = arms.iter().flat_map(|(_, body)| body).chain(otherwise);
                within.for_each(|each| each.walk(visit));
            }
            StmtKind::For { body, otherwise, .. } | StmtKind::While { body, otherwise, .. } => {
                body.iter().chain(otherwise).for_each(|each| each.walk(visit));
            }
            StmtKind::Def(def) => def.walk(visit),
            _ => {}
        }
    }
}

impl Expr {
    pub(crate) fn walk<'a>(&'a self, visit: Visit<'_, 'a>) {
        visit(Node::Expr(self));
        let inner: Vec<&Self> = match &self.kind {
            ExprKind::Int(_)
            | ExprKind::Float(_)
            | ExprKind::Bool(_)
            | ExprKind::Str(_)
            | ExprKind::None
            | ExprKind::Ellipsis
            | ExprKind::Name(_)
            | ExprKind::Lambda(_) => Vec::new(),
            ExprKind::Walrus(_, inner)
            | ExprKind::Attribute(inner, _)
            | ExprKind::Starred(inner)
            | ExprKind::Unary(_, inner)
            | ExprKind::Not(inner)
            | ExprKind::Comprehension(_, _, inner) => vec![inner],
            ExprKind::Binary(_, a, b) | ExprKind::Index(a, b) => vec![a, b],
            ExprKind::Display(_, items) | ExprKind::Logic(_, items) | ExprKind::Format(items) => {
                items.iter().collect()
            }
            ExprKind::Formatted(parts) => parts.iter().collect(),
            ExprKind::Choice(parts) => parts.iter().collect(),
            ExprKind::Slice(parts) => parts.iter().collect(),
            ExprKind::Compare(first, rest) => {
                [&**first].into_iter().chain(rest.iter().map(|(_, operand)| operand)).collect()
            }
            ExprKind::Call(callee, arguments, keywords) => {
                let keywords = keywords.iter().map(|(_, value)| value);
                [&**callee].into_iter().chain(arguments).chain(keywords).collect()
            }
        };
        stacker::maybe_grow(64 << 10, 1 << 20, || {
            inner.into_iter().for_each(|each| each.walk(visit));
            if let ExprKind::Lambda(def) | ExprKind::Comprehension(_, def, _) = &self.kind {
                def.walk(visit);
            }
        });
    }

    /// Whether it, or any expression inside it, passes the test.
    pub(crate) fn any(&self, test: impl Fn(&ExprKind) -> bool) -> bool {
        let mut is_found = false;
        self.walk(&mut |node| is_found |= matches!(node, Node::Expr(expr) if test(&expr.kind)));
        is_found
    }

    /// Its name, if it is no more than one.
    pub(crate) fn as_name(&self) -> Option<&Name> {
        if let ExprKind::Name(name) = &self.kind { Some(name) } else { None }
    }
}

/// How often a name occurs.
#[derive(Clone, Copy)]
pub(crate) struct Mentions<'a>(pub(crate) &'a str);

impl Mentions<'_> {
    fn count<'a>(self, walk: impl FnOnce(Visit<'_, 'a>)) -> usize {
        let mut count = 0;
        walk(&mut |node| match node {
            Node::Expr(Expr { kind: ExprKind::Name(name) | ExprKind::Walrus(name, _), .. }) => {
                count += usize::from(&**name == self.0)
            }
            Node::Stmt(Stmt { kind: StmtKind::Def(def), .. }) => {
                count += usize::from(&*def.name == self.0)
            }
            _ => {}
        });
        count
    }

    pub(crate) fn of(self, expr: &Expr) -> usize {
        self.count(|visit| expr.walk(visit))
    }

    pub(crate) fn of_def(self, def: &Def) -> usize {
        self.count(|visit| def.walk(visit))
    }

    pub(crate) fn of_block(self, block: &[Stmt]) -> usize {
        self.count(|visit| block.iter().for_each(|each| each.walk(visit)))
    }

    pub(super) fn of_item(self, item: &Item) -> usize {
        let is = |name: &Name| usize::from(&**name == self.0);
        match item {
            Item::Import(import) if import.member.as_ref() == Some(&import.alias) => 0,
            Item::Import(import) => is(&import.alias),
            Item::Def(def) => is(&def.name) + self.of_def(def),
            Item::Constant(target, value) => self.of(target) + self.of(value),
            Item::Class(class) => {
                let methods = class.methods.iter().map(|def| self.of_def(def));
                let constants = class.constants.iter().map(|(_, value)| self.of(value));
                is(&class.name) + methods.chain(constants).sum::<usize>()
            }
            Item::Annotation(expr) => self.of(expr),
            Item::Statement(statement) => self.of_block(std::slice::from_ref(statement)),
            Item::Variable(name) => is(name),
        }
    }
}

/// Adds the names that an assignment to `target` binds.
pub(crate) fn collect_names(target: &Expr, names: &mut Vec<Name>) {
    match &target.kind {
        ExprKind::Name(name) => names.push(name.clone()),
        ExprKind::Starred(rest) => collect_names(rest, names),
        ExprKind::Display(_, items) => items.iter().for_each(|item| collect_names(item, names)),
        _ => {}
    }
}
