//! The verb `solve`: which method answers, and the moves that go with the answer.

use std::ops::ControlFlow;

use grundy_core::{Budget, Datum, Error, ErrorKind, Kind, Outcome, Reservation, Result};
use grundy_rules::with_stack;
use grundy_search::{GameSolver, Position, Want};

use crate::explain::explain;
use crate::opened::Opened;
use crate::proved::{self, Proofs, SEARCH_STEPS, SEARCH_TIME};
use crate::trust::Trust;
use crate::{Move, Solution, SolveOptions, input};

/// A number of more bits than this may by itself be why a search is long.
const LARGE_BITS: u64 = 16;

pub(crate) fn solve(
    opened: &mut Opened,
    (proofs, trust): (&mut Proofs, &mut Trust),
    text: &str,
    options: SolveOptions,
    budget: &Budget,
) -> Result<Solution> {
    budget.clear_progress();
    budget.check()?;
    let input::Read { items: arguments, mut held } =
        input::position(text, &mut *opened.game, budget)?;
    let signature = opened.game.signature();
    let is_listed_pool = signature
        .parameters
        .iter()
        .zip(&arguments)
        .any(|(each, value)| each.kind == Kind::Pool && value.as_int().is_none());
    let is_sum = signature.repeats && arguments.len() > 1;
    let suits_a_law = !is_listed_pool
        && !signature.has_notation
        && !signature.uses_optional(arguments.len())
        && !options.all
        && !options.explain
        && (!is_sum || opened.game.has_values());
    let values = options.value && opened.game.has_values();
    if suits_a_law && (options.trust_law || opened.recipe.is_some() && !proofs.is_ruled_out(values))
    {
        // With a proof at hand, only a search that is over at once is better.
        let steps = if proofs.is_known(values) { SEARCH_STEPS >> 10 } else { SEARCH_STEPS };
        let time = budget.time_left().map_or(SEARCH_TIME, |left| SEARCH_TIME.min(left / 4));
        let searched = exactly(
            &mut *opened.game,
            arguments.clone(),
            options,
            &mut held,
            &budget.portion(steps, time),
        );
        let sizes: Option<Vec<f64>> = match searched {
            Err(error) if error.is_out_of_reach() => (error.kind() == ErrorKind::Time)
                .then(|| arguments.iter().flat_map(proved::sizes_in).collect()),
            answer => return answer,
        };
        budget.check()?;
        if proofs.might_exist(opened, values, budget)
            && let Some(theory) = proofs.theory(opened, values, sizes.as_deref(), budget)?
            && let Some(recipe) = &opened.recipe
        {
            return with_stack(|| proved::solve(theory, recipe, &arguments, budget));
        }
        if options.trust_law
            && let Some(law) = trust.law(opened, options.value || is_sum, budget)?
        {
            return law.solve(opened, &arguments, budget);
        }
        budget.clear_progress();
    }
    let is_large = arguments.iter().any(is_large);
    exactly(&mut *opened.game, arguments, options, &mut held, budget).map_err(|error| {
        // From small arguments, a line of the file that uses up the budget is more likely a mistake.
        let is_about_a_line = error.to_string().contains('\n') && error.is_over_budget();
        let is_about_size = error.is_out_of_reach()
            && error.kind() != ErrorKind::Recursion
            && (is_large || !is_about_a_line);
        if suits_a_law && is_about_size {
            point_to_laws(error, options, proofs.is_cut_short(values))
        } else {
            error
        }
    })
}

fn is_large(argument: &Datum) -> bool {
    match argument {
        Datum::Int(number) => number.bits() > LARGE_BITS,
        other => other.as_list().unwrap_or_default().iter().any(is_large),
    }
}

/// Adds to an error about size that a law might answer.
fn point_to_laws(error: Error, options: SolveOptions, is_proof_cut_short: bool) -> Error {
    let more = match options.trust_law {
        false if is_proof_cut_short && !error.is_over_budget() => {
            "or allow more --time to prove a law, or let --trust-law answer from a conjecture"
        }
        true => "no law was found to trust",
        false => "or let --trust-law look for a law, and answer from it",
    };
    let help = error.help().map_or(more.into(), |help| format!("{help}; {more}"));
    error.with_help(help)
}

pub(crate) fn exactly(
    game: &mut dyn GameSolver,
    arguments: Vec<Datum>,
    options: SolveOptions,
    held: &mut Reservation,
    budget: &Budget,
) -> Result<Solution> {
    let position = game.start(&arguments, budget)?;
    drop(arguments);
    let want = if options.value { Want::Value } else { Want::CheapValue };
    let verdict = game.decide(&position, want, budget)?;
    let found = match verdict.outcome {
        Outcome::Win if options.all => all_winning_moves(game, &position, held, budget)?,
        Outcome::Win => game.winning_move(&position, budget)?.into_iter().collect(),
        _ => Vec::new(),
    };
    let picture = game.picture(&position, found.first().map(|first| &first.to), budget);
    held.grow(found.len() * size_of::<Move>(), budget)?;
    let moves =
        found.into_iter().map(|found| Move::shown(found, game, budget)).collect::<Result<_>>()?;
    let explanation = options.explain.then(|| explain(game, &position, verdict.outcome, budget));
    Ok(Solution {
        outcome: verdict.outcome,
        value: verdict.value,
        moves,
        method: verdict.method.name(),
        why: verdict.why.into_owned(),
        distance: game.distance(&position, budget)?,
        picture,
        explanation: explanation.transpose()?,
    })
}

fn all_winning_moves(
    game: &mut dyn GameSolver,
    position: &Position,
    held: &mut Reservation,
    budget: &Budget,
) -> Result<Vec<grundy_search::Move>> {
    let mut moves = Vec::new();
    game.winning_moves(position, budget, &mut |found| {
        held.grow(found.text.capacity() + 16 + found.to.0.heap_bytes(), budget)?;
        held.make_room(&mut moves, 1, budget)?;
        moves.push(found);
        budget.report("winning moves", moves.len() as u64, None)?;
        Ok(ControlFlow::Continue(()))
    })?;
    Ok(moves)
}
