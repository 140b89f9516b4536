//! Solves positions one by one, and lets no single one use up the budget.

use std::time::Duration;

use foldhash::HashMap;
use grundy_core::wording::counted;
use grundy_core::{Budget, Datum, Error, ErrorKind, Kind, Quantity, Result};
use grundy_search::{AnySolver, Label, Row, Sequel};
use grundy_terms::Value;

/// What asking costs, in the budget's steps, even where the answer is at hand.
const STEPS_PER_QUESTION: u64 = 16;
/// The time that a step may take, for work that does not count its steps.
const SLOWEST_STEP: Duration = Duration::from_nanos(750);
const MIN_TIME: Duration = Duration::from_millis(100);
/// How many of the positions that were too costly are remembered.
const MAX_COSTLY: usize = 64;

pub(crate) enum Reply {
    Solved(Label),
    /// It is no starting position.
    Invalid,
    /// It, or a position that it covers, needs more than the allowance.
    Costly,
}

pub(crate) struct Oracle<'a> {
    pub(crate) game: &'a mut dyn AnySolver,
    /// The record of the arguments.
    pub(crate) kind: Kind,
    pub(crate) quantity: Quantity,
    /// The arguments of the last question.
    pub(crate) arguments: Vec<Datum>,
    /// Why a costly position went unsolved: the first reason, or the first that says where.
    first_stop: Option<Error>,
    /// Whether some position was too costly for the memory.
    pub(crate) lacked_memory: bool,
    /// Whether the positions now asked about are ones that the rules need not cover.
    pub(crate) is_exploring: bool,
    /// How many positions were solved, and how many were not valid.
    solved: u64,
    refused: u64,
    /// At how many positions since the last solved one the rules have failed, and been excused.
    pub(super) failures: u64,
    allowance: u64,
    costly: Vec<Value>,
    /// What a brute force has answered ahead of being asked.
    foreseen: HashMap<Value, Label>,
}

/// The time that so many steps may take.
pub(crate) fn time_for(steps: u64) -> Duration {
    SLOWEST_STEP.saturating_mul(steps.try_into().unwrap_or(u32::MAX)).max(MIN_TIME)
}

/// Whether an error says more than that the time is up, or one position's share of it.
fn is_specific(error: &Error) -> bool {
    error.kind() != ErrorKind::Time || error.excerpt().is_some()
}

impl<'a> Oracle<'a> {
    /// One for a law of some quantity. It asks for values even where outcomes would do, since they say more.
    pub(crate) fn for_laws(game: &'a mut dyn AnySolver, quantity: Quantity) -> Self {
        Self::new(game, if quantity == Quantity::Number { quantity } else { Quantity::Value })
    }

    pub(crate) fn new(game: &'a mut dyn AnySolver, quantity: Quantity) -> Self {
        let kinds = game.signature().parameters.iter().map(|parameter| parameter.kind.clone());
        let (kind, arguments, costly) = (Kind::Record(kinds.collect()), Vec::new(), Vec::new());
        Self {
            game,
            kind,
            quantity,
            arguments,
            first_stop: None,
            lacked_memory: false,
            is_exploring: false,
            solved: 0,
            refused: 0,
            failures: 0,
            allowance: 0,
            costly,
            foreseen: HashMap::default(),
        }
    }

    /// Sets the steps that one position may take, and gives the costly ones another chance.
    pub(crate) fn allow(&mut self, steps: u64) {
        self.allowance = steps;
        self.costly.clear();
        self.foreseen.clear();
    }

    pub(crate) fn set_arguments(&mut self, position: &Value) {
        self.arguments.clear();
        self.arguments
            .extend(position.pieces(&self.kind).map(|(value, kind)| value.to_datum(kind)));
    }

    /// What the first `most` moves from the last arguments lead to, if the game can tell.
    pub(crate) fn sequels(&mut self, most: usize, budget: &Budget) -> Result<Option<Vec<Sequel>>> {
        self.game
            .user_rules()
            .map_or(Ok(None), |rules| rules.sequels(&self.arguments, most, budget))
    }

    pub(crate) fn is_valid(&mut self, position: &Value, budget: &Budget) -> Result<bool> {
        self.set_arguments(position);
        match self.game.is_listed(&self.arguments, budget) {
            Err(error) if !error.is_over_budget() && self.excuses(position, &error) => Ok(false),
            other => other,
        }
    }

    /// Whether an error in the rules only shows that the position is none of the game's: it is
    /// beyond the samples or the table, or has a letter that the rules never mention.
    fn excuses(&mut self, position: &Value, error: &Error) -> bool {
        let is_unmeant =
            self.game.program().is_some_and(|program| program.excuses(&self.arguments));
        (self.is_exploring || is_unmeant || self.has_other_letters(position))
            && self.game.dismiss(error)
    }

    /// Whether it has a letter that is not in the game's alphabet.
    pub(crate) fn has_other_letters(&self, position: &Value) -> bool {
        let (alphabet, mut has_others) = (&self.game.signature().alphabet, false);
        position.for_each_letter(&self.kind, &mut |c| has_others |= !alphabet.contains(&c));
        has_others
    }

