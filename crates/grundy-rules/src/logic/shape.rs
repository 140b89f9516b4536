//! How logic holds a position: in variables, and in a column for each field of a row. All are naturals.
//!
//! A `Signed` takes two: a flag, and then the number itself, or under the flag `-1 - x`.

use std::ops::Range;

use grundy_core::logic::{Column, Function, Linear, Order, Point, Prop, Row, Symbol, Var};
use grundy_core::{Datum, Kind, Parameter, Result};
use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};

use super::refusal;

/// The most variables of a position: for automata, and for an SMT solver.
const MAX_NUMBERS: usize = 8;
const MAX_SLOTS: usize = 16;

/// What one variable of a position stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Slot {
    /// A natural.
    Natural,
    /// A bool or a sign, as 0 or 1.
    Flag,
    /// The length of a row, with the column of each number in an item.
    Row(Range<Column>, Order),
}

/// How some parameters are held in the variables from 0 on, and in columns.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Shape {
    /// One for each variable.
    pub slots: Vec<Slot>,
    /// The parameters themselves.
    pub parameters: Vec<Parameter>,
}

/// One word of a position, as the rules see it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Word {
    /// An integer of either sign, or a bool.
    Number(Linear),
    /// A collection or a text, whose fields are such numbers.
    Row(Row),
}

/// The kinds in a record, at any depth.
fn leaves(kind: &Kind) -> Vec<&Kind> {
    if let Kind::Record(fields) = kind {
        fields.iter().flat_map(leaves).collect()
    } else {
        vec![kind]
    }
}

fn item_of(kind: &Kind) -> Option<&Kind> {
    kind.item().or((*kind == Kind::Str).then_some(&Kind::Natural))
}

/// How many naturals hold a value, if it has only numbers.
fn width_of(kind: &Kind) -> Option<u32> {
    let own = |kind: &Kind| match kind {
        Kind::Natural | Kind::Pool | Kind::Bool => Some(1),
        Kind::Signed => Some(2),
        _ => None,
    };
    leaves(kind).into_iter().map(own).sum::<Option<u32>>().filter(|&width| width > 0)
}

/// A number of this kind, from the next naturals.
fn decoded(kind: &Kind, held: &mut impl Iterator<Item = Linear>) -> Linear {
    let mut next = || held.next().expect("the shape has a natural for it");
    match (kind, next()) {
        (Kind::Signed, flag) => {
            let size = next();
            Linear::choice(Prop::less(0.into(), flag), -size.clone() - 1.into(), size)
        }
        (_, number) => number,
    }
}

/// The naturals that hold a number of this kind.
fn encoded(kind: &Kind, number: Linear) -> Vec<Linear> {
    if *kind != Kind::Signed {
        return vec![number];
    }
    if let Some(Function::Choice(Prop::AtMostZero(room), _, size)) = number.lone_function() {
        let held = [Linear::from(1) - room.clone(), size.clone()];
        let is_given = |own: &Linear| {
            matches!(own.lone().map(Symbol::function), Some(None | Some(Function::Item(..))))
        };
        // The variable of a sign is 0 or 1, and so this is the very number that was given.
        if held.iter().all(is_given) && decoded(kind, &mut held.iter().cloned()) == number {
            return vec![Linear::truth(Prop::less(0.into(), held[0].clone())), size.clone()];
        }
    }
    let is_negative = Prop::less(number.clone(), 0.into());
    let size = Linear::choice(is_negative.clone(), -number.clone() - 1.into(), number);
    vec![Linear::truth(is_negative), size]
}

impl Shape {
    /// The shape of parameters on this line, in the wider reading.
    pub(super) fn of(parameters: &[Parameter], line: Option<usize>) -> Result<Self> {
        Self::within(parameters, line, true)
    }

    /// The shape of a few numbers, as automata read them.
    pub fn of_numbers(parameters: &[Parameter], line: Option<usize>) -> Result<Self> {
        Self::within(parameters, line, false)
    }

