//! The values of a stretch without a rare heap, a batch at a time.
//!
//! Three things happen side by side: one batch is guessed, the one before it is checked, and the far
//! rare parts mark the one after it. Only what is checked goes on the tape, and the first heap that
//! fails ends the stretch.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use grundy_core::{Budget, Reservation, Result};
use rayon::prelude::*;
use rayon::{ThreadPool, Yield};

use super::classes::{Mask, Rare};
use super::guesser::{BATCH, Guesser, Guesses, MAX_GROUPS, Past};
use super::marks::{BLOCK, GROUP, Marker, Marks, NO_RANK, Planes, UNMARKED, mark_one};
use super::options::Options;
use super::witnesses::{Doubt, REACH, Witnesses};
use crate::heaps::kernel::STRIDE;
use crate::heaps::tape::{Cell, Tape, with_cells};

/// How many heaps must have followed the last rare one. It is more than a batch and any move.
pub(super) const QUIET: usize = 4 * BATCH;
/// The most pairs of a rare heap and an amount that a split may take.
const MAX_PARTS: usize = 1 << 17;
/// Rare parts with a shift from this up are marked one heap at a time, from the tape.
pub(super) const DISTANT: usize = 1 << 17;
/// The steps of a batch from which threads pay.
const SHARED_COST: usize = 1 << 16;

/// The rare parts that leave neither a heap of a batch nor of the one before.
struct Far {
    marker: Marker,
    planes: Planes,
    /// Shifts and values.
    distant: Vec<(usize, u32)>,
}

pub(super) struct Batches {
    options: Options,
    mask: Mask,
    groups: usize,
    guesser: Guesser,
    far: Far,
    witnesses: Witnesses,
    /// The first heap that has no guess.
    next: usize,
    /// The far marks of the batch from `next`, and room for those of the one after.
    marks: [Vec<Marks>; 2],
    /// The guesses that are not on the tape yet, if it ends before `next`; and room for more.
    guesses: [Box<Guesses>; 2],
    _held: Reservation,
}

impl Far {
    fn mark(&self, options: &Options, mask: Mask, tape: &Tape, first: usize, marks: &mut [Marks]) {
        marks.fill(UNMARKED);
        self.marker.mark(options.level, &self.planes, first, marks);
        for &(shift, beside) in &self.distant {
            with_cells!(tape.cells(), cells => {
                for (i, cell) in cells[first - shift..][..BLOCK].iter().enumerate() {
                    let value = cell.index() as u32 ^ beside;
                    if mask.is_common(i, value) {
                        mark_one(marks, i, mask.rank(value));
                    }
                }
            });
        }
    }
}

