//! The parts of a certificate that hold a proof by automata.

use grundy_automata::{Dfa, Numeration};
use grundy_core::logic::Linear;
use grundy_core::{Budget, Result};
use grundy_proofs::claims::{Claims, Statement};
use grundy_proofs::syntax::{Expression, Reader};
use grundy_rules::Shape;
use serde::{Deserialize, Serialize};

use super::damage::damaged;
use super::expressions::{EDITION, parsed};
use crate::Automaton;

/// The most numbers that an automaton reads.
const MAX_NUMBERS: usize = 9;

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
    pub(super) edition: u32,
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

    pub(super) fn read(&self, key: &str, budget: &Budget) -> Result<Option<Dfa>> {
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
    pub(super) fn read(&self, shape: &Shape) -> Result<Option<Linear>> {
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
