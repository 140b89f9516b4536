//! Several games side by side, as one game.
//!
//! A position is the list of each part's position, and after a move also the part that it was in.

use std::ops::ControlFlow;
use std::rc::Rc;

use grundy_core::{Budget, Datum, Outcome, Result, Signature};
use grundy_search::{
    FindMove, GameSolver, Method, Move, Moves, Position, Search, Verdict, Want, scan_winning_moves,
};

use super::graph::Graph;
use super::parts::Parts;
use super::values::{Appraisal, Values};

pub(super) struct Sum<'a> {
    signature: Signature,
    values: Values,
    search: Search<Graph<'a>>,
    /// Where play started, and once that has mattered, whether it can cycle from there.
    start: Vec<Datum>,
    can_cycle: Option<bool>,
}

fn positions_in(whole: &Position) -> &[Datum] {
    whole.0.as_list().and_then(<[_]>::first).and_then(Datum::as_list).unwrap_or_default()
}

/// A move in one part, which is called `place`, as a move in the sum.
fn widen(positions: &[Datum], part: usize, place: &str, found: Move) -> Move {
    let after = [&positions[..part], &[found.to.0], &positions[part + 1..]].concat();
    Move {
        text: format!("in {place}: {}", found.text),
        to: Position(Datum::List(vec![Datum::List(after), part.into()])),
    }
}

/// Takes the part of a move in the sum out of what is shown for it.
pub(crate) fn narrow(found: &mut crate::Move) {
    if let Datum::List(fields) = &mut found.to
        && let [_, part] = &fields[..]
        && let Some(part) = part.as_u64()
    {
        found.part = Some(part as usize);
        found.to = fields.swap_remove(0);
    }
}

impl<'a> Sum<'a> {
    pub(super) fn new(parts: Parts<'a>, budget: &Budget) -> Self {
        let (signature, convention) = (parts.signature(), parts.convention());
        let search = Search::new(Graph::new(parts, budget), convention);
        Self { signature, values: Values::default(), search, start: Vec::new(), can_cycle: None }
    }

    fn appraise<'p>(&mut self, at: &'p Position, budget: &Budget) -> Result<Option<Appraisal<'p>>> {
        self.values.of(&mut self.search.game().parts(), positions_in(at), budget)
    }

    fn pieces(&self, at: &Position, budget: &Budget) -> Result<Vec<u32>> {
        self.search.game().pieces(positions_in(at), budget)
    }

    fn can_cycle(&mut self, budget: &Budget) -> Result<bool> {
        let graph = self.search.game();
        let can_cycle = match self.can_cycle {
            Some(known) => known,
            None => graph.can_cycle(&graph.pieces(&self.start, budget)?, budget)?,
        };
        Ok(*self.can_cycle.insert(can_cycle))
    }

    /// The first move whose pieces `accepts` accepts.
    fn first_move_to(
        &mut self,
        from: &Position,
        budget: &Budget,
        mut accepts: impl FnMut(&mut Search<Graph<'a>>, &[u32]) -> Result<bool>,
    ) -> Result<Option<Move>> {
        for candidate in self.moves(from, budget)? {
            budget.check()?;
            let pieces = self.pieces(&candidate.to, budget)?;
            let is_accepted = accepts(&mut self.search, &pieces);
            if self.search.game().checked(is_accepted)? {
                return Ok(Some(candidate));
            }
        }
        Ok(None)
    }

    /// A move that wins at once, or else the first that wins. Where play can cycle, that might go
    /// round for ever, so it is the first of those that win soonest.
    fn searched_move(&mut self, from: &Position, budget: &Budget) -> Result<Option<Move>> {
        let finish = self.first_move_to(from, budget, |search, to| {
            Ok(search.game().ending(to) == Some(Outcome::Loss))
        })?;
        if finish.is_some() {
            return Ok(finish);
        }
        if !self.can_cycle(budget)? {
            return self.first_move_to(from, budget, |search, to| {
                Ok(search.outcome(to, budget)? == Outcome::Loss)
            });
        }
        let pieces = self.pieces(from, budget)?;
        let ruling = self.search.best_play(&pieces, budget);
        let (_, length) = self.search.game().checked(ruling)?;
        self.first_move_to(from, budget, |search, to| {
            let (outcome, left) = search.best_play(to, budget)?;
            Ok(outcome == Outcome::Loss && left < length)
        })
    }
}

