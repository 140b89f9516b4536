//! `explain`, and the automaton of a law in other tools' formats.

use grundy::{AutomatonFormat, Law, LawOptions, Solver};

use crate::smt_proofs::{HEAPS_UP_TO_K, NIM, TAKE_UP_TO_K, ample, open};

fn explained(mut solver: Solver) -> Law {
    solver.law(LawOptions::new().explain(true), &ample()).unwrap()
}

fn cases(law: &Law) -> Vec<String> {
    let cases = law.reasoning.iter().flat_map(|own| &own.cases);
    cases
        .map(|own| format!("{}: {}", own.condition.as_deref().unwrap_or("otherwise"), own.r#move))
        .collect()
}

#[test]
fn a_periodic_game_gets_a_table_of_remainders() {
    let law = explained(Solver::new("subtraction:1,3,4").unwrap());
    assert_eq!(
        cases(&law),
        ["n % 7 in (1, 3): take 1", "n % 7 in (4, 6): take 4", "otherwise: take 3"]
    );
    let reasoning = law.reasoning.unwrap();
    assert!(reasoning.no_move[0].ends_with("takes n % 7 from 0 or 2 to 1, 3, 4, 5 or 6"));
    assert_eq!(reasoning.ending, "each move lowers n, which cannot fall for ever");
}

#[test]
fn a_proof_by_z3_is_explained() {
    let law = explained(open(TAKE_UP_TO_K));
    assert_eq!(cases(&law), ["otherwise: take n % (k + 1) from n"]);
    assert_eq!(
        law.reasoning.unwrap().no_move,
        ["`yield n - take, k` (line 3) changes n % (k + 1)"]
    );
    assert!(cases(&explained(open(NIM)))[0].ends_with("left = heaps[i1] ^ xor(heaps)"));
    let of_sum = explained(open(HEAPS_UP_TO_K)).reasoning.unwrap();
    assert!(of_sum.of_values && of_sum.cases[0].r#move.contains("target"), "{of_sum:?}");
}

#[test]
fn wythoffs_game_has_one_loss_on_each_line() {
    let reasoning = explained(Solver::new("wythoff").unwrap()).reasoning.unwrap();
    let kept = reasoning
        .no_move
        .iter()
        .map(|own| own.split(" keeps ").nth(1).unwrap().split(',').next().unwrap());
    assert_eq!(Vec::from_iter(kept), ["b", "a", "a - b"]);
    assert!(!reasoning.cases.is_empty());
}

#[test]
fn a_conjecture_is_not_explained_and_has_no_automaton() {
    let rules = "from grundy import *\ndef moves(n):\n    if n and len(prime_factors(n)) < 99:\n        yield n - 1\n";
    let law = explained(open(rules));
    assert_eq!((law.formula.is_some(), &law.reasoning), (true, &None));
    assert!(
        law.emit_automaton(AutomatonFormat::Dot)
            .unwrap_err()
            .to_string()
            .contains("only a proved law")
    );
}

#[test]
fn an_automaton_is_written_for_walnut_and_for_graphviz() {
    let law = Solver::new("subtraction:1").unwrap().law(LawOptions::new(), &ample()).unwrap();
    assert_eq!(
        law.emit_automaton(AutomatonFormat::Walnut).unwrap(),
        "msd_2\n\n0 1\n0 -> 0\n1 -> 1\n\n1 0\n0 -> 0\n1 -> 1\n"
    );
    let dot = law.emit_automaton(AutomatonFormat::Dot).unwrap();
    assert!(
        dot.contains("0 [shape=doublecircle];") && dot.contains("1 -> 0 [label=\"0\"];"),
        "{dot}"
    );
    let law = open(TAKE_UP_TO_K).law(LawOptions::new(), &ample()).unwrap();
    assert!(
        law.emit_automaton(AutomatonFormat::Dot)
            .unwrap_err()
            .to_string()
            .contains("has no automaton")
    );
}
