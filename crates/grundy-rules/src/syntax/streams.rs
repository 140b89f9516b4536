//! Rewrites a `moves` that builds a collection and returns it, as one that yields each item.
//!
//! Logic follows only collections of a known length, and a `yield` needs none. The two give the same
//! moves if the collection is only added to, always returned, and has items that cannot change.

use std::sync::Arc;

use grundy_core::{Kind, Parameter};

use crate::syntax::{Def, Display, Expr, ExprKind, Item, Mentions, Name, Operator, Stmt, StmtKind};

struct Rewriter<'a> {
    items: &'a [Item],
    moves: &'a Def,
    /// Whether a position is one number, and so no collection.
    is_number: bool,
    /// The variable that holds the collection, once it is set.
    collection: Option<Name>,
    /// How many of that variable's mentions have been rewritten.
    mentions: usize,
}

impl Rewriter<'_> {
    /// The name and the arguments of a plain call of a built-in.
    fn call<'e>(&self, expr: &'e Expr) -> Option<(&'e str, &'e [Expr])> {
        let ExprKind::Call(callee, arguments, keywords) = &expr.kind else { return None };
        let ExprKind::Name(name) = &callee.kind else { return None };
        let defines = |item: &Item| match item {
            Item::Def(def) => def.name == *name,
            Item::Constant(target, _) => Mentions(name).of(target) > 0,
            import => Mentions(name).of_item(import) > 0,
        };
        let is_shadowed = self.moves.times_bound(name) > 0 || self.items.iter().any(defines);
        (keywords.is_empty() && !is_shadowed).then_some((name, arguments))
    }

    fn without_words<'e>(&self, item: &'e Expr) -> &'e Expr {
        if let Some(("say", [_, position])) = self.call(item) { position } else { item }
    }

    /// Whether nothing that runs later can change this item.
    fn is_steady(&self, item: &Expr) -> bool {
        let item = self.without_words(item);
        match &item.kind {
            ExprKind::Starred(_) => false,
            ExprKind::Display(Display::Tuple, _) => true,
            _ => self.is_number || matches!(self.call(item), Some(("tuple" | "sorted" | "Sum", _))),
        }
    }

    /// Whether each item of a comprehension is steady, and means the same outside its scope.
    fn yields_steadily(&self, def: &Def, block: &[Stmt]) -> bool {
        block.iter().all(|statement| match &statement.kind {
            StmtKind::Yield(item) => {
                self.is_steady(item)
                    && self
                        .call(self.without_words(item))
                        .is_none_or(|(name, _)| def.times_bound(name) == 0)
            }
            StmtKind::For { body, .. } => self.yields_steadily(def, body),
            StmtKind::If(arms, _) => arms.iter().all(|(_, body)| self.yields_steadily(def, body)),
            _ => false,
        })
    }

    fn is_collection(&mut self, expr: &Expr) -> bool {
        let is_it =
            matches!(&expr.kind, ExprKind::Name(name) if self.collection.as_ref() == Some(name));
        self.mentions += usize::from(is_it);
        is_it
    }

    /// Adds statements that yield the items of a collection. Gives how often the variable is among its
    /// parts, whose items have been yielded already.
    fn yields(&mut self, expr: &Expr, out: &mut Vec<Stmt>) -> Option<usize> {
        let mut add = |kind| out.push(Stmt { span: expr.span, kind });
        match (&expr.kind, self.call(expr)) {
            _ if self.is_collection(expr) => return Some(1),
            (ExprKind::Binary(Operator::Add | Operator::Or, a, b), _) => {
                return Some(self.yields(a, out)? + self.yields(b, out)?);
            }
            (_, Some(("list" | "set" | "frozenset" | "tuple" | "sorted", [inner]))) => {
                return self.yields(inner, out);
            }
            (_, Some(("list" | "set", []))) => {}
            (_, Some(("range", _))) => add(StmtKind::YieldFrom(expr.clone())),
            (
                ExprKind::Display(Display::Dict, _)
                | ExprKind::Comprehension(Some(Display::Dict), ..),
                _,
            ) => {
                return None;
            }
            (ExprKind::Display(_, items), _) if items.iter().all(|item| self.is_steady(item)) => {
                items.iter().for_each(|item| add(StmtKind::Yield(item.clone())));
            }
            (ExprKind::Comprehension(_, def, source), _)
                if self.yields_steadily(def, &def.body) =>
            {
                let kind = ExprKind::Comprehension(None, def.clone(), source.clone());
                add(StmtKind::YieldFrom(Expr { span: expr.span, kind }));
            }
            _ => return None,
        }
        Some(0)
    }

    fn block(&mut self, block: &[Stmt]) -> Option<Vec<Stmt>> {
        let mut out = Vec::new();
        block.iter().try_for_each(|statement| self.statement(statement, &mut out))?;
        Some(out)
    }

    fn statement(&mut self, statement: &Stmt, out: &mut Vec<Stmt>) -> Option<()> {
        let mut kind = statement.kind.clone();
        match &mut kind {
            StmtKind::Return(value) => {
                let due = usize::from(self.collection.is_some());
                self.yields(&value.take()?, out).filter(|&times| times == due)?;
            }
            StmtKind::Augment(target, Operator::Add | Operator::Or, more)
                if self.is_collection(target) =>
            {
                return (self.yields(more, out)? == 0).then_some(());
            }
            StmtKind::Expr(Expr { kind: ExprKind::Call(callee, arguments, keywords), .. })
                if let ExprKind::Attribute(target, method) = &callee.kind
                    && self.is_collection(target) =>
            {
                kind = match (&**method, &arguments[..], &keywords[..]) {
                    ("append" | "add", [item], []) if self.is_steady(item) => {
                        StmtKind::Yield(item.clone())
                    }
                    ("extend", [more], []) => return (self.yields(more, out)? == 0).then_some(()),
                    _ => return None,
                };
            }
            StmtKind::If(arms, otherwise) => {
                for body in arms.iter_mut().map(|(_, body)| body).chain([otherwise]) {
                    *body = self.block(body)?;
                }
            }
            StmtKind::For { body, otherwise, .. } | StmtKind::While { body, otherwise, .. } => {
                (*body, *otherwise) = (self.block(body)?, self.block(otherwise)?);
            }
            _ => {}
        }
        out.push(Stmt { span: statement.span, kind });
        Some(())
    }

    fn body(&mut self) -> Option<Vec<Stmt>> {
        let (moves, mut out) = (self.moves, Vec::new());
        let StmtKind::Return(Some(result)) = &moves.body.last()?.kind else { return None };
        for statement in &moves.body {
            let mut first = Vec::new();
            if let StmtKind::Assign(targets, value) = &statement.kind
                && let [Expr { kind: ExprKind::Name(name), .. }] = &targets[..]
                && self.collection.is_none()
                && Mentions(name).of(result) > 0
                && !matches!(value.kind, ExprKind::Comprehension(None, ..))
                && self.yields(value, &mut first).is_some()
            {
                (self.collection, self.mentions) = (Some(name.clone()), 1);
                out.extend(first);
            } else {
                self.statement(statement, &mut out)?;
            }
        }
        let all = self.collection.as_ref().map_or(0, |name| Mentions(name).of_def(moves));
        (all == self.mentions).then_some(out)
    }
}

/// The file with a generator for `moves`, if that returns a collection in a way that allows one.
pub(crate) fn streamed(items: &[Item], position: &[Parameter]) -> Option<Vec<Item>> {
    let (place, moves) = items.iter().enumerate().find_map(|(place, item)| match item {
        Item::Def(def) if &*def.name == "moves" && !def.is_generator => Some((place, def)),
        _ => None,
    })?;
    let is_number = |kind: &Kind| matches!(kind, Kind::Natural | Kind::Bool);
    let is_flat = match position {
        [Parameter { kind: Kind::Record(fields), .. }] => fields.iter().all(is_number),
        all => all.iter().all(|each| is_number(&each.kind)),
    };
    let is_called = items.iter().map(|item| Mentions("moves").of_item(item)).sum::<usize>() > 1;
    if !is_flat || is_called {
        return None;
    }
    let is_number = matches!(position, [only] if is_number(&only.kind));
    let body = Rewriter { items, moves, is_number, collection: None, mentions: 0 }.body()?;
    let mut items = items.to_vec();
    items[place] =
        Item::Def(Arc::new(Def { body, is_generator: true, cache: None, ..(**moves).clone() }));
    Some(items)
}
