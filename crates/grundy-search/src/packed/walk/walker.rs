//! The state of a depth-first search: its path, and what each position on it waits for.

use grundy_core::{Budget, ErrorKind, Outcome, Reservation, Result, Ticker};

use crate::packed::store::{Entry, Store};
use crate::packed::wholes::Wholes;
use crate::ruleset::{Features, ScanGoal};

pub(super) const LOSS: u32 = 0;
pub(super) const WIN: u32 = 1;
pub(super) const DRAW: u32 = 2;

#[inline]
pub(crate) fn outcome_of(code: u32) -> Outcome {
    [Outcome::Loss, Outcome::Win, Outcome::Draw][code as usize]
}

/// A position on the path. Its key is on the stack, and after it whatever its [`Agenda`] holds.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub(super) key_length: u32,
    pub(super) scans: u8,
    pub(super) listings: u8,
    pub(super) has_agenda: bool,
}

/// What a position is waiting for: on the stack, a set of the values seen and then some moves.
pub(super) struct Agenda {
    pub(super) start: usize,
    pub(super) seen_words: usize,
    pub(super) next: usize,
    /// Whether moves were left out, so that they must all be listed again.
    pub(super) is_partial: bool,
    pub(super) can_draw: bool,
}

type Seen = [u32; (1 << 16) + 64];

/// A set of values that a new stamp empties.
#[derive(Default)]
pub(super) struct Stamps {
    seen: Option<Box<Seen>>,
    stamp: u32,
}

impl Stamps {
    /// The entries, and a stamp that none of them has.
    #[inline]
    pub(super) fn fresh(&mut self) -> (&mut Seen, u32) {
        let seen = self.seen.get_or_insert_with(bytemuck::zeroed_box);
        self.stamp = self.stamp.checked_add(1).unwrap_or_else(|| {
            seen.fill(0);
            1
        });
        (seen, self.stamp)
    }
}

/// What one step did with the deepest position.
pub(super) enum Progress {
    Settled(u32),
    /// The key in `Walker::key` must be settled first.
    Needs,
    Cyclic,
    Continues,
}

pub(crate) struct Walker {
    pub(super) goal: ScanGoal,
    pub(super) features: Features,
    pub(in crate::packed) store: Store,
    /// The moves handled so far.
    pub(crate) work: u64,
    pub(super) frames: Vec<Frame>,
    pub(super) agendas: Vec<Agenda>,
    pub(super) stack: Vec<i64>,
    pub(super) held: Reservation,
    pub(super) wholes: Wholes,
    pub(super) key: Vec<i64>,
    pub(super) waiting: Vec<i64>,
    pub(super) seen: Vec<u64>,
    pub(super) stamps: Stamps,
    pub(super) ticker: Ticker,
}

impl Walker {
    pub(crate) fn new(goal: ScanGoal, features: Features) -> Self {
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

    pub(super) fn open(&mut self, budget: &Budget) -> Result<()> {
        let key_length =
            u32::try_from(self.key.len()).map_err(|_| budget.out_of_memory(1 << 35))?;
        self.held.make_room(&mut self.frames, 1, budget)?;
        self.held.make_room(&mut self.stack, self.key.len(), budget)?;
        self.frames.push(Frame { key_length, scans: 0, listings: 0, has_agenda: false });
        self.stack.extend_from_slice(&self.key);
        self.store.set(&self.key, Entry::Open, budget)
    }

    pub(super) fn drop_agenda(&mut self) {
        if let Some(frame) = self.frames.last_mut().filter(|frame| frame.has_agenda) {
            frame.has_agenda = false;
            self.stack.truncate(self.agendas.pop().map_or(0, |agenda| agenda.start));
        }
    }

    pub(super) fn close(&mut self, entry: Entry, budget: &Budget) -> Result<()> {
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

    pub(super) fn abandon(&mut self, entry: Entry, budget: &Budget) -> Result<()> {
        while !self.frames.is_empty() {
            self.ticker.tick(1, budget)?;
            self.close(entry, budget)?;
        }
        Ok(())
    }

    pub(crate) fn last_step(&self) -> Option<(usize, &[i64], &[i64])> {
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

    /// The result of a position none of whose moves is left to settle, or wins.
    pub(super) fn conclude(
        &self,
        has_moves: bool,
        can_draw: bool,
        seen: impl Iterator<Item = u64>,
    ) -> u32 {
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
