//! Options as runs of words.
//!
//! A *part* is its length and then that many words. A *move* is the parts that it leaves, and then
//! a negative word: the complement of a tag, whose two lowest bits are 0, or the verdict of a game
//! that is over (1, 2 and 3 for a win, a loss and a draw).

use std::ops::ControlFlow;

use grundy_core::{Convention, Outcome, Result};

/// Takes a run of whole moves.
pub type MoveSink<'a> = dyn FnMut(&[i64]) -> Result<ControlFlow<()>> + 'a;

/// What decides the methods of a [`PackedSearch`](crate::PackedSearch).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Features {
    /// What becomes of a player with no move.
    pub convention: Convention,
    /// Whether a move can have a verdict.
    pub has_end: bool,
    /// Whether a position can have more or fewer parts than one.
    pub has_sums: bool,
    /// The length of every part, if each word is a number of its own.
    pub dimensions: Option<usize>,
}

impl Features {
    /// Whether positions that reach no cycle have Grundy values.
    pub fn has_values(self) -> bool {
        !self.convention.is_misere() && !self.has_end
    }
}

/// One move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PackedMove<'a> {
    /// The parts that it leaves.
    pub parts: &'a [i64],
    /// The outcome for the next player, if the game is over.
    pub verdict: Option<Outcome>,
    /// The rest of the tag, which is the game's own.
    pub mark: u32,
}

impl PackedMove<'_> {
    /// The verdict that a tag's lowest bits stand for.
    #[inline]
    pub fn verdict_of(tag: i64) -> Option<Outcome> {
        [None, Some(Outcome::Win), Some(Outcome::Loss), Some(Outcome::Draw)][tag as usize & 3]
    }

    /// The word that ends a move with this verdict and no mark.
    #[inline]
    pub fn ending(verdict: Option<Outcome>) -> i64 {
        !(0..4).find(|&tag| Self::verdict_of(tag) == verdict).unwrap_or_default()
    }
}

/// The moves in a run.
#[inline]
pub fn packed_moves(mut words: &[i64]) -> impl Iterator<Item = PackedMove<'_>> {
    std::iter::from_fn(move || {
        let mut end = 0;
        while *words.get(end)? >= 0 {
            end += 1 + words[end] as usize;
        }
        let (parts, tag) = (&words[..end], !words[end]);
        words = &words[end + 1..];
        Some(PackedMove { parts, verdict: PackedMove::verdict_of(tag), mark: (tag >> 2) as u32 })
    })
}

/// The words of each part of a position.
#[inline]
pub fn packed_parts(mut words: &[i64]) -> impl Iterator<Item = &[i64]> + Clone {
    std::iter::from_fn(move || {
        let (&length, rest) = words.split_first()?;
        let part;
        (part, words) = rest.split_at(length as usize);
        Some(part)
    })
}
