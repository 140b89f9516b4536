//! Where the moves of a file with `start` lead, in terms of its arguments.
//!
//! That needs the inverse of `start`. Arguments are guessed from the shape of a position, and a guess
//! counts only if `start` gives that very position for it.

use std::ops::ControlFlow;

use grundy_core::{Budget, Datum, Kind, Outcome, Parameter, Result};
use grundy_rules::{Machine, Rules};
use grundy_search::{Sequel, packed_moves, packed_parts};

use super::runner::too_large;

/// What the first `most` moves from valid arguments lead to.
pub(super) fn after_start(
    rules: &Rules,
    machine: &mut Machine,
    at: &[Datum],
    most: usize,
    budget: &Budget,
) -> Result<Vec<Sequel>> {
    let (parts, None) = start(rules, machine, at, budget)? else { return Ok(Vec::new()) };
    let mut options = Vec::new();
    for (index, part) in parts.iter().enumerate() {
        if options.len() == most {
            break;
        }
        machine.trace_moves(part, budget, |option, _| {
            let mut after = parts.clone();
            after.splice(index..=index, packed_parts(option.parts).map(<[i64]>::to_vec));
            options.push((after, option.verdict));
            Ok(if options.len() < most {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            })
        })?;
    }
    let mut name = |parts: &[Vec<i64>]| arguments_of(rules, machine, at, parts, budget);
    let sequel = |(parts, verdict): (Vec<Vec<i64>>, Option<Outcome>)| {
        if let Some(verdict) = verdict {
            return Ok(Sequel::Over(verdict));
        }
        if let Some(whole) = name(&parts)? {
            return Ok(Sequel::Parts(vec![whole]));
        }
        // With one part that is the same question, and with many it seldom pays.
        let has_few = matches!(parts.len(), 0 | 2 | 3);
        let each = has_few.then(|| parts.chunks(1).map(&mut name).collect::<Result<Option<_>>>());
        Ok(each.transpose()?.flatten().map_or(Sequel::Unnamed, Sequel::Parts))
    };
    options.into_iter().map(sequel).collect()
}

/// The parts that arguments start, and the verdict if the game is over at once.
fn start(
    rules: &Rules,
    machine: &mut Machine,
    arguments: &[Datum],
    budget: &Budget,
) -> Result<(Vec<Vec<i64>>, Option<Outcome>)> {
    let (mut given, mut started) = (Vec::new(), Vec::new());
    Rules::pack(rules.arguments(), arguments, &mut given).ok_or_else(|| too_large(arguments))?;
    machine.start(&given, &mut started, budget)?;
    let start = packed_moves(&started).next().expect("`start` makes one move");
    Ok((packed_parts(start.parts).map(<[i64]>::to_vec).collect(), start.verdict))
}

/// The list of some arguments that start these parts, in any order. They need not be valid.
fn arguments_of(
    rules: &Rules,
    machine: &mut Machine,
    origin: &[Datum],
    parts: &[Vec<i64>],
    budget: &Budget,
) -> Result<Option<Datum>> {
    let unpacked: Vec<Datum> = parts.iter().map(|part| rules.unpack(part)).collect();
    let fields: Vec<&[Datum]> = unpacked.iter().filter_map(Datum::as_list).collect();
    let mut wanted = parts.to_vec();
    wanted.sort_unstable();
    for guess in guesses(rules.arguments(), rules.position(), origin, &fields) {
        match start(rules, machine, &guess, budget) {
            Ok((mut started, None)) => {
                started.sort_unstable();
                if started == wanted {
                    return Ok(Some(Datum::List(guess)));
                }
            }
            // `start` may fail at arguments that are not valid.
            _ => budget.check()?,
        }
    }
    Ok(None)
}

/// Arguments of the right kinds that may start these parts. What the parts do not show stays as it
/// was at `origin`.
fn guesses(
    arguments: &[Parameter],
    position: &[Parameter],
    origin: &[Datum],
    parts: &[&[Datum]],
) -> Vec<Vec<Datum>> {
    let mut guesses = Vec::new();
    // The arguments are fields of the one part, with the same names or in the same places.
    if let [part] = parts {
        for by_name in [true, false] {
            let field = |(place, argument): (usize, &Parameter)| {
                let named = position.iter().position(|field| field.name == argument.name);
                let source = if by_name { named } else { Some(place) };
                let fits =
                    |&at: &usize| position.get(at).is_some_and(|to| to.kind == argument.kind);
                source.filter(fits).map_or(&origin[place], |at| &part[at]).clone()
            };
            guesses.push(arguments.iter().enumerate().map(field).collect());
        }
    }
    // The arguments are all the numbers in the parts.
    let mut numbers = Vec::new();
    parts.iter().flat_map(|part| *part).for_each(|field| gather_naturals(field, &mut numbers));
    if numbers.len() == arguments.len() && arguments.iter().all(|each| each.kind == Kind::Natural) {
        guesses.push(numbers);
    }
    // Each item of a collection is some neighbouring fields of one part.
    for (place, argument) in arguments.iter().enumerate() {
        let Some(item) = argument.kind.item() else { continue };
        let record = if let Kind::Record(fields) = item { Some(&fields[..]) } else { None };
        let kinds = record.unwrap_or(std::slice::from_ref(item));
        for (first, fields) in position.windows(kinds.len().max(1)).enumerate() {
            if !fields.iter().map(|field| &field.kind).eq(kinds) {
                continue;
            }
            let item = |part: &&[Datum]| match record {
                Some(kinds) => Datum::List(part[first..first + kinds.len()].into()),
                None => part[first].clone(),
            };
            let mut items: Vec<Datum> = parts.iter().map(item).collect();
            if !matches!(argument.kind, Kind::Row(_)) {
                items.sort_unstable();
            }
            if matches!(argument.kind, Kind::Set(_)) {
                items.dedup();
            }
            let mut guess = origin.to_vec();
            guess[place] = Datum::List(items);
            guesses.push(guess);
        }
    }
    guesses.dedup();
    guesses
}

fn gather_naturals(datum: &Datum, found: &mut Vec<Datum>) {
    match datum.as_list() {
        Some(items) => items.iter().for_each(|item| gather_naturals(item, found)),
        None => found.extend(datum.as_u64().map(Datum::from)),
    }
}
