//! The choice of a perfect player.

use std::time::Duration;

use grundy_core::{Budget, Outcome, Result};
use grundy_search::{AnyMove, AnyPosition, AnySolver, Want};

use crate::explain::best_move;

/// A loser weighs so many moves, each by so many replies, for no longer than this.
const MOVES_WEIGHED: usize = 48;
const PATIENCE: Duration = Duration::from_millis(400);

pub(super) fn best(
    game: &mut dyn AnySolver,
    position: &AnyPosition,
    budget: &Budget,
) -> Result<Option<AnyMove>> {
    let outcome = game.decide(position, Want::Outcome, budget)?.outcome;
    if outcome != Outcome::Loss {
        return best_move(game, position, outcome, budget);
    }
    let (mut best, moment) = (None, budget.portion(u64::MAX, PATIENCE));
    for candidate in game.moves(position, MOVES_WEIGHED, budget)? {
        match resistance(game, &candidate.to, &moment) {
            Ok(score) if best.as_ref().is_some_and(|(highest, _)| score <= *highest) => {}
            Ok(score) => best = Some((score, candidate)),
            Err(error) if error.is_out_of_reach() => {
                budget.check()?;
                return Ok(Some(best.map_or(candidate, |(_, found)| found)));
            }
            Err(error) => return Err(error),
        }
    }
    Ok(best.map(|(_, found)| found))
}

/// How hard a won position is to win: whether no move ends it at once, the share of its moves that go
/// wrong, in thousandths, and how many there are.
fn resistance(
    game: &mut dyn AnySolver,
    position: &AnyPosition,
    budget: &Budget,
) -> Result<(bool, usize, usize)> {
    let (mut is_open, mut wrong, mut count) = (true, 0, 0);
    for reply in game.moves(position, MOVES_WEIGHED, budget)? {
        budget.check()?;
        count += 1;
        match game.decide(&reply.to, Want::Outcome, budget)?.outcome {
            Outcome::Loss => is_open &= game.moves(&reply.to, 1, budget)?.next().is_some(),
            _ => wrong += 1,
        }
    }
    Ok((is_open && count > 0, 1000 * wrong / count.max(1), count))
}
