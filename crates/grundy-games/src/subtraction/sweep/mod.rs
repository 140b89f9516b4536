//! Kernels that work out the heaps of a finite set of moves in rising order, a chunk at a time.
//!
//! A kernel that returns an error is left half way through a chunk, and must be dropped.

mod counter;
mod layer;
mod past;
mod plan;
mod sieve;
mod tier;
mod vector;

#[cfg(test)]
mod tests;

use std::sync::Arc;

use fearless_simd::Level;
use grundy_core::{Budget, Quantity, Reservation, Result};

use self::counter::Counter;
use self::layer::Layer;
use self::plan::Plan;
use super::runs::Runs;

/// The heaps in a chunk.
pub(super) const CHUNK: u64 = 4096;
/// The words in one plane of a chunk.
pub(super) const WORDS: usize = CHUNK as usize / 64;
/// The items that are written between two checks of the time.
const STEP: usize = 1 << 20;

/// One bit for each heap of a chunk. Plane `i` holds bit `i` of each heap's entry.
pub(super) type Plane = [u64; WORDS];

/// The entries of the heaps 0, 1, 2, ...: their values, or for outcomes 1 for a win. Either way, a heap
/// loses exactly when its entry is 0.
pub(super) struct Sweep {
    moves: Arc<Runs>,
    quantity: Quantity,
    kernel: Kernel,
    planes: Vec<Plane>,
    done: u64,
}

enum Kernel {
    /// Layer `v` finds the heaps of value `v`. There may be `most` of them.
    Layers { plan: Box<Plan>, layers: Vec<Layer>, most: usize },
    /// Takes over where there are too many values for layers.
    Counter(Counter),
}

impl Sweep {
    /// Starts at heap 0, with the best vector instructions of this processor.
    pub(super) fn new(moves: &Arc<Runs>, quantity: Quantity, budget: &Budget) -> Result<Self> {
        Self::at_level(Level::new(), moves, quantity, budget)
    }

    fn at_level(
        level: Level,
        moves: &Arc<Runs>,
        quantity: Quantity,
        budget: &Budget,
    ) -> Result<Self> {
        let plan = Box::new(Plan::new(level, moves, budget)?);
        let layers = vec![Layer::new(&plan, 0, budget)?];
        let affordable = (budget.free_memory() / 2) / layers[0].bytes();
        let most = affordable.min(Counter::cycles_per_word(moves) / plan.cycles_per_word());
        let kernel = Kernel::Layers { plan, layers, most };
        Ok(Self { moves: Arc::clone(moves), quantity, kernel, planes: vec![[0; WORDS]], done: 0 })
    }

    /// The next chunk, in as many planes as the largest entry so far needs.
    pub(super) fn next(&mut self, budget: &Budget) -> Result<&[Plane]> {
        if !self.next_by_layers(budget)? {
            self.next_by_counter(budget)?;
        }
        self.done += CHUNK;
        Ok(&self.planes)
    }

    /// The heaps of value `v` are the losing heaps of the game on those that have no smaller value.
    fn next_by_layers(&mut self, budget: &Budget) -> Result<bool> {
        let Kernel::Layers { plan, layers, most } = &mut self.kernel else { return Ok(false) };
        let mut labelled = [0; WORDS];
        if self.quantity == Quantity::Outcome {
            let losing = layers[0].next(plan, &labelled, budget)?;
            self.planes[0] = losing.map(|word| !word);
            return Ok(true);
        }
        self.planes.fill([0; WORDS]);
        let mut value = 0;
        while value < layers.len() || labelled != [u64::MAX; WORDS] {
            if value == layers.len() {
                if value >= *most {
                    return Ok(false);
                }
                layers.push(Layer::new(plan, self.done, budget)?);
                if value >> self.planes.len() != 0 {
                    self.planes.push([0; WORDS]);
                }
            }
            let found = layers[value].next(plan, &labelled, budget)?;
            let planes = self.planes.iter_mut().enumerate().filter(|(i, _)| value >> i & 1 == 1);
            for plane in planes.map(|(_, plane)| plane).chain([&mut labelled]) {
                plane.iter_mut().zip(found).for_each(|(word, new)| *word |= new);
            }
            value += 1;
        }
        Ok(true)
    }

    fn next_by_counter(&mut self, budget: &Budget) -> Result<()> {
        if let Kernel::Layers { layers, .. } = &mut self.kernel {
            layers.clear();
            let mut counter = Counter::new(&self.moves, budget)?;
            for _ in 0..self.done / CHUNK {
                counter.next(&self.moves, &mut self.planes, budget)?;
            }
            self.kernel = Kernel::Counter(counter);
        }
        match &mut self.kernel {
            Kernel::Counter(counter) => counter.next(&self.moves, &mut self.planes, budget),
            Kernel::Layers { .. } => unreachable!("the counter has taken over"),
        }
    }
}

/// An empty vector with room for `capacity` items, paid for by `held`.
pub(super) fn with_room<T>(
    capacity: u64,
    held: &mut Reservation,
    budget: &Budget,
) -> Result<Vec<T>> {
    let bytes = u128::from(capacity) * size_of::<T>() as u128;
    if bytes > budget.free_memory() as u128 {
        return Err(budget.out_of_memory(bytes));
    }
    let mut items = Vec::new();
    held.make_room(&mut items, capacity as usize, budget)?;
    Ok(items)
}

/// Lengthens `items`, which has the room, with zeros. Fresh pages are slow, so it checks the time.
pub(super) fn zero_to<T: Copy + Default>(
    items: &mut Vec<T>,
    length: usize,
    budget: &Budget,
) -> Result<()> {
    while items.len() + STEP < length {
        items.resize(items.len() + STEP, T::default());
        budget.check()?;
    }
    items.resize(length.max(items.len()), T::default());
    Ok(())
}

/// Drops the first `count` items. Moving gigabytes is slow, so it checks the time.
pub(super) fn forget<T: Copy>(items: &mut Vec<T>, count: usize, budget: &Budget) -> Result<()> {
    let length = items.len();
    for first in (count..length).step_by(STEP) {
        items.copy_within(first..length.min(first + STEP), first - count);
        budget.check()?;
    }
    items.truncate(length - count);
    Ok(())
}

/// The 64 bits of `words` from bit `first` on. The word after that bit's must exist.
#[inline(always)]
pub(super) fn bits_from(words: &[u64], first: usize) -> u64 {
    let pair = &words[first / 64..first / 64 + 2];
    ((u128::from(pair[1]) << 64 | u128::from(pair[0])) >> (first % 64)) as u64
}