impl Batches {
    /// Starts at the end of a tape of whole batches, the last [`QUIET`] heaps of which are common.
    /// There is none if the values are too large, or the rare heaps too many.
    pub(super) fn new(
        options: &Options,
        rare: &Rare,
        distant: usize,
        tape: &Tape,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        let (level, mask, first) = (options.level, rare.mask, tape.len());
        if tape.span() > 2 * GROUP * MAX_GROUPS
            || rare.heaps.len() * options.splits.len() > MAX_PARTS
        {
            return Ok(None);
        }
        let groups =
            (0..=tape.largest()).map(|value| mask.rank(value)).max().unwrap_or(0) / GROUP + 1;
        let of_heap =
            |&heap: &usize| options.splits.iter().map(move |take| (heap + take, tape.get(heap)));
        let mut parts: Vec<(usize, u32)> = rare.heaps.iter().flat_map(of_heap).collect();
        parts.sort_unstable();
        parts.dedup();
        let tier = |shifts: std::ops::Range<usize>| {
            parts.iter().copied().filter(move |(shift, _)| shifts.contains(shift))
        };
        let ranked = |shifts| {
            tier(shifts).map(|(shift, value)| (shift, mask.rank(value))).collect::<Vec<_>>()
        };
        let (near, far) = (ranked(BLOCK..2 * BATCH), ranked(2 * BATCH..distant));
        let reach = far.last().map_or(0, |&(shift, _)| shift);
        let bytes = Planes::bytes_for(reach, groups)
            + Witnesses::bytes_for(groups * GROUP)
            + parts.len() * (32 + 8 * groups);
        let Ok(held) = Reservation::new(bytes + (1 << 20), budget) else { return Ok(None) };

        let oldest = first.saturating_sub((reach.max(REACH) + 2 * BLOCK).next_multiple_of(BATCH));
        let rank_of = |heap: usize| {
            Some(tape.get(heap))
                .filter(|&value| heap > 0 && mask.is_common(heap, value))
                .map(|value| mask.rank(value))
        };
        let ranks: Vec<u16> =
            (oldest..first).map(|heap| rank_of(heap).map_or(NO_RANK, |rank| rank as u16)).collect();
        let mut far = Far {
            marker: Marker::new(&far, groups),
            planes: Planes::new(reach, groups),
            distant: tier(distant..usize::MAX).collect(),
        };
        far.planes.write(oldest, &ranks);

        let mut counts = vec![0; groups * GROUP];
        ranks
            .iter()
            .rev()
            .take(4 * QUIET)
            .filter(|&&rank| rank != NO_RANK)
            .for_each(|&rank| counts[usize::from(rank)] += 1);
        // Under half of the first heap, a part is never equal to the other.
        let small = (8..REACH.min(first / 2)).step_by(8).flat_map(|shift| {
            options
                .splits
                .iter()
                .take(4)
                .filter_map(move |&take| Some((shift, rank_of(shift.checked_sub(take)?)?)))
        });
        let mut witnesses = Witnesses::new(level, mask, small, &counts);
        witnesses.write(oldest, &ranks);

        let mut marks = vec![UNMARKED; (1 + BATCH / BLOCK) * groups];
        for (block, marks) in (first - BLOCK..).step_by(BLOCK).zip(marks.chunks_exact_mut(groups)) {
            far.mark(options, mask, tape, block, marks);
        }
        let (before, marks) = marks.split_at_mut(groups);
        let values: Vec<u16> = (first - BATCH..first).map(|heap| tape.get(heap) as u16).collect();
        let past = Past {
            first,
            values: &values,
            ranks: &ranks[ranks.len() - 3 * BATCH..],
            marks: before,
        };
        let nearest = tier(0..BLOCK).chain(options.shrinks.iter().map(|&take| (take, 0)));
        let guesser = Guesser::new(
            level,
            mask,
            nearest.map(|(shift, value)| (shift as u16, value as u16)).collect(),
            &near,
            past,
        );
        let blank = Box::new(Guesses { values: [0; BATCH], ranks: [0; BATCH], count: 0 });
        let (marks, guesses) = ([marks.to_vec(), marks.to_vec()], [blank.clone(), blank]);
        Ok(Some(Self {
            options: options.clone(),
            mask,
            groups,
            guesser,
            far,
            witnesses,
            next: first,
            marks,
            guesses,
            _held: held,
        }))
    }

    /// Works for a moment. False if the stretch has ended, at the heap that the tape lacks next.
    pub(super) fn advance(&mut self, tape: &mut Tape, end: usize, budget: &Budget) -> Result<bool> {
        let far_cost = BATCH / BLOCK * self.far.marker.cost()
            + BATCH * (self.groups * GROUP + 4 * self.far.distant.len());
        let cost = self.guesser.cost() + far_cost;
        let end = end.min(tape.len() + BATCH * (1 + 4 * STRIDE / cost));
        budget.spend(((end - tape.len()) * cost / BATCH / 4) as u64);
        let pool = (far_cost >= SHARED_COST).then(|| budget.pool()).flatten();
        let mut run = || {
            while tape.len() < end {
                let doubts = self.overlap(tape, pool.is_some());
                if !self.settle(&doubts, tape, budget)? {
                    return Ok(false);
                }
                self.guesses.swap(0, 1);
                self.marks.swap(0, 1);
                self.far.planes.write(self.next, &self.guesses[0].ranks);
                self.witnesses.write(self.next, &self.guesses[0].ranks);
                self.next += BATCH;
            }
            Ok(true)
        };
        match pool {
            Some(pool) => with_threads_awake(pool, run),
            None => run(),
        }
    }

