//! The general engine: memoised search of any [`Ruleset`], on an explicit stack.
//!
//! An `analyser` runs a `walk` over single parts, or over `wholes` where their values do not add. It is
//! the reference implementation of every other engine, kernel and theorem, so it stays simple.

mod analyser;
mod walk;
mod wholes;

use std::ops::ControlFlow;

use grundy_core::{Budget, Convention, Nimber, Outcome, Reservation, Result, Ticker};

pub use self::analyser::Analyser;
use self::analyser::first_verdict;
use self::wholes::Wholes;
use crate::analysis::{GrundyValue, Remoteness, Ruling, Winner};
use crate::hashing::Interner;
use crate::retrograde::MoveGraph;
use crate::ruleset::{Ruleset, allocated_bytes};

/// Solves a game by looking at the positions that play can reach, each once.
///
/// A position is given as its independent parts. Results are kept from one question to the next.
pub struct Search<R: Ruleset> {
    game: R,
    convention: Convention,
    values: Analyser<R::Position, GrundyValue>,
    outcomes: Analyser<R::Position, Winner>,
    rulings: Analyser<R::Position, Remoteness>,
}

impl<R: Ruleset> Search<R> {
    /// A search that knows nothing yet.
    pub fn new(game: R, convention: Convention) -> Self {
        Self {
            game,
            convention,
            values: Analyser::new(GrundyValue),
            outcomes: Analyser::new(Winner(convention)),
            rulings: Analyser::new(Remoteness(convention)),
        }
    }

    /// The rules.
    pub fn game(&self) -> &R {
        &self.game
    }

    /// The rules, whose options must stay as they are.
    pub fn game_mut(&mut self) -> &mut R {
        &mut self.game
    }

    /// Whether positions have Grundy values: in normal play, where no part ends the whole game.
    pub fn has_values(&self) -> bool {
        !self.convention.is_misere() && !self.game.has_end()
    }

    /// The Grundy value of a sum of parts, if the game has values and play from there cannot cycle.
    pub fn value(&mut self, parts: &[R::Position], budget: &Budget) -> Result<Option<Nimber>> {
        if self.has_values() { self.values.value(&mut self.game, parts, budget) } else { Ok(None) }
    }

    /// Who wins a sum of parts.
    pub fn outcome(&mut self, parts: &[R::Position], budget: &Budget) -> Result<Outcome> {
        if let Some(value) = self.value(parts, budget)? {
            return Ok(Outcome::loss_if(value == Nimber(0)));
        }
        match self.outcomes.value(&mut self.game, parts, budget)? {
            Some(outcome) => Ok(outcome),
            None => Ok(self.analyse_backwards(parts, budget)?.0),
        }
    }

    /// Who wins, and unless it is a draw, after how many moves if the winner hurries and the loser
    /// stalls. It lists all that play can reach.
    pub fn best_play(&mut self, parts: &[R::Position], budget: &Budget) -> Result<Ruling> {
        let ruling = self.rulings.value(&mut self.game, parts, budget)?;
        ruling.map_or_else(|| self.analyse_backwards(parts, budget), Ok)
    }

    /// Lists all that play can reach from a sum, and settles it from the ends.
    fn analyse_backwards(&mut self, parts: &[R::Position], budget: &Budget) -> Result<Ruling> {
        let mut wholes = Wholes::new(&mut self.game, false);
        let (mut graph, mut reached) = (MoveGraph::new(self.convention), Interner::default());
        let (root, mut next) = (wholes.of(parts), 0);
        reached.intern(&root, wholes.heap_bytes(&root), budget)?;
        while let Some(whole) = reached.keys().get(next).cloned() {
            next += 1;
            graph.begin_position(budget)?;
            wholes.options(&whole, budget, |option| {
                match option.verdict {
                    Some(verdict) => graph.add_settled_move((verdict, 0), budget)?,
                    None => {
                        let to = reached.intern(&option.parts[0], option.heap_bytes, budget)?;
                        graph.add_move(to, budget)?;
                    }
                }
                Ok(ControlFlow::Continue(()))
            })?;
        }
        let (rulings, mut ticker) = (graph.settle(budget)?, Ticker::default());
        for (whole, &ruling) in reached.keys().iter().zip(&rulings) {
            ticker.tick(1, budget)?;
            let bytes = wholes.heap_bytes(whole);
            self.rulings.learn(whole, bytes, ruling, budget)?;
            self.outcomes.learn(whole, bytes, ruling.0, budget)?;
        }
        Ok(rulings[0])
    }

    /// The parts that each winning move leaves: those of the move in place of the part it changes.
    pub fn winning_options(
        &mut self,
        parts: &[R::Position],
        budget: &Budget,
    ) -> Result<Vec<Vec<R::Position>>> {
        if first_verdict(&mut self.game, parts, budget)?.is_some() {
            return Ok(Vec::new());
        }
        let (mut options, mut held, mut ticker) =
            (Vec::new(), Reservation::default(), Ticker::default());
        let all_bytes: usize = parts.iter().map(|part| self.game.heap_bytes(part)).sum();
        for (place, part) in parts.iter().enumerate() {
            let kept_bytes = all_bytes - self.game.heap_bytes(part);
            self.game.options(part, budget, |new| {
                let option = [&parts[..place], new.parts, &parts[place + 1..]].concat();
                ticker.tick(option.len() + 1, budget)?;
                held.grow(kept_bytes + new.heap_bytes + allocated_bytes(&option), budget)?;
                held.make_room(&mut options, 1, budget)?;
                options.push(option);
                Ok(ControlFlow::Continue(()))
            })?;
        }
        let mut winning = Vec::new();
        for option in options {
            ticker.tick(option.len() + 1, budget)?;
            if self.outcome(&option, budget)? == Outcome::Loss {
                winning.push(option);
            }
        }
        Ok(winning)
    }
}
