//! Makes the claims of a stored proof by an SMT solver anew, from the rules.

use std::sync::Arc;
use std::time::Duration;

use grundy_core::{Budget, Quantity, Result};
use grundy_proofs::smt::{Judge, SmtProof, SmtTheory};
use grundy_rules::{Cases, RuleFile, WideLogic};
use grundy_smt::{Detail, Z3};

use super::expressions::OTHER_CLAIMS;
use super::format::File;
use super::smt::{StoredClaim, StoredSmt};

/// What Z3 has for one claim.
const CLAIM_TIME: Duration = Duration::from_secs(60);

/// The rules and the formula of a certificate, as logic.
fn logic_of(file: &File, budget: &Budget) -> Result<(WideLogic, Option<Cases>)> {
    let (logic, names) = match &file.function {
        Some(function) => (function.logic(file.source()?, budget)?, RuleFile::empty()),
        None => file
            .open_rules(budget)
            .and_then(|(opened, rules)| Ok((rules.wide_logic(budget)?, opened.file)))?,
    };
    let parameters = &logic.arguments.parameters;
    let formula = |text: &str| {
        names
            .formula(text, parameters, file.claim.into(), file.convention(), budget)?
            .wide_logic(budget)
    };
    let formula = file.formula.as_deref().map(formula).transpose()?;
    Ok((logic, formula))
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
            Ok(theory) => (!self.has_claims_of(&theory)).then(|| OTHER_CLAIMS.into()),
        })
    }

    /// The claims that the rules and the proof give, whether they hold or not. Or else why there are none.
    pub(super) fn fresh_claims(
        &self,
        file: &File,
        budget: &Budget,
    ) -> Result<std::result::Result<Vec<StoredClaim>, &'static str>> {
        let (proof, (logic, formula)) = (self.proof()?, logic_of(file, budget)?);
        let claims =
            match proof.claims(&logic, formula.as_ref().map(|cases| (cases, file.claim.into()))) {
                Ok(claims) => claims,
                Err(flaw) => return Ok(Err(flaw)),
            };
        let details = self.details().into_iter().chain(std::iter::repeat(Detail::Products));
        let scripts = claims
            .iter()
            .zip(details)
            .map(|(claim, detail)| Ok(claim.script(detail, budget)?.into()));
        scripts.collect::<Result<_>>().map(Ok)
    }
}
