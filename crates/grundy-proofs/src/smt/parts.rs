//! What a statement about a position says of a part that a move leaves.

use grundy_core::logic::{
    Column, Filled, Fold, FoldKind, Function, INDEX, Linear, Order, Prop, Rewriter, Row, Symbol,
    temporary,
};
use grundy_rules::Shape;
use itertools::Itertools;

/// Puts a part in place of the position.
///
/// A row whose order or whose indices are not known can stand only in a fold over all of it that reads
/// no index. Its order is then of no account. One of a known length can be put in order.
#[derive(Clone, Copy)]
pub(super) struct Part<'a> {
    shape: &'a Shape,
    numbers: &'a [Linear],
    rows: &'a [Row],
    /// Whether it has met any other use of such a row.
    needs_order: bool,
    /// Whether a bag is known to be in order before it is sorted.
    is_in_order: bool,
}

/// The item at an index of a row that has been sorted or filtered, in one field.
fn picked(row: &Row, field: usize, index: &Linear) -> Linear {
    let number = |at: &Linear| row.item(at).swap_remove(field);
    Linear::fold(FoldKind::Greatest, row.span.clone(), |own| {
        let before = Linear::count(row.span.clone(), |other| {
            let [earlier, later] = if row.is_shuffled {
                [&other, &own].map(number)
            } else {
                [other.clone(), own.clone()]
            };
            Prop::all([row.keeps(&other), Prop::less(earlier, later)])
        });
        let is_in_place = if row.is_shuffled { Prop::at_most } else { Prop::equal };
        (Prop::all([row.keeps(&own), is_in_place(before, index.clone())]), number(&own))
    })
}

impl<'a> Part<'a> {
    pub(super) fn new(shape: &'a Shape, numbers: &'a [Linear], rows: &'a [Row]) -> Self {
        Self { shape, numbers, rows, needs_order: false, is_in_order: false }
    }

    pub(super) fn in_order(self, is_in_order: bool) -> Self {
        Self { is_in_order, ..self }
    }

    /// That one of its bags has an item above the next, at this index, before it is sorted.
    pub(super) fn is_out_of_order(&self, index: &Linear) -> Prop {
        let bags = self
            .shape
            .rows()
            .zip(self.rows)
            .filter(|((.., order), row)| *order != Order::Any && row.is_shuffled);
        let next = index.clone() + 1.into();
        Prop::any(bags.map(|(_, row)| {
            Prop::all([
                row.has(index),
                row.has(&next),
                Prop::less(row.item(&next).remove(0), row.item(index).remove(0)),
            ])
        }))
    }

    pub(super) fn number(mut self, number: &Linear) -> Option<Linear> {
        Some(number.rewritten(&mut self)).filter(|_| !self.needs_order)
    }

    pub(super) fn prop(mut self, prop: &Prop) -> Option<Prop> {
        Some(prop.rewritten(&mut self)).filter(|_| !self.needs_order)
    }

    fn item(&mut self, column: Column, index: &Linear) -> Linear {
        let ((_, columns, order), row) = (self.shape.rows().zip(self.rows))
            .find(|((_, columns, _), _)| columns.contains(&column))
            .expect("a proof has no other column");
        let (field, index, is_sorted) =
            ((column - columns.start) as usize, index.rewritten(self), order != Order::Any);
        let is_as_written =
            row.is_indexed() || self.is_in_order && is_sorted && row.is_kept == Prop::Const(true);
        // Outside a row, any natural will do.
        if !is_as_written && row.span.known().is_some() && (is_sorted || !row.is_shuffled) {
            return picked(row, field, &index).natural();
        }
        self.needs_order |= !is_as_written;
        row.fields[field].substituted(INDEX, &index).natural()
    }

    fn over_a_whole_row(&mut self, fold: &Fold) -> Option<Linear> {
        let ((_, columns, _), row) = (self.shape.rows().zip(self.rows))
            .find(|((length, ..), _)| *fold.span() == Linear::var(*length))
            .filter(|_| fold.kind() != FoldKind::First)?;
        let (index, fields) = (temporary(), columns.clone().map(|_| temporary()).collect_vec());
        let mut as_fields = |symbol: &Symbol| match symbol.function()? {
            Function::Item(column, own)
                if columns.contains(column) && *own == Linear::var(index) =>
            {
                Some(Linear::var(fields[(column - columns.start) as usize]))
            }
            _ => None,
        };
        let (test, body) = fold.at_index(&Linear::var(index));
        let (test, body) = (test.rewritten(&mut as_fields), body.rewritten(&mut as_fields));
        if test.mentions(index) || body.mentions(index) {
            return None;
        }
        let (test, body) = (test.rewritten(self), body.rewritten(self));
        Some(Linear::fold(fold.kind(), row.span.clone(), |own| {
            let item = row.item(&own);
            let mut filled = Filled(&fields, &item);
            (Prop::all([row.keeps(&own), test.rewritten(&mut filled)]), body.rewritten(&mut filled))
        }))
    }
}

impl Rewriter for Part<'_> {
    fn symbol(&mut self, symbol: &Symbol) -> Option<Linear> {
        match symbol {
            Symbol::Var(var) => self.numbers.get(*var as usize).cloned(),
            Symbol::Function(_, function) => match &**function {
                Function::Item(column, index) => Some(self.item(*column, index)),
                Function::Fold(fold) => self.over_a_whole_row(fold),
                _ => None,
            },
        }
    }
}
