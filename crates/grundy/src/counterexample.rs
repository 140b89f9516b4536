//! Says what is wrong with a formula at a counterexample.

use grundy_core::wording::abridged;
use grundy_core::{Budget, Datum, Outcome, Quantity, Result};
use grundy_search::{AnyPosition, AnySolver, Target, Want};
use num_bigint::{BigInt, BigUint};

use crate::Move;

/// How many moves are looked through for one that shows a value to be wrong.
pub(crate) const MAX_MOVES: usize = 10_000;

/// What is wrong at a counterexample, and a move that shows it.
pub(crate) type Reason = (String, Option<Move>);

/// A counterexample stands even if its explanation is out of reach. It then gets a plainer one.
pub(crate) fn or_else(reason: Result<Reason>, plain: impl FnOnce() -> Reason) -> Result<Reason> {
    reason.or_else(|error| if error.is_out_of_reach() { Ok(plain()) } else { Err(error) })
}

pub(crate) fn differs_from_law() -> Reason {
    ("the formula differs from the law, which is proved".into(), None)
}

/// What is wrong at arguments that the game can solve, and a move that shows it.
pub(crate) fn explained(
    game: &mut dyn AnySolver,
    at: &[Datum],
    claimed: &BigInt,
    quantity: Quantity,
    budget: &Budget,
) -> Result<Reason> {
    let position = game.start(at, budget)?;
    let truth = game.decide(&position, quantity.into(), budget)?;
    if let Some(number) = &truth.number {
        return Ok(wrong_number(claimed, number));
    }
    if let Some(value) = truth.value.filter(|_| quantity.is_value()) {
        let reachable = claimed.to_biguint().filter(|claimed| *claimed < value);
        return Ok(wrong_value(
            claimed,
            &value,
            reachable.and_then(|claimed| move_to(game, &position, &claimed, budget)),
        ));
    }
    let is_over = game.moves(&position, 1, budget).is_ok_and(|mut moves| moves.next().is_none());
    let winning =
        (truth.outcome == Outcome::Win).then(|| game.move_to(&position, Target::Loss, budget).ok());
    Ok(wrong_outcome(truth.outcome, is_over, winning.flatten().flatten().map(Move::new)))
}

fn move_to(
    game: &mut dyn AnySolver,
    position: &AnyPosition,
    value: &BigUint,
    budget: &Budget,
) -> Option<Move> {
    let mut moves = game.moves(position, MAX_MOVES, budget).ok()?;
    let found = moves.find(|option| {
        game.decide(&option.to, Want::Value, budget)
            .is_ok_and(|verdict| verdict.value.as_ref() == Some(value))
    });
    found.map(Move::new)
}

pub(crate) fn wrong_outcome(truth: Outcome, is_over: bool, winning: Option<Move>) -> Reason {
    let why = match (truth, &winning) {
        (Outcome::Loss, _) if is_over => {
            "the formula is false, but the game is over and the player to move has lost".into()
        }
        (Outcome::Loss, _) => "the formula is false, but every move loses".into(),
        (Outcome::Draw, _) => "the formula says loss, but the game is a draw".into(),
        (_, Some(winning)) => format!("the formula says loss, but \"{}\" wins", winning.text),
        _ if is_over => {
            "the formula says loss, but the game is over and the player to move has won".into()
        }
        _ => "the formula says loss, but the player to move wins".into(),
    };
    (why, winning)
}

pub(crate) fn wrong_number(claimed: &BigInt, number: &BigInt) -> Reason {
    (
        format!("the formula says {}, but the answer is {}", abridged(claimed), abridged(number)),
        None,
    )
}

/// A value is too small if a move reaches it, and too large if none reaches the true one.
pub(crate) fn wrong_value(claimed: &BigInt, value: &BigUint, witness: Option<Move>) -> Reason {
    let is_too_large = claimed.to_biguint().is_some_and(|claimed| claimed > *value);
    let (claimed, value) = (abridged(claimed), abridged(value));
    let reason = match &witness {
        Some(witness) => format!("; \"{}\" reaches the value {claimed}", witness.text),
        None if is_too_large => format!("; no move reaches the value {value}"),
        None => String::new(),
    };
    (format!("the formula says {claimed}, but the value is {value}{reason}"), witness)
}
