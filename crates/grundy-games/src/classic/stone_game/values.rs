//! The values of all small positions, without listing their moves.
//!
//! A move from a heap leaves any position with fewer stones in all, in which none of the *other*
//! heaps has shrunk. So the options depend only on the others and on the total. For each list of
//! others we keep the set of values within reach, and raise the total one stone at a time. With
//! exactly `t` stones, the positions above some others are the one that puts every spare stone on
//! the moved heap, and those above the others with one of them a stone larger.
//!
//! A value is at most the number of stones, since every option has fewer. That sizes the sets.

use std::ops::Range;

use foldhash::HashMap;
use grundy_core::{Budget, Nimber, Reservation, Result, Ticker};

/// Positions with more heaps go to the general search.
const MAX_HEAPS: usize = 32;
/// A value must fit 16 bits, and a table grows at least with the square of the total.
const MAX_STONES: u32 = 20_000;

/// The values of every position with at most `heaps` heaps and `total` stones.
pub(super) struct ValueTable {
    heaps: usize,
    total: u32,
    /// The place in `lists` of each sorted list of others.
    places: HashMap<Vec<u32>, u32>,
    /// By rising sum.
    lists: Vec<Others>,
    values: Vec<u16>,
    held: Reservation,
}

/// All the heaps of a position but one.
struct Others {
    heaps: Vec<u32>,
    sum: u32,
    /// Where `values` has these heaps beside a further one of 0, 1, 2, ... stones.
    row: usize,
}

impl ValueTable {
    /// Works out the table, or gives `None` if it would not fit in memory.
    ///
    /// # Complexity
    /// O(`heaps`² × `total` / 64) for each position.
    pub(super) fn new(heaps: usize, total: u32, budget: &Budget) -> Result<Option<Self>> {
        if !(1..=MAX_HEAPS).contains(&heaps) || total > MAX_STONES {
            return Ok(None);
        }
        let words = total as usize / 64 + 1;
        let by_sum = count_lists(heaps - 1, total);
        let lists: f64 = by_sum.iter().sum();
        let cells: f64 = by_sum.iter().rev().zip(1..).map(|(n, row)| n * f64::from(row)).sum();
        let kept = lists * (176 + 8 * heaps) as f64 + 2.0 * cells;
        let scratch = lists * (16 * words + 4 * heaps) as f64;
        if lists > f64::from(u32::MAX) || kept + scratch > budget.free_memory() as f64 {
            return Ok(None);
        }
        let mut table = Self {
            heaps,
            total,
            held: Reservation::new((kept + scratch) as usize, budget)?,
            places: HashMap::with_capacity_and_hasher(lists as usize, Default::default()),
            lists: Vec::with_capacity(lists as usize),
            values: vec![0; cells as usize],
        };
        let larger = table.list_others(budget)?;
        table.fill(&larger, words, budget)?;
        table.held.shrink(scratch as usize);
        Ok(Some(table))
    }

    pub(super) fn covers(&self, heaps: usize, total: u32) -> bool {
        heaps <= self.heaps && total <= self.total
    }

    /// The value of sorted, non-empty heaps, if the table covers them.
    pub(super) fn get(&self, heaps: &[u32]) -> Option<Nimber> {
        let (&last, others) = heaps.split_last()?;
        let others = &self.lists[*self.places.get(others)? as usize];
        (others.sum + last <= self.total)
            .then(|| Nimber(self.values[others.row + last as usize].into()))
    }

