//! The general engine: memoised search of any [`Game`], on an explicit stack.
//!
//! It is the reference implementation of every kernel and theorem, so it stays simple.

use std::ops::ControlFlow;

use grundy_core::{Budget, Convention, Game, Nimber, Outcome, Reservation, Result, Ticker};

use crate::memo::Memo;
use crate::questions::{Outcomes, Values, whole};
use crate::retrograde::{MoveGraph, Ruling};
use crate::walk::{Mark, Question, Step, walk};

/// Solves a game by looking at the positions that play can reach, each once.
///
/// A position is given as its independent parts. Results are kept from one question to the next.
pub struct Search<G: Game> {
    game: G,
    convention: Convention,
    values: Memo<G::Position, Mark<Nimber>>,
    outcomes: Memo<Vec<G::Position>, Mark<Outcome>>,
    /// What backward analysis has found.
    rulings: Memo<Vec<G::Position>, Ruling>,
    /// Numbers the walks, so that one that was stopped leaves no position marked as open.
    walks: u32,
}

impl<G: Game> Search<G> {
    /// A search that knows nothing yet.
    pub fn new(game: G, convention: Convention) -> Self {
        let (values, outcomes, rulings) = Default::default();
        Self { game, convention, values, outcomes, rulings, walks: 0 }
    }

    /// The rules.
    pub fn game(&self) -> &G {
        &self.game
    }

    /// Whether positions have Grundy values: in normal play, where no part ends the whole game.
    pub fn has_values(&self) -> bool {
        !self.convention.is_misere() && !self.game.has_end()
    }

    /// The Grundy value of a sum of parts, if the game has values and play from there cannot cycle.
    pub fn value(&mut self, parts: &[G::Position], budget: &Budget) -> Result<Option<Nimber>> {
        if !self.has_values() {
            return Ok(None);
        }
        let mut total = Nimber(0);
        for part in parts {
            self.walks = self.walks.wrapping_add(1);
            match walk(&Values(&self.game), &mut self.values, self.walks, part, budget)? {
                Some(value) => total = total ^ value,
                None => return Ok(None),
            }
        }
        Ok(Some(total))
    }

    /// Who wins a sum of parts.
    pub fn outcome(&mut self, parts: &[G::Position], budget: &Budget) -> Result<Outcome> {
        if let Some(value) = self.value(parts, budget)? {
            return Ok(Outcome::loss_if(value == Nimber(0)));
        }
        let question = Outcomes(&self.game, self.convention);
        if let Some(verdict) = question.end(parts) {
            return Ok(verdict);
        }
        self.walks = self.walks.wrapping_add(1);
        let root = whole(&[], parts);
        match walk(&question, &mut self.outcomes, self.walks, &root, budget)? {
            Some(outcome) => Ok(outcome),
            None => Ok(self.analyse_backwards(root, budget)?.0),
        }
    }

    /// Who wins, and unless it is a draw, after how many moves if the winner hurries and the loser
    /// stalls. It lists all that play can reach.
    pub fn best_play(&mut self, parts: &[G::Position], budget: &Budget) -> Result<(Outcome, u32)> {
        if let Some(verdict) = Outcomes(&self.game, self.convention).end(parts) {
            return Ok((verdict, 0));
        }
        let root = whole(&[], parts);
        self.rulings.get(&root).map_or_else(|| self.analyse_backwards(root, budget), Ok)
    }

    /// Lists all that play can reach from `root`, and settles it from the ends.
    fn analyse_backwards(&mut self, root: Vec<G::Position>, budget: &Budget) -> Result<Ruling> {
        let question = Outcomes(&self.game, self.convention);
        let (mut graph, mut numbers, mut held) =
            (MoveGraph::new(self.convention), Memo::default(), Reservation::default());
        numbers.insert(root.clone(), question.heap_bytes(&root), 0u32, budget)?;
        let (mut nodes, mut next) = (vec![root], 0);
        while let Some(node) = nodes.get(next).cloned() {
            next += 1;
            graph.begin_position(budget)?;
            let mut add = |step: Step<'_, Vec<G::Position>, Outcome>| match step {
                Step::Over(verdict) => graph.add_settled_move((verdict, 0), budget),
                Step::To(option) => {
                    let (to, fresh) = (&option[0], nodes.len() as u32);
                    let number = numbers.get(to).unwrap_or(fresh);
                    if number == fresh {
                        numbers.insert(to.clone(), 2 * question.heap_bytes(to), fresh, budget)?;
                        held.make_room(&mut nodes, 1, budget)?;
                        nodes.push(to.clone());
                    }
                    graph.add_move(number, budget)
                }
            };
            let mut status = Ok(());
            question.options(&node, |step| {
                status = add(step);
                if status.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
            status?;
        }
        let (rulings, mut ticker) = (graph.settle(budget)?, Ticker::default());
        for (node, &(outcome, length)) in nodes.into_iter().zip(&rulings) {
            ticker.tick(1, budget)?;
            let bytes = question.heap_bytes(&node);
            if self.rulings.get(&node).is_none() {
                self.rulings.insert(node.clone(), bytes, (outcome, length), budget)?;
            }
            if self.outcomes.get(&node).is_some() {
                self.outcomes.update(&node, Mark::Settled(outcome));
            } else {
                self.outcomes.insert(node, bytes, Mark::Settled(outcome), budget)?;
            }
        }
        Ok(rulings[0])
    }

    /// The parts that each winning move leaves: those of the move in place of the part it changes.
    pub fn winning_options(
        &mut self,
        parts: &[G::Position],
        budget: &Budget,
    ) -> Result<Vec<Vec<G::Position>>> {
        let question = Outcomes(&self.game, self.convention);
        if question.end(parts).is_some() {
            return Ok(Vec::new());
        }
        let (mut options, mut held, mut ticker) =
            (Vec::new(), Reservation::default(), Ticker::default());
        let mut keep = |option: Vec<G::Position>| {
            ticker.tick(option.len() + 1, budget)?;
            held.grow(question.heap_bytes(&option), budget)?;
            held.make_room(&mut options, 1, budget)?;
            options.push(option);
            Ok(())
        };
        let mut status = Ok(());
        let _ = parts.iter().enumerate().try_for_each(|(i, part)| {
            self.game.for_each_option(part, |new| {
                status = keep([&parts[..i], new, &parts[i + 1..]].concat());
                if status.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })
        });
        status?;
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
