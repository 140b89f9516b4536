use grundy_core::{ErrorKind, Range};
use grundy_search::Search;
use proptest::prelude::*;

use super::*;
use crate::classic::reference;
use crate::testing::{Plain, budget};

fn rules(at: &[u64]) -> Vec<Vec<u64>> {
    let (a, b) = (at[0], at[1]);
    let straight = (0..a).map(|left| vec![left, b]).chain((0..b).map(|left| vec![a, left]));
    straight.chain((1..=a.min(b)).map(|take| vec![a - take, b - take])).collect()
}

#[test]
fn every_small_position_agrees_with_search() {
    reference::agrees_with_search(
        &ENTRY,
        "",
        &[Range::integers(0, 24), Range::integers(0, 24)],
        rules,
    );
}

#[test]
fn the_table_agrees_with_search_as_its_windows_slide() {
    let budget = budget();
    let mut search = Search::new(Plain(&|at: &Vec<u64>| rules(at)), Convention::Normal);
    for (small, large) in [(0, 300), (1, 300), (31, 330), (70, 70)] {
        let mut table = ValueTable::default();
        table.cover(Shape { small, large }, &budget).unwrap();
        for (a, b) in (0..=small).flat_map(|a| (0..=large).map(move |b| (a, b))) {
            let expected = search.value(&[vec![a as u64, b as u64]], &budget).unwrap();
            assert_eq!(Some(table.get(a, b)), expected, "{a} {b}");
        }
    }
}

#[test]
fn a_table_past_the_budget_is_refused_and_the_next_is_made() {
    let (mut table, budget) = (ValueTable::default(), budget());
    let refused = table.cover(Shape { small: (1 << 31) - 1, large: 1 << 31 }, &budget);
    assert_eq!(refused.unwrap_err().kind(), ErrorKind::Memory);
    table.cover(Shape { small: 1, large: 1 }, &budget).unwrap();
    assert_eq!(table.get(1, 1).0, 2);
}

proptest! {
    #![proptest_config(crate::testing::seeded(13, 128))]

    #[test]
    fn counts_and_losing_rows_agree_with_whole_tables(
        a in prop_oneof![0..4u32, 0..60u32],
        b in prop_oneof![0..4u32, 0..60u32],
        rows in 0..30u32,
        columns in 0..30u32,
    ) {
        let ranges = [Range::integers(a, a + rows), Range::integers(b, b + columns)];
        reference::agrees_with_rows(&ENTRY, &ranges);
    }

    #[test]
    fn winning_moves_are_legal_at_any_size(
        gap in 1..u128::MAX,
        shift in 0..127u32,
        x in 0..3u32,
        y in 0..3u32,
    ) {
        let gap = BigUint::from(gap >> shift) + 1u32;
        let small = (&gap + (&gap * &gap * 5u32).sqrt()) / 2u32;
        prop_assert!(Pairs(Convention::Normal).contains(&small, &(&small + &gap)));
        let at = [&small + x, small + gap + y];
        reference::wins_by_legal_moves(&ENTRY, "", &at, |after| {
            let (x, y) = (&at[0] - &after[0], &at[1] - &after[1]);
            x.is_zero() != y.is_zero() || x == y && !x.is_zero()
        });
    }
}
