//! Makes the claims of a stored proof by an SMT solver anew, from the rules.

use std::sync::Arc;
use std::time::Duration;

use grundy_core::{Budget, Error, Quantity, Result};
use grundy_proofs::smt::{Judge, SmtProof, SmtTheory};
use grundy_rules::{Cases, WideLogic};
use grundy_smt::{Detail, Z3};

use super::format::File;
use super::smt::{StoredClaim, StoredSmt};

/// What Z3 has for one claim.
const CLAIM_TIME: Duration = Duration::from_secs(60);

/// The rules and the formula of a certificate, as logic.
fn logic_of(file: &File, budget: &Budget) -> Result<(WideLogic, Option<Cases>)> {
    let opened = file.open_rules(budget)?;
    let source = opened.rule_source.as_ref().ok_or_else(|| Error::input("there are no rules"))?;
    let formula = |text: &str| opened.formula(text, file.claim.into(), budget)?.wide_logic(budget);
    Ok((source.rules.wide_logic(budget)?, file.formula.as_deref().map(formula).transpose()?))
}

impl StoredSmt {
    /// Makes the claims anew from the rules, and has them decided.
    pub(super) fn flaw(
        &self,
        proof: SmtProof,
        file: &File,
        z3: &mut Z3,
        budget: &Budget,
    ) -> Result<Option<String>> {
        let ((logic, formula), quantity) = (logic_of(file, budget)?, Quantity::from(file.claim));
        if quantity.is_value() && !proof.quantity.is_value() {
            return Ok(Some("it claims the values, and its law has none".into()));
        }
        let formula = formula.as_ref().map(|cases| (cases, quantity));
        let judge = Judge { z3, time: CLAIM_TIME, details: &self.details() };
        Ok(match SmtTheory::establish(proof, Arc::new(logic), formula, judge, budget)? {
            Err(flaw) => Some(flaw.text),
            Ok(theory) => (!self.has_claims_of(&theory))
                .then(|| "its claims are not those that its rules and its law give".into()),
        })
    }

    /// The claims that the rules and the proof give, whether they hold or not.
    pub(super) fn fresh_claims(&self, file: &File, budget: &Budget) -> Result<Vec<StoredClaim>> {
        let (proof, (logic, formula)) = (self.proof()?, logic_of(file, budget)?);
        let claims = proof.claims(&logic, formula.as_ref().map(|cases| (cases, file.claim.into())));
        let claims =
            claims.map_err(|flaw| Error::input(format!("it has no claims to export: {flaw}")))?;
        let details = self.details().into_iter().chain(std::iter::repeat(Detail::Products));
        claims
            .iter()
            .zip(details)
            .map(|(claim, detail)| Ok(claim.script(detail, budget)?.into()))
            .collect()
    }
}
