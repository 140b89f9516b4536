//! The wider reading against the evaluator. `GRUNDY_SEEDS=FIRST..END` chooses other programs.

use grundy_core::logic::{Point, Prop, With};
use grundy_core::{Datum, Kind};
use grundy_rules::{Evaluator, FIRST_COUNTER, Rules, WideLogic, with_stack};
use itertools::Itertools;
use num_bigint::BigInt;

use crate::generator::{Generator, seeds};
use crate::reading::{budget, compile};

const USUAL_SEEDS: std::ops::Range<u64> = 0..150;
const POSITIONS: usize = 8;
/// A counter is tried up to this, for a failure.
const ROUNDS: u32 = 12;

fn small(generator: &mut Generator, kind: &Kind) -> Datum {
    match (kind, kind.item()) {
        (Kind::Bool, _) => Datum::Bool(generator.below(2) == 1),
        (Kind::Record(kinds), _) => kinds.iter().map(|kind| small(generator, kind)).collect(),
        (Kind::Signed, _) => BigInt::from(generator.below(9) as i64 - 4).into(),
        (Kind::Str, _) => Datum::Str(
            (0..generator.below(5)).map(|_| ['a', 'b', 'c'][generator.below(3)]).collect(),
        ),
        (Kind::Set(item), _) => {
            (0..generator.below(5)).map(|_| small(generator, item)).sorted().dedup().collect()
        }
        (_, Some(item)) => (0..generator.below(5)).map(|_| small(generator, item)).collect(),
        _ => BigInt::from(generator.below(7)).into(),
    }
}

fn may_hold(prop: &Prop, point: &Point) -> bool {
    let counters = prop.free_vars().into_iter().filter(|&var| var >= FIRST_COUNTER);
    let mut all = counters
        .map(|var| (0..ROUNDS).map(move |round| (var, round.into())))
        .multi_cartesian_product();
    all.any(|chosen| prop.at(&With(point, &chosen)) != Some(false))
}

/// Whether they could be compared. Where logic does not know the order of a row, both are sorted.
fn compare(rules: &Rules, logic: &WideLogic, position: &[Datum]) -> Result<bool, String> {
    let (point, budget) = (logic.position.point(position), budget());
    if logic.failures.iter().any(|failure| may_hold(&failure.when, &point)) {
        return Ok(false);
    }
    let is_shuffled =
        logic.moves.iter().any(|clause| clause.rows.iter().flatten().any(|row| row.is_shuffled));
    let key = |mut part: Point| {
        part.columns.iter_mut().filter(|_| is_shuffled).for_each(|column| column.sort());
        (part.numbers, part.columns)
    };
    let (mut own, mut room) = (Vec::new(), 1 << 14);
    for clause in &logic.moves {
        let Some(moves) = clause.moves_from(&point, &mut room) else { return Ok(false) };
        for chosen in moves {
            let values = &With(&point, &chosen);
            let parts = clause.leaves(values).ok_or("a move has no result")?;
            own.push((
                clause.verdict.at(values) != Some(0.into()),
                parts.into_iter().map(key).collect_vec(),
            ));
        }
    }
    let moves = match Evaluator::new(rules, &budget).unwrap().moves(position) {
        Err(error) if error.is_out_of_reach() => return Ok(false),
        moves => moves.map_err(|error| format!("logic misses a failure: {error}"))?,
    };
    let parts = |parts: &[Datum]| {
        parts.iter().map(|part| key(logic.position.point(part.as_list().unwrap()))).collect_vec()
    };
    let due = moves
        .iter()
        .map(|each| (each.verdict.is_some(), parts(&each.parts)))
        .sorted()
        .dedup()
        .collect_vec();
    let own = own.into_iter().sorted().dedup().collect_vec();
    if own == due { Ok(true) } else { Err(format!("logic has {own:?}, and not {due:?}")) }
}

/// With `longest`, it is the reading for rows of up to so many items.
fn agrees_on(grammar: &'static str, longest: Option<usize>) {
    let (mut agreed, mut faults) = (0, Vec::new());
    for seed in seeds(USUAL_SEEDS) {
        let mut generator = Generator::of_grammar(grammar, seed);
        let text = generator.program();
        let Ok(rules) = compile(&text) else { continue };
        let read = || {
            longest.map_or_else(
                || rules.wide_logic(&budget()),
                |own| rules.logic_up_to(own, &budget()),
            )
        };
        let Ok(logic) = with_stack(read) else { continue };
        for _ in 0..POSITIONS {
            let drawn =
                rules.position().iter().map(|each| small(&mut generator, &each.kind)).collect_vec();
            let position = logic.position.values(&logic.position.point(&drawn));
            match with_stack(|| compare(&rules, &logic, &position)) {
                Ok(is_compared) => agreed += usize::from(is_compared),
                Err(how) => {
                    faults.push(format!("seed {seed} at {position:?}: {how}\n{text}"));
                    break;
                }
            }
        }
    }
    let positions = seeds(USUAL_SEEDS).count() * POSITIONS;
    println!("they agreed at {agreed} of {positions} positions");
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
    assert!(agreed * 4 > positions, "too few agreed for the test to mean much");
}

#[test]
fn it_gives_the_moves_of_random_games_on_rows() {
    agrees_on(include_str!("wide_grammar.txt"), None);
}

#[test]
fn it_gives_the_moves_of_random_games_on_numbers() {
    agrees_on(include_str!("logic_grammar.txt"), None);
}

#[test]
fn it_gives_the_moves_of_random_games_on_sets_words_and_signed_numbers() {
    agrees_on(include_str!("kinds_grammar.txt"), None);
}

#[test]
fn it_gives_the_moves_from_short_rows() {
    agrees_on(include_str!("wide_grammar.txt"), Some(4));
    agrees_on(include_str!("kinds_grammar.txt"), Some(4));
}