    /// Lists the others breadth first, and so by rising sum. Gives for each the places of the
    /// lists with one heap a stone larger, in `heaps` slots of which the unused ones hold 0.
    fn list_others(&mut self, budget: &Budget) -> Result<Vec<u32>> {
        let mut larger = vec![0; self.lists.capacity() * self.heaps];
        let mut ticker = Ticker::default();
        self.place_of(Vec::new(), 0);
        let mut next = 0;
        while let Some(others) = self.lists.get(next).filter(|others| others.sum < self.total) {
            ticker.tick(self.heaps, budget)?;
            let (heaps, sum) = (others.heaps.clone(), others.sum);
            let ends_of_runs = (0..heaps.len()).filter(|&i| heaps.get(i + 1) != Some(&heaps[i]));
            for (slot, i) in ends_of_runs.enumerate() {
                let mut grown = heaps.clone();
                grown[i] += 1;
                larger[next * self.heaps + slot] = self.place_of(grown, sum + 1);
            }
            if heaps.len() + 1 < self.heaps {
                self.place_of([&[1], &heaps[..]].concat(), sum + 1);
            }
            next += 1;
        }
        Ok(larger)
    }

    fn place_of(&mut self, heaps: Vec<u32>, sum: u32) -> u32 {
        *self.places.entry(heaps).or_insert_with_key(|heaps| {
            let end = |last: &Others| last.row + (self.total - last.sum) as usize + 1;
            let row = self.lists.last().map_or(0, end);
            self.lists.push(Others { heaps: heaps.clone(), sum, row });
            self.lists.len() as u32 - 1
        })
    }

    fn fill(&mut self, larger: &[u32], words: usize, budget: &Budget) -> Result<()> {
        let set = |place: usize| -> Range<usize> { place * words..(place + 1) * words };
        // The values above each list of others: with fewer than `total` stones, and with just so many.
        let mut fewer = vec![0u64; self.lists.len() * words];
        let mut exact = vec![0u64; self.lists.len() * words];
        let (mut seen, mut rest, mut cells) = (vec![0u64; words], Vec::new(), Vec::new());
        let mut ticker = Ticker::default();
        for total in 0..=self.total {
            budget.report("stones", total.into(), Some(self.total.into()))?;
            let active = self.lists.partition_point(|others| others.sum <= total);
            for others in &self.lists[..active] {
                ticker.tick(self.heaps + words / 8, budget)?;
                // Meet each position once, as its largest heap beside the others.
                let largest = total - others.sum;
                if largest < others.heaps.last().map_or(1, |&heap| heap) {
                    continue;
                }
                let position = [&others.heaps[..], &[largest]].concat();
                seen.fill(0);
                cells.clear();
                for (moved, &heap) in position.iter().enumerate() {
                    rest.clone_from(&position);
                    rest.remove(moved);
                    let place = self.places[&rest] as usize;
                    join(&mut seen, &fewer[set(place)]);
                    cells.push(self.lists[place].row + heap as usize);
                }
                cells.extend(self.places.get(&position).map(|&own| self.lists[own as usize].row));
                let full = seen.iter().take_while(|&&word| word == u64::MAX).count();
                let value = full as u32 * 64 + seen[full].trailing_ones();
                cells.iter().for_each(|&cell| self.values[cell] = value as u16);
            }
            for (place, others) in self.lists[..active].iter().enumerate().rev() {
                ticker.tick(self.heaps + words / 8, budget)?;
                let value = self.values[others.row + (total - others.sum) as usize] as usize;
                seen.fill(0);
                seen[value / 64] = 1 << (value % 64);
                for &next in larger[place * self.heaps..].iter().take_while(|&&next| next != 0) {
                    // A list that is not yet active still has an empty set.
                    join(&mut seen, &exact[set(next as usize)]);
                }
                exact[set(place)].copy_from_slice(&seen);
                join(&mut fewer[set(place)], &seen);
            }
        }
        Ok(())
    }
}

fn join(into: &mut [u64], from: &[u64]) {
    into.iter_mut().zip(from).for_each(|(word, more)| *word |= more);
}

/// For each sum up to `total`, how many sorted lists of at most `length` heaps have it. These are
/// as many as the partitions into parts of at most `length`, and exact for any table that fits.
fn count_lists(length: usize, total: u32) -> Vec<f64> {
    let mut ways = vec![0.0; total as usize + 1];
    ways[0] = 1.0;
    for part in 1..=length {
        for sum in part..ways.len() {
            ways[sum] += ways[sum - part];
        }
    }
    ways
}
