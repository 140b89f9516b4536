//! Makes the claims of a stored proof by automata anew, from the rules.

use std::sync::Arc;

use grundy_automata::{Decider, Dfa};
use grundy_core::wording::abridged;
use grundy_core::{Budget, Datum, Quantity, Result};
use grundy_proofs::{Comparison, Proof, Theory};
use grundy_rules::Logic;

use super::automata::{Rank, Stored, StoredClaims};
use super::damage::damaged;
use super::expressions::{EDITION, OTHER_CLAIMS};
use super::format::File;

/// The most measures in a ranking.
const MAX_MEASURES: usize = 16;

pub(super) fn wrong_formula(comparison: Comparison) -> Option<String> {
    let Comparison::DiffersAt(at) = comparison else { return None };
    Some(format!(
        "the formula is wrong at ({})",
        at.iter().map(|each: &Datum| abridged(each)).collect::<Vec<_>>().join(", ")
    ))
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
        Ok(flaws.into_iter().next().or_else(|| differs.then(|| OTHER_CLAIMS.into())))
    }
}
