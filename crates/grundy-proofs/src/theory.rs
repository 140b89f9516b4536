//! A proof that holds, and what follows from it for positions of any size.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use grundy_automata::{Decider, Dfa, Join, Numeration, Solutions, numerations_for};
use grundy_core::logic::{Linear, Prop, Var};
use grundy_core::{Budget, Datum, Error, Kind, Outcome, Parameter, Quantity, Result};
use grundy_rules::{Cases, Formula, Logic, Opening, Rules, Spread};
use grundy_search::Tally;
use num_bigint::{BigInt, BigUint};
use num_traits::Zero;

use crate::claims::{Proof, flaw_of, for_some_move, in_range, reaches, wins};

/// A law that is proved.
#[derive(Clone, Debug)]
pub struct Theory {
    proof: Proof,
    pub(crate) logic: Arc<Logic>,
    pub(crate) position: Vec<Parameter>,
    arguments: Vec<Parameter>,
    /// Where the arguments are a fixed list of numbers.
    starts: Option<Starts>,
    pub(crate) strategy: Arc<Strategy>,
}

/// For each clause that has been asked about, the ways in which its moves reach a target.
#[derive(Debug, Default)]
pub(crate) struct Strategy(pub(crate) Mutex<HashMap<usize, Arc<[Solutions]>>>);

/// The law, over the arguments.
#[derive(Clone, Debug)]
struct Starts {
    valid: Dfa,
    losing: Dfa,
    values: Option<Dfa>,
}

/// How a formula stands to a proved law.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Comparison {
    /// They agree everywhere.
    Same,
    /// They differ at these arguments, and at none with a smaller sum.
    DiffersAt(Vec<Datum>),
}

/// The naturals in a value, in order.
pub(crate) fn flattened(datum: &Datum) -> Vec<BigUint> {
    match datum {
        Datum::Int(number) => vec![number.magnitude().clone()],
        Datum::Bool(truth) => vec![u8::from(*truth).into()],
        other => other.as_list().unwrap_or_default().iter().flat_map(flattened).collect(),
    }
}

/// A value for each parameter, from all their numbers in order.
pub fn values_for(
    parameters: &[Parameter],
    numbers: impl IntoIterator<Item = BigInt>,
) -> Vec<Datum> {
    fn rebuilt(kind: &Kind, numbers: &mut impl Iterator<Item = BigInt>) -> Datum {
        match kind {
            Kind::Record(fields) => fields.iter().map(|field| rebuilt(field, numbers)).collect(),
            Kind::Bool => Datum::Bool(numbers.next().is_some_and(|number| number != 0.into())),
            _ => numbers.next().unwrap_or_default().into(),
        }
    }
    let mut numbers = numbers.into_iter();
    parameters.iter().map(|each| rebuilt(&each.kind, &mut numbers)).collect()
}

fn undecided(cause: &str) -> Error {
    Error::input(cause).past_limit()
}

/// That a formula holds, or that variable `value` is its result.
pub fn claim_of(cases: &Cases, value: Option<usize>) -> Prop {
    value.map_or_else(
        || cases.truth(),
        |value| cases.such_that(|result| Prop::equal(result, Linear::var(value as Var))),
    )
}

fn compare_with(
    cases: &Cases,
    law: &Dfa,
    domain: &Dfa,
    parameters: &[Parameter],
    budget: &Budget,
) -> Result<Comparison> {
    let numbers = domain.tracks().len();
    let (mut decider, value) = (Decider::new(law.numeration(), budget), numbers as Var);
    let fails = Prop::any(cases.failures.iter().map(|failure| failure.when.clone()));
    if !decider.automaton(&fails)?.join(Join::And, domain, budget)?.is_empty() {
        return Err(undecided("the formula can fail, or take the bits of a negative number"));
    }
    let claim = claim_of(cases, (law.tracks().len() > numbers).then_some(numbers));
    let claimed = decider.automaton(&claim)?.join(Join::And, domain, budget)?;
    let difference = claimed.join(Join::Differ, law, budget)?.projected(value, budget)?;
    Ok(decider.smallest(&difference)?.map_or(Comparison::Same, |at| {
        Comparison::DiffersAt(values_for(parameters, at.into_iter().map(Into::into)))
    }))
}

