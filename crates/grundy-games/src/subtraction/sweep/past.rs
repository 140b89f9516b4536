//! What the ways to mark a block read of the heaps before it.

/// The heaps of a layer that are settled.
#[derive(Clone, Copy)]
pub(super) struct Past<'a> {
    /// A bit for each of the latest, set if it loses. Zeros stand for heaps below 0.
    pub(super) words: &'a [u64],
    /// How many are settled.
    pub(super) done: u64,
    /// How many of them lose.
    pub(super) losing: u64,
}
