//! Answers from a proof agree with a search, where a search can give them too.

use std::collections::{HashMap, HashSet};
use std::ops::ControlFlow;
use std::time::Duration;

use grundy::internal::Play;
use grundy::{
    Budget, CountOptions, Datum, LawOptions, Outcome, SolveOptions, Solver, TableOptions,
};

/// Games of two numbers.
const GAMES: [&str; 3] = [
    "def moves(a, b):
    for k in range(1, a + 1): yield a - k, b
    for k in range(1, b + 1): yield a, b - k
    for k in range(1, min(a, b) + 1): yield a - k, b - k
",
    "MISERE = True
def moves(a, b):
    for k in range(1, a + 1, 2): yield a - k, b
    for k in range(1, b + 1): yield a, b - k
",
    "def valid(a, b): return a < b
def moves(a, b):
    for cell in range(a): yield cell, b
    for cell in range(a + 1, b): yield a, cell
",
];
const SIDE: u64 = 120;

fn open(rules: &str) -> Solver {
    Solver::builder("game.py").rules(rules).build().unwrap()
}

fn ample() -> Budget {
    Budget::new().time(Duration::from_secs(600)).memory(1 << 29)
}

/// A solver that has needed a proof, and so has one at hand.
fn with_a_proof(rules: &str) -> Solver {
    let mut solver = open(rules);
    let solution = solver.solve("10^30 10^31", SolveOptions::new(), &ample()).unwrap();
    assert_eq!(solution.method, "proved-law");
    solver
}

/// A table so small is searched.
fn searched(rules: &str) -> HashMap<Vec<Datum>, Outcome> {
    let (mut outcomes, ranges) = (HashMap::new(), format!("0..{SIDE} 0..{SIDE}"));
    let table = open(rules).table(&ranges, TableOptions::new(), &ample(), |row| {
        outcomes.insert(row.position.to_vec(), row.outcome);
        ControlFlow::Continue(())
    });
    table.unwrap();
    outcomes
}

#[test]
fn outcomes_and_moves() {
    for rules in GAMES {
        let (outcomes, mut solver, mut plain) = (searched(rules), with_a_proof(rules), open(rules));
        let mut proved = 0;
        for (a, b) in (60..SIDE).rev().step_by(5).flat_map(|b| [b / 2, b - 1].map(|a| (a, b))) {
            let text = format!("{a} {b}");
            let solution = solver.solve(&text, SolveOptions::new(), &ample()).unwrap();
            assert_eq!(solution.outcome, outcomes[&vec![a.into(), b.into()]], "{text} in {rules}");
            let all = plain.solve(&text, SolveOptions::new().all(true), &ample()).unwrap().moves;
            assert_eq!(solution.moves.len(), all.len().min(1), "{text} in {rules}");
            for found in &solution.moves {
                assert!(all.iter().any(|each| each.to == found.to), "{text} in {rules}");
            }
            let listed =
                solver.solve(&text, SolveOptions::new().all(true), &ample()).unwrap().moves;
            let texts = |moves: &[grundy::Move]| {
                HashSet::<_>::from_iter(moves.iter().map(|each| each.text.clone()))
            };
            assert_eq!(
                (listed.len(), texts(&listed)),
                (all.len(), texts(&all)),
                "{text} in {rules}"
            );
            proved += usize::from(solution.method == "proved-law");
        }
        assert!(proved > 0, "{rules}");
    }
}

#[test]
fn counts() {
    for rules in GAMES {
        let (outcomes, mut solver) = (searched(rules), with_a_proof(rules));
        for [a, b] in [[0..=SIDE, 0..=SIDE], [3..=77, 5..=64], [8..=8, 13..=13], [9..=20, 0..=1]] {
            let ranges = format!("{}..{} {}..{}", a.start(), a.end(), b.start(), b.end());
            let inside: Vec<&Outcome> = a
                .flat_map(|a| b.clone().map(move |b| vec![a.into(), b.into()]))
                .filter_map(|position: Vec<Datum>| outcomes.get(&position))
                .collect();
            let losing = inside.iter().filter(|&&&outcome| outcome == Outcome::Loss).count();
            let count = solver.count(&ranges, CountOptions::new(), &ample()).unwrap();
            let due = (inside.len().into(), losing.into());
            assert_eq!((count.positions, count.losing), due, "{ranges} in {rules}");
        }
    }
}

const COINS: &str = "def moves(n):\n    return [n - take for take in (1, 3, 4) if take <= n]\n";
const NIM: &str = "def moves(a, b):
    for k in range(1, a + 1): yield a - k, b
    for k in range(1, b + 1): yield a, b - k
";

