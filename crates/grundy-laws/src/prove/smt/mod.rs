//! Proposes a proof for an SMT solver: the law on positions, a domain, a ranking and a strategy.
//!
//! Each is fitted on `samples`, so that the solver only has to check.

mod groundwork;
mod samples;
mod strategy;
mod sums;

use std::sync::Arc;
use std::time::Duration;

use grundy_core::logic::{FoldKind, Function, INDEX, Linear, Prop, Symbol, Var, temporary};
use grundy_core::{Budget, Error, Quantity, Result};
use grundy_proofs::smt::{Demand, Expression, Flaw, Judge, SmtProof, SmtTheory, needs_values};
use grundy_rules::{Cases, Clause, Rules, WideLogic};
use grundy_smt::Z3;
use itertools::Itertools;
use num_traits::{ToPrimitive, Zero};

use self::samples::{Sample, Samples};
use self::strategy::{Choice, Planner, Task};

/// How many positions each attempt adds, and how many terms it lists for one round of a move.
const ATTEMPTS: [(usize, usize); 4] = [(120, 1_500), (250, 6_000), (500, 6_000), (1000, 20_000)];
/// What Z3 has for one claim.
const CLAIM_TIME: Duration = Duration::from_secs(3);

pub(crate) struct SmtProver {
    logic: Arc<WideLogic>,
    /// Whether the law to prove is of the values.
    pub(crate) quantity: Quantity,
    scale: u64,
    z3: Z3,
}

fn unproved<T>(reason: impl Into<String>) -> Result<T> {
    Err(Error::input(reason).past_limit())
}

/// A number in the arguments as one in the position, if the start has all that it reads as it is.
fn carried_over(number: &Linear, start: &Clause, logic: &WideLogic) -> Option<Linear> {
    let (numbers, rows) = (start.parts.iter().exactly_one().ok()?, &start.rows[0]);
    let fields = rows
        .iter()
        .zip(logic.position.rows())
        .flat_map(|(row, own)| row.fields.iter().zip(own.1))
        .collect_vec();
    let mut is_whole = true;
    let mut moved = |symbol: &Symbol| {
        let Symbol::Var(var @ ..grundy_rules::FIRST_COUNTER) = symbol else { return None };
        let place = numbers.iter().position(|own| *own == Linear::var(*var));
        is_whole &= place.is_some();
        place.map(|place| Linear::var(place as Var))
    };
    let number = number.rewritten(&mut moved);
    // Columns are not renamed, so each must keep its place.
    let is_kept =
        |column| fields.contains(&(&Function::Item(column, Linear::var(INDEX)).value(), column));
    let is_lost = &mut |own: &Symbol| matches!(own.function(), Some(&Function::Item(column, _)) if !is_kept(column));
    (is_whole && !number.contains(is_lost)).then_some(number)
}

/// What an xor in the arguments takes of each part, if the start has a part for each item.
fn of_each_part(number: &Linear, start: &Clause) -> Option<Linear> {
    let (index, mut body) = (temporary(), None);
    number.contains(&mut |symbol| {
        if let Some(Function::Fold(fold)) = symbol.function().filter(|_| symbol.is_closed()) {
            body = (fold.kind() == FoldKind::Xor).then(|| fold.at_index(&Linear::var(index)).1);
        }
        body.is_some()
    });
    let (fields, mut is_whole) = (start.each.as_ref()?.item(&Linear::var(index)), true);
    let law = body?.rewritten(&mut |symbol: &Symbol| {
        let place = fields.iter().position(|field| field.lone() == Some(symbol));
        is_whole &=
            place.is_some() || !matches!(symbol.function(), None | Some(Function::Item(..)));
        place.map(|place| Linear::var(place as Var))
    });
    is_whole.then_some(law)
}

impl SmtProver {
    /// Reads the rules. An error that is out of reach says why there can be no such proof.
    pub(crate) fn new(rules: &Rules, quantity: Quantity, budget: &Budget) -> Result<Self> {
        let logic = rules.wide_logic(budget)?;
        let quantity = if needs_values(&logic) { Quantity::Value } else { quantity };
        if quantity.is_value() && !logic.has_values {
            return unproved(super::reasons::no_values(logic.convention, needs_values(&logic)));
        }
        Ok(Self { logic: Arc::new(logic), quantity, scale: rules.scale(), z3: Z3::default() })
    }

    /// An error that is out of reach says how to install Z3.
    pub(crate) fn start(&mut self, budget: &Budget) -> Result<()> {
        self.z3.start(budget).or_else(|error| unproved(format!("Z3 might prove it, but {error}")))
    }

    /// The law that a formula gives, whatever its variables are.
    pub(crate) fn law_of(&self, formula: &Cases) -> Linear {
        match self.quantity.is_value() {
            true => formula.result(),
            false => Linear::truth(formula.truth().tidied()),
        }
    }

    fn on_positions(&self, number: &Linear) -> Option<Linear> {
        self.logic.starts.iter().find_map(|start| carried_over(number, start, &self.logic))
    }

    fn valid(&self) -> Option<Prop> {
        Some(Prop::equal(self.on_positions(&Linear::truth(self.logic.valid.clone()))?, 1.into()))
    }

    /// The law on positions that a formula in the arguments plainly suggests, if any.
    pub(crate) fn suggested_by(&self, formula: &Cases, quantity: Quantity) -> Option<Linear> {
        let of_parts =
            self.logic.starts.iter().find_map(|start| of_each_part(&formula.result(), start));
        of_parts.or_else(|| {
            self.on_positions(&self.law_of(formula)).filter(|_| quantity == self.quantity)
        })
    }