impl GameSolver for Sum<'_> {
    fn signature(&self) -> &Signature {
        &self.signature
    }

    fn start(&mut self, arguments: &[Datum], budget: &Budget) -> Result<Position> {
        let start = |(part, own): (usize, &Datum)| {
            let (mut parts, arguments) =
                (self.search.game().parts(), own.as_list().unwrap_or_default());
            Ok(parts.ask(part, own, budget, |game, budget| game.start(arguments, budget))?.0)
        };
        let positions: Vec<Datum> =
            arguments.iter().enumerate().map(start).collect::<Result<_>>()?;
        (self.start, self.can_cycle) = (positions.clone(), None);
        Ok(Position(Datum::List(vec![Datum::List(positions)])))
    }

    fn decide(&mut self, position: &Position, _: Want, budget: &Budget) -> Result<Verdict> {
        if let Some(appraisal) = self.appraise(position, budget)? {
            return Ok(appraisal.verdict());
        }
        let pieces = self.pieces(position, budget)?;
        let outcome = self.search.outcome(&pieces, budget);
        let (graph, has_values) = (self.search.game(), self.has_values());
        let why = match graph.ending(&pieces) {
            Some(_) => "one of the games is over, which ends them all",
            None if has_values => "a search of the games together, since play can cycle",
            None if graph.parts().convention().is_misere() => {
                "a search of the games together, since misère play has no values"
            }
            None => "a search of the games together, since the end of one ends them all",
        };
        let outcome = graph.checked(outcome)?;
        Ok(Verdict { outcome, value: None, method: Method::Search, why: why.into() })
    }

    fn moves(&mut self, position: &Position, budget: &Budget) -> Result<Moves> {
        self.first_moves(position, usize::MAX, budget)
    }

    fn first_moves(&mut self, position: &Position, most: usize, budget: &Budget) -> Result<Moves> {
        let positions: Rc<[Datum]> = positions_in(position).into();
        let (mut parts, mut lists) = (self.search.game().parts(), Vec::new());
        for (part, own) in positions.iter().enumerate() {
            budget.check()?;
            let (own, positions) = (Position(own.clone()), Rc::clone(&positions));
            if parts.ask(part, &own.0, budget, |game, budget| game.ending(&own, budget))?.is_some()
            {
                return Ok(Box::new(std::iter::empty()));
            }
            let moves = parts
                .ask(part, &own.0, budget, |game, budget| game.first_moves(&own, most, budget))?;
            let place = parts.place(part);
            lists.push(moves.map(move |found| widen(&positions, part, &place, found)));
        }
        Ok(Box::new(lists.into_iter().flatten().take(most)))
    }

    fn winning_move(&mut self, position: &Position, budget: &Budget) -> Result<Option<Move>> {
        let Some(appraisal) = self.appraise(position, budget)? else {
            return self.searched_move(position, budget);
        };
        let mut parts = self.search.game().parts();
        let found = appraisal.winning_move(&mut parts, budget)?;
        Ok(found
            .map(|(part, found)| widen(positions_in(position), part, &parts.place(part), found)))
    }

    fn winning_moves(
        &mut self,
        position: &Position,
        budget: &Budget,
        visit: &mut dyn FnMut(Move) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let Some(appraisal) = self.appraise(position, budget)? else {
            let can_cycle = self.can_cycle(budget)?;
            let best = if can_cycle { self.searched_move(position, budget)? } else { None };
            if best.clone().map(&mut *visit).transpose()?.is_some_and(|flow| flow.is_break()) {
                return Ok(());
            }
            return scan_winning_moves(self, position, budget, &mut |found| {
                if Some(&found) == best.as_ref() {
                    Ok(ControlFlow::Continue(()))
                } else {
                    visit(found)
                }
            });
        };
        let (mut parts, mut flow) = (self.search.game().parts(), ControlFlow::Continue(()));
        for part in 0..parts.len() {
            let place = parts.place(part);
            appraisal.winning_moves(&mut parts, part, budget, &mut |found| {
                flow = visit(widen(positions_in(position), part, &place, found))?;
                Ok(flow)
            })?;
            if flow.is_break() {
                break;
            }
        }
        Ok(())
    }

    fn move_in_part(
        &mut self,
        position: &Position,
        part: usize,
        budget: &Budget,
        find: &mut FindMove<'_>,
    ) -> Result<Option<Move>> {
        let (positions, mut parts) = (positions_in(position), self.search.game().parts());
        let Some(own) = positions.get(part).cloned().map(Position) else { return Ok(None) };
        let found = parts.ask(part, &own.0, budget, |game, budget| find(game, &own, budget))?;
        Ok(Some(widen(positions, part, &parts.place(part), found)))
    }

    fn caption(&mut self, position: &Position, budget: &Budget) -> Result<String> {
        let (mut parts, mut captions) = (self.search.game().parts(), Vec::new());
        for (part, own) in positions_in(position).iter().enumerate() {
            let caption =
                parts.ask_game(part, |game| game.caption(&Position(own.clone()), budget))?;
            captions.push(format!("{} {caption}", parts.opened(part).name));
        }
        Ok(captions.join(" + "))
    }

    fn is_sum(&self) -> bool {
        true
    }

    /// What its own game shows for the move, and the part that it is in.
    fn shown(&mut self, to: Position, budget: &Budget) -> Result<Datum> {
        let part = to.0.as_list().and_then(|fields| fields.get(1)?.as_u64()).unwrap_or(0) as usize;
        let own = Position(positions_in(&to)[part].clone());
        let shown = self.search.game().parts().ask_game(part, |game| game.shown(own, budget))?;
        Ok(Datum::List(vec![shown, part.into()]))
    }

    fn has_values(&self) -> bool {
        self.search.game().parts().have_values()
    }
}