    fn within(parameters: &[Parameter], line: Option<usize>, has_rows: bool) -> Result<Self> {
        let mut shape = Self { slots: Vec::new(), parameters: parameters.into() };
        for Parameter { name, kind, .. } in parameters {
            for leaf in leaves(kind) {
                shape
                    .add(leaf, has_rows)
                    .map_err(|unfit| refusal::unfit_parameter(name, unfit, unfit != kind, line))?;
            }
        }
        let limit = if has_rows { MAX_SLOTS } else { MAX_NUMBERS };
        match shape.slots.len() {
            count if count > limit => Err(refusal::too_many_numbers(count, limit, line)),
            _ => Ok(shape),
        }
    }

    /// Fails with the kind that logic cannot hold.
    fn add<'a>(&mut self, kind: &'a Kind, has_rows: bool) -> std::result::Result<(), &'a Kind> {
        let first = self.columns();
        match (kind, item_of(kind)) {
            (Kind::Bool, _) => self.slots.push(Slot::Flag),
            (Kind::Signed, _) => self.slots.extend([Slot::Flag, Slot::Natural]),
            (_, None) => self.slots.push(Slot::Natural),
            (_, Some(item)) if has_rows => {
                let (width, order) = match (width_of(item).ok_or(item)?, kind) {
                    (width, Kind::Bag) => (width, Order::Rising),
                    (width, Kind::Set(_)) if *item == Kind::Natural => (width, Order::Strict),
                    (_, Kind::Set(_)) => return Err(kind),
                    (width, _) => (width, Order::Any),
                };
                self.slots.push(Slot::Row(first..first + width, order));
            }
            _ => return Err(kind),
        }
        Ok(())
    }

    /// The kind of each word.
    pub fn kinds(&self) -> impl Iterator<Item = &Kind> {
        self.parameters.iter().flat_map(|each| leaves(&each.kind))
    }

    /// How many variables it has.
    pub fn width(&self) -> usize {
        self.slots.len()
    }

    /// Each of its variables.
    pub fn variables(&self) -> Vec<Linear> {
        (0..self.width() as Var).map(Linear::var).collect()
    }

    /// How many columns it has.
    pub fn columns(&self) -> Column {
        self.rows().last().map_or(0, |(_, columns, _)| columns.end)
    }

    /// For each row, the variable of its length, its columns, and its order.
    pub fn rows(&self) -> impl Iterator<Item = (Var, Range<Column>, Order)> + Clone {
        (0..).zip(&self.slots).filter_map(|(var, slot)| match slot {
            Slot::Row(columns, order) => Some((var, columns.clone(), *order)),
            _ => None,
        })
    }

    /// That each flag is 0 or 1.
    pub fn in_range(&self) -> Prop {
        let flags = (0..).zip(&self.slots).filter(|(_, slot)| **slot == Slot::Flag);
        Prop::all(flags.map(|(var, _)| Prop::at_most(Linear::var(var), 1.into())))
    }

    /// Its words, in terms of its variables and its columns.
    pub fn words(&self) -> Vec<Word> {
        let (mut numbers, mut rows) = (self.variables().into_iter(), self.rows());
        let word = |kind| match (decoded(kind, &mut numbers), item_of(kind)) {
            (length, Some(item)) => {
                let row = Row::given(length, rows.next().expect("each row has a slot").1);
                let mut held = row.fields.iter().cloned();
                let field = |kind| match decoded(kind, &mut held) {
                    own if *kind == Kind::Bool => Linear::truth(Prop::less(0.into(), own)),
                    own => own,
                };
                Word::Row(Row {
                    fields: leaves(item).into_iter().map(field).collect(),
                    ..row.clone()
                })
            }
            (number, None) => Word::Number(number),
        };
        self.kinds().map(word).collect()
    }

    /// The reverse: the naturals and the rows of them that hold some words.
    pub(super) fn held(&self, words: Vec<Word>) -> (Vec<Linear>, Vec<Row>) {
        let (mut numbers, mut rows) = (Vec::new(), Vec::new());
        for (kind, word) in self.kinds().zip(words) {
            match word {
                Word::Number(number) => numbers.extend(encoded(kind, number)),
                Word::Row(row) => {
                    let kinds = item_of(kind).map(leaves).unwrap_or_default();
                    let fields = kinds.into_iter().zip(&row.fields);
                    let fields =
                        fields.flat_map(|(kind, own)| encoded(kind, own.clone())).collect();
                    numbers.push(row.length());
                    rows.push(Row { fields, ..row });
                }
            }
        }
        (numbers, rows)
    }

    /// How many numbers an item of a word of this kind has, if it is a row.
    pub(super) fn fields_of(kind: &Kind) -> Option<usize> {
        item_of(kind).map(|item| leaves(item).len())
    }

    /// The values of the variables and the columns, for a value of each parameter.
    pub fn point(&self, values: &[Datum]) -> Point {
        fn add(value: &Datum, kind: &Kind, point: &mut Point) {
            match (value, kind, item_of(kind)) {
                (Datum::Int(number), Kind::Signed, _) if number.is_negative() => {
                    point.numbers.extend([1.into(), -number - 1])
                }
                (Datum::Int(number), Kind::Signed, _) => {
                    point.numbers.extend([0.into(), number.clone()])
                }
                (Datum::Int(number), ..) => point.numbers.push(number.clone()),
                (Datum::Bool(truth), ..) => point.numbers.push(u8::from(*truth).into()),
                (Datum::Str(text), ..) => {
                    point.numbers.push(text.chars().count().into());
                    point.columns.push(text.chars().map(|c| u32::from(c).into()).collect());
                }
                (_, Kind::Record(kinds), _) => {
                    let fields = value.as_list().unwrap_or_default().iter();
                    fields.zip(kinds).for_each(|(field, kind)| add(field, kind, point))
                }
                (.., item) => {
                    let (items, mut all) = (value.as_list().unwrap_or_default(), Point::default());
                    let item = item.unwrap_or(&Kind::Natural);
                    items.iter().for_each(|own| add(own, item, &mut all));
                    if matches!(kind, Kind::Bag | Kind::Set(_)) {
                        all.numbers.sort_unstable();
                    }
                    let width = width_of(item).unwrap_or(1) as usize;
                    let column =
                        |field| all.numbers.iter().skip(field).step_by(width).cloned().collect();
                    point.numbers.push(items.len().into());
                    point.columns.extend((0..width).map(column));
                }
            }
        }
        let mut point = Point::default();
        for (value, each) in values.iter().zip(&self.parameters) {
            add(value, &each.kind, &mut point);
        }
        point
    }

    /// The reverse.
    pub fn values(&self, Point { numbers, columns }: &Point) -> Vec<Datum> {
        type Numbers<'a> = dyn Iterator<Item = BigInt> + 'a;
        fn rebuilt(kind: &Kind, numbers: &mut Numbers<'_>, columns: &mut &[Vec<BigInt>]) -> Datum {
            if let Kind::Record(fields) = kind {
                return fields.iter().map(|field| rebuilt(field, numbers, columns)).collect();
            }
            let number = numbers.next().unwrap_or_default();
            let Some(item) = item_of(kind) else {
                return match kind {
                    Kind::Bool => Datum::Bool(!number.is_zero()),
                    Kind::Signed if number.is_zero() => numbers.next().unwrap_or_default().into(),
                    Kind::Signed => (-numbers.next().unwrap_or_default() - 1u8).into(),
                    _ => number.into(),
                };
            };
            let own;
            (own, *columns) = columns.split_at(width_of(item).unwrap_or(1) as usize);
            if *kind == Kind::Str {
                let letter = |code: &BigInt| code.to_u32().and_then(char::from_u32).unwrap_or('?');
                return Datum::Str(own[0].iter().map(letter).collect());
            }
            let at = |place: usize| {
                rebuilt(item, &mut own.iter().map(|field| field[place].clone()), &mut &[][..])
            };
            (0..own[0].len()).map(at).collect()
        }
        let (mut numbers, mut columns) = (numbers.iter().cloned(), &columns[..]);
        self.parameters.iter().map(|each| rebuilt(&each.kind, &mut numbers, &mut columns)).collect()
    }
}
