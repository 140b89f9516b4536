//! How large a question is, roughly, so that the portfolio can weigh a search against a proof.

use grundy_core::{Datum, Range, box_size};
use num_bigint::BigInt;

pub(crate) struct Size {
    /// The largest that each number in it can be.
    pub(super) numbers: Vec<f64>,
    /// How many positions it asks about.
    pub(super) positions: f64,
    /// How many of those a proved law would go through one by one.
    pub(super) rows: f64,
}

fn magnitude(number: &BigInt) -> f64 {
    u64::try_from(number.magnitude()).unwrap_or(u64::MAX) as f64
}

fn numbers_in(datum: &Datum) -> Vec<f64> {
    match datum {
        Datum::Int(number) => vec![magnitude(number)],
        other => other.as_list().unwrap_or_default().iter().flat_map(numbers_in).collect(),
    }
}

fn largest_in(range: &Range) -> Vec<f64> {
    match range {
        Range::Integers { first, last } => vec![magnitude(first).max(magnitude(last))],
        Range::Record(fields) => fields.iter().flat_map(largest_in).collect(),
        Range::Lists { items, .. } => largest_in(items),
        Range::Only(only) => numbers_in(only),
        _ => Vec::new(),
    }
}

impl Size {
    /// That of one position, or of its arguments.
    pub(crate) fn of_position(values: &[Datum]) -> Self {
        Self { numbers: values.iter().flat_map(numbers_in).collect(), positions: 1.0, rows: 0.0 }
    }

    pub(crate) fn of_table(ranges: &[Range]) -> Self {
        let positions = box_size(ranges).unwrap_or(u64::MAX) as f64;
        Self { numbers: ranges.iter().flat_map(largest_in).collect(), positions, rows: positions }
    }

    /// A law counts a box of numbers all at once.
    pub(crate) fn of_count(ranges: &[Range]) -> Self {
        let table = Self::of_table(ranges);
        Self {
            rows: if super::proved::bounds_of(ranges).is_some() { 0.0 } else { table.rows },
            ..table
        }
    }
}
