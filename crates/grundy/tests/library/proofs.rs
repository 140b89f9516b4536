//! Whatever is proved of a random small game agrees with search, and no other law is proved.
//!
//! `GRUNDY_SEEDS=FIRST..END` chooses other games than the usual ones.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::time::Duration;

use fastrand::Rng;
use grundy::{
    BigUint, Budget, CheckOptions, Convention, Datum, LawOptions, Outcome, Solver, Status,
    TableOptions,
};
use grundy_automata::{Dfa, Numeration};
use grundy_core::Source;
use grundy_proofs::{Measure, Proof, Theory};
use grundy_rules::{Evaluator, RuleFile, Successor};
use serde_json::{Value, from_value, json};

/// The side of the box that is searched.
const SIDE: u64 = 24;
/// About how many of its positions are asked for a winning move.
const MOVES: usize = 24;
/// A multiple of this is added to an argument, to put it beyond any search.
const FAR: &str = "10**30";

/// The outcome and the value of some positions.
type Rows = BTreeMap<Vec<u64>, (Outcome, u64)>;

fn seeds() -> Range<u64> {
    let seeds = std::env::var("GRUNDY_SEEDS").unwrap_or("0..8".into());
    let (first, end) = seeds.split_once("..").expect("the seeds are a range");
    first.parse().unwrap()..end.parse().unwrap()
}

fn within(seconds: f64) -> Budget {
    Budget::new().time(Duration::from_secs_f64(seconds))
}

fn open(rules: &str) -> Solver {
    Solver::builder("game.py").rules(rules).build().unwrap()
}

/// One of some texts, with a small number for each `#`.
fn pick(rng: &mut Rng, choices: &[&str]) -> String {
    let choice = choices[rng.usize(..choices.len())];
    choice.chars().map(|c| if c == '#' { rng.char('1'..='4') } else { c }).collect()
}

/// The rules of a game, and the names of its arguments.
fn game(rng: &mut Rng) -> (String, Vec<&'static str>) {
    let names = if rng.u8(..3) == 0 { vec!["a"] } else { vec!["a", "b"] };
    let all = names.join(", ");
    let (last, rest) = if names.len() == 1 { ("a", "") } else { ("b", ", b") };
    let mut text = format!("from grundy import *\ndef moves({all}):\n");
    for _ in 0..rng.u8(1..4) {
        let takes = [
            "(#,)",
            "(1, #)",
            "(#, #, 5)",
            "range(1, # + 1)",
            "range(1, X + 1)",
            "range(#, X + 1, #)",
            "range(X, 0, -#)",
            "range(1, X // 2 + 1)",
        ];
        let tests =
            ["True", "True", "True", "X % 2", "(X + k) % 3", "X > #", "Y != #", "X >= Y", "k != #"];
        let leaves = match names.len() {
            1 => {
                pick(rng, &["a - k", "a - k", "a - k", "(a - k) // 2", "Sum(a - k, min(#, a - k))"])
            }
            _ => pick(
                rng,
                &["a - k, b", "a - k, b", "a - k, b", "a - k, max(b - k, 0)", "a - k, b + 1"],
            ),
        };
        let leave = pick(
            rng,
            &["", "", "", "        if k == Y: break\n", "        if X - k == #: return\n"],
        );
        let (takes, test) = (pick(rng, &takes), pick(rng, &tests));
        let rule = format!("    for k in {takes}:\n{leave}        if k <= X and {test}: yield ");
        text += &format!("{}{leaves}\n", rule.replace('X', "a").replace('Y', last));
        if names.len() == 2 && rng.bool() {
            text += &format!("{}a, b - k\n", rule.replace('X', "b").replace('Y', "a"));
        }
    }
    let verdict = pick(rng, &["WIN", "LOSS"]);
    text += &pick(
        rng,
        &[
            "",
            "",
            "",
            "MISERE = True\n",
            &format!("def end({all}):\n    if a + {last} == #: return {verdict}\n"),
            &format!("MISERE = True\ndef end({all}):\n    if a == #: return {verdict}\n"),
        ],
    );
    text += &pick(
        rng,
        &[
            "",
            "",
            "",
            &format!("def valid({all}):\n    return (a + #) % 3 != 0 and a <= {last} + #\n"),
            &format!("def start({all}):\n    return a // 2 + #{rest}\n"),
            &format!("def start({all}):\n    return Sum((a{rest}), (#{rest}))\n"),
        ],
    );
    (text, names)
}

