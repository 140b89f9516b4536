//! A heap game whose one argument is a row of heaps, as a problem's input has them.

use grundy_core::{Budget, Datum, Kind, Parameter, Result};
use grundy_search::{
    AnyMove, AnyPosition, AnySolver, GameSolver, Moves, Profile, Target, Verdict, Want,
};

pub(super) struct RowOfHeaps {
    game: Box<dyn AnySolver>,
    profile: Profile,
}

impl RowOfHeaps {
    pub(super) fn new(game: Box<dyn AnySolver>, name: &str) -> Self {
        let mut profile = game.profile().clone();
        profile.signature.parameters =
            vec![Parameter::new(name, "heap", Kind::Row(Kind::Natural.into()))];
        profile.signature.repeats = false;
        Self { game, profile }
    }
}

impl AnySolver for RowOfHeaps {}

impl GameSolver for RowOfHeaps {
    type Position = AnyPosition;

    fn profile(&self) -> &Profile {
        &self.profile
    }

    fn start(&mut self, arguments: &[Datum], budget: &Budget) -> Result<AnyPosition> {
        let heaps = arguments[0].as_list().filter(|heaps| !heaps.is_empty());
        self.game.start(heaps.unwrap_or(&[0.into()]), budget)
    }

    fn decide(&mut self, at: &AnyPosition, want: Want, budget: &Budget) -> Result<Verdict> {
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

    fn move_to(
        &mut self,
        at: &AnyPosition,
        target: Target<'_>,
        budget: &Budget,
    ) -> Result<Option<AnyMove>> {
        self.game.move_to(at, target, budget)
    }
}
