//! The part of a certificate that holds a proof by an SMT solver.

use grundy_core::{Quantity, Result};
use grundy_proofs::smt::{Script, SmtProof, SmtTheory, Witness};
use grundy_proofs::syntax::Expression;
use grundy_smt::Detail;
use serde::{Deserialize, Serialize};

use super::damage::damaged;
use super::expressions::{EDITION, parsed};

/// The most expressions in a list.
const MAX_EXPRESSIONS: usize = 64;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, expecting = "a proof by an SMT solver")]
pub(super) struct StoredSmt {
    values: bool,
    domain: Vec<String>,
    law: String,
    ranking: Vec<String>,
    strategy: Vec<StoredMove>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    rounds: Vec<Vec<String>>,
    edition: u32,
    claims: Vec<StoredClaim>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredMove {
    line: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    path: Option<usize>,
    rounds: Vec<String>,
}

#[derive(PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredClaim {
    pub(super) claim: String,
    detail: usize,
    pub(super) smtlib: String,
}

fn written(expressions: &[Expression]) -> Vec<String> {
    expressions.iter().map(ToString::to_string).collect()
}

fn each<T, U>(all: &[T], read: impl Fn(&T) -> Result<U>) -> Result<Vec<U>> {
    if all.len() > MAX_EXPRESSIONS {
        return Err(damaged(format_args!("a list in `smt` has over {MAX_EXPRESSIONS} entries")));
    }
    all.iter().map(read).collect()
}

fn claims_of(theory: &SmtTheory) -> Vec<StoredClaim> {
    theory.scripts().iter().cloned().map(Into::into).collect()
}

impl From<Script> for StoredClaim {
    fn from(Script { claim, detail, text }: Script) -> Self {
        Self { claim, detail: detail as usize, smtlib: text }
    }
}

impl StoredSmt {
    pub(super) fn of(theory: &SmtTheory) -> Self {
        let SmtProof { quantity, domain, law, ranking, strategy, rounds } = theory.proof();
        let stored = |own: &Witness| StoredMove {
            line: own.line,
            path: own.path,
            rounds: written(&own.rounds),
        };
        Self {
            values: quantity.is_value(),
            domain: written(domain),
            law: law.to_string(),
            ranking: written(ranking),
            strategy: strategy.iter().map(stored).collect(),
            rounds: rounds.iter().map(|own| written(own)).collect(),
            edition: EDITION,
            claims: claims_of(theory),
        }
    }

    pub(super) fn proof(&self) -> Result<SmtProof> {
        let all = |texts: &[String]| each(texts, |text| parsed(text));
        Ok(SmtProof {
            quantity: Quantity::value_if(self.values),
            domain: all(&self.domain)?,
            law: parsed(&self.law)?,
            ranking: all(&self.ranking)?,
            rounds: each(&self.rounds, |own| all(own))?,
            strategy: each(&self.strategy, |own| {
                Ok(Witness {
                    line: own.line,
                    path: own.path.filter(|_| self.edition == EDITION),
                    rounds: all(&own.rounds)?,
                })
            })?,
        })
    }

    /// How much a solver needs to be told for each claim, as far as that is known.
    pub(super) fn details(&self) -> Vec<Detail> {
        let claims = self.claims.iter().filter(|_| self.edition == EDITION);
        claims.map_while(|own| Detail::ALL.get(own.detail).copied()).collect()
    }

    /// Whether it holds the claims that were decided, or else words them in another way.
    pub(super) fn has_claims_of(&self, theory: &SmtTheory) -> bool {
        self.edition != EDITION || self.claims == claims_of(theory)
    }
}
