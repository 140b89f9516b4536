//! What works out the values of one kind of game.

use grundy_core::{Budget, Result};

use super::period::Period;
use super::tape::Tape;

/// About how many steps one call of [`Kernel::advance`] takes: a few milliseconds.
pub(super) const STRIDE: usize = 1 << 22;

/// Extends a tape that holds right values, however they came there. After an error it is dropped.
pub(super) trait Kernel: Send {
    /// Works for a moment towards a tape of `end` heaps. It may pass that by a few thousand.
    fn advance(&mut self, tape: &mut Tape, end: usize, budget: &Budget) -> Result<()>;

    /// The least period that the first `known` values prove.
    fn period(&self, tape: &Tape, known: usize, budget: &Budget) -> Result<Option<Period>>;
}
