//! The rows of a table as a dense array, with an axis for each argument that varies.

use std::collections::HashMap;

use grundy_core::wording::{abridged, grouped};
use grundy_core::{Datum, Error, Outcome, Result};
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

/// The most positions in a picture.
pub const MOST_CELLS: usize = 1 << 24;
/// The last outcomes in which a period is looked for, and the longest one.
const WINDOW: usize = 1 << 14;
const LONGEST_PERIOD: usize = 2048;

/// One position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell {
    /// Who wins.
    pub outcome: Outcome,
    /// The value, rounded, or NaN if there is none.
    pub value: f64,
}

/// What one argument is at each step along an axis.
#[derive(Clone, Debug)]
enum Steps {
    /// The integers from this one up.
    From(BigInt),
    /// Anything, in the order of the table.
    Listed(Vec<Datum>, HashMap<Datum, i32>),
}

/// One argument.
#[derive(Clone, Debug)]
pub struct Axis {
    /// Its name.
    pub name: String,
    /// How many steps it has.
    pub size: usize,
    steps: Steps,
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
    fn step<'a>(&mut self, argument: &Datum, earlier: impl Iterator<Item = &'a mut i32>) -> i32 {
        if let Steps::From(first) = &self.steps {
            let offset = argument.as_int().and_then(|number| (number - first).to_i32());
            if let Some(offset) =
                offset.filter(|offset| offset.unsigned_abs() as usize <= MOST_CELLS)
            {
                return offset;
            }
            let first = first.clone();
            self.steps = Steps::Listed(Vec::new(), HashMap::new());
            earlier.for_each(|step| *step = self.listed(&(&first + *step).into()));
        }
        self.listed(argument)
    }

    fn listed(&mut self, argument: &Datum) -> i32 {
        let Steps::Listed(items, places) = &mut self.steps else { return 0 };
        *places.entry(argument.clone()).or_insert_with(|| {
            items.push(argument.clone());
            items.len() as i32 - 1
        })
    }
}

/// Takes the rows of a table as they come.
pub struct Collector {
    axes: Vec<Axis>,
    /// For each row, its step on each axis.
    steps: Vec<i32>,
    cells: Vec<Cell>,
    most: usize,
}

/// A table that has at least one row.
pub struct Grid {
    /// All the arguments, in order.
    pub arguments: Vec<Axis>,
    /// The last argument runs fastest. Positions that the table skips are `None`.
    pub cells: Vec<Option<Cell>>,
    /// Whether the table skips all that do not lose. It is false until it is set.
    pub has_only_losses: bool,
}

impl Collector {
    /// For a table with these arguments, of up to `most` positions.
    pub fn new(names: &[String], most: usize) -> Self {
        let axis =
            |name: &String| Axis { name: name.clone(), size: 0, steps: Steps::From(BigInt::ZERO) };
        Self {
            axes: names.iter().map(axis).collect(),
            steps: Vec::new(),
            cells: Vec::new(),
            most: most.min(MOST_CELLS),
        }
    }

    /// Adds a row.
    pub fn add(
        &mut self,
        position: &[Datum],
        outcome: Outcome,
        value: Option<&BigUint>,
    ) -> Result<()> {
        if self.cells.len() == self.most {
            return Err(too_many(self.most));
        }
        let width = self.axes.len();
        for (place, (axis, argument)) in self.axes.iter_mut().zip(position).enumerate() {
            if let Some(first) = argument.as_int().filter(|_| self.cells.is_empty()) {
                axis.steps = Steps::From(first.clone());
            }
            let step = axis.step(argument, self.steps.iter_mut().skip(place).step_by(width));
            self.steps.push(step);
        }
        self.cells
            .push(Cell { outcome, value: value.and_then(ToPrimitive::to_f64).unwrap_or(f64::NAN) });
        Ok(())
    }

    /// Lays the rows out.
    pub fn finish(mut self) -> Result<Grid> {
        if self.cells.is_empty() {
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
        }
        let mut cells = vec![None; size];
        for (row, &cell) in self.cells.iter().enumerate() {
            let steps = self.steps[row * width..][..width].iter().zip(&lows).zip(&self.axes);
            cells
                [steps.fold(0, |at, ((step, low), axis)| at * axis.size + (step - low) as usize)] =
                Some(cell);
        }
        let grid = Grid { arguments: self.axes, cells, has_only_losses: false };
        if grid.axes().len() > 3 {
            return Err(Error::input("more than three arguments vary")
                .with_help("give the others one value each"));
        }
        Ok(grid)
    }
}

impl Grid {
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

    /// The largest value, if any cell has one.
    pub fn largest_value(&self) -> Option<f64> {
        self.cells
            .iter()
            .flatten()
            .map(|cell| cell.value)
            .filter(|value| !value.is_nan())
            .reduce(f64::max)
    }

    /// The least period that the outcomes of the later half show at least twice. It is not proved.
    pub fn period(&self) -> Option<usize> {
        let later = &self.cells[self.cells.len() / 2..];
        let outcomes: Vec<_> = later.iter().map(|cell| cell.map(|cell| cell.outcome)).collect();
        let holds = |outcomes: &[Option<Outcome>], period: usize| {
            outcomes[period..] == outcomes[..outcomes.len() - period]
        };
        let last = &outcomes[outcomes.len().saturating_sub(WINDOW)..];
        (1..=LONGEST_PERIOD.min(last.len() / 2))
            .find(|&period| holds(last, period))
            .filter(|&period| period > 1 && holds(&outcomes, period))
    }

    /// How many cells of one argument go in a row: whole periods, or else a round number.
    pub fn wrap(&self) -> usize {
        let wanted = (self.cells.len() as f64 * 1.5).sqrt();
        match self.period() {
            Some(period) => period * ((wanted / period as f64).round() as usize).max(1),
            None => round_step(wanted.max(10.0)) as usize,
        }
        .min(self.cells.len())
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
