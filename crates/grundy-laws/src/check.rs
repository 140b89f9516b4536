//! Holds a formula against a game, from the smallest position up.

use grundy_core::{Budget, Datum, ErrorKind, Outcome, Quantity, Result};
use grundy_rules::Formula;
use grundy_search::{AnySolver, Label};
use grundy_terms::Value;
use num_bigint::BigInt;
use std::ops::ControlFlow;

use crate::positions::{BARREN, Coverage, Oracle, Reply, Table, no_values};

/// The steps that one position may take at first. A costly one is tried again later, with more.
const FIRST_ALLOWANCE: u64 = 1 << 18;
/// The steps for the smallest positions, before a look at some large ones.
const FIRST_STEPS: u64 = 1 << 22;
/// The stages of a table that make up that look.
const STAGES: u32 = 3;
/// Fewer positions than this are no evidence, unless there are no others.
const MIN_POSITIONS: u64 = 100;

/// A position at which a formula is wrong.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Counterexample {
    /// Its arguments.
    pub arguments: Vec<Datum>,
    /// What the formula gives there.
    pub claimed: BigInt,
    /// What is true.
    pub label: Label,
    /// Whether every smaller position was checked.
    pub is_smallest: bool,
}

/// What a check came to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Checked {
    /// The smallest counterexample that was found.
    pub counterexample: Option<Counterexample>,
    /// The positions that were checked.
    pub coverage: Coverage,
    /// Whether they are too few, or too small, to be any evidence for the formula.
    pub is_too_few: bool,
    /// Whether the memory ran out.
    pub lacked_memory: bool,
}

struct Checker<'a> {
    table: Table<'a>,
    formula: &'a mut Formula,
    /// The shells that are complete.
    complete: Coverage,
    /// Those, and what was solved of the later ones.
    widest: Coverage,
    allowance: u64,
    /// The best counterexample, with its shell.
    found: Option<(u64, Counterexample)>,
}

/// Checks that the formula is true exactly at the losing positions, or that it is the value. It goes
/// on until it has a smallest counterexample, or the positions or the budget run out.
pub fn check(game: &mut dyn AnySolver, formula: &mut Formula, budget: &Budget) -> Result<Checked> {
    let quantity = formula.quantity();
    if quantity == Quantity::Value && !game.profile().has_values {
        return Err(no_values());
    }
    let table = Table::new(Oracle::new(game, quantity), budget)?;
    let (complete, widest) = (table.coverage.clone(), table.coverage.clone());
    let mut checker =
        Checker { table, formula, complete, widest, allowance: FIRST_ALLOWANCE, found: None };
    let part = |steps, share: f64| budget.portion(steps, budget.share_of_time(share));
    let is_done = |result: Result<()>| match result {
        Err(error) if error.is_over_budget() => Ok(Err(error)),
        other => other.map(Ok),
    };
    let mut stop = is_done(checker.climb(&part(FIRST_STEPS, 0.25)))?;
    if stop.is_err() {
        if checker.found.is_none() {
            let _ = is_done(checker.look_ahead(&part(u64::MAX, 0.25), budget))?;
        }
        budget.clear_progress();
        stop = is_done(checker.climb(&part(u64::MAX, 0.98)))?;
    }
    let Checker { mut table, complete, widest, found, .. } = checker;
    let mut coverage =
        if widest.positions > complete.positions { widest } else { complete.clone() };
    coverage.complete_below = complete.complete_below;
    let has_samples = table.listed.is_some();
    if coverage.positions == 0 && found.is_none() {
        return Err(table.oracle.nothing_solved(stop.err(), has_samples));
    }
    let is_too_few = if has_samples {
        (coverage.samples, coverage.complete_below) = (coverage.positions, 0);
        coverage.positions < MIN_POSITIONS
    } else {
        !table.shells.ends_at(complete.complete_below)
            && (coverage.positions < MIN_POSITIONS
                || !coverage.is_deep(table.kinds(), complete.positions, false))
    };
    let lacked_memory =
        table.oracle.lacked_memory || stop.is_err_and(|error| error.kind() == ErrorKind::Memory);
    let counterexample = found.map(|(shell, found)| Counterexample {
        is_smallest: found.is_smallest && shell <= complete.complete_below,
        ..found
    });
    Ok(Checked { counterexample, coverage, is_too_few, lacked_memory })
}

