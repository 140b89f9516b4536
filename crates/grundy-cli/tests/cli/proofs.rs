//! Laws that are proved for all sizes, and the answers that come from them.

use grundy::BigUint;
use serde_json::{Value, json};

use crate::checks::{check, refuted};
use crate::laws::{NUMBERS, PAIRS, ROWS, assert_loses_when, assert_means, law};
use crate::run::grundy;

pub const GAMES: &str = "crates/grundy-cli/tests/proofs";

const TRIPLES: &str = "product([*range(9), 10**18, 10**18 - 1, 10**18 ^ 5], repeat=3)";

#[track_caller]
fn assert_proved(found: &Value, numeration: &str) {
    assert_eq!(json!([found["status"], found["unproved"]]), json!(["proved", null]), "{found}");
    assert!(found["why"].as_str().unwrap().contains(numeration), "{found}");
}

/// An integer of any size in JSON.
fn number(value: &Value) -> BigUint {
    value.as_u64().map_or_else(|| value.as_str().unwrap().parse().unwrap(), BigUint::from)
}

fn numbers(list: &Value) -> Vec<BigUint> {
    list.as_array().unwrap().iter().map(number).collect()
}

fn ten_to(power: u32) -> BigUint {
    BigUint::from(10u32).pow(power)
}

/// The golden ratio times a number, rounded down.
fn golden(k: &BigUint) -> BigUint {
    (k + (k * k * 5u32).sqrt()) / 2u32
}

/// Solves a position that only a proof reaches.
#[track_caller]
fn solved(words: &str) -> Value {
    let found = grundy(&format!("solve {words} --time 10m --json")).json();
    assert_eq!(found["method"], "proved-law", "{words}");
    found
}

#[test]
fn an_xor() {
    let words = format!("{GAMES}/three_heaps.py");
    assert_proved(&assert_loses_when(&words, "a, b, c", TRIPLES, "a ^ b == c"), "base 2");
}

#[test]
fn the_golden_ratio() {
    let known = "min(a, b) == (abs(a - b) + isqrt(5 * (a - b) ** 2)) // 2";
    assert_proved(&assert_loses_when("examples/wythoff.py", "a, b", PAIRS, known), "Fibonacci");
}

#[test]
fn base_three() {
    let claim = "losing(3**e * rest) == (e % 2 == 0)";
    let arguments = "product(range(36), (1, 2, 4, 5))";
    let found = assert_means(&format!("{GAMES}/thirds.py"), "e, rest", arguments, claim);
    assert_proved(&found, "base 3");
}

#[test]
fn a_law_is_over_the_arguments_of_start() {
    let found = assert_loses_when(&format!("{GAMES}/doubled.py"), "n", NUMBERS, "n % 5 == 2");
    assert_proved(&found, "automaton");
}

#[test]
fn a_law_speaks_only_of_valid_arguments() {
    let (words, claim) = (format!("{GAMES}/ordered.py"), "a >= b or losing(a, b) == (b == a + 1)");
    assert_proved(&assert_means(&words, "a, b", PAIRS, claim), "automaton");
    assert_eq!(check(&words, "b <= a + 1").json()["status"], "proved");
    grundy(&format!("solve {words} 10^30 10^29")).fails(2, "not a valid starting position");
}

#[test]
fn play_that_counts_up_to_an_end() {
    let known = "n % 4 == 0 and n < 21";
    assert_proved(&assert_loses_when(&format!("{GAMES}/race.py"), "n", NUMBERS, known), "total");
}

#[test]
fn misere_play() {
    let (words, known) =
        (format!("{GAMES}/three_heaps.py --misere"), "a ^ b ^ c == (max(a, b, c) <= 1)");
    assert_proved(&assert_loses_when(&words, "a, b, c", TRIPLES, known), "base 2");
}

#[test]
fn values_with_splits() {
    let claim = "value(n) == (n and n + (n % 4 == 3) - (n % 4 == 0))";
    let found = assert_means(&format!("{GAMES}/lasker.py --values"), "n", NUMBERS, claim);
    assert_proved(&found, "base 2");
}

#[test]
fn a_sum_of_any_number_of_heaps() {
    let (words, known) = (format!("{GAMES}/many_heaps.py"), "nim_sum(h % 4 for h in row) == 0");
    assert_proved(&assert_loses_when(&words, "row", ROWS, known), "base 2");
}

