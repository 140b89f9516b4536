//! A rule file with its proved law, as a solver for positions of any size.
//!
//! Its positions are those of the file's search. The evaluator runs the rules, and the law decides.

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::Arc;

use grundy_core::{
    Budget, Datum, Outcome, Parameter, Quantity, Range, Reservation, Result, Signature,
};
use grundy_proofs::Theory;
use grundy_rules::{Evaluator, Rules};
use grundy_search::{GameSolver, Method, Move, Moves, Position, Tally, Verdict, Want, count_rows};
use num_bigint::BigUint;

use crate::open_game::OpenGame;
use crate::rule_game::{Describer, parts_of, sorted};

pub(crate) struct ProvedGame<'a> {
    /// The file's search, which knows the signature and runs `valid` quickly.
    search: &'a mut dyn GameSolver,
    rules: &'a Arc<Rules>,
    theory: &'a Theory,
    why: String,
}

/// The least and the greatest value of each number in a box, if it has only naturals and flags.
pub(super) fn bounds_of(ranges: &[Range]) -> Option<Vec<(BigUint, BigUint)>> {
    let of_range = |range: &Range| match range {
        Range::Integers { first, last } => Some(vec![(first.to_biguint()?, last.to_biguint()?)]),
        Range::Bools => Some(vec![(0u32.into(), 1u32.into())]),
        Range::Only(Datum::Bool(truth)) => {
            Some(vec![(u8::from(*truth).into(), u8::from(*truth).into())])
        }
        Range::Record(fields) => bounds_of(fields),
        _ => None,
    };
    Some(ranges.iter().map(of_range).collect::<Option<Vec<_>>>()?.concat())
}

impl<'a> ProvedGame<'a> {
    /// `None` unless the game is a rule file, as it is wherever there is a theory.
    pub(crate) fn new(opened: &'a mut OpenGame, theory: &'a Theory) -> Option<Self> {
        let why = format!("a proved law: {}", grundy_laws::describe(theory));
        Some(Self {
            rules: &opened.rule_source.as_ref()?.rules,
            search: &mut *opened.game,
            theory,
            why,
        })
    }

    /// The parts of a position, or none if `end` says that the game is over.
    fn in_play<'p>(&mut self, position: &'p Position, budget: &Budget) -> Result<&'p [Datum]> {
        Ok(if self.ending(position, budget)?.is_some() { &[] } else { parts_of(position) })
    }
}

