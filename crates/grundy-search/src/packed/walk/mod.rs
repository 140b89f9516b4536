//! Depth-first search on an explicit stack, for values or for outcomes.
//!
//! An outcome is sought in the order of the moves, and never by a later move that happens to be
//! known, except one that wins by a verdict. So whether a search meets a cycle depends on the
//! position alone, and a win without one is a win by moves that lead on to the end.

mod agenda;
mod scan;

use grundy_core::{Budget, ErrorKind, Outcome, Reservation, Result, Ticker};

use self::agenda::Agenda;
use self::scan::Stamps;
use super::game::{Features, PackedGame};
use super::grid::ScanGoal;
use super::store::{Entry, Store};
use super::wholes::Wholes;

/// The moves to list before scans are worth what it costs to prepare them.
const WORK_BEFORE_SCANS: u64 = 120_000;
/// How often a position is scanned again, each time for one unsettled move, before they are listed.
const MAX_SCANS: u8 = 4;

const LOSS: u32 = 0;
const WIN: u32 = 1;
const DRAW: u32 = 2;

#[inline]
pub(super) fn outcome_of(code: u32) -> Outcome {
    [Outcome::Loss, Outcome::Win, Outcome::Draw][code as usize]
}

pub(super) enum Ending {
    /// A value, or the code of an outcome.
    Settled(u32),
    Cyclic,
    TooCostly,
}

/// A position on the path. Its key is on the stack, and after it whatever its [`Agenda`] holds.
#[derive(Clone, Copy)]
struct Frame {
    key_length: u32,
    scans: u8,
    listings: u8,
    has_agenda: bool,
}

/// What one step did with the deepest position.
enum Progress {
    Settled(u32),
    /// The key in `Walker::key` must be settled first.
    Needs,
    Cyclic,
    Continues,
}

pub(super) struct Walker {
    goal: ScanGoal,
    features: Features,
    pub(super) store: Store,
    /// The moves handled so far.
    pub(super) work: u64,
    frames: Vec<Frame>,
    agendas: Vec<Agenda>,
    stack: Vec<i64>,
    held: Reservation,
    wholes: Wholes,
    key: Vec<i64>,
    waiting: Vec<i64>,
    seen: Vec<u64>,
    stamps: Stamps,
    ticker: Ticker,
}

impl Walker {
    pub(super) fn new(goal: ScanGoal, features: Features) -> Self {
        let is_by_part = goal == ScanGoal::Values || !features.has_sums;
        Self {
            goal,
            features,
            store: Store::new(features.dimensions.filter(|_| is_by_part)),
            work: 0,
            frames: Vec::new(),
            agendas: Vec::new(),
            stack: Vec::new(),
            held: Reservation::default(),
            wholes: Wholes::new(features),
            key: Vec::new(),
            waiting: Vec::new(),
            seen: Vec::new(),
            stamps: Stamps::default(),
            ticker: Ticker::default(),
        }
    }

    /// Settles `root`, unless that meets a cycle or takes `work` past `limit`.
    pub(super) fn walk(
        &mut self,
        game: &mut impl PackedGame,
        root: &[i64],
        limit: u64,
        budget: &Budget,
    ) -> Result<Ending> {
        // A search that was stopped is cleared away here, so that stopping took no time.
        self.abandon(Entry::Unknown, budget)?;
        match self.store.get(root) {
            Entry::Settled(result) => return Ok(Ending::Settled(result)),
            Entry::Cyclic => return Ok(Ending::Cyclic),
            Entry::Unknown | Entry::Open => {}
        }
        self.key.clear();
        self.key.extend_from_slice(root);
        self.open(budget)?;
        loop {
            let (before, game_before) = (self.work, game.work());
            let has_agenda = self.frames.last().is_some_and(|frame| frame.has_agenda);
            let progress =
                if has_agenda { self.resume() } else { self.attempt(game, limit, budget)? };
            self.work += 1 + (game.work() - game_before);
            let is_due = self.ticker.spends((self.work - before) as usize, budget);
            match progress {
                Progress::Settled(result) => {
                    self.close(Entry::Settled(result), budget)?;
                    if self.frames.is_empty() {
                        return Ok(Ending::Settled(result));
                    }
                }
                Progress::Needs => self.open(budget)?,
                Progress::Cyclic => {
                    return self.abandon(Entry::Cyclic, budget).map(|()| Ending::Cyclic);
                }
                Progress::Continues => {}
            }
            if self.work > limit {
                return self.abandon(Entry::Unknown, budget).map(|()| Ending::TooCostly);
            }
            if is_due {
                budget.report("positions", self.store.positions, None)?;
            }
        }
    }

