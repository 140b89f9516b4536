//! The public form of the general engine.

use grundy_core::{Convention, Game, Nimber, Outcome};

use crate::{Budget, Error};

/// Solves any [`Game`] by memoised search. The [crate's page](crate) has an example.
///
/// A position is given as a slice of independent parts, played side by side. Results are kept
/// from one question to the next, and the depth of play is bounded only by the memory budget.
pub struct Search<G: Game>(grundy_search::Search<G>);

impl<G: Game> Search<G> {
    /// A search that knows nothing yet.
    pub fn new(game: G, convention: Convention) -> Self {
        Self(grundy_search::Search::new(game, convention))
    }

    /// Who wins. Play that best play never ends is a draw.
    pub fn outcome(&mut self, parts: &[G::Position], budget: &Budget) -> Result<Outcome, Error> {
        self.0.outcome(parts, &budget.0).map_err(Error)
    }

    /// The Grundy value. There is none in misère play, where [`Game::has_end`] is true, or where
    /// play can cycle.
    pub fn value(
        &mut self,
        parts: &[G::Position],
        budget: &Budget,
    ) -> Result<Option<Nimber>, Error> {
        self.0.value(parts, &budget.0).map_err(Error)
    }

    /// What each winning move leaves: `parts`, with the changed part replaced by its option.
    /// Where play can cycle, each of these keeps the win, but not each brings it nearer.
    pub fn winning_options(
        &mut self,
        parts: &[G::Position],
        budget: &Budget,
    ) -> Result<Vec<Vec<G::Position>>, Error> {
        self.0.winning_options(parts, &budget.0).map_err(Error)
    }
}
