//! How the wider reading holds a position: in variables, and in a column for each field of a row.

use std::ops::Range;

use grundy_core::logic::{Column, Linear, Point, Prop, Row, Var};
use grundy_core::{Datum, Kind, Parameter, Result};
use num_bigint::BigInt;

use super::refusal;

/// The most variables of a position.
const MAX_SLOTS: usize = 16;

/// What one variable of a position stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Slot {
    /// A natural.
    Natural,
    /// A bool, as 0 or 1.
    Flag,
    /// The length of a row.
    Row {
        /// The column of each number in an item.
        columns: Range<Column>,
        /// Whether it is a bag, and so rises.
        is_sorted: bool,
    },
}

/// How some parameters are held in the variables from 0 on, and in columns.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Shape {
    /// One for each variable.
    pub slots: Vec<Slot>,
    /// The parameters themselves.
    pub parameters: Vec<Parameter>,
}

/// How many naturals an item has, if it has nothing else.
fn width_of(kind: &Kind) -> Option<u32> {
    match kind {
        Kind::Natural => Some(1),
        Kind::Record(fields) if !fields.is_empty() => fields.iter().map(width_of).sum(),
        _ => None,
    }
}

impl Shape {
    pub(super) fn of(parameters: &[Parameter], line: Option<usize>) -> Result<Self> {
        let mut shape = Self { slots: Vec::new(), parameters: parameters.into() };
        for Parameter { name, kind, .. } in parameters {
            shape
                .add(kind)
                .map_err(|unfit| refusal::unfit_parameter(name, unfit, unfit != kind, line))?;
        }
        match shape.slots.len() {
            ..=MAX_SLOTS => Ok(shape),
            count => Err(refusal::too_many_numbers(count, MAX_SLOTS, line)),
        }
    }

    /// Fails with the first kind that logic cannot hold.
    fn add<'a>(&mut self, kind: &'a Kind) -> std::result::Result<(), &'a Kind> {
        let (first, is_sorted) = (self.columns(), *kind == Kind::Bag);
        let slot = match (kind, kind.item()) {
            (Kind::Natural, _) => Slot::Natural,
            (Kind::Bool, _) => Slot::Flag,
            (Kind::Record(fields), _) => return fields.iter().try_for_each(|own| self.add(own)),
            (Kind::Bag | Kind::Row(_), Some(item)) => {
                Slot::Row { columns: first..first + width_of(item).ok_or(item)?, is_sorted }
            }
            _ => return Err(kind),
        };
        self.slots.push(slot);
        Ok(())
    }

    /// How many columns it has.
    pub fn columns(&self) -> Column {
        self.rows().last().map_or(0, |(_, columns, _)| columns.end)
    }

    /// For each row, the variable of its length, its columns, and whether it is sorted.
    pub fn rows(&self) -> impl Iterator<Item = (Var, Range<Column>, bool)> {
        (0..).zip(&self.slots).filter_map(|(var, slot)| match slot {
            Slot::Row { columns, is_sorted } => Some((var, columns.clone(), *is_sorted)),
            _ => None,
        })
    }

    /// That each flag is 0 or 1.
    pub fn in_range(&self) -> Prop {
        let flags = (0..).zip(&self.slots).filter(|(_, slot)| **slot == Slot::Flag);
        Prop::all(flags.map(|(var, _)| Prop::at_most(Linear::var(var), 1.into())))
    }

    /// The values of the variables and the columns, for a value of each parameter.
    pub fn point(&self, values: &[Datum]) -> Point {
        fn numbers(value: &Datum, found: &mut Vec<BigInt>) {
            match value {
                Datum::Int(number) => found.push(number.clone()),
                Datum::Bool(truth) => found.push(u8::from(*truth).into()),
                _ => value.as_list().unwrap_or_default().iter().for_each(|own| numbers(own, found)),
            }
        }
        fn add(value: &Datum, kind: &Kind, point: &mut Point) {
            let items = value.as_list().unwrap_or_default();
            match (kind, kind.item().and_then(width_of)) {
                (Kind::Record(kinds), _) => {
                    items.iter().zip(kinds).for_each(|(field, kind)| add(field, kind, point))
                }
                (_, Some(width)) => {
                    let mut all = Vec::new();
                    numbers(value, &mut all);
                    if *kind == Kind::Bag {
                        all.sort_unstable();
                    }
                    point.numbers.push(items.len().into());
                    let column =
                        |field| all.iter().skip(field).step_by(width as usize).cloned().collect();
                    point.columns.extend((0..width as usize).map(column));
                }
                _ => numbers(value, &mut point.numbers),
            }
        }
        let mut point = Point::default();
        values
            .iter()
            .zip(&self.parameters)
            .for_each(|(own, each)| add(own, &each.kind, &mut point));
        point
    }

    /// The reverse.
    pub fn values(&self, Point { numbers, columns }: &Point) -> Vec<Datum> {
        type Numbers<'a> = dyn Iterator<Item = BigInt> + 'a;
        fn rebuilt(kind: &Kind, numbers: &mut Numbers<'_>, columns: &mut &[Vec<BigInt>]) -> Datum {
            match (kind, kind.item()) {
                (Kind::Record(fields), _) => {
                    fields.iter().map(|field| rebuilt(field, numbers, columns)).collect()
                }
                (Kind::Bool, _) => Datum::Bool(numbers.next().is_some_and(|own| own != 0.into())),
                (_, Some(item)) => {
                    let own;
                    (own, *columns) = columns.split_at(width_of(item).unwrap_or(1) as usize);
                    numbers.next();
                    let item = |place: usize| {
                        rebuilt(
                            item,
                            &mut own.iter().map(|field| field[place].clone()),
                            &mut &[][..],
                        )
                    };
                    (0..own[0].len()).map(item).collect()
                }
                _ => numbers.next().unwrap_or_default().into(),
            }
        }
        let (mut numbers, mut columns) = (numbers.iter().cloned(), &columns[..]);
        self.parameters.iter().map(|each| rebuilt(&each.kind, &mut numbers, &mut columns)).collect()
    }

    /// The row at a place, as it is given.
    pub(super) fn row_at(&self, place: Var) -> Option<Row> {
        let (_, columns, _) = self.rows().find(|(var, ..)| *var == place)?;
        Some(Row::given(Linear::var(place), columns))
    }
}
