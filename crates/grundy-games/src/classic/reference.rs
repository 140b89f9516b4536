//! Holds a classic game against `Search` on its plain rules.

use std::ops::ControlFlow;

use grundy_core::{Convention, Datum, Outcome, Quantity, Range, Source, for_each_in_box};
use grundy_search::{
    AnyMove, AnyPosition, AnySolver, Position, Search, TableQuery, Target, Want, count_rows,
};
use num_bigint::BigUint;

use crate::Entry;
use crate::testing::{Plain, budget};

pub(super) const CONVENTIONS: [Convention; 2] = [Convention::Normal, Convention::Misere];

/// What search finds for a position: its outcome and its value.
type Truth = (Outcome, Option<BigUint>);

pub(super) fn open(entry: &Entry, variant: &str, convention: Convention) -> Box<dyn AnySolver> {
    (entry.open)(Some(&Source::typed(variant, variant)), convention, &budget()).unwrap()
}

pub(super) fn position(numbers: impl IntoIterator<Item = BigUint>) -> AnyPosition {
    AnyPosition::new(Vec::from_iter(numbers))
}

fn small(position: &AnyPosition) -> Vec<u64> {
    position.datum().naturals().map(|number| number.try_into().unwrap()).collect()
}

fn targets(moves: &[AnyMove]) -> Vec<Vec<u64>> {
    let mut targets: Vec<_> = moves.iter().map(|each| small(&each.to)).collect();
    targets.sort();
    targets
}

/// The first `most` moves to a value, or the winning moves.
pub(super) fn moves_to(
    solver: &mut dyn AnySolver,
    at: &AnyPosition,
    value: Option<&BigUint>,
    most: usize,
) -> Vec<AnyMove> {
    let mut moves = Vec::new();
    let visit = &mut |found| {
        moves.push(found);
        Ok(if moves.len() < most { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
    };
    solver.moves_to(at, value.map_or(Target::Loss, Target::Value), &budget(), visit).unwrap();
    moves
}

/// Compares outcomes, values, moves, winning moves and the moves to each value, all over a box.
pub(super) fn agrees_with_search(
    entry: &Entry,
    variant: &str,
    ranges: &[Range],
    rules: impl Fn(&[u64]) -> Vec<Vec<u64>>,
) {
    let (budget, rules) = (budget(), |at: &Vec<u64>| rules(at));
    for convention in CONVENTIONS {
        let mut solver = open(entry, variant, convention);
        let mut search = Search::new(Plain(&rules), convention);
        let mut truth = |at: &AnyPosition| {
            let parts = [small(at)];
            let value = search.value(&parts, &budget).unwrap();
            (search.outcome(&parts, &budget).unwrap(), value.map(|value| BigUint::from(value.0)))
        };
        for_each_in_box(ranges, |arguments| {
            let at = solver.start(arguments, &budget)?;
            let context = format!("{variant} at {}, {convention:?}", at.datum());
            let verdict = solver.decide(&at, Want::Value, &budget)?;
            assert_eq!((verdict.outcome, verdict.value.clone()), truth(&at), "{context}");

            let moves: Vec<AnyMove> = solver.moves(&at, usize::MAX, &budget)?.collect();
            let mut options = rules(&small(&at));
            options.sort();
            assert_eq!(targets(&moves), options, "{context}");

            let truths: Vec<_> = moves.iter().map(|each| truth(&each.to)).collect();
            let those = |test: &dyn Fn(&Truth) -> bool| -> Vec<AnyMove> {
                let chosen = moves.iter().zip(&truths).filter(|(_, truth)| test(truth));
                chosen.map(|(each, _)| each.clone()).collect()
            };
            let winning = those(&|truth| truth.0 == Outcome::Loss);
            assert_eq!(moves_to(&mut *solver, &at, None, usize::MAX), winning, "{context}");
            let first = solver.move_to(&at, Target::Loss, &budget)?;
            assert!(
                first.map_or(winning.is_empty(), |first| winning.contains(&first)),
                "{context}"
            );

            let Some(own) = verdict.value else { return Ok(()) };
            let largest = truths.iter().filter_map(|truth| truth.1.clone()).max();
            let values = super::between(BigUint::ZERO, largest.unwrap_or_default() + 2u32);
            for value in values.filter(|value| *value != own) {
                let found = moves_to(&mut *solver, &at, Some(&value), usize::MAX);
                let expected = those(&|truth| truth.1.as_ref() == Some(&value));
                assert_eq!(targets(&found), targets(&expected), "{context}, to {value}");
            }
            Ok(())
        })
        .unwrap();
    }
}

/// Compares the count and the losing rows of a box with its whole table.
pub(super) fn agrees_with_rows(entry: &Entry, ranges: &[Range]) {
    let budget = budget();
    for convention in CONVENTIONS {
        let mut solver = open(entry, "", convention);
        let counted = solver.count(ranges, Quantity::Outcome, &budget);
        assert_eq!(
            counted,
            count_rows(solver.tables().unwrap(), ranges, Quantity::Outcome, &budget),
            "{ranges:?}"
        );
        let [all, losing] = [false, true].map(|losing_only| {
            let mut rows: Vec<Vec<Datum>> = Vec::new();
            let query = TableQuery { quantity: Quantity::Outcome, losing_only };
            let made = solver.table(ranges, query, &budget, &mut |row| {
                rows.extend((row.outcome == Outcome::Loss).then(|| row.arguments.to_vec()));
                Ok(())
            });
            made.map(|()| rows).unwrap()
        });
        assert_eq!(losing, all, "{ranges:?}");
    }
}

/// Checks that a position is won exactly when it is given winning moves, and that those are legal
/// and leave lost positions. The position must have a move.
pub(super) fn wins_by_legal_moves(
    entry: &Entry,
    variant: &str,
    at: &[BigUint],
    is_legal: impl Fn(&[BigUint]) -> bool,
) {
    let at = position(at.iter().cloned());
    for convention in CONVENTIONS {
        let mut solver = open(entry, variant, convention);
        let moves = moves_to(&mut *solver, &at, None, 4);
        let mut outcome = |at| solver.decide(at, Want::Outcome, &budget()).unwrap().outcome;
        assert_eq!(outcome(&at), Outcome::loss_if(moves.is_empty()));
        for found in &moves {
            assert!(
                is_legal(&found.to.datum().naturals().cloned().collect::<Vec<_>>()),
                "{found:?}"
            );
            assert_eq!(outcome(&found.to), Outcome::Loss);
        }
    }
}
