//! What the search for a law can ask of rules that a user wrote. All of it is about arguments.

use grundy_core::{Budget, Datum, Outcome, Quantity, Result};

use crate::labels::Label;
use crate::position::Move;

/// What a move leads to, in terms of a game's arguments.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Sequel {
    /// The game is over, with this outcome for the player to move.
    Over(Outcome),
    /// The list of the arguments of each part. They need not be valid.
    Parts(Vec<Datum>),
    /// A position that no arguments are known to start.
    Unnamed,
}

/// Rules that can be run at arguments of any size, and may fail there.
pub trait UserRules {
    /// The result of the position that `arguments` name, or `None` if tables do not list them.
    fn label(
        &mut self,
        arguments: &[Datum],
        quantity: Quantity,
        budget: &Budget,
    ) -> Result<Option<Label>>;

    /// What the first `most` moves from valid arguments lead to, if that can be told at any size.
    fn sequels(
        &mut self,
        at: &[Datum],
        most: usize,
        budget: &Budget,
    ) -> Result<Option<Vec<Sequel>>>;

    /// Among the first `most` moves, one to arguments that `loses` accepts, if moves lead to arguments
    /// at all. Arguments that are not valid are an error.
    fn find_move(
        &mut self,
        arguments: &[Datum],
        most: usize,
        loses: &mut dyn FnMut(&[Datum]) -> bool,
        budget: &Budget,
    ) -> Result<Option<Move<Datum>>>;

    /// Forgets the exception that stopped the last question, if it was an ordinary one, and says so.
    fn dismiss_exception(&mut self) -> bool;
}
