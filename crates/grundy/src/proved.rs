//! Answers from a proved law, where a search would be too slow.

use std::time::{Duration, Instant};

use grundy_core::{Budget, Datum, Outcome, Range, Result};
use grundy_proofs::Theory;
use grundy_rules::{Evaluator, FIRST_COUNTER, Successor};
use grundy_search::{Method, Position, Tally};
use num_bigint::BigUint;

use crate::opened::{Opened, Recipe};
use crate::rule_game::{describe, parts_of};
use crate::{Move, Solution, laws};

/// What a search may take before a proof is looked for: about a third of a second.
pub(crate) const SEARCH_STEPS: u64 = 1 << 23;
pub(crate) const SEARCH_TIME: Duration = Duration::from_secs(2);
/// The most time, and the largest share of what is left, that looking for a proof may take.
const PROVING_TIME: Duration = Duration::from_secs(10);
const PROVING_SHARE: f64 = 0.6;
const PROVING_MEMORY: usize = 64 << 20;
/// The least time for it, where a search should not take long.
const LEAST_PROVING_TIME: Duration = Duration::from_millis(500);
/// What a position costs a search, in moves, and half of what a move costs a quick one.
const MOVES_PER_POSITION: f64 = 30.0;
const SECONDS_PER_MOVE: f64 = 0.5e-9;

/// How far the look for one proof has come.
#[derive(Default)]
enum Attempt {
    #[default]
    Untried,
    /// It used up this much time, and more might do.
    CutShort(Duration),
    Failed,
    Proved(Box<Theory>),
}

/// The proofs of the outcomes and of the values.
#[derive(Default)]
pub(crate) struct Proofs {
    attempts: [Attempt; 2],
    is_readable: Option<bool>,
    /// Whether some moves come from a loop over a range.
    has_loops: bool,
}

/// Roughly how large each number in a value is.
pub(crate) fn sizes_in(datum: &Datum) -> Vec<f64> {
    match datum {
        Datum::Int(number) => vec![size_of(number.magnitude())],
        other => other.as_list().unwrap_or_default().iter().flat_map(sizes_in).collect(),
    }
}

/// Roughly how large each number in a rule file's position is.
pub(crate) fn sizes_in_position(position: &Position) -> Vec<f64> {
    parts_of(position).iter().flat_map(sizes_in).collect()
}

pub(crate) fn size_of(number: &BigUint) -> f64 {
    u64::try_from(number).unwrap_or(u64::MAX) as f64
}

impl Proofs {
    /// Whether there is any hope of a proof. It takes milliseconds.
    pub(crate) fn might_exist(&mut self, opened: &Opened, values: bool, budget: &Budget) -> bool {
        if self.is_readable.is_none() {
            let moment = budget.portion(u64::MAX, Duration::from_millis(200));
            let logic = match opened.recipe.as_ref().map(|recipe| recipe.rules.logic(&moment)) {
                // The question was stopped, which says nothing of the rules.
                Some(Err(_)) if budget.check().is_err() => return false,
                logic => logic.and_then(Result::ok),
            };
            let mut vars =
                logic.iter().flat_map(|logic| &logic.moves).flat_map(|each| each.when.free_vars());
            self.has_loops = vars.any(|var| var >= FIRST_COUNTER);
            self.is_readable = Some(logic.is_some());
        }
        !self.is_ruled_out(values)
    }

    /// Whether an earlier question has shown that there is no proof to be had.
    pub(crate) fn is_ruled_out(&self, values: bool) -> bool {
        self.is_readable == Some(false)
            || matches!(self.attempts[usize::from(values)], Attempt::Failed)
    }

    /// Whether a proof is at hand.
    pub(crate) fn is_known(&self, values: bool) -> bool {
        self.known(values).is_some()
    }

    /// The proof, if it is at hand.
    pub(crate) fn known(&self, values: bool) -> Option<&Theory> {
        match &self.attempts[usize::from(values)] {
            Attempt::Proved(theory) => Some(theory),
            _ => None,
        }
    }

    /// Whether more time might find a proof.
    pub(crate) fn is_cut_short(&self, values: bool) -> bool {
        matches!(self.attempts[usize::from(values)], Attempt::CutShort(_))
    }

    /// How long a proof is worth looking for, in place of a search up to numbers of these sizes: about
    /// half of what that search would take.
    fn worth(&self, sizes: Option<&[f64]>) -> Duration {
        let Some(sizes) = sizes else { return PROVING_TIME };
        let positions: f64 = sizes.iter().map(|size| size + 1.0).product();
        let moves = MOVES_PER_POSITION + if self.has_loops { sizes.iter().sum() } else { 0.0 };
        Duration::try_from_secs_f64(positions * moves * SECONDS_PER_MOVE)
            .map_or(PROVING_TIME, |time| time.clamp(LEAST_PROVING_TIME, PROVING_TIME))
    }