/// Searches each valid position in the box.
fn searched(rules: &str, numbers: usize, values: bool) -> Rows {
    let (mut rows, ranges) = (BTreeMap::new(), vec![format!("0..{SIDE}"); numbers].join(" "));
    let table =
        open(rules).table(&ranges, TableOptions::new().values(values), &within(60.0), |row| {
            let value = row.value.map_or(0, |value| value.try_into().unwrap());
            rows.insert(
                row.position.iter().filter_map(Datum::as_u64).collect(),
                (row.outcome, value),
            );
            ControlFlow::Continue(())
        });
    table.unwrap();
    rows
}

fn proof_in(certificate: &str, budget: &grundy_core::Budget) -> Proof {
    let file: Value = serde_json::from_str(certificate).unwrap();
    let dfa = |key: &str| {
        let parts = ["recurrence", "numbers", "accepting", "transitions"].map(|at| &file[key][at]);
        let ([a, b], numbers, accepting, transitions): ([u32; 2], usize, Vec<bool>, Vec<Vec<u32>>) =
            from_value(json!(parts)).unwrap();
        let numeration = Numeration::new(a, b).unwrap();
        Dfa::from_table(numeration, numbers, &transitions, &accepting, budget).unwrap().unwrap()
    };
    let measure = |rank: &Value| match from_value(rank["sum"]["weights"].clone()) {
        Ok(weights) => Measure::Weighted(weights, rank["sum"]["constant"].as_i64().unwrap()),
        Err(_) => Measure::Largest,
    };
    let ranking = file["ranking"].as_array().unwrap().iter().map(measure).collect();
    Proof { domain: dfa("domain"), law: dfa("law"), ranking }
}

/// `solve` and `count` would search positions this small, so this asks the proof itself.
fn answers_as_search_does(text: &str, certificate: &str, rows: &Rows, values: bool) {
    let budget = &grundy_core::Budget::new(1 << 30);
    let file = RuleFile::parse(Source::file("game.py", text.into()), budget).unwrap();
    let rules = file.compile(Convention::Normal, budget).unwrap();
    let theory = Theory::verify(proof_in(certificate, budget), &rules, budget).unwrap().unwrap();

    let bounds = vec![(2u32.into(), SIDE.into()); rules.arguments().len()];
    let inside = rows.iter().filter(|(position, _)| position.iter().all(|&number| number >= 2));
    let losing = inside.clone().filter(|(_, (outcome, _))| *outcome == Outcome::Loss);
    let due = [inside.count().into(), losing.count().into()];
    assert_eq!(
        theory.count(&bounds, false, budget).unwrap().map(|all| [all.positions, all.losing]),
        Some(due)
    );

    let mut evaluator = Evaluator::new(&rules, budget).unwrap();
    for (place, (position, &(outcome, value))) in rows.iter().enumerate() {
        let arguments: Vec<Datum> = position.iter().map(|&each| Datum::Int(each.into())).collect();
        let Successor { mut parts, verdict: None } = evaluator.start(&arguments).unwrap() else {
            continue;
        };
        let decided = theory.decide(&parts, budget).unwrap();
        assert_eq!(decided.0, outcome, "at {position:?}");
        assert!(!values || decided.1 == Some(value.into()), "at {position:?}");
        if outcome == Outcome::Loss || place % (rows.len() / MOVES + 1) != 0 {
            continue;
        }
        let found = theory.move_to_value(&parts, &0u32.into(), budget).unwrap();
        let from = parts.remove(found.as_ref().map_or(0, |found| found.part));
        let mut moves = evaluator.moves(from.as_list().unwrap()).unwrap();
        let Some(found) = found else {
            assert!(moves.is_empty(), "no winning move at {position:?}");
            continue;
        };
        moves.retain(|each| each.parts == found.leaves);
        let verdict = moves.first().expect("the winning move is legal").verdict;
        parts.extend(found.leaves);
        let next = verdict.unwrap_or_else(|| theory.decide(&parts, budget).unwrap().0);
        assert_eq!(next, Outcome::Loss, "after the move from {position:?}");
    }
}

