//! Has an SMT solver decide the claims of a proof.

use std::time::Duration;

use grundy_core::{Budget, Result};
use grundy_rules::WideLogic;
use grundy_smt::{Detail, Z3, script};

use super::claims::{Claim, Demand, Stated};
use super::proof::SmtProof;

/// A claim, as a solver is asked it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Script {
    /// The claim in words.
    pub claim: String,
    /// How much the solver is told.
    pub detail: Detail,
    /// SMT-LIB to which the answer is `unsat` only if the claim holds.
    pub text: String,
}

/// What decides claims.
pub struct Judge<'a> {
    /// The solver.
    pub z3: &'a mut Z3,
    /// What it has for one question.
    pub time: Duration,
    /// The detail that each claim is known to need. The others get more and more.
    pub details: &'a [Detail],
}

/// Why a proof is not shown to hold.
#[derive(Clone, Debug)]
pub struct Flaw {
    /// What the claim is about, if the proof gets as far as claims.
    pub demand: Option<Demand>,
    /// The flaw in words.
    pub text: String,
}

impl Claim {
    /// It as SMT-LIB.
    pub fn script(&self, detail: Detail, budget: &Budget) -> Result<Script> {
        let (claim, body) = (self.text.clone(), script(&self.wrong, &self.sorted, detail, budget)?);
        Ok(Script {
            text: format!("; Claim: {claim}.\n; It holds if the answer is unsat.\n{body}"),
            claim,
            detail,
        })
    }
}

impl Judge<'_> {
    /// The script that shows the claim at this place to hold, if one does.
    pub fn shown(
        &mut self,
        claim: &Claim,
        place: usize,
        budget: &Budget,
    ) -> Result<Option<Script>> {
        let mut last = String::new();
        for &detail in self.details.get(place..=place).unwrap_or(&Detail::ALL) {
            let script = claim.script(detail, budget)?;
            if script.text != last {
                match self.z3.can_hold(&script.text, detail, self.time, budget)? {
                    Some(false) => return Ok(Some(script)),
                    Some(true) => last = script.text,
                    None => break,
                }
            }
        }
        Ok(None)
    }

    /// The scripts that show all the claims of a proof to hold, or else its first flaw.
    pub fn decide(
        &mut self,
        proof: &SmtProof,
        logic: &WideLogic,
        formula: Option<Stated<'_>>,
        budget: &Budget,
    ) -> Result<std::result::Result<Vec<Script>, Flaw>> {
        let claims = match proof.claims(logic, formula) {
            Ok(claims) => claims,
            Err(text) => return Ok(Err(Flaw { demand: None, text: text.into() })),
        };
        let mut scripts = Vec::new();
        for (place, claim) in claims.iter().enumerate() {
            let Some(script) = self.shown(claim, place, budget)? else {
                let text = format!("Z3 cannot show that {}", claim.text);
                return Ok(Err(Flaw { demand: Some(claim.demand), text }));
            };
            scripts.push(script);
        }
        Ok(Ok(scripts))
    }
}
