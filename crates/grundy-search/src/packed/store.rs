//! What is known of each position: in a grid where that pays, and otherwise in a hash table.

use grundy_core::{Budget, Result, Ticker};

use super::grid::{Bounds, Grid, cells_in};
use crate::hashing::WordTable;
use crate::ruleset::{FIRST_RESULT, packed_moves};

/// A grid of this many cells is taken without evidence that it will fill: its pages cost nothing
/// until they are touched.
const SMALL_GRID: u128 = 1 << 22;
/// A larger one needs a position for every so many cells.
const CELLS_PER_POSITION: u128 = 32;

/// A hash table this small stays in the cache.
const CACHED_SLOTS: usize = 1 << 15;
/// A win is mostly found within this many moves.
const PREFETCHED: usize = 6;

/// The cell of a result that is too large for it, and is in the hash table.
const ELSEWHERE: u16 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Entry {
    Unknown,
    /// On the path of the search.
    Open,
    /// The search from it meets a cycle.
    Cyclic,
    Settled(u32),
}

impl Entry {
    #[inline]
    pub(super) fn from_code(code: u32) -> Self {
        match code {
            0 => Self::Unknown,
            1 => Self::Open,
            2 => Self::Cyclic,
            _ => Self::Settled(code.wrapping_sub(FIRST_RESULT.into())),
        }
    }

    fn code(self) -> u32 {
        match self {
            Self::Unknown => 0,
            Self::Open => 1,
            Self::Cyclic => 2,
            Self::Settled(result) => result + u32::from(FIRST_RESULT),
        }
    }
}

pub(super) struct Store {
    pub(super) grid: Grid,
    hashed: WordTable,
    /// The box around every position so far, if positions can go in a grid.
    bounds: Option<Bounds>,
    /// How many positions have been met.
    pub(super) positions: u64,
    /// The size of the hash table at which a larger grid is next considered.
    next_review: usize,
}

impl Store {
    pub(super) fn new(dimensions: Option<usize>) -> Self {
        let bounds = dimensions.map(|dimensions| vec![(i64::MAX, i64::MIN); dimensions]);
        Self {
            grid: Grid::default(),
            hashed: WordTable::default(),
            bounds,
            positions: 0,
            next_review: 256,
        }
    }

    #[inline]
    pub(super) fn get(&mut self, key: &[i64]) -> Entry {
        Entry::from_code(match self.grid.index(key).map(|index| self.grid.cells[index]) {
            Some(cell) if cell != ELSEWHERE => cell.into(),
            _ => self.hashed.get(key),
        })
    }

    /// Whether the positions so far fill a box well.
    pub(super) fn is_mostly_in_grid(&self) -> bool {
        (self.hashed.slots() as u64) < self.positions / 2
    }

    /// Hints that the positions after the first few of these moves will soon be asked for.
    #[inline]
    pub(super) fn prefetch(&self, moves: &[i64]) {
        if self.hashed.slots() > CACHED_SLOTS {
            let keys = packed_moves(moves).filter(|option| option.verdict.is_none());
            keys.take(PREFETCHED).for_each(|option| self.hashed.prefetch(&option.parts[1..]));
        }
    }

    /// The entry in a cell, unless it is too large for one.
    pub(super) fn at(&self, index: usize) -> Option<Entry> {
        let cell = self.grid.cells[index];
        (cell != ELSEWHERE).then(|| Entry::from_code(cell.into()))
    }

    #[inline]
    pub(super) fn set(&mut self, key: &[i64], entry: Entry, budget: &Budget) -> Result<()> {
        self.positions += u64::from(entry == Entry::Open);
        put(&mut self.grid, &mut self.hashed, key, entry.code(), budget)?;
        if entry == Entry::Open && self.bounds.is_some() && self.grid.index(key).is_none() {
            self.include(key);
            if self.hashed.slots() >= self.next_review {
                self.review(u128::from(self.positions) * CELLS_PER_POSITION, budget)?;
            }
        }
        Ok(())
    }

    /// Makes room in the grid for a box that is about to be filled.
    pub(super) fn expect(&mut self, low: &[i64], high: &[i64], budget: &Budget) -> Result<()> {
        let asked = cells_in(&low.iter().copied().zip(high.iter().copied()).collect());
        self.include(low);
        self.include(high);
        self.review(asked.saturating_mul(CELLS_PER_POSITION), budget)
    }

    fn include(&mut self, key: &[i64]) {
        for ((low, high), &x) in self.bounds.iter_mut().flatten().zip(key) {
            (*low, *high) = (x.min(*low), x.max(*high));
        }
    }

    /// Moves to a grid over all the positions so far, if one of at most `most` cells will do.
    #[cold]
    fn review(&mut self, most: u128, budget: &Budget) -> Result<()> {
        self.next_review = 2 * self.hashed.slots().max(128);
        let Some(seen) = &self.bounds else { return Ok(()) };
        let (old, mut tight) = (self.grid.bounds(), seen.clone());
        for (new, old) in tight.iter_mut().zip(&old) {
            *new = (new.0.min(old.0), new.1.max(old.1));
        }
        if tight == old {
            return Ok(());
        }
        // Play mostly runs down to 0, and a side that has had to grow will grow again. A box never
        // takes in a negative number unasked, so a scan cannot pass over the error that it is.
        let stretched = |reaches_zero: bool| -> Bounds {
            let stretch = |(i, &(low, high)): (usize, &(i64, i64))| {
                let (old_low, old_high) = old.get(i).copied().unwrap_or((low, high));
                let spare = (high.abs_diff(low) / 2) as i64;
                let lower = if reaches_zero {
                    0
                } else {
                    low.saturating_sub(if low < old_low { spare } else { 0 })
                };
                (
                    lower.max(0).min(low),
                    high.saturating_add(if high > old_high { spare } else { 0 }),
                )
            };
            tight.iter().enumerate().map(stretch).collect()
        };
        let choices = [stretched(true), stretched(false)];
        let fitting = choices.iter().find(|bounds| cells_in(bounds) <= most.max(SMALL_GRID));
        let Some(mut grid) =
            fitting.map_or(Ok(None), |bounds| self.grid.enlarged(bounds, budget))?
        else {
            return Ok(());
        };
        let (mut rest, mut ticker) = (WordTable::default(), Ticker::default());
        self.hashed.for_each(|key, code| {
            ticker.tick(1, budget)?;
            put(&mut grid, &mut rest, key, code, budget)
        })?;
        self.next_review = 2 * rest.slots().max(128);
        (self.grid, self.hashed) = (grid, rest);
        Ok(())
    }
}

#[inline]
fn put(
    grid: &mut Grid,
    hashed: &mut WordTable,
    key: &[i64],
    code: u32,
    budget: &Budget,
) -> Result<()> {
    let (index, small) = (grid.index(key), u16::try_from(code).ok());
    if index.is_none() || small.is_none() {
        hashed.set(key, code, budget)?;
    }
    if let Some(index) = index {
        grid.cells[index] = small.unwrap_or(ELSEWHERE);
    }
    Ok(())
}
