//! Short keys and their cells, in as few bytes as tell them apart.
//!
//! Only the bits in which keys have been seen to differ are kept. A multiplication, which can be undone,
//! scrambles those. The high bits of the product choose a place, so an entry holds only the low bits,
//! how many probes it took to place, and the cell. The whole key is thus compared, and never just a hash.
//!
//! Often one argument is a set of bits that decides the others, such as a running total. As long as the
//! longest run of bits is dense and tells all keys apart, it is itself the place: the table is *direct*.
//! Then nothing collides, and positions that are alike lie close together.

use grundy_core::{Budget, Reservation, Result};

use super::words::{Cell, word_at};
use crate::native::memory::prefer_large_pages;

/// 2^64 divided by the golden ratio.
const GOLDEN: u64 = 0x9e37_79b9_7f4a_7c15;
/// A direct table has at most 2 to this power as many places as a scrambled one would.
const MAX_SPARSENESS: u32 = 2;

/// The bits that count an entry's probes from 1. They are 0 in a place that is empty.
const PROBE_BITS: u32 = 5;
const MAX_PROBES: u64 = (1 << PROBE_BITS) - 1;
/// With at least this many, an entry's probes and low bits fit one word.
const FIRST_PLACE_BITS: u32 = 6;

fn ones(bits: u32) -> u64 {
    u64::MAX.checked_shr(64 - bits).unwrap_or(0)
}

/// A run of bits that vary, as a mask for each half of a key, of which one is 0. It turns so far to
/// reach its place among them all.
#[derive(Clone, Copy, Default)]
struct Run {
    masks: [u64; 2],
    turn: u32,
}

impl Run {
    #[inline(always)]
    fn of(self, key: u128) -> u64 {
        (key as u64 & self.masks[0] | (key >> 64) as u64 & self.masks[1]).rotate_left(self.turn)
    }
}

#[derive(Default)]
pub(super) struct Packed {
    /// The bits in which all keys agree with the first. Nothing is fixed before there is one.
    fixed: u128,
    first: u128,
    has_first: bool,
    /// Most keys have few runs, which are read without a loop.
    runs: [Run; 2],
    more_runs: Vec<Run>,
    /// It is 1 in a direct table.
    factor: u64,
    inverse: u64,
    /// Whether two keys have been seen to share their longest run.
    is_tangled: bool,
    /// Whether it is direct, has few runs, and has entries that fit one word.
    is_plain: bool,
    place_bits: u32,
    low_bits: u32,
    /// The bits of the largest cell so far. An entry may have room for more.
    cell_bits: u32,
    /// The masks of a product, of its low bits, of those with the probes, and of a cell.
    masks: [u64; 4],
    entry_bytes: usize,
    /// With two words to spare at the end. There are none before the first cell.
    entries: Box<[u8]>,
    count: usize,
    _held: Reservation,
}

impl Packed {
    fn is_direct(&self) -> bool {
        self.factor == 1
    }

    fn fits(&self, key: u128) -> bool {
        self.has_first && (key ^ self.first) & self.fixed == 0
    }

    #[inline(always)]
    fn product(&self, key: u128) -> u64 {
        let first = self.runs[0].of(key) | self.runs[1].of(key);
        let bits = if self.more_runs.is_empty() { first } else { first | self.later_bits(key) };
        bits.wrapping_mul(self.factor) & self.masks[0]
    }

    #[inline(never)]
    fn later_bits(&self, key: u128) -> u64 {
        self.more_runs.iter().fold(0, |bits, run| bits | run.of(key))
    }

    fn key_of(&self, product: u64) -> u128 {
        let bits = product.wrapping_mul(self.inverse) & self.masks[0];
        self.runs.iter().chain(&self.more_runs).fold(self.first & self.fixed, |key, run| {
            let own = bits.rotate_right(run.turn);
            key | u128::from(own & run.masks[0]) | u128::from(own & run.masks[1]) << 64
        })
    }

    /// Where the entry of a product starts, or else where it would, with the probes and low bits
    /// that it would hold there. The steps grow by 1.
    #[inline(always)]
    fn find(&self, product: u64) -> std::result::Result<usize, Option<(usize, u64)>> {
        let (mut place, last) = (product >> self.low_bits, self.masks[0] >> self.low_bits);
        let low = (product & self.masks[1]) << PROBE_BITS;
        for probes in 1..MAX_PROBES + 1 {
            let start = place as usize * self.entry_bytes;
            let own = word_at(&self.entries, start) & self.masks[2];
            if own == low | probes {
                return Ok(start);
            }
            if own == 0 {
                return Err(Some((start, low | probes)));
            }
            place = (place + probes) & last;
        }
        Err(None)
    }

