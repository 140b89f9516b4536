//! Backward analysis: outcomes where play can cycle.
//!
//! A position is won once some move leads to a lost one, and lost once all lead to won ones. What
//! is never settled that way is a draw. Settling the nearest ends first also gives the length of
//! best play, so a winner can always make progress.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use grundy_core::wording::grouped;
use grundy_core::{Budget, Convention, Error, Outcome, Reservation, Result, Ticker};

use crate::analysis::{Analysis, Remoteness, Ruling};

/// A distance leaves two bits of a word for the outcome.
const MAX_POSITIONS: usize = 1 << 29;
/// What settling takes for each position, beyond what listing it took.
const BYTES_PER_POSITION: usize = 40;

/// Positions, numbered from 0 in the order that they begin, and their moves.
pub struct MoveGraph {
    analysis: Remoteness,
    positions: Vec<Node>,
    /// The targets of each position's moves, one position after another.
    targets: Vec<u32>,
    held: Reservation,
    ticker: Ticker,
}

#[derive(Clone, Copy, Default)]
struct Node {
    /// How many of `targets` are its own; while they are being settled, how many are not yet.
    moves: u32,
    /// The best of the moves that are settled.
    best: Option<Ruling>,
}

impl Node {
    fn include(&mut self, analysis: Remoteness, option: Ruling) {
        let _ = Analysis::<()>::include(&analysis, &mut self.best, option);
    }

    /// Whether it is won so far or lost for good, and in how many moves.
    fn verdict(self, analysis: Remoteness) -> Option<(bool, u32)> {
        match analysis.conclude(&[(); 0], self.best) {
            (Outcome::Win, length) if self.best.is_some() => Some((true, length)),
            (Outcome::Draw, _) => None,
            (outcome, length) => (self.moves == 0).then_some((outcome == Outcome::Win, length)),
        }
    }
}

fn too_many(most: usize, what: &str) -> Error {
    Error::input(format!("play can cycle, and reaches more than {} {what}", grouped(most)))
        .with_help("that is the limit of backward analysis; ask about a smaller position")
        .past_limit()
}

impl MoveGraph {
    /// A graph with no position yet.
    pub fn new(convention: Convention) -> Self {
        Self {
            analysis: Remoteness(convention),
            positions: Vec::new(),
            targets: Vec::new(),
            held: Reservation::default(),
            ticker: Ticker::default(),
        }
    }

    /// Starts the next position. The moves that follow are its own.
    pub fn begin_position(&mut self, budget: &Budget) -> Result<()> {
        if self.positions.len() == MAX_POSITIONS {
            return Err(too_many(MAX_POSITIONS, "positions"));
        }
        self.tick(budget)?;
        self.held.make_room(&mut self.positions, 1, budget)?;
        self.positions.push(Node::default());
        Ok(())
    }

    /// Adds a move to the position with this number, which may begin later.
    pub fn add_move(&mut self, to: u32, budget: &Budget) -> Result<()> {
        self.tick(budget)?;
        if self.targets.len() == u32::MAX as usize {
            return Err(too_many(u32::MAX as usize, "moves"));
        }
        self.held.make_room(&mut self.targets, 1, budget)?;
        self.targets.push(to);
        self.positions.last_mut().into_iter().for_each(|node| node.moves += 1);
        Ok(())
    }

    /// Adds a move to a position whose outcome is known.
    pub(crate) fn add_settled_move(&mut self, to: Ruling, budget: &Budget) -> Result<()> {
        self.positions.last_mut().into_iter().for_each(|node| node.include(self.analysis, to));
        self.tick(budget)
    }

    fn tick(&mut self, budget: &Budget) -> Result<()> {
        if self.ticker.is_due(1) {
            budget.report("positions", self.positions.len() as u64, None)?;
        }
        Ok(())
    }

    /// The ruling on each position. O((positions + moves) log positions).
    pub fn settle(mut self, budget: &Budget) -> Result<Vec<Ruling>> {
        let count = self.positions.len();
        self.held.grow(count * BYTES_PER_POSITION + self.targets.len() * 4, budget)?;
        let (starts, sources) = self.reversed(budget)?;
        let mut queue = BinaryHeap::new();
        for (number, node) in (0u32..).zip(&self.positions) {
            self.ticker.tick(1, budget)?;
            let verdict = node.verdict(self.analysis);
            queue.extend(verdict.map(|(is_won, length)| Reverse((length, number, is_won))));
        }
        let mut rulings = vec![(Outcome::Draw, 0); count];
        while let Some(Reverse((distance, number, is_won))) = queue.pop() {
            let number = number as usize;
            if rulings[number].0 != Outcome::Draw {
                continue;
            }
            rulings[number] = (Outcome::loss_if(!is_won), distance);
            for &source in &sources[starts[number] as usize..starts[number + 1] as usize] {
                self.ticker.tick(1, budget)?;
                let node = &mut self.positions[source as usize];
                let before = node.verdict(self.analysis);
                node.moves -= 1;
                node.include(self.analysis, rulings[number]);
                let verdict = node.verdict(self.analysis).filter(|&now| Some(now) != before);
                queue.extend(verdict.map(|(is_won, length)| Reverse((length, source, is_won))));
            }
        }
        Ok(rulings)
    }

    /// The positions with a move to position `i` are `sources[starts[i]..starts[i + 1]]`.
    fn reversed(&mut self, budget: &Budget) -> Result<(Vec<u32>, Vec<u32>)> {
        let mut starts = vec![0u32; self.positions.len() + 2];
        for &target in &self.targets {
            self.ticker.tick(1, budget)?;
            starts[target as usize + 2] += 1;
        }
        for i in 1..starts.len() {
            starts[i] += starts[i - 1];
        }
        let mut sources = vec![0; self.targets.len()];
        let owners = (0u32..)
            .zip(&self.positions)
            .flat_map(|(i, node)| std::iter::repeat_n(i, node.moves as usize));
        for (source, &target) in owners.zip(&self.targets) {
            self.ticker.tick(1, budget)?;
            let next = &mut starts[target as usize + 1];
            sources[*next as usize] = source;
            *next += 1;
        }
        Ok((starts, sources))
    }
}