    /// The proof, if there is one. `sizes` are those of the question, unless a search has failed at it.
    pub(crate) fn theory(
        &mut self,
        opened: &mut Opened,
        values: bool,
        sizes: Option<&[f64]>,
        budget: &Budget,
    ) -> Result<Option<&Theory>> {
        let worth = self.worth(sizes);
        let time = budget.share_of_time(PROVING_SHARE).min(worth);
        let attempt = &mut self.attempts[usize::from(values)];
        let is_due = match attempt {
            Attempt::Untried => true,
            Attempt::CutShort(before) => time > *before * 3 / 2,
            Attempt::Failed | Attempt::Proved(_) => false,
        };
        if is_due {
            // A search that ran out of memory must leave the proof some.
            if budget.free_memory() < PROVING_MEMORY {
                opened.forget(budget)?;
            }
            let began = Instant::now();
            *attempt = match laws::prove(opened, None, values, &budget.portion(u64::MAX, time))? {
                Ok(theory) => Attempt::Proved(Box::new(theory)),
                Err(_) if budget.is_interrupted() => Attempt::Untried,
                Err(_) if time < PROVING_TIME && began.elapsed() > time / 2 => {
                    Attempt::CutShort(time)
                }
                Err(_) => Attempt::Failed,
            };
            budget.clear_progress();
        }
        Ok(if let Attempt::Proved(theory) = attempt { Some(theory) } else { None })
    }
}

/// What arguments of any size start.
fn opening(recipe: &Recipe, arguments: &[Datum], budget: &Budget) -> Result<Successor> {
    let mut evaluator = Evaluator::new(&recipe.rules, budget)?;
    if !evaluator.is_valid(arguments)? {
        return Err(recipe.rules.invalid(arguments));
    }
    evaluator.start(arguments)
}

fn position_of(recipe: &Recipe, mut parts: Vec<Datum>) -> Position {
    let is_sum = parts.len() != 1 || recipe.rules.starts_with_sum();
    Position(if is_sum { Datum::Sum(parts) } else { parts.remove(0) })
}

/// The position that arguments of any size name.
pub(crate) fn start(recipe: &Recipe, arguments: &[Datum], budget: &Budget) -> Result<Position> {
    Ok(position_of(recipe, opening(recipe, arguments, budget)?.parts))
}

/// The value of a starting position of any size, if the law is of the values.
pub(crate) fn value(theory: &Theory, at: &Position, budget: &Budget) -> Result<Option<BigUint>> {
    Ok(theory.decide(parts_of(at), budget)?.1)
}

/// A move from such a position to a smaller value.
pub(crate) fn move_to_value(
    theory: &Theory,
    from: &Position,
    value: &BigUint,
    budget: &Budget,
) -> Result<Option<grundy_search::Move>> {
    let found = theory.move_to_value(parts_of(from), value, budget)?;
    Ok(found.map(|found| describe(from, found.part, found.leaves, &found.origin)))
}

/// Solves a position of any size.
pub(crate) fn solve(
    theory: &Theory,
    recipe: &Recipe,
    arguments: &[Datum],
    budget: &Budget,
) -> Result<Solution> {
    let start = opening(recipe, arguments, budget)?;
    let (method, mut moves) = (Method::ProvedLaw.name(), Vec::new());
    if let Some(outcome) = start.verdict {
        return Ok(Solution {
            outcome,
            value: None,
            moves,
            method,
            why: "`end` says that the game is over".into(),
            distance: None,
            picture: None,
            explanation: None,
        });
    }
    let (outcome, value) = theory.decide(&start.parts, budget)?;
    if outcome == Outcome::Win
        && let Some(found) = theory.winning_move(&start.parts, budget)?
    {
        let from = position_of(recipe, start.parts);
        moves.push(Move::new(describe(&from, found.part, found.leaves, &found.origin)));
    }
    let value = value
        .or((outcome == Outcome::Loss).then_some(BigUint::ZERO))
        .filter(|_| recipe.rules.features().has_values());
    Ok(Solution {
        outcome,
        value,
        moves,
        method,
        why: format!("a proved law: {}", grundy_laws::describe(theory)),
        distance: None,
        picture: None,
        explanation: None,
    })
}

/// The least and the greatest value of each number in a box, if it has only naturals and flags.
pub(crate) fn bounds_of(ranges: &[Range]) -> Option<Vec<(BigUint, BigUint)>> {
    let of_range = |range: &Range| match range {
        Range::Integers { first, last } => Some(vec![(first.to_biguint()?, last.to_biguint()?)]),
        Range::Bools => Some(vec![(0u32.into(), 1u32.into())]),
        Range::Only(Datum::Bool(truth)) => {
            Some(vec![(u8::from(*truth).into(), u8::from(*truth).into())])
        }
        Range::Record(fields) => bounds_of(fields),
        _ => None,
    };
    Some(ranges.iter().map(of_range).collect::<Option<Vec<_>>>()?.concat())
}

/// Counts a box of any size.
pub(crate) fn count(
    theory: &Theory,
    bounds: &[(BigUint, BigUint)],
    budget: &Budget,
) -> Result<Option<Tally>> {
    Ok(theory.count(bounds, budget)?.map(|[positions, losing]| Tally {
        positions,
        losing,
        ..Tally::default()
    }))
}