/// Tests the law of one game, and says whether it was proved.
fn is_proved_rightly(rules: &str, names: &[&str], values: bool, rng: &mut Rng) -> bool {
    let law = open(rules).law(LawOptions::new().values(values), &within(0.7));
    let Some(law) = law.ok().filter(|law| law.status == Status::Proved) else { return false };
    let certificate = law.certificate().unwrap();
    let verification = grundy::verify(certificate.as_bytes(), "law.json", &within(60.0)).unwrap();
    assert!(verification.holds, "{}", verification.reason);

    let rows = searched(rules, names.len(), values);
    let positions: Vec<&Vec<u64>> = rows.keys().collect();

    grundy_rules::with_stack(|| answers_as_search_does(rules, certificate, &rows, values));

    let Some(formula) = &law.formula else { return true };
    let check = |formula: &str| {
        open(rules).check(formula, CheckOptions::new().values(values), &within(2.0)).unwrap()
    };
    assert_ne!(check(formula).status, Status::Refuted, "{formula}");
    for is_far in [false, true] {
        let position = positions[rng.usize(..positions.len())];
        let shift = if is_far { format!(" + 6 * {FAR}") } else { String::new() };
        let tests = names.iter().zip(position).map(|(name, at)| format!("{name} == {at}{shift}"));
        let is_there = tests.collect::<Vec<_>>().join(" and ");
        let flipped = match values {
            true => format!("({formula}) + ({is_there})"),
            false => format!("bool({formula}) != ({is_there})"),
        };
        let found = check(&flipped);
        if is_far && found.status == Status::Checked {
            continue;
        }
        assert_eq!(found.status, Status::Refuted, "{flipped}");
        let offset = BigUint::from(10u32).pow(30) * (6 * u32::from(is_far));
        let due = position.iter().map(|&at| Datum::Int((&offset + at).into())).collect();
        assert_eq!(found.counterexample, Some(due), "{flipped}");
        let forged = certificate.replace(&format!("\"{formula}\""), &format!("\"{flipped}\""));
        assert!(!grundy::verify(forged.as_bytes(), "law.json", &within(60.0)).unwrap().holds);
    }
    true
}

/// Prints the game if a test of it fails.
struct Shown<'a>(u64, &'a str);

impl Drop for Shown<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("seed {}:\n{}", self.0, self.1);
        }
    }
}

#[test]
fn what_is_proved_agrees_with_search() {
    let mut proved = 0;
    for seed in seeds() {
        let mut rng = Rng::with_seed(seed);
        let (rules, names) = game(&mut rng);
        let values = rng.u8(..3) == 0 && !rules.contains("MISERE") && !rules.contains("def end");
        let _shown = Shown(seed, &rules);
        proved += usize::from(is_proved_rightly(&rules, &names, values, &mut rng));
    }
    println!("{proved} of {} games were proved", seeds().count());
    assert!(proved > 0, "no game was proved");
}

#[test]
fn a_formula_that_carries_a_value_between_parts_is_not_proved() {
    let rules = "from grundy import Bag, Sum\n\
                 def start(k, heaps: Bag):\n    return Sum(*((h, k) for h in heaps))\n\
                 def moves(n, k):\n    yield from ((i, k) for i in range(n))\n";
    let status = |each: &str| {
        let formula = format!("xor({each} for h in heaps) == 0");
        open(rules).check(&formula, CheckOptions::new(), &within(1.0)).unwrap().status
    };
    assert_ne!(status("(h if k >= 0 else 0) + 0 * (k := -1 if h > 10**9 else k)"), Status::Proved);
}

#[test]
fn each_common_way_to_write_nim_is_proved() {
    for body in [
        "found = []\nfor k in range(a):\n    found.append((k, b))\n\
         found += [(a, k) for k in range(b)]\nreturn found",
        "found = {(k, b) for k in range(a)}\nfor k in range(b):\n    found.add((a, k))\n\
         return sorted(found)",
        "return [(k, b) for k in range(a)] + [(a, k) for k in range(b)]",
        "k = 1\nwhile k <= a:\n    yield a - k, b\n    k += 1\n\
         while b > 0:\n    b -= 1\n    yield a, b",
        "for i, heap in enumerate((a, b)):\n    for k in range(1, heap + 1):\n        \
         after = [a, b]\n        after[i] -= k\n        yield sorted(after)",
    ] {
        let rules = format!("def moves(a, b):\n    {}\n", body.replace('\n', "\n    "));
        let check = open(&rules).check("a == b", CheckOptions::new(), &within(60.0)).unwrap();
        assert_eq!(check.status, Status::Proved, "{rules}{:?}", check.unproved);
    }
}

#[test]
fn a_loop_that_may_never_end_leaves_no_proof() {
    let rules = "def moves(n):\n    yield from range(n)\n    k = 0\n    \
                 while n == 10**12 and k != 1:\n        k += 2\n";
    let check = open(rules).check("n == 0", CheckOptions::new(), &within(1.0)).unwrap();
    assert_ne!(check.status, Status::Proved);
}
