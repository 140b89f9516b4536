//! Carries what is said of the arguments over to the position, where play starts with those as they are.

use grundy_core::logic::{
    Column, FoldKind, Function, Linear, Prop, Rewriter, Symbol, Var, temporary,
};
use grundy_rules::{Clause, FIRST_COUNTER, WideLogic};
use itertools::Itertools;

/// Where a start puts each variable and each column of the arguments.
struct Carrier {
    /// What each variable of the position starts as, and the first item in each column. The first that fits is taken.
    numbers: Vec<(Linear, Var)>,
    columns: Vec<(Linear, Column)>,
    is_whole: bool,
}

impl Carrier {
    fn of(start: &Clause, logic: &WideLogic, prefers_last: bool) -> Option<Self> {
        let (mut numbers, mut columns) = (
            start.parts.iter().exactly_one().ok()?.iter().cloned().zip(0..).collect_vec(),
            Vec::new(),
        );
        for (row, (length, own, _)) in start.rows[0].iter().zip(logic.position.rows()) {
            let first = row.item(&0.into());
            // A row stands for the one that it takes its items from, even if it leaves some out.
            let is_source = |column: Column| {
                first.iter().any(|own| stands_for(own, &Linear::from(0).item_of(column)))
            };
            if let Some((source, ..)) = logic.arguments.rows().find(|own| is_source(own.1.start)) {
                numbers[length as usize].0 = Linear::var(source);
            }
            columns.extend(first.into_iter().zip(own));
        }
        if prefers_last {
            numbers.reverse();
            columns.reverse();
        }
        Some(Self { numbers, columns, is_whole: true })
    }
}

/// Whether a number is another, or that as a flag.
fn stands_for(own: &Linear, other: &Linear) -> bool {
    own == other || *own == Linear::truth(Prop::less(0.into(), other.clone()))
}

impl Rewriter for Carrier {
    fn symbol(&mut self, symbol: &Symbol) -> Option<Linear> {
        let found = match (symbol, symbol.function()) {
            (&Symbol::Var(var @ ..FIRST_COUNTER), _) => self
                .numbers
                .iter()
                .find(|own| stands_for(&own.0, &Linear::var(var)))
                .map(|own| Linear::var(own.1)),
            (_, Some(Function::Item(column, index))) => {
                let (field, index) = (Linear::from(0).item_of(*column), index.rewritten(self));
                self.columns
                    .iter()
                    .find(|own| stands_for(&own.0, &field))
                    .map(|own| index.item_of(own.1))
            }
            _ => return None,
        };
        self.is_whole &= found.is_some();
        found
    }
}

/// A number in the arguments as one in the position, in each way that is plain.
pub(super) fn on_positions(number: &Linear, logic: &WideLogic) -> Vec<Linear> {
    let carried = |(start, prefers_last)| {
        let mut carrier = Carrier::of(start, logic, prefers_last)?;
        Some(number.rewritten(&mut carrier)).filter(|_| carrier.is_whole)
    };
    // A recursive function's own parameters come after those that it captures.
    let is_function = logic.recurrence.is_some();
    logic
        .starts
        .iter()
        .cartesian_product([is_function, !is_function])
        .filter_map(carried)
        .unique()
        .collect()
}

/// What `valid` demands, as conditions on positions.
pub(super) fn valid(logic: &WideLogic) -> Vec<Prop> {
    let carried = logic
        .valid
        .conjuncts()
        .iter()
        .flat_map(|own| on_positions(&Linear::truth(own.clone()), logic));
    carried.map(|own| Prop::equal(own, 1.into())).collect()
}

/// What an xor in the arguments takes of each part, if the start has a part for each item.
pub(super) fn of_each_part(number: &Linear, start: &Clause) -> Option<Linear> {
    let (index, mut body) = (temporary(), None);
    number.contains(&mut |symbol| {
        if let Some(Function::Fold(fold)) = symbol.function().filter(|_| symbol.is_closed()) {
            body = (fold.kind() == FoldKind::Xor).then(|| fold.at_index(&Linear::var(index)).1);
        }
        body.is_some()
    });
    let (fields, mut is_whole) = (start.each.as_ref()?.item(&Linear::var(index)), true);
    let law = body?.rewritten(&mut |symbol: &Symbol| {
        let place = fields.iter().position(|field| field.lone() == Some(symbol));
        is_whole &=
            place.is_some() || !matches!(symbol.function(), None | Some(Function::Item(..)));
        place.map(|place| Linear::var(place as Var))
    });
    is_whole.then_some(law)
}
