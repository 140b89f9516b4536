//! The entries of the latest heaps of a sweep, as bit planes.

use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use grundy_core::{Budget, Quantity, Reservation, Result};

use super::chunks::{CHUNK, WORDS, bits_from, forget, zero_to};
use super::runs::Runs;
use super::sweep::Sweep;
use super::totals::Totals;

/// A sweep, and the entries of the heaps in `start..end`. Both are multiples of [`CHUNK`].
pub(super) struct Tape {
    sweep: Sweep,
    /// Each ends in a spare word, so that 64 bits can be read from any heap.
    planes: Vec<Vec<u64>>,
    start: u64,
    end: u64,
    held: Reservation,
}

impl Tape {
    pub(super) fn new(moves: &Arc<Runs>, quantity: Quantity, budget: &Budget) -> Result<Self> {
        let sweep = Sweep::new(moves, quantity, budget)?;
        Ok(Self { sweep, planes: Vec::new(), start: 0, end: 0, held: Reservation::default() })
    }

    pub(super) fn start(&self) -> u64 {
        self.start
    }

    pub(super) fn end(&self) -> u64 {
        self.end
    }

    /// The planes, from the word of heap `start`.
    pub(super) fn planes(&self) -> &[Vec<u64>] {
        &self.planes
    }

    /// Adds a chunk. It keeps at least the `keep` heaps before that, and forgets none while it
    /// holds under `spare` bytes.
    pub(super) fn extend(&mut self, keep: u64, spare: usize, budget: &Budget) -> Result<()> {
        let (keep, length) = (keep.next_multiple_of(CHUNK), self.end - self.start);
        let is_full = (length / 8) as usize * self.planes.len() >= spare;
        if is_full && length >= keep + keep / 2 + 16 * CHUNK {
            let forgotten = (length - keep).min((length / 2).next_multiple_of(CHUNK));
            for plane in &mut self.planes {
                forget(plane, forgotten as usize / 64, budget)?;
            }
            self.start += forgotten;
        }
        let words = ((self.end - self.start) / 64) as usize;
        let chunk = self.sweep.next(budget)?;
        self.planes.resize(chunk.len(), Vec::new());
        for (plane, new) in self.planes.iter_mut().zip(chunk) {
            plane.truncate(words);
            let more = words + WORDS + 1 - plane.len();
            self.held.make_room(plane, more, budget)?;
            zero_to(plane, words, budget)?;
            plane.extend_from_slice(new);
            plane.push(0);
        }
        self.end += CHUNK;
        Ok(())
    }

    /// One bit of the entries of the 64 heaps from `heap` on.
    pub(super) fn bits(&self, plane: usize, heap: u64) -> u64 {
        self.planes.get(plane).map_or(0, |words| bits_from(words, (heap - self.start) as usize))
    }

    /// The entry of a heap.
    pub(super) fn entry(&self, heap: u64) -> u64 {
        let at = (heap - self.start) as usize;
        self.planes.iter().rfold(0, |entry, plane| entry << 1 | plane[at / 64] >> (at % 64) & 1)
    }

    /// Which heaps of `first..=last` have this entry, a word at a time with its first heap.
    pub(super) fn matches(
        &self,
        first: u64,
        last: u64,
        entry: u64,
    ) -> impl DoubleEndedIterator<Item = (u64, u64)> {
        let is_possible = if entry >> self.planes.len() == 0 { u64::MAX } else { 0 };
        (first / 64..=last / 64).map(move |word| {
            let at = (word - self.start / 64) as usize;
            let agree =
                |(bit, plane): (usize, &Vec<u64>)| plane[at] ^ (entry >> bit & 1).wrapping_sub(1);
            let among = is_possible & within(word, first, last);
            (
                64 * word,
                self.planes.iter().enumerate().map(agree).fold(among, |all, bits| all & bits),
            )
        })
    }

    /// The totals of the heaps `first..=last`, which lie in one chunk.
    pub(super) fn totals(&self, first: u64, last: u64) -> Totals {
        let first_word = first / CHUNK * WORDS as u64;
        let mut among = [u64::MAX; WORDS];
        if last - first + 1 < CHUNK {
            among = std::array::from_fn(|i| within(first_word + i as u64, first, last));
        }
        let at = (first_word - self.start / 64) as usize;
        dispatch!(Level::new(), _ => totals(&self.planes, at, &among))
    }
}

/// The bits of a word whose heaps are in `first..=last`.
fn within(word: u64, first: u64, last: u64) -> u64 {
    let from = |heap: u64| u64::MAX.unbounded_shl(heap.saturating_sub(64 * word).min(64) as u32);
    from(first) & !from(last + 1)
}

#[inline(always)]
fn totals(planes: &[Vec<u64>], at: usize, among: &[u64; WORDS]) -> Totals {
    let mut totals = Totals::default();
    // From the top bit down: the heaps whose entry is 0 so far, and those whose entry is largest.
    let (mut zero, mut largest) = (*among, *among);
    for plane in planes.iter().rev() {
        let plane = &plane[at..at + WORDS];
        let (mut ones, mut rises) = (0, 0);
        for i in 0..WORDS {
            ones += u64::from((plane[i] & among[i]).count_ones());
            rises |= plane[i] & largest[i];
            zero[i] &= !plane[i];
        }
        if rises != 0 {
            largest.iter_mut().zip(plane).for_each(|(largest, word)| *largest &= word);
        }
        totals.sum = 2 * totals.sum + u128::from(ones);
        totals.largest = 2 * totals.largest + u64::from(rises != 0);
    }
    totals.losing = zero.iter().map(|word| u64::from(word.count_ones())).sum();
    totals
}
