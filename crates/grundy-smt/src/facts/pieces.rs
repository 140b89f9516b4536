//! Writes a sum or an xor over a row that a move has changed by those over parts of the old row.
//!
//! The number at an index then depends on which side of some borders that is. Between borders it has a
//! plain form, whose total from one index to another is the difference of two totals from 0.

use grundy_core::logic::{
    Fold, FoldKind, Function, Linear, Prop, Rewriter, Symbol, Var, temporary,
};
use num_bigint::BigInt;
use num_traits::{One, Signed};

use super::words::{at_least, at_most, equal, is_even};

/// The most pieces of one fold.
const MAX_PIECES: usize = 24;

/// `slope * index + offset`.
pub(super) struct Line {
    slope: BigInt,
    offset: Linear,
}

impl Line {
    /// The last index before it passes a value, as it rises or falls.
    pub(super) fn reaches(&self, value: &Linear) -> Linear {
        (value.clone() - self.offset.clone()).times(self.slope.signum()).quotient(&self.slope.abs())
    }
}

/// A number as a line, if it is one that is not flat, and has no other fold's index in it.
pub(super) fn in_terms_of(number: &Linear, index: Var) -> Option<Line> {
    let (own, slope) = number.terms().iter().find(|(own, _)| *own == Symbol::Var(index))?;
    let offset = number.replacing(own, &0.into());
    let is_plain = number.divisor().is_one()
        && !offset.mentions(index)
        && offset.terms().iter().all(|own| own.0.is_closed());
    is_plain.then(|| Line { slope: slope.clone(), offset })
}

/// A comparison of the index alone.
pub(super) struct Border {
    test: Prop,
    /// The one index at which it may hold, if it is an equation. Otherwise it changes after this one.
    pub(super) index: Linear,
    holds_before: bool,
}

/// The borders within a test and a number.
pub(super) fn borders(test: &Prop, number: &Linear, index: Var) -> Vec<Border> {
    fn gather(prop: &Prop, index: Var, found: &mut Vec<Border>) {
        prop.inner().iter().for_each(|inner| gather(inner, index, found));
        if let Prop::Zero(number) | Prop::AtMostZero(number) = prop
            && let Some(line) = in_terms_of(number, index)
        {
            let holds_before = line.slope.is_positive() || matches!(prop, Prop::Zero(_));
            let index = line.reaches(&(if holds_before { 0 } else { 1 }).into());
            found.push(Border { test: prop.clone(), index, holds_before });
        }
    }
    let mut found = Vec::new();
    gather(test, index, &mut found);
    let mut note = |symbol: &Symbol| {
        symbol
            .function()
            .and_then(Function::test)
            .into_iter()
            .for_each(|own| gather(own, index, &mut found));
        false
    };
    _ = test.contains(&mut note) || number.contains(&mut note);
    found
}

/// How far from its own index a number reads its first item.
fn shift_of(number: &Linear, index: Var) -> Linear {
    let mut shift = None;
    number.contains(&mut |symbol| {
        if let Some(Function::Item(_, own)) = symbol.function() {
            shift =
                in_terms_of(own, index).filter(|line| line.slope.is_one()).map(|line| line.offset);
        }
        shift.is_some()
    });
    shift.unwrap_or_else(|| 0.into())
}

/// Takes a test to hold, or not to.
pub(super) struct Settled<'a>(pub(super) &'a Prop, pub(super) bool);

impl Rewriter for Settled<'_> {
    fn symbol(&mut self, _: &Symbol) -> Option<Linear> {
        None
    }

    fn prop(&mut self, prop: &Prop) -> Option<Prop> {
        match prop {
            _ if prop == self.0 => Some(Prop::Const(self.1)),
            Prop::AtMostZero(_) => (!prop.clone() == *self.0).then_some(Prop::Const(!self.1)),
            _ => None,
        }
    }
}

pub(super) fn joined(kind: FoldKind, one: Linear, other: Linear) -> Linear {
    if kind == FoldKind::Xor { one.xor(other) } else { one + other }
}

struct Pieces {
    kind: FoldKind,
    index: Var,
    count: usize,
    /// What must hold for the result to be right.
    conditions: Vec<Prop>,
}

impl Pieces {
    fn without(&self, whole: Linear, part: Linear) -> Linear {
        if self.kind == FoldKind::Xor { whole.xor(part) } else { whole - part }
    }

    /// The total from `low` to below `high`, where `0 <= low <= high`.
    fn total(&mut self, number: &Linear, low: &Linear, high: &Linear) -> Option<Linear> {
        self.count += 1;
        if self.count > MAX_PIECES {
            return None;
        }
        let Some(Border { test, index, holds_before }) =
            borders(&Prop::Const(true), number, self.index).into_iter().next()
        else {
            return Some(self.plain(number, low, high));
        };
        let given = |holds| number.rewritten(&mut Settled(&test, holds));
        if let Prop::Zero(_) = test {
            let (usual, at) = (given(false), |own: &Linear| own.substituted(self.index, &index));
            let is_inside =
                Prop::all([at_least(&index, low.clone()), Prop::less(index.clone(), high.clone())]);
            let change = Linear::choice(
                is_inside,
                self.without(self.signed(at(number)), self.signed(at(&usual))),
                0.into(),
            );
            return Some(joined(self.kind, self.total(&usual, low, high)?, change));
        }
        let middle = (index + 1.into()).min_with(high.clone()).max_with(low.clone());
        let before = self.total(&given(holds_before), low, &middle)?;
        Some(joined(self.kind, before, self.total(&given(!holds_before), &middle, high)?))
    }

    /// A number as the fold takes it.
    fn signed(&self, number: Linear) -> Linear {
        if self.kind == FoldKind::Xor { number.natural() } else { number }
    }

    fn plain(&mut self, number: &Linear, low: &Linear, high: &Linear) -> Linear {
        let count = high.clone() - low.clone();
        if !number.mentions(self.index) {
            return match self.kind {
                FoldKind::Xor => {
                    Linear::choice(is_even(&count), 0.into(), self.signed(number.clone()))
                }
                _ => Linear::choice(equal(&count, 1), number.clone(), count.product(number)),
            };
        }
        let shift = shift_of(number, self.index);
        let up_to = |end: &Linear| {
            Linear::fold(self.kind, end.clone() + shift.clone(), |own| {
                (Prop::Const(true), number.substituted(self.index, &(own - shift.clone())))
            })
        };
        self.conditions
            .push(Prop::any([at_most(&count, 0), at_least(&(low.clone() + shift.clone()), 0)]));
        self.without(up_to(high), up_to(low))
    }
}

/// Whether a sum or an xor is anything but one plain piece.
pub(super) fn has_pieces(fold: &Fold) -> bool {
    let index = temporary();
    let (test, number) = fold.at_index(&Linear::var(index));
    !borders(&test, &number, index).is_empty() || shift_of(&number, index) != 0.into()
}

/// That `own`, which is the result of such a fold, is the total of its pieces.
pub(super) fn by_pieces(own: &Linear, fold: &Fold) -> Option<Prop> {
    let (index, conditions) = (temporary(), vec![at_least(fold.span(), 0)]);
    let mut pieces = Pieces { kind: fold.kind(), index, count: 0, conditions };
    let total = pieces.total(&fold.at_index(&Linear::var(index)).1, &0.into(), fold.span())?;
    Some(Prop::all(pieces.conditions).implies(equal(own, total)))
}
