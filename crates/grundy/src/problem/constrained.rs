//! A game whose starting positions are only those that a problem file allows.

use std::sync::Arc;
use std::time::Duration;

use grundy_core::{Answer, Budget, Datum, Error, ErrorKind, Kind, Outcome, Quantity, Result};
use grundy_problems::{Binding, Case, Explorer, Jury, Problem, Solved, Submission};
use grundy_search::{
    AnyMove, AnyPosition, AnySolver, GameSolver, MoveHint, Moves, Profile, Program, Target,
    Verdict, Visit,
};
use grundy_terms::Value;

/// How many of the smallest cases a formula is checked on, how many in all, and what finding them may take.
const SMALLEST_SAMPLES: usize = 1500;
const MAX_SAMPLES: usize = 8000;
const SAMPLING_STEPS: u64 = 1 << 24;
/// The largest number in a sample.
const MAX_SAMPLED_NUMBER: u64 = 1 << 16;
/// What holding some arguments against the constraints counts as.
const STEPS_TO_ADMIT: u64 = 64;

/// A problem, and how a game takes its input.
pub(crate) struct Constraints {
    pub(crate) problem: Arc<Problem>,
    binding: Binding,
    /// The game's, with the problem's letters.
    profile: Profile,
    /// What the output gives.
    pub(crate) quantity: Quantity,
}

impl Constraints {
    pub(super) fn new(problem: Arc<Problem>, binding: Binding, game: &mut dyn AnySolver) -> Self {
        let quantity = match problem.output.is_number() {
            true if game.program().is_some() => Quantity::Number,
            is_number => Quantity::value_if(is_number),
        };
        let (mut profile, mut letters) = (game.profile().clone(), problem.layout.letters());
        // The letters that the program mentions are the ones that matter.
        letters.sort_by_key(|letter| !profile.signature.alphabet.contains(letter));
        profile.signature.alphabet = letters;
        profile.scale =
            if profile.scale as f64 > problem.layout.largest() { 0 } else { profile.scale };
        Self { problem, binding, profile, quantity }
    }

    pub(crate) fn submission(&self) -> Submission {
        Submission { problem: self.problem.clone(), binding: self.binding.clone() }
    }

    pub(crate) fn arguments(&self, case: &Case) -> Vec<Datum> {
        let mut arguments = self.binding.arguments(case);
        for (argument, parameter) in arguments.iter_mut().zip(&self.profile.signature.parameters) {
            if let (Datum::List(items), Kind::Set(_)) = (argument, &parameter.kind) {
                items.sort_unstable();
            }
        }
        arguments
    }

    /// Fails with the constraint that some arguments break.
    pub(crate) fn admit(&self, arguments: &[Datum], budget: &Budget) -> Result<()> {
        self.case_of(arguments, budget).map(drop)
    }

    pub(super) fn case_of(&self, arguments: &[Datum], budget: &Budget) -> Result<Case> {
        self.problem.layout.case_of(&self.binding, arguments, budget)
    }

    /// What a game answers to some cases.
    pub(crate) fn answers(
        &self,
        game: &mut dyn AnySolver,
        cases: &[Case],
        budget: &Budget,
    ) -> Result<Vec<Answer>> {
        let (inputs, mut answers) =
            (Vec::from_iter(cases.iter().map(|case| self.arguments(case))), Vec::new());
        if let Some(program) = game.program() {
            program.answer_each(&inputs, budget, &mut |_, answer| {
                answers.push(answer);
                Ok(())
            })?;
            return Ok(answers);
        }
        let answer = |arguments: &Vec<Datum>| {
            let position = game.start(arguments, budget)?;
            let Verdict { outcome, value, number, .. } =
                game.decide(&position, self.quantity.into(), budget)?;
            let refuse = |cause: &str, help| {
                Err(Error::input(format!("{} {cause}", Datum::List(arguments.clone())))
                    .with_help(help))
            };
            match number.or(value.map(Into::into)) {
                Some(number) if self.quantity.is_value() => Ok(Answer::Number(number)),
                None if self.quantity.is_value() => {
                    refuse("has no Grundy value", "give the words for a win and a loss in `output`")
                }
                _ if self.problem.output.word(outcome).is_none() => {
                    refuse("is a draw", "give `output` a third word")
                }
                _ => Ok(Answer::Outcome(outcome)),
            }
        };
        inputs.iter().map(answer).collect()
    }
}

