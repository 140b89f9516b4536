//! Numbers keys from 0, in the order in which they first come.

use std::hash::Hash;

use grundy_core::{Budget, Reservation, Result};

use super::memo::Memo;
use super::wide::Wide;

/// The number after so many. It leaves room to add 1.
fn next_number(count: usize, budget: &Budget) -> Result<u32> {
    Ok(u32::try_from(count + 1).map_err(|_| budget.out_of_memory(u64::MAX.into()))? - 1)
}

/// Numbers keys of any type.
pub struct Interner<K> {
    numbers: Memo<K, u32>,
    keys: Vec<K>,
    held: Reservation,
}

impl<K> Default for Interner<K> {
    fn default() -> Self {
        Self { numbers: Memo::default(), keys: Vec::new(), held: Reservation::default() }
    }
}

impl<K: Clone + Eq + Hash> Interner<K> {
    /// The keys, in the order of their numbers.
    pub fn keys(&self) -> &[K] {
        &self.keys
    }

    /// The number of a key, a clone of which owns `heap_bytes`.
    pub fn intern(&mut self, key: &K, heap_bytes: usize, budget: &Budget) -> Result<u32> {
        if let Some(number) = self.numbers.get(key) {
            return Ok(number);
        }
        let number = next_number(self.keys.len(), budget)?;
        self.held.make_room(&mut self.keys, 1, budget)?;
        self.numbers.set(key, 2 * heap_bytes, number, budget)?;
        self.keys.push(key.clone());
        Ok(number)
    }
}

/// Numbers runs of words, and keeps them end to end.
#[derive(Default)]
pub(crate) struct WordInterner {
    /// Each number, plus 1.
    numbers: Wide,
    words: Vec<i64>,
    ends: Vec<usize>,
    held: Reservation,
}

impl WordInterner {
    /// The key that has this number.
    pub(crate) fn key(&self, number: usize) -> Option<&[i64]> {
        let end = *self.ends.get(number)?;
        Some(&self.words[number.checked_sub(1).map_or(0, |before| self.ends[before])..end])
    }

    #[inline]
    pub(crate) fn intern(&mut self, key: &[i64], budget: &Budget) -> Result<u32> {
        if let Some(number) = self.numbers.get(key).checked_sub(1) {
            return Ok(number);
        }
        let number = next_number(self.ends.len(), budget)?;
        self.held.make_room(&mut self.words, key.len(), budget)?;
        self.held.make_room(&mut self.ends, 1, budget)?;
        self.numbers.set(key, number + 1, budget)?;
        self.words.extend_from_slice(key);
        self.ends.push(self.words.len());
        Ok(number)
    }

    /// Frees the table by which keys are looked up, after the last has come.
    pub(crate) fn drop_index(&mut self) {
        self.numbers = Wide::default();
    }
}
