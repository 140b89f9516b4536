//! The hash tables behind caches, and behind a script's dicts and sets that are only looked up.
//!
//! A key is a run of bytes, with one for each small number, and no key is the start of another. Keys
//! lie end to end in a log, each after a cell for its value. An index finds them by their hashes.

use std::ptr::NonNull;

use grundy_core::{Budget, Reservation, Result};

use super::context::header;
use super::memory::prefer_large_pages;

/// The bytes of a cell, and the unit in which a slot counts its place in the log.
const CELL: usize = size_of::<u32>();
const FIRST_INDEX: usize = 16;
const FIRST_LOG: usize = 64;
/// A table whose index is no longer than this is emptied and used again.
const MAX_REUSED_INDEX: usize = 1 << 10;
const MAX_SPARE_TABLES: usize = 16;

#[derive(Default)]
pub(super) struct Table {
    /// Each is 0, or the high half of a hash and then a slot. The highest bits say where it belongs.
    index: Box<[u64]>,
    keys: usize,
    /// It starts with a cell that is not used, so that no slot is 0, and ends with padding.
    log: Vec<u8>,
    /// The bytes of the log that count against the budget. The rest of its room is untouched.
    paid: usize,
    /// The values that no cell holds.
    wide: Vec<i64>,
    /// At least the number of slots that are being held until their values are known.
    pub(super) unfilled: usize,
    /// The address of the buffer that stands for it.
    buffer: usize,
    held: Reservation,
}

/// Where in the index a key that is new belongs, and its hash.
pub(super) struct Vacancy(usize, u64);

#[inline(always)]
fn word_at(bytes: &[u8], place: usize) -> u64 {
    u64::from_le_bytes(bytes[place..place + 8].try_into().expect("it has eight bytes"))
}

/// The first `length` of some bytes, up to [`Table::PADDING`], with no branch on that length.
#[inline(always)]
fn head(bytes: &[u8], length: usize) -> [u64; 3] {
    static MASKS: [[u8; Table::PADDING]; 2] = [[u8::MAX; Table::PADDING], [0; Table::PADDING]];
    let masks = &MASKS.as_flattened()[Table::PADDING.saturating_sub(length)..][..Table::PADDING];
    let bytes = &bytes[..Table::PADDING];
    [
        word_at(bytes, 0) & word_at(masks, 0),
        word_at(bytes, 8) & word_at(masks, 8),
        word_at(bytes, 16) & word_at(masks, 16),
    ]
}

#[inline(always)]
fn mix(a: u64, b: u64) -> u64 {
    let product = u128::from(a ^ 0x243f_6a88_85a3_08d3) * u128::from(b ^ 0x9e37_79b9_7f4a_7c15);
    product as u64 ^ (product >> 64) as u64
}

impl Table {
    /// Each key is handed over with so many further bytes, which mean nothing.
    pub(super) const PADDING: usize = 24;

    fn home(index: &[u64], hash: u64) -> usize {
        (((hash >> 32) * index.len() as u64) >> 32) as usize
    }

    /// The slot of a key.
    #[inline(always)]
    pub(super) fn find(&self, key: &[u8]) -> std::result::Result<u32, Vacancy> {
        let length = key.len() - Self::PADDING;
        let first = head(key, length);
        let mut hash = mix(mix(first[0], first[1]), first[2]);
        for place in (Self::PADDING..length).step_by(Self::PADDING) {
            let [a, b, c] = head(&key[place..], length - place);
            hash = mix(mix(hash, a), mix(b, c));
        }
        let mut place = Self::home(&self.index, hash);
        while let Some(&entry @ 1..) = self.index.get(place) {
            if (entry ^ hash) >> 32 == 0 {
                let own = &self.log[CELL * (entry as u32 as usize + 1)..];
                let [a, b, c] = head(own, length);
                if (a ^ first[0]) | (b ^ first[1]) | (c ^ first[2]) == 0
                    && (length <= Self::PADDING || own.starts_with(&key[..length]))
                {
                    return Ok(entry as u32);
                }
            }
            place = (place + 1) & (self.index.len() - 1);
        }
        Err(Vacancy(place, hash))
    }