#[test]
fn a_law_with_no_formula_is_an_automaton_that_can_be_exported() {
    let arguments = "enumerate(reduce(
        lambda t, n: [*t, min({0, 1, 2, 3} - {t[n - 1], t[n // 2], t[n // 4]})], range(1, 3000), [0]))";
    for (flag, claim, tracks) in
        [("", "losing(n) == (due == 0)", 1), ("--values", "value(n) == due", 2)]
    {
        let found = assert_means(&format!("{GAMES}/halves.py {flag}"), "n, due", arguments, claim);
        assert_proved(&found, "base 2");
        assert_eq!(json!([found["formula"], found["automaton"]["numbers"]]), json!([null, tracks]));
    }
}

#[test]
fn what_keeps_a_file_from_a_proof_is_named_with_its_line() {
    let laws = "crates/grundy-cli/tests/laws";
    let found = law(&format!("{GAMES}/unread.py --json")).json();
    let reason = "`factorial(n % 2)` (line 8) depends on the position, and the prover knows it only for constants";
    assert_eq!(json!([found["status"], found["unproved"]]), json!(["checked", reason]));
    let text = law(&format!("{GAMES}/unread.py")).answer();
    assert!(
        text.starts_with("Conjecture, not proved: ")
            && text.contains("\nnot proved: `factorial(n % 2)` (line 8) "),
        "{text}"
    );
    let text = law(&format!("{laws}/no_pattern.py")).answer();
    assert!(text.starts_with("No law") && text.contains("\nnot proved: "), "{text}");
    assert!(text.contains(" (line 18) "), "{text}");
}

#[test]
fn a_law_that_agrees_with_every_move_is_not_proved_if_play_never_ends() {
    let file = format!("{GAMES}/endless.py");
    let found = law(&format!("{file} --json")).json();
    assert_eq!(
        json!([found["status"], found["formula"], found["draw_formula"]]),
        json!(["proved", "False", "True"])
    );
    assert_eq!(refuted(&file, "n % 2 == 0")["counterexample"], json!([0]));
    assert_eq!(grundy(&format!("solve {file} 10^18 --json")).json()["outcome"], "draw");
    assert_eq!(grundy(&format!("solve {file} 10^30 --json")).json()["outcome"], "draw");
}

#[cfg(unix)]
#[test]
fn without_z3_a_missed_proof_says_how_to_get_it() {
    let without = |words: &str| {
        crate::run::in_shell(crate::run::ROOT.as_ref(), &format!("PATH=/nowhere; grundy {words}"))
    };
    let hint = "`z3` is not on the PATH; `pip install z3-solver` brings it";
    let game = "crates/grundy-cli/tests/laws/up_to.py";
    for words in [format!("law {game}"), format!("check {game} 'n % (k + 1) == 0' --time 2")] {
        let found = without(&format!("{words} --json")).json();
        assert_eq!(found["status"], "checked");
        assert_eq!(found["unproved"], format!("Z3 might prove it, but {hint}"));
    }
    assert_eq!(without("law examples/coins.py --json").json()["status"], "proved");
    without("verify crates/grundy-cli/tests/certificates/smt-2.json").fails(2, hint);
}

#[test]
fn check_proves_a_true_formula() {
    for (game, formula) in [
        ("examples/coins.py", "n % 7 == 0 or (n + 5) % 7 == 0"),
        ("examples/coins.py TAKES=1,2,3 --values", "n & 3"),
        ("examples/coins.py TAKES=1,2 --misere", "n % 3 == 1"),
        ("subtraction:1,3,4", "n % 7 == 0 or (n + 5) % 7 == 0"),
        ("subtraction:1..3 --values", "n & 3"),
        ("subtraction:1,2 --misere", "(n + 2) % 3 == 0"),
        (&format!("{GAMES}/three_heaps.py"), "a ^ b == c"),
        (&format!("{GAMES}/many_heaps.py"), "xor(h & 3 for h in heaps) == 0"),
    ] {
        let found = check(game, formula).json();
        let facts = json!([found["status"], found["counterexample"]]);
        assert_eq!(facts, json!(["proved", null]), "{game}: {found}");
    }
}

#[test]
fn the_examples_in_the_help_of_check_are_proved() {
    let help = grundy("check --help").answer();
    let examples: Vec<_> =
        help.lines().filter_map(|line| line.strip_prefix("  grundy check ")).collect();
    assert!(!examples.is_empty());
    for example in examples {
        let [game, formula, flags] = example.split('\'').collect::<Vec<_>>()[..] else {
            panic!("{example}")
        };
        let found = check(&format!("{}{flags}", game.trim_end()), formula).json();
        assert_eq!(found["status"], "proved", "{example}");
    }
}

#[test]
fn check_refutes_a_formula_that_first_fails_at_a_trillion() {
    let far = 10u64.pow(12);
    for game in ["examples/coins.py", "subtraction:1,3,4"] {
        let found = refuted(game, "n % 7 in (0, 2) or n >= 10**12");
        assert_eq!(found["counterexample"], json!([far]));
        assert_eq!(found["move"]["to"], json!([far - 1]));
        let found = refuted(game, "n % 7 in (0, 2) and n < 10**12");
        assert_eq!(json!([found["counterexample"], found["move"]]), json!([[far + 1], null]));
        let values = "(0, 1, 0, 1, 2, 3, 2)[n % 7] + (n == 10**12)";
        assert_eq!(refuted(&format!("{game} --values"), values)["counterexample"], json!([far]));
    }
}

#[test]
fn nim_is_solved_at_a_thousand_digits() {
    let heaps = [ten_to(999) + 12345u32, BigUint::from(3u32).pow(2095), ten_to(999) * 7u32];
    let words = |[a, b, c]: &[BigUint; 3]| format!("{GAMES}/three_heaps.py {a} {b} {c}");
    let found = solved(&words(&heaps));
    assert_eq!(found["outcome"], "win");
    let left: [BigUint; 3] = numbers(&found["moves"][0]["to"]).try_into().unwrap();
    assert_eq!(&left[0] ^ &left[1], left[2]);
    let changed: Vec<_> = left.iter().zip(&heaps).filter(|(left, heap)| left != heap).collect();
    assert!(matches!(changed[..], [(left, heap)] if left < heap));
    let found = solved(&words(&left));
    assert_eq!(json!([found["outcome"], found["moves"]]), json!(["loss", []]));
}

#[test]
fn wythoffs_game_is_solved_at_a_thousand_digits() {
    let (a, b) = (ten_to(999) * 6u32, ten_to(999) * 7u32 + 1u32);
    let found = solved(&format!("examples/wythoff.py {a} {b}"));
    assert_eq!(found["outcome"], "win");
    let [x, y]: [BigUint; 2] = numbers(&found["moves"][0]["to"]).try_into().unwrap();
    let (low, high) = ((&x).min(&y), (&x).max(&y));
    assert_eq!(*low, golden(&(high - low)));
    assert!(x <= a && y <= b && (x == a || y == b || &a - &x == &b - &y));
}

#[test]
fn a_sum_is_solved_at_a_thousand_digits() {
    let found = solved(&format!("{GAMES}/many_heaps.py 10^999+1 10^999+7 10^999+16"));
    assert_eq!(json!([found["outcome"], found["value"]]), json!(["win", 2]));
    let parts = found["moves"][0]["to"]["sum"].as_array().unwrap();
    let mut left: Vec<BigUint> = parts.iter().flat_map(numbers).collect();
    left.sort();
    assert_eq!(left, [1u32, 5, 16].map(|more| ten_to(999) + more));
}

#[test]
fn a_box_of_side_ten_to_the_eighteen_is_counted() {
    let counted = |words: &str| {
        let found = grundy(&format!("count {words} --time 10m --json")).json();
        assert_ne!(found["from_checked_law"], true);
        [number(&found["positions"]), number(&found["losing"])]
    };
    let side = ten_to(18);
    // Pair k has the larger heap `golden(k) + k`, and the last that fits has this k.
    let last = BigUint::from(381_966_011_250_105_152u64);
    assert!(golden(&last) + &last <= side && golden(&(&last + 1u32)) + &last + 1u32 > side);
    let due = [(&side + 1u32).pow(2), last * 2u32 + 1u32];
    assert_eq!(counted("examples/wythoff.py 0..10^18 0..10^18"), due);
    let due = [(&side + 1u32) * &side / 2u32, side];
    assert_eq!(counted(&format!("{GAMES}/ordered.py 0..10^18 0..10^18")), due);
    let due = [180u32, 120].map(|bits| BigUint::from(1u32) << bits);
    assert_eq!(counted(&format!("{GAMES}/three_heaps.py 0..2^60-1 0..2^60-1 0..2^60-1")), due);
}
