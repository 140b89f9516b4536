//! The moves that a proved law finds, from positions of any size and among any number of moves.

use std::ops::ControlFlow;
use std::sync::{Arc, PoisonError};

use grundy_automata::{Decider, Solutions, Valuation};
use grundy_core::logic::{Linear, Point, Prop, Var};
use grundy_core::{Budget, Datum, Result};
use grundy_rules::Clause;
use num_bigint::BigUint;

use crate::claims::{ranking_at, reaches, variables, wins};
use crate::moves::PartMove;
use crate::theory::Theory;

/// How many numbers may name a move, and how many moves of one `yield` they may stand for.
const MAX_NUMBERS: usize = 12;
const MAX_MOVES_WITH_NUMBERS: usize = 64;

/// Takes moves until it breaks.
pub type VisitMove<'a> = dyn FnMut(PartMove) -> Result<ControlFlow<()>> + 'a;

impl Theory {
    /// Where play may be drawn, a winning move need not bring the end nearer. The best ones do.
    fn ways(&self, clause: usize, is_best: bool, budget: &Budget) -> Result<Arc<[Solutions]>> {
        let draws = self.draws.as_ref().filter(|_| is_best);
        let (key, known) = ((clause, draws.is_some()), || {
            self.strategy.0.lock().unwrap_or_else(PoisonError::into_inner)
        });
        if let Some(ways) = known().get(&key) {
            return Ok(ways.clone());
        }
        let (proof, own) = (self.proof(), &self.logic.moves[clause]);
        let mut decider = Decider::new(proof.law.numeration(), budget);
        let (law, given) = (decider.define(&proof.law), proof.law.tracks().len());
        let mut ways = match proof.quantity().is_value() {
            true => vec![reaches(own, law, Linear::var(given as Var - 1))],
            false => wins(own, law).into(),
        };
        if let Some(draws) = draws {
            let operands = [variables(given), ranking_at(&proof.ranking, &own.parts[0])].concat();
            let is_lowest = Prop::Holds(decider.define(&draws.without_progress), operands);
            ways[1] = Prop::all([ways[1].clone(), is_lowest]);
        }
        let ways =
            ways.iter().map(|way| decider.solutions(way, given)).collect::<Result<Arc<_>>>()?;
        known().insert(key, ways.clone());
        Ok(ways)
    }

    fn part_move(&self, part: usize, clause: &Clause, known: &Valuation) -> Option<PartMove> {
        // A counter that no condition has may be anything.
        let values = |var: Var| Some(known.get(&var).cloned().unwrap_or_default());
        let rebuild = |numbers: &Vec<Linear>| {
            let numbers =
                numbers.iter().map(|number| number.at(&values)).collect::<Option<Vec<_>>>()?;
            Some(Datum::List(self.position().values(&Point::of(numbers))))
        };
        let leaves = clause.parts.iter().map(rebuild).collect::<Option<_>>()?;
        Some(PartMove { part, leaves, origin: clause.origin(&values) })
    }

    /// For each part, its numbers and then the value that it must come to for the whole to have
    /// `value`, with whether that is lower than its own. A law of the outcomes has no such value.
    fn targets(
        &self,
        parts: &[Datum],
        value: &BigUint,
        budget: &Budget,
    ) -> Result<impl Iterator<Item = Result<(usize, Vec<BigUint>, bool)>>> {
        let change = self.decide(parts, budget)?.1.map(|total| total ^ value);
        Ok(parts.iter().map(|part| self.numbers(part)).enumerate().map(move |(part, mut given)| {
            let Some(change) = &change else { return Ok((part, given, true)) };
            let own = self.value_of(&given, budget)?;
            let target = &own ^ change;
            let is_lower = target < own;
            given.push(target);
            Ok((part, given, is_lower))
        }))
    }

    /// A move to a smaller value, from parts that valid arguments lead to and at which the game is not
    /// over. If the law is of the outcomes, the move is to a losing position.
    pub fn move_to_value(
        &self,
        parts: &[Datum],
        value: &BigUint,
        budget: &Budget,
    ) -> Result<Option<PartMove>> {
        for target in self.targets(parts, value, budget)? {
            // Every smaller value is reached, and only a smaller one is sure to be.
            let (part, given, true) = target? else { continue };
            for (place, clause) in self.logic.moves.iter().enumerate() {
                for way in self.ways(place, true, budget)?.iter() {
                    if let Some(found) = way
                        .first(&given, budget)?
                        .and_then(|known| self.part_move(part, clause, &known))
                    {
                        return Ok(Some(found));
                    }
                }
            }
        }
        Ok(None)
    }

    /// Visits every move from such parts to another value, or to a losing position. A move that the
    /// rules make twice comes twice.
    pub fn moves_to_value(
        &self,
        parts: &[Datum],
        value: &BigUint,
        budget: &Budget,
        visit: &mut VisitMove<'_>,
    ) -> Result<()> {
        for target in self.targets(parts, value, budget)? {
            let (part, given, _) = target?;
            for (place, clause) in self.logic.moves.iter().enumerate() {
                for way in self.ways(place, false, budget)?.iter() {
                    let mut flow = ControlFlow::Continue(());
                    way.for_each(&given, budget, |known| {
                        flow =
                            self.part_move(part, clause, &known).map_or(Ok(flow), &mut *visit)?;
                        Ok(flow)
                    })?;
                    if flow.is_break() {
                        return Ok(());
                    }
                }
            }
        }
        Ok(())
    }

    /// The moves that some numbers may stand for: all the numbers that are shown with one are among
    /// them, in order, or all those that it leaves are.
    pub fn moves_with_numbers(
        &self,
        parts: &[Datum],
        numbers: &[BigUint],
        budget: &Budget,
    ) -> Result<Vec<PartMove>> {
        let mut decider = Decider::new(self.proof().law.numeration(), budget);
        let (width, mut moves) = (self.position().width(), Vec::new());
        for clause in &self.logic.moves {
            for named in [clause.shown_numbers(), clause.parts.concat()] {
                if named.len() > numbers.len() {
                    continue;
                }
                // As constants, large numbers would make large automata. So they are given variables.
                let equations = (width as Var..)
                    .zip(&named)
                    .map(|(var, own)| Prop::equal(Linear::var(var), own.clone()));
                let prop = Prop::all(equations.chain([clause.when.clone()]));
                let solutions = decider.solutions(&prop, width + named.len())?;
                for (part, position) in parts.iter().enumerate() {
                    for choice in choices(numbers, named.len()) {
                        let most = moves.len() + MAX_MOVES_WITH_NUMBERS;
                        solutions.for_each(
                            &[self.numbers(position), choice].concat(),
                            budget,
                            |known| {
                                moves.extend(self.part_move(part, clause, &known));
                                Ok(if moves.len() < most {
                                    ControlFlow::Continue(())
                                } else {
                                    ControlFlow::Break(())
                                })
                            },
                        )?;
                    }
                }
            }
        }
        Ok(moves)
    }
}

/// The ways to choose so many of the last numbers, in their order.
fn choices(numbers: &[BigUint], count: usize) -> impl Iterator<Item = Vec<BigUint>> {
    let numbers = &numbers[numbers.len().saturating_sub(MAX_NUMBERS)..];
    let sets = (0u32..1 << numbers.len()).filter(move |set| set.count_ones() as usize == count);
    sets.map(move |set| {
        (0..)
            .zip(numbers)
            .filter(|(place, _)| set >> place & 1 == 1)
            .map(|(_, number)| number.clone())
            .collect()
    })
}
