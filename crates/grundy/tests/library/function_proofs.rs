//! Proofs that a brute force gives its law.

use std::fs;

use grundy::{BigInt, CheckOptions, LawOptions, Outcome, SolveOptions, Solver, Status};
use serde_json::{Value, json};

use crate::budgets::steps;
use crate::smt_proofs::{ample, holds, is_rejected};

const SCRIPT: &str = "from functools import cache

@cache
def bash(n, k):
    return any(not bash(n - take, k) for take in range(1, min(n, k) + 1))

def overdrawn(n):
    @cache
    def wins(left):
        if left < 0:
            return True
        return not wins(left - 1) or not wins(left - 3) or not wins(left - 4)
    return wins(n)

@cache
def nim(a: tuple[int, ...]):
    for i, heap in enumerate(a):
        for left in range(heap):
            if not nim(a[:i] + (left,) + a[i + 1:]):
                return True
    return False

@cache
def value(n, k):
    seen = {value(n - take, k) for take in range(1, min(n, k) + 1)}
    least = 0
    while least in seen:
        least += 1
    return least

@cache
def lead(n):
    return max((take - lead(n - take) for take in range(1, min(n, 3) + 1)), default=0)

def by_turns(n, k):
    @cache
    def first_wins(left, is_first):
        if left == 0:
            return not is_first
        results = [first_wins(left - take, not is_first) for take in range(1, min(left, k) + 1)]
        return any(results) if is_first else all(results)
    return first_wins(n, True)

@cache
def from_one(n):
    return n != 1 and 9 // n >= 0 and not from_one(n - 1)

def searching(n):
    return n % 2 == 1 and any(7 // (8 - t) for t in {1, 8} if t < 8 or n > 10**9)

def drawn_far_out(n):
    return None if n == 10**12 + 1 else n % 2 == 1

def two_far_out(n):
    return 2 if n == 10**12 + 1 else n % 2 == 1

def wrong_far_out(n, k):
    return n % 2 == 1 or (n, k) == (10**12, 0)
";

/// Each function, its law, and a condition that no search comes to.
const LAWS: [(&str, &str, &str); 6] = [
    ("bash", "n % (k + 1) == 0", "n == 10**30"),
    ("overdrawn", "n % 7 in (0, 2)", "n == 10**30"),
    ("nim", "xor(a) == 0", "len(a) == 1000"),
    ("value", "n % (k + 1)", "k == 10**30"),
    ("lead", "(0, 1, 2, 3, 2, 1)[n % 6]", "n == 10**30"),
    ("by_turns", "n % (k + 1) == 0", "n == 10**30"),
];

fn open(function: &str) -> Solver {
    let file = tempfile::Builder::new().suffix(".py").tempfile().unwrap();
    fs::write(&file, SCRIPT).unwrap();
    Solver::builder(&format!("{}:{function}", file.path().display())).build().unwrap()
}

fn proof_of(function: &str, law: &str) -> Value {
    let check = open(function).check(law, CheckOptions::new(), &ample()).unwrap();
    assert_eq!(check.status, Status::Proved, "{function}: {:?}", check.unproved);
    let mut proof: Value = check.certificate().unwrap().parse().unwrap();
    assert!(holds(&proof), "{function}");
    proof["smt"]["edition"] = json!(0);
    proof
}

#[test]
fn a_law_is_proved_and_a_twin_that_fails_only_far_out_is_not() {
    for (function, law, far) in LAWS {
        let (mut proof, twin) = (proof_of(function, law), format!("({law}) ^ ({far})"));
        let check = open(function).check(&twin, CheckOptions::new(), &steps(1 << 23)).unwrap();
        assert!(is_rejected(&check), "{twin}: {:?}", check.unproved);
        proof["formula"] = json!(twin);
        assert!(!holds(&proof), "{twin}");
    }
}

#[test]
fn a_proof_fails_of_a_function_that_differs_only_far_out() {
    let proof = proof_of("bash", "n % (k + 1) == 0");
    let body = "    return any(not bash(";
    for (change, is_harmless) in [
        ("if n == 10**20 and k == 0: return False", true),
        ("if n == 10**20: return True", false),
        ("if n == 10**20: return bash(n, k)", false),
        ("if n >= 10**20: return bash(n + k + 1, k)", false),
        ("if n == 10**20: n //= k", false),
        ("assert k != 10**20", false),
    ] {
        let mut changed = proof.clone();
        changed["rules"] =
            json!(proof["rules"].as_str().unwrap().replace(body, &format!("    {change}\n{body}")));
        assert_ne!(changed, proof);
        assert_eq!(holds(&changed), is_harmless, "{change}");
    }
}

#[test]
fn a_function_that_may_fail_or_give_no_outcome_is_not_proved() {
    for (function, reason) in [
        ("searching", "a search through a set"),
        ("drawn_far_out", "always returns a win or a loss"),
        ("two_far_out", "always returns a win or a loss"),
        ("wrong_far_out", "the formula is what the law says"),
    ] {
        let check =
            open(function).check("n % 2 == 0", CheckOptions::new(), &steps(1 << 22)).unwrap();
        assert!(
            check.unproved.as_ref().is_some_and(|why| why.contains(reason)),
            "{function}: {check:?}"
        );
    }
}

#[test]
fn a_proof_says_which_arguments_it_leaves_out() {
    let mut proof = proof_of("from_one", "n % 2 == 1");
    assert_eq!(proof["function"]["given"], "n >= 1");
    let verified = grundy::verify(proof.to_string().as_bytes(), "proof.json", &ample()).unwrap();
    assert!(verified.reason.starts_with("where n >= 1, `from_one` says"), "{}", verified.reason);
    proof["function"]["given"] = Value::Null;
    assert!(!holds(&proof));
}

#[test]
fn law_finds_the_proof_and_solve_answers_from_it() {
    assert_eq!(open("bash").law(LawOptions::new(), &ample()).unwrap().status, Status::Proved);
    let solve =
        |function, position| open(function).solve(position, SolveOptions::new(), &ample()).unwrap();
    assert_eq!(solve("bash", "10^30 9").outcome, Outcome::Loss);
    assert_eq!(solve("bash", "10^30 10").outcome, Outcome::Win);
    assert_eq!(solve("lead", "10^30").number, Some(BigInt::from(2)));
}
