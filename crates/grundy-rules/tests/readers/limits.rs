//! Files that press on a limit are refused with a message.

use std::ops::ControlFlow;

use grundy_core::{Budget, Convention, ErrorKind, Source};
use grundy_rules::{Machine, RuleFile};
use grundy_search::Ruleset;

use crate::reading::compile;

fn moves(lines: &str) -> String {
    format!("def moves(n):\n    {}\n    yield 0\n", lines.replace('\n', "\n    "))
}

#[track_caller]
fn assert_refused(text: &str, cause: &str) {
    let error = compile(text).err().expect("it is refused").to_string();
    assert!(error.lines().next().unwrap().contains(cause), "{error:.300}");
}

#[test]
fn deep_nesting_is_refused() {
    for piece in ["-", "(", "[", "1+", "a.", "lambda:", "not ", "2**", "f\"{", "é("] {
        let text = moves(&format!("x = {}1", piece.repeat(250_000 / piece.len())));
        assert_refused(&text, "nested too deeply");
    }
}

#[test]
fn a_type_that_grows_exponentially_is_refused() {
    for line in ["a = a + a\n", "a = (*a, *a)\n", "a = (a, a, a, a, a, a)\n", "a = [(a,a,a,a,a)]\n"]
    {
        assert_refused(&moves(&format!("a = (None, ())\n{}", line.repeat(40))), "too ");
    }
}

#[test]
fn long_and_branching_chains_of_calls_are_refused() {
    let chain: String = (0..2000).map(|i| format!("def f{i}(n): return f{}(n)\n", i + 1)).collect();
    assert_refused(&(chain + &moves("f0(n)")), "too large");
    let tree: String =
        (0..40).map(|i| format!("def f{i}(n): return f{0}(n) + f{0}(n + 1)\n", i + 1)).collect();
    assert_refused(&moves(&format!("{tree}def f40(n): return n\nf0(n)")), "too large");
}

#[test]
fn the_variables_of_many_branches_count_against_the_memory_budget() {
    let variables: String = (0..500).map(|i| format!("v{i} = n\n")).collect();
    let text = moves(&format!("{variables}if n: pass{}", "\nelif n: pass".repeat(500)));
    let budget = Budget::new(16 << 20);
    let file = RuleFile::parse(Source::file("rules.py", text), &budget).unwrap();
    let error = file.compile(Convention::Normal, &budget).err().expect("it stops");
    assert_eq!(error.kind(), ErrorKind::Memory);
}

#[test]
fn a_function_cannot_outlive_its_defaults() {
    let text = moves("kept = []\nfor k in range(n):\n    kept.append(lambda k=k: k)");
    assert_refused(&text, "default is set in a loop");
}

fn run(machine: &mut Machine, n: i64, budget: &Budget) -> grundy_core::Result<()> {
    machine.options_as_words(&[n], budget, &mut |_| Ok(ControlFlow::Continue(())))
}

#[test]
fn nested_loops_that_are_left_early_check_the_budget() {
    let lines = "for a in range(4000):
    for b in range(4000):
        for c in range(4000):
            if c == 2: break
        if b == n: break
    if a == n: break";
    let budget = Budget::new(64 << 20);
    let mut machine = Machine::new(compile(&moves(lines)).unwrap(), &budget).unwrap();
    run(&mut machine, 0, &budget).unwrap();
    budget.cancel();
    assert!(run(&mut machine, 3000, &budget).is_err());
}

#[test]
fn a_cancelled_reading_as_logic_is_no_refusal() {
    let rules = compile("def moves(n):\n    return [n * k for k in range(n)]\n").unwrap();
    let budget = Budget::new(64 << 20);
    budget.cancel();
    assert_eq!(rules.logic(&budget).unwrap_err().kind(), ErrorKind::Interrupted);
}

#[test]
fn making_native_code_for_thousands_of_yields_counts_against_the_memory_budget() {
    let rules = compile(&moves(&"if n: yield 0\n".repeat(3000))).unwrap();
    let budget = Budget::new(128 << 20);
    let error = run(&mut Machine::new(rules, &budget).unwrap(), 1, &budget).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Memory);
}

#[test]
fn an_error_in_an_inner_function_leaves_the_loop_around_it_intact() {
    assert_refused(
        &moves("for i in range(n):\n    x = [1 for a.b in ()]"),
        "assigning to an attribute",
    );
}

#[test]
fn a_large_frame_at_many_yields_counts_against_the_memory_budget() {
    let names: Vec<String> = (0..200).map(|i| format!("v{i}")).collect();
    let set: String = names.iter().map(|name| format!("    {name} = n + 1\n")).collect();
    let (yields, all) = ("    yield 0\n".repeat(500), names.join(", "));
    let text = format!("def many(n):\n{set}{yields}    yield sum([{all}])\n");
    let rules = compile(&(text + &moves("kept = many(n)\nassert 0 in kept"))).unwrap();
    let budget = Budget::new(64 << 20);
    let error = run(&mut Machine::new(rules, &budget).unwrap(), 1, &budget).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Memory);
}

/// A look-up, a removal or a `popitem` that scanned the dict would make this take hours.
#[test]
fn a_dict_holds_a_million_keys() {
    let text = moves(
        "d = {(k << 40, k % 7): k for k in range(n)}\n\
         for k in range(n):\n    d[k << 40, k % 7] += 1\n    d[-1, 0] = k\n    del d[-1, 0]\n\
         yield sum(d.popitem()[1] for _ in range(n))",
    );
    let (budget, mut words) = (Budget::new(1 << 30), Vec::new());
    let mut machine = Machine::new(compile(&text).unwrap(), &budget).unwrap();
    let run = machine.options_as_words(&[1_000_000], &budget, &mut |moves| {
        words.extend_from_slice(moves);
        Ok(ControlFlow::Continue(()))
    });
    run.unwrap();
    assert!(words.contains(&500_000_500_000), "{words:?}");
}
