//! Answers from a proof agree with a search, where a search can give them too.

use std::collections::HashMap;
use std::ops::ControlFlow;
use std::time::Duration;

use grundy::{Budget, CountOptions, Datum, Outcome, SolveOptions, Solver, TableOptions};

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

/// `table` always searches.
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
