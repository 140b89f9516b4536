//! A table of solved positions that grows in stages, in every direction.

use std::ops::ControlFlow;
use std::rc::Rc;
use std::time::{Duration, Instant};

use foldhash::HashSet;
use grundy_core::{Budget, Kind, Outcome, Reservation, Result};
use grundy_search::Label;
use grundy_terms::{Value, is_number};

use super::oracle::time_for;
use super::walks::Walks;
use super::{BARREN, Coverage, Oracle, Probes, Reply, Shells};

/// The steps and the new positions of the first stage, and how much more each later one has.
const FIRST_STEPS: u64 = 1 << 19;
const FIRST_POSITIONS: usize = 1500;
const GROWTH: u64 = 4;
/// The share of a stage's steps that one position may take.
const SHARE_OF_ONE: u64 = 12;
/// At how many positions in a row the rules must fail, to be taken to cover only the samples.
const MAX_FAILURES: u64 = 4096;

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
    /// How many of those were not cut short by the budget.
    pub(crate) finished_stages: u32,
    /// Whether it seems to hold every valid position.
    pub(crate) is_whole: bool,
    /// The invalid positions since the last valid one.
    barren: u64,
    pub(crate) shells: Rc<Shells>,
    /// The file's samples, how many of them are dealt with, and the places of those that are solved.
    pub(crate) listed: Option<Rc<Shells>>,
    next_listed: u64,
    pub(crate) from_list: Vec<usize>,
    /// The samples that do not win.
    pub(super) losers: Vec<usize>,
    /// The fingerprints of the samples.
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

impl<'a> Table<'a> {
    pub(crate) fn new(oracle: Oracle<'a>, budget: &Budget) -> Result<Self> {
        let shells = Rc::new(Shells::by_size(oracle.game, &oracle.kind));
        let listed = Shells::of_samples(oracle.game, &oracle.kind, budget)?.map(Rc::new);
        Ok(Self {
            oracle,
            samples: Vec::new(),
            coverage: Coverage::new(shells.first_letters()),
            stages: 0,
            finished_stages: 0,
            is_whole: false,
            barren: 0,
            shells,
            listed,
            next_listed: 0,
            from_list: Vec::new(),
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
    /// as far as they go, and then large positions that lose or nearly lose. A file's samples
    /// come before those, and are all that the first stage has.
    pub(crate) fn grow(&mut self, budget: &Budget) -> Result<()> {
        self.add_stage(budget)?;
        self.finished_stages += 1;
        Ok(())
    }

    fn add_stage(&mut self, budget: &Budget) -> Result<()> {
        let scale = GROWTH.pow(self.stages);
        // Late stages go to costly positions, not to ever more cheap ones.
        let count = if self.stages < 5 { scale } else { 16 };
        let (steps, positions) = (FIRST_STEPS * scale, FIRST_POSITIONS * count as usize);
        self.stages += 1;
        self.oracle.allow(steps / SHARE_OF_ONE);
        if let Some(listed) = self.listed.clone() {
            self.oracle.is_exploring = false;
            self.add_listed(&listed, &self.share(steps, 3 * positions, budget), budget)?;
            if self.stages == 1 || self.samples.is_empty() {
                return Ok(());
            }
            self.oracle.is_exploring = true;
        }
        if self.is_of_one_number() {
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

    fn add_listed(&mut self, listed: &Shells, share: &Share, budget: &Budget) -> Result<()> {
        let mut is_complete = true;
        for place in self.next_listed.. {
            if listed.ends_at(place) || share.is_spent(self, budget) {
                break;
            }
            let _ = listed.for_each(place, &mut |position| {
                if !self.has(&position) {
                    match self.oracle.ask(&position, budget)? {
                        Reply::Solved(label) => {
                            self.add(position, label, budget)?;
                            self.from_list.push(self.samples.len() - 1);
                            self.coverage.samples += 1;
                        }
                        Reply::Costly => is_complete = false,
                        Reply::Invalid => {}
                    }
                }
                Ok(ControlFlow::Continue(()))
            })?;
            self.next_listed += u64::from(is_complete);
        }
        Ok(())
    }

    pub(crate) fn is_in_a_complete_shell(&self, Sample { position, .. }: &Sample) -> bool {
        position.size(&self.oracle.kind) < self.coverage.complete_below
            && !self.oracle.has_other_letters(position)
    }

    /// Whether the search by size has given up, after a long run of invalid positions.
    pub(crate) fn is_barren(&self) -> bool {
        self.barren > BARREN / 4 || self.fails_beyond_samples()
    }

    /// Whether the rules cover only the samples, as when they look positions up in a list.
    fn fails_beyond_samples(&self) -> bool {
        self.listed.is_some()
            && self.oracle.failures > MAX_FAILURES
            && self.samples.len() == self.from_list.len()
    }

    fn add_shells(&mut self, share: &Share, budget: &Budget) -> Result<()> {
        let (shells, mut skipped) = (self.shells.clone(), 0);
        for size in self.coverage.complete_below.. {
            let (is_barren, is_complete) = (self.is_barren(), skipped == 0);
            self.is_whole = is_complete
                && self.listed.as_ref().is_none_or(|listed| listed.ends_at(self.next_listed))
                && (shells.ends_at(size)
                    || self.fails_beyond_samples()
                    || is_barren && !self.has_far_positions(budget)?);
            if is_barren
                || skipped > BARREN / 4
                || shells.ends_at(size)
                || share.is_spent(self, budget)
            {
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
                        Reply::Costly => skipped += 1,
                        Reply::Invalid => self.barren = barren + 1,
                    }
                }
                Ok(ControlFlow::Continue(()))
            })?;
            self.coverage.complete_below += u64::from(skipped == 0 && flow.is_continue());
        }
        Ok(())
    }

    /// Whether `valid` accepts anything beyond the shells, as far as some tries show.
    fn has_far_positions(&mut self, budget: &Budget) -> Result<bool> {
        const TRIES: usize = 2000;
        let mut probes = Probes::new(self, &[]);
        for _ in 0..TRIES {
            let position = probes.next();
            if !self.has(&position) && self.oracle.is_surely_valid(&position, budget)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    pub(crate) fn has(&self, position: &Value) -> bool {
        self.has_fingerprint(position.fingerprint())
    }

    pub(crate) fn has_fingerprint(&self, fingerprint: u64) -> bool {
        self.seen.contains(&fingerprint)
    }

    /// Holds the memory that a solved position takes, for as long as the table lasts.
    pub(crate) fn reserve_for(&mut self, position: &Value, budget: &Budget) -> Result<()> {
        const BYTES_PER_PIECE: usize = 48;
        self.held.grow(BYTES_PER_PIECE * (3 + position.count()), budget)
    }

    pub(crate) fn add(&mut self, position: Value, label: Label, budget: &Budget) -> Result<()> {
        if !self.seen.insert(position.fingerprint()) {
            return Ok(());
        }
        self.reserve_for(&position, budget)?;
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
