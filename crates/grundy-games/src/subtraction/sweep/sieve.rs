//! A segmented sieve from a list of the losing heaps, for where they are rare.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64};
use grundy_core::{Budget, Reservation, Result};

use super::past::Past;

/// The list is indexed at the multiples of this many heaps.
pub(super) const GRAIN: u64 = 1024;
/// The most heaps in a segment.
pub(super) const MAX_HEAPS: usize = 1 << 16;
/// A power of two with room for a segment and a grain either side, so that a mask bounds an index.
const SCRATCH: usize = 2 * MAX_HEAPS;

/// The latest losing heaps of a layer.
pub(super) struct LosingList {
    /// How far back the list must go.
    reach: u64,
    /// The grain at which it starts.
    first_grain: u64,
    /// The heaps mod 2^32, in rising order.
    heaps: Vec<u32>,
    /// How many of them come before each grain, up to the end of the list.
    ranks: Vec<usize>,
    held: Reservation,
}

impl LosingList {
    /// An empty list for moves up to `reach`.
    pub(super) fn new(reach: u64) -> Self {
        let held = Reservation::default();
        Self { reach, first_grain: 0, heaps: Vec::new(), ranks: vec![0], held }
    }

    /// Lists the heaps settled since the last call.
    pub(super) fn update(&mut self, past: Past<'_>, budget: &Budget) -> Result<()> {
        let (oldest, end) = (past.done.saturating_sub(self.reach) / GRAIN, past.done / GRAIN);
        // Starting afresh once half of the list is stale keeps it short, at twice the listing.
        if self.end_grain() < oldest || oldest - self.first_grain > end - oldest {
            self.first_grain = oldest;
            self.heaps.clear();
            self.ranks.truncate(1);
        }
        for grain in self.end_grain()..end {
            let first = past.words.len() - ((end - grain) * GRAIN / 64) as usize;
            for (i, &word) in past.words[first..][..GRAIN as usize / 64].iter().enumerate() {
                let mut rest = word;
                while rest != 0 {
                    self.held.make_room(&mut self.heaps, 1, budget)?;
                    self.heaps.push((grain * GRAIN + 64 * i as u64) as u32 + rest.trailing_zeros());
                    rest &= rest - 1;
                }
            }
            self.held.make_room(&mut self.ranks, 1, budget)?;
            self.ranks.push(self.heaps.len());
            if grain % 1024 == 0 {
                budget.check()?;
            }
        }
        Ok(())
    }

    fn end_grain(&self) -> u64 {
        self.first_grain + self.ranks.len() as u64 - 1
    }

    /// The losing heaps in `start..end`, widened to whole grains.
    #[inline(always)]
    pub(super) fn between(&self, start: u64, end: u64) -> &[u32] {
        let rank = |grain: u64| self.ranks[(grain - self.first_grain) as usize];
        &self.heaps[rank(start / GRAIN)..rank(end.div_ceil(GRAIN))]
    }

    /// Marks every sum of a losing heap and one of `moves` in the segment from heap `start`.
    ///
    /// A move reads one stretch of the list, and writes only to the cached segment. The sums that
    /// fall just outside go to its margins.
    pub(super) fn sieve(
        &self,
        level: Level,
        moves: &[u64],
        start: u64,
        marks: &mut [u64],
        budget: &Budget,
    ) -> Result<()> {
        let end = start + 64 * marks.len() as u64;
        let mut scratch = vec![0; SCRATCH];
        let scratch: &mut [u8; SCRATCH] = scratch.first_chunk_mut().expect("it has that length");
        for batch in moves.chunks(1024) {
            self.scatter(batch, start, end, scratch);
            budget.check()?;
        }
        let (segment, _) = scratch[GRAIN as usize..].as_chunks::<64>();
        dispatch!(level, simd => for (word, bytes) in marks.iter_mut().zip(segment) {
            *word |= u8x64::from_slice(simd, bytes).simd_eq(1).to_bitmask();
        });
        Ok(())
    }

    /// A byte for each heap makes a mark a plain store, which waits for no other.
    fn scatter(&self, moves: &[u64], start: u64, end: u64, scratch: &mut [u8; SCRATCH]) {
        for &take in moves {
            let offset = (take + GRAIN).wrapping_sub(start) as u32;
            let heaps = self.between(start.saturating_sub(take), end.saturating_sub(take));
            let mut mark = |heap: u32| scratch[heap.wrapping_add(offset) as usize % SCRATCH] = 1;
            let (groups, rest) = heaps.as_chunks::<4>();
            groups.iter().for_each(|&group| group.into_iter().for_each(&mut mark));
            rest.iter().copied().for_each(mark);
        }
    }
}
