//! The entries of a finite set by a sweep, which goes on from one question to the next.

use std::sync::Arc;

use grundy_core::{Budget, Quantity, Result, Ticker};

use super::chunks::CHUNK;
use super::period::{Period, Watch, preperiod};
use super::runs::{Run, Runs};
use super::sequence::{MAX_SWEPT, Sequence};
use super::tape::Tape;
use super::totals::Totals;

/// The most bytes kept only because a later question may be about an earlier heap.
const MAX_CACHED: usize = 256 << 20;
/// The same for tables and counts, which look back only to go round a period.
const MAX_STREAMED: usize = 64 << 10;

/// How a sweep will be read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Access {
    /// Any heap and its options, in any order.
    Random,
    /// Heap after heap.
    Rising,
}

/// A sweep that starts again from 0 when it is asked about a heap that it has forgotten.
pub(super) struct Swept {
    moves: Arc<Runs>,
    /// The largest heap for which `moves` are all the legal moves of the game.
    pub(super) horizon: u64,
    quantity: Quantity,
    tape: Option<Tape>,
    /// Present while a period is sought.
    watch: Option<Watch>,
    period: Option<Period>,
    keep: u64,
    spare: usize,
    /// The heap that progress is measured against.
    goal: u64,
}

impl Swept {
    pub(super) fn new(moves: Runs, horizon: u64, quantity: Quantity) -> Self {
        // No period shows within the first few windows.
        let watch = (moves.largest() <= horizon / 4).then(|| Watch::new(&moves));
        let (moves, tape, period) = (Arc::new(moves), None, None);
        Self { moves, horizon, quantity, tape, watch, period, keep: 0, spare: 0, goal: 0 }
    }

    /// Gets ready for questions about heaps up to `goal`.
    pub(super) fn prepare(&mut self, goal: u64, access: Access, budget: &Budget) {
        self.goal = goal;
        (self.keep, self.spare) = match access {
            Access::Random => (self.moves.largest(), MAX_CACHED.min(budget.free_memory() / 8)),
            Access::Rising => (0, MAX_STREAMED.min(budget.free_memory() / 8)),
        };
    }

    /// The bytes of entries that it holds.
    pub(super) fn bytes(&self) -> usize {
        let planes = self.tape.as_ref().map_or(&[][..], Tape::planes);
        planes.iter().map(|plane| size_of_val(&plane[..])).sum()
    }

    /// Whether it has passed `heap`, or knows a period that covers it.
    pub(super) fn knows(&self, heap: u64) -> bool {
        heap <= self.horizon && (self.period.is_some() || heap < self.end())
    }

    /// Sweeps one more chunk, and looks for the period in it.
    fn extend(&mut self, budget: &Budget) -> Result<()> {
        let tape = match &mut self.tape {
            Some(tape) => tape,
            none => none.insert(Tape::new(&self.moves, self.quantity, budget)?),
        };
        let done = tape.end();
        if done > 0 && (done % (16 * CHUNK) == 0 || self.quantity == Quantity::Value) {
            let total = (done..MAX_SWEPT).contains(&self.goal).then(|| self.goal + 1);
            budget.report("heaps", done, total)?;
        }
        let keep = self.watch.as_ref().map_or(0, Watch::keep).max(self.keep);
        // A sweep that can end only with a period starts again then, so its past is of no use.
        let spare = if self.watch.is_some() && self.goal > MAX_SWEPT { 0 } else { self.spare };
        tape.extend(keep, spare, budget)?;
        let Some(watch) = &mut self.watch else { return Ok(()) };
        if let Some(length) = watch.look(tape, budget)? {
            (self.watch, self.tape) = (None, None);
            let start = preperiod(&self.moves, self.quantity, length, budget)?;
            self.period = Some(Period { start, length, found_at: done });
            // The heaps that are left need no sweep, so their count no longer measures the work.
            budget.clear_progress();
        }
        Ok(())
    }

    /// A tape that holds `first..=last`, which must be in one chunk or, under random access,
    /// within one move.
    fn cover(&mut self, first: u64, last: u64, budget: &Budget) -> Result<&Tape> {
        if self.tape.as_ref().is_some_and(|tape| first < tape.start()) {
            self.tape = None;
            self.watch = self.watch.take().map(|_| Watch::new(&self.moves));
        }
        while self.end() <= last {
            self.extend(budget)?;
        }
        Ok(self.tape.as_ref().expect("a tape that has passed a heap exists"))
    }

    fn end(&self) -> u64 {
        self.tape.as_ref().map_or(0, Tape::end)
    }
}

/// Cuts `first..=last` where chunks end.
fn by_chunk(first: u64, last: u64) -> impl Iterator<Item = (u64, u64)> {
    let starts = (first / CHUNK..=last / CHUNK).map(|chunk| chunk * CHUNK);
    starts.map(move |start| (start.max(first), (start + (CHUNK - 1)).min(last)))
}

impl Sequence for Swept {
    fn moves(&self) -> &[Run] {
        &self.moves
    }

    fn period(&self) -> Option<Period> {
        self.period
    }

    fn approach(&mut self, heap: u64, budget: &Budget) -> Result<()> {
        while self.period.is_none() && self.end() <= heap {
            self.extend(budget)?;
        }
        Ok(())
    }

    fn entry(&mut self, heap: u64, budget: &Budget) -> Result<u64> {
        Ok(self.cover(heap, heap, budget)?.entry(heap))
    }

    fn move_to(
        &mut self,
        heap: u64,
        takes: Run,
        entry: u64,
        budget: &Budget,
    ) -> Result<Option<u64>> {
        let tape = self.cover(heap.saturating_sub(self.moves.largest()), heap, budget)?;
        let mut ticker = Ticker::default();
        for (first, found) in tape.matches(heap - takes.last, heap - takes.first, entry).rev() {
            if found != 0 {
                return Ok(Some(heap - first - u64::from(found.ilog2())));
            }
            ticker.tick(1, budget)?;
        }
        Ok(None)
    }

    fn first_losing(&mut self, first: u64, last: u64, budget: &Budget) -> Result<Option<u64>> {
        let mut ticker = Ticker::default();
        for (first, last) in by_chunk(first, last) {
            let mut words = self.cover(first, last, budget)?.matches(first, last, 0);
            if let Some((heap, found)) = words.find(|&(_, found)| found != 0) {
                return Ok(Some(heap + u64::from(found.trailing_zeros())));
            }
            ticker.tick(1, budget)?;
        }
        Ok(None)
    }

    fn totals(&mut self, first: u64, last: u64, budget: &Budget) -> Result<Option<Totals>> {
        let (known, mut totals, mut ticker) = (self.period, Totals::default(), Ticker::default());
        for (first, last) in by_chunk(first, last) {
            self.approach(last, budget)?;
            if self.period != known {
                return Ok(None);
            }
            totals += self.cover(first, last, budget)?.totals(first, last);
            ticker.tick(1, budget)?;
        }
        Ok(Some(totals))
    }
}
