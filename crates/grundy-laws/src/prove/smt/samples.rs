//! Small positions with all their moves, worked out from the logic. The pieces of a proof are fitted on them.

use fastrand::Rng;
use foldhash::HashSet;
use grundy_core::logic::{Linear, Point, Prop, With};
use grundy_core::{Budget, Result};
use grundy_rules::{Clause, Shape, Slot, WideLogic};
use num_bigint::BigInt;
use num_traits::{ToPrimitive, Zero};

/// The most rounds that are gone through for one position.
const MAX_ROUNDS: usize = 1500;
/// How many moves of one line of play are followed.
const LINE: usize = 3;
/// The verdict of `end` that a move wins by.
const LOSS: u8 = 2;

pub(super) struct Move<'a> {
    pub(super) clause: &'a Clause,
    pub(super) rounds: Vec<i32>,
    /// What it leaves, or else whether it has won.
    pub(super) leaves: std::result::Result<Vec<Point>, bool>,
}

pub(super) struct Sample<'a> {
    pub(super) point: Point,
    pub(super) moves: Vec<Move<'a>>,
}

pub(super) struct Samples<'a> {
    logic: &'a WideLogic,
    pub(super) all: Vec<Sample<'a>>,
    seen: HashSet<Point>,
    random: Rng,
    /// The largest number to draw.
    reach: u64,
}

impl Move<'_> {
    /// What a law says of where it leads: the value, or whether the next player loses.
    pub(super) fn result(&self, law: &Linear) -> Option<BigInt> {
        match &self.leaves {
            Ok(parts) => {
                parts.iter().try_fold(BigInt::ZERO, |total, part| Some(total ^ law.at(part)?))
            }
            Err(has_won) => Some(u8::from(*has_won).into()),
        }
    }
}

/// The moves of some clauses. `None` if they are too many.
fn moves_of<'a>(clauses: &'a [Clause], point: &Point) -> Option<Vec<Move<'a>>> {
    let (mut moves, mut room) = (Vec::new(), MAX_ROUNDS);
    for clause in clauses {
        for chosen in clause.moves_from(point, &mut room)? {
            let values = &With(point, &chosen);
            let verdict = clause.verdict.at(values)?;
            let leaves = if verdict.is_zero() {
                Ok(clause.leaves(values)?)
            } else {
                Err(verdict == LOSS.into())
            };
            moves.push(Move {
                clause,
                rounds: chosen.iter().filter_map(|own| own.1.to_i32()).collect(),
                leaves,
            });
        }
    }
    Some(moves)
}

impl<'a> Samples<'a> {
    /// Its numbers reach past `scale`, where that is not too costly.
    pub(super) fn new(logic: &'a WideLogic, scale: u64) -> Self {
        let reach = (2 * scale + 8).clamp(40, 300);
        Self { logic, all: Vec::new(), seen: HashSet::default(), random: Rng::with_seed(1), reach }
    }

    fn draw(&mut self, shape: &Shape) -> Point {
        let (random, mut point) = (&mut self.random, Point::default());
        let (top, least) = ([2, 4, 8, 15, 24, self.reach][random.usize(..6)], random.u64(..2));
        let longest = random.usize(1..=6);
        for slot in &shape.slots {
            let number = match slot {
                Slot::Flag => random.u64(..2),
                // A parameter is mostly small beside a heap.
                Slot::Natural if random.u8(..3) == 0 => random.u64(..=top.isqrt() + 2),
                Slot::Natural => random.u64(..=top),
                Slot::Row { columns, is_sorted } => {
                    let length =
                        if random.u8(..4) == 0 { random.usize(..=longest) } else { longest };
                    for _ in columns.clone() {
                        let mut items = Vec::from_iter((0..length).map(|_| {
                            random.u64(least..=top.min(15) - u64::from(top == 2) * least)
                        }));
                        if *is_sorted {
                            items.sort_unstable();
                        }
                        point.columns.push(items.into_iter().map(Into::into).collect());
                    }
                    length as u64
                }
            };
            point.numbers.push(number.into());
        }
        point
    }

    /// Says how much work that was.
    fn add(&mut self, point: Point) -> usize {
        if !self.seen.insert(point.clone()) {
            return 0;
        }
        let Some(moves) = moves_of(&self.logic.moves, &point) else { return MAX_ROUNDS };
        self.all.push(Sample { point, moves });
        self.all.last().map_or(0, |own| own.moves.len())
    }

    /// Adds positions until there are so many more, or about as many moves have been listed as so many would have.
    fn add_each(
        &mut self,
        count: usize,
        budget: &Budget,
        mut add: impl FnMut(&mut Self) -> usize,
    ) -> Result<()> {
        let (enough, mut work) = (self.all.len() + count, 0);
        while self.all.len() < enough && work < 60 * count {
            budget.check()?;
            work += 1 + add(self);
        }
        budget.spend(64 * work as u64);
        Ok(())
    }

    /// Adds positions that play reaches.
    pub(super) fn add_reached(&mut self, count: usize, budget: &Budget) -> Result<()> {
        let logic = self.logic;
        self.add_each(count, budget, |this| {
            let arguments = this.draw(&logic.arguments);
            let starts = (logic.valid.at(&arguments) == Some(true))
                .then(|| moves_of(&logic.starts, &arguments));
            let mut parts = starts.flatten().and_then(|mut starts| starts.pop()?.leaves.ok());
            let mut work = 0;
            for _ in 0..this.random.usize(1..=LINE) {
                let Some(part) = parts.take().and_then(|parts| this.random.choice(parts)) else {
                    break;
                };
                let before = this.all.len();
                work += this.add(part);
                parts = this
                    .all
                    .get(before)
                    .and_then(|own| this.random.choice(&own.moves)?.leaves.clone().ok());
            }
            work
        })
    }

    /// Adds positions of a domain, which play need not reach.
    pub(super) fn add_within(
        &mut self,
        domain: &Prop,
        count: usize,
        budget: &Budget,
    ) -> Result<()> {
        self.add_each(count, budget, |this| {
            let point = this.draw(&this.logic.position);
            if domain.at(&point) == Some(true) { this.add(point) } else { 0 }
        })
    }

    /// Each position with each part that a move leaves of it.
    pub(super) fn steps(&self) -> impl Iterator<Item = (usize, &Point)> {
        self.all.iter().enumerate().flat_map(|(place, sample)| {
            sample
                .moves
                .iter()
                .flat_map(|own| own.leaves.iter().flatten())
                .map(move |part| (place, part))
        })
    }
}
