//! The rows of a table, and what they add up to.

use grundy_core::{Datum, Outcome, Quantity, Result};
use num_bigint::BigUint;

/// Which rows and columns a table has.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TableQuery {
    /// What each row gives, as far as the game has that.
    pub quantity: Quantity,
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
