//! From one part of a sum whose value a formula gets wrong, to valid arguments at which it is wrong.

use grundy_core::{Budget, Datum, Kind, Outcome, Quantity, Result};
use grundy_proofs::{Comparison, Proved, Theory};
use grundy_rules::{Field, Formula, Spread};
use grundy_search::{GameSolver, Verdict, Want};
use num_bigint::{BigInt, BigUint};

use crate::open_game::OpenGame;
use crate::portfolio::ProvedGame;

/// The small numbers that are tried as further items, and as the arguments that no part shows.
const MAX_FILLER: u32 = 8;
/// The most copies of such an item, for a `valid` that wants a length.
const MAX_COPIES: usize = 24;

/// Arguments at which an `xor` over the parts is wrong, and whether no smaller ones are.
pub(crate) fn counterexample_from_part(
    (proved, theory): (&Proved, &Theory),
    opened: &mut OpenGame,
    formula: &mut Formula,
    budget: &Budget,
) -> Result<Option<(Vec<Datum>, bool)>> {
    let comparison = theory.compare_each_part(formula, budget)?;
    let (Some(spread), Comparison::DiffersAt(part)) = (theory.spread(), comparison) else {
        return Ok(None);
    };
    let parameters = opened.game.signature().parameters.clone();
    let kinds: Vec<&Kind> = parameters.iter().map(|each| &each.kind).collect();
    let Some(mut game) = ProvedGame::new(opened, proved) else { return Ok(None) };
    let is_of_values = formula.quantity().is_value();
    // Where only 0 matters, the error shows once other parts make up the true value.
    let mut groups = vec![vec![item_of(spread, &part)]];
    if !is_of_values && let Some(value) = theory.decide(&[Datum::List(part.clone())], budget)?.1 {
        let bits =
            (0..value.bits()).filter(|&bit| value.bit(bit)).map(|bit| BigUint::from(1u8) << bit);
        let lowered = |bit: u32| vec![&value ^ BigUint::from(bit), bit.into()];
        let splits = [vec![value.clone()], bits.collect()].into_iter().chain((1..4).map(lowered));
        for split in splits {
            let partner = |value| item_with_value(theory, spread, &part, value, budget);
            let partners: Option<Vec<Datum>> = split.iter().map(partner).collect::<Result<_>>()?;
            groups.extend(partners.map(|partners| [groups[0].clone(), partners].concat()));
        }
    }
    let small = |number: u32| item_of(spread, &vec![number.into(); part.len()]);
    let copies = |count| (0..=MAX_FILLER).map(move |number| vec![small(number); count]);
    let rising = |count: usize| (1..=count as u32).map(small).collect();
    let fillers = (1..=MAX_COPIES).flat_map(|count| copies(count).chain([rising(count)]));
    let is_free = |place: usize| {
        place != spread.collection && !spread.fields.contains(&Field::Argument(place))
    };
    let has_free = (0..kinds.len()).any(is_free);
    let mut is_smallest = !has_free;
    for filler in std::iter::once(Vec::new()).chain(fillers) {
        for items in groups.iter().map(|group| [&filler[..], group].concat()) {
            // A free argument is often the length, or a bound on the items.
            let largest = part.iter().max().cloned();
            let free = (0..=MAX_FILLER)
                .map(Datum::from)
                .chain([(items.len() as u64).into()])
                .chain(largest);
            for free in free.take(if has_free { usize::MAX } else { 1 }) {
                budget.check()?;
                let Some(at) = arguments(spread, &kinds, &part, &items, &free) else { continue };
                if is_wrong(&mut game, formula, &at, budget)? {
                    return Ok(Some((at, is_smallest)));
                }
            }
            // Every counterexample has a wrong part, and the first try had only the smallest one.
            is_smallest = false;
        }
    }
    Ok(None)
}

/// The item of the collection that makes a part.
fn item_of(spread: &Spread, part: &[Datum]) -> Datum {
    let field = |field| spread.fields.iter().position(|each| *each == Field::Item(field));
    let fields: Vec<Datum> =
        (0..spread.width).filter_map(field).map(|at| part[at].clone()).collect();
    if let [only] = &fields[..] { only.clone() } else { Datum::List(fields) }
}

/// An item whose part has this value, under the same other arguments as `part`.
fn item_with_value(
    theory: &Theory,
    spread: &Spread,
    part: &[Datum],
    value: &BigUint,
    budget: &Budget,
) -> Result<Option<Datum>> {
    let fixed = spread.fields.iter().zip(part).map(|(field, number)| {
        number.as_int().map(BigInt::magnitude).filter(|_| matches!(field, Field::Argument(_)))
    });
    let given: Vec<_> = fixed.chain([Some(value)]).collect();
    let found = theory.proof().law.completed(&given, budget)?;
    Ok(found
        .map(|numbers| item_of(spread, &numbers.into_iter().map(Datum::from).collect::<Vec<_>>())))
}

/// The arguments with these items, those that `part` shows, and `free` for any other number.
fn arguments(
    spread: &Spread,
    kinds: &[&Kind],
    part: &[Datum],
    items: &[Datum],
    free: &Datum,
) -> Option<Vec<Datum>> {
    let argument = |(place, kind): (usize, &&Kind)| {
        if place == spread.collection {
            let mut items = items.to_vec();
            if !matches!(kind, Kind::Row(_)) {
                items.sort_unstable();
            }
            let repeats =
                matches!(kind, Kind::Set(_)) && items.windows(2).any(|pair| pair[0] == pair[1]);
            return (!repeats).then_some(Datum::List(items));
        }
        match (spread.fields.iter().position(|field| *field == Field::Argument(place)), kind) {
            (Some(at), _) => Some(part[at].clone()),
            (None, Kind::Natural | Kind::Signed) => Some(free.clone()),
            (None, Kind::Bool) => Some(Datum::Bool(free.as_u64() != Some(0))),
            (None, Kind::Str) => Some(Datum::Str(String::new())),
            (None, kind) => kind.item().map(|_| Datum::List(Vec::new())),
        }
    };
    kinds.iter().enumerate().map(argument).collect()
}

/// Whether the arguments are valid, and the formula differs from the law there.
fn is_wrong(
    game: &mut ProvedGame<'_>,
    formula: &mut Formula,
    at: &[Datum],
    budget: &Budget,
) -> Result<bool> {
    let start = game.start(at, budget);
    let Ok(Verdict { outcome, value, .. }) =
        start.and_then(|start| game.decide(&start, Want::Value, budget))
    else {
        return budget.check().map(|()| false);
    };
    let due = match formula.quantity() {
        Quantity::Value | Quantity::Number => value.map(BigInt::from),
        Quantity::Outcome => Some((outcome == Outcome::Loss).into()),
    };
    let claimed = formula.at(at, budget)?;
    Ok(due.is_some_and(|due| due != claimed))
}
