//! The limits of one attempt at a fit.

/// How hard to look.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Effort {
    pub(super) terms: usize,
    pub(super) atoms: usize,
    /// How many of the simplest conditions are tried as a case split, and how deep splits nest.
    pub(super) splits: usize,
    pub(super) depth: u32,
    /// The heaviest term to accept. A heavier one waits for an effort that could beat it.
    pub(super) heaviest: u32,
    /// How often to try again, with the points that refuted the last attempt.
    pub(super) rounds: u32,
}

pub(crate) const EFFORTS: [Effort; 3] = [
    Effort { terms: 700, atoms: 5_000, splits: 40, depth: 1, heaviest: 22, rounds: 5 },
    Effort { terms: 7_000, atoms: 50_000, splits: 300, depth: 2, heaviest: 44, rounds: 5 },
    Effort { terms: 40_000, atoms: 250_000, splits: 1_000, depth: 3, heaviest: 80, rounds: 5 },
];
