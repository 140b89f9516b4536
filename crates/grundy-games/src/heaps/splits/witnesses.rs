//! Shows, for a batch of heaps at once, that every rare value below each guess is an option.
//!
//! A split into two common heaps has the xor of their ranks. So a small common heap is a witness to
//! a rare value at every heap where the other part has one particular rank, and a bit string of that
//! rank, shifted, tells where. The best witnesses are those for which that rank is the most frequent.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u8x64, u64x8};

use super::classes::Mask;
use super::guesser::BATCH;

/// The heaps that are looked at together, and their bytes in a plane.
const TILE: usize = BATCH;
const BYTES: usize = TILE / 8;
const VECTORS: usize = BYTES / 64;
/// The heaps in a plane's ring, its bytes, and those with a copy of its start and a gap.
const RING_HEAPS: usize = 1 << 16;
const RING: usize = RING_HEAPS / 8;
const STRIDE: usize = RING + BYTES + 64;
/// The largest shift of a witness.
pub(super) const REACH: usize = RING_HEAPS - 2 * BATCH;
/// The most witnesses to one rank that are chosen at the start, and that are learnt.
const MAX_CHOSEN: usize = 768;
const MAX_LEARNT: usize = 256;

/// A small part: it and the amount taken come to `shift`, and the other part must have `rank`.
#[derive(Clone, Copy)]
struct Witness {
    shift: u16,
    rank: u16,
}

/// The witnesses to the rare values of one rank.
#[derive(Clone, Default)]
struct Panel {
    /// Their shifts are whole bytes.
    chosen: Vec<Witness>,
    learnt: Vec<Witness>,
    lessons: usize,
    /// For each parity of a heap, the least rank of a common value above this rare one.
    above: [usize; 2],
}

/// A heap, and the rank of a rare value below its guess for which there was no witness.
pub(super) type Doubt = (usize, usize);

pub(super) struct Witnesses {
    level: Level,
    /// For each rank, a bit for each of the latest heaps.
    planes: Vec<u8>,
    panels: Vec<Panel>,
}

impl Witnesses {
    pub(super) fn bytes_for(ranks: usize) -> usize {
        ranks * (STRIDE + 2 * size_of::<Witness>() * (MAX_CHOSEN + MAX_LEARNT))
    }

    /// `parts` are common heaps, as a shift of whole bytes and a rank; `counts` says how frequent
    /// each rank is.
    pub(super) fn new(
        level: Level,
        mask: Mask,
        parts: impl Iterator<Item = (usize, usize)>,
        counts: &[usize],
    ) -> Self {
        let ranks = counts.len();
        let mut shifts = vec![Vec::new(); ranks.next_power_of_two()];
        parts.for_each(|(shift, rank)| shifts[rank].push(shift as u16));
        let mut frequent: Vec<usize> = (0..ranks).filter(|&rank| counts[rank] > 0).collect();
        frequent.sort_by_key(|&rank| std::cmp::Reverse(counts[rank]));
        let panel = |wanted: usize| {
            let with_rank = |&rank: &usize| {
                shifts[wanted ^ rank].iter().map(move |&shift| Witness { shift, rank: rank as u16 })
            };
            let above = |parity| {
                let rare = mask.value(parity, wanted, false);
                (0..ranks).find(|&rank| mask.value(parity, rank, true) > rare).unwrap_or(ranks)
            };
            let chosen = frequent.iter().flat_map(with_rank).take(MAX_CHOSEN).collect();
            Panel { chosen, above: [0, 1].map(above), ..Panel::default() }
        };
        let panels = (0..shifts.len()).map(panel).collect();
        Self { level, planes: vec![0; ranks * STRIDE], panels }
    }

    /// Records whole tiles from heap `first` on.
    pub(super) fn write(&mut self, first: usize, ranks: &[u16]) {
        for (tile, ranks) in (first / TILE..).zip(ranks.chunks_exact(TILE)) {
            let at = tile * BYTES % RING;
            self.planes.chunks_exact_mut(STRIDE).for_each(|plane| plane[at..][..BYTES].fill(0));
            for (heap, &rank) in ranks.iter().enumerate() {
                if let Some(byte) = self.planes.get_mut(usize::from(rank) * STRIDE + at + heap / 8)
                {
                    *byte |= 1 << (heap % 8);
                }
            }
            if at == 0 {
                self.planes
                    .chunks_exact_mut(STRIDE)
                    .for_each(|plane| plane.copy_within(..BYTES, RING));
            }
        }
    }

