//! Keys of any length, which lie end to end, each after its cell. An index finds them by their hashes.

use grundy_core::{Budget, Reservation, Result};

use super::words::{Cell, PADDING, head};
use crate::native::memory::prefer_large_pages;

/// The bytes of a cell, and the unit in which a slot counts its place.
const CELL: usize = size_of::<Cell>();
const FIRST_INDEX: usize = 16;
/// An index that is no longer than this is emptied and used again.
const MAX_REUSED_INDEX: usize = 1 << 10;

#[derive(Default)]
pub(super) struct Log {
    /// Each is 0, or the high half of a hash and then a slot. The highest bits say where it belongs.
    index: Box<[u64]>,
    keys: usize,
    /// They start with a cell that is not used, so that no slot is 0, and end with padding.
    bytes: Vec<u8>,
    /// At least the number of slots that are being held until their values are known.
    pub(super) unfilled: usize,
    held: Reservation,
}

/// Where in the index a key that is new belongs, and its hash.
pub(super) struct Vacancy(usize, u64);

#[inline(always)]
fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x243f_6a88_85a3_08d3) * u128::from(b ^ 0x9e37_79b9_7f4a_7c15);
    product as u64 ^ (product >> 64) as u64
}

fn home(index: &[u64], hash: u64) -> usize {
    (((hash >> 32) * index.len() as u64) >> 32) as usize
}

fn vacancy(index: &[u64], hash: u64) -> usize {
    let mut place = home(index, hash);
    while index[place] != 0 {
        place = (place + 1) & (index.len() - 1);
    }
    place
}

impl Log {
    pub(super) fn len(&self) -> usize {
        self.keys
    }

    /// The slot of a key that starts with these words.
    #[inline(always)]
    pub(super) fn find(&self, key: &[u8], first: [u64; 3]) -> std::result::Result<u32, Vacancy> {
        let length = key.len() - PADDING;
        let (mut hash, mut hashed) = (mix(mix(first[0], first[1]), first[2]), PADDING);
        while hashed < length {
            let [a, b, c] = head(&key[hashed..], length - hashed);
            (hash, hashed) = (mix(mix(hash, a), mix(b, c)), hashed + PADDING);
        }
        let mut place = home(&self.index, hash);
        while let Some(&entry @ 1..) = self.index.get(place) {
            if (entry ^ hash) >> 32 == 0 {
                let own = &self.bytes[CELL * (entry as u32 as usize + 1)..];
                let [a, b, c] = head(own, length);
                if (a ^ first[0]) | (b ^ first[1]) | (c ^ first[2]) == 0
                    && (length <= PADDING || own.starts_with(&key[..length]))
                {
                    return Ok(entry as u32);
                }
            }
            place = (place + 1) & (self.index.len() - 1);
        }
        Err(Vacancy(place, hash))
    }

    /// Gives a slot with no value to a key that [`Self::find`] has just missed.
    pub(super) fn insert(
        &mut self,
        key: &[u8],
        Vacancy(mut place, hash): Vacancy,
        budget: &Budget,
    ) -> Result<u32> {
        if 4 * self.keys >= 3 * self.index.len() {
            self.grow(budget)?;
            place = vacancy(&self.index, hash);
        }
        let start = self.bytes.len().saturating_sub(PADDING).max(CELL).next_multiple_of(CELL);
        let slot = u32::try_from(start / CELL).map_err(|_| budget.out_of_memory(start as u128))?;
        self.held.make_room(&mut self.bytes, 2 * CELL + key.len(), budget)?;
        self.bytes.resize(start, 0);
        self.bytes.extend_from_slice(&[0; CELL]);
        self.bytes.extend_from_slice(key);
        self.index[place] = hash >> 32 << 32 | u64::from(slot);
        (self.keys, self.unfilled) = (self.keys + 1, self.unfilled + 1);
        Ok(slot)
    }

    #[cold]
    pub(super) fn grow(&mut self, budget: &Budget) -> Result<()> {
        let length = (2 * self.index.len()).max(FIRST_INDEX);
        let bytes = length * size_of::<u64>();
        let both = Reservation::new(bytes, budget)?;
        let mut index: Box<[u64]> = bytemuck::try_zeroed_slice_box(length)
            .map_err(|()| budget.out_of_memory(bytes as u128))?;
        prefer_large_pages(&mut index);
        for part in self.index.chunks(1 << 20) {
            if part.len() < self.index.len() {
                budget.check()?;
            }
            for &entry in part.iter().filter(|&&entry| entry != 0) {
                index[vacancy(&index, entry)] = entry;
            }
        }
        drop(both);
        self.held.grow(bytes - size_of_val(&*self.index), budget)?;
        self.index = index;
        Ok(())
    }

    #[inline(always)]
    pub(super) fn cell(&self, slot: u32) -> Cell {
        let bytes = self.bytes[CELL * slot as usize..].first_chunk().expect("a slot has a cell");
        Cell::from_le_bytes(*bytes)
    }

    pub(super) fn set_cell(&mut self, slot: u32, cell: Cell) {
        self.bytes[CELL * slot as usize..][..CELL].copy_from_slice(&cell.to_le_bytes());
    }

    /// The keys go too, unless a slot is being held.
    pub(super) fn erase_all(&mut self) {
        if self.unfilled > 0 {
            (0..self.index.len()).for_each(|place| self.set_cell(self.index[place] as u32, 0));
        } else if self.index.len() > MAX_REUSED_INDEX {
            *self = Self::default();
        } else {
            self.index.fill(0);
            self.bytes.clear();
            self.keys = 0;
        }
    }
}
