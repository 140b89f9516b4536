//! A brute force with its proved law, which answers for it wherever the proof reaches.

use grundy_core::{Budget, Datum, Result};
use grundy_proofs::Proved;
use grundy_proofs::smt::SmtTheory;
use grundy_search::{
    AnyMove, AnyPosition, AnySolver, GameSolver, Method, Moves, Profile, Target, Verdict, Want,
};

use crate::open_game::OpenGame;

pub(super) struct ProvedFunction<'a> {
    function: &'a mut dyn AnySolver,
    theory: &'a SmtTheory,
    why: String,
}

impl<'a> ProvedFunction<'a> {
    /// `None` unless the proof is of the function for the kinds that its arguments now have.
    pub(super) fn new(
        opened: &'a mut OpenGame,
        proved: &'a Proved,
        budget: &Budget,
    ) -> Option<Self> {
        let (Proved::Smt(theory), source) = (proved, opened.function(budget)?) else { return None };
        let why = format!("a proved law: {}", grundy_laws::describe(proved));
        (theory.logic().arguments.parameters == source.rules.arguments()).then_some(Self {
            function: &mut *opened.game,
            theory,
            why,
        })
    }
}

impl AnySolver for ProvedFunction<'_> {}

impl GameSolver for ProvedFunction<'_> {
    type Position = AnyPosition;

    fn profile(&self) -> &Profile {
        self.function.profile()
    }

    fn start(&mut self, arguments: &[Datum], budget: &Budget) -> Result<AnyPosition> {
        self.function.start(arguments, budget)
    }

    fn decide(&mut self, at: &AnyPosition, want: Want, budget: &Budget) -> Result<Verdict> {
        match self.theory.answer(at.typed::<Datum>()?.as_list().unwrap_or_default()) {
            Some(answer) => Ok(Verdict::of(answer, Method::ProvedLaw, self.why.clone())),
            None => self.function.decide(at, want, budget),
        }
    }

    fn moves(
        &mut self,
        at: &AnyPosition,
        most: usize,
        budget: &Budget,
    ) -> Result<Moves<AnyPosition>> {
        self.function.moves(at, most, budget)
    }

    fn move_to(
        &mut self,
        at: &AnyPosition,
        target: Target<'_>,
        budget: &Budget,
    ) -> Result<Option<AnyMove>> {
        self.function.move_to(at, target, budget)
    }
}
