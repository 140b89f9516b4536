//! The tables behind caches, and behind a script's dicts and sets that are only looked up.
//!
//! A key is a run of bytes, and no key is the start of another. A look-up in a large table mostly waits
//! for memory, so once a table is large, short keys are [`Packed`] into a few bits. The [`Log`] has the others.

mod log;
mod packed;
mod pool;
mod words;

use grundy_core::{Budget, Reservation, Result};

use self::log::Log;
use self::packed::Packed;
pub(super) use self::pool::Tables;
pub(super) use self::words::PADDING;
use self::words::{Cell, head};

/// The keys that the log takes before any are packed. Up to here it is as fast, and cheaper to start.
const KEYS_BEFORE_PACKING: usize = 1 << 10;
/// The bytes of the longest key that is packed.
pub(super) const MAX_PACKED: usize = size_of::<u128>();

/// Where the value of a key goes. Below this, it is a place in the log.
pub(super) const LAST_FOUND: i64 = 1 << 32;
/// From here on, it is a place among the keys that are waiting.
const FIRST_WAITING: i64 = LAST_FOUND + 1;

/// A key that can be packed, and its length.
type Short = (u128, usize);

#[derive(Default)]
pub(super) struct Table {
    log: Log,
    /// One for each length, since keys of one length tend to have one layout.
    packed: Vec<Packed>,
    /// The packed keys whose values are being worked out, innermost last.
    waiting: Vec<Short>,
    last_found: Short,
    wide: Vec<i64>,
    /// The address of the buffer that stands for it.
    buffer: usize,
    held: Reservation,
}

impl Table {
    /// Copies out the value of a key, and says whether it has one. Also gives its slot, which for a
    /// key with a value holds only until the next look-up, and for any other only if it `RESERVES`.
    #[inline(always)]
    pub(super) fn recall<const RESERVES: bool>(
        &mut self,
        key: &[u8],
        value: &mut [i64],
        budget: &Budget,
    ) -> Result<(bool, i64)> {
        let length = key.len() - PADDING;
        let first = head(key, length);
        let short = (u128::from(first[0]) | u128::from(first[1]) << 64, length);
        if let cell @ 1.. = self.packed_cell(short) {
            return Ok((self.read(cell, value), LAST_FOUND));
        }
        match self.log.find(key, first) {
            Ok(slot) => {
                let is_found = self.read(self.log.cell(slot), value);
                self.log.unfilled += usize::from(RESERVES && !is_found);
                Ok((is_found, slot.into()))
            }
            Err(_) if !RESERVES => Ok((false, 0)),
            Err(vacancy) => Ok((false, self.reserve(key, short, vacancy, budget)?)),
        }
    }

    /// The cell of a key if that is packed, and then its slot is [`LAST_FOUND`].
    #[inline(always)]
    pub(super) fn packed_cell(&mut self, short: Short) -> Cell {
        let Some(packed) = self.packed.get(short.1) else { return 0 };
        self.last_found = short;
        packed.get(short.0)
    }

    /// From now on the log is mostly asked for keys that it lacks, which is quicker if it is sparse.
    #[cold]
    fn start_packing(&mut self, key: &[u8], short: Short, budget: &Budget) -> Result<i64> {
        (0..2).try_for_each(|_| self.log.grow(budget))?;
        self.held.make_room(&mut self.packed, MAX_PACKED + 1, budget)?;
        self.packed.resize_with(MAX_PACKED + 1, Packed::default);
        let vacancy = self.log.find(key, head(key, short.1)).expect_err("the key is new");
        self.reserve(key, short, vacancy, budget)
    }

    #[inline]
    fn reserve(
        &mut self,
        key: &[u8],
        short: Short,
        vacancy: log::Vacancy,
        budget: &Budget,
    ) -> Result<i64> {
        if self.packed.is_empty() && self.log.len() >= KEYS_BEFORE_PACKING {
            return self.start_packing(key, short, budget);
        }
        if let Some(packed) = self.packed.get_mut(short.1)
            && packed.admit(short.0, budget)?
        {
            self.held.make_room(&mut self.waiting, 1, budget)?;
            self.waiting.push(short);
            return Ok(FIRST_WAITING + self.waiting.len() as i64 - 1);
        }
        self.log.insert(key, vacancy, budget).map(Into::into)
    }

