//! The transposition tables of the engines that run on one thread. Each compares keys whole, pays for
//! its memory, and grows one shard at a time.
//!
//! A [`Memo`] takes any key, and a [`WordTable`] a run of words. Each has an `interner`.

mod interner;
mod memo;
mod slots;
mod wide;
mod words;

pub use self::interner::Interner;
pub(crate) use self::interner::WordInterner;
pub(crate) use self::memo::Memo;
pub(crate) use self::wide::Wide;
pub use self::words::WordTable;
