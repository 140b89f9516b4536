use grundy_core::Range;
use proptest::prelude::*;

use super::*;
use crate::classic::reference;

fn rules(at: &[u64]) -> Vec<Vec<u64>> {
    let (a, b) = (at[0], at[1]);
    let firsts = (1..a).filter(|left| (a - left) % b == 0).map(|left| vec![left, b]);
    firsts.chain((1..b).filter(|left| (b - left) % a == 0).map(|left| vec![a, left])).collect()
}

#[test]
fn every_small_position_agrees_with_search() {
    reference::agrees_with_search(
        &ENTRY,
        "",
        &[Range::integers(1, 70), Range::integers(1, 70)],
        rules,
    );
}

proptest! {
    #![proptest_config(crate::testing::seeded(12, 128))]

    #[test]
    fn counts_agree_with_rows(a in 0..40u32, b in 0..40u32, rows in 0..30u32, columns in 0..30u32) {
        let ranges = [Range::integers(a, a + rows), Range::integers(b, b + columns)];
        reference::agrees_with_rows(&ENTRY, &ranges);
    }

    #[test]
    fn forced_play_is_recognised_at_any_size(
        index in 3..900u64,
        common in 2..u128::MAX,
        shift in 0..127u32,
    ) {
        let (pair, common) = (Fibonacci::at(index), (common >> shift).max(2));
        let (small, large) = (pair.this * common, pair.next * common);
        prop_assert!(is_forced(&small, &large));
        prop_assert!(!is_forced(&(&small * 7u32), &(large * 7u32 + 1u32)));
    }

    #[test]
    fn winning_moves_are_legal_at_any_size(
        a in 1..u128::MAX,
        times in 1..4u32,
        rest in 1..u128::MAX,
    ) {
        let at = [BigUint::from(a), BigUint::from(a) * times + rest];
        reference::wins_by_legal_moves(&ENTRY, "", &at, |after| {
            let is_smaller = after[1] < at[1] && !after[1].is_zero();
            after[0] == at[0] && is_smaller && &after[1] % a == &at[1] % a
        });
    }
}
