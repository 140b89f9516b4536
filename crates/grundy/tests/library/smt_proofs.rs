//! Laws with parameters and with any number of heaps, which take Z3 to prove.

use fastrand::Rng;
use grundy::{
    BigUint, Budget, Check, CheckOptions, LawOptions, Outcome, SolveOptions, Solver, Status,
};
use serde_json::{Value, json};

use crate::budgets::steps;

pub const TAKE_UP_TO_K: &str =
    "def moves(n, k):\n    for take in range(1, min(n, k) + 1):\n        yield n - take, k\n";
pub const NIM: &str = "def moves(heaps: tuple[int, ...]):\n    for i, heap in enumerate(heaps):\n        \
                   for left in range(heap):\n            yield heaps[:i] + (left,) + heaps[i + 1:]\n";
pub const HEAPS_UP_TO_K: &str = "from grundy import *\ndef start(heaps: Bag, k):\n    return Sum(*((h, k) for h in heaps))\n\
                             def moves(n, k):\n    for take in range(1, min(n, k) + 1):\n        yield n - take, k\n";
pub const LARGEST_HEAP: &str = "from grundy import *\ndef valid(heaps: Bag):\n    return 0 not in heaps\ndef moves(heaps: Bag):\n    \
                            if heaps:\n        yield heaps[:-1]\n        for left in range(1, heaps[-1]):\n            \
                            yield heaps[:-1] + (left,)\n";
const MULTIPLES: &str = "def valid(a, b):\n    return 0 < a <= b\ndef moves(a, b):\n    \
                         for left in range(b - a, 0, -a):\n        yield min(a, left), max(a, left)\n";
const DIVISORS: &str = "from grundy import *\ndef valid(n):\n    return n > 0\ndef moves(n):\n    for d in divisors(n):\n        \
                        if d < n:\n            yield n - d\n";

const NOT_THE_SAME_PILE: &str = "def start(piles: tuple[int, ...]):\n    return piles, len(piles)\n\
                                 def moves(piles: tuple[int, ...], last):\n    for i, pile in enumerate(piles):\n        \
                                 if pile and i != last:\n            yield piles[:i] + (pile - 1,) + piles[i + 1:], i\n";
const SET_OF_COINS: &str =
    "def moves(coins: frozenset[int]):\n    for coin in coins:\n        yield coins - {coin}\n";
const WORD: &str = "def moves(word: str):\n    for i, letter in enumerate(word):\n        if letter == 'a':\n            \
                    yield word[:i] + 'b' + word[i + 1:]\n";
const TOWARDS_ZERO: &str = "from grundy import *\ndef moves(z: Signed, k):\n    for step in range(1, min(abs(z), k) + 1):\n        \
                            yield (z - step if z > 0 else z + step), k\n";
const DOUBLING: &str = "def moves(n, k):\n    take = 1\n    while take <= n:\n        yield n - take, k\n        take *= 2\n";

/// Laws for other kinds of position, and a condition that no search comes to.
const OF_OTHER_KINDS: [(&str, &str, &str); 5] = [
    (
        NOT_THE_SAME_PILE,
        "sum(piles) % 2 == 0 and 2 * max(piles, default=0) <= sum(piles)",
        "len(piles) == 40",
    ),
    (SET_OF_COINS, "len(coins) % 2 == 0", "10**12 in coins"),
    (WORD, "word.count('a') % 2 == 0", "len(word) == 500"),
    (TOWARDS_ZERO, "z % (k + 1) == 0", "z == -10**20"),
    (DOUBLING, "n % 3 == 0", "n == 10**20"),
];

/// The rules, their law, and a condition that no search comes to.
const THEOREMS: [(&str, &str, &str); 6] = [
    (TAKE_UP_TO_K, "n % (k + 1) == 0", "n == 10**30 and k == 10**12"),
    (NIM, "xor(heaps) == 0", "len(heaps) == 1000"),
    (HEAPS_UP_TO_K, "xor(h % (k + 1) for h in heaps) == 0", "sum(heaps) > 10**20"),
    (LARGEST_HEAP, "heaps.count(max(heaps, default=0)) % 2 == 0", "heaps.count(77) == 500"),
    (MULTIPLES, "b * b < a * b + a * a", "a == 10**18"),
    (DIVISORS, "n % 2 == 1", "n > 10**40"),
];

pub fn open(rules: &str) -> Solver {
    Solver::builder("game.py").rules(rules).build().unwrap()
}

pub fn ample() -> Budget {
    steps(1 << 28)
}

