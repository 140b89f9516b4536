//! The rows of a table as a dense array, with an axis for each argument that varies.

use std::collections::HashMap;

use grundy_core::wording::{abridged, grouped};
use grundy_core::{Budget, Datum, Error, Outcome, Reservation, Result};
use num_bigint::BigInt;
use num_traits::ToPrimitive;

/// The most positions in a picture.
pub const MAX_CELLS: usize = 1 << 24;
/// The last outcomes in which a period is looked for, and the longest one.
const WINDOW: usize = 1 << 14;
const LONGEST_PERIOD: usize = 2048;
/// The most bytes that a hash table takes for each entry, which is while it grows.
const BYTES_PER_PLACE: usize = 4 * size_of::<(Datum, i32)>();

/// One position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell {
    /// Who wins.
    pub outcome: Outcome,
    /// The value, rounded, or NaN if there is none.
    pub value: f64,
}

/// The ends of a scale of values.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    /// The least, or 0 if that is less.
    pub low: f64,
    /// The largest.
    pub high: f64,
}

impl Span {
    /// Where a value lies, from 0 to 1.
    pub fn share(self, value: f64) -> f64 {
        (value - self.low) / (self.high - self.low)
    }
}

/// What one argument is at each step along an axis.
#[derive(Debug)]
enum Steps {
    /// The integers from this one up.
    From(BigInt),
    /// Anything, in the order of the table.
    Listed(Vec<Datum>, HashMap<Datum, i32>),
}

/// One argument.
#[derive(Debug)]
pub struct Axis {
    /// Its name.
    pub name: String,
    /// How many steps it has.
    pub size: usize,
    steps: Steps,
    held: Reservation,
}

impl Axis {
    /// The argument at a step.
    pub fn at(&self, step: usize) -> Datum {
        match &self.steps {
            Steps::From(first) => (first + step).into(),
            Steps::Listed(items, _) => items[step].clone(),
        }
    }

    /// The first integer, if the steps are consecutive ones.
    pub fn first(&self) -> Option<&BigInt> {
        if let Steps::From(first) = &self.steps { Some(first) } else { None }
    }

    /// The step of an argument. If that is not near the integers so far, the `earlier` steps are renumbered.
    fn step<'a>(
        &mut self,
        argument: &Datum,
        earlier: impl Iterator<Item = &'a mut i32>,
        budget: &Budget,
    ) -> Result<i32> {
        if let Steps::From(first) = &self.steps {
            let offset = argument.as_int().and_then(|number| (number - first).to_i32());
            if let Some(offset) =
                offset.filter(|offset| offset.unsigned_abs() as usize <= MAX_CELLS)
            {
                return Ok(offset);
            }
            let first = first.clone();
            self.steps = Steps::Listed(Vec::new(), HashMap::new());
            for step in earlier {
                *step = self.listed(&(&first + *step).into(), budget)?;
            }
        }
        self.listed(argument, budget)
    }

    fn listed(&mut self, argument: &Datum, budget: &Budget) -> Result<i32> {
        let Steps::Listed(items, places) = &mut self.steps else { return Ok(0) };
        if let Some(&step) = places.get(argument) {
            return Ok(step);
        }
        self.held.make_room(items, 1, budget)?;
        self.held.grow(BYTES_PER_PLACE + 2 * argument.heap_bytes(), budget)?;
        places.insert(argument.clone(), items.len() as i32);
        items.push(argument.clone());
        Ok(items.len() as i32 - 1)
    }
}

/// Takes the rows of a table as they come. After an error it takes no more, and cannot be finished.
pub struct Collector {
    /// Whether the values are a brute force's numbers. It is false until it is set.
    pub has_numbers: bool,
    axes: Vec<Axis>,
    /// For each row, its step on each axis.
    steps: Vec<i32>,
    outcomes: Vec<Outcome>,
    /// As far as the last row that has one.
    values: Vec<f64>,
    most: usize,
    held: Reservation,
}

