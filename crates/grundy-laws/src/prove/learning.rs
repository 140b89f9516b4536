//! Guesses automata for a law from a cube of solved positions, in each numeration in turn.

use grundy_automata::{Dfa, Numeration, learn, learn_periodic};
use grundy_core::logic::Point;
use grundy_core::{Budget, Outcome, Quantity, Reservation, Result};
use grundy_rules::Shape;
use grundy_search::AnySolver;
use num_traits::ToPrimitive;

use crate::positions::time_for;

/// The positions and the steps of the first round. Each later one has three times as many.
const FIRST_POSITIONS: usize = 1 << 13;
const FIRST_STEPS: u64 = 1 << 20;
/// The members that one round may read, over all numerations, for each position that it may solve.
const READINGS: usize = 2;
/// The most letters in the alphabet of a guess.
const MAX_LETTERS: u32 = 2048;

/// The recurrences that are tried, the likeliest first.
const RECURRENCES: [(u32, u32); 22] = [
    (2, 0),
    (1, 1),
    (3, 0),
    (2, 1),
    (2, 2),
    (3, 1),
    (5, 0),
    (3, 2),
    (3, 3),
    (4, 1),
    (4, 2),
    (4, 3),
    (4, 4),
    (5, 1),
    (6, 0),
    (7, 0),
    (10, 0),
    (5, 2),
    (5, 3),
    (6, 1),
    (7, 1),
    (8, 1),
];

pub(super) struct Learner {
    game: Box<dyn AnySolver>,
    shape: Shape,
    quantity: Quantity,
    /// The largest that each number gets in the domain.
    bounds: Vec<u32>,
    /// Every position of the domain whose numbers are below this is solved.
    side: u32,
    positions: usize,
    /// The numbers of each losing position, or of each position and then its value.
    members: Vec<u32>,
    held: Reservation,
}

impl Learner {
    /// The game's arguments must be the positions of the domain.
    pub(super) fn new(
        game: Box<dyn AnySolver>,
        shape: Shape,
        quantity: Quantity,
        domain: &Dfa,
        budget: &Budget,
    ) -> Result<Self> {
        let bound = |&kept: &u32| {
            let others = domain.tracks().iter().filter(|&&track| track != kept);
            let alone = others
                .copied()
                .try_fold(domain.clone(), |dfa, track| dfa.projected(track, budget))?;
            Ok(alone.largest().and_then(|largest| largest.to_u32()).unwrap_or(u32::MAX))
        };
        let bounds = domain.tracks().iter().map(bound).collect::<Result<_>>()?;
        Ok(Self {
            game,
            shape,
            quantity,
            bounds,
            side: 0,
            positions: 0,
            members: Vec::new(),
            held: Reservation::default(),
        })
    }

    /// Solves the positions whose largest number is the side, from the `place`-th number on.
    fn add_shell(
        &mut self,
        position: &mut Vec<u32>,
        is_inside: &dyn Fn(&[u32]) -> bool,
        budget: &Budget,
    ) -> Result<()> {
        let (place, side) = (position.len(), self.side);
        if let Some(&bound) = self.bounds.get(place) {
            let must_reach = !position.contains(&side)
                && self.bounds[place + 1..].iter().all(|&later| later < side);
            for number in if must_reach { side } else { 0 }..=side.min(bound) {
                position.push(number);
                let result = self.add_shell(position, is_inside, budget);
                position.pop();
                result?;
            }
            return Ok(());
        }
        budget.spend(4);
        if !is_inside(position) {
            return Ok(());
        }
        self.positions += 1;
        if self.positions.is_multiple_of(256) {
            budget.check()?;
        }
        let arguments = self.shape.values(&Point::of(position.iter().copied()));
        if let Some(label) = self
            .game
            .label(&arguments, self.quantity, budget)?
            .filter(|label| self.quantity.is_value() || label.outcome == Outcome::Loss)
        {
            self.held.make_room(&mut self.members, place + 1, budget)?;
            self.members.extend_from_slice(position);
            self.members.extend(
                self.quantity
                    .is_value()
                    .then(|| label.value.and_then(|value| value.to_u32()).unwrap_or(u32::MAX)),
            );
        }
        Ok(())
    }

    /// Solves a larger cube, and gives the guesses that agree with it, the best supported first.
    pub(super) fn round(
        &mut self,
        round: u32,
        domain: &Dfa,
        only: Option<&[Numeration]>,
        budget: &Budget,
    ) -> Result<Vec<Dfa>> {
        let scale = 3u32.pow(round.min(12));
        let (positions, steps) = (FIRST_POSITIONS * scale as usize, FIRST_STEPS * u64::from(scale));
        // Some time must be left to learn from the table.
        let time = budget.time_left().map_or(time_for(steps), |left| time_for(steps).min(left / 2));
        let (share, is_inside) = (budget.portion(steps, time), domain.tester());
        while self.positions < positions && self.side < 1 << 24 {
            let before = (self.members.len(), self.positions);
            match share.check().and_then(|()| self.add_shell(&mut Vec::new(), &is_inside, &share)) {
                Ok(()) => self.side += 1,
                Err(error) if error.is_out_of_reach() => {
                    self.members.truncate(before.0);
                    self.positions = before.1;
                    break;
                }
                Err(error) => return Err(error),
            }
            if self.bounds.iter().all(|&bound| bound < self.side) {
                self.side = self.side.saturating_mul(4096).min(1 << 24);
            }
        }
        budget.check()?;
        let tracks = self.bounds.len() + usize::from(self.quantity.is_value());
        let count = self.members.len() / tracks;
        let all = RECURRENCES.iter().filter_map(|&(a, b)| Numeration::new(a, b));
        // Only three heaps are known to give it.
        let all = all
            .clone()
            .take(2)
            .chain((tracks == 3).then_some(Numeration::TRIBONACCI))
            .chain(all.skip(2));
        let suited = all.filter(|each| {
            each.radix().saturating_pow(tracks as u32) <= MAX_LETTERS
                && only.is_none_or(|only| only.contains(each))
        });
        let mut guesses = Vec::new();
        for numeration in suited.take((READINGS * positions / count.max(1)).max(3)) {
            let Some(guess) = learn(numeration, tracks, &self.members, self.side, budget)? else {
                continue;
            };
            // The cube is mostly larger than the part with whole digits that the guess was made from.
            let is_member = guess.dfa.tester();
            if guess.evidence > 0 && self.members.chunks(tracks).rev().all(&is_member) {
                guesses.push(guess.dfa.clone());
            }
        }
        if !self.quantity.is_value() && only.is_none_or(|only| only.contains(&Numeration::BINARY)) {
            let share = budget.portion(steps, time_for(steps));
            match learn_periodic(domain, &self.members, self.side, &share) {
                Err(error) if error.is_out_of_reach() => budget.check()?,
                guess => guesses.extend(guess?),
            }
        }
        guesses.sort_by_key(Dfa::states);
        guesses.dedup();
        Ok(guesses)
    }
}
