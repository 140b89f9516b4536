//! Sums over a stretch of heaps.

/// What the entries of some heaps add up to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Totals {
    pub(super) losing: u64,
    pub(super) largest: u64,
    pub(super) sum: u128,
}

impl std::ops::AddAssign for Totals {
    fn add_assign(&mut self, other: Self) {
        self.losing += other.losing;
        self.largest = self.largest.max(other.largest);
        self.sum += other.sum;
    }
}