    /// The byte in which the cell of an entry starts, and the bit within that.
    #[inline(always)]
    fn cell_place(&self, start: usize) -> (usize, u32) {
        let before = PROBE_BITS + self.low_bits;
        (start + before as usize / 8, before % 8)
    }

    #[inline(always)]
    fn cell(&self, start: usize) -> Cell {
        let (byte, bit) = self.cell_place(start);
        (word_at(&self.entries, byte) >> bit & self.masks[3]) as Cell
    }

    #[inline(always)]
    fn write(&mut self, start: usize, head: u64, cell: Cell) {
        let entry = u128::from(head) | u128::from(cell) << (PROBE_BITS + self.low_bits);
        let bytes = self.entries[start..].first_chunk_mut().expect("there are bytes to spare");
        let others = u128::from_le_bytes(*bytes) & u128::MAX << (8 * self.entry_bytes);
        *bytes = (others | entry).to_le_bytes();
    }

    #[inline(always)]
    pub(super) fn get(&self, key: u128) -> Cell {
        if self.count == 0 || (key ^ self.first) & self.fixed != 0 {
            return 0;
        }
        if !self.is_plain {
            return self.probe(key);
        }
        // The cell of an empty place is 0 as well, so the answer needs no branch.
        let bits = self.runs[0].of(key) | self.runs[1].of(key);
        let entry = word_at(&self.entries, (bits >> self.low_bits) as usize * self.entry_bytes)
            >> PROBE_BITS;
        let cell = (entry >> self.low_bits & self.masks[3]) as Cell;
        std::hint::select_unpredictable((entry ^ bits) & self.masks[1] == 0, cell, 0)
    }

    #[inline(never)]
    fn probe(&self, key: u128) -> Cell {
        self.find(self.product(key)).map_or(0, |start| self.cell(start))
    }

    /// Makes it able to hold a key for good, unless more than 64 bits would then vary.
    #[inline]
    pub(super) fn admit(&mut self, key: u128, budget: &Budget) -> Result<bool> {
        if self.fits(key) {
            return Ok(true);
        }
        if !self.has_first {
            (self.first, self.has_first, self.fixed) = (key, true, u128::MAX);
            return Ok(true);
        }
        // Filling the gaps within each byte makes for fewer runs, and for less rebuilding.
        let filled =
            |byte: u8| (ones(8 - byte.leading_zeros()) & !ones(byte.trailing_zeros())) as u8;
        let varying =
            u128::from_le_bytes((!self.fixed | key ^ self.first).to_le_bytes().map(filled));
        if varying.count_ones() > u64::BITS {
            return Ok(false);
        }
        self.is_tangled = false;
        self.rebuild(!varying, 0, budget).map(|()| true)
    }

    /// Changes the cell of a key that has been admitted, and gives the old one.
    #[inline]
    pub(super) fn update(
        &mut self,
        key: u128,
        change: impl FnOnce(Cell) -> Result<Cell>,
        budget: &Budget,
    ) -> Result<Cell> {
        let found = if self.entries.is_empty() { Err(None) } else { self.find(self.product(key)) };
        let old = found.map_or(0, |start| self.cell(start));
        let cell = change(old)?;
        if !self.put(found, cell) {
            self.make_room_for(key, cell, budget)?;
        }
        Ok(old)
    }

    /// Writes a cell where [`Self::find`] says, unless there is no room for it.
    #[inline(always)]
    fn put(&mut self, found: std::result::Result<usize, Option<(usize, u64)>>, cell: Cell) -> bool {
        self.cell_bits = self.cell_bits.max(Cell::BITS - cell.leading_zeros());
        match found {
            _ if u64::from(cell) > self.masks[3] => return false,
            Ok(start) => self.write(start, word_at(&self.entries, start) & self.masks[2], cell),
            Err(Some((_, head))) if self.is_direct() && head & MAX_PROBES > 1 => {
                self.is_tangled = true;
                return false;
            }
            Err(Some((start, head)))
                if self.is_direct() || 3 * self.count < 2 << self.place_bits =>
            {
                self.write(start, head, cell);
                self.count += 1;
            }
            Err(_) => {
                self.is_tangled |= self.is_direct();
                return false;
            }
        }
        true
    }

    #[cold]
    fn make_room_for(&mut self, key: u128, cell: Cell, budget: &Budget) -> Result<()> {
        loop {
            let is_crowded = u64::from(cell) <= self.masks[3] && !self.is_direct();
            self.rebuild(self.fixed, if is_crowded { self.place_bits + 1 } else { 0 }, budget)?;
            if self.put(self.find(self.product(key)), cell) {
                return Ok(());
            }
        }
    }