impl Checker<'_> {
    /// Notes a counterexample, if this is one. Says whether the position has what is claimed of it.
    fn compare(&mut self, shell: u64, label: Label, budget: &Budget) -> Result<bool> {
        let oracle = &self.table.oracle;
        let due = if oracle.quantity.is_value() {
            label.value
        } else {
            Some((label.outcome == Outcome::Loss).into())
        };
        let Some(due) = due else { return Ok(false) };
        let claimed = self.formula.at(&oracle.arguments, budget)?;
        if claimed != due.into() && self.found.as_ref().is_none_or(|(best, _)| shell < *best) {
            let arguments = oracle.arguments.clone();
            self.found =
                Some((shell, Counterexample { arguments, claimed, label, is_smallest: true }));
        }
        Ok(true)
    }

    /// Goes through the shells. After one with a costly position it goes on for a while, and then
    /// comes back with a larger allowance.
    fn climb(&mut self, budget: &Budget) -> Result<()> {
        let shells = self.table.listed.as_ref().unwrap_or(&self.table.shells).clone();
        let kind = self.table.oracle.kind.clone();
        while self.allowance < u64::MAX >> 16 {
            self.table.oracle.allow(self.allowance);
            let (mut round, mut skipped_at, mut barren) =
                (self.complete.clone(), None::<Budget>, 0);
            for shell in self.complete.complete_below.. {
                let is_beaten = |found: &Option<(u64, _)>| {
                    found.as_ref().is_some_and(|(best, _)| *best <= shell)
                };
                if is_beaten(&self.found) || shells.ends_at(shell) || barren > BARREN {
                    if skipped_at.is_none() {
                        return Ok(());
                    }
                    break;
                }
                barren += 1;
                let flow = shells.for_each(shell, &mut |position: Value| {
                    barren += 1;
                    match self.table.oracle.ask(&position, budget)? {
                        Reply::Solved(label) if self.compare(shell, label, budget)? => {
                            round.include(&position, &kind);
                            barren = 0;
                            if round.positions.is_multiple_of(1024) {
                                budget.report("positions", round.positions, None)?;
                            }
                        }
                        Reply::Costly if skipped_at.is_none() => {
                            let steps = 8 * self.allowance;
                            skipped_at =
                                Some(budget.portion(steps, crate::positions::time_for(steps)));
                        }
                        _ => {}
                    }
                    let is_over = is_beaten(&self.found)
                        || barren > BARREN
                        || skipped_at.as_ref().is_some_and(|rest| rest.check().is_err());
                    Ok(if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
                });
                if skipped_at.is_none() && flow == Ok(ControlFlow::Continue(())) {
                    round.complete_below = shell + 1;
                    self.complete.clone_from(&round);
                } else if round.positions > self.widest.positions {
                    self.widest.clone_from(&round);
                }
                if flow?.is_break() && skipped_at.is_some() {
                    break;
                } else if is_beaten(&self.found) || barren > BARREN {
                    return Ok(());
                }
            }
            self.allowance *= 4;
        }
        Ok(())
    }

    /// Tries large positions that the shells will never reach. They are solved within `share`.
    fn look_ahead(&mut self, share: &Budget, budget: &Budget) -> Result<()> {
        let (mut done, kind) = (0, self.table.oracle.kind.clone());
        while self.table.stages < STAGES && self.found.is_none() && self.table.listed.is_none() {
            let grown = self.table.grow(share);
            for place in done..self.table.samples.len() {
                let (position, label) =
                    (self.table.samples[place].position.clone(), self.table.samples[place].label);
                self.table.oracle.set_arguments(&position);
                let (size, before) =
                    (position.size(&kind), self.found.as_ref().map(|found| found.0));
                let has_other_letters = self.table.oracle.has_other_letters(&position);
                match self.compare(size, label, budget) {
                    // Like the rules, a formula need not cover letters that they never mention.
                    Err(error) if has_other_letters && error.kind() == ErrorKind::Input => {}
                    other => {
                        other?;
                    }
                }
                // The shells have none of those letters, and so cannot show that this is the smallest.
                if let Some((shell, found)) = &mut self.found
                    && has_other_letters
                    && before != Some(*shell)
                {
                    found.is_smallest = false;
                }
            }
            done = self.table.samples.len();
            grown?;
        }
        Ok(())
    }
}
