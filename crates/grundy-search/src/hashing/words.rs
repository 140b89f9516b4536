//! A hash table from runs of words to small results. Keys are compared whole.
//!
//! A search spends most of its time waiting for this table, so a key of small words stands in its
//! slot, and the slot is as narrow as the key and the result allow.

use grundy_core::{Budget, Result};

use super::slots::{Slot, Slots};
use super::wide::Wide;

/// The bits of a key in a narrow slot, above 8 of result.
const NARROW_KEY: u32 = 56;
/// The result in a narrow slot whose true result is in a wide one.
const TOO_LARGE: u32 = 0xff;

impl Slot for u64 {
    #[inline]
    fn hash(self) -> u64 {
        let product = u128::from(self >> 8) * 0x9e37_79b9_7f4a_7c15;
        let folded = product as u64 ^ (product >> 64) as u64;
        folded.wrapping_mul(0xd6e8_feb8_6659_fd93).rotate_left(32)
    }
}

/// A map from runs of words to numbers, in which every key starts at 0.
#[derive(Default)]
pub struct WordTable {
    narrow: Slots<u64>,
    wide: Wide,
}

/// A 1, and then for each word its bits, and their number in five more. No word may be negative.
#[inline]
fn narrow_key(key: &[i64]) -> Option<u64> {
    let (mut packed, mut length, mut all) = (1u64, 1, 0);
    for &word in key {
        let bits = 64 - word.leading_zeros();
        packed = packed.wrapping_shl(bits + 5) | (word as u64) << 5 | u64::from(bits);
        (length, all) = (length + bits as usize + 5, all | word);
    }
    (length <= NARROW_KEY as usize && all >> 31 == 0).then_some(packed << 8)
}

impl WordTable {
    /// How many slots are in use. A small key with a large result takes two.
    pub(crate) fn slots(&self) -> usize {
        self.narrow.len() + self.wide.len()
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> usize {
        self.narrow.bytes() + self.wide.bytes()
    }

    /// The result of a key, or 0.
    #[inline]
    pub fn get(&mut self, key: &[i64]) -> u32 {
        match narrow_key(key).map(|head| self.narrow_result(head)) {
            None | Some(TOO_LARGE) => self.wide.get(key),
            Some(result) => result,
        }
    }

    #[inline]
    fn narrow_result(&self, head: u64) -> u32 {
        (self.narrow.get(head.hash(), |slot| slot ^ head < 1 << 8) as u8).into()
    }

    /// Hints that a key will soon be asked for.
    #[inline]
    pub(crate) fn prefetch(&self, key: &[i64]) {
        if let Some(head) = narrow_key(key) {
            self.narrow.prefetch(head.hash());
        }
    }

    /// Sets the result of a key. That cannot fail if the key is there and the result is small.
    #[inline]
    pub fn set(&mut self, key: &[i64], result: u32, budget: &Budget) -> Result<()> {
        let narrow = narrow_key(key);
        if narrow.is_none() || result >= TOO_LARGE {
            self.wide.set(key, result, budget)?;
        }
        narrow.map_or(Ok(()), |head| {
            let slot = head | u64::from(result.min(TOO_LARGE));
            self.narrow.put(slot, |slot| slot ^ head < 1 << 8, budget)
        })
    }

    /// Visits every key and result.
    pub(crate) fn for_each(&self, mut visit: impl FnMut(&[i64], u32) -> Result<()>) -> Result<()> {
        let mut key = Vec::new();
        for slot in self.narrow.iter().filter(|&slot| u32::from(slot as u8) != TOO_LARGE) {
            key.clear();
            let mut packed = slot >> 8;
            while packed > 1 {
                let bits = packed % 32;
                key.push((packed >> 5 & ((1 << bits) - 1)) as i64);
                packed >>= bits + 5;
            }
            key.reverse();
            visit(&key, (slot as u8).into())?;
        }
        self.wide.for_each(|key, result| {
            // A result that has since become small is in the narrow slot alone.
            let is_current =
                narrow_key(key).is_none_or(|head| self.narrow_result(head) == TOO_LARGE);
            if is_current { visit(key, result) } else { Ok(()) }
        })
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use super::*;

    #[test]
    fn it_agrees_with_a_map_on_keys_of_every_length() {
        let edges =
            (0..64).flat_map(|bit| [1i64 << bit, (1i64 << bit).wrapping_sub(1), -1i64 << bit]);
        let keys = edges.clone().flat_map(|a| {
            edges
                .clone()
                .step_by(7)
                .flat_map(move |b| [vec![], vec![a], vec![b, a], vec![a, 0, 0, b]])
        });
        let (mut table, mut map, budget) =
            (WordTable::default(), BTreeMap::new(), Budget::new(1 << 24));
        for (result, key) in (1..400).cycle().zip(keys) {
            assert_eq!(table.get(&key), map.get(&key).copied().unwrap_or(0));
            table.set(&key, result, &budget).unwrap();
            map.insert(key, result);
        }
        let take = |key: &[i64], result| {
            assert_eq!(map.remove(key), Some(result));
            Ok(())
        };
        table.for_each(take).unwrap();
        assert!(map.is_empty());
    }
}