    pub(super) fn erase(&mut self, key: u128) {
        self.put(self.find(self.product(key)), 0);
    }

    /// Drops every entry. The keys that it has admitted stay so.
    pub(super) fn clear(&mut self) {
        *self = Self {
            first: self.first,
            has_first: self.has_first,
            fixed: self.fixed,
            ..Self::default()
        };
    }

    /// An empty one with room for these entries, which unless it is direct has at least so many places.
    fn laid_out(&self, fixed: u128, place_bits: u32, budget: &Budget) -> Result<Self> {
        let mut runs = Vec::new();
        for (half, mut left) in [!fixed as u64, (!fixed >> 64) as u64].into_iter().enumerate() {
            while left != 0 {
                let start = left.trailing_zeros();
                let mut masks = [0; 2];
                masks[half] = ones((left >> start).trailing_ones()) << start;
                runs.push((masks[half].count_ones(), start, masks));
                left &= !masks[half];
            }
        }
        runs.sort_unstable();
        let longest = runs.last().map_or(0, |&(length, ..)| length);
        let mut bits = 0;
        let mut more_runs = runs.into_iter().map(|(length, start, masks)| {
            bits += length;
            Run { masks, turn: (bits - length + 64 - start) % 64 }
        });
        let runs = [(); 2].map(|()| more_runs.next().unwrap_or_default());
        let more_runs: Vec<Run> = more_runs.collect();

        let needed = (3 * self.count / 2 + 1).next_power_of_two().ilog2();
        let place_bits = place_bits.max(needed).max(FIRST_PLACE_BITS);
        let is_direct =
            !self.is_tangled && (FIRST_PLACE_BITS..=place_bits + MAX_SPARSENESS).contains(&longest);
        let (place_bits, cell_bits) =
            (if is_direct { longest } else { place_bits }, self.cell_bits);
        let low_bits = bits.saturating_sub(place_bits);
        let factor = if is_direct { 1 } else { GOLDEN >> (64 - place_bits - low_bits) | 1 };
        // Each step of Newton's method doubles the bits that are right, from 3.
        let inverse =
            (0..5).fold(factor, |x, _| x.wrapping_mul(2u64.wrapping_sub(factor.wrapping_mul(x))));
        let entry_bytes = (PROBE_BITS + low_bits + cell_bits).div_ceil(8);
        let room = (8 * entry_bytes - PROBE_BITS - low_bits).min(Cell::BITS);
        let bytes = ((entry_bytes as usize) << place_bits) + size_of::<u128>();
        let _held = Reservation::new(bytes, budget)?;
        let mut entries = bytemuck::try_zeroed_slice_box(bytes)
            .map_err(|()| budget.out_of_memory(bytes as u128))?;
        prefer_large_pages(&mut entries);
        let masks = [place_bits + low_bits, low_bits, PROBE_BITS + low_bits, room].map(ones);
        let (first, entry_bytes, count) = (self.first, entry_bytes as usize, 0);
        Ok(Self {
            is_plain: is_direct && more_runs.is_empty() && entry_bytes <= size_of::<u64>(),
            fixed,
            first,
            has_first: true,
            runs,
            more_runs,
            factor,
            inverse,
            is_tangled: self.is_tangled,
            place_bits,
            low_bits,
            cell_bits,
            masks,
            entry_bytes,
            entries,
            count,
            _held,
        })
    }

    #[cold]
    fn rebuild(&mut self, fixed: u128, mut place_bits: u32, budget: &Budget) -> Result<()> {
        'larger: loop {
            let mut new = self.laid_out(fixed, place_bits, budget)?;
            let places = if self.count == 0 { 0 } else { 1 << self.place_bits };
            for place in 0..places {
                if place % (1u64 << 18) == (1 << 18) - 1 {
                    budget.check()?;
                }
                let start = place as usize * self.entry_bytes;
                let (head, cell) =
                    (word_at(&self.entries, start) & self.masks[2], self.cell(start));
                if cell == 0 {
                    continue;
                }
                let probes = head & MAX_PROBES;
                let home = u64::wrapping_sub(place, probes * (probes - 1) / 2) & (places - 1);
                let mut product = home << self.low_bits | head >> PROBE_BITS;
                if (fixed, new.factor, new.masks[0]) != (self.fixed, self.factor, self.masks[0]) {
                    product = new.product(self.key_of(product));
                }
                if !new.put(new.find(product), cell) {
                    self.is_tangled = new.is_tangled;
                    place_bits = if new.is_direct() { place_bits } else { new.place_bits + 1 };
                    continue 'larger;
                }
            }
            *self = new;
            return Ok(());
        }
    }
}
