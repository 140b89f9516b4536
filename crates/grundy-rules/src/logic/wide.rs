//! The wider reading, for an SMT solver: it also has rows of any length, and divisors that vary.

use grundy_core::logic::Prop;
use grundy_core::{Budget, Convention, Result};

use super::reading::{Cases, Clause, Failure};
use super::run::Runner;
use super::shape::Shape;
use crate::Rules;
use crate::ir::Entry;

/// A game as logic. No statement in it has a quantifier.
#[derive(Clone, Debug)]
pub struct WideLogic {
    /// The parameters of `start`, or else of `moves`.
    pub arguments: Shape,
    /// Which of them `valid` accepts.
    pub valid: Prop,
    /// The move to the starting position. For valid arguments exactly one clause applies.
    pub starts: Vec<Clause>,
    /// How `valid` can fail, and how `start` can for valid arguments.
    pub opening_failures: Vec<Failure>,
    /// The parameters of `moves`.
    pub position: Shape,
    /// The moves.
    pub moves: Vec<Clause>,
    /// How listing them can fail.
    pub failures: Vec<Failure>,
    /// Where `end` has a verdict.
    pub is_over: Prop,
    /// Whether positions have values that add, once play is known to end.
    pub has_values: bool,
    /// What becomes of a player with no move.
    pub convention: Convention,
}

impl Rules {
    pub(crate) fn as_wide_logic(&self, budget: &Budget) -> Result<WideLogic> {
        let position = Shape::of(self.position(), Some(self.line_of(self.interface.moves)))?;
        let arguments = Shape::of(self.arguments(), Some(self.line_of(self.interface.start)))?;
        let mut runner = Runner::new(self, budget)?;
        runner.shapes = Some([arguments.clone(), position.clone()]);
        let tested = runner.read(Entry::Valid)?.into_cases();
        let (valid, started) = (tested.truth().tidied(), runner.read(Entry::Start)?);
        let if_valid = |failure: Failure| Failure {
            when: Prop::all([valid.clone(), failure.when]),
            ..failure
        };
        let opening_failures =
            tested.failures.into_iter().chain(started.failures.into_iter().map(if_valid)).collect();
        let is_over = runner.read(Entry::End)?.into_cases().truth().tidied();
        let (listed, features) = (runner.read(Entry::Moves)?, self.features());
        Ok(WideLogic {
            arguments,
            valid,
            starts: started.moves,
            opening_failures,
            position,
            moves: listed.moves,
            failures: listed.failures,
            is_over,
            has_values: !features.has_end && !features.convention.is_misere(),
            convention: features.convention,
        })
    }

    /// The formula that these rules were made for.
    pub(crate) fn as_wide_cases(&self, budget: &Budget) -> Result<Cases> {
        let mut runner = Runner::new(self, budget)?;
        runner.shapes = Some([Shape::of(self.arguments(), None)?, Shape::default()]);
        Ok(runner.read(Entry::Formula)?.into_cases())
    }
}
