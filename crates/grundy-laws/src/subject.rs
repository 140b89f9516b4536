//! What a search for a law or a proof is given.

use grundy_core::Convention;
use grundy_rules::RuleFile;
use grundy_search::AnySolver;

use crate::positions::Sampler;
use crate::prove::Provable;

/// A game to find a law of.
pub struct Subject<'a> {
    /// The game.
    pub game: &'a mut dyn AnySolver,
    /// The same game in normal play, if this is misère play. Its values suggest terms.
    pub normal_play: Option<&'a mut dyn AnySolver>,
    /// What makes up its positions, if it is a problem.
    pub sampler: Option<&'a mut dyn Sampler>,
    /// What a formula may call.
    pub file: &'a RuleFile,
    /// The convention that the file is compiled under.
    pub convention: Convention,
    /// What proofs need, if it is a rule file.
    pub provable: Option<Provable<'a>>,
}
