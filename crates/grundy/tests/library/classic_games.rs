//! The laws of the classic games, and the input that only they take or refuse.

use grundy::{Budget, CheckOptions, CountOptions, LawOptions, SolveOptions, Solver, Status};

#[test]
fn each_law_is_proved_and_agrees_with_solved_positions() {
    let with_values = ["moores-nim:1", "staircase", "euclid"];
    let others = ["moores-nim:2", "moores-nim:3", "wythoff", "fibonacci-nim"];
    let outcomes = with_values.iter().chain(&others);
    let questions = outcomes
        .flat_map(|game| [(game, false, false), (game, true, false)])
        .chain(with_values.iter().map(|game| (game, false, true)));
    for (game, misere, values) in questions {
        let (mut solver, budget) =
            (Solver::builder(game).misere(misere).build().unwrap(), Budget::new());
        let law = solver.law(LawOptions::new().values(values), &budget).unwrap();
        assert_eq!(law.status, Status::Proved, "{game}");
        let verified = grundy::verify(law.certificate().unwrap().as_bytes(), game, &budget);
        assert!(verified.unwrap().holds, "{game}");
        // A check tries small positions before it turns to the theorem.
        let options = CheckOptions::new().values(values);
        let check = solver.check(&law.formula.unwrap(), options, &budget).unwrap();
        assert_eq!(check.status, Status::Proved, "{game}, misère {misere}: {}", check.why);
        assert!(check.checked > 100, "{game}");
    }
}

#[test]
fn the_cap_of_fibonacci_nim_may_be_left_out() {
    let (mut solver, budget) = (Solver::new("fibonacci-nim").unwrap(), Budget::new());
    let mut solve = |position| solver.solve(position, SolveOptions::new().all(true), &budget);
    let opening = solve("20").unwrap();
    assert_eq!(solve("20 19").unwrap(), opening);
    assert_eq!(solve("[20,19]").unwrap(), opening);
    assert_ne!(solve("20 20").unwrap(), opening);
    let error = solve("1 2 3").unwrap_err().to_string();
    assert_eq!(error, "the position has 3 parts, but this game takes 1 or 2");
    assert_eq!(solver.columns("1..9", &budget).unwrap(), ["n"]);
    assert_eq!(solver.columns("1..9 2", &budget).unwrap(), ["n", "cap"]);
    // The law of the opening says that 8 loses, whatever the cap.
    let count = solver.count("8 7..9", CountOptions::new().trust_law(true), &budget).unwrap();
    assert_eq!(count.losing, 1u32.into());
}

#[test]
fn bad_input_and_values_out_of_reach_are_refused_with_a_way_forward() {
    for (game, position, cause) in [
        ("euclid", "3 0", "`b`: 0 is not allowed"),
        ("moores-nim", "1", "needs its K"),
        ("moores-nim:0", "1", "K must be from 1"),
        ("moores-nim:2", "1 2 3 10^30", "out of reach"),
        ("moores-nim:2", "10^6 10^7 10^8 10^9", "memory"),
        ("wythoff", "1 10^30", "out of reach"),
        ("wythoff", "10^9 10^9", "memory"),
        ("fibonacci-nim", "10^30", "out of reach"),
    ] {
        let options = SolveOptions::new().value(true);
        let solved = Solver::new(game)
            .and_then(|mut solver| solver.solve(position, options, &Budget::new()));
        let error = solved.unwrap_err();
        assert!(error.to_string().contains(cause) && error.help().is_some(), "{game}: {error}");
    }
}
