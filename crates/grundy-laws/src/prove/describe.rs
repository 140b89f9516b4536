//! A proof in words.

use grundy_codegen::formula;
use grundy_core::wording::counted;
use grundy_proofs::smt::in_python;
use grundy_proofs::{Measure, Proof, Proved, Theory};
use grundy_terms::compose::{linear, numbers_in};
use grundy_terms::{Op, Term};

/// A proof in a phrase.
pub fn describe(proved: &Proved) -> String {
    let (law, measures) = match proved {
        Proved::Automata(theory) => of_automata(theory),
        Proved::Smt(theory) => {
            let measures =
                theory.proof().ranking.iter().map(|own| in_python(own, theory.position()));
            ("Z3 shows that the law".into(), measures.collect())
        }
    };
    let ranking =
        if measures.len() == 1 { measures.concat() } else { format!("({})", measures.join(", ")) };
    format!("{law} agrees with the moves, and each move lowers {ranking}")
}

/// The law in words, and each measure of the ranking.
fn of_automata(theory: &Theory) -> (String, Vec<String>) {
    let Proof { law, ranking, .. } = theory.proof();
    let numbers = numbers_in(theory.position());
    let measures: Vec<String> = ranking
        .iter()
        .map(|measure| formula(&term_of(measure, &numbers), theory.position()))
        .collect();
    (
        format!("an automaton of {} in {}", counted(law.states(), "state"), law.numeration()),
        measures,
    )
}

fn term_of(measure: &Measure, numbers: &[Term]) -> Term {
    match measure {
        Measure::Weighted(weights, constant) => {
            linear(weights.iter().copied().zip(numbers.iter().cloned()), *constant)
        }
        Measure::Largest if numbers.len() == 1 => numbers[0].clone(),
        Measure::Largest => Term::Apply(Op::Max, numbers.into()),
    }
}
