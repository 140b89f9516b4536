//! A pattern that holds throughout the table, and not beyond it, is never given as a law.

use std::time::Duration;

use grundy::{Budget, LawOptions, Outcome, SolveOptions, Solver};

/// The start of a `moves` that logic cannot read, so that only the table speaks for a law.
const UNREAD: &str = "from math import gcd\ndef moves(n):\n    assert gcd(n, 1) == 1\n";

fn open(rules: &str) -> Solver {
    Solver::builder("game.py").rules(rules).build().unwrap()
}

fn formula(rules: &str, seconds: u64) -> Option<String> {
    let budget = Budget::new().time(Duration::from_secs(seconds));
    open(rules).law(LawOptions::new(), &budget).unwrap().formula
}

#[test]
fn a_pattern_that_breaks_late_is_no_law() {
    for test in ["len(str(n)) > 7", "n.bit_length() > 30"] {
        let rules = format!("{UNREAD}    if n: yield n - 1\n    if {test}: yield 0\n");
        assert_eq!(formula(&rules, 5), None, "{test}");
    }
}

#[test]
fn a_gap_in_the_valid_positions_is_not_their_end() {
    let rest = "    yield from range(max(n - 2, 0), n)\n\
                def valid(n):\n    return n in (3, 6, 9) or n >= 500000\n";
    assert_eq!(formula(&format!("{UNREAD}{rest}"), 5), None);
}

#[test]
fn a_shorter_lookalike_does_not_displace_the_law_of_the_values() {
    let rules = format!(
        "from grundy import Bag, Sum\n{UNREAD}    yield from range(max(n - 100, 0), n)\n\
         def start(heaps: Bag):\n    return Sum(*heaps)\n"
    );
    assert_eq!(formula(&rules, 60).as_deref(), Some("xor(h % 101 for h in heaps) == 0"));
}

#[test]
fn a_law_is_trusted_after_a_deep_search_was_stopped() {
    let mut solver = open(&format!("{UNREAD}    yield from range(max(n - 2, 0), n)\n"));
    let budget = Budget::new().time(Duration::from_secs(60));
    let options = SolveOptions::new().trust_law(true).value(true);
    let solution = solver.solve("10^18", options, &budget).unwrap();
    assert_eq!((solution.outcome, solution.value), (Outcome::Win, Some(1u32.into())));
    assert_eq!(solution.method, "checked-law");
}
