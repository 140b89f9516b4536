//! A problem's cases, as the positions that a law is learnt from.

use grundy_core::{Answer, Budget, Datum, Error, Result};
use grundy_laws::{Draw, Drawn, Sampler};
use grundy_problems::{Explorer, Solved};
use grundy_search::{AnySolver, Row};

use super::constrained::{Constrained, Constraints};

/// The longest row or word. A law takes time to work out, and a longer one shows little more.
const MAX_LENGTH: u64 = 64;

pub(crate) struct Draws<'a> {
    constraints: &'a Constraints,
    explorer: Explorer<'a>,
}

impl<'a> Draws<'a> {
    pub(crate) fn new(constraints: &'a Constraints) -> Self {
        Self {
            constraints,
            explorer: Explorer::new(&constraints.problem.layout, 0).for_a_law(MAX_LENGTH),
        }
    }
}

impl Sampler for Draws<'_> {
    fn draw(
        &mut self,
        which: Draw,
        game: &mut dyn AnySolver,
        budget: &Budget,
    ) -> Result<Option<Drawn>> {
        // A game with moves has the result at hand afterwards, and may be asked for a value too.
        let (constraints, is_a_program) = (self.constraints, game.program().is_some());
        let jury = &mut Constrained { game, constraints };
        let solved = match which {
            Draw::Smallest => {
                Some(self.explorer.smallest(jury, budget)?).filter(|solved| !solved.is_empty())
            }
            Draw::Random if self.explorer.is_barren() => None,
            Draw::Random => Some(self.explorer.random(jury, budget)?),
        };
        let label = |answer: &Answer| {
            Row { number: answer.number(), ..Row::new(&[], answer.outcome(), None) }.into()
        };
        let drawn = |each: &Solved| {
            (constraints.arguments(&each.case), is_a_program.then(|| label(&each.answer)))
        };
        Ok(solved.map(|solved| solved.iter().map(drawn).collect()))
    }

    fn propose(&mut self, near: Option<&[Datum]>, budget: &Budget) -> Result<Option<Vec<Datum>>> {
        let near = near.and_then(|arguments| self.constraints.case_of(arguments, budget).ok());
        Ok(self
            .explorer
            .propose(near.as_ref(), budget)?
            .map(|case| self.constraints.arguments(&case)))
    }

    fn is_dense(&self) -> bool {
        self.constraints.problem.layout.is_plain()
    }

    fn is_complete(&self) -> bool {
        self.explorer.is_complete()
    }

    fn why_nothing(&mut self) -> Error {
        self.explorer.why_nothing()
    }
}
