//! A proof in a phrase.

use grundy_core::logic::Linear;
use grundy_core::wording::counted;
use grundy_proofs::Proved;
use grundy_rules::Shape;
use itertools::Itertools;

use super::terms::in_python;

/// A ranking, as a tuple if it has several measures.
pub(super) fn ranking_in_words(ranking: &[Linear], shape: &Shape) -> String {
    // That a measure stops at 0 is a detail.
    let plain = |own: &Linear| match own.cases() {
        Some((_, zero, rest)) if zero == 0.into() && rest.clone().natural() == *own => rest,
        _ => own.clone(),
    };
    let measures = ranking.iter().map(|own| in_python(&plain(own), shape)).join(", ");
    if ranking.len() == 1 { measures } else { format!("({measures})") }
}

/// A proof in a phrase.
pub fn describe(proved: &Proved) -> String {
    match proved {
        Proved::Automata(theory) => {
            let (proof, law) = (theory.proof(), &theory.proof().law);
            format!(
                "an automaton of {} in {} agrees with the moves, and {} {}",
                counted(law.states(), "state"),
                law.numeration(),
                if proof.may_draw {
                    "the winner can answer each move so that the two lower"
                } else {
                    "each move lowers"
                },
                ranking_in_words(&proof.ranking, theory.position())
            )
        }
        Proved::Smt(theory) => {
            let ranking = ranking_in_words(theory.terms().2, theory.position());
            let Some(own) = &theory.logic().recurrence else {
                return format!(
                    "Z3 shows that the law agrees with the moves, and each move lowers {ranking}"
                );
            };
            let given =
                own.given.as_ref().map_or(String::new(), |given| format!("where {given}, "));
            match own.calls.is_empty() {
                true => format!("{given}Z3 shows that the function gives the law"),
                false => format!(
                    "{given}Z3 shows that the law meets the function's recurrence, and each call lowers {ranking}"
                ),
            }
        }
    }
}
