use grundy_core::{Order, Range};
use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::classic::reference;

fn rules(at: &[u64]) -> Vec<Vec<u64>> {
    let mut options = Vec::new();
    for (step, &held) in at.iter().enumerate() {
        for coins in 1..=held {
            let mut after = at.to_vec();
            after[step] -= coins;
            if step > 0 {
                after[step - 1] += coins;
            }
            options.push(after);
        }
    }
    options
}

#[test]
fn every_small_position_agrees_with_search() {
    for (steps, most) in [(3, 6), (5, 2)] {
        let items = Box::new(Range::integers(0, most));
        let rows = Range::Lists { order: Order::Any, sizes: (0, steps), items };
        reference::agrees_with_search(&ENTRY, "", &[rows], rules);
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(11, 128))]

    #[test]
    fn winning_moves_are_legal_at_any_size(
        steps in vec(prop_oneof![0..3u128, any::<u128>()], 0..9),
    ) {
        let at: Numbers = steps.into_iter().chain([1]).map(BigUint::from).collect();
        reference::wins_by_legal_moves(&ENTRY, "", &at, |after| {
            let mut lowered = (0..at.len()).filter(|&step| after[step] < at[step]);
            lowered.any(|step| moved(&at, step, &(&at[step] - &after[step])) == after)
        });
    }
}
