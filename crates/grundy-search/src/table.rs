//! Tables and counts, and the plain way to make them: one position at a time.

use grundy_core::{Budget, Datum, Outcome, Range, Result, box_size, for_each_in_box};
use num_bigint::BigUint;

use crate::{GameSolver, Want};

/// Which rows and columns a table has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TableQuery {
    /// Give each row its value, where the game has values.
    pub values: bool,
    /// Give only the losing rows.
    pub losing_only: bool,
}

/// One row of a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Row<'a> {
    /// One argument for each range.
    pub arguments: &'a [Datum],
    /// Who wins.
    pub outcome: Outcome,
    /// The value, if it was asked for and there is one.
    pub value: Option<&'a BigUint>,
}

/// Takes rows as they are made. An error from it ends the table, and is passed on.
pub type RowSink<'a> = dyn FnMut(Row<'_>) -> Result<()> + 'a;

/// What a count found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// How many positions there are.
    pub positions: BigUint,
    /// How many of them the player to move loses.
    pub losing: BigUint,
    /// How many are drawn.
    pub drawn: BigUint,
    /// The largest value, if values were asked for and every position has one.
    pub max_value: Option<BigUint>,
    /// The sum of the values, likewise.
    pub value_sum: Option<BigUint>,
}

/// Makes a table by deciding each listed position in turn.
pub fn tabulate_each<S: GameSolver + ?Sized>(
    solver: &mut S,
    ranges: &[Range],
    query: TableQuery,
    budget: &Budget,
    sink: &mut RowSink<'_>,
) -> Result<()> {
    let total = box_size(ranges);
    let mut done = 0;
    for_each_in_box(ranges, |arguments| {
        budget.report("rows", done, total)?;
        done += 1;
        tabulate_one(solver, arguments, query, budget, sink)
    })
}

/// Makes the row of these arguments, if the table has one. It reports no progress of its own.
pub fn tabulate_one<S: GameSolver + ?Sized>(
    solver: &mut S,
    arguments: &[Datum],
    query: TableQuery,
    budget: &Budget,
    sink: &mut RowSink<'_>,
) -> Result<()> {
    if !solver.is_listed(arguments, budget)? {
        return Ok(());
    }
    let position = solver.start(arguments, budget)?;
    let want = if query.values { Want::Value } else { Want::Outcome };
    let verdict = solver.decide(&position, want, budget)?;
    if query.losing_only && verdict.outcome != Outcome::Loss {
        return Ok(());
    }
    let value = verdict.value.as_ref().filter(|_| query.values);
    sink(Row { arguments, outcome: verdict.outcome, value })
}

/// Counts a box by adding up the rows of its table.
pub fn count_rows<S: GameSolver + ?Sized>(
    solver: &mut S,
    ranges: &[Range],
    values: bool,
    budget: &Budget,
) -> Result<Tally> {
    Tally::of(|sink| solver.table(ranges, TableQuery { values, losing_only: false }, budget, sink))
}

impl Tally {
    /// Adds up the rows that `table` makes.
    pub fn of(table: impl FnOnce(&mut RowSink<'_>) -> Result<()>) -> Result<Self> {
        let (mut positions, mut losing, mut drawn, mut valued) = (0u64, 0u64, 0u64, 0u64);
        let (mut max_value, mut value_sum) = (BigUint::ZERO, BigUint::ZERO);
        table(&mut |row| {
            positions += 1;
            losing += u64::from(row.outcome == Outcome::Loss);
            drawn += u64::from(row.outcome == Outcome::Draw);
            if let Some(value) = row.value {
                valued += 1;
                value_sum += value;
                if *value > max_value {
                    max_value.clone_from(value);
                }
            }
            Ok(())
        })?;
        let all_valued = valued == positions && valued > 0;
        Ok(Self {
            positions: positions.into(),
            losing: losing.into(),
            drawn: drawn.into(),
            max_value: all_valued.then_some(max_value),
            value_sum: all_valued.then_some(value_sum),
        })
    }
}
