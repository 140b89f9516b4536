//! What a statement says where each row has a known length. Its folds are then written out.

use grundy_core::logic::{Function, Linear, Prop, Rewriter, Symbol};
use grundy_rules::Shape;
use num_traits::ToPrimitive;

/// The most indices of a fold that is written out.
const MAX_UNROLLED: usize = 64;

/// Gives the rows of a shape these lengths.
#[derive(Clone, Copy)]
pub struct AtLengths<'a>(pub &'a Shape, pub &'a [usize]);

impl AtLengths<'_> {
    /// That the items of each bag and each set are in order.
    pub(super) fn orders(self) -> Prop {
        Prop::all(self.0.rows().zip(self.1).flat_map(|((_, columns, order), &length)| {
            let item = move |index: usize| Linear::from(index).item_of(columns.start);
            (1..length).map(move |index| order.between(item(index - 1), item(index)))
        }))
    }
}

impl Rewriter for AtLengths<'_> {
    fn symbol(&mut self, symbol: &Symbol) -> Option<Linear> {
        let Some(function) = symbol.function() else {
            let mut rows = self.0.rows().zip(self.1);
            return rows
                .find(|((var, ..), _)| *symbol == Symbol::Var(*var))
                .map(|own| (*own.1).into());
        };
        let Function::Fold(fold) = function else { return None };
        let count = fold.span().rewritten(self).natural().known()?.to_usize();
        Some(fold.unrolled(count.filter(|&own| own <= MAX_UNROLLED)?).rewritten(self))
    }
}