    #[inline(always)]
    fn read(&self, cell: Cell, value: &mut [i64]) -> bool {
        match value {
            [only] if cell & 1 == 1 => {
                let rank = i64::from(cell >> 1);
                *only = -(rank >> 1 ^ -(rank & 1));
            }
            _ if cell & 1 == 1 || cell == 0 => {}
            _ => value.copy_from_slice(&self.wide[cell as usize / 2 - 1..][..value.len()]),
        }
        cell != 0
    }

    /// Sets the value in a slot, and says whether it had none.
    #[inline]
    pub(super) fn remember(&mut self, slot: i64, value: &[i64], budget: &Budget) -> Result<bool> {
        let (wide, held) = (&mut self.wide, &mut self.held);
        let mut cell_for = |old: Cell| match *value {
            _ if old != 0 && old & 1 == 0 => {
                wide[old as usize / 2 - 1..][..value.len()].copy_from_slice(value);
                Ok(old)
            }
            [] => Ok(1),
            [small] if small.unsigned_abs() < 1 << 30 => {
                Ok(((-small << 1 ^ -small >> 63) << 1 | 1) as Cell)
            }
            _ => {
                let cell = Cell::try_from(2 * (wide.len() + 1))
                    .map_err(|_| budget.out_of_memory(size_of_val(&wide[..]) as u128))?;
                held.make_room(wide, value.len(), budget)?;
                wide.extend_from_slice(value);
                Ok(cell)
            }
        };
        let (key, length) = match slot {
            ..LAST_FOUND => {
                let old = self.log.cell(slot as u32);
                self.log.set_cell(slot as u32, cell_for(old)?);
                self.log.unfilled -= usize::from(old == 0);
                return Ok(old == 0);
            }
            LAST_FOUND => self.last_found,
            _ => {
                let place = (slot - FIRST_WAITING) as usize;
                let short = self.waiting[place];
                self.waiting.truncate(place);
                short
            }
        };
        Ok(self.packed[length].update(key, cell_for, budget)? == 0)
    }

    /// Takes the value from a slot that has one.
    pub(super) fn erase(&mut self, slot: i64) {
        match slot {
            LAST_FOUND => self.packed[self.last_found.1].erase(self.last_found.0),
            _ => self.log.set_cell(slot as u32, 0),
        }
    }

    pub(super) fn erase_all(&mut self) {
        self.log.erase_all();
        self.packed.iter_mut().for_each(Packed::clear);
        self.wide.clear();
    }

    /// Makes it as good as new.
    fn recycle(&mut self) {
        if !self.packed.is_empty() || self.wide.len() > KEYS_BEFORE_PACKING {
            *self = Self::default();
        }
        self.log.unfilled = 0;
        self.erase_all();
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;

    /// Keys of every layout and values of every size, well past the point where packing starts.
    #[test]
    fn a_table_agrees_with_a_hash_map() {
        let budget = Budget::new(1 << 30);
        let mut state = 1u64;
        let mut below = |bound: u64| {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (state >> 24) % bound
        };
        for (longest, letters, width) in
            [(3, 40, 1), (9, 3, 0), (16, 2, 1), (30, 200, 2), (12, 200, 1)]
        {
            let (mut table, mut model) = (Table::default(), HashMap::new());
            let mut waiting = Vec::new();
            for round in 0..150_000 {
                let length = 1 + below(longest);
                let mut key = vec![length as u8];
                key.extend((1..length).map(|_| below(letters) as u8));
                let padded = [&key[..], &[round as u8; PADDING]].concat();
                let mut value = vec![0; width];
                let (is_found, slot) = table.recall::<true>(&padded, &mut value, &budget).unwrap();
                assert_eq!(is_found.then_some(&value), model.get(&key));
                if is_found && below(4) == 0 {
                    table.erase(slot);
                    model.remove(&key);
                    continue;
                }
                waiting.push((key, slot));
                let due = if is_found { 1 + below(2) } else { below(3) };
                for (key, slot) in (0..due).map_while(|_| waiting.pop()) {
                    value.fill_with(|| {
                        (below(1 << 40) as i64 - (1 << 39)) >> below(60).max(40 - round / 3000 % 41)
                    });
                    let is_new = table.remember(slot, &value, &budget).unwrap();
                    assert_eq!(is_new, model.insert(key, value.clone()).is_none());
                }
                if round == 100_000 {
                    table.erase_all();
                    model.clear();
                }
            }
        }
    }
}