    /// Gives a slot with no value to a key that [`Self::find`] has just missed.
    #[inline]
    pub(super) fn insert(
        &mut self,
        key: &[u8],
        Vacancy(mut place, hash): Vacancy,
        budget: &Budget,
    ) -> Result<u32> {
        if 4 * self.keys >= 3 * self.index.len() {
            self.grow(budget)?;
            place = Self::vacancy(&self.index, hash);
        }
        let start = self.log.len().saturating_sub(Self::PADDING).max(CELL).next_multiple_of(CELL);
        let slot = u32::try_from(start / CELL).map_err(|_| budget.out_of_memory(start as u128))?;
        if start + CELL + key.len() > self.paid {
            self.lengthen(start + CELL + key.len(), budget)?;
        }
        self.log.resize(start, 0);
        self.log.extend_from_slice(&[0; CELL]);
        self.log.extend_from_slice(key);
        self.index[place] = hash >> 32 << 32 | u64::from(slot);
        self.keys += 1;
        Ok(slot)
    }

    /// Makes room for so many bytes in the log. It moves seldom, so that its large pages stay whole.
    #[cold]
    fn lengthen(&mut self, bytes: usize, budget: &Budget) -> Result<()> {
        let ample = bytes + bytes / 8 + FIRST_LOG;
        self.held.grow(ample - self.paid, budget)?;
        if ample > self.log.capacity() {
            let mut log = Vec::new();
            let moved = Reservation::new(self.log.len(), budget).and_then(|_both| {
                log.try_reserve_exact(4 * ample).map_err(|_| budget.out_of_memory(ample as u128))
            });
            moved.inspect_err(|_| self.held.shrink(ample - self.paid))?;
            prefer_large_pages(log.spare_capacity_mut());
            log.extend_from_slice(&self.log);
            self.log = log;
        }
        self.paid = ample;
        Ok(())
    }

    fn vacancy(index: &[u64], hash: u64) -> usize {
        let mut place = Self::home(index, hash);
        while index[place] != 0 {
            place = (place + 1) & (index.len() - 1);
        }
        place
    }

    #[cold]
    fn grow(&mut self, budget: &Budget) -> Result<()> {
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
                index[Self::vacancy(&index, entry)] = entry;
            }
        }
        drop(both);
        self.held.grow(bytes - size_of_val(&*self.index), budget)?;
        self.index = index;
        Ok(())
    }

    /// A cell is 0 for no value, odd for a value of 31 bits, and otherwise says where that is in `wide`.
    #[inline(always)]
    fn cell(&mut self, slot: u32) -> &mut [u8; CELL] {
        self.log[CELL * slot as usize..].first_chunk_mut().expect("a slot has a cell")
    }

    /// Copies out the value in a slot, and says whether there is one.
    #[inline(always)]
    pub(super) fn read(&mut self, slot: u32, value: &mut [i64]) -> bool {
        let cell = u32::from_le_bytes(*self.cell(slot));
        match value {
            [only] if cell & 1 == 1 => *only = i64::from(cell as i32 >> 1),
            _ if cell & 1 == 1 || cell == 0 => {}
            _ => value.copy_from_slice(&self.wide[cell as usize / 2 - 1..][..value.len()]),
        }
        cell != 0
    }

    /// Sets the value in a slot, and says whether it had none.
    #[inline]
    pub(super) fn write(&mut self, slot: u32, value: &[i64], budget: &Budget) -> Result<bool> {
        let old = u32::from_le_bytes(*self.cell(slot));
        let cell = match *value {
            _ if old != 0 && old & 1 == 0 => {
                self.wide[old as usize / 2 - 1..][..value.len()].copy_from_slice(value);
                old
            }
            [] => 1,
            [small] if small.unsigned_abs() < 1 << 30 => (small as u32) << 1 | 1,
            _ => {
                let cell = u32::try_from(2 * (self.wide.len() + 1))
                    .map_err(|_| budget.out_of_memory(size_of_val(&self.wide[..]) as u128))?;
                self.held.make_room(&mut self.wide, value.len(), budget)?;
                self.wide.extend_from_slice(value);
                cell
            }
        };
        *self.cell(slot) = cell.to_le_bytes();
        self.unfilled -= usize::from(old == 0);
        Ok(old == 0)
    }

    pub(super) fn erase(&mut self, slot: u32) {
        *self.cell(slot) = [0; CELL];
    }

    pub(super) fn erase_all(&mut self) {
        if self.unfilled == 0 {
            return self.empty();
        }
        for place in 0..self.index.len() {
            self.erase(self.index[place] as u32);
        }
    }

    fn empty(&mut self) {
        if self.index.len() > MAX_REUSED_INDEX {
            *self = Self { buffer: self.buffer, ..Self::default() };
        }
        self.index.fill(0);
        self.log.clear();
        self.wide.clear();
        (self.keys, self.unfilled) = (0, 0);
    }
}