/// A table that has at least one row.
pub struct Grid {
    /// All the arguments, in order.
    pub arguments: Vec<Axis>,
    /// Whether the table skips all that do not lose. It is false until it is set.
    pub has_only_losses: bool,
    /// Whether the values are a brute force's numbers, and the outcomes mean nothing.
    pub has_numbers: bool,
    /// The last argument runs fastest. Positions that the table skips are `None`.
    outcomes: Vec<Option<Outcome>>,
    /// Empty if no position has one.
    values: Vec<f64>,
    _held: Reservation,
}

impl Collector {
    /// For a table with these arguments, of up to `most` positions.
    pub fn new(names: &[String], most: usize) -> Self {
        let axis = |name: &String| Axis {
            name: name.clone(),
            size: 0,
            steps: Steps::From(BigInt::ZERO),
            held: Reservation::default(),
        };
        Self {
            has_numbers: false,
            axes: names.iter().map(axis).collect(),
            steps: Vec::new(),
            outcomes: Vec::new(),
            values: Vec::new(),
            most: most.min(MAX_CELLS),
            held: Reservation::default(),
        }
    }

    /// Adds a row.
    pub fn add(
        &mut self,
        position: &[Datum],
        outcome: Outcome,
        value: Option<f64>,
        budget: &Budget,
    ) -> Result<()> {
        let (row, width) = (self.outcomes.len(), self.axes.len());
        if row == self.most {
            return Err(too_many(self.most));
        }
        self.held.make_room(&mut self.steps, width, budget)?;
        self.held.make_room(&mut self.outcomes, 1, budget)?;
        for (place, (axis, argument)) in self.axes.iter_mut().zip(position).enumerate() {
            if let Some(first) = argument.as_int().filter(|_| row == 0) {
                axis.steps = Steps::From(first.clone());
            }
            let earlier = self.steps.iter_mut().skip(place).step_by(width);
            let step = axis.step(argument, earlier, budget)?;
            self.steps.push(step);
        }
        if let Some(value) = value {
            let more = row + 1 - self.values.len();
            self.held.make_room(&mut self.values, more, budget)?;
            self.values.resize(row, f64::NAN);
            self.values.push(value);
        }
        self.outcomes.push(outcome);
        Ok(())
    }

    /// Lays the rows out.
    pub fn finish(mut self, budget: &Budget) -> Result<Grid> {
        if self.outcomes.is_empty() {
            return Err(Error::input("the table has no row to draw").with_help("widen the ranges"));
        }
        let (width, mut lows) = (self.axes.len(), Vec::new());
        for (place, axis) in self.axes.iter_mut().enumerate() {
            let steps = || self.steps.iter().skip(place).step_by(width).copied();
            let (low, high) = (steps().min().unwrap_or(0), steps().max().unwrap_or(0));
            if let Steps::From(first) = &mut axis.steps {
                *first += low;
            }
            axis.size = (high - low) as usize + 1;
            lows.push(low);
        }
        let size = self.axes.iter().fold(1, |size: usize, axis| size.saturating_mul(axis.size));
        if size > self.most {
            return Err(too_many(self.most));
        } else if self.axes.iter().filter(|axis| axis.size > 1).count() > 3 {
            return Err(Error::input("more than three arguments vary")
                .with_help("give the others one value each"));
        }
        let (mut outcomes, mut values, mut held) = (Vec::new(), Vec::new(), Reservation::default());
        let valued = if self.values.is_empty() { 0 } else { size };
        held.make_room(&mut outcomes, size, budget)?;
        held.make_room(&mut values, valued, budget)?;
        outcomes.resize(size, None);
        values.resize(valued, f64::NAN);
        for (row, &outcome) in self.outcomes.iter().enumerate() {
            let steps = self.steps[row * width..][..width].iter().zip(&lows).zip(&self.axes);
            let at =
                steps.fold(0, |at, ((step, low), axis)| at * axis.size + (step - low) as usize);
            outcomes[at] = Some(outcome);
            if let Some(&value) = self.values.get(row) {
                values[at] = value;
            }
        }
        Ok(Grid {
            arguments: self.axes,
            has_only_losses: false,
            has_numbers: self.has_numbers,
            outcomes,
            values,
            _held: held,
        })
    }
}