pub fn holds(certificate: &Value) -> bool {
    let verified = grundy::verify(certificate.to_string().as_bytes(), "proof.json", &ample());
    verified.is_ok_and(|own| own.holds)
}

/// Whether it is not proved, and that for another reason than the budget.
pub fn is_rejected(check: &Check) -> bool {
    check.status == Status::Refuted
        || check.unproved.as_ref().is_some_and(|why| !why.contains("budget"))
}

pub fn certificate(rules: &str, formula: &str, options: CheckOptions) -> Value {
    let check = open(rules).check(formula, options, &ample()).unwrap();
    assert_eq!(check.status, Status::Proved, "{formula}: {:?}", check.unproved);
    serde_json::from_str(check.certificate().unwrap()).unwrap()
}

#[test]
fn a_law_is_proved_and_a_twin_that_fails_only_far_out_is_not() {
    for (rules, law, far) in THEOREMS.into_iter().chain(OF_OTHER_KINDS) {
        let mut proof = certificate(rules, law, CheckOptions::new());
        assert!(proof["version"] == 2 && holds(&proof), "{law}");
        let twin = format!("bool({law}) != ({far})");
        // A law for other positions than the first is fitted on thousands of them.
        let budget = steps(if rules == NOT_THE_SAME_PILE { 1 << 25 } else { 1 << 23 });
        let check = open(rules).check(&twin, CheckOptions::new(), &budget).unwrap();
        assert!(is_rejected(&check), "{twin}: {:?}", check.unproved);
        // In another edition, the claims in the file are not compared.
        let part = if proof["smt"].is_null() { "claims" } else { "smt" };
        proof[part]["edition"] = json!(0);
        assert!(holds(&proof), "{law}");
        proof["formula"] = json!(twin);
        assert!(!holds(&proof), "{twin}");
    }
}

#[test]
fn values_are_proved_with_a_parameter() {
    assert!(holds(&certificate(TAKE_UP_TO_K, "n % (k + 1)", CheckOptions::new().values(true))));
}

#[test]
fn a_tampered_proof_does_not_hold() {
    let proof = certificate(TAKE_UP_TO_K, "n % (k + 1) == 0", CheckOptions::new());
    let changes = [
        ("/rules", json!(TAKE_UP_TO_K.replace("range(1,", "range(2,"))),
        ("/rules", json!(format!("{TAKE_UP_TO_K}    if n == 10**20:\n        yield n + 1, k\n"))),
        ("/rules", json!(format!("{TAKE_UP_TO_K}    assert n != 10**20\n"))),
        ("/misere", json!(true)),
        ("/claim", json!("values")),
        ("/smt/values", json!(true)),
        ("/smt/law", json!("(if (== (% v0 v1) 0) 1 0)")),
        ("/smt/law", json!("(if (== v64 0) 1 0)")),
        ("/smt/law", json!("(if (== v0 0) 1 0")),
        ("/smt/domain", json!(["false"])),
        ("/smt/domain", json!(["(<= v0 100)"])),
        ("/smt/ranking", json!([])),
        ("/smt/ranking", json!(["v1"])),
        ("/smt/ranking", json!(["(+ v0 -5)"])),
        ("/smt/strategy", json!([])),
        ("/smt/strategy/0/rounds", json!(["0"])),
    ];
    for (place, value) in changes {
        let mut changed = proof.clone();
        changed["smt"]["edition"] = json!(0);
        *changed.pointer_mut(place).unwrap() = value;
        assert!(!holds(&changed), "{place} = {}", changed.pointer(place).unwrap());
    }
    let mut changed = proof.clone();
    changed["smt"]["claims"][0]["smtlib"] = json!("(assert false)\n(check-sat)\n");
    assert!(!holds(&changed));
}

#[test]
fn law_finds_the_proof_by_itself() {
    for rules in [TAKE_UP_TO_K, NIM] {
        let law = open(rules).law(LawOptions::new(), &ample()).unwrap();
        assert_eq!(law.status, Status::Proved, "{:?}", law.unproved);
        assert!(holds(&serde_json::from_str(law.certificate().unwrap()).unwrap()));
    }
}