    /// Guesses a batch and marks the next, and gives the doubts about the last, by rising heap.
    fn overlap(&mut self, tape: &Tape, is_shared: bool) -> Vec<Doubt> {
        let Self {
            options,
            mask,
            groups,
            guesser,
            far,
            witnesses,
            next,
            marks: [now, later],
            guesses,
            ..
        } = self;
        let mut guess = || guesser.guess(*next, now, &mut guesses[1]);
        let mark = |(block, marks): (usize, &mut [Marks])| {
            far.mark(options, *mask, tape, *next + BATCH + block * BLOCK, marks)
        };
        // Of two threads one does all the checking, and so keeps its planes in its own cache.
        let checkers = if is_shared { rayon::current_num_threads().div_ceil(2) } else { 1 };
        let shares = if tape.len() < *next { checkers } else { 0 };
        let check = |share| witnesses.doubts(tape.len(), share, shares);
        let mut doubts: Vec<Doubt> = if is_shared {
            let mark_all =
                || later.par_chunks_exact_mut(*groups).with_max_len(1).enumerate().for_each(mark);
            let check_all = || (0..shares).into_par_iter().flat_map_iter(check).collect();
            rayon::join(guess, || rayon::join(check_all, mark_all).0).1
        } else {
            guess();
            later.chunks_exact_mut(*groups).enumerate().for_each(mark);
            (0..shares).flat_map(check).collect()
        };
        doubts.sort_unstable();
        doubts
    }

    /// Puts the waiting guesses on the tape, up to the first that is wrong. False if there is one.
    fn settle(&mut self, doubts: &[Doubt], tape: &mut Tape, budget: &Budget) -> Result<bool> {
        let first = tape.len();
        if first == self.next {
            return Ok(true);
        }
        let count = self.guesses[0].count;
        for &(heap, rank) in doubts.iter().take_while(|&&(heap, _)| heap < first + count) {
            tape.extend(&self.guesses[0].values[tape.len() - first..heap - first], budget)?;
            let value = self.mask.value(heap, rank, false);
            if !with_cells!(tape.cells(), cells => self.is_option(cells, value, budget)?) {
                return Ok(false);
            }
        }
        tape.extend(&self.guesses[0].values[tape.len() - first..count], budget)?;
        Ok(count == BATCH)
    }

    /// Whether the heap after `cells` has an option of this rare value. It learns from a split.
    fn is_option<T: Cell>(&mut self, cells: &[T], value: u32, budget: &Budget) -> Result<bool> {
        let (heap, mask) = (cells.len(), self.mask);
        if self.options.shrunk(heap).any(|left| cells[left].into() == value) {
            return Ok(true);
        }
        for (whole, parts) in self.options.wholes(heap) {
            let found = self.options.find(cells, whole, parts, value);
            if found.is_none_or(|part| part > REACH) {
                budget.check()?;
            }
            if let Some(part) = found {
                let (shift, own, other) =
                    (heap - whole + part, cells[part].into(), cells[whole - part].into());
                if shift < REACH && mask.is_common(part, own) {
                    self.witnesses.learn(shift, mask.rank(own), mask.rank(other));
                }
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// Runs work that forks many times in a millisecond, which is too often to wake a thread each time.
fn with_threads_awake(
    pool: &ThreadPool,
    work: impl FnMut() -> Result<bool> + Send,
) -> Result<bool> {
    /// Further threads sleep as usual.
    const MAX_AWAKE: usize = 4;
    struct Done<'a>(&'a AtomicBool);
    impl Drop for Done<'_> {
        fn drop(&mut self) {
            self.0.store(true, Relaxed);
        }
    }
    let (work, is_done) = (Mutex::new(work), AtomicBool::new(false));
    let results = pool.broadcast(|thread| {
        if thread.index() == 0 {
            let _done = Done(&is_done);
            return work.lock().unwrap_or_else(PoisonError::into_inner)();
        }
        while thread.index() < MAX_AWAKE && !is_done.load(Relaxed) {
            if rayon::yield_now() != Some(Yield::Executed) {
                std::thread::yield_now();
            }
        }
        Ok(true)
    });
    results.into_iter().next().unwrap_or(Ok(true))
}