    /// Keeps a witness that a search found: a common heap of this rank, beside one of `other`.
    pub(super) fn learn(&mut self, shift: usize, rank: usize, other: usize) {
        let (panel, witness) =
            (&mut self.panels[rank ^ other], Witness { shift: shift as u16, rank: other as u16 });
        match panel.learnt.len() {
            MAX_LEARNT => panel.learnt[panel.lessons % MAX_LEARNT] = witness,
            _ => panel.learnt.push(witness),
        }
        panel.lessons += 1;
    }

    /// What one of so many equal shares of the rare values leaves in doubt, in the tile from heap
    /// `first`, which is recorded.
    pub(super) fn doubts(&self, first: usize, share: usize, shares: usize) -> Vec<Doubt> {
        dispatch!(self.level, simd => self.doubts_in(simd, first, share, shares))
    }

    #[inline(always)]
    fn load<S: Simd>(&self, simd: S, rank: usize, at: usize) -> Bits<S> {
        let from = rank * STRIDE + at % RING;
        let bytes = &self.planes[from..from + BYTES];
        let mut bits = [u8x64::splat(simd, 0); VECTORS];
        for (i, vector) in bits.iter_mut().enumerate() {
            *vector = u8x64::from_slice(simd, &bytes[64 * i..][..64]);
        }
        bits
    }

    #[inline(always)]
    fn doubts_in<S: Simd>(&self, simd: S, first: usize, share: usize, shares: usize) -> Vec<Doubt> {
        let (at, ranks) = (first / 8 + RING, self.planes.len() / STRIDE);
        let mut at_least = vec![[u8x64::splat(simd, 0); VECTORS]; ranks + 1];
        for rank in (0..ranks).rev() {
            at_least[rank] = either(at_least[rank + 1], self.load(simd, rank, at));
        }
        let mut doubts = Vec::new();
        'panels: for (wanted, panel) in self.panels.iter().enumerate().skip(share).step_by(shares) {
            let (mut settled, odd) = (at_least[panel.above[0]], at_least[panel.above[1]]);
            for i in 0..VECTORS {
                settled[i] = !(settled[i] & 0x55 | odd[i] & 0xaa);
            }
            for some in panel.chosen.chunks(16) {
                if is_full(settled) {
                    continue 'panels;
                }
                for witness in some {
                    let from = at - usize::from(witness.shift) / 8;
                    settled = either(settled, self.load(simd, witness.rank.into(), from));
                }
            }
            for witness in &panel.learnt {
                if is_full(settled) {
                    continue 'panels;
                }
                let (rank, from, bits) = (
                    witness.rank.into(),
                    at - usize::from(witness.shift) / 8,
                    u32::from(witness.shift % 8),
                );
                let (own, earlier) = (self.load(simd, rank, from), self.load(simd, rank, from - 1));
                for i in 0..VECTORS {
                    settled[i] |= own[i] << bits | earlier[i] >> 1 >> (7 - bits);
                }
            }
            let bytes = settled.iter().flat_map(|vector| vector.as_slice()).enumerate();
            for (place, &byte) in bytes.filter(|(_, byte)| **byte != 0xff) {
                doubts.extend(
                    (0..8)
                        .filter(|bit| byte >> bit & 1 == 0)
                        .map(|bit| (first + 8 * place + bit, wanted)),
                );
            }
        }
        doubts
    }
}

/// A bit for each heap of a tile.
type Bits<S> = [u8x64<S>; VECTORS];

#[inline(always)]
fn either<S: Simd>(mut bits: Bits<S>, more: Bits<S>) -> Bits<S> {
    for i in 0..VECTORS {
        bits[i] |= more[i];
    }
    bits
}

#[inline(always)]
fn is_full<S: Simd>(bits: Bits<S>) -> bool {
    let mut all = bits[0];
    for &more in &bits[1..] {
        all &= more;
    }
    all.bitcast::<u64x8<S>>().simd_eq(u64::MAX).all_true()
}
