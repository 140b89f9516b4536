//! Slices, `+` and f-strings, which together make one new sequence with no others on the way.
//!
//! So `row[:i] + (x,) + row[i + 1 :]` copies each item once, and as the key of a cache not at all.

use super::{Flow, Lowerer, Val};
use crate::diagnostic::Span;
use crate::ir::{Flavour, Operand, Ty, Unary};
use crate::syntax::{Expr, ExprKind, Operator};

/// The value of an expression, which may not have been built yet.
#[derive(Clone)]
pub(super) enum Term {
    Value(Val),
    /// A tuple, a str or a list of these parts, and the node that it is written at.
    Joined(Flavour, Vec<Part>, Span),
}

#[derive(Clone)]
pub(super) enum Part {
    /// The items of a buffer between two places, which are in order and within it.
    Run(Val, [Operand; 2]),
    Items(Vec<Val>),
}

impl Term {
    /// What it is joined to others as.
    pub(super) fn flavour(&self) -> Option<Flavour> {
        match self {
            Self::Joined(flavour, ..) => Some(*flavour),
            Self::Value(val) if val.ty.is_str() => Some(Flavour::Str),
            Self::Value(val) if val.ty.is_tuple() => Some(Flavour::Tuple),
            Self::Value(val) => val.ty.flavour().filter(|&flavour| flavour == Flavour::List),
        }
    }

    fn is_record(&self) -> bool {
        matches!(self, Self::Value(Val { ty: Ty::Record(_), .. }))
    }
}

/// Whether working it out may change a list.
fn may_act(expr: &Expr) -> bool {
    expr.any(|kind| {
        matches!(
            kind,
            ExprKind::Call(..)
                | ExprKind::Comprehension(..)
                | ExprKind::Starred(_)
                | ExprKind::Compare(..)
        )
    })
}

impl Lowerer<'_> {
    pub(super) fn term(&mut self, expr: &Expr) -> Flow<Term> {
        let term = self.at_node(expr.span, |this| match &expr.kind {
            ExprKind::Binary(Operator::Add, a, b) => this.added(a, b),
            ExprKind::Slice(parts) => this.sliced(parts),
            ExprKind::Format(pieces) => this.formatted(pieces),
            kind => this.expr_kind(kind).map(Term::Value),
        })?;
        if let (Term::Value(val), false) = (&term, self.place.is_prelude) {
            self.module.constants.extend(val.known_int().map(i64::unsigned_abs));
        }
        Ok(term)
    }

    pub(super) fn build(&mut self, term: Term) -> Flow<Val> {
        let (flavour, parts, node) = match term {
            Term::Value(val) => return Ok(val),
            Term::Joined(flavour, parts, node) => (flavour, parts, node),
        };
        let parts = Val::record(parts.into_iter().map(|part| match part {
            Part::Run(row, ends) => {
                Val::record([row].into_iter().chain(ends.map(|end| Val::word(Ty::Int, end))))
            }
            Part::Items(items) => Val::record([Val::record(items)]),
        }));
        self.at_node(node, |this| {
            let list = this.call_prelude("_joined", vec![parts])?;
            Ok(match flavour {
                Flavour::List => list,
                Flavour::Str => this.cast(&list, Ty::str()),
                _ => this.view(&list, flavour),
            })
        })
    }

    fn parts(&mut self, term: Term) -> Vec<Part> {
        match term {
            Term::Joined(_, parts, _) => parts,
            Term::Value(val) => vec![match val.ty {
                Ty::Record(_) => Part::Items(self.fields(&val)),
                Ty::Character => Part::Items(vec![val]),
                _ => {
                    let length = self.unary(Unary::Length, val.first());
                    Part::Run(val, [Operand::Int(0), length])
                }
            }],
        }
    }

    fn added(&mut self, a: &Expr, b: &Expr) -> Flow<Term> {
        let mut a = self.term(a)?;
        if a.flavour() == Some(Flavour::List) && may_act(b) {
            a = Term::Value(self.build(a)?);
        }
        let b = self.term(b)?;
        match a.flavour().filter(|&flavour| b.flavour() == Some(flavour)) {
            Some(flavour) if !a.is_record() || !b.is_record() => {
                let parts = [self.parts(a), self.parts(b)].concat();
                Ok(Term::Joined(flavour, parts, self.place.node))
            }
            _ => {
                let (a, b) = (self.build(a)?, self.build(b)?);
                self.binary(Operator::Add, a, b).map(Term::Value)
            }
        }
    }

    /// What is sliced, and then the start, the stop and the step.
    pub(super) fn slice_parts(&mut self, parts: &[Expr; 4]) -> Flow<Vec<Val>> {
        let mut parts = self.exprs(parts)?;
        (parts[0], parts[3]) = (self.present(parts[0].clone())?, self.narrowed(parts[3].clone())?);
        Ok(parts)
    }

    fn sliced(&mut self, parts: &[Expr; 4]) -> Flow<Term> {
        let mut parts = self.slice_parts(parts)?;
        match Term::Value(parts[0].clone()).flavour() {
            Some(flavour) if parts[0].ty.is_buffer() && parts[3].ty == Ty::None => {
                parts.pop();
                let ends = self.call_prelude("_ends", parts.clone())?.words;
                let run = Part::Run(parts.swap_remove(0), [ends[0], ends[1]]);
                Ok(Term::Joined(flavour, vec![run], self.place.node))
            }
            _ => self.slice(parts).map(Term::Value),
        }
    }

    fn formatted(&mut self, pieces: &[Expr]) -> Flow<Term> {
        let mut parts = Vec::new();
        for piece in pieces {
            let mut term = self.term(piece)?;
            if term.flavour() != Some(Flavour::Str) {
                let val = self.build(term)?;
                term = Term::Value(
                    self.at_node(piece.span, |this| this.call_prelude("str", vec![val]))?,
                );
            }
            parts.extend(self.parts(term));
        }
        Ok(Term::Joined(Flavour::Str, parts, self.place.node))
    }
}
