//! The solver against the general search and plain loops.

use grundy_core::{
    Budget, Convention, Datum, ErrorKind, Nimber, Outcome, Quantity, Range, Source, ValueSet,
    number,
};
use grundy_search::{
    GameSolver, Method, Position, Search, TableQuery, Tables, Target, Want, count_rows, scan_moves,
};
use num_bigint::BigUint;
use proptest::collection::vec;
use proptest::prelude::*;

use super::{MoveSet, Subtraction};
use crate::heap_list::HeapList;
use crate::testing::{Plain, budget, collected, seeded};

/// The values of the heaps under `heaps`, by the definition.
pub(super) fn plain_values(moves: &[u64], heaps: usize) -> Vec<u32> {
    let mut values = Vec::with_capacity(heaps);
    for heap in 0..heaps {
        let mut seen = ValueSet::default();
        let options = moves.iter().filter_map(|&take| heap.checked_sub(take as usize));
        options.for_each(|left| seen.insert(Nimber(values[left])));
        values.push(seen.mex().0);
    }
    values
}

fn read(text: &str) -> grundy_core::Result<MoveSet> {
    MoveSet::read(Some(&Source::typed(text, text)), &budget())
}

fn open(text: &str, convention: Convention) -> Subtraction {
    Subtraction::new(read(text).unwrap(), convention)
}

fn moves_of(text: &str, most: u64) -> Vec<u64> {
    read(text).unwrap().legal(most.into()).map(|take| take.try_into().unwrap()).collect()
}

fn heap(text: &str) -> HeapList {
    HeapList(vec![number::natural(text).unwrap()])
}

fn written(moves: impl IntoIterator<Item = u64>) -> String {
    moves.into_iter().map(|take| format!("{take},")).collect()
}

/// Sets of every kind: small, scaled, with a formula, with a far move, and infinite.
fn a_set() -> impl Strategy<Value = String> {
    let families = ["Squares", "cubes", "primes", "fibonacci", "factorials"];
    prop_oneof![
        4 => vec(1..14u64, 1..6).prop_map(written),
        2 => (vec(1..7u64, 1..4), 2..4u64).prop_map(|(set, g)| written(set.iter().map(|s| s * g))),
        1 => (1..6u64, 0..9u64).prop_map(|(first, more)| format!("{first}..{}", first + more)),
        1 => (2..12u64, 1..3u64).prop_map(|(other, g)| written([g, g * other])),
        1 => vec(1..9u64, 1..4).prop_map(|set| written(set) + "10^18"),
        1 => (2..8u64).prop_map(|base| format!("powers-of-{base}")),
        1 => prop::sample::select(families.to_vec()).prop_map(String::from),
    ]
}

fn a_convention() -> impl Strategy<Value = Convention> {
    prop_oneof![Just(Convention::Normal), Just(Convention::Misere)]
}

fn assert_wins_as_a_scan_does(solver: &mut Subtraction, at: &HeapList) {
    let found = collected(|visit| solver.moves_to(at, Target::Loss, &budget(), visit));
    assert_eq!(found, collected(|visit| scan_moves(solver, at, Target::Loss, &budget(), visit)));
}

/// The least preperiod and period that the second half of `entries` shows.
fn plain_period(entries: &[u32]) -> (u128, u128) {
    let tail = &entries[entries.len() / 2..];
    let length = (1..tail.len() / 2).find(|&p| tail[p..] == tail[..tail.len() - p]).unwrap();
    let broken = entries.iter().zip(&entries[length..]).rposition(|(a, b)| a != b);
    (broken.map_or(0, |heap| heap as u128 + 1), length as u128)
}

