//! Chomp's tables and theorems against its plain rules.

use grundy_search::Search;
use proptest::prelude::*;

use super::*;
use crate::testing::{Plain, assert_agrees, budget, convention, seeded};

const RULES: Plain<'_, Vec<u32>> = Plain(&|rows| {
    let mut options = Vec::new();
    for (row, &length) in rows.iter().enumerate() {
        for column in u32::from(row == 0)..length {
            let mut left = rows.clone();
            left[row..].iter_mut().for_each(|length| *length = column.min(*length));
            options.push(left);
        }
    }
    options
});

fn rows() -> impl Strategy<Value = Vec<u32>> {
    let lists = [(1u32..8, 1..8), (1..3, 1..20), (1..20, 1..3), (5..6, 1..7)];
    prop::sample::select(lists.to_vec())
        .prop_flat_map(|(lengths, sizes)| prop::collection::vec(lengths, sizes))
        .prop_map(|mut rows| {
            rows.sort_unstable_by(|a, b| b.cmp(a));
            rows
        })
}

proptest! {
    #![proptest_config(seeded(73, 100))]

    #[test]
    fn bars_agree_with_search_whatever_was_asked_before(bars in prop::collection::vec(rows(), 1..4), is_misere: bool) {
        let (mut game, mut search) = (Chomp::new(convention(is_misere)), Search::new(RULES, convention(is_misere)));
        for rows in bars {
            assert_agrees((&mut game, &Shape(rows.clone())), (&mut search, rows));
        }
    }
}

#[test]
fn values_widen_past_a_byte() {
    let rows = vec![300, 2, 1];
    let mut search = Search::new(RULES, Convention::Normal);
    assert_agrees((&mut Chomp::new(Convention::Normal), &Shape(rows.clone())), (&mut search, rows));
}

#[test]
fn large_bars_have_their_known_winning_moves() {
    for (rows, columns, left) in
        [(1000, 1000, vec![1000, 1]), (2, 1_000_000_000, vec![1_000_000_000, 999_999_999])]
    {
        let mut game = Chomp::new(Convention::Normal);
        let at = game.start(&[rows.into(), columns.into()], &budget()).unwrap();
        assert_eq!(game.move_to(&at, Target::Loss, &budget()).unwrap().unwrap().to.0[..2], left);
    }
    let (mut game, at) = (Chomp::new(Convention::Normal), Shape(vec![10; 8]));
    assert_eq!(
        crate::testing::collected(|visit| game.moves_to(&at, Target::Loss, &budget(), visit)).len(),
        2
    );
}
