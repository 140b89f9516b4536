//! The names of a graph's vertices, numbered in the order in which they first come.
//!
//! A large graph's names do not fit in the cache, and a file mentions them in no useful order. So
//! they are looked up a batch at a time, which lets the memory fetch a whole batch at once. A
//! general hash table offers no way to do that.

use std::hash::BuildHasher;

use foldhash::fast::RandomState;
use grundy_core::{Budget, Reservation, Result};
use prefetch_index::prefetch_index;

/// Names that lie one after another in one string.
#[derive(Debug, Default)]
pub(super) struct NameList {
    bytes: Vec<u8>,
    ends: Vec<u32>,
    held: Reservation,
}

impl NameList {
    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    fn bytes_of(&self, place: usize) -> &[u8] {
        let start = place.checked_sub(1).map_or(0, |before| self.ends[before]);
        &self.bytes[start as usize..self.ends[place] as usize]
    }

    pub(super) fn push(&mut self, name: &[u8], budget: &Budget) -> Result<()> {
        self.held.make_room(&mut self.bytes, name.len(), budget)?;
        self.held.make_room(&mut self.ends, 1, budget)?;
        self.bytes.extend_from_slice(name);
        self.ends.push(self.bytes.len() as u32);
        Ok(())
    }

    pub(super) fn clear(&mut self) {
        self.bytes.clear();
        self.ends.clear();
    }
}

/// An entry of the table. It is empty if its key is 0.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, packed(4))]
struct Slot {
    key: u64,
    vertex: u32,
}

/// The longest name that is its own key.
const MAX_INLINE: usize = 7;

#[derive(Debug, Default)]
pub(super) struct Names {
    list: NameList,
    /// Linear probing, at most half full. The length is 0 or a power of two.
    slots: Vec<Slot>,
    hasher: RandomState,
    held: Reservation,
}

impl Names {
    pub(super) fn len(&self) -> usize {
        self.list.len()
    }

    pub(super) fn get(&self, vertex: u32) -> &str {
        str::from_utf8(self.list.bytes_of(vertex as usize)).expect("each name was a whole string")
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.len() as u32).map(|vertex| self.get(vertex))
    }

    /// A short name with its length in the top byte, or a hash with a top byte that no length has.
    fn key(&self, name: &[u8]) -> u64 {
        if name.len() > MAX_INLINE {
            return self.hasher.hash_one(name) | 1 << 63;
        }
        name.iter().fold(0, |key, &byte| key << 8 | u64::from(byte)) | (name.len() as u64 + 1) << 56
    }

    /// The top bits choose the slot, so that growing walks both tables in order.
    fn home(&self, key: u64) -> usize {
        (self.hasher.hash_one(key) >> (self.slots.len().leading_zeros() + 65 - usize::BITS))
            as usize
    }

    /// The slot that holds this name, or else the empty one where it belongs.
    fn slot_of(&self, name: &[u8], key: u64) -> usize {
        let mut place = self.home(key);
        loop {
            let Slot { key: own, vertex } = self.slots[place];
            if own == 0
                || own == key
                    && (name.len() <= MAX_INLINE || self.list.bytes_of(vertex as usize) == name)
            {
                return place;
            }
            place = (place + 1) & (self.slots.len() - 1);
        }
    }

    pub(super) fn find(&self, name: &str) -> Option<u32> {
        if self.slots.is_empty() {
            return None;
        }
        let slot = self.slots[self.slot_of(name.as_bytes(), self.key(name.as_bytes()))];
        (slot.key != 0).then_some(slot.vertex)
    }

    /// The vertex of each name in `batch`. New names are added, but an empty one is none.
    pub(super) fn intern(&mut self, batch: &NameList, budget: &Budget) -> Result<Vec<Option<u32>>> {
        self.make_room(self.len() + batch.len(), budget)?;
        let keys: Vec<u64> =
            (0..batch.len()).map(|place| self.key(batch.bytes_of(place))).collect();
        keys.iter().for_each(|&key| prefetch_index(&self.slots, self.home(key)));
        // A long name must be compared, which takes two more reads, each from the one before.
        let long =
            || keys.iter().filter(|&&key| key >> 63 == 1).map(|&key| self.slots[self.home(key)]);
        long().for_each(|slot| prefetch_index(&self.list.ends, slot.vertex as usize));
        for end in long().filter_map(|slot| self.list.ends.get(slot.vertex as usize)) {
            prefetch_index(&self.list.bytes, end.saturating_sub(1) as usize);
        }
        let vertex_of = |(place, &key): (usize, &u64)| {
            let name = batch.bytes_of(place);
            if name.is_empty() {
                return Ok(None);
            }
            let slot = self.slot_of(name, key);
            if self.slots[slot].key == 0 {
                self.list.push(name, budget)?;
                self.slots[slot] = Slot { key, vertex: self.len() as u32 - 1 };
            }
            Ok(Some(self.slots[slot].vertex))
        };
        keys.iter().enumerate().map(vertex_of).collect()
    }

    fn make_room(&mut self, names: usize, budget: &Budget) -> Result<()> {
        let length = (2 * names).next_power_of_two().max(2);
        if length <= self.slots.len() {
            return Ok(());
        }
        let held = Reservation::new(length * size_of::<Slot>(), budget)?;
        let old = std::mem::replace(&mut self.slots, vec![Slot::default(); length]);
        for slot in old.into_iter().filter(|slot| slot.key != 0) {
            let mut place = self.home(slot.key);
            while self.slots[place].key != 0 {
                place = (place + 1) & (length - 1);
            }
            self.slots[place] = slot;
        }
        self.held = held;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use proptest::prelude::*;

    use super::*;
    use crate::testing::{budget, seeded};

    proptest! {
        #![proptest_config(seeded(13, 100))]

        #[test]
        fn names_get_the_numbers_that_a_plain_map_gives(
            batches in prop::collection::vec(prop::collection::vec("(vertex)?[aé\\x00]{1,4}", 0..90), 1..8),
        ) {
            let (mut names, mut plain) = (Names::default(), HashMap::new());
            for batch in &batches {
                let mut list = NameList::default();
                batch.iter().for_each(|name| list.push(name.as_bytes(), &budget()).unwrap());
                let expected: Vec<_> = batch.iter().map(|name| {
                    let next = plain.len() as u32;
                    Some(*plain.entry(name).or_insert(next))
                }).collect();
                prop_assert_eq!(names.intern(&list, &budget()).unwrap(), expected);
            }
            for (name, vertex) in plain {
                prop_assert_eq!((names.find(name), names.get(vertex)), (Some(vertex), &**name));
            }
            prop_assert_eq!(names.find("b"), None);
        }
    }
}
