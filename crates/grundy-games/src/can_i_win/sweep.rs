//! The sweep over all subsets of the numbers in play, a bit for each.
//!
//! The smallest numbers choose a bit in a *chunk*, and the subset left of the other, *high* ones
//! chooses the chunk. A chunk reads only chunks with one high number fewer. So the chunks of one
//! layer are shared between threads, and a chunk's memory is used again after its last reader.

use fearless_simd::Level;
use grundy_core::{Budget, Reservation, Result};
use rayon::prelude::*;

use super::goal::{Aim, Goal};
use super::kernel::{Task, fill};
use super::layout::{Layout, Line, chunk_lines};
use super::stock::Stock;

/// The most numbers that are ever swept. That takes about half a terabyte.
const MAX_SWEPT: usize = 44;

/// A finished sweep still knows every position within this many moves of its start.
pub(super) const KEPT_MOVES: u32 = 3;

/// How many chunks each thread gets between two checks of the budget.
const CHUNKS_PER_THREAD: usize = 6;

/// Choices that change the speed of a sweep and never its answers.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tuning {
    pub(super) level: Level,
    /// The most numbers that one chunk covers.
    pub(super) chunk_numbers: usize,
}

impl Default for Tuning {
    fn default() -> Self {
        Self { level: Level::new(), chunk_numbers: 24 }
    }
}

/// A position to sweep from.
#[derive(Clone, Debug)]
pub(super) struct Start {
    /// The numbers in play, rising.
    numbers: Vec<u64>,
    aim: Aim,
    missing: u64,
}

fn sum_of(numbers: &[u64], subset: u64) -> u64 {
    numbers.iter().enumerate().map(|(i, number)| (subset >> i & 1) * number).sum()
}

impl Start {
    /// The position, unless it has too many numbers in play.
    pub(super) fn new(stock: &Stock, goal: Goal) -> Option<Self> {
        let numbers: Vec<u64> = stock
            .rising(goal.top)
            .flat_map(|(number, copies)| std::iter::repeat_n(number, copies as usize))
            .take(MAX_SWEPT + 1)
            .collect();
        let start = Self { numbers, aim: goal.aim, missing: goal.missing };
        (start.numbers.len() <= MAX_SWEPT).then_some(start)
    }

    pub(super) fn numbers(&self) -> &[u64] {
        &self.numbers
    }

    /// The subset that is left at a position, if play from here can lead to it. `missing` is what
    /// the rules say is missing there, before any number is set aside.
    pub(super) fn locate(&self, stock: &Stock, goal: Goal, missing: u64) -> Option<u64> {
        let (top, missing) = match (self.aim, goal.aim) {
            (Aim::Reach, _) => (stock.largest(), missing),
            (Aim::StayShort, Aim::StayShort) => (stock.largest_under(self.missing), goal.missing),
            (Aim::StayShort, Aim::Reach) => return None,
        };
        let (mut left, mut ours) = (0, self.numbers.iter().enumerate());
        for (number, copies) in stock.rising(top) {
            for _ in 0..copies {
                left |= 1 << ours.find(|&(_, &ours)| ours == number)?.0;
            }
        }
        (sum_of(&self.numbers, !left) + missing == self.missing).then_some(left)
    }

    /// The bytes that a sweep from here needs.
    pub(super) fn bytes(&self, tuning: Tuning, budget: &Budget) -> u128 {
        let low = self.numbers.len().min(tuning.chunk_numbers);
        let high = self.numbers.len() - low;
        // In the order of `Sweep::run`, a chunk's last reader is at most this many chunks after
        // it (the bandwidth of a cube); near the end, all of the kept layers are held.
        let window: u128 = (0..high).map(|k| binomial(k, k / 2)).sum();
        let kept: u128 = (0..=high.min(KEPT_MOVES as usize)).map(|k| binomial(high, k)).sum();
        let batch = (batch_size(budget) as u128).min(binomial(high, high / 2));
        let chunks = (window.max(kept) + batch).min(1 << high);
        let index = (size_of::<Chunk>() + size_of::<usize>()) << high;
        let scratch = Layout::BYTES as u128 * batch.min(budget.threads() as u128);
        chunks * Chunk::bytes(low) as u128 + index as u128 + scratch
    }
}

fn binomial(n: usize, k: usize) -> u128 {
    (0..k).fold(1, |ways, i| ways * (n - i) as u128 / (i + 1) as u128)
}

fn batch_size(budget: &Budget) -> usize {
    CHUNKS_PER_THREAD.saturating_mul(budget.threads())
}

/// Lines that start on a cache line.
#[derive(Default)]
pub(super) struct Chunk(Vec<u64>);

impl Chunk {
    /// The size of a chunk that covers `count` numbers.
    pub(super) fn bytes(count: usize) -> usize {
        (chunk_lines(count) + 1) * size_of::<Line>()
    }

    /// Allocates what the caller has reserved.
    pub(super) fn new(count: usize, budget: &Budget) -> Result<Self> {
        let bytes = Self::bytes(count);
        let words = bytemuck::try_zeroed_vec(bytes / size_of::<u64>() - 1);
        words.map(Self).map_err(|()| budget.out_of_memory(bytes as u128))
    }