    /// The same for a position of any size, at which `valid` may fail or take too long.
    pub(crate) fn is_surely_valid(&mut self, position: &Value, budget: &Budget) -> Result<bool> {
        const STEPS: u64 = 1 << 12;
        let is_valid = self.is_valid(position, &budget.portion(STEPS, time_for(STEPS)));
        budget.check()?;
        is_valid.or_else(|error| if self.game.dismiss(&error) { Ok(false) } else { Err(error) })
    }

    /// Whether it pays to name the next positions to [`foresee`](Self::foresee) now.
    pub(super) fn wants_foresight(&mut self) -> bool {
        self.foreseen.is_empty()
            && self.costly.is_empty()
            && self.game.program().is_some_and(|program| program.prefers_batches())
    }

    /// Has a brute force answer some positions together. Where that fails, each is asked alone later.
    pub(super) fn foresee(&mut self, mut positions: Vec<Value>, budget: &Budget) -> Result<()> {
        let mut inputs = Vec::new();
        for position in std::mem::take(&mut positions) {
            if self.is_valid(&position, budget)? {
                inputs.push(self.arguments.clone());
                positions.push(position);
            }
        }
        let steps = self.allowance.saturating_mul(4);
        let (portion, mut positions) =
            (budget.portion(steps, time_for(steps)), positions.into_iter());
        let Some(program) = self.game.program() else { return Ok(()) };
        let _ = program.answer_each(&inputs, &portion, &mut |arguments, answer| {
            let row =
                Row { number: answer.number(), ..Row::new(arguments, answer.outcome(), None) };
            self.foreseen.extend(positions.next().map(|position| (position, row.into())));
            Ok(())
        });
        budget.check()
    }

    pub(crate) fn ask(&mut self, position: &Value, budget: &Budget) -> Result<Reply> {
        budget.spend(STEPS_PER_QUESTION);
        budget.check()?;
        if self.costly.iter().any(|costly| position.covers(costly, &self.kind)) {
            return Ok(Reply::Costly);
        }
        self.set_arguments(position);
        let portion = budget.portion(self.allowance, time_for(self.allowance));
        let foreseen =
            (!self.foreseen.is_empty()).then(|| self.foreseen.remove(position)).flatten();
        match foreseen.map_or_else(
            || self.game.label(&self.arguments, self.quantity, &portion),
            |label| Ok(Some(label)),
        ) {
            Ok(Some(label)) => {
                (self.solved, self.failures) = (self.solved + 1, 0);
                Ok(Reply::Solved(label))
            }
            Ok(None) => {
                self.refused += 1;
                Ok(Reply::Invalid)
            }
            Err(error) if error.is_out_of_reach() => {
                self.lacked_memory |= error.kind() == ErrorKind::Memory && !self.is_exploring;
                if self
                    .first_stop
                    .as_ref()
                    .is_none_or(|first| !is_specific(first) && is_specific(&error))
                {
                    self.first_stop = Some(error);
                }
                budget.check()?;
                self.costly.retain(|costly| !costly.covers(position, &self.kind));
                self.costly.truncate(MAX_COSTLY - 1);
                self.costly.insert(0, position.clone());
                Ok(Reply::Costly)
            }
            Err(error) if self.excuses(position, &error) => {
                self.failures += 1;
                Ok(Reply::Invalid)
            }
            Err(error) => Err(error),
        }
    }

    /// Whether nothing is solved, and a larger allowance may change that or show why not.
    pub(crate) fn needs_more_time(&self) -> bool {
        self.solved == 0 && self.first_stop.as_ref().is_some_and(|error| !is_specific(error))
    }

    /// Why there is not one position to go on, given what stopped the work, if anything did.
    pub(crate) fn nothing_solved(&mut self, stop: Option<Error>, has_samples: bool) -> Error {
        let (tried, help) = match has_samples {
            true => ("samples", "make `samples` yield arguments that `valid` accepts"),
            false => (
                "smallest arguments",
                "add a function `samples` that yields valid arguments, smallest first",
            ),
        };
        match (stop, self.first_stop.take()) {
            (Some(error), _) if is_specific(&error) => error,
            (_, Some(error)) if is_specific(&error) => error,
            (_, Some(error)) if self.solved == 0 => {
                Error::new(error.kind(), "not even the smallest position could be solved in time")
                    .with_help("try `grundy solve` on it, which says where the work goes")
            }
            (Some(error), _) if self.refused > 0 && self.solved == 0 => {
                let refused = counted(self.refused, "argument list");
                Error::new(
                    error.kind(),
                    format!("{error}, and `valid` refused all {refused} so far"),
                )
                .with_help(help)
            }
            (Some(error), _) => error,
            (None, _) if self.solved > 0 => no_values(),
            (None, _) => {
                Error::input(format!("`valid` accepts none of the {tried}")).with_help(help)
            }
        }
    }
}

/// The error for a question about the values of a game that has none.
pub(crate) fn no_values() -> Error {
    Error::input("this game has no Grundy values").with_help(
        "leave out --values: values need normal play, no `end`, and play that cannot cycle",
    )
}
