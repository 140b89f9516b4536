//! Reads the IR as logic: each move becomes a condition and a target, in the position's
//! numbers and in one variable for each loop.
//!
//! It runs the program on symbols. A path forks at a test that depends on them, and paths join
//! again where they hold the same values. A loop over a range runs once, for a counter that stands
//! for every round. Whatever it cannot follow exactly, it refuses, with the cause and the place.
//!
//! That reading is for automata. A `wide` one, for an SMT solver, also has `rows` of any length, and
//! runs the `rounds` of a loop as folds.

mod arithmetic;
mod buffers;
mod leaves;
mod loops;
mod merge;
mod reading;
mod refusal;
mod rounds;
mod rows;
mod run;
mod shape;
mod spread;
mod state;
mod totality;
mod totals;
mod watched;
mod wide;

use grundy_core::logic::Prop;
use grundy_core::{Budget, Kind, Parameter, Result};

pub use self::reading::{Cases, Clause, FIRST_COUNTER, Failure, Field, Logic, Opening, Spread};
use self::run::Runner;
pub use self::shape::{Shape, Slot};
pub use self::wide::WideLogic;
use crate::Rules;
use crate::ir::Entry;

/// The most numbers in a position.
const MAX_NUMBERS: usize = 8;

/// For each number in these parameters, which are on this line, whether it is a flag.
fn flags_of(parameters: &[Parameter], line: Option<usize>) -> Result<Vec<bool>> {
    /// Fails with the first kind that is no fixed count of naturals.
    fn add<'a>(kind: &'a Kind, flags: &mut Vec<bool>) -> std::result::Result<(), &'a Kind> {
        match kind {
            Kind::Natural | Kind::Pool | Kind::Bool => flags.push(*kind == Kind::Bool),
            Kind::Record(fields) => fields.iter().try_for_each(|field| add(field, flags))?,
            _ => return Err(kind),
        }
        Ok(())
    }
    let mut flags = Vec::new();
    for Parameter { name, kind, .. } in parameters {
        add(kind, &mut flags)
            .map_err(|unfit| refusal::unfit_parameter(name, unfit, unfit != kind, line))?;
    }
    if flags.len() > MAX_NUMBERS {
        return Err(refusal::too_many_numbers(flags.len(), MAX_NUMBERS, line));
    }
    Ok(flags)
}

impl Rules {
    /// The game of these rules.
    pub(crate) fn as_logic(&self, budget: &Budget) -> Result<Logic> {
        let flags = flags_of(self.position(), Some(self.line_of(self.interface.moves)))?;
        let mut runner = Runner::new(self, budget)?;
        let opening = match runner.spread_of_start()? {
            Some(spread) => {
                self.require_total_valid(budget)?;
                Opening::Spread(spread)
            }
            None => {
                let flags = flags_of(self.arguments(), Some(self.line_of(self.interface.start)))?;
                let tested = runner.read(Entry::Valid)?;
                let valid = Cases { cases: tested.results, failures: Vec::new() }.truth();
                let started = runner.read(Entry::Start)?;
                let if_valid = |failure: Failure| Failure {
                    when: Prop::all([valid.clone(), failure.when]),
                    ..failure
                };
                let failures = tested
                    .failures
                    .into_iter()
                    .chain(started.failures.into_iter().map(if_valid))
                    .collect();
                Opening::Numbers { flags, valid, starts: started.moves, failures }
            }
        };
        let ended = runner.read(Entry::End)?;
        let is_over = Cases { cases: ended.results, failures: Vec::new() }.truth();
        let reading::Reading { moves, mut failures, .. } = runner.read(Entry::Moves)?;
        if let Opening::Spread(_) = opening {
            // `end` is asked of each part at the start, and that may be any position.
            failures.extend(ended.failures);
        }
        Ok(Logic {
            flags,
            moves,
            is_over,
            failures,
            opening,
            bases: runner.bases,
            convention: self.features().convention,
        })
    }

    /// The formula that these rules were made for.
    pub(crate) fn as_cases(&self, budget: &Budget) -> Result<Cases> {
        flags_of(self.arguments(), None)?;
        Ok(Runner::new(self, budget)?.read(Entry::Formula)?.into_cases())
    }

    /// What that formula takes of each part, if it is an xor over them.
    pub(crate) fn as_xor(&self, spread: &Spread, budget: &Budget) -> Result<Option<Cases>> {
        Runner::new(self, budget)?.term_of_xor(spread)
    }
}
