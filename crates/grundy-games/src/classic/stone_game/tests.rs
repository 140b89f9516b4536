use std::collections::BTreeSet;
use std::ops::ControlFlow;

use grundy_core::{Game, Order, Outcome, for_each_in_box};
use grundy_search::{Target, Want};
use itertools::Itertools;
use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::classic::reference;
use crate::testing::{budget, convention};

fn sorted<'a, N: ToPrimitive + 'a>(heaps: impl IntoIterator<Item = &'a N>) -> Vec<u32> {
    heaps.into_iter().filter_map(N::to_u32).filter(|&heap| heap > 0).sorted().collect()
}

fn is_legal(before: &[BigUint], after: &[BigUint]) -> bool {
    let pairs: Vec<_> = before.iter().zip(after.iter()).collect();
    pairs.iter().filter(|(old, new)| new < old).count() == 1
        && pairs.iter().all(|(old, new)| !old.is_zero() || new.is_zero())
        && after.iter().sum::<BigUint>() < before.iter().sum()
}

/// It also holds the rules that the game's own search reads to the same options.
fn rules(at: &[u64]) -> Vec<Vec<u64>> {
    let mut options = Vec::new();
    for (source, &held) in at.iter().enumerate() {
        let sizes = |(place, &heap): (usize, &u64)| match heap {
            _ if place == source => 0..held,
            0 => 0..1,
            _ => heap..heap + held,
        };
        let rows = at.iter().enumerate().map(sizes).multi_cartesian_product();
        options.extend(rows.filter(|row| row.iter().sum::<u64>() < at.iter().sum()));
    }
    let mut searched = BTreeSet::new();
    let _ = Rules.for_each_option(&sorted(at), |option| {
        searched.insert(option[0].clone());
        ControlFlow::Continue(())
    });
    assert_eq!(searched, options.iter().map(sorted).collect());
    options
}

#[test]
fn every_small_position_agrees_with_search() {
    let items = Box::new(Range::integers(0, 3));
    for range in
        [Range::Lists { order: Order::Any, sizes: (0, 4), items }, Range::bags((0, 5), 0, 4)]
    {
        reference::agrees_with_search(&ENTRY, "", &[range], rules);
    }
}

#[test]
fn the_value_table_agrees_with_search_across_a_word_boundary() {
    let (budget, mut search) = (budget(), Search::new(Rules, Convention::Normal));
    for (heaps, total) in [(1, 130), (2, 66), (3, 27), (4, 19)] {
        let table = ValueTable::new(heaps, total, &budget).unwrap().unwrap();
        let bags = Range::bags((1, heaps), 1, total);
        for_each_in_box(&[bags], |arguments| {
            let position = sorted(arguments[0].naturals());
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
        let (mut solver, budget) = (reference::open(&ENTRY, "", convention(misere)), budget());
        let heaps: Numbers = heaps.into_iter().map(BigUint::from).collect();
        let position = reference::position(heaps.clone());
        let found = solver.move_to(&position, Target::Loss, &budget).unwrap();
        let mut outcome = |at| solver.decide(at, Want::Outcome, &budget).unwrap().outcome;
        if let Some(found) = &found {
            prop_assert!(is_legal(&heaps, found.to.typed::<Numbers>().unwrap()));
            prop_assert_eq!(outcome(&found.to), Outcome::Loss);
        } else {
            prop_assert!(outcome(&position) == Outcome::Loss || filled(&heaps).count() == 0);
        }
    }
}
