//! What is written for others to check or to run: `verify --export` for automata, and a strategy as code.

use std::fs;
use std::process::Command;

use serde_json::{Value, json};

use crate::certificates::{certificate, changed};
use crate::proofs::GAMES;
use crate::run::{Ran, finish, grundy, in_shell, piped};

/// Exports a certificate, and runs the checker on it. It also says whether grundy's own verdict is the same.
fn checked(certificate: String) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("proof.json"), certificate).unwrap();
    let own = grundy(&format!(
        "verify {0}/proof.json --export {0}/out --time 10m",
        folder.path().display()
    ));
    let ran =
        finish(piped(Command::new("python3").arg("-I").arg(folder.path().join("out/check.py"))));
    assert_eq!(ran.status, own.status, "{own:?}\n{ran:?}");
    ran
}

#[test]
fn the_checker_accepts_each_kind_of_proof_and_no_false_formula() {
    let files = [
        "doubled.py",
        "ordered.py",
        "race.py",
        "thirds.py",
        "many_heaps.py",
        "lasker.py --values",
        "stalling.py",
        "signed.py",
        "silver.py",
    ];
    let examples = ["coins.py --misere", "wythoff.py", "fibonacci_nim.py"]
        .map(|own| format!("examples/{own}"));
    for game in files.map(|own| format!("{GAMES}/{own}")).into_iter().chain(examples) {
        let found = certificate(&format!("law {game}"));
        assert!(checked(found.to_string()).answer().ends_with("The proof holds.\n"), "{game}");
        let formula = found["formula"].as_str().unwrap();
        let wrong = if formula.starts_with("xor(") {
            formula.replacen("xor(", "xor(1 + ", 1)
        } else {
            format!("({formula}) ^ 1")
        };
        let ran = checked(changed(&found, "/formula", json!(wrong)));
        assert!(
            ran.stdout.ends_with("does not hold: the formula disagrees with the law.\n"),
            "{game}: {ran:?}"
        );
    }
}

#[test]
fn the_checker_reads_each_function_of_digits_as_grundy_does() {
    let mut found = certificate("law examples/coins.py TAKES=1");
    for (formula, holds) in [
        ("n & 1 == 0", true),
        ("n | 1 != n", true),
        ("n ^ 1 > n", true),
        ("n == 0 or valuation(n) >= 1", true),
        ("n == 0 or n & -n > 1", true),
        ("(n + 1).bit_count() % 3 == (n.bit_count() + 1) % 3 and n % 2 == 0", true),
        ("n % 2 == 0 and (n < 1024) == (n.bit_length() < 11)", true),
        ("n % 2 == 0 and (1 << n.bit_length()) <= 2 * n + 1", true),
        ("n % 2 == 0 and (1 << n.bit_length()) < 2 * n + (n == 0) * 2", false),
        ("n % 2 == 0 and valuation(n + 2) % 5 != 4", false),
        ("n % 2 == 0 and n.bit_count() < 12", false),
        ("n % 2 == 0 and n.bit_length() % 20 != 19", false),
    ] {
        found["formula"] = json!(formula);
        assert_eq!(checked(found.to_string()).status, Some(i32::from(!holds)), "{formula}");
    }
}

#[test]
fn the_checker_rejects_a_tampered_proof() {
    let mut found = certificate("law examples/wythoff.py");
    (found["formula"], found["claims"]["edition"]) = (Value::Null, json!(0));
    let rules = |old, new| json!(found["rules"].as_str().unwrap().replace(old, new));
    let states = found["law"]["accepting"].as_array().unwrap().iter().enumerate();
    let flips = states
        .filter(|own| own.1 == true)
        .map(|(state, _)| (format!("/law/accepting/{state}"), json!(false)));
    let others = [
        ("/rules", rules("min(a, b) + 1", "min(a, b, 50) + 1")),
        ("/rules", rules("range(1, a + 1)", "range(1, a + 2)")),
        ("/ranking/0/number", json!("v0")),
        ("/misere", json!(true)),
    ];
    for (pointer, value) in flips.chain(others.map(|own| (own.0.into(), own.1))) {
        assert_eq!(checked(changed(&found, &pointer, value)).status, Some(1), "{pointer}");
    }
}

#[test]
fn stored_claims_must_be_those_that_the_rules_give() {
    let found = certificate("law examples/coins.py");
    let forged = changed(&found, "/claims/flaws/0/statement", json!("false"));
    assert!(crate::run::fed("verify -", forged).stdout.contains("its claims are not those"));
}

#[test]
fn an_exported_strategy_wins() {
    let folder = tempfile::tempdir().unwrap();
    for (game, test) in [
        (
            "subtraction:1,3,4",
            "for n in range(99): assert losing(n) or losing(next_n(n)) and n - next_n(n) in (1, 3, 4) and next_n(n) >= 0",
        ),
        (
            "examples/wythoff.py",
            "for a in range(60):\n for b in range(60):\n  x, y = next_a(a, b), next_b(a, b)\n  \
             assert losing(a, b) or losing(x, y) and 0 <= x <= a and 0 <= y <= b and (x == a or y == b or a - x == b - y)",
        ),
        (
            "examples/greedy_nim.py",
            "from itertools import product\nfor h in [h for n in range(1, 5) for h in product(range(1, 5), repeat=n)]:\n \
             left = move_number_1(h)\n assert losing(h) or left < max(h) and losing((*sorted(h)[:-1], left))",
        ),
    ] {
        let code = grundy(&format!("law {game} --explain --emit python --time 10m")).answer();
        fs::write(folder.path().join("law.py"), format!("{code}\n{test}\n")).unwrap();
        in_shell(folder.path(), "python3 law.py").answer();
    }
}
