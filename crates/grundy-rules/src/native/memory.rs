//! The memory that compiled code works in, and a checked view of it for messages.

use grundy_core::{Budget, Reservation, Result};
use num_bigint::BigInt;

use crate::ir::{Operand, Program};
use crate::show::Memory;

/// Words at an address that does not change, written by compiled code behind Rust's back.
pub(super) struct Region {
    words: *mut [i64],
    _held: Reservation,
}

// SAFETY: a region owns its words, as the box that it came from did.
unsafe impl Send for Region {}

impl Region {
    pub(super) fn new(words: usize, budget: &Budget) -> Result<Self> {
        let bytes = words.saturating_mul(size_of::<i64>());
        let _held = Reservation::new(bytes, budget)?;
        let words = bytemuck::try_zeroed_slice_box(words)
            .map_err(|()| budget.out_of_memory(bytes as u128))?;
        Ok(Self { words: Box::into_raw(words), _held })
    }

    pub(super) fn len(&self) -> usize {
        self.words.len()
    }

    pub(super) fn start(&self) -> usize {
        self.words.cast::<i64>().expose_provenance()
    }

    pub(super) fn end(&self) -> usize {
        self.start() + self.len() * size_of::<i64>()
    }

    /// The word at an address, if that is in this region.
    fn read(&self, address: i64) -> Option<i64> {
        let offset = (address as usize).checked_sub(self.start())?;
        // SAFETY: the offset is inside the region, and no compiled code runs during the read.
        (offset % 8 == 0 && offset / 8 < self.len())
            .then(|| unsafe { self.words.cast::<i64>().add(offset / 8).read() })
    }
}

impl Drop for Region {
    fn drop(&mut self) {
        // SAFETY: the words came from a box, and the code that knew their address runs no more.
        drop(unsafe { Box::from_raw(self.words) });
    }
}

pub(super) struct Regions {
    pub(super) arena: Region,
    pub(super) output: Region,
    pub(super) literals: Region,
    pub(super) globals: Region,
    pub(super) watches: Region,
}

impl Regions {
    /// Also gives the address of each literal.
    pub(super) fn new(program: &Program, budget: &Budget) -> Result<(Self, Vec<i64>)> {
        let literals =
            Region::new(program.literals.iter().map(|each| 4 + each.words.len()).sum(), budget)?;
        let (mut words, mut addresses) = (Vec::new(), Vec::new());
        for literal in &program.literals {
            let (address, length) =
                ((literals.start() + size_of_val(&words[..])) as i64, literal.length as i64);
            words.extend([length, length, address + super::context::header::BYTES, 0]);
            words.extend(literal.words.iter().map(|word| match *word {
                Operand::Int(number) => number,
                Operand::Literal(id) => addresses[id as usize],
                _ => unreachable!("a literal holds only constants"),
            }));
            addresses.push(address);
        }
        // SAFETY: the region is new, so nothing else refers to it.
        unsafe { &mut *literals.words }.copy_from_slice(&words);
        let regions = Self {
            arena: Region::new(1 << 13, budget)?,
            output: Region::new(1 << 12, budget)?,
            literals,
            globals: Region::new(program.globals.len(), budget)?,
            watches: Region::new(program.watch_slots, budget)?,
        };
        Ok((regions, addresses))
    }

    fn read(&self, address: i64) -> Option<i64> {
        self.arena.read(address).or_else(|| self.literals.read(address))
    }
}

/// A loop variable may be stale, so every address is checked.
impl Memory for Regions {
    type Word = i64;

    fn watch(&self, slot: u32) -> i64 {
        self.watches.read(self.watches.start() as i64 + 8 * i64::from(slot)).unwrap_or_default()
    }

    fn int(&self, word: &i64) -> BigInt {
        (*word).into()
    }

    fn buffer(&self, &address: &i64, width: usize, most: usize) -> Option<(i64, usize, Vec<i64>)> {
        let word = |base: i64, i: usize| self.read(base.wrapping_add(8 * i as i64));
        let (length, items, bits) =
            (word(address, 0)? as usize, word(address, 2)?, word(address, 3)?);
        let words = (0..length.saturating_mul(width).min(most)).map(|i| word(items, i));
        Some((bits, length, words.collect::<Option<_>>()?))
    }
}