pub(crate) struct Constrained<'a> {
    pub(crate) game: &'a mut dyn AnySolver,
    pub(crate) constraints: &'a Constraints,
}

impl Jury for Constrained<'_> {
    fn answers(&mut self, cases: &[Case], budget: &Budget) -> Result<Vec<Answer>> {
        self.constraints.answers(self.game, cases, budget)
    }
}

impl AnySolver for Constrained<'_> {}

impl GameSolver for Constrained<'_> {
    type Position = AnyPosition;

    fn profile(&self) -> &Profile {
        &self.constraints.profile
    }

    fn start(&mut self, arguments: &[Datum], budget: &Budget) -> Result<AnyPosition> {
        self.constraints.admit(arguments, budget)?;
        self.game.start(arguments, budget)
    }

    fn is_listed(&mut self, arguments: &[Datum], budget: &Budget) -> Result<bool> {
        budget.spend(STEPS_TO_ADMIT);
        match self.constraints.admit(arguments, budget) {
            Err(error) if error.kind() == ErrorKind::Input => Ok(false),
            admitted => admitted.and_then(|()| self.game.is_listed(arguments, budget)),
        }
    }

    /// Few arguments may be valid, as with trees or grids. So `check` starts from cases that are made to be.
    fn samples(&mut self, most: usize, budget: &Budget) -> Result<Option<Vec<Vec<Datum>>>> {
        let constraints = self.constraints;
        if constraints.problem.layout.is_plain() {
            return Ok(None);
        }
        let (mut explorer, mut solved) =
            (Explorer::new(&constraints.problem.layout, 0), Vec::new());
        explorer.visit(
            SMALLEST_SAMPLES,
            self,
            &budget.portion(SAMPLING_STEPS, Duration::MAX),
            &mut |each| {
                solved.push(each);
                Ok(solved.len() == most.min(MAX_SAMPLES))
            },
        )?;
        if solved.is_empty() {
            return Err(explorer.why_nothing());
        }
        solved.sort_by_cached_key(Solved::size);
        let kind = Kind::Record(
            self.profile().signature.parameters.iter().map(|each| each.kind.clone()).collect(),
        );
        let is_small = |arguments: &Vec<Datum>| {
            Value::from_datum(&Datum::List(arguments.clone()))
                .is_some_and(|own| own.extent(&kind).number <= MAX_SAMPLED_NUMBER)
        };
        let mut samples: Vec<_> =
            solved.iter().map(|each| constraints.arguments(&each.case)).collect();
        if samples.iter().any(is_small) {
            samples.retain(is_small);
        }
        Ok(Some(samples))
    }

    fn decide(
        &mut self,
        at: &AnyPosition,
        want: grundy_search::Want,
        budget: &Budget,
    ) -> Result<Verdict> {
        self.game.decide(at, want, budget)
    }

    fn moves(
        &mut self,
        at: &AnyPosition,
        most: usize,
        budget: &Budget,
    ) -> Result<Moves<AnyPosition>> {
        self.game.moves(at, most, budget)
    }

    fn moves_to(
        &mut self,
        at: &AnyPosition,
        target: Target<'_>,
        budget: &Budget,
        visit: &mut Visit<'_, AnyMove>,
    ) -> Result<()> {
        self.game.moves_to(at, target, budget, visit)
    }

    fn move_to(
        &mut self,
        at: &AnyPosition,
        target: Target<'_>,
        budget: &Budget,
    ) -> Result<Option<AnyMove>> {
        self.game.move_to(at, target, budget)
    }

    fn moves_like(
        &mut self,
        at: &AnyPosition,
        hint: &MoveHint,
        budget: &Budget,
    ) -> Result<Option<Vec<AnyMove>>> {
        self.game.moves_like(at, hint, budget)
    }

    fn ending(&mut self, at: &AnyPosition, budget: &Budget) -> Result<Option<Outcome>> {
        self.game.ending(at, budget)
    }

    fn program(&mut self) -> Option<&mut dyn Program> {
        self.game.program()
    }
}
