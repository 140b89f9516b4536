//! A proof in words.

use grundy_codegen::formula;
use grundy_core::wording::counted;
use grundy_proofs::{Measure, Proof, Theory};
use grundy_terms::compose::{linear, numbers_in};
use grundy_terms::{Op, Term};

/// A proof in a phrase.
pub fn describe(theory: &Theory) -> String {
    let Proof { law, ranking, .. } = theory.proof();
    let numbers = numbers_in(theory.position());
    let measures: Vec<String> = ranking
        .iter()
        .map(|measure| formula(&term_of(measure, &numbers), theory.position()))
        .collect();
    let ranking =
        if measures.len() == 1 { measures.concat() } else { format!("({})", measures.join(", ")) };
    format!(
        "an automaton of {} in {} agrees with the moves, and each move lowers {ranking}",
        counted(law.states(), "state"),
        law.numeration()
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