    /// What a law calls for at a position. `None` if it disagrees with the moves there.
    fn tasks_at<'a>(&self, law: &Linear, sample: &'a Sample<'a>) -> Option<Vec<Task<'a>>> {
        let Sample { point, moves } = sample;
        let (own, results) = (
            law.at(point)?,
            moves.iter().map(|each| each.result(law)).collect::<Option<Vec<_>>>()?,
        );
        let task = |target: i64, suits: &dyn Fn(&num_bigint::BigInt) -> bool| {
            let moves = moves
                .iter()
                .zip(&results)
                .filter(|own| suits(own.1))
                .map(|own| own.0)
                .collect_vec();
            (!moves.is_empty()).then_some(Task { point, target, moves })
        };
        if self.quantity.is_value() {
            let below = 0..own.to_i64().filter(|&value| value >= 0 && !results.contains(&own))?;
            return below.map(|target| task(target, &|result| *result == target.into())).collect();
        }
        let (winning, is_misere) =
            (task(0, &|result| !result.is_zero()), self.logic.convention.is_misere());
        match (own.is_zero(), winning) {
            (true, None) => (is_misere && moves.is_empty()).then(Vec::new),
            (true, Some(winning)) => Some(vec![winning]),
            (false, None) if is_misere => Some(vec![task(0, &|_| true)?]),
            (false, winning) => winning.is_none().then(Vec::new),
        }
    }

    fn tasks<'a>(&self, law: &Linear, samples: &'a Samples<'a>) -> Option<Vec<Task<'a>>> {
        let tasks = samples
            .all
            .iter()
            .map(|sample| self.tasks_at(law, sample))
            .collect::<Option<Vec<_>>>()?;
        Some(tasks.into_iter().flatten().collect())
    }

    /// A formula need not be right where play has left the valid positions. Mostly the game is over there.
    fn repairs(&self, law: Linear) -> Vec<Linear> {
        let repaired = |valid: Prop| {
            [0, 1].map(|other| Linear::choice(valid.clone(), law.clone(), other.into()))
        };
        [law.clone()].into_iter().chain(self.valid().into_iter().flat_map(repaired)).collect()
    }

    /// Has the proof checked, with less of a domain where play may leave that.
    fn check(
        &mut self,
        proof: &mut SmtProof,
        formula: Option<(&Cases, Quantity)>,
        budget: &Budget,
    ) -> Result<std::result::Result<SmtTheory, Flaw>> {
        loop {
            let judge = Judge { z3: &mut self.z3, time: CLAIM_TIME, details: &[] };
            match SmtTheory::establish(proof.clone(), self.logic.clone(), formula, judge, budget)? {
                Err(Flaw { demand: Some(Demand::Domain(place)), .. }) => {
                    drop(proof.domain.remove(place))
                }
                other => return Ok(other),
            }
        }
    }

    /// Proves a law on positions, and that a formula in the arguments gives it. An error that is out
    /// of reach says why it could not.
    pub(crate) fn prove(
        &mut self,
        law: Linear,
        formula: Option<(&Cases, Quantity)>,
        budget: &Budget,
    ) -> Result<SmtTheory> {
        // Some laws have no claims at all, and that needs no samples to see.
        let (domain, ranking, strategy) = Default::default();
        let bare =
            SmtProof { quantity: self.quantity, domain, law: (&law).into(), ranking, strategy };
        bare.claims(&self.logic, formula).or_else(unproved)?;
        let (logic, mut laws) = (self.logic.clone(), self.repairs(law));
        let (mut samples, mut reason) = (
            Samples::new(&logic, self.scale),
            "the prover found no short rule for the winning move".into(),
        );
        samples.add_reached(ATTEMPTS[0].0, budget)?;
        let domain = groundwork::domain(&logic, self.valid(), &samples);
        let mut tried = None;
        for (count, reach) in ATTEMPTS {
            samples.add_within(&Prop::all(domain.iter().cloned()), count, budget)?;
            let Some(ranking) = groundwork::ranking(&logic.position, 2 * self.scale + 16, &samples)
            else {
                return unproved("the prover cannot show that play always ends");
            };
            let Some((place, tasks)) = laws
                .iter()
                .enumerate()
                .find_map(|(place, law)| Some((place, self.tasks(law, &samples)?)))
            else {
                return unproved(
                    "the formula disagrees with the moves at a position that the proof must cover",
                );
            };
            laws.drain(..place);
            let (law, has_target) = (&laws[0], self.quantity.is_value());
            let planner = Planner {
                shape: &logic.position,
                clauses: &logic.moves,
                law,
                has_target,
                reach,
                budget,
            };
            let Some(strategy) = planner.plan(&tasks)? else {
                continue;
            };
            // A rule that only seems right would cost the solver far more than new samples do.
            let seen = samples.all.len();
            samples.add_within(&Prop::all(domain.iter().cloned()), count, budget)?;
            let mut unseen =
                samples.all[seen..].iter().filter_map(|own| self.tasks_at(law, own)).flatten();
            if !unseen.all(|task| strategy.iter().any(|choice| task.is_served_by(choice))) {
                continue;
            }
            let mut proof = SmtProof {
                quantity: self.quantity,
                domain: domain.iter().map(Expression::from).collect(),
                law: law.into(),
                ranking: ranking.iter().map(Expression::from).collect(),
                strategy: strategy.iter().map(Choice::witness).collect(),
            };
            if tried.replace(proof.clone()).as_ref() == Some(&proof) {
                continue;
            }
            match self.check(&mut proof, formula, budget)? {
                Ok(theory) => return Ok(theory),
                Err(Flaw { demand: Some(Demand::SomeMove | Demand::Ranking), text, .. }) => {
                    reason = text
                }
                Err(flaw) => return unproved(flaw.text),
            }
        }
        unproved(reason)
    }
}