    fn open(&mut self, budget: &Budget) -> Result<()> {
        let key_length =
            u32::try_from(self.key.len()).map_err(|_| budget.out_of_memory(1 << 35))?;
        self.held.make_room(&mut self.frames, 1, budget)?;
        self.held.make_room(&mut self.stack, self.key.len(), budget)?;
        self.frames.push(Frame { key_length, scans: 0, listings: 0, has_agenda: false });
        self.stack.extend_from_slice(&self.key);
        self.store.set(&self.key, Entry::Open, budget)
    }

    fn drop_agenda(&mut self) {
        if let Some(frame) = self.frames.last_mut().filter(|frame| frame.has_agenda) {
            frame.has_agenda = false;
            self.stack.truncate(self.agendas.pop().map_or(0, |agenda| agenda.start));
        }
    }

    fn close(&mut self, entry: Entry, budget: &Budget) -> Result<()> {
        self.drop_agenda();
        let start =
            self.stack.len() - self.frames.last().map_or(0, |frame| frame.key_length as usize);
        match self.store.set(&self.stack[start..], entry, budget) {
            // Memory ran out as it was opened, so it was never marked.
            Err(error) if entry == Entry::Unknown && error.kind() == ErrorKind::Memory => {}
            other => other?,
        }
        self.frames.pop();
        self.stack.truncate(start);
        Ok(())
    }

    fn abandon(&mut self, entry: Entry, budget: &Budget) -> Result<()> {
        while !self.frames.is_empty() {
            self.ticker.tick(1, budget)?;
            self.close(entry, budget)?;
        }
        Ok(())
    }

    pub(super) fn last_step(&self) -> Option<(usize, &[i64], &[i64])> {
        let (mut end, mut agendas) = (self.stack.len(), self.agendas.iter().rev());
        let mut keys = self.frames.iter().rev().map(|frame| {
            let key_end = frame
                .has_agenda
                .then(|| agendas.next())
                .flatten()
                .map_or(end, |agenda| agenda.start);
            end = key_end - frame.key_length as usize;
            &self.stack[end..key_end]
        });
        let (to, from) = (keys.next()?, keys.next()?);
        Some((self.frames.len() - 1, from, to))
    }

    /// Goes through the moves of the deepest position.
    fn attempt(
        &mut self,
        game: &mut impl PackedGame,
        limit: u64,
        budget: &Budget,
    ) -> Result<Progress> {
        let Some(frame) = self.frames.last_mut() else { return Ok(Progress::Continues) };
        let start = self.stack.len() - frame.key_length as usize;
        if self.work > WORK_BEFORE_SCANS
            && limit == u64::MAX
            && frame.scans < MAX_SCANS
            && self.store.grid.index(&self.stack[start..]).is_some()
        {
            frame.scans += 1;
            if let Some(progress) = self.scan(game, start, budget)? {
                return Ok(progress);
            }
        }
        self.list(game, start, limit, budget)
    }

    /// The result of a position none of whose moves is left to settle, or wins.
    fn conclude(&self, has_moves: bool, can_draw: bool, seen: impl Iterator<Item = u64>) -> u32 {
        match self.goal {
            ScanGoal::Values => {
                let mut least = 0;
                for word in seen {
                    least += word.trailing_ones();
                    if word != u64::MAX {
                        break;
                    }
                }
                least
            }
            ScanGoal::Outcomes if can_draw => DRAW,
            ScanGoal::Outcomes if !has_moves && self.features.convention.is_misere() => WIN,
            ScanGoal::Outcomes => LOSS,
        }
    }
}
