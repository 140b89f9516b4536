//! Proofs for collections of up to so many items.

use grundy::{Check, CheckOptions, Status};

use crate::budgets::steps;
use crate::smt_proofs::open;

/// The stone game, with `more` after its moves. A proof can have no row of 6 heaps, and so stops by itself.
fn checked(more: &str, formula: &str) -> Check {
    let rules =
        include_str!("../../../../examples/stone_game.py").split("\n\n# Try").next().unwrap();
    let rules = format!("{rules}    assert len(heaps) != 6 or heaps[-1] < 10**30\n{more}");
    let check = open(&rules).check(formula, CheckOptions::new(), &steps(1 << 25)).unwrap();
    assert_eq!((check.status, check.certificate()), (Status::Checked, None), "{}", check.why);
    check
}

const LAW: &str = "all(heaps.count(h) % 2 == 0 for h in heaps)";

#[test]
fn the_stone_game_is_proved_for_five_heaps_of_any_size() {
    assert_eq!(checked("", LAW).proved_up_to, Some(5));
}

#[test]
fn it_stops_before_a_length_at_which_the_law_fails_only_for_huge_heaps() {
    for (length, due) in [(2, None), (3, Some(2)), (4, Some(3))] {
        let twin = format!("{LAW} != (len(heaps) == {length} and heaps[0] == 10**15)");
        assert_eq!(checked("", &twin).proved_up_to, due, "{twin}");
    }
    let more = "    if len(heaps) == 4 and heaps[0] > 10**15:\n        yield heaps[2:]\n";
    assert_eq!(checked(more, LAW).proved_up_to, Some(3));
}

#[test]
fn a_move_to_a_longer_row_leaves_no_such_proof() {
    let more = "    if len(heaps) == 2 and heaps[0] > 10**15:\n        yield heaps[1:] + (1, 1)\n";
    assert_eq!(checked(more, LAW).proved_up_to, None);
}
