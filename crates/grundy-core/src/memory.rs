//! Accounting for memory, so that work stops before the system stops it.

use std::sync::Arc;

use crate::account::Account;
use crate::{Budget, Result};

/// Bytes held against a memory budget, and given back when dropped.
///
/// Keep one beside each table, and grow it *before* the table grows. A cache may outlive the
/// budget that paid for it: its bytes move to whichever budget next resizes it.
#[derive(Debug, Default)]
pub struct Reservation {
    account: Option<Arc<Account>>,
    bytes: usize,
}

impl Reservation {
    /// Holds `bytes`.
    pub fn new(bytes: usize, budget: &Budget) -> Result<Self> {
        let mut reservation = Self::default();
        reservation.resize(bytes, budget)?;
        Ok(reservation)
    }

    /// The bytes held.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// Holds `bytes` in all. On failure it holds what it held before.
    pub fn resize(&mut self, bytes: usize, budget: &Budget) -> Result<()> {
        let same = self.account.as_ref().is_some_and(|own| Arc::ptr_eq(own, &budget.account));
        let held = if same { self.bytes } else { 0 };
        if bytes <= held {
            self.shrink(held - bytes);
            return Ok(());
        }
        if !budget.account.take(bytes - held) {
            return Err(budget.out_of_memory((bytes - held) as u128));
        }
        if !same {
            self.shrink(self.bytes);
            self.account = Some(Arc::clone(&budget.account));
        }
        self.bytes = bytes;
        Ok(())
    }

    /// Holds `more` bytes than before.
    pub fn grow(&mut self, more: usize, budget: &Budget) -> Result<()> {
        self.resize(self.bytes.saturating_add(more), budget)
    }

    /// Gives back up to `less` bytes.
    pub fn shrink(&mut self, less: usize) {
        let less = less.min(self.bytes);
        self.bytes -= less;
        if let Some(account) = &self.account {
            account.give_back(less);
        }
    }

    /// Makes room in `items` for `more` of them, and pays for what that adds to its capacity.
    #[inline]
    pub fn make_room<T>(&mut self, items: &mut Vec<T>, more: usize, budget: &Budget) -> Result<()> {
        if items.capacity() - items.len() >= more {
            return Ok(());
        }
        self.enlarge(items, more, budget)
    }

    #[cold]
    fn enlarge<T>(&mut self, items: &mut Vec<T>, more: usize, budget: &Budget) -> Result<()> {
        // Growing by a quarter keeps pushes cheap and wastes little of a tight budget.
        let spare = more.max(items.capacity() / 4).max(8);
        let added = items.len().saturating_add(spare) - items.capacity();
        let bytes = added.saturating_mul(size_of::<T>());
        self.grow(bytes, budget)?;
        items.try_reserve_exact(spare).map_err(|_| {
            self.shrink(bytes);
            budget.out_of_memory(bytes as u128)
        })
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.shrink(self.bytes);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ErrorKind;

    #[test]
    fn bytes_are_refused_past_the_limit_and_come_back_on_drop() {
        let budget = Budget::new(100);
        let mut first = Reservation::new(60, &budget).unwrap();
        assert_eq!(Reservation::new(41, &budget).unwrap_err().kind(), ErrorKind::Memory);
        assert!(first.grow(usize::MAX, &budget).is_err());
        assert_eq!(budget.free_memory(), 40);
        drop(first);
        assert_eq!(budget.free_memory(), 100);
    }

    #[test]
    fn a_reservation_moves_to_the_budget_that_resizes_it() {
        let (old, new) = (Budget::new(100), Budget::new(100));
        let mut held = Reservation::new(60, &old).unwrap();
        held.grow(10, &new).unwrap();
        assert_eq!((old.free_memory(), new.free_memory()), (100, 30));
    }

    #[test]
    fn room_in_a_vector_is_paid_for() {
        let budget = Budget::new(1000);
        let (mut held, mut items) = (Reservation::default(), Vec::<u64>::new());
        while held.make_room(&mut items, 1, &budget).is_ok() {
            items.push(0);
        }
        assert_eq!(held.bytes(), items.capacity() * 8);
        assert!((100..=125).contains(&items.len()));
    }
}