impl GameSolver for ProvedGame<'_> {
    fn signature(&self) -> &Signature {
        self.search.signature()
    }

    fn fields(&self) -> &[Parameter] {
        self.search.fields()
    }

    fn has_values(&self) -> bool {
        self.search.has_values()
    }

    fn is_listed(&mut self, arguments: &[Datum], budget: &Budget) -> Result<bool> {
        self.search.is_listed(arguments, budget)
    }

    fn start(&mut self, arguments: &[Datum], budget: &Budget) -> Result<Position> {
        match self.search.start(arguments, budget) {
            Err(error) if error.is_out_of_reach() && !error.is_over_budget() => {}
            started => return started,
        }
        let mut evaluator = Evaluator::new(self.rules, budget)?;
        if !evaluator.is_valid(arguments)? {
            return Err(self.rules.invalid(arguments));
        }
        let mut parts = evaluator.start(arguments)?.parts;
        let is_sum = parts.len() != 1 || self.rules.starts_with_sum();
        Ok(Position(if is_sum { Datum::Sum(parts) } else { parts.remove(0) }))
    }

    fn ending(&mut self, position: &Position, budget: &Budget) -> Result<Option<Outcome>> {
        if !self.rules.features().has_end {
            return Ok(None);
        }
        let mut evaluator = Evaluator::new(self.rules, budget)?;
        let mut verdicts = parts_of(position)
            .iter()
            .map(|part| evaluator.verdict(part.as_list().unwrap_or_default()));
        verdicts.find_map(Result::transpose).transpose()
    }

    fn decide(&mut self, position: &Position, want: Want, budget: &Budget) -> Result<Verdict> {
        let method = Method::ProvedLaw;
        if let Some(outcome) = self.ending(position, budget)? {
            return Ok(Verdict {
                outcome,
                value: None,
                method,
                why: "`end` says that the game is over".into(),
            });
        }
        let (outcome, value) = self.theory.decide(parts_of(position), budget)?;
        let value = value.or((outcome == Outcome::Loss).then_some(BigUint::ZERO));
        Ok(Verdict {
            outcome,
            value: value.filter(|_| want != Want::Outcome && self.has_values()),
            method,
            why: self.why.clone().into(),
        })
    }

    fn moves(&mut self, position: &Position, budget: &Budget) -> Result<Moves> {
        self.first_moves(position, usize::MAX, budget)
    }

    fn first_moves(&mut self, position: &Position, most: usize, budget: &Budget) -> Result<Moves> {
        let mut describer = Describer::new(self.rules, position, budget);
        let (mut moves, mut held) = (Vec::new(), Reservation::default());
        for (part, own) in self.in_play(position, budget)?.iter().enumerate() {
            if moves.len() == most {
                break;
            }
            let (mut evaluator, mut seen) = (Evaluator::new(self.rules, budget)?, HashSet::new());
            let fields = own.as_list().unwrap_or_default();
            let is_new = move |to: &grundy_rules::Successor| seen.insert(sorted(&to.parts));
            for (to, origin) in
                evaluator.find_moves(fields, usize::MAX, most - moves.len(), is_new)?
            {
                let found = describer.describe(part, to.parts, origin);
                held.grow(size_of::<Move>() + found.text.len() + found.to.0.heap_bytes(), budget)?;
                moves.push(found);
            }
        }
        Ok(Box::new(moves.into_iter().inspect(move |_| _ = &held)))
    }

    fn winning_move(&mut self, position: &Position, budget: &Budget) -> Result<Option<Move>> {
        self.move_to_value(position, &BigUint::ZERO, budget)
    }

    fn move_to_value(
        &mut self,
        position: &Position,
        value: &BigUint,
        budget: &Budget,
    ) -> Result<Option<Move>> {
        let found = self.theory.move_to_value(self.in_play(position, budget)?, value, budget)?;
        let mut describer = Describer::new(self.rules, position, budget);
        Ok(found.map(|found| describer.describe(found.part, found.leaves, found.origin)))
    }

    fn winning_moves(
        &mut self,
        position: &Position,
        budget: &Budget,
        visit: &mut dyn FnMut(Move) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        self.moves_to_value(position, &BigUint::ZERO, budget, visit)
    }

    fn moves_to_value(
        &mut self,
        position: &Position,
        value: &BigUint,
        budget: &Budget,
        visit: &mut dyn FnMut(Move) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let mut describer = Describer::new(self.rules, position, budget);
        let (mut seen, mut held) = (HashSet::new(), Reservation::default());
        self.theory.moves_to_value(self.in_play(position, budget)?, value, budget, &mut |found| {
            if !seen.insert((found.part, sorted(&found.leaves))) {
                return Ok(ControlFlow::Continue(()));
            }
            held.grow(found.leaves.iter().map(|leaf| 128 + leaf.heap_bytes()).sum(), budget)?;
            visit(describer.describe(found.part, found.leaves, found.origin))
        })
    }

    fn moves_with_numbers(
        &mut self,
        position: &Position,
        numbers: &[BigUint],
        budget: &Budget,
    ) -> Result<Option<Vec<Move>>> {
        let found =
            self.theory.moves_with_numbers(self.in_play(position, budget)?, numbers, budget)?;
        let mut describer = Describer::new(self.rules, position, budget);
        let moves =
            found.into_iter().map(|each| describer.describe(each.part, each.leaves, each.origin));
        Ok(Some(moves.collect()))
    }

    fn count(&mut self, ranges: &[Range], quantity: Quantity, budget: &Budget) -> Result<Tally> {
        let tally = bounds_of(ranges)
            .map(|bounds| self.theory.count(&bounds, quantity.within(self.has_values()), budget));
        tally.transpose()?.flatten().map_or_else(|| count_rows(self, ranges, quantity, budget), Ok)
    }
}
