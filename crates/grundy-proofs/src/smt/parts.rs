//! What a statement about a position says of a part that a move leaves.

use grundy_core::logic::{
    Column, Fold, FoldKind, Function, INDEX, Linear, Prop, Rewriter, Row, Symbol, temporary,
};
use grundy_rules::Shape;
use itertools::Itertools;

/// Puts a part in place of the position.
///
/// A row whose order or whose indices are not known can stand only in a fold over all of it that reads
/// no index. Its order is then of no account.
#[derive(Clone, Copy)]
pub(super) struct Part<'a> {
    shape: &'a Shape,
    numbers: &'a [Linear],
    rows: &'a [Row],
    /// Whether it has met any other use of such a row.
    needs_order: bool,
}

impl<'a> Part<'a> {
    pub(super) fn new(shape: &'a Shape, numbers: &'a [Linear], rows: &'a [Row]) -> Self {
        Self { shape, numbers, rows, needs_order: false }
    }

    pub(super) fn number(mut self, number: &Linear) -> Option<Linear> {
        Some(number.rewritten(&mut self)).filter(|_| !self.needs_order)
    }

    pub(super) fn prop(mut self, prop: &Prop) -> Option<Prop> {
        Some(prop.rewritten(&mut self)).filter(|_| !self.needs_order)
    }

    fn item(&mut self, column: Column, index: &Linear) -> Linear {
        let ((_, columns, _), row) = (self.shape.rows().zip(self.rows))
            .find(|((_, columns, _), _)| columns.contains(&column))
            .expect("a proof has no other column");
        self.needs_order |= !row.is_indexed();
        // Outside a row, any natural will do.
        let index = index.rewritten(self);
        row.fields[(column - columns.start) as usize].substituted(INDEX, &index).natural()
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
            let mut filled = |symbol: &Symbol| {
                Some(item[fields.iter().position(|&field| *symbol == Symbol::Var(field))?].clone())
            };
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