proptest! {
    #![proptest_config(seeded(1, 200))]

    #[test]
    fn sums_and_their_moves_match_the_search(
        set in a_set(),
        convention in a_convention(),
        positions in vec(vec(0..26u64, 1..4), 1..6),
    ) {
        let (mut solver, budget) = (open(&set, convention), budget());
        let moves = moves_of(&set, 26);
        let rules = |heap: &u64| moves.iter().filter_map(|&take| heap.checked_sub(take)).collect();
        let (mut search, values) = (Search::new(Plain(&rules), convention), plain_values(&moves, 26));
        for heaps in positions {
            let position = HeapList(heaps.iter().map(|&heap| heap.into()).collect());
            let value = search.value(&heaps, &budget).unwrap().map(|value| value.0);
            for want in [Want::Outcome, Want::CheapValue, Want::Value] {
                let verdict = solver.decide(&position, want, &budget).unwrap();
                prop_assert_eq!(verdict.outcome, search.outcome(&heaps, &budget).unwrap());
                prop_assert!(want == Want::Outcome || verdict.value == value.map(BigUint::from));
            }
            let plain = heaps.iter().fold(0, |xor, &heap| xor ^ values[heap as usize]);
            prop_assert!(value.is_none_or(|value| value == plain));
            assert_wins_as_a_scan_does(&mut solver, &position);
        }
    }

    #[test]
    fn tables_and_counts_match_the_plain_values(
        set in a_set(),
        convention in a_convention(),
        first in prop_oneof![0..30u64, 4000..9000u64],
        more in prop_oneof![0..30u64, 0..5000u64],
        quantity in any::<bool>().prop_map(Quantity::value_if),
        losing_only: bool,
    ) {
        let (mut solver, last) = (open(&set, convention), first + more);
        let plain = plain_values(&moves_of(&set, last), last as usize + 1);
        let expected = (first..=last).map(|heap| {
            let value = plain[heap as usize];
            let shown = (quantity.is_value() && !convention.is_misere()).then(|| BigUint::from(value));
            (heap, Outcome::loss_if(value == u32::from(convention.is_misere())), shown)
        });
        let (range, mut rows) = ([Range::integers(first, last)], Vec::new());
        solver.table(&range, TableQuery { quantity, losing_only }, &budget(), &mut |row| {
            rows.push((row.arguments[0].as_u64().unwrap(), row.outcome, row.value.cloned()));
            Ok(())
        }).unwrap();
        let expected = expected.filter(|row| !losing_only || row.1 == Outcome::Loss);
        prop_assert!(expected.eq(rows));
        let tally = open(&set, convention).count(&range, quantity, &budget());
        prop_assert_eq!(tally, count_rows(&mut solver, &range, quantity, &budget()));
    }

    #[test]
    fn periods_are_the_least_and_answer_for_huge_heaps(
        moves in prop_oneof![vec(1..24u64, 1..6), vec(1..140u64, 1..4)],
        offset in 0..500u64,
    ) {
        let (set, budget) = (written(moves.clone()), budget());
        let mut solver = open(&set, Convention::Normal);
        let values = plain_values(&moves, 100_000);
        let outcomes: Vec<u32> = values.iter().map(|&value| value.min(1)).collect();
        let period = solver.period(Quantity::Outcome, u64::MAX, &budget).unwrap();
        prop_assert_eq!(period, Some(plain_period(&outcomes)));
        let (start, length) = plain_period(&values);
        let period = solver.period(Quantity::Value, u64::MAX, &budget).unwrap();
        prop_assert_eq!(period, Some((start, length)));

        let (near, periods) = (start as u64 + 140 + offset, BigUint::from(10u32).pow(40));
        let far = &periods * length + near;
        let position = HeapList(vec![far.clone()]);
        let verdict = solver.decide(&position, Want::Value, &budget).unwrap();
        prop_assert_eq!(verdict.value, Some(values[near as usize].into()));
        assert_wins_as_a_scan_does(&mut solver, &position);

        let sum = |values: &[u32]| values.iter().map(|&value| u64::from(value)).sum::<u64>();
        let expected = periods * sum(&values[start as usize..][..length as usize])
            + sum(&values[offset as usize..=near as usize]);
        let range = [Range::integers(offset, far)];
        let tally = open(&set, Convention::Normal).count(&range, Quantity::Value, &budget).unwrap();
        prop_assert_eq!(tally.value_sum, Some(expected));
    }
}

proptest! {
    #![proptest_config(seeded(1, 12))]

    /// The small memory budget makes the sweep forget, and start again.
    #[test]
    fn answers_do_not_depend_on_earlier_questions(
        moves in vec(prop_oneof![1..300u64, 1..20_000u64], 2..7),
        questions in vec((0..21u32, 0..1u64 << 20, 0..3usize), 8),
    ) {
        let (set, tight) = (written(moves.clone()), Budget::new(1 << 20));
        let (values, mut solver) = (plain_values(&moves, 1 << 20), open(&set, Convention::Normal));
        for (shift, heap, want) in questions {
            let heap = heap >> (shift / 2);
            let want = [Want::Outcome, Want::CheapValue, Want::Value][want];
            let position = HeapList(vec![heap.into()]);
            let verdict = solver.decide(&position, want, &tight).unwrap();
            let mut fresh = open(&set, Convention::Normal);
            prop_assert_eq!(&verdict, &fresh.decide(&position, want, &budget()).unwrap());
            prop_assert_eq!(verdict.outcome, Outcome::loss_if(values[heap as usize] == 0));
            let wins = |&&take: &&u64| take <= heap && values[(heap - take) as usize] == 0;
            let left = moves.iter().filter(wins).min().map(|take| [heap - take]);
            let found = solver.move_to(&position, Target::Loss, &tight).unwrap();
            prop_assert_eq!(found.map(|found| found.to.datum()), left.map(Datum::from_iter));
        }
    }
}

#[test]
fn families_begin_as_they_should() {
    assert_eq!(moves_of("squares", 25), [1, 4, 9, 16, 25]);
    assert_eq!(moves_of("cubes", 99), [1, 8, 27, 64]);
    assert_eq!(moves_of("fibonacci", 13), [1, 2, 3, 5, 8, 13]);
    assert_eq!(moves_of("factorials", 120), [1, 2, 6, 24, 120]);
    assert_eq!(moves_of("POWERS-OF-3", 27), [1, 3, 9, 27]);
    assert_eq!(moves_of("9, 1..3 2..4 9", 99), [1, 2, 3, 4, 9]);
    let is_prime = |n: &u64| (2..=n.isqrt()).all(|divisor| !n.is_multiple_of(divisor));
    assert!((2..=140_000).filter(is_prime).eq(moves_of("primes", 140_000)));
}