/// A table whose address compiled code may hold.
struct Pinned(NonNull<Table>);

// SAFETY: it owns its table, as the box that it came from did.
unsafe impl Send for Pinned {}

impl Drop for Pinned {
    fn drop(&mut self) {
        // SAFETY: the table came from a box, and no live buffer names it.
        drop(unsafe { Box::from_raw(self.0.as_ptr()) });
    }
}

/// All the tables of one arena. A table is dropped some time after its buffer's memory is given back.
#[derive(Default)]
pub(super) struct Tables {
    used: Vec<Pinned>,
    /// How many of those belong to the top level, and so last.
    lasting: usize,
    /// How many there may be before the next search for dead ones.
    due: usize,
    spare: Vec<Pinned>,
}

impl Tables {
    /// Gives a buffer an empty table.
    ///
    /// # Safety
    /// `buffer` is live, and as for [`Self::sweep`].
    #[cold]
    pub(super) unsafe fn attach<'a>(&mut self, buffer: usize, top: usize) -> &'a mut Table {
        if self.used.len() >= self.due {
            // SAFETY: the caller's promise.
            unsafe { self.sweep(top) };
        }
        let pinned =
            self.spare.pop().unwrap_or_else(|| Pinned(Box::leak(Box::<Table>::default()).into()));
        let mut table = pinned.0;
        self.used.push(pinned);
        // SAFETY: the buffer has a header, and nothing else refers to the table.
        unsafe {
            *Self::field(buffer) = table.as_ptr().expose_provenance();
            table.as_mut().buffer = buffer;
            table.as_mut()
        }
    }

    fn field(buffer: usize) -> *mut usize {
        (buffer + header::CAPACITY as usize) as *mut usize
    }

    /// Drops the tables whose buffers have been given back, and perhaps written over since.
    ///
    /// # Safety
    /// Every buffer that has had a table is in the present arena, in which nothing lives from `top` on.
    unsafe fn sweep(&mut self, top: usize) {
        let is_dead = |Pinned(table): &mut Pinned| {
            // SAFETY: the table is ours, and the field is an initialised word of the arena.
            unsafe {
                let buffer = table.as_ref().buffer;
                buffer >= top || *Self::field(buffer) != table.addr().get()
            }
        };
        for mut dead in self.used.extract_if(self.lasting.., is_dead) {
            if self.spare.len() < MAX_SPARE_TABLES {
                // SAFETY: nothing else refers to it now.
                unsafe { dead.0.as_mut() }.empty();
                self.spare.push(dead);
            }
        }
        self.due = self.used.len() + (self.used.len() - self.lasting) / 2;
    }

    /// Keeps for good the tables whose buffers are below `top`, and drops the others.
    ///
    /// # Safety
    /// As for [`Self::sweep`], and the memory below `top` is never given back.
    #[inline]
    pub(super) unsafe fn settle(&mut self, top: usize) {
        if self.used.len() > self.lasting {
            // SAFETY: the caller's promise.
            unsafe { self.sweep(top) };
            self.lasting = self.used.len();
        }
    }
}
