//! The verb `check`, and answers from a law that is only checked.

use serde_json::{Value, json};

use crate::run::{Ran, grundy, with_words};

/// The game of `examples/coins.py`, in a form that has no proof.
const UNREAD: &str = "crates/grundy-cli/tests/proofs/unread.py";

/// Each of these ends at a proof, a counterexample or the last sample, and so not by the clock.
pub fn check(game: &str, formula: &str) -> Ran {
    let game: Vec<&str> = game.split(' ').collect();
    with_words(&[&["check", "--time", "10m", "--json"], &game[..], &[formula]].concat())
}

#[track_caller]
pub fn refuted(game: &str, formula: &str) -> Value {
    let ran = check(game, formula);
    let found = ran.json_lines().remove(0);
    assert_eq!((ran.status, &found["status"]), (Some(1), &json!("refuted")), "{ran:?}");
    assert_eq!(found["smallest"], true);
    found
}

fn trusting(words: &str) -> Ran {
    grundy(&format!("{words} --trust-law --time 10m --memory 512M --json"))
}

#[test]
fn a_false_loss_is_shown_by_a_winning_move() {
    let found = refuted("subtraction:squares", "n % 5 in (0, 2)");
    assert_eq!(json!([found["counterexample"], found["move"]["to"]]), json!([[25], [0]]));
}

#[test]
fn a_missed_loss_has_no_move_to_show() {
    let found = refuted("examples/coins.py", "n % 7 == 0");
    assert_eq!(json!([found["counterexample"], found["move"]]), json!([[2], null]));
}

#[test]
fn the_smallest_counterexample_has_the_least_sum_of_numbers_and_lengths() {
    let formula = "len(heaps) == 5 or all(heaps.count(h) % 2 == 0 for h in heaps)";
    for game in ["stone-game", "examples/stone_game.py"] {
        assert_eq!(refuted(game, formula)["counterexample"], json!([[1, 1, 1, 1, 1]]));
    }
    let found = refuted("examples/flip.py", "'++' not in row");
    assert_eq!(found["counterexample"][0].as_str().map(str::len), Some(5));
}

#[test]
fn a_draw_is_no_loss() {
    let found = refuted("examples/arrows.py", "vertex in (0, 3, 5)");
    assert_eq!(found["counterexample"], json!([5]));
    assert!(found["why"].as_str().unwrap().ends_with("the game is a draw"), "{found}");
}

#[test]
fn a_value_that_is_too_small_is_shown_by_a_move_that_reaches_it() {
    let found = refuted("subtraction:1..3 --values", "n % 3");
    assert_eq!(json!([found["counterexample"], found["move"]["to"]]), json!([[3], [0]]));
    let found = refuted("subtraction:1..3 --values", "n");
    assert_eq!(json!([found["counterexample"], found["move"]]), json!([[4], null]));
}

#[test]
fn overrides_reach_the_rules_and_the_formula() {
    let found = refuted("examples/coins.py TAKES=1,2,9", "n % 3 == 0 and n <= max(TAKES)");
    assert_eq!(found["counterexample"], json!([9]));
    // The last word is the formula, even if it looks like an override.
    assert_eq!(refuted("examples/coins.py TAKES=1", "n==0")["counterexample"], json!([2]));
}

#[test]
fn a_formula_may_pass_64_bits() {
    let found = refuted("subtraction:1", "3 ** n % 4 == 1 and 2 ** n < 2 ** 100");
    assert_eq!(found["counterexample"], json!([100]));
}

#[test]
fn a_formula_may_call_the_functions_of_the_file() {
    let found = refuted("examples/digits.py", "n % 10 == 0 and sum(digits(n)) < 12");
    assert_eq!(found["counterexample"], json!([390]));
}

#[test]
fn a_true_formula_is_checked_on_every_sample() {
    let found = check("crates/grundy-cli/tests/laws/sampled.py", "n % 20 == 0").json();
    let facts = json!([found["status"], found["counterexample"], found["checked"]]);
    assert_eq!(facts, json!(["checked", null, 300]));
    assert!(found["unproved"].as_str().unwrap().starts_with("`factorial("), "{found}");
}

#[test]
fn exported_code_calls_an_unproved_law_a_conjecture() {
    let code = grundy(&format!("law {UNREAD} --emit python --time 10m")).answer();
    assert!(code.contains("# Conjecture, not proved: whether the player to move loses"), "{code}");
    assert!(code.contains(" positions: every n up to "), "{code}");
}

#[test]
fn a_lack_of_memory_is_not_blamed_on_valid() {
    grundy("check nim n==0 --memory 100K --threads 1").fails(3, "the memory budget is 100 KiB");
}

#[test]
fn solve_trusts_a_law_only_past_the_reach_of_search() {
    let large = trusting(&format!("solve {UNREAD} 10^30")).json();
    assert_eq!(
        json!([large["outcome"], large["moves"][0]["to"]]),
        json!(["win", ["9".repeat(30)]])
    );
    assert!(large["why"].as_str().unwrap().contains("not proved"), "{large}");
    assert_eq!(trusting(&format!("solve {UNREAD} 99")).json()["method"], "search");
    grundy(&format!("solve {UNREAD} 10^30")).fails(2, "--trust-law");
    grundy(&format!("solve {UNREAD} 10^18 --memory 16M")).fails(3, "memory budget");
}

#[test]
fn a_trusted_table_is_searched_where_it_can_be_and_otherwise_says_where_it_is_from() {
    let near = trusting(&format!("table {UNREAD} 0..6 --values")).json_lines();
    assert_eq!(near, grundy(&format!("table {UNREAD} 0..6 --values --json")).json_lines());
    let trusted = trusting(&format!("table {UNREAD} 7*10^30..7*10^30+6 --values"));
    let far =
        trusted.json_lines().into_iter().map(|row| json!([row["value"], row["from_checked_law"]]));
    assert!(far.eq(near.iter().map(|row| json!([row["value"], true]))), "{trusted:?}");
    assert!(trusted.stderr.contains("a conjecture, not proved"), "{trusted:?}");
}

#[test]
fn a_trusted_count_takes_numbers_of_any_size() {
    let count = trusting(&format!("count {UNREAD} 10^30..10^30+69")).json();
    let facts = json!([count["positions"], count["losing"], count["from_checked_law"]]);
    assert_eq!(facts, json!([70, 20, true]));
    let proved = trusting("count subtraction:1,3,4 10^30..10^30+69").json();
    assert_eq!(proved["losing"], 20);
    assert_ne!(proved["from_checked_law"], true);
}
