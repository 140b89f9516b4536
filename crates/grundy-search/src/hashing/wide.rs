//! A hash table from any run of words to 32 bits, in one slot of 16 bytes for each key.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use grundy_core::{Budget, Reservation, Result};

use super::slots::{Slot, Slots};

/// The bits of a key in a slot, above 32 of result.
const WIDE_KEY: u32 = 95;
/// Set in a slot whose key is in `long_keys`. Below it are 31 bits of hash and 64 of offset.
const IS_LONG: u128 = 1 << 127;

impl Slot for u128 {
    #[inline]
    fn hash(self) -> u64 {
        FixedState::default().hash_one(self >> if self & IS_LONG == 0 { 32 } else { 96 })
    }
}

#[derive(Default)]
pub(crate) struct Wide {
    slots: Slots<u128>,
    /// Each key that fits no slot: its length in four bytes, and then its bytes.
    long_keys: Vec<u8>,
    held: Reservation,
    /// The last long key that was asked for.
    bytes: Vec<u8>,
}

/// Small numbers of either sign become small naturals.
#[inline]
fn zigzag(word: i64) -> u64 {
    ((word << 1) ^ (word >> 63)) as u64
}

fn unzigzag(natural: u64) -> i64 {
    (natural >> 1) as i64 ^ -(natural as i64 & 1)
}

/// A 1, and then each word in whole bytes, whose number is one more than their trailing zeros.
#[inline]
fn wide_key(key: &[i64]) -> Option<u128> {
    let (mut packed, mut length) = (1u128, 0);
    for &word in key {
        let natural = zigzag(word);
        let bytes = (natural | 1).ilog2() / 7 + 1;
        packed = packed << (8 * bytes) | (u128::from(natural) << 1 | 1) << (bytes - 1);
        length += 8 * bytes;
        if length >= WIDE_KEY {
            return None;
        }
    }
    Some(packed << 32)
}

fn long_key(long_keys: &[u8], slot: u128) -> &[u8] {
    let (length, rest) = long_keys[(slot >> 32) as u64 as usize..].split_at(4);
    &rest[..length.iter().rev().fold(0, |sum, &byte| sum << 8 | usize::from(byte))]
}

impl Wide {
    /// How many keys it holds.
    pub(super) fn len(&self) -> usize {
        self.slots.len()
    }

    pub(super) fn bytes(&self) -> usize {
        self.slots.bytes() + self.held.bytes()
    }

    /// The result of a key, or 0.
    #[inline]
    pub(crate) fn get(&mut self, key: &[i64]) -> u32 {
        self.slot_of(key).0 as u32
    }

    /// The slot of a key, or 0, and how such a slot starts.
    fn slot_of(&mut self, key: &[i64]) -> (u128, u128) {
        if let Some(head) = wide_key(key) {
            return (self.slots.get(head.hash(), |slot| slot ^ head < 1 << 32), head);
        }
        // A long key has seven bits a byte, with the top bit set on all of a word's bytes but the last.
        self.bytes.clear();
        for &word in key {
            let mut rest = zigzag(word);
            while rest >= 0x80 {
                self.bytes.push(rest as u8 | 0x80);
                rest >>= 7;
            }
            self.bytes.push(rest as u8);
        }
        let hash = FixedState::default().hash_one(&self.bytes[..]);
        let head = IS_LONG | u128::from(hash as u32) << 96;
        let is_match =
            |slot: u128| slot ^ head < 1 << 96 && long_key(&self.long_keys, slot) == self.bytes;
        (self.slots.get(head.hash(), is_match), head)
    }

    /// Sets the result of a key. That cannot fail if the key is there.
    pub(crate) fn set(&mut self, key: &[i64], result: u32, budget: &Budget) -> Result<()> {
        let (old, mut head) = self.slot_of(key);
        if old != 0 {
            head = old >> 32 << 32;
        } else if head & IS_LONG != 0 {
            let length =
                u32::try_from(self.bytes.len()).map_err(|_| budget.out_of_memory(1 << 32))?;
            self.held.make_room(&mut self.long_keys, 4 + self.bytes.len(), budget)?;
            head |= (self.long_keys.len() as u128) << 32;
            self.long_keys.extend(length.to_le_bytes());
            self.long_keys.extend_from_slice(&self.bytes);
        }
        self.slots.put(head | u128::from(result), |slot| slot ^ head < 1 << 32, budget)
    }

    /// Visits every key and result.
    pub(super) fn for_each(&self, mut visit: impl FnMut(&[i64], u32) -> Result<()>) -> Result<()> {
        let mut key = Vec::new();
        for slot in self.slots.iter() {
            key.clear();
            if slot & IS_LONG != 0 {
                let word = |bytes: &[u8]| {
                    bytes.iter().rev().fold(0, |sum, &byte| sum << 7 | u64::from(byte & 0x7f))
                };
                let words = long_key(&self.long_keys, slot).split_inclusive(|&byte| byte < 0x80);
                key.extend(words.map(word).map(unzigzag));
            } else {
                let mut packed = slot >> 32;
                while packed > 1 {
                    let bytes = packed.trailing_zeros() + 1;
                    key.push(unzigzag(((packed & ((1 << (8 * bytes)) - 1)) >> bytes) as u64));
                    packed >>= 8 * bytes;
                }
                key.reverse();
            }
            visit(&key, slot as u32)?;
        }
        Ok(())
    }
}
