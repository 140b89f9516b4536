//! A proof by an SMT solver that holds, and what follows from it for positions of any size.

use std::sync::Arc;
use std::time::Duration;

use grundy_core::logic::{Point, With};
use grundy_core::{Budget, Datum, Error, Outcome, Quantity, Result};
use grundy_rules::{Cases, Clause, Shape, WideLogic};
use grundy_smt::{Detail, Z3, script};
use num_bigint::{BigInt, BigUint};
use num_traits::{Signed, Zero};

use super::claims::{Claim, Demand, SmtProof, Terms, claims};
use super::syntax::TARGET;
use crate::PartMove;
use crate::claims::{LOSS, ends_in, goes_on};

/// A law that is proved.
#[derive(Clone, Debug)]
pub struct SmtTheory {
    proof: SmtProof,
    terms: Terms,
    logic: Arc<WideLogic>,
    scripts: Vec<Script>,
}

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

impl Judge<'_> {
    /// The script that shows the claim at this place to hold, if one does.
    fn shown(&mut self, claim: &Claim, place: usize, budget: &Budget) -> Result<Option<Script>> {
        let mut last = String::new();
        for &detail in self.details.get(place..=place).unwrap_or(&Detail::ALL) {
            let script = claim.script(detail, budget)?;
            if script.text != last {
                match self.z3.can_hold(&script.text, self.time, budget)? {
                    Some(false) => return Ok(Some(script)),
                    Some(true) => last = script.text,
                    None => break,
                }
            }
        }
        Ok(None)
    }
}

/// Why a proof is not shown to hold.
#[derive(Clone, Debug)]
pub struct Flaw {
    /// What the claim is about, if the proof gets as far as claims.
    pub demand: Option<Demand>,
    /// The flaw in words.
    pub text: String,
}

fn too_large() -> Error {
    Error::input("the position is too large to work the law out").past_limit()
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

impl SmtProof {
    fn read(&self, logic: &WideLogic) -> std::result::Result<Terms, &'static str> {
        Terms::of(self, &logic.position)
            .ok_or("the proof has an expression that does not suit the position")
    }

    /// All that must hold for the law to be true, and for a formula of this quantity to give it.
    pub fn claims(
        &self,
        logic: &WideLogic,
        formula: Option<(&Cases, Quantity)>,
    ) -> std::result::Result<Vec<Claim>, &'static str> {
        claims(&self.read(logic)?, logic, formula)
    }
}

impl SmtTheory {
    /// Checks a proof against the rules, with no trust in it, and a formula against its law.
    /// Nothing else makes an `SmtTheory`.
    pub fn establish(
        proof: SmtProof,
        logic: Arc<WideLogic>,
        formula: Option<(&Cases, Quantity)>,
        mut judge: Judge<'_>,
        budget: &Budget,
    ) -> Result<std::result::Result<Self, Flaw>> {
        let read =
            proof.read(&logic).and_then(|terms| Ok((claims(&terms, &logic, formula)?, terms)));
        let (claims, terms) = match read {
            Ok(both) => both,
            Err(text) => return Ok(Err(Flaw { demand: None, text: text.into() })),
        };
        let mut scripts = Vec::new();
        for (place, claim) in claims.iter().enumerate() {
            let Some(script) = judge.shown(claim, place, budget)? else {
                let text = format!("Z3 cannot show that {}", claim.text);
                return Ok(Err(Flaw { demand: Some(claim.demand), text }));
            };
            scripts.push(script);
        }
        Ok(Ok(Self { proof, terms, logic, scripts }))
    }

    /// The proof.
    pub fn proof(&self) -> &SmtProof {
        &self.proof
    }

    /// Each claim in words, and as SMT-LIB.
    pub fn scripts(&self) -> &[Script] {
        &self.scripts
    }

    /// What the variables of the proof stand for.
    pub fn position(&self) -> &Shape {
        &self.logic.position
    }

    fn point(&self, part: &Datum) -> Point {
        self.position().point(part.as_list().unwrap_or_default())
    }

    fn law_at(&self, part: &Point) -> Result<BigInt> {
        self.terms.law.at(part).ok_or_else(too_large)
    }

    fn total(&self, parts: impl IntoIterator<Item = Point>, budget: &Budget) -> Result<BigInt> {
        parts.into_iter().try_fold(BigInt::ZERO, |total, part| {
            budget.check().and(Ok(total ^ self.law_at(&part)?))
        })
    }

    /// The outcome, and the value if the law has values, of parts that valid arguments lead to and at
    /// which the game is not over.
    pub fn decide(&self, parts: &[Datum], budget: &Budget) -> Result<(Outcome, Option<BigUint>)> {
        let total = self.total(parts.iter().map(|part| self.point(part)), budget)?;
        Ok(match self.terms.quantity.is_value() {
            true => (Outcome::loss_if(total.is_zero()), Some(total.into_parts().1)),
            false => (Outcome::loss_if(!total.is_zero()), None),
        })
    }

    /// Whether logic has the very parts that a clause leaves, and not only their items in some order.
    fn is_exact(&self, clause: &Clause) -> bool {
        let mut rows = clause.rows.iter().flat_map(|rows| rows.iter().zip(self.position().rows()));
        rows.all(|(row, (.., is_sorted))| is_sorted || !row.is_shuffled)
    }

    /// A move of the strategy from such parts to a smaller value, or to a loss if the law is of the
    /// outcomes. It may have none even where there is one, if moves sort a row that is no bag.
    pub fn move_to_value(
        &self,
        parts: &[Datum],
        value: &BigUint,
        budget: &Budget,
    ) -> Result<Option<PartMove>> {
        let is_of_values = self.terms.quantity.is_value();
        let change = self.decide(parts, budget)?.1.map(|total| BigInt::from(total ^ value));
        for (place, part) in parts.iter().enumerate() {
            let point = self.point(part);
            let own = self.law_at(&point)?;
            let target = change.as_ref().map_or(BigInt::ZERO, |change| &own ^ change);
            if if is_of_values { target >= own } else { !own.is_zero() } {
                continue;
            }
            for (clause, rounds) in self.terms.moves(&self.logic).filter(|own| self.is_exact(own.0))
            {
                budget.check()?;
                let given = [(TARGET, target.clone())];
                let counters = clause.counters.iter().zip(rounds).map(|((var, _), round)| {
                    Some((*var, round.at(&With(&point, &given)).filter(|own| !own.is_negative())?))
                });
                let Some(counters) = counters.collect::<Option<Vec<_>>>() else { continue };
                let values = &With(&point, &counters);
                let [ends, plays_on] = [ends_in(clause, LOSS), goes_on(clause)]
                    .map(|own| own.at(values) == Some(true));
                let Some(left) = (ends || plays_on).then(|| clause.leaves(values)).flatten() else {
                    continue;
                };
                let after =
                    if ends { BigInt::from(1) } else { self.total(left.iter().cloned(), budget)? };
                if if is_of_values { after == target } else { !after.is_zero() } {
                    let leaves =
                        left.iter().map(|own| Datum::List(self.position().values(own))).collect();
                    return Ok(Some(PartMove {
                        part: place,
                        leaves,
                        origin: clause.origin(values),
                    }));
                }
            }
        }
        Ok(None)
    }
}
