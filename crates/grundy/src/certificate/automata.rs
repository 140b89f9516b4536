//! The parts of a certificate that hold a proof by automata.

use std::sync::Arc;

use grundy_automata::{Decider, Dfa, Numeration};
use grundy_core::logic::Linear;
use grundy_core::{Budget, Quantity, Result};
use grundy_proofs::claims::{Claims, Statement};
use grundy_proofs::syntax::{Expression, Reader};
use grundy_proofs::{Proof, Theory};
use grundy_rules::{Logic, Shape};
use serde::{Deserialize, Serialize};

use super::damage::damaged;
use super::format::{EDITION, File, parsed};
use super::verify::wrong_formula;
use crate::Automaton;

/// The most numbers that an automaton reads, and the most measures in a ranking.
const MAX_NUMBERS: usize = 9;
const MAX_MEASURES: usize = 16;

/// An [`Automaton`] in a file. An answer may gain a key without a new version of the format.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "an automaton")]
pub(super) struct Stored {
    recurrence: Vec<u32>,
    numbers: usize,
    accepting: Vec<bool>,
    transitions: Vec<Vec<u32>>,
}

/// A measure. Version 1 has only the first two kinds.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase", deny_unknown_fields)]
pub(super) enum Rank {
    Sum { weights: Vec<i64>, constant: i64 },
    Largest,
    Number(String),
}

#[derive(PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredStatement {
    text: String,
    numbers: usize,
    statement: String,
}

#[derive(PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "the claims of a proof")]
pub(super) struct StoredClaims {
    edition: u32,
    definitions: Vec<StoredStatement>,
    flaws: Vec<StoredStatement>,
}

impl StoredClaims {
    pub(super) fn of(claims: &Claims<'_>) -> Self {
        let stored = |own: &Statement| StoredStatement {
            text: own.text.clone(),
            numbers: own.numbers,
            statement: Expression::from(&own.prop).to_string(),
        };
        let [definitions, flaws] =
            [&claims.definitions, &claims.wrongs].map(|all| all.iter().map(stored).collect());
        Self { edition: EDITION, definitions, flaws }
    }
}

impl Stored {
    pub(super) fn of(dfa: &Dfa) -> Self {
        let Automaton { recurrence, third_factor, numbers, accepting, transitions } =
            Automaton::of(dfa);
        Self {
            recurrence: recurrence.into_iter().chain(third_factor).collect(),
            numbers,
            accepting,
            transitions,
        }
    }

    fn read(&self, key: &str, budget: &Budget) -> Result<Option<Dfa>> {
        let numeration = Numeration::of(&self.recurrence).filter(|_| self.numbers <= MAX_NUMBERS);
        let numeration = numeration.ok_or_else(|| {
            damaged(format!("`{key}` has a numeration or a count of numbers that is not known"))
        })?;
        let letters = (numeration.radix() as usize).pow(self.numbers as u32);
        let is_row = |row: &Vec<u32>| {
            row.len() == letters && row.iter().all(|&state| (state as usize) < self.accepting.len())
        };
        if self.accepting.is_empty()
            || self.transitions.len() != self.accepting.len()
            || !self.transitions.iter().all(is_row)
        {
            return Err(damaged(format!(
                "`{key}` does not have one state for each state and letter"
            )));
        }
        Dfa::from_table(numeration, self.numbers, &self.transitions, &self.accepting, budget)
    }
}

impl Rank {
    pub(super) fn of(measure: &Linear) -> Self {
        Self::Number(Expression::from(measure).to_string())
    }

    /// `None` if it does not suit the position.
    fn read(&self, shape: &Shape) -> Result<Option<Linear>> {
        let numbers = shape.variables().into_iter();
        Ok(match self {
            Self::Sum { weights, constant } => (weights.len() == shape.width()).then(|| {
                numbers.zip(weights).map(|(own, &weight)| own.times(weight)).sum::<Linear>()
                    + (*constant).into()
            }),
            Self::Largest => Some(numbers.reduce(Linear::max_with).unwrap_or_else(|| 0.into())),
            Self::Number(text) => Reader::new(shape, false).number(&parsed(text)?),
        })
    }
}

/// A proof by automata, as a file has it.
pub(super) struct StoredProof<'a> {
    ranking: &'a [Rank],
    /// Its automata, unless one gives a number different answers by its leading zeros.
    automata: Option<(Dfa, Dfa)>,
    file: &'a File,
}

impl<'a> StoredProof<'a> {
    pub(super) fn new(
        file: &'a File,
        ranking: &'a [Rank],
        [domain, law]: [&Stored; 2],
        budget: &Budget,
    ) -> Result<Self> {
        if ranking.len() > MAX_MEASURES {
            return Err(damaged("its ranking is too long"));
        }
        Ok(Self {
            ranking,
            automata: domain.read("domain", budget)?.zip(law.read("law", budget)?),
            file,
        })
    }

    /// The proof, or why it cannot be one of these rules.
    pub(super) fn proof(&self, logic: &Logic) -> Result<std::result::Result<Proof, &'static str>> {
        let Some((domain, law)) = self.automata.clone() else {
            return Ok(Err(
                "an automaton gives one number different answers, by its leading zeros",
            ));
        };
        let ranking = self
            .ranking
            .iter()
            .map(|own| own.read(&logic.position))
            .collect::<Result<Option<_>>>()?;
        Ok(match ranking.map(|ranking| Proof { domain, law, ranking, may_draw: self.file.draws }) {
            None => Err("the proof is for another count of numbers than the rules have"),
            Some(proof)
                if Quantity::from(self.file.claim).is_value() && !proof.quantity().is_value() =>
            {
                Err("it claims the values, and its law has none")
            }
            Some(proof) => Ok(proof),
        })
    }

    /// Makes the claims anew from the rules, and decides them.
    pub(super) fn flaw(&self, budget: &Budget) -> Result<Option<String>> {
        let (file, (opened, rules)) = (self.file, self.file.open_rules(budget)?);
        let logic = Arc::new(rules.logic(budget)?);
        let proof = match self.proof(&logic)? {
            Ok(proof) => proof,
            Err(flaw) => return Ok(Some(flaw.into())),
        };
        let mut decider = Decider::new(proof.law.numeration(), budget);
        let theory = match Theory::establish(proof, logic, &mut decider)? {
            Ok(theory) => theory,
            Err(flaw) => return Ok(Some(flaw)),
        };
        let mut flaws = Vec::new();
        if let Some(text) = &file.formula {
            flaws.extend(wrong_formula(
                theory.compare(&opened.formula(text, file.claim.into(), budget)?, budget)?,
            ));
        }
        if let Some(text) = &file.draw_formula {
            flaws.extend(wrong_formula(
                theory.compare_draws(&opened.formula(text, Quantity::Outcome, budget)?, budget)?,
            ));
        }
        let stored = file.claims.as_ref().filter(|own| own.edition == EDITION);
        let differs = stored.is_some_and(|own| *own != StoredClaims::of(&theory.claims()));
        Ok(flaws.into_iter().next().or_else(|| differs.then(|| super::format::OTHER_CLAIMS.into())))
    }
}
