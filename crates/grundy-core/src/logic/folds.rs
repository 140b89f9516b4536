//! Makes folds, and looks inside them.

use std::sync::atomic::{AtomicU32, Ordering};

use super::{Fold, FoldKind, Function, Linear, Prop, Symbol, Var};

/// The variables of folds, by their depth. No other variable is among them.
pub(super) const BOUND: std::ops::Range<Var> = 1 << 29..1 << 30;

/// A variable that nothing has yet. It is for a moment's work, since its number depends on all work before.
pub fn temporary() -> Var {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    NEXT.fetch_add(1, Ordering::Relaxed) | 1 << 31
}

impl Linear {
    /// A fold, where `each` gives the test and the number at an index. An xor takes 0 for a negative number.
    pub fn fold(kind: FoldKind, span: Self, each: impl FnOnce(Self) -> (Prop, Self)) -> Self {
        let index = temporary();
        let (test, body) = each(Self::var(index));
        let (test, body) = match kind {
            FoldKind::Sum => (Prop::Const(true), Self::choice(test, body, 0.into())),
            FoldKind::Xor => (Prop::Const(true), Self::choice(test, body.natural(), 0.into())),
            FoldKind::First => (test, 0.into()),
            FoldKind::Least | FoldKind::Greatest => (test, body),
        };
        let is_empty = Prop::at_most(span.clone(), 0.into()) == Prop::Const(true);
        match (kind, &test, body.known()) {
            _ if is_empty => return 0.into(),
            (FoldKind::First, Prop::Const(false), _) => return span.natural(),
            (FoldKind::First, Prop::Const(true), _) | (_, Prop::Const(false), _) => {
                return 0.into();
            }
            (FoldKind::Sum, _, Some(each)) => return span.natural().times(each.clone()),
            (FoldKind::Xor, ..) if body == 0.into() => return body,
            _ => {}
        }
        let mut var = BOUND.start;
        let mut deepen = |symbol: &Symbol| {
            if let Some(Function::Fold(inner)) = symbol.function() {
                var = var.max(inner.var + 1);
            }
            false
        };
        _ = test.contains(&mut deepen) || body.contains(&mut deepen);
        let bound = Self::var(var);
        let (test, body) = (test.substituted(index, &bound), body.substituted(index, &bound));
        Function::Fold(Fold { kind, span, var, test, body }).value()
    }

    /// The sum of a number for each index below `span`.
    pub fn sum(span: Self, each: impl FnOnce(Self) -> Self) -> Self {
        Self::fold(FoldKind::Sum, span, |index| (Prop::Const(true), each(index)))
    }

    /// How many indices below `span` pass a test.
    pub fn count(span: Self, test: impl FnOnce(Self) -> Prop) -> Self {
        Self::sum(span, |index| Self::truth(test(index)))
    }

    /// The least index that passes a test, or else the number of indices.
    pub fn first(span: Self, test: impl FnOnce(Self) -> Prop) -> Self {
        Self::fold(FoldKind::First, span, |index| (test(index), 0.into()))
    }

    /// The fold that it consists of, if it is just one.
    pub fn lone_fold(&self) -> Option<&Fold> {
        if let Function::Fold(fold) = self.lone_function()? { Some(fold) } else { None }
    }
}

impl Fold {
    /// How it joins its numbers.
    pub fn kind(&self) -> FoldKind {
        self.kind
    }

    /// How many indices it has, unless that is negative.
    pub fn span(&self) -> &Linear {
        &self.span
    }

    /// The test and the number at an index.
    pub fn at_index(&self, index: &Linear) -> (Prop, Linear) {
        (self.test.substituted(self.var, index), self.body.substituted(self.var, index))
    }

    /// Its variable, with the test and the number in terms of that. They are only to look at, since
    /// another fold may have the same variable.
    pub fn inside(&self) -> (Var, &Prop, &Linear) {
        (self.var, &self.test, &self.body)
    }

    /// What it comes to, written out for so many indices in place of its own.
    pub fn unrolled(&self, count: usize) -> Linear {
        let each = Vec::from_iter((0..count).map(|index| self.at_index(&index.into())));
        match self.kind {
            FoldKind::Sum => each.into_iter().map(|own| own.1).sum(),
            FoldKind::Xor => {
                each.into_iter().fold(0.into(), |total, own| Linear::xor(total, own.1))
            }
            FoldKind::First => {
                each.into_iter().enumerate().rev().fold(count.into(), |later, (index, own)| {
                    Linear::choice(own.0, index.into(), later)
                })
            }
            FoldKind::Least | FoldKind::Greatest => {
                let (has_any, best) = self.best_of(&each);
                Linear::choice(has_any, best, 0.into())
            }
        }
    }

    /// Whether any of some numbers passes its test, and then the best that does.
    fn best_of(&self, each: &[(Prop, Linear)]) -> (Prop, Linear) {
        if each.len() < 2 {
            return each.first().cloned().unwrap_or((Prop::Const(false), 0.into()));
        }
        let (low, high) = each.split_at(each.len() / 2);
        let ((has_one, one), (has_other, other)) = (self.best_of(low), self.best_of(high));
        let better = if self.kind == FoldKind::Least { Linear::min_with } else { Linear::max_with };
        let with_one = Linear::choice(has_other.clone(), better(one.clone(), other.clone()), one);
        (Prop::any([has_one.clone(), has_other]), Linear::choice(has_one, with_one, other))
    }

    /// The same over another number of indices.
    pub fn up_to(&self, span: Linear) -> Linear {
        Linear::fold(self.kind, span, |index| self.at_index(&index))
    }
}

impl Symbol {
    /// Whether it is the same at each index of the folds around it.
    pub fn is_closed(&self) -> bool {
        fn is_within(symbol: &Symbol, bound: &mut Vec<Var>) -> bool {
            let function = match symbol {
                Symbol::Var(var) => return !BOUND.contains(var) || bound.contains(var),
                Symbol::Function(_, function) => function,
            };
            let depth = bound.len();
            let mut numbers = Vec::from_iter(function.operands());
            if let Function::Fold(fold) = &**function {
                if !fold.span.terms().iter().all(|(own, _)| is_within(own, bound)) {
                    return false;
                }
                bound.push(fold.var);
                numbers = vec![&fold.body];
            }
            numbers.extend(function.test().into_iter().flat_map(Prop::all_numbers));
            let mut symbols = numbers.into_iter().flat_map(Linear::terms);
            let is_closed = symbols.all(|(own, _)| is_within(own, bound));
            bound.truncate(depth);
            is_closed
        }
        is_within(self, &mut Vec::new())
    }
}
