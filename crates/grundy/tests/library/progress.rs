//! Work says how far it has come, also where a formula or a period makes each step trivial.

use std::ops::ControlFlow;

use grundy::{Budget, SolveOptions, Solver, TableOptions};

#[test]
fn a_stopped_table_counts_its_rows() {
    let (mut solver, budget) = (Solver::new("subtraction:1,4").unwrap(), Budget::new());
    let stopped = solver.table("1..10^6", TableOptions::new(), &budget, |_| {
        budget.cancel();
        ControlFlow::Continue(())
    });
    assert_eq!(stopped.unwrap_err().to_string(), "interrupted after 4,095 of 1,000,000 rows");
}

#[test]
fn the_last_report_is_about_the_last_work() {
    let many_heaps = "7 ".repeat(5000);
    for (game, position, all, expected) in [
        ("subtraction:2,5,7", "10^15", false, None),
        ("subtraction:1,3,5,7", "9", true, Some("4 winning moves")),
        ("stone-game", &many_heaps, false, Some("4,095 numbers read")),
    ] {
        let (mut solver, budget) = (Solver::new(game).unwrap(), Budget::new());
        solver.solve(position, SolveOptions::new().all(all), &budget).unwrap();
        assert_eq!(budget.progress().map(|progress| progress.to_string()).as_deref(), expected);
    }
}