#[test]
fn a_proof_gives_a_winning_move_at_any_size() {
    let large = BigUint::from(10u32).pow(30);
    let answer = open(TAKE_UP_TO_K).solve(
        &format!("{} 999999999999", &large + 12_345u32),
        SolveOptions::new(),
        &ample(),
    );
    assert!(answer.unwrap().moves[0].text.contains("take = 12345"));

    let mut random = Rng::with_seed(1);
    let heaps = Vec::from_iter((0..100_000).map(|_| random.u64(..1 << 60)));
    let mut solver = open(NIM);
    solver.check("xor(heaps) == 0", CheckOptions::new(), &ample()).unwrap();
    let answer = solver.solve(&format!("{heaps:?}"), SolveOptions::new(), &ample());
    let after = Vec::from_iter(
        answer.unwrap().moves[0].to.as_list().unwrap()[0]
            .as_list()
            .unwrap()
            .iter()
            .map(|heap| heap.as_u64().unwrap()),
    );
    assert_eq!(after.iter().fold(0, |total, heap| total ^ heap), 0);
    assert_eq!(after.iter().zip(&heaps).filter(|(new, old)| new < old).count(), 1);
    assert_eq!(after.iter().zip(&heaps).filter(|(new, old)| new == old).count(), heaps.len() - 1);
}

#[test]
fn a_law_of_changed_rules_is_proved_only_if_it_is_still_true() {
    let of_numbers = [
        ("    if n > k + 1:\n        yield n - k - 2, k\n", true),
        ("    if n > 10**9 and n > k:\n        yield n - k - 1, k\n", false),
        ("    if k == 10**15 and n > 2 * k + 1:\n        yield n - 2 * k - 2, k\n", false),
        (
            "    if n == 10**12:\n        yield n, k\n    if n == 10**12:\n        yield 0, k\n",
            false,
        ),
    ];
    let of_rows = [
        ("    if len(heaps) > 50 and heaps[-1] == 0:\n        yield heaps[:-1]\n", false),
        ("    if len(heaps) > 50 and heaps[0] == heaps[1]:\n        yield heaps[2:]\n", false),
        ("    if heaps and heaps[-1] > 0:\n        yield heaps[:-1]\n", true),
        ("    if sum(heaps) > 10**12:\n        yield [h // 2 for h in heaps]\n", false),
    ];
    for (rules, law, extras) in
        [(TAKE_UP_TO_K, "n % (k + 1) == 0", of_numbers), (NIM, "xor(heaps) == 0", of_rows)]
    {
        for (extra, is_true) in extras {
            let rules = "def valid(n, k):\n    return k > 0\n"
                .repeat(usize::from(rules == TAKE_UP_TO_K))
                + rules
                + extra;
            let check = open(&rules).check(law, CheckOptions::new(), &steps(1 << 24)).unwrap();
            let is_right =
                if is_true { check.status == Status::Proved } else { is_rejected(&check) };
            assert!(is_right, "{rules}{:?}", check.unproved);
        }
    }
}

#[test]
fn rules_that_fail_only_in_the_sorted_order_of_a_row_are_not_proved() {
    let rules = "from math import isqrt\ndef valid(n, r):\n    return len(r) == 2 and r[0] > r[1] > 0\n\
                 def moves(n, r: tuple[int, ...]):\n    if n > 10**9:\n        t = 0\n        \
                 for x in sorted(r):\n            y = isqrt(t + x - r[0])\n            t += x\n    \
                 if n:\n        yield n - 1, r\n";
    let check = open(rules).check("n % 2 == 0", CheckOptions::new(), &steps(1 << 22)).unwrap();
    assert!(check.unproved.unwrap().contains("depends on the order of a row"));
}

#[test]
fn a_loss_under_a_proof_is_one_under_search() {
    for (rules, law, _) in THEOREMS {
        let (mut proved, mut searched, mut random) = (open(rules), open(rules), Rng::with_seed(1));
        proved.check(law, CheckOptions::new(), &ample()).unwrap();
        for _ in 0..20 {
            let (a, b, c) = (random.u32(1..30), random.u32(30..60), random.u32(1..30));
            let position = match rules {
                DIVISORS => format!("{}", 100 * a + b),
                NIM | LARGEST_HEAP => format!("{a},{c},{},{}", a ^ c | 1, a.max(c)),
                HEAPS_UP_TO_K => format!("{},{b},{c} {}", 100 * a, c % 5),
                TAKE_UP_TO_K => format!("{} {a}", 100 * b + c),
                _ => format!("{} {}", 100 * a, 100 * b + c),
            };
            let outcome = |solver: &mut Solver| -> Outcome {
                solver.solve(&position, SolveOptions::new(), &ample()).unwrap().outcome
            };
            assert_eq!(outcome(&mut proved), outcome(&mut searched), "{law} at {position}");
        }
    }
}