#[test]
fn published_periods() {
    let cases = [
        ("1,4,10", Quantity::Value, (16, 11)),   // OEIS A389690
        ("1,4,10", Quantity::Outcome, (11, 11)), // OEIS A389689
        ("4,10,15,20,26,30", Quantity::Outcome, (0, 5296)), // Flammenkamp
        ("26,104,313,417", Quantity::Outcome, (0, 1_019_643)), // Althöfer and Bültermann
    ];
    for (set, quantity, period) in cases {
        let found = open(set, Convention::Normal).period(quantity, u64::MAX, &budget());
        assert_eq!(found, Ok(Some(period)), "{set}");
    }
}

#[test]
fn a_period_is_the_reason_given() {
    let mut solver = open("1,4", Convention::Normal);
    let verdict = solver.decide(&heap("9"), Want::CheapValue, &budget()).unwrap();
    assert_eq!((verdict.value, verdict.method), (Some(2u32.into()), Method::Period));
    assert_eq!(verdict.why, "the values have period 5 from heap 0 (proved)");
    let found = solver.move_to(&heap("9"), Target::Loss, &budget()).unwrap().unwrap();
    assert_eq!(found.text, "take 4, leaving 5");
}

#[test]
fn huge_moves_cost_nothing_where_a_formula_or_a_period_answers() {
    let small = Budget::new(1 << 20);
    let cases = [
        ("1..10^18", "10^18", "take 1000000000000000000, leaving 0"),
        ("2,3,10^18", "10^17+2", "take 2, leaving 100000000000000000"),
        ("2e17,5e17,7e17", "2e17", "take 200000000000000000, leaving 0"),
        ("10^18-7,10^18-4", "10^18-7", "take 999999999999999993, leaving 0"),
    ];
    for (set, position, text) in cases {
        let found = open(set, Convention::Normal).move_to(&heap(position), Target::Loss, &small);
        assert_eq!(found.unwrap().unwrap().text, text);
    }
}

#[test]
fn work_past_the_budget_is_refused_and_the_solver_goes_on() {
    let stopped = budget();
    stopped.cancel();
    let cases = [
        ("squares", "10^15", budget(), ErrorKind::Memory),
        ("fibonacci", "10^18", budget(), ErrorKind::Memory),
        ("squares", "10^30", budget(), ErrorKind::Input),
        ("1,4,10^18", "10^30", budget(), ErrorKind::Memory),
        ("squares", "10^7", stopped, ErrorKind::Interrupted),
    ];
    for (set, position, limited, kind) in cases {
        let mut solver = open(set, Convention::Normal);
        let error = solver.decide(&heap(position), Want::Outcome, &limited).unwrap_err();
        assert_eq!(error.kind(), kind, "{set} {position}");
        assert!(solver.decide(&heap("50"), Want::Value, &budget()).is_ok());
    }
}

#[test]
fn flaws_in_a_set_are_named() {
    let cases = [
        ("0,1", "the move 0 takes nothing", "from 1 up"),
        ("1,-2", "the move -2 is negative", "from 1 up"),
        ("2.5", "2.5 is not a whole number", "whole numbers"),
        ("1-5", "`1-5` is not a move", "1..5"),
        ("5..1", "the range 5..1 is empty", "1..5"),
        ("1..10^19", "the move 10^19 is too large", "10^18"),
        (" , ", "the set of moves is empty", "subtraction:1,4"),
        ("powers-of-1", "the powers of 1 do not grow", "from 2"),
        ("sqares", "`sqares` is neither", "did you mean squares?"),
        ("1,x", "`x` is neither", "subtraction:1,4"),
        ("1,primes", "cannot be mixed", "one family"),
    ];
    for (set, cause, help) in cases {
        let error = read(set).unwrap_err();
        assert!(error.to_string().starts_with(set) && error.to_string().contains(cause), "{error}");
        assert!(error.help().unwrap().contains(help), "{error:?}");
    }
    assert!(MoveSet::read(None, &budget()).is_err());
}

#[test]
fn a_long_set_is_read_within_the_budget() {
    let source = Source::file("odd", (0..10_000).map(|i| format!("{}\n", 2 * i + 1)).collect());
    let budget = budget();
    let _set = MoveSet::read(Some(&source), &budget).unwrap();
    assert!(budget.free_memory() <= (1 << 30) - 160_000);
    budget.cancel();
    let error = MoveSet::read(Some(&source), &budget).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Interrupted);
    assert_eq!(budget.progress().map(|progress| progress.unit), Some("moves read"));
    let error = MoveSet::read(Some(&source), &Budget::new(100_000)).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Memory);
}
