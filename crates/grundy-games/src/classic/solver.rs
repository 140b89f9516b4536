//! Answers every verb from the theorems of a [`Classic`].

use grundy_core::{Budget, Convention, Datum, Outcome, Quantity, Range, Result, Signature};
use grundy_search::{
    GameSolver, Method, Move, Moves, Position, Row, RowSink, TableQuery, Tally, Theorem, Verdict,
    Want, count_rows, tabulate_each,
};
use num_bigint::BigUint;
use num_traits::Zero;

use super::{Classic, Numbers, Side, numbers_in};
use crate::visit::Visit;

pub(super) fn open(
    game: impl Classic,
    signature: Signature,
    convention: Convention,
) -> Result<Box<dyn GameSolver>> {
    Ok(Box::new(Solver { game, signature, convention }))
}

struct Solver<G> {
    game: G,
    signature: Signature,
    convention: Convention,
}

fn numbers(position: &Position) -> Numbers {
    position.0.naturals().cloned().collect()
}

fn move_to<G: Classic>(before: &[BigUint], after: Numbers) -> Move {
    let text = format!("{}, leaving {}", G::action(before, &after), G::remainder(&after));
    Move { text, to: Position(after.into_iter().collect()) }
}

/// The sides of a box of naturals, or none if it has a range of another kind.
fn sides(ranges: &[Range]) -> Vec<Side> {
    let side = |range: &Range| match range {
        Range::Integers { first, last } => Some(first.to_biguint()?..=last.to_biguint()?),
        _ => None,
    };
    ranges.iter().map(side).collect::<Option<_>>().unwrap_or_default()
}

impl<G: Classic> GameSolver for Solver<G> {
    fn signature(&self) -> &Signature {
        &self.signature
    }

    fn start(&mut self, arguments: &[Datum], _: &Budget) -> Result<Position> {
        Ok(Position(self.game.start(numbers_in(arguments))?.into_iter().collect()))
    }

    fn decide(&mut self, position: &Position, want: Want, budget: &Budget) -> Result<Verdict> {
        let at = numbers(position);
        let (loses, why) = self.game.loses(&at, budget)?;
        let value = match want {
            _ if !self.has_values() => None,
            _ if loses => Some(BigUint::ZERO),
            Want::Outcome => None,
            Want::CheapValue if !self.game.is_cheap(&at) => None,
            _ => Some(self.game.value(&at, budget)?),
        };
        let outcome = Outcome::loss_if(loses);
        Ok(Verdict { outcome, value, method: Method::Theorem, why: why.into() })
    }

    fn moves(&mut self, position: &Position, _: &Budget) -> Result<Moves> {
        let at = numbers(position);
        Ok(Box::new(self.game.options(at.clone()).map(move |after| move_to::<G>(&at, after))))
    }

    fn winning_moves(
        &mut self,
        position: &Position,
        budget: &Budget,
        visit: &mut Visit<'_, Move>,
    ) -> Result<()> {
        let at = numbers(position);
        self.game.losing_options(&at, budget, &mut |after| {
            budget.check()?;
            visit(move_to::<G>(&at, after))
        })
    }

    fn moves_to_value(
        &mut self,
        position: &Position,
        value: &BigUint,
        budget: &Budget,
        visit: &mut Visit<'_, Move>,
    ) -> Result<()> {
        if value.is_zero() {
            return self.winning_moves(position, budget, visit);
        }
        let at = numbers(position);
        self.game.options_of_value(&at, value, budget, &mut |after| {
            budget.check()?;
            visit(move_to::<G>(&at, after))
        })
    }

    fn is_listed(&mut self, arguments: &[Datum], _: &Budget) -> Result<bool> {
        Ok(self.game.is_listed(arguments))
    }

    fn move_to(
        &mut self,
        position: &Position,
        heaps: &[BigUint],
        _: &Budget,
    ) -> Result<Option<Option<Move>>> {
        let at = numbers(position);
        let option =
            (at.len() == heaps.len() && at != heaps).then(|| self.game.option_like(&at, heaps));
        Ok(Some(option.flatten().map(|after| move_to::<G>(&at, after))))
    }

    fn is_acyclic(&self) -> bool {
        true
    }

    fn has_values(&self) -> bool {
        !self.convention.is_misere()
    }

    fn theorem(&mut self, quantity: Quantity, _: &Budget) -> Result<Option<Theorem>> {
        let law = self.game.law(quantity).filter(|_| !quantity.is_value() || self.has_values());
        Ok(law.map(|(term, why)| Theorem {
            term: Some(term),
            periodicity: None,
            game: self.game.name(),
            why: why.into(),
        }))
    }

    fn table(
        &mut self,
        ranges: &[Range],
        query: TableQuery,
        budget: &Budget,
        sink: &mut RowSink<'_>,
    ) -> Result<()> {
        let (sides, quantity) = (sides(ranges), query.quantity.within(self.has_values()));
        if !query.losing_only {
            if quantity.is_value() {
                self.game.prepare_values(&sides, budget)?;
            }
            return tabulate_each(self, ranges, query, budget, sink);
        }
        // A lost position has the value 0, so the values of the others are never worked out.
        let zero = BigUint::ZERO;
        let mut lost = |arguments: &[Datum]| {
            sink(Row {
                arguments,
                outcome: Outcome::Loss,
                value: quantity.is_value().then_some(&zero),
            })
        };
        let Some(losing) = self.game.losing_in(&sides) else {
            let query = TableQuery { quantity: Quantity::Outcome, ..query };
            return tabulate_each(self, ranges, query, budget, &mut |row| lost(row.arguments));
        };
        (0..).zip(losing).try_for_each(|(done, arguments)| {
            budget.report("rows", done, None)?;
            lost(&arguments.into_iter().map(Datum::from).collect::<Vec<_>>())
        })
    }

    fn count(&mut self, ranges: &[Range], quantity: Quantity, budget: &Budget) -> Result<Tally> {
        if !(quantity.is_value() && self.has_values())
            && let Some((positions, losing)) = self.game.count(&sides(ranges), budget)?
        {
            return Ok(Tally { positions, losing, ..Tally::default() });
        }
        count_rows(self, ranges, quantity, budget)
    }
}
