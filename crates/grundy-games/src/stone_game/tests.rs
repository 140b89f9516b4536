use std::collections::BTreeSet;
use std::ops::ControlFlow;

use grundy_core::{Game, for_each_in_box};
use proptest::collection::vec;
use proptest::prelude::*;

use super::*;

fn budget() -> Budget {
    Budget::new(1 << 28)
}

fn sorted(position: &Heaps) -> Vec<u32> {
    let mut heaps: Vec<u32> = position.iter().filter_map(ToPrimitive::to_u32).collect();
    heaps.retain(|&heap| heap > 0);
    heaps.sort_unstable();
    heaps
}

fn is_legal(before: &Heaps, after: &Heaps) -> bool {
    let pairs: Vec<_> = before.iter().zip(after.iter()).collect();
    pairs.iter().filter(|(old, new)| new < old).count() == 1
        && pairs.iter().all(|(old, new)| !old.is_zero() || new.is_zero())
        && after.iter().sum::<BigUint>() < before.iter().sum()
}

#[test]
fn every_small_position_agrees_with_search() {
    let budget = budget();
    for convention in [Convention::Normal, Convention::Misere] {
        let mut solver = StoneGame::new(convention);
        let mut search = Search::new(Rules, convention);
        let bags = Range::bags((0, 5), 0, 4);
        for_each_in_box(&[bags], |arguments| {
            let mut heaps = naturals(arguments)?;
            let turn = heaps.len() / 2;
            heaps.rotate_left(turn);
            let position = heaps;
            let parts = [sorted(&position)];

            let verdict = solver.decide(&position, Want::Value, &budget)?;
            assert_eq!(verdict.outcome, search.outcome(&parts, &budget)?, "{position:?}");
            assert_eq!(verdict.value, search.value(&parts, &budget)?.map(|value| value.0.into()));

            let moves: Vec<_> = solver.moves(&position, usize::MAX, &budget)?.collect();
            assert!(moves.iter().all(|each| is_legal(&position, &each.to)));
            let distinct: BTreeSet<_> = moves.iter().map(|each| &each.to).collect();
            assert_eq!(distinct.len(), moves.len());
            let mut options = BTreeSet::new();
            let _ = Rules.for_each_option(&parts[0], |option| {
                options.insert(option[0].clone());
                ControlFlow::Continue(())
            });
            assert_eq!(options, moves.iter().map(|each| sorted(&each.to)).collect());

            let mut expected = moves;
            expected
                .retain(|each| search.outcome(&[sorted(&each.to)], &budget) == Ok(Outcome::Loss));
            let mut winning = Vec::new();
            solver.moves_to(&position, Target::Loss, &budget, &mut |found| {
                winning.push(found);
                Ok(ControlFlow::Continue(()))
            })?;
            assert_eq!(winning, expected);
            match solver.move_to(&position, Target::Loss, &budget)? {
                Some(found) => assert!(expected.contains(&found)),
                None => assert_eq!(expected, []),
            }
            Ok(())
        })
        .unwrap();
    }
}

#[test]
fn the_value_table_agrees_with_search_across_a_word_boundary() {
    let (budget, mut search) = (budget(), Search::new(Rules, Convention::Normal));
    for (heaps, total) in [(1, 130), (2, 66), (3, 27), (4, 19)] {
        let table = ValueTable::new(heaps, total, &budget).unwrap().unwrap();
        let bags = Range::bags((1, heaps), 1, total);
        for_each_in_box(&[bags], |arguments| {
            let position = sorted(&naturals(arguments)?);
            let covered = position.iter().sum::<u32>() <= total;
            let found = table.get(&position);
            assert_eq!(found, if covered { search.value(&[position], &budget)? } else { None });
            Ok(())
        })
        .unwrap();
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(2, 256))]

    #[test]
    fn the_built_move_is_legal_and_wins_at_any_size(
        heaps in vec(prop_oneof![0..4u128, any::<u128>()], 0..40),
        misere: bool,
    ) {
        let convention = if misere { Convention::Misere } else { Convention::Normal };
        let (mut solver, budget) = (StoneGame::new(convention), budget());
        let position : Heaps = heaps.into_iter().map(BigUint::from).collect();
        let found = solver.move_to(&position, Target::Loss, &budget).unwrap();
        let mut outcome = |at| solver.decide(at, Want::Outcome, &budget).unwrap().outcome;
        if let Some(found) = &found {
            prop_assert!(is_legal(&position, &found.to));
            prop_assert_eq!(outcome(&found.to), Outcome::Loss);
        } else {
            prop_assert!(outcome(&position) == Outcome::Loss || sorted(&position).is_empty());
        }
    }
}
