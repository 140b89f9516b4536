//! `check` withholds no counterexample, claims no evidence that it lacks, and says why it stopped.

use std::time::Duration;

use grundy::{Budget, Check, CheckOptions, Error, ErrorKind, LawOptions, Solver, Status};

const HEAPS: &str = "from grundy import Bag, Sum\n\
                     def start(heaps: Bag):\n    return Sum(*heaps)\n\
                     def moves(n):\n    return [n - t for t in (1, 2) if t <= n]\n";
/// Logic cannot read `factorial`, so there is no proof.
const UNREAD: &str =
    "from math import factorial\ndef moves(n):\n    return range(n * factorial(n % 2))\n";

fn ample() -> Budget {
    Budget::new().time(Duration::from_secs(3600))
}

fn open(rules: &str) -> Result<Solver, Error> {
    Solver::builder("game.py").rules(rules).build()
}

fn check(rules: &str, formula: &str, values: bool) -> Result<Check, Error> {
    open(rules)?.check(formula, CheckOptions::new().values(values), &ample())
}

#[test]
fn a_wrong_part_of_a_sum_becomes_a_valid_counterexample() {
    let at = |check: &Check| check.counterexample.as_ref().unwrap()[0].to_string();
    let zero_late = "xor(h % 3 if h < 10**9 else 0 for h in heaps)";
    let found = check(HEAPS, zero_late, true).unwrap();
    assert_eq!(
        (found.status, at(&found), found.smallest),
        (Status::Refuted, "[1000000000]".into(), true)
    );

    let three = format!("{HEAPS}def valid(heaps: Bag):\n    return len(set(heaps)) >= 3\n");
    let found = check(&three, zero_late, true).unwrap();
    assert_eq!((at(&found), found.smallest), ("[1,2,1000000000]".into(), false));

    // Alone, this part is rightly called a win. The error shows beside a part of the same value.
    let found = check(HEAPS, "xor(h % 3 if h != 10**9 else 2 for h in heaps) == 0", false).unwrap();
    assert_eq!(at(&found), "[1,1000000000]");
}

#[test]
fn a_handful_of_positions_is_not_called_evidence() {
    let sampled = |list: &str| {
        check(&format!("{UNREAD}def samples():\n    return {list}\n"), "n == 0", false).unwrap()
    };
    let few = sampled("[0, 1, 2] * 500");
    assert_eq!((few.status, few.checked, few.is_too_few()), (Status::Checked, 3, true));
    assert_eq!(few.why, "the file's samples, with n up to 2; too few to be evidence");
    assert!(!sampled("range(200)").is_too_few());
}

#[test]
fn without_positions_the_cause_is_the_real_one() {
    for (rest, cause) in [
        ("def valid(n):\n    return n < 0\n", "`valid` accepts none of the smallest arguments"),
        ("def samples():\n    return range(0)\n", "`samples` yields nothing"),
        (
            "def samples():\n    return (1, 3)\ndef valid(n):\n    return n % 2 == 0\n",
            "`valid` accepts none of the samples",
        ),
    ] {
        let rules = format!("{UNREAD}{rest}");
        let of_law = open(&rules).unwrap().law(LawOptions::new(), &ample()).unwrap_err();
        for error in [check(&rules, "n == 0", false).unwrap_err(), of_law] {
            assert_eq!((error.kind(), error.to_string()), (ErrorKind::Input, cause.into()));
        }
    }
    let rules =
        format!("{UNREAD}def valid(n):\n    while n >= 0:\n        n ^= 1\n    return True\n");
    let error = open(&rules).unwrap().law(LawOptions::new(), &ample()).unwrap_err();
    assert!(
        error.kind() == ErrorKind::Time && error.to_string().contains("game.py:5:5"),
        "{error}"
    );
}

#[test]
fn a_constant_that_never_ends_is_blamed_on_its_loop() {
    let rules = format!("{UNREAD}def f():\n    while True:\n        pass\nK = f()\n");
    let error = check(&rules, "n == 0", false).unwrap_err().to_string();
    assert!(error.contains("this loop never ends\n --> game.py:5:5"), "{error}");
}
