//! What a search for a law gives.

use grundy_core::Datum;
use grundy_proofs::Proved;
use grundy_search::{Periodicity, Survey, Theorem};
use grundy_terms::Term;

use crate::positions::Coverage;

/// How many results a finding shows.
pub(crate) const FIRST_SHOWN: usize = 20;

/// A law of the losing positions, or of the values.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Law {
    /// The law, unless it is too long to write, or is known only as an automaton.
    pub term: Option<Term>,
    /// When the game is drawn, if it ever is.
    pub drawn: Option<Term>,
    /// Its period, if the game has one argument.
    pub periodicity: Option<Periodicity>,
}

/// What a search for a law came to.
#[derive(Clone, Debug, Default)]
pub struct Finding {
    /// The law, if one is proved or well supported.
    pub law: Option<Law>,
    /// Its proof, for a rule file.
    pub theory: Option<Proved>,
    /// Its proof, for a built-in game.
    pub theorem: Option<Theorem>,
    /// What kept a rule file's law from a proof.
    pub unproved: Option<String>,
    /// Without a proof for all, the most items of a collection for which there is one.
    pub proved_up_to: Option<usize>,
    /// A term that agrees with all the positions, but is not the law: they are too few or too small
    /// to trust it, or it cannot be compared with the automaton that is proved.
    pub best_guess: Option<Term>,
    /// Without a formula, what is true of all the positions that were solved, in phrases for people.
    pub learnt: Vec<String>,
    /// The positions that were solved.
    pub coverage: Coverage,
    /// The first losing positions, or for values the first positions with their values.
    pub first: Vec<(Vec<Datum>, Option<i64>)>,
    /// How many lose, of the positions up to the size at which the table is complete, and of how many.
    pub density: (u64, u64),
    /// Whether the search ended for want of memory.
    pub lacked_memory: bool,
    /// What the game saw of its own heaps, if it looked.
    pub survey: Option<Survey>,
}
