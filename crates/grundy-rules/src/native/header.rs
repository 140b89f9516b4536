//! A buffer is these four words, and then usually its items.

pub(super) const LENGTH: i32 = 0;
pub(super) const CAPACITY: i32 = 8;
pub(super) const ITEMS: i32 = 16;
pub(super) const BITS: i32 = 24;
pub(super) const BYTES: i64 = 32;
