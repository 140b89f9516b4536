//! A law that is proved, by either decider.

use grundy_core::{Budget, Datum, Outcome, Quantity, Result};
use num_bigint::BigUint;

use crate::Theory;
use crate::smt::SmtTheory;

/// A proof that holds.
#[derive(Clone, Debug)]
pub enum Proved {
    /// Automata have decided its claims.
    Automata(Box<Theory>),
    /// Z3 has.
    Smt(Box<SmtTheory>),
}

impl From<Theory> for Proved {
    fn from(theory: Theory) -> Self {
        Self::Automata(theory.into())
    }
}

impl From<SmtTheory> for Proved {
    fn from(theory: SmtTheory) -> Self {
        Self::Smt(theory.into())
    }
}

impl Proved {
    /// What the law gives.
    pub fn quantity(&self) -> Quantity {
        match self {
            Self::Automata(theory) => theory.proof().quantity(),
            Self::Smt(theory) => theory.proof().quantity,
        }
    }

    /// The proof, if it has automata. Those answer more questions.
    pub fn automata(&self) -> Option<&Theory> {
        if let Self::Automata(theory) = self { Some(theory) } else { None }
    }

    /// The outcome, and the value if the law has values, of parts that valid arguments lead to and at
    /// which the game is not over.
    pub fn decide(&self, parts: &[Datum], budget: &Budget) -> Result<(Outcome, Option<BigUint>)> {
        match self {
            Self::Automata(theory) => theory.decide(parts, budget),
            Self::Smt(theory) => theory.decide(parts, budget),
        }
    }
}
