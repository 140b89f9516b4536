//! The moves of the wider reading, at given numbers.

use grundy_core::logic::{INDEX, Linear, Point, Prop, Row, Symbol, Values, Var, With};
use num_bigint::BigInt;
use num_traits::ToPrimitive;

use super::calls::Call;
use super::reading::Clause;

/// The most items of a row that is written out, and the most for which its folds are not worked out first.
const MAX_ITEMS: usize = 1 << 24;
const FEW_ITEMS: usize = 16;

/// The items of a row. One that is shuffled comes out rising.
fn items(row: &Row, values: &dyn Values) -> Option<Vec<Vec<BigInt>>> {
    let (span, mut row) =
        (row.span.at(values)?.to_usize().filter(|&own| own <= MAX_ITEMS)?, row.clone());
    if span > FEW_ITEMS {
        let mut worked_out = |symbol: &Symbol| {
            let own = Linear::of(symbol.clone());
            (!own.mentions(INDEX)).then(|| own.at(values)).flatten().map(Linear::from)
        };
        row.is_kept = row.is_kept.rewritten(&mut worked_out);
        row.fields.iter_mut().for_each(|field| *field = field.rewritten(&mut worked_out));
    }
    let mut items = Vec::with_capacity(span);
    for index in 0..span {
        let here = &With(values, &[(INDEX, index.into())]);
        if row.is_kept.at(here)? {
            items.push(row.fields.iter().map(|field| field.at(here)).collect::<Option<Vec<_>>>()?);
        }
    }
    if row.is_shuffled {
        items.sort_unstable();
    }
    Some(items)
}

fn part(numbers: &[Linear], rows: &[Row], values: &dyn Values) -> Option<Point> {
    let numbers = numbers.iter().map(|number| number.at(values)).collect::<Option<_>>()?;
    let mut columns = Vec::new();
    for row in rows {
        let mut items = items(row, values)?;
        let column =
            |field: usize| items.iter_mut().map(|item| std::mem::take(&mut item[field])).collect();
        columns.extend((0..row.fields.len()).map(column));
    }
    Some(Point { numbers, columns })
}

impl Call {
    /// The position that it asks about in these rounds.
    pub fn position(&self, rounds: &[BigInt], values: &dyn Values) -> Option<Point> {
        let rounds = Vec::from_iter(self.rounds.iter().copied().zip(rounds.iter().cloned()));
        part(&self.numbers, &self.rows, &With(values, &rounds))
    }
}

impl Clause {
    /// The parts that it leaves in the wider reading, at these values of the position and of its counters.
    pub fn leaves(&self, values: &dyn Values) -> Option<Vec<Point>> {
        if let Some(each) = &self.each {
            return Some(
                items(each, values)?
                    .into_iter()
                    .map(|numbers| Point { numbers, columns: Vec::new() })
                    .collect(),
            );
        }
        self.parts
            .iter()
            .zip(&self.rows)
            .map(|(numbers, rows)| part(numbers, rows, values))
            .collect()
    }

    /// The values of its counters at which it makes a move from a position. `None` if that takes more
    /// rounds than there is `room` for, which is then used up.
    pub fn moves_from(
        &self,
        point: &dyn Values,
        room: &mut usize,
    ) -> Option<Vec<Vec<(Var, BigInt)>>> {
        let (mut open, mut moves) = (vec![Vec::new()], Vec::new());
        // A clause for rows of other lengths has no rounds worth going through.
        let is_plain = |own: &&Prop| matches!(own, Prop::Zero(number) if number.size() <= 2);
        if self.when.conjuncts().iter().filter(is_plain).any(|own| own.at(point) == Some(false)) {
            return Some(moves);
        }
        while let Some(chosen) = open.pop() {
            let values = &With(point, &chosen);
            if let Some((var, span)) = self.counters.get(chosen.len()) {
                let rounds = span.at(values).unwrap_or_default().max(BigInt::ZERO).to_usize()?;
                *room = room.checked_sub(rounds)?;
                open.extend(
                    (0..rounds).rev().map(|round| [&chosen[..], &[(*var, round.into())]].concat()),
                );
            } else if self.when.at(values)? {
                moves.push(chosen);
            }
        }
        Some(moves)
    }
}
