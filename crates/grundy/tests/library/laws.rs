//! Laws through the library.

use std::time::Duration;

use grundy::{
    Budget, CheckOptions, ErrorKind, Language, LawOptions, Outcome, SolveOptions, Solver, Status,
};

/// The call of `factorial` is always 1, and keeps the law from a proof.
const RULES: &str = "from math import factorial\nMOST = 3\n\
                     def moves(n):\n    yield from range(max(n - MOST * factorial(n % 2), 0), n)\n";

fn coins() -> Solver {
    Solver::builder("coins.py").rules(RULES).constant("MOST", "4").build().unwrap()
}

fn ample() -> Budget {
    Budget::new().time(Duration::from_secs(600)).memory(1 << 29)
}

#[test]
fn one_solver_finds_checks_exports_and_trusts_a_law() {
    let mut solver = coins();
    let law = solver.law(LawOptions::new().values(true), &ample()).unwrap();
    assert_eq!((law.status, law.formula.as_deref()), (Status::Checked, Some("n % 5")));
    assert!(law.unproved.as_ref().unwrap().starts_with("`factorial(n % 2)` (line 4) "), "{law:?}");
    let code = law.emit(Language::Rust).unwrap();
    assert!(code.ends_with("pub fn value(n: i64) -> i64 {\n    n % 5\n}\n"), "{code}");

    let check = solver.check("n % 5 == 0 or n == 77", CheckOptions::new(), &ample()).unwrap();
    assert_eq!((check.status, check.counterexample), (Status::Refuted, Some(vec![77.into()])));

    let options = SolveOptions::new().value(true).trust_law(true);
    let solution = solver.solve("10^40+2", options, &ample()).unwrap();
    assert_eq!((solution.outcome, solution.value), (Outcome::Win, Some(2u8.into())));
}

#[test]
fn a_law_to_trust_is_looked_for_again_under_a_larger_budget() {
    let (mut solver, options) = (coins(), SolveOptions::new().trust_law(true));
    let error = solver.solve("10^40", options, &ample().memory(1 << 18)).unwrap_err();
    assert!(error.help().unwrap().ends_with("no law was found to trust"), "{error}");
    assert_eq!(solver.solve("10^40", options, &ample()).unwrap().outcome, Outcome::Loss);
}

#[test]
fn one_solver_proves_certifies_and_answers_from_a_law() {
    let rules = RULES.replace(" * factorial(n % 2)", "");
    let mut solver = Solver::builder("coins.py").rules(&rules).build().unwrap();
    let law = solver.law(LawOptions::new(), &ample()).unwrap();
    assert_eq!((law.status, &law.unproved), (Status::Proved, &None));
    let check = solver.check("n % 4", CheckOptions::new().values(true), &ample()).unwrap();
    for certificate in [law.certificate(), check.certificate()] {
        assert!(grundy::verify(certificate.unwrap().as_bytes(), "law", &ample()).unwrap().holds);
    }
    let solution = solver.solve("10^40", SolveOptions::new(), &ample()).unwrap();
    assert_eq!((solution.outcome, solution.method), (Outcome::Loss, "proved-law"));
    assert_eq!(coins().law(LawOptions::new(), &ample()).unwrap().certificate(), None);
}

#[test]
fn a_bad_formula_is_bad_input_and_leaves_the_solver_usable() {
    let mut solver = coins();
    let error = solver.check("m % 5 == 0", CheckOptions::new(), &ample()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Input);
    assert_eq!(solver.solve("10", SolveOptions::new(), &ample()).unwrap().outcome, Outcome::Loss);
}

#[test]
fn a_cancelled_search_is_an_error_and_not_the_absence_of_a_law() {
    let budget = ample();
    budget.cancel();
    assert_eq!(coins().law(LawOptions::new(), &budget).unwrap_err().kind(), ErrorKind::Interrupted);
}
