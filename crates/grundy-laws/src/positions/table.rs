//! A table of solved positions that grows in stages, in every direction.

use std::ops::ControlFlow;
use std::rc::Rc;
use std::time::{Duration, Instant};

use foldhash::HashSet;
use grundy_core::{Budget, Kind, Outcome, Reservation, Result};
use grundy_search::Label;

use super::oracle::time_for;
use super::walks::Walks;
use super::{BARREN, Coverage, Oracle, Probes, Reply, Shells};
use crate::value::{Value, is_number};

/// The steps and the new positions of the first stage, and how much more each later one has.
const FIRST_STEPS: u64 = 1 << 19;
const FIRST_POSITIONS: usize = 1500;
const GROWTH: u64 = 4;
/// The share of a stage's steps that one position may take.
const SHARE_OF_ONE: u64 = 12;

pub(crate) struct Sample {
    pub(crate) position: Value,
    pub(crate) label: Label,
}

pub(crate) struct Table<'a> {
    pub(crate) oracle: Oracle<'a>,
    pub(crate) samples: Vec<Sample>,
    pub(crate) coverage: Coverage,
    /// How many stages it has grown by.
    pub(crate) stages: u32,
    /// Whether it seems to hold every valid position.
    pub(crate) is_whole: bool,
    /// The invalid positions since the last valid one.
    barren: u64,
    pub(crate) shells: Rc<Shells>,
    /// The samples that do not win.
    pub(super) losers: Vec<usize>,
    /// The fingerprints of the samples. A clash only leaves a position out.
    seen: HashSet<u64>,
    held: Reservation,
}

/// What one part of a stage may still do.
pub(super) struct Share {
    last_step: u64,
    last_sample: usize,
    started: Instant,
    time: Duration,
}

impl Share {
    pub(super) fn is_spent(&self, table: &Table<'_>, budget: &Budget) -> bool {
        budget.steps() >= self.last_step
            || table.samples.len() >= self.last_sample
            || self.started.elapsed() >= self.time
    }
}

fn fingerprint(position: &Value) -> u64 {
    std::hash::BuildHasher::hash_one(&foldhash::quality::FixedState::default(), position)
}

impl<'a> Table<'a> {
    pub(crate) fn new(oracle: Oracle<'a>, budget: &Budget) -> Result<Self> {
        let shells = Rc::new(Shells::new(oracle.game, &oracle.kind, budget)?);
        Ok(Self {
            oracle,
            samples: Vec::new(),
            coverage: Coverage { is_of_samples: shells.is_of_samples(), ..Coverage::default() },
            stages: 0,
            is_whole: false,
            barren: 0,
            shells,
            losers: Vec::new(),
            seen: HashSet::default(),
            held: Reservation::default(),
        })
    }

    pub(crate) fn kinds(&self) -> &[Kind] {
        match &self.oracle.kind {
            Kind::Record(kinds) => kinds,
            _ => &[],
        }
    }

    /// Whether a position is one number.
    pub(crate) fn is_of_one_number(&self) -> bool {
        matches!(self.kinds(), [only] if is_number(only))
    }

    /// Adds several times as many positions as it has: all of the next sizes, then single numbers
    /// as far as they go, and then large positions that lose or nearly lose.
    pub(crate) fn grow(&mut self, budget: &Budget) -> Result<()> {
        let scale = GROWTH.pow(self.stages);
        // Late stages go to costly positions, not to ever more cheap ones.
        let count = if self.stages < 5 { scale } else { 16 };
        let (steps, positions) = (FIRST_STEPS * scale, FIRST_POSITIONS * count as usize);
        self.stages += 1;
        self.oracle.allow(steps / SHARE_OF_ONE);
        if self.shells.is_of_samples() || self.is_of_one_number() {
            return self.add_shells(&self.share(steps, 3 * positions, budget), budget);
        }
        self.add_shells(&self.share(steps / 2, positions / 2, budget), budget)?;
        let mut walks = Walks::new(self);
        walks.follow_axes(self, steps / 4, positions / 6, budget)?;
        let share = self.share(steps / 2, positions / 3, budget);
        walks.roam(self, &share, budget)
    }

    pub(super) fn share(&self, steps: u64, positions: usize, budget: &Budget) -> Share {
        let (last_step, last_sample) = (budget.steps() + steps, self.samples.len() + positions);
        Share { last_step, last_sample, started: Instant::now(), time: time_for(steps) }
    }

    fn add_shells(&mut self, share: &Share, budget: &Budget) -> Result<()> {
        let (shells, mut is_complete) = (self.shells.clone(), true);
        for size in self.coverage.complete_below.. {
            let is_barren = self.barren > BARREN / 4;
            self.is_whole = is_complete
                && (shells.ends_at(size) || is_barren && !self.has_far_positions(budget)?);
            if is_barren || shells.ends_at(size) || share.is_spent(self, budget) {
                break;
            }
            budget.spend(1);
            let flow = shells.for_each(size, &mut |position| {
                if share.is_spent(self, budget) {
                    return Ok(ControlFlow::Break(()));
                }
                let barren = std::mem::take(&mut self.barren);
                if !self.has(&position) {
                    match self.oracle.ask(&position, budget)? {
                        Reply::Solved(label) => self.add(position, label, budget)?,
                        Reply::Costly => is_complete = false,
                        Reply::Invalid => self.barren = barren + 1,
                    }
                }
                Ok(ControlFlow::Continue(()))
            })?;
            self.coverage.complete_below += u64::from(is_complete && flow.is_continue());
        }
        Ok(())
    }

    /// Whether `valid` accepts anything beyond the shells, as far as some tries show.
    fn has_far_positions(&mut self, budget: &Budget) -> Result<bool> {
        const TRIES: usize = 2000;
        let mut probes = Probes::new(self, Vec::new());
        for _ in 0..TRIES {
            let position = probes.next();
            if !self.has(&position) && self.oracle.is_surely_valid(&position, budget)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub(super) fn has(&self, position: &Value) -> bool {
        self.seen.contains(&fingerprint(position))
    }

    pub(crate) fn add(&mut self, position: Value, label: Label, budget: &Budget) -> Result<()> {
        const BYTES_PER_PIECE: usize = 48;
        if !self.seen.insert(fingerprint(&position)) {
            return Ok(());
        }
        self.held.grow(BYTES_PER_PIECE * (3 + position.count()), budget)?;
        self.held.make_room(&mut self.samples, 1, budget)?;
        self.coverage.include(&position, &self.oracle.kind);
        self.losers.extend((label.outcome != Outcome::Win).then_some(self.samples.len()));
        self.samples.push(Sample { position, label });
        if self.samples.len().is_multiple_of(256) {
            budget.report("positions", self.samples.len() as u64, None)?;
        }
        Ok(())
    }
}
