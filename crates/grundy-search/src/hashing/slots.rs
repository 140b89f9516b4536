//! Open addressing over slots that hold their own keys, in shards that grow one at a time.

use bytemuck::Zeroable;
use grundy_core::{Budget, Reservation, Result};

use super::memo::{SHARDS, shard_of};

/// A key above a result. An empty slot is the default, which is all zeros.
pub(super) trait Slot: Copy + Default + Eq + Zeroable {
    /// The hash of its key.
    fn hash(self) -> u64;
}

#[derive(Default)]
struct Shard<S> {
    /// None, or a power of two, of which at most three quarters are in use.
    slots: Vec<S>,
    used: usize,
}

pub(super) struct Slots<S> {
    shards: Box<[Shard<S>; SHARDS]>,
    len: usize,
    held: Reservation,
}

impl<S: Slot> Default for Slots<S> {
    fn default() -> Self {
        let shards = Box::new(std::array::from_fn(|_| Shard::default()));
        Self { shards, len: 0, held: Reservation::default() }
    }
}

impl<S: Slot> Shard<S> {
    /// The slot that passes the test, or else the empty one where it would go.
    #[inline]
    fn find(&self, hash: u64, is_match: impl Fn(S) -> bool) -> Option<usize> {
        let mask = self.slots.len().checked_sub(1)?;
        let mut place = hash as usize & mask;
        while !is_match(self.slots[place]) && self.slots[place] != S::default() {
            place = (place + 1) & mask;
        }
        Some(place)
    }

    #[cold]
    fn double(&mut self, held: &mut Reservation, budget: &Budget) -> Result<()> {
        let size = (2 * self.slots.len()).max(8);
        let bytes = size * size_of::<S>();
        held.grow(bytes, budget)?;
        let larger =
            bytemuck::try_zeroed_vec(size).map_err(|()| budget.out_of_memory(bytes as u128))?;
        let old = std::mem::replace(&mut self.slots, larger);
        for &slot in old.iter().filter(|&&slot| slot != S::default()) {
            if let Some(place) = self.find(slot.hash(), |_| false) {
                self.slots[place] = slot;
            }
        }
        held.shrink(size_of_val(&old[..]));
        Ok(())
    }
}

impl<S: Slot> Slots<S> {
    pub(super) fn len(&self) -> usize {
        self.len
    }

    pub(super) fn bytes(&self) -> usize {
        self.held.bytes()
    }

    /// The slot with this hash that passes the test, or else an empty one.
    #[inline]
    pub(super) fn get(&self, hash: u64, is_match: impl Fn(S) -> bool) -> S {
        let shard = &self.shards[shard_of(hash)];
        shard.find(hash, is_match).map_or(S::default(), |place| shard.slots[place])
    }

    /// Starts to fetch the place of this hash into the cache.
    #[inline]
    pub(super) fn prefetch(&self, hash: u64) {
        let slots = &self.shards[shard_of(hash)].slots;
        prefetch_index::prefetch_index(slots, hash as usize & slots.len().wrapping_sub(1));
    }

    /// Replaces the slot with the same hash that passes the test, which cannot fail, or adds one.
    #[inline]
    pub(super) fn put(
        &mut self,
        slot: S,
        is_match: impl Fn(S) -> bool + Copy,
        budget: &Budget,
    ) -> Result<()> {
        let hash = slot.hash();
        let shard = &mut self.shards[shard_of(hash)];
        loop {
            if let Some(place) = shard.find(hash, is_match) {
                let is_new = shard.slots[place] == S::default();
                if !is_new || 4 * shard.used < 3 * shard.slots.len() {
                    shard.slots[place] = slot;
                    shard.used += usize::from(is_new);
                    self.len += usize::from(is_new);
                    return Ok(());
                }
            }
            shard.double(&mut self.held, budget)?;
        }
    }

    /// The slots in use.
    pub(super) fn iter(&self) -> impl Iterator<Item = S> {
        let all = self.shards.iter().flat_map(|shard| &shard.slots);
        all.copied().filter(|&slot| slot != S::default())
    }
}