/// Compares a formula with one that is known to be right, over parameters that are naturals.
pub fn compare_formulas(
    formula: &Formula,
    known: &Formula,
    parameters: &[Parameter],
    budget: &Budget,
) -> Result<Comparison> {
    let (numbers, is_of_values) = (parameters.len(), known.quantity() == Quantity::Value);
    let [claim, truth] = [formula, known]
        .map(|each| Ok(claim_of(&each.logic(budget)?, is_of_values.then_some(numbers))));
    let (claim, truth): (Prop, Prop) = (claim?, truth?);
    let numeration = numerations_for([&claim, &truth])
        .map_or(Some(Numeration::BINARY), |suited| suited.first().copied());
    let mut decider = Decider::new(
        numeration.ok_or_else(|| {
            undecided("the formula has bases or square roots that the prover cannot use together")
        })?,
        budget,
    );
    let law = decider.relation_of(&truth, numbers + usize::from(is_of_values))?;
    compare_with(
        &formula.logic(budget)?,
        &law,
        &decider.relation_of(&Prop::Const(true), numbers)?,
        parameters,
        budget,
    )
}

impl Theory {
    /// Checks a proof against the rules, with no trust in it. Gives its first flaw if it has one.
    pub fn verify(
        proof: Proof,
        rules: &Rules,
        budget: &Budget,
    ) -> Result<std::result::Result<Self, String>> {
        let mut decider = Decider::new(proof.law.numeration(), budget);
        Self::establish(proof, Arc::new(rules.logic(budget)?), rules, &mut decider)
    }

    /// The same, with the rules already read as `logic`. Nothing else makes a `Theory`.
    pub fn establish(
        proof: Proof,
        logic: Arc<Logic>,
        rules: &Rules,
        decider: &mut Decider,
    ) -> Result<std::result::Result<Self, String>> {
        if let Some(flaw) = flaw_of(&proof, &logic, decider)? {
            return Ok(Err(flaw.to_string()));
        }
        let starts = match &logic.opening {
            Opening::Spread(_) => None,
            Opening::Numbers { flags, valid, starts, .. } => {
                let (law, count) = (decider.define(&proof.law), flags.len());
                let valid =
                    decider.relation_of(&Prop::all([in_range(flags), valid.clone()]), count)?;
                let mut such_that = |value: Option<Linear>, tracks: usize| {
                    let mut ways = Vec::new();
                    for clause in starts {
                        match &value {
                            Some(value) => ways.push(reaches(clause, law, value.clone(), decider)),
                            None => ways.extend(wins(clause, law)),
                        }
                    }
                    decider
                        .relation_of(&Prop::any(ways.into_iter().map(for_some_move)), tracks)?
                        .join(Join::And, &valid, decider.budget())
                };
                let losing = such_that(proof.quantity().is_value().then(|| 0.into()), count)?;
                let values = proof
                    .quantity()
                    .is_value()
                    .then(|| such_that(Some(Linear::var(count as Var)), count + 1))
                    .transpose()?;
                Some(Starts { valid, losing, values })
            }
        };
        Ok(Ok(Self {
            proof,
            logic,
            position: rules.position().into(),
            arguments: rules.arguments().into(),
            starts,
            strategy: Arc::default(),
        }))
    }

    /// The proof.
    pub fn proof(&self) -> &Proof {
        &self.proof
    }

    /// The parameters of `moves`.
    pub fn position(&self) -> &[Parameter] {
        &self.position
    }

    /// How the items of a collection start the game, if they do.
    pub fn spread(&self) -> Option<&Spread> {
        if let Opening::Spread(spread) = &self.logic.opening { Some(spread) } else { None }
    }

    /// The automaton of the losing arguments, or of the arguments with their value, if there is one.
    pub fn automaton(&self, quantity: Quantity) -> Option<&Dfa> {
        let starts = self.starts.as_ref()?;
        if quantity.is_value() { starts.values.as_ref() } else { Some(&starts.losing) }
    }

