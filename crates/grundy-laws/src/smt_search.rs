//! The search for a proof by an SMT solver, for games and laws that are beyond automata.

use grundy_codegen::formula;
use grundy_core::logic::Linear;
use grundy_core::{Budget, Convention, Error, ErrorKind, Parameter, Quantity, Result};
use grundy_proofs::smt::SmtTheory;
use grundy_rules::{Cases, RuleFile};
use grundy_search::AnySolver;
use grundy_terms::Term;

use crate::goal::Goal;
use crate::positions::{Oracle, Table};
use crate::proof_search::or_out_of_time;
use crate::prove::{Provable, SmtProver};
use crate::search::Search;
use crate::subject::Subject;

/// A term that seems to be a game's law, after a short search.
fn fitted(game: &mut dyn AnySolver, quantity: Quantity, budget: &Budget) -> Result<Option<Term>> {
    let table = Table::new(Oracle::new(game, Quantity::Value), budget)?;
    let mut search = Search::new(table, Goal::asked(quantity));
    search.is_only_for_a_proof = true;
    match search.run(budget) {
        // The rules may well fail at positions that play never reaches.
        Err(error) if error.kind() == ErrorKind::Interrupted => Err(error),
        _ => Ok(search.law().term),
    }
}

/// A rule file, for Z3 to prove things of.
#[derive(Clone, Copy)]
pub(crate) struct SmtSubject<'a> {
    file: &'a RuleFile,
    convention: Convention,
    provable: Provable<'a>,
}

/// A proof, or why there is none.
pub type SmtResult = std::result::Result<SmtTheory, String>;

fn as_reason(result: Result<SmtTheory>) -> Result<SmtResult> {
    or_out_of_time(match result {
        Err(error) if error.is_out_of_reach() && !error.is_over_budget() => {
            Ok(Err(error.headline()))
        }
        other => other.map(Ok),
    })
}

fn half_of(budget: &Budget) -> Budget {
    budget.portion(u64::MAX, budget.share_of_time(0.5))
}

impl<'a> SmtSubject<'a> {
    pub(crate) fn of(subject: &Subject<'a>) -> Option<Self> {
        Some(Self {
            file: subject.file,
            convention: subject.convention,
            provable: subject.provable?,
        })
    }

    fn read(
        &self,
        text: &str,
        parameters: &[Parameter],
        quantity: Quantity,
        budget: &Budget,
    ) -> Result<Cases> {
        // The file may give one of its names another meaning.
        let compiled = self.file.formula(text, parameters, quantity, self.convention, budget);
        compiled.map_err(Error::past_limit)?.wide_logic(budget)
    }

    /// Proves the law, and that a formula in the arguments gives it.
    fn attempt(
        &self,
        prover: &mut SmtProver,
        text: Option<&str>,
        quantity: Quantity,
        budget: &Budget,
    ) -> Result<SmtTheory> {
        let rules = self.provable.rules;
        let cases =
            text.map(|text| self.read(text, rules.arguments(), quantity, budget)).transpose()?;
        prover.start(budget)?;
        let stated = cases.as_ref().map(|cases| (cases, quantity));
        let first = stated.and_then(|(cases, quantity)| prover.suggested_by(cases, quantity));
        let first = match first.map(|law| prover.prove(law, stated, budget)) {
            Some(Err(error)) if error.is_out_of_reach() && !rules.starts_at_arguments() => {
                Some(error)
            }
            Some(settled) => return settled,
            None => None,
        };
        let second =
            self.law_of_positions(prover, budget).and_then(|law| prover.prove(law, stated, budget));
        second.map_err(|second| first.filter(|_| second.is_out_of_reach()).unwrap_or(second))
    }

    /// Where a position has more to it than the arguments, it needs a law of its own.
    fn law_of_positions(&self, prover: &SmtProver, budget: &Budget) -> Result<Linear> {
        let Provable { rules, parts, .. } = self.provable;
        let term =
            fitted(&mut *parts(budget)?, prover.quantity, &half_of(budget))?.ok_or_else(|| {
                Error::input(
                    "the prover found no law for all the positions that play passes through",
                )
                .past_limit()
            })?;
        let text = formula(&term, rules.position());
        Ok(prover.law_of(&self.read(&text, rules.position(), prover.quantity, budget)?))
    }

    fn prove_formula(&self, text: &str, quantity: Quantity, budget: &Budget) -> Result<SmtResult> {
        let prover = SmtProver::new(self.provable.rules, quantity, budget);
        as_reason(
            prover.and_then(|mut prover| self.attempt(&mut prover, Some(text), quantity, budget)),
        )
    }

    /// Why there is no proof without a formula, if automata cannot read the rules.
    pub(crate) fn obstacle(&self, quantity: Quantity, budget: &Budget) -> Option<String> {
        self.provable.rules.logic(budget).err().filter(|error| !error.is_over_budget())?;
        match SmtProver::new(self.provable.rules, quantity, budget) {
            Ok(_) => Some("these rules need a formula to prove".into()),
            Err(error) => (!error.is_over_budget()).then(|| error.headline()),
        }
    }

    pub(crate) fn prove_term(
        &self,
        term: &Term,
        quantity: Quantity,
        budget: &Budget,
    ) -> Result<SmtResult> {
        self.prove_formula(&formula(term, self.provable.rules.arguments()), quantity, budget)
    }
}

/// Proves a rule file's law with Z3, and that a formula gives it. Without a formula, it takes what a short
/// search finds. `None` if the game is no rule file.
pub fn prove_by_smt(
    subject: Subject<'_>,
    text: Option<&str>,
    quantity: Quantity,
    budget: &Budget,
) -> Result<Option<SmtResult>> {
    let Some(own) = SmtSubject::of(&subject) else { return Ok(None) };
    if let Some(text) = text {
        return own.prove_formula(text, quantity, budget).map(Some);
    }
    let rules = own.provable.rules;
    let attempt = |mut prover: SmtProver| {
        prover.start(budget)?;
        let term =
            (quantity == prover.quantity).then(|| fitted(subject.game, quantity, &half_of(budget)));
        let text = term.transpose()?.flatten().map(|term| formula(&term, rules.arguments()));
        own.attempt(&mut prover, text.as_deref(), quantity, budget)
    };
    as_reason(SmtProver::new(rules, quantity, budget).and_then(attempt)).map(Some)
}
