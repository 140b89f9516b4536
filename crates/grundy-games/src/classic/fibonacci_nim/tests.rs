use grundy_core::{Nimber, Range, ValueSet};
use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::classic::reference;
use crate::testing::budget;

fn rules(at: &[u64]) -> Vec<Vec<u64>> {
    (1..=at[0].min(at[1])).map(|take| vec![at[0] - take, 2 * take]).collect()
}

#[test]
fn every_small_position_agrees_with_search() {
    reference::agrees_with_search(
        &ENTRY,
        "",
        &[Range::integers(0, 45), Range::integers(0, 46)],
        rules,
    );
    reference::agrees_with_search(&ENTRY, "", &[Range::integers(0, 100)], rules);
}

#[test]
fn the_table_agrees_with_trying_every_move() {
    let (mut table, mut plain) = (ValueTable::default(), Vec::<Vec<Nimber>>::new());
    for heap in 0..1500 {
        table.cover(heap as u32, &budget()).unwrap();
        let (mut seen, mut row) = (ValueSet::default(), vec![Nimber(0)]);
        for take in 1..=heap {
            seen.insert(plain[heap - take][(2 * take).min(heap - take)]);
            row.push(seen.mex());
        }
        assert!(
            (0..).zip(&row).all(|(cap, &value)| table.get(heap as u32, cap) == value),
            "{heap}"
        );
        plain.push(row);
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(14, 128))]

    #[test]
    fn counts_and_losing_rows_agree_with_whole_tables(
        first in prop_oneof![0..4u32, 0..99u32],
        more in 0..60u32,
    ) {
        reference::agrees_with_rows(&ENTRY, &[Range::integers(first, first + more)]);
    }

    #[test]
    fn a_sum_of_terms_is_split_into_them(
        gaps in vec(prop_oneof![8 => 2..4u64, 1 => 2..300u64], 0..120),
    ) {
        let indices: Vec<u64> = (1..=gaps.len()).map(|end| gaps[..end].iter().sum()).collect();
        let mut terms = Terms::of(indices.iter().map(|&index| Fibonacci::at(index).this).sum());
        let found: Vec<u64> = std::iter::from_fn(|| terms.next(&budget()).unwrap()).collect();
        prop_assert_eq!(found, indices);
    }

    #[test]
    fn winning_moves_are_legal_at_any_size(
        heap in 1..u128::MAX,
        cap in prop_oneof![1..9u128, 1..u128::MAX],
    ) {
        let at = [heap.into(), cap.into()];
        reference::wins_by_legal_moves(&ENTRY, "", &at, |after| {
            let take = &at[0] - &after[0];
            !take.is_zero() && take <= at[1] && after[1] == take * 2u32
        });
    }
}
