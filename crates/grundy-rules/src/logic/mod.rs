//! Reads the typed form as logic: each move becomes a condition and a target, in the position's
//! numbers and in one variable for each loop.
//!
//! It runs the program on symbols. A path forks at a test that depends on them, and paths join
//! again where they hold the same values. A loop over a range runs once, for a counter that stands
//! for every round. Whatever it cannot follow exactly, it refuses, with the cause and the place.

mod arithmetic;
mod buffers;
mod loops;
mod merge;
mod refusal;
mod run;
mod spread;
mod streams;
mod totality;
mod watched;

use grundy_core::logic::{Linear, Prop, Var};
use grundy_core::{Budget, Convention, Kind, Parameter, Result};

use self::run::Runner;
pub use self::spread::{Field, Spread};
pub(crate) use self::spread::{spread_of_start, xor_of_parts};
pub(crate) use self::streams::streamed;
use crate::ir::Entry;
use crate::lower::{Target, lower};
use crate::{Formula, Origin, Rules, with_stack};

/// The arguments are the variables from 0 on, and the loop counters those from this one on.
pub const FIRST_COUNTER: Var = 64;
/// The most numbers in a position.
const MAX_NUMBERS: usize = 8;

/// The moves of one `yield`, on one path.
#[derive(Clone, Debug)]
pub struct Clause {
    /// There is a move for each value of the counters at which this holds.
    pub when: Prop,
    /// The numbers of each part that it leaves.
    pub parts: Vec<Vec<Linear>>,
    /// What `end` says there: 0 for nothing, and 1, 2 and 3 for a win, a loss and a draw.
    pub verdict: Linear,
    watched: watched::Watched,
}

/// A way in which a run can fail. The rest of a reading is exact only where none can happen.
#[derive(Clone, Debug)]
pub struct Failure {
    /// When it happens. Only arguments are free in it.
    pub when: Prop,
    /// What the code then does, as words that follow "can".
    pub what: &'static str,
    /// Its line in the file, or `None` in a formula.
    pub line: Option<usize>,
}

/// A game as logic.
#[derive(Clone, Debug)]
pub struct Logic {
    /// For each number of a position, whether it is a flag.
    pub flags: Vec<bool>,
    /// The moves.
    pub moves: Vec<Clause>,
    /// Where `end` has a verdict.
    pub is_over: Prop,
    /// How listing them can fail, and under a spread opening, how `end` can.
    pub failures: Vec<Failure>,
    /// How arguments start a game.
    pub opening: Opening,
    /// Each base in whose digits the rules work, with the first line that does.
    pub bases: Vec<(u32, usize)>,
    /// What becomes of a player with no move.
    pub convention: Convention,
}

/// How arguments start a game.
#[derive(Clone, Debug)]
pub enum Opening {
    /// They are a fixed list of numbers.
    Numbers {
        /// For each number, whether it is a flag.
        flags: Vec<bool>,
        /// Which of them `valid` accepts.
        valid: Prop,
        /// The move to the starting position. For valid arguments exactly one clause applies.
        starts: Vec<Clause>,
        /// How `valid` can fail, and how `start` can for valid arguments.
        failures: Vec<Failure>,
    },
    /// Each item of a collection starts one part of a sum.
    Spread(Spread),
}

/// A formula as logic.
#[derive(Clone, Debug)]
pub struct Cases {
    /// Conditions of which one holds, for some value of its counters, each with the result there.
    pub cases: Vec<(Prop, Linear)>,
    /// How it can fail.
    pub failures: Vec<Failure>,
}

impl Clause {
    /// The numbers that are shown with a move, as far as they are linear.
    pub fn shown_numbers(&self) -> Vec<Linear> {
        self.watched.shown_numbers()
    }

    /// The line, the loop variables and the words of the move at these values of the counters.
    pub fn origin(&self, values: &dyn Fn(Var) -> Option<num_bigint::BigInt>) -> Origin {
        self.watched.origin(values)
    }
}

impl Cases {
    /// That the result passes a test.
    pub fn such_that(&self, test: impl Fn(Linear) -> Prop) -> Prop {
        Prop::any(self.cases.iter().map(|(when, result)| {
            Prop::all([when.clone(), test(result.clone())]).for_some_from(FIRST_COUNTER)
        }))
    }

    /// That the result is not 0.
    pub fn truth(&self) -> Prop {
        self.such_that(|result| !Prop::equal(result, 0.into()))
    }
}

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
    /// The game as logic. An error that is out of reach says what kept it from that.
    pub fn logic(&self, budget: &Budget) -> Result<Logic> {
        let Some(items) = &self.streamed else { return self.as_logic(budget) };
        let convention = self.features().convention;
        match with_stack(|| lower(items, Target::Game, &self.sources, convention, budget)) {
            Ok((program, interface)) => {
                Self::new(self.sources.clone(), program, interface).as_logic(budget)
            }
            // A stop must not come out as a refusal of the rules as they are written.
            Err(_) => budget.check().and_then(|()| self.as_logic(budget)),
        }
    }

    fn as_logic(&self, budget: &Budget) -> Result<Logic> {
        let flags = flags_of(self.position(), Some(self.line_of(self.interface.moves)))?;
        let mut runner = Runner::new(self, budget)?;
        let opening = match &self.interface.spread {
            Some(spread) => {
                self.require_total_valid(budget)?;
                Opening::Spread(spread.clone())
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
        let run::Reading { moves, mut failures, .. } = runner.read(Entry::Moves)?;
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
}

impl Formula {
    /// The formula as logic. An error that is out of reach says what kept it from that.
    pub fn logic(&self, budget: &Budget) -> Result<Cases> {
        flags_of(self.rules.arguments(), None)?;
        let reading = Runner::new(&self.rules, budget)?.read(Entry::Formula)?;
        Ok(Cases { cases: reading.results, failures: reading.failures })
    }
}
