//! The one place that chooses how a question is answered.
//!
//! A question is a closure over a [`AnySolver`]. The portfolio puts it to the game's own methods for
//! a moment, then to a `proved` law, then to a `conjecture` if that may be trusted, and at last to the
//! game's own methods for as long as the budget allows. `proofs` looks for the law, and keeps it.

mod conjecture;
mod proofs;
mod proved;
mod size;

use std::time::Duration;

use grundy_core::{Budget, Error, ErrorKind, Quantity, Result};
use grundy_rules::with_stack;
use grundy_search::{AnySolver, Erased};

use self::conjecture::Conjectures;
pub(crate) use self::proofs::Proofs;
pub use self::proofs::Theories;
pub(crate) use self::proved::ProvedGame;
pub(crate) use self::size::Size;
use crate::open_game::OpenGame;

/// What the first try may take: about a third of a second.
const BRIEF_STEPS: u64 = 1 << 23;
const BRIEF_TIME: Duration = Duration::from_secs(2);
/// With a proof at hand, only a search that is over at once is better.
const BRIEF_STEPS_BESIDE_PROOF: u64 = 1 << 13;

/// A game with every method that may answer for it.
pub(crate) struct Portfolio {
    pub(crate) opened: OpenGame,
    pub(crate) proofs: Proofs,
    conjectures: Conjectures,
}

/// What a question needs of a law.
pub(crate) struct Need<'a> {
    /// What it needs, as far as the game has that.
    pub(crate) quantity: Quantity,
    /// Whether a conjecture may answer it.
    pub(crate) trusts: bool,
    /// How large it is. This is worked out only where a law might answer.
    pub(crate) size: &'a dyn Fn() -> Size,
}

/// A solver that a question is put to, and what it may spend.
pub(crate) struct Attempt<'a> {
    pub(crate) game: &'a mut dyn AnySolver,
    pub(crate) budget: &'a Budget,
    pub(crate) is_conjecture: bool,
}

/// It may be asked again after an error, and must then give no part of its answer twice.
pub(crate) type Question<'q, T> = dyn FnMut(Attempt<'_>) -> Result<T> + 'q;

/// The result, unless it is an error that another method might avoid.
fn unless_out_of_reach<T>(result: Result<T>) -> std::result::Result<Result<T>, Error> {
    match result {
        Err(error) if error.is_out_of_reach() => Err(error),
        settled => Ok(settled),
    }
}

impl Portfolio {
    pub(crate) fn new(opened: OpenGame) -> Self {
        Self { opened, proofs: Proofs::default(), conjectures: Conjectures::default() }
    }

    pub(crate) fn ask<T>(
        &mut self,
        need: &Need<'_>,
        budget: &Budget,
        question: &mut Question<'_, T>,
    ) -> Result<T> {
        let Self { opened, proofs, conjectures } = self;
        let quantity = need.quantity.within(opened.game.profile().has_values);
        let mut put = |game: &mut dyn AnySolver, budget: &Budget, is_conjecture| {
            question(Attempt { game, budget, is_conjecture })
        };
        if !need.trusts && (opened.rule_source.is_none() || proofs.is_ruled_out(quantity)) {
            return put(&mut *opened.game, budget, false);
        }
        let size = (need.size)();
        // Why the game's own methods have not answered, unless it is only for want of time.
        let mut obstacle = None;
        if size.positions <= BRIEF_STEPS as f64 {
            let steps = if proofs.known(quantity).is_some() {
                BRIEF_STEPS_BESIDE_PROOF
            } else {
                BRIEF_STEPS
            };
            let brief = budget.portion(steps, budget.share_of_time(0.25).min(BRIEF_TIME));
            match unless_out_of_reach(put(&mut *opened.game, &brief, false)) {
                Ok(settled) => return settled,
                Err(error) => {
                    obstacle = Some(error).filter(|error| error.kind() != ErrorKind::Time)
                }
            }
            budget.check()?;
        }
        let might_exist = proofs.might_exist(opened, quantity, budget);
        let mut is_final = obstacle.as_ref().is_some_and(|error| !error.is_over_budget());
        if obstacle.is_none() && !need.trusts && !(might_exist && proofs.beats_search(&size)) {
            match unless_out_of_reach(put(&mut *opened.game, budget, false)) {
                Ok(settled) => return settled,
                Err(error) if error.kind() == ErrorKind::Time => return Err(error),
                Err(error) => (obstacle, is_final) = (Some(error), true),
            }
        }
        let worth = Some(&size).filter(|_| obstacle.is_none() && !need.trusts);
        if might_exist
            && let Some(theory) = proofs.theory(opened, quantity, worth, budget)?
            && let Some(game) = ProvedGame::new(opened, theory)
        {
            return with_stack(|| put(&mut Erased(game), budget, false));
        }
        if need.trusts
            && let Some(game) = conjectures.game(opened, quantity, budget)?
        {
            return put(&mut Erased(game), budget, true);
        }
        budget.clear_progress();
        obstacle.filter(|_| is_final).map_or_else(|| put(&mut *opened.game, budget, false), Err)
    }
}