    /// Compares a formula over the arguments with the law. An error that is out of reach says why that
    /// cannot be decided.
    pub fn compare(&self, formula: &Formula, budget: &Budget) -> Result<Comparison> {
        if let Some(starts) = &self.starts {
            let law = self
                .automaton(formula.quantity())
                .ok_or_else(|| undecided("the values are not proved"))?;
            return compare_with(
                &formula.logic(budget)?,
                law,
                &starts.valid,
                &self.arguments,
                budget,
            );
        }
        match self.compare_each_part(formula, budget)? {
            Comparison::Same => Ok(Comparison::Same),
            // The xor may be right all the same, where `valid` rules that part out or only 0 matters.
            Comparison::DiffersAt(at) => {
                let at: Vec<String> = at.iter().map(grundy_core::wording::abridged).collect();
                Err(undecided(&format!(
                    "the formula for each part is not its value, at ({})",
                    at.join(", ")
                )))
            }
        }
    }

    /// Compares what a formula, written as an `xor`, takes of each part with the part's value.
    pub fn compare_each_part(&self, formula: &Formula, budget: &Budget) -> Result<Comparison> {
        let term = self.spread().map(|spread| formula.logic_of_each_part(spread, budget));
        let term = term.transpose()?.flatten().ok_or_else(|| {
            undecided("the formula is not written as the `xor` of each part's value")
        })?;
        compare_with(&term, &self.proof.law, &self.proof.domain, &self.position, budget)
    }

    /// Compares a formula over the parameters of `moves` with the law itself.
    pub fn compare_on_parts(&self, formula: &Formula, budget: &Budget) -> Result<Comparison> {
        compare_with(
            &formula.logic(budget)?,
            &self.proof.law,
            &self.proof.domain,
            &self.position,
            budget,
        )
    }

    pub(crate) fn value_of(&self, part: &[BigUint], budget: &Budget) -> Result<BigUint> {
        let given: Vec<_> = part.iter().map(Some).chain([None]).collect();
        let found = self.proof.law.completed(&given, budget)?.and_then(|mut numbers| numbers.pop());
        found.ok_or_else(|| undecided("the position is outside the domain of the proof"))
    }

    /// The outcome, and the value if the law has values, of parts that valid arguments lead to and at
    /// which the game is not over.
    pub fn decide(&self, parts: &[Datum], budget: &Budget) -> Result<(Outcome, Option<BigUint>)> {
        if let ([only], false) = (parts, self.proof.quantity().is_value()) {
            return Ok((Outcome::loss_if(self.proof.law.accepts(&flattened(only))), None));
        }
        let total = parts.iter().try_fold(BigUint::ZERO, |total, part| {
            Ok(total ^ self.value_of(&flattened(part), budget)?)
        })?;
        Ok((Outcome::loss_if(total.is_zero()), Some(total)))
    }

    /// Counts the valid arguments that have each number within its bounds, with their values if
    /// `values`. `None` if the law is not of such arguments, or not of the values.
    pub fn count(
        &self,
        bounds: &[(BigUint, BigUint)],
        quantity: Quantity,
        budget: &Budget,
    ) -> Result<Option<Tally>> {
        let fits = |starts: &&Starts| {
            starts.valid.tracks().len() == bounds.len()
                && (!quantity.is_value() || starts.values.is_some())
        };
        let Some(starts) = self.starts.as_ref().filter(fits) else { return Ok(None) };
        let valued = starts.values.as_ref().filter(|_| quantity.is_value());
        let all = valued.unwrap_or(&starts.valid).totals(bounds, budget)?;
        let has_values = quantity.is_value() && !all.count.is_zero();
        Ok(Some(Tally {
            numbers: None,
            positions: all.count,
            losing: starts.losing.totals(bounds, budget)?.count,
            drawn: BigUint::ZERO,
            max_value: has_values.then_some(all.largest),
            value_sum: has_values.then_some(all.sum),
        }))
    }
}
