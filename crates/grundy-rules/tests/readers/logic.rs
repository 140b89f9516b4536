//! The reading as logic against the evaluator. `GRUNDY_SEEDS=FIRST..END` chooses other programs.

use grundy_automata::{Decider, Numeration};
use grundy_core::logic::{Linear, Point, Prop};
use grundy_core::{Datum, Outcome, Result};
use grundy_rules::{Clause, Evaluator, FIRST_COUNTER, Logic, Rules, Slot, Successor, with_stack};
use num_bigint::BigInt;

use crate::generator::{Generator, seeds};
use crate::reading::{budget, compile};

const USUAL_SEEDS: std::ops::Range<u64> = 0..50;
const POSITIONS: usize = 8;
const STEPS: u64 = 1 << 22;

fn numbers_of(datum: &Datum) -> Vec<BigInt> {
    match datum {
        Datum::Int(number) => vec![number.clone()],
        Datum::Bool(truth) => vec![u8::from(*truth).into()],
        other => other.as_list().unwrap().iter().flat_map(numbers_of).collect(),
    }
}

/// That a clause's move is this one.
fn leads_to(clause: &Clause, successor: &Successor) -> Prop {
    let verdict = match successor.verdict {
        None => 0,
        Some(Outcome::Win) => 1,
        Some(Outcome::Loss) => 2,
        Some(Outcome::Draw) => 3,
    };
    let numbers = successor.parts.iter().flat_map(numbers_of).chain([verdict.into()]);
    let own = clause.parts.iter().flatten().chain([&clause.verdict]);
    let equations = own.zip(numbers).map(|(own, number)| Prop::equal(own.clone(), number.into()));
    Prop::all(equations.chain([Prop::Const(clause.parts.len() == successor.parts.len())]))
}

#[derive(Debug, PartialEq)]
enum Finding {
    Agree,
    /// Logic says that the run may fail, and so claims nothing more.
    MayFail,
    Wrong(String),
}

fn compare(rules: &Rules, logic: &Logic, position: &[Datum]) -> Result<Finding> {
    let budget = budget().portion(STEPS, std::time::Duration::MAX);
    let mut decider = Decider::new(Numeration::BINARY, &budget);
    let numbers: Vec<Linear> = position.iter().flat_map(numbers_of).map(Into::into).collect();
    let mut holds = |prop: Prop| {
        let here = (0..).zip(&numbers).fold(prop, |prop, (var, own)| prop.substituted(var, own));
        decider.automaton(&here.for_some_from(FIRST_COUNTER)).map(|found| !found.is_empty())
    };
    if holds(Prop::any(logic.failures.iter().map(|failure| failure.when.clone())))? {
        return Ok(Finding::MayFail);
    }
    let moves = match Evaluator::new(rules, &budget)?.moves(position) {
        Ok(moves) => moves,
        Err(error) if error.is_over_budget() => return Err(error),
        Err(error) => return Ok(Finding::Wrong(format!("logic misses a failure: {error}"))),
    };
    for successor in &moves {
        let way = |clause: &Clause| Prop::all([clause.when.clone(), leads_to(clause, successor)]);
        if !holds(Prop::any(logic.moves.iter().map(way)))? {
            return Ok(Finding::Wrong(format!("logic lacks the move to {successor:?}")));
        }
    }
    for clause in &logic.moves {
        let is_known = Prop::any(moves.iter().map(|successor| leads_to(clause, successor)));
        if holds(Prop::all([clause.when.clone(), !is_known]))? {
            let line = clause.origin(&|_| None).line;
            return Ok(Finding::Wrong(format!("logic has another move, on line {line}")));
        }
    }
    Ok(Finding::Agree)
}

#[test]
fn logic_gives_the_moves_of_random_games() {
    let (mut read, mut agreed, mut faults) = (0, 0, Vec::new());
    for seed in seeds(USUAL_SEEDS) {
        let mut generator = Generator::of_grammar(include_str!("logic_grammar.txt"), seed);
        let text = generator.program();
        let Ok(rules) = compile(&text) else { continue };
        let Ok(logic) = with_stack(|| rules.logic(&budget())) else { continue };
        read += 1;
        for _ in 0..POSITIONS {
            let slots = logic.position.slots.iter();
            let numbers =
                slots.map(|slot| generator.below(if *slot == Slot::Flag { 2 } else { 9 }));
            let position = logic.position.values(&Point::of(numbers));
            match with_stack(|| compare(&rules, &logic, &position)) {
                Ok(Finding::Agree) => agreed += 1,
                Ok(Finding::MayFail) => {}
                Ok(Finding::Wrong(how)) => {
                    faults.push(format!("seed {seed} at {position:?}: {how}\n{text}"));
                    break;
                }
                Err(_) => break,
            }
        }
    }
    let programs = seeds(USUAL_SEEDS).count();
    println!("{read} of {programs} programs were read, and agreed at {agreed} positions");
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
    assert!(agreed * 4 > programs * POSITIONS, "too few agreed for the test to mean much");
}

fn refusal(text: &str) -> String {
    let rules = compile(text).unwrap();
    with_stack(|| rules.logic(&budget()))
        .map_or_else(|error| error.to_string(), |_| "it is read".into())
}

