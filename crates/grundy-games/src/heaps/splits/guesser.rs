//! Gives each heap of a batch, in turn, the least common value that no option has.
//!
//! That is its value unless a smaller rare value is missing too, which `witnesses` rules out.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};

use super::classes::Mask;
use super::marks::{BLOCK, GROUP, Marker, Marks, Planes, carry, transpose};

/// The heaps in a batch. No move takes more than this.
pub(super) const BATCH: usize = 1024;
/// The most groups of ranks.
pub(super) const MAX_GROUPS: usize = 32;

/// The guesses for one batch.
#[derive(Clone)]
pub(super) struct Guesses {
    pub(super) values: [u16; BATCH],
    pub(super) ranks: [u16; BATCH],
    /// How many are within the groups. The rest mean nothing.
    pub(super) count: usize,
}

pub(super) struct Guesser {
    level: Level,
    groups: usize,
    /// The options that may leave a heap of the same block: how far back, and the value beside it.
    nearest: Vec<(u16, u16)>,
    /// The rare parts that may leave a heap of this batch or the last.
    marker: Marker,
    planes: Planes,
    spilt: Vec<[u8; GROUP]>,
    /// The values of the last batch, and then of this one.
    recent: Box<[u16; 2 * BATCH]>,
    /// For each value and each parity of a heap: the set of its rank if it is common, else nothing.
    singletons: Vec<u64>,
    /// For each rank and each parity: the common value.
    commons: Vec<[u16; 2]>,
}

/// What a [`Guesser`] starts from.
pub(super) struct Past<'a> {
    /// The first heap to guess.
    pub(super) first: usize,
    /// The values of the batch before it, and the ranks of three.
    pub(super) values: &'a [u16],
    pub(super) ranks: &'a [u16],
    /// The marks that other rare parts give the block before it.
    pub(super) marks: &'a mut [Marks],
}

impl Guesser {
    /// `nearest` has shifts of at most a batch, with values; `near`, of under two, with ranks.
    pub(super) fn new(
        level: Level,
        mask: Mask,
        mut nearest: Vec<(u16, u16)>,
        near: &[(usize, usize)],
        past: Past<'_>,
    ) -> Self {
        let groups = past.marks.len();
        let words = groups.div_ceil(4).next_power_of_two();
        let mut singletons = vec![0; 2 * 128 * words * words];
        for (parity, sets) in singletons.chunks_exact_mut(128 * words * words).enumerate() {
            for rank in 0..64 * words {
                sets[mask.value(parity, rank, true) as usize * words + rank / 64] =
                    1 << (rank % 64);
            }
        }
        let commons = (0..groups * GROUP)
            .map(|rank| [0, 1].map(|parity| mask.value(parity, rank, true) as u16));
        // The latest heaps come last, since the processor has to wait for them.
        nearest.sort_unstable_by(|a, b| b.cmp(a));
        let (marker, mut planes) = (Marker::new(near, groups), Planes::new(3 * BATCH, groups));
        planes.write(past.first - past.ranks.len(), past.ranks);
        marker.mark(level, &planes, past.first - BLOCK, past.marks);
        let (mut spilt, mut recent) = (vec![[0; GROUP]; groups], Box::new([0; 2 * BATCH]));
        carry(past.marks, &mut spilt);
        recent[BATCH..].copy_from_slice(past.values);
        Self {
            level,
            groups,
            nearest,
            marker,
            planes,
            spilt,
            recent,
            singletons,
            commons: commons.collect(),
        }
    }

    /// About how many steps a batch takes.
    pub(super) fn cost(&self) -> usize {
        BATCH / BLOCK * self.marker.cost() + BATCH * (16 + self.nearest.len())
    }

    /// Guesses the batch from heap `first`, which follows the last. `marks` has, for each block and
    /// group, those of the rare parts that are not its own.
    pub(super) fn guess(&mut self, first: usize, marks: &mut [Marks], out: &mut Guesses) {
        self.recent.copy_within(BATCH.., 0);
        out.count = BATCH;
        for (at, marks) in (0..).step_by(BLOCK).zip(marks.chunks_exact_mut(self.groups)) {
            self.marker.mark(self.level, &self.planes, first + at, marks);
            carry(marks, &mut self.spilt);
            let ranks = &mut out.ranks[at..][..BLOCK];
            let count = dispatch!(self.level, simd => match self.groups {
                ..=4 => self.guess_block::<_, 1>(simd, at, marks, ranks),
                5..=8 => self.guess_block::<_, 2>(simd, at, marks, ranks),
                9..=16 => self.guess_block::<_, 4>(simd, at, marks, ranks),
                _ => self.guess_block::<_, 8>(simd, at, marks, ranks),
            });
            if count < BLOCK {
                out.count = at + count;
                break;
            }
            self.planes.write(first + at, ranks);
        }
        out.values.copy_from_slice(&self.recent[BATCH..]);
    }

    /// A set of ranks has `WORDS` words. Gives how many heaps have a rank within the groups.
    #[inline(always)]
    fn guess_block<S: Simd, const WORDS: usize>(
        &mut self,
        simd: S,
        at: usize,
        marks: &[Marks],
        ranks: &mut [u16],
    ) -> usize {
        let mut sets = [[0u64; WORDS]; BLOCK];
        transpose(simd, marks, bytemuck::cast_slice_mut(sets.as_flattened_mut()), 4 * WORDS);
        let tables = self.singletons.as_chunks::<WORDS>().0.split_at(128 * WORDS);
        let tables = [tables.0, tables.1];
        for (i, (set, out)) in sets.iter().zip(ranks).enumerate() {
            let (heap, singletons) = (BATCH + at + i, &tables[i % 2][..128 * WORDS]);
            let mut set = set.map(in_rank_order);
            for &(shift, beside) in &self.nearest {
                let value = self.recent[heap.wrapping_sub(shift.into()) % (2 * BATCH)] ^ beside;
                let more = &singletons[usize::from(value) % (128 * WORDS)];
                set = std::array::from_fn(|word| set[word] | more[word]);
            }
            let mut rank = 64 * WORDS;
            for (place, word) in set.into_iter().enumerate().rev() {
                rank = std::hint::select_unpredictable(
                    word == u64::MAX,
                    rank,
                    64 * place + word.trailing_ones() as usize,
                );
            }
            let Some(common) = self.commons.get(rank) else { return i };
            (self.recent[heap % (2 * BATCH)], *out) = (common[i % 2], rank as u16);
        }
        BLOCK
    }
}

/// A word that was written as four groups, with the first of them in its lowest bits.
#[inline(always)]
fn in_rank_order(word: u64) -> u64 {
    let groups: [u16; 4] = bytemuck::cast(word);
    groups.into_iter().rev().fold(0, |word, group| word << GROUP | u64::from(group))
}
