//! A table of solved positions of a game.

use std::rc::Rc;
use std::time::{Duration, Instant};

use foldhash::HashSet;
use grundy_core::{Budget, Kind, Outcome, Reservation, Result};
use grundy_search::Label;
use grundy_terms::{Value, is_number};

use super::oracle::time_for;
use super::{BARREN, Coverage, Oracle, Sampler, Shells};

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
    pub(super) barren: u64,
    pub(crate) shells: Rc<Shells>,
    /// The file's samples, how many of them are dealt with, and the places of those that are solved.
    pub(crate) listed: Option<Rc<Shells>>,
    pub(super) next_listed: u64,
    pub(crate) from_list: Vec<usize>,
    /// A problem's source of positions, whose smallest then count as its list.
    pub(crate) sampler: Option<&'a mut dyn Sampler>,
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
        Self::with_sampler(oracle, None, budget)
    }

    pub(crate) fn with_sampler(
        oracle: Oracle<'a>,
        sampler: Option<&'a mut dyn Sampler>,
        budget: &Budget,
    ) -> Result<Self> {
        let shells = Rc::new(Shells::by_size(oracle.game, &oracle.kind));
        let listed = match sampler {
            Some(_) => None,
            None => Shells::of_samples(oracle.game, &oracle.kind, budget)?.map(Rc::new),
        };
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
            sampler,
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

    /// Whether its positions come from counting up, among other ways.
    pub(crate) fn has_shells(&self) -> bool {
        self.sampler.as_ref().is_none_or(|sampler| sampler.is_dense())
    }

    /// Whether a position is one number.
    pub(crate) fn is_of_one_number(&self) -> bool {
        matches!(self.kinds(), [only] if is_number(only))
    }

    pub(super) fn share(&self, steps: u64, positions: usize, budget: &Budget) -> Share {
        let (last_step, last_sample) = (budget.steps() + steps, self.samples.len() + positions);
        Share { last_step, last_sample, started: Instant::now(), time: time_for(steps) }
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
    pub(super) fn fails_beyond_samples(&self) -> bool {
        self.listed.is_some()
            && self.oracle.failures > MAX_FAILURES
            && self.samples.len() == self.from_list.len()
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