    fn padding(&self) -> usize {
        self.0.as_ptr().addr().wrapping_neg() % size_of::<Line>() / size_of::<u64>()
    }

    pub(super) fn lines(&self) -> &[Line] {
        self.0[self.padding()..].as_chunks().0
    }

    pub(super) fn lines_mut(&mut self) -> &mut [Line] {
        let padding = self.padding();
        self.0[padding..].as_chunks_mut().0
    }
}

/// The outcomes of the positions near a start.
pub(super) struct Sweep {
    start: Start,
    layout: Layout,
    /// How many numbers a chunk covers.
    low: usize,
    /// By the subset of high numbers that is used. Those that were not kept are empty.
    chunks: Vec<Chunk>,
    held: Reservation,
}

impl Sweep {
    /// Decides every position that play from `start` can lead to.
    ///
    /// # Complexity
    /// O(n 2^n / 512) vector operations for n numbers, and [`Start::bytes`] of memory.
    pub(super) fn run(start: Start, tuning: Tuning, budget: &Budget) -> Result<Self> {
        let bytes = start.bytes(tuning, budget);
        let bytes = usize::try_from(bytes).map_err(|_| budget.out_of_memory(bytes))?;
        let held = Reservation::new(bytes, budget)?;
        let low = start.numbers.len().min(tuning.chunk_numbers);
        let high = start.numbers.len() - low;
        let mut chunks = Vec::new();
        chunks.try_reserve_exact(1 << high).map_err(|_| budget.out_of_memory(bytes as u128))?;
        chunks.resize_with(1 << high, Chunk::default);
        let mut sweep =
            Self { layout: Layout::new(&start.numbers[..low]), start, low, chunks, held };
        // A single chunk is not worth starting the threads for.
        let spare = match (high > 0).then(|| budget.pool()).flatten() {
            Some(pool) => pool.install(|| sweep.fill_layers(tuning.level, true, budget))?,
            None => sweep.fill_layers(tuning.level, false, budget)?,
        };
        sweep.held.shrink(spare * Chunk::bytes(low));
        Ok(sweep)
    }

    /// Fills every chunk, and returns how many it gave back at the end.
    fn fill_layers(&mut self, level: Level, is_shared: bool, budget: &Budget) -> Result<usize> {
        let high = (self.start.numbers.len() - self.low) as u32;
        let (mut done, total) = (0, 1 << self.start.numbers.len());
        let mut spare = Vec::new();
        for layer in (0..=high).rev() {
            let subsets: Vec<usize> =
                (0..1 << high).filter(|used: &usize| used.count_ones() == layer).collect();
            for subsets in subsets.chunks(batch_size(budget)) {
                budget.report("positions", done, Some(total))?;
                let mut batch = Vec::new();
                for &used in subsets {
                    batch.push((
                        used,
                        spare.pop().map_or_else(|| Chunk::new(self.low, budget), Ok)?,
                    ));
                }
                let fill = |(used, chunk): &mut (usize, Chunk)| self.fill(level, *used, chunk);
                match is_shared {
                    true => batch.par_iter_mut().with_max_len(1).for_each(fill),
                    false => batch.iter_mut().for_each(fill),
                }
                for (used, chunk) in batch {
                    self.chunks[used] = chunk;
                    done += 1 << self.low;
                    // A chunk's last reader is the one that still has its lowest used number.
                    for number in
                        (0..used.trailing_zeros().min(high)).filter(|_| layer >= KEPT_MOVES)
                    {
                        spare.push(std::mem::take(&mut self.chunks[used | 1 << number]));
                    }
                }
            }
        }
        Ok(spare.len())
    }

    fn fill(&self, level: Level, used: usize, chunk: &mut Chunk) {
        let Start { numbers, aim, missing } = &self.start;
        let options: Vec<&[Line]> = (0..numbers.len() - self.low)
            .filter(|number| used >> number & 1 == 0)
            .map(|number| self.chunks[used | 1 << number].lines())
            .collect();
        let (low, high) = numbers.split_at(self.low);
        let slack = (low.iter().sum::<u64>() + sum_of(high, used as u64)) as i64 - *missing as i64;
        let task = Task { layout: &self.layout, aim: *aim, slack, options: &options };
        fill(level, task, chunk.lines_mut());
    }

    /// The memory that it holds.
    pub(super) fn bytes(&self) -> usize {
        self.held.bytes()
    }

    /// Whether the mover loses at a position, if the sweep passed it and kept it.
    pub(super) fn is_lost(&self, stock: &Stock, goal: Goal, missing: u64) -> Option<bool> {
        let left = self.start.locate(stock, goal, missing)?;
        let used = (!left >> self.low) as usize % self.chunks.len();
        let is_kept = used.count_ones() <= KEPT_MOVES;
        is_kept.then(|| self.layout.is_lost(self.chunks[used].lines(), left % (1 << self.low)))
    }
}