fn values(solver: &mut Solver, ranges: &str) -> Vec<u64> {
    let mut values = Vec::new();
    let table = solver.table(ranges, TableOptions::new().values(true), &ample(), |row| {
        values.push(row.value.unwrap().try_into().unwrap());
        ControlFlow::Continue(())
    });
    table.map(|()| values).unwrap()
}

#[test]
fn a_table_has_each_row_once_whichever_method_makes_it() {
    let period = [0, 1, 0, 1, 2, 3, 2];
    // 10^18 leaves 1 when it is divided by 7.
    assert_eq!(values(&mut open(COINS), "10^18-1..10^18+5"), period);
    // The first rows are searched, and the others are out of reach.
    let rules = "def start(k, n): return n + 7 * 10**15 if k else n\n".to_owned() + COINS;
    assert_eq!(values(&mut open(&rules), "0..2 0..6"), period.repeat(3));
}

#[test]
fn values_are_counted_as_a_table_adds_them_up() {
    let mut solver = open(NIM);
    solver.law(LawOptions::new().values(true), &ample()).unwrap();
    for ranges in ["0..70 0..70", "37..99 5..64"] {
        let (all, options) = (values(&mut open(NIM), ranges), CountOptions::new().values(true));
        let count = solver.count(ranges, options, &ample()).unwrap();
        let due =
            [all.iter().sum(), *all.iter().max().unwrap()].map(|total: u64| Some(total.into()));
        assert_eq!([count.value_sum, count.max_value], due, "{ranges}");
    }
    let count = solver.count("0..2^70-1 5", CountOptions::new().values(true), &ample()).unwrap();
    assert_eq!(count.max_value, Some(((1u128 << 70) - 1).into()));
}

#[test]
fn a_law_is_proved_once() {
    let mut solver = open(NIM);
    solver.law(LawOptions::new().values(true), &ample()).unwrap();
    // No proof fits in so few steps.
    let budget = grundy::internal::inner_budget(ample()).portion(1 << 15, Duration::MAX);
    let solution =
        solver.solve("10^30 10^30", SolveOptions::new(), &grundy::internal::public_budget(budget));
    assert_eq!(solution.unwrap().method, "proved-law");
}

#[test]
fn a_law_takes_up_the_proof_that_answered_a_position() {
    let steps_of_law = |solver: &mut Solver| {
        let budget = grundy::internal::inner_budget(ample());
        let law = solver.law(LawOptions::new(), &grundy::internal::public_budget(budget.clone()));
        (law.map(|law| (law.status, law.formula)).unwrap(), budget.steps())
    };
    for rules in GAMES {
        let mut solver = open(rules);
        solver.solve("10^30 10^31", SolveOptions::new(), &ample()).unwrap();
        let ((again, fewer), (fresh, steps)) =
            (steps_of_law(&mut solver), steps_of_law(&mut open(rules)));
        assert_eq!(again, fresh, "{rules}");
        assert!(fewer < steps, "{fewer} steps against {steps} for {rules}");
    }
}

#[test]
fn a_sum_lists_the_moves_that_raise_a_value_too() {
    // The heap has the value 0, and moves to heaps with the values 2, 2 and 1.
    let moves = open(COINS).solve("7*10^20+7 + nim 2", SolveOptions::new().all(true), &ample());
    let moves =
        moves.unwrap().moves.into_iter().map(|each| (each.part.unwrap(), each.to.to_string()));
    let due = [(0, "[700000000000000000006]"), (0, "[700000000000000000004]"), (1, "[0]")];
    assert_eq!(Vec::from_iter(moves), due.map(|(part, to)| (part, to.to_owned())));
}

#[test]
fn a_game_of_any_size_is_explained_and_played() {
    let explained = open(COINS).solve("10^18", SolveOptions::new().explain(true), &ample());
    let explanation = explained.unwrap().explanation.unwrap();
    assert_eq!((explanation.refutations.len(), explanation.line.len()), (2, 1_000));
    let solver = open(GAMES[0]);
    let mut play = Play::new(solver, "10^15 2*10^15", &ample()).unwrap();
    assert_eq!(play.turn(5, &ample()).unwrap().moves.len(), 5);
    let best = play.best(&ample()).unwrap().unwrap();
    assert_eq!(play.make(&best.text, &ample()).unwrap().outcome, Outcome::Win);
    assert_eq!(play.make("to 10^15 77", &ample()).unwrap().outcome, Outcome::Loss);
    assert_eq!(play.make("k = 123456789012", &ample()).unwrap().outcome, Outcome::Loss);
    let refused = play.make("to 5 76", &ample()).unwrap_err();
    assert!(refused.to_string().contains("is not a move here"), "{refused}");
}
