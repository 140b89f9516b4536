use grundy_core::{Order, Range};
use grundy_search::{Position, Want};
use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::classic::reference;
use crate::testing::budget;

fn rules(most: usize, at: &[u64]) -> Vec<Vec<u64>> {
    let mut rows = vec![at.to_vec()];
    let lowered = |row: &[u64]| row.iter().zip(at).filter(|(new, old)| new < old).count();
    for (place, &heap) in at.iter().enumerate() {
        for row in rows.clone().into_iter().filter(|row| lowered(row) < most) {
            rows.extend((0..heap).map(|left| [&row[..place], &[left], &row[place + 1..]].concat()));
        }
    }
    rows.split_off(1)
}

fn is_legal(most: usize, before: &[BigUint], after: &[BigUint]) -> bool {
    let pairs = || before.iter().zip(after);
    pairs().all(|(old, new)| new <= old)
        && (1..=most).contains(&pairs().filter(|(old, new)| new < old).count())
}

#[test]
fn every_small_position_agrees_with_search() {
    let rows = |heaps, most| Range::Lists {
        order: Order::Any,
        sizes: (0, heaps),
        items: Box::new(Range::integers(0, most)),
    };
    let boxes = [
        (1, rows(3, 4)),
        (2, rows(4, 2)),
        (2, rows(3, 4)),
        (2, Range::bags((3, 3), 5, 9)),
        (2, Range::bags((4, 5), 1, 4)),
        (3, Range::bags((4, 4), 1, 5)),
        (3, Range::bags((5, 7), 1, 2)),
    ];
    for (most, range) in boxes {
        reference::agrees_with_search(&ENTRY, &most.to_string(), &[range], |at| rules(most, at));
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(15, 128))]

    #[test]
    fn winning_moves_are_legal_at_any_size(
        most in 1..6usize,
        heaps in vec(prop_oneof![0..3u128, any::<u128>()], 0..12),
    ) {
        let at: Numbers = heaps.into_iter().chain([1]).map(BigUint::from).collect();
        let is_move = |after: &[BigUint]| is_legal(most, &at, after);
        reference::wins_by_legal_moves(&ENTRY, &most.to_string(), &at, is_move);
    }

    #[test]
    fn a_few_heaps_of_any_size_reach_each_smaller_value(
        least in 1..u128::MAX,
        rises in vec(prop_oneof![0..50u128, any::<u128>()], 2..5),
        extra in 0..2usize,
        shift in 0..130u32,
    ) {
        let least = BigUint::from(least);
        let at: Numbers = rises.iter().chain(&[0]).map(|rise| &least + rise).collect();
        let most = rises.len() + extra;
        let mut solver = reference::open(&ENTRY, &most.to_string(), Convention::Normal);
        let start = reference::position(at.clone());
        let own = solver.decide(&start, Want::Value, &budget()).unwrap().value.unwrap();
        prop_assume!(!own.is_zero());
        let wanted = (own - 1u32) >> shift;
        let moves = reference::moves_to(&mut *solver, &start, Some(&wanted), 3);
        prop_assert!(!moves.is_empty());
        for found in moves {
            prop_assert!(is_legal(most, &at, &found.to.datum().naturals().cloned().collect::<Vec<_>>()));
            let left = solver.decide(&found.to, Want::Value, &budget()).unwrap().value;
            prop_assert_eq!(left.as_ref(), Some(&wanted));
        }
    }
}