/// Each case of the snapshot is a file, and then its refusal after `#> `.
#[test]
fn a_refusal_names_what_the_user_wrote() {
    let mut changed = Vec::new();
    for case in include_str!("refusals.txt").split("\n\n") {
        let (text, due) = case.trim_end().rsplit_once("#> ").expect("a case has a refusal");
        let found = refusal(text);
        if found != due {
            changed.push(format!("{text}#> {found}"));
        }
    }
    assert!(changed.is_empty(), "these refusals have changed:\n\n{}", changed.join("\n\n"));
}

#[test]
fn each_base_is_noted_with_its_first_line() {
    let text = "from grundy import *\ndef moves(a, b):\n    if a & 1 and a - 1 > b:\n        \
                yield a - 1, b\n    if a ^ b == 5:\n        yield 0, 0\n    \
                if b and valuation(b, 3) == 1:\n        yield a | b, 0\n";
    let rules = compile(text).unwrap();
    assert_eq!(with_stack(|| rules.logic(&budget())).unwrap().bases, [(2, 5), (3, 7)]);
}

#[test]
fn a_reading_that_would_fill_the_memory_is_refused() {
    let copies = "def moves(a, b):\n    row = [a] * 20000\n    for i in range(20):\n        \
                  if a >> i & 1: row[i] = b\n    yield row[0], b\n";
    let (opened, closed) = ("any(".repeat(18), " for i in range(b))".repeat(18));
    let nests = format!("def moves(a, b):\n    if {opened}i == a{closed}:\n        yield 0, 0\n");
    for text in [copies, &nests] {
        assert!(refusal(text).starts_with("the code has too many cases for the prover (line "));
    }
}

/// The reading of Nim on any number of heaps, with some more functions.
fn nim_with(functions: &str) -> grundy_core::Result<grundy_rules::Logic> {
    let text = format!(
        "from grundy import *\n{functions}\n\
         def start(heaps: Bag):\n    return Sum(*heaps)\n\
         def moves(n):\n    yield from range(n)\n"
    );
    crate::reading::compile(&text).unwrap().logic(&crate::reading::budget())
}

#[test]
fn a_valid_that_may_fail_on_some_collection_is_not_read() {
    for (body, cause) in [
        ("return 100 // (len(heaps) - 50) != 7", "may divide by zero"),
        ("return all(divmod(9, h - 10**9)[1] != 99 for h in heaps)", "may divide by zero"),
        ("return pow(2, 3, len(heaps) - 50) != 99", "may"),
        ("return 1 << 50 - len(heaps)", "may shift by a negative count"),
        ("return (1,) * 50 and ((1,) * 50)[len(heaps)]", "may have an index out of range"),
        ("return len(heaps) < 50 or heaps[60]", "may have an index out of range"),
        ("assert len(heaps) < 50\n    return True", "may fail"),
        ("return len(heaps) < 50 or max(h for h in heaps if h > 9)", "may fail"),
        ("heaps = heaps[50:]\n    return len(heaps) > 1 or min(heaps)", "may fail"),
        ("if len(heaps) > 50:\n        a, b = heaps\n    return True", "may fail"),
        ("return min(heaps) > 0", "fails on an empty collection"),
        ("while len(heaps) == 50:\n        pass\n    return True", "may loop for ever"),
        ("return len(heaps) < 50 or valid(heaps)", "may recurse for ever"),
        (
            "row = list(heaps[50:])\n    for h in row:\n        row.append(h)\n    return True",
            "may change a collection",
        ),
    ] {
        let error = nim_with(&format!("def valid(heaps):\n    {body}")).expect_err(body);
        assert!(error.is_out_of_reach(), "{body}: {error}");
        assert!(error.to_string().starts_with(&format!("`valid` {cause}")), "{body}: {error}");
    }
}

#[test]
fn the_usual_tests_of_a_collection_are_known_not_to_fail() {
    for body in [
        "return 0 not in heaps",
        "return all(1 <= h <= 10**9 and h % 2 for h in heaps)",
        "return len(set(heaps)) == len(heaps) and sum(heaps) // 2 < 9",
        "return 1 <= len(heaps) <= 10 and max(heaps) <= 100 and heaps[0] >= 1",
        "if not heaps:\n        return False\n    return min(heaps) > 0",
        "return max(heaps, default=0) < 9 and list(heaps) != sorted(heaps, reverse=True)",
        "return all(a < b for a, b in zip(heaps, heaps[1:]))",
        "return all([is_prime(h) or i > 1 for i, h in enumerate(sorted(set(heaps)))])",
        "for h in reversed(heaps):\n        if h in {1, 5} or heaps.count(h) > 2:\n            return False\n    return True",
    ] {
        nim_with(&format!("def valid(heaps):\n    {body}")).expect(body);
    }
}

#[test]
fn end_may_fail_at_a_part_that_no_move_leads_to() {
    let count = |functions| nim_with(functions).unwrap().failures.len();
    // Once at the position that a move leads to, and once at the position itself.
    assert_eq!(count("def end(n):\n    assert n != 10**9"), count("") + 2);
}