impl Grid {
    /// A cell by its index, where the last argument runs fastest. `None` if the table skips it.
    #[inline]
    pub fn cell(&self, index: usize) -> Option<Cell> {
        let outcome = (*self.outcomes.get(index)?)?;
        Some(Cell { outcome, value: self.values.get(index).copied().unwrap_or(f64::NAN) })
    }

    /// Every cell, in that order.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = Option<Cell>> {
        (0..self.outcomes.len()).map(|index| self.cell(index))
    }

    /// The arguments that vary, or the last one if none does.
    pub fn axes(&self) -> Vec<&Axis> {
        let varying: Vec<_> = self.arguments.iter().filter(|axis| axis.size > 1).collect();
        if varying.is_empty() { self.arguments.last().into_iter().collect() } else { varying }
    }

    /// The others, each as `name = value`.
    pub fn fixed(&self) -> Vec<String> {
        let axes = self.axes();
        let fixed = self
            .arguments
            .iter()
            .filter(|each| !axes.iter().any(|axis| std::ptr::eq(*axis, *each)));
        fixed.map(|each| format!("{} = {}", each.name, abridged(each.at(0)))).collect()
    }

    /// The arguments of a cell.
    pub fn position(&self, mut cell: usize) -> Vec<Datum> {
        let mut position = Vec::new();
        for axis in self.arguments.iter().rev() {
            position.push(axis.at(cell % axis.size));
            cell /= axis.size;
        }
        position.reverse();
        position
    }

    /// The values that colours and axes span, from 0 or below, if they are to be shown and any cell has one.
    pub fn span(&self, values: bool) -> Option<Span> {
        let known = || self.values.iter().copied().filter(|value| !value.is_nan());
        let high = known().reduce(f64::max).filter(|_| values || self.has_numbers)?;
        Some(Span { low: known().fold(0.0, f64::min), high })
    }

    /// The least period that the outcomes of the later half show at least twice. It is not proved.
    pub fn period(&self) -> Option<usize> {
        let outcomes = &self.outcomes[self.outcomes.len() / 2..];
        let holds = |outcomes: &[Option<Outcome>], period: usize| {
            outcomes[period..] == outcomes[..outcomes.len() - period]
        };
        let last = &outcomes[outcomes.len().saturating_sub(WINDOW)..];
        (1..=LONGEST_PERIOD.min(last.len() / 2))
            .find(|&period| holds(last, period))
            .filter(|&period| period > 1 && holds(outcomes, period))
    }

    /// How many cells of one argument go in a row: whole periods, or else a round number.
    pub fn wrap(&self) -> usize {
        let wanted = (self.outcomes.len() as f64 * 1.5).sqrt();
        match self.period() {
            Some(period) => period * ((wanted / period as f64).round() as usize).max(1),
            None => round_step(wanted.max(10.0)) as usize,
        }
        .min(self.outcomes.len())
    }
}

/// The least of 1, 2, 5, 10, 20 and so on that is at least this.
pub(crate) fn round_step(least: f64) -> f64 {
    let power = 10f64.powf(least.max(1.0).log10().floor());
    [1.0, 2.0, 5.0]
        .into_iter()
        .map(|times| times * power)
        .find(|&step| step >= least)
        .unwrap_or(10.0 * power)
}

/// The error for a table of more positions than this.
pub fn too_many(most: usize) -> Error {
    Error::input("there are too many positions to draw")
        .with_help(format!("narrow the ranges; the limit is {}", grouped(most)))
}
