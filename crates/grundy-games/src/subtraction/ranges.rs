//! Tables and counts over a range of single heaps.
//!
//! In misère play a heap loses exactly when the heap that is the least move smaller loses in
//! normal play, so both shift the range by that move.

use grundy_core::{Budget, Datum, Outcome, Quantity, Result, Ticker};
use grundy_search::{Row, RowSink, TableQuery, Tally};
use num_bigint::{BigInt, BigUint};
use num_traits::{ToPrimitive, Zero};

use super::heaps::Heaps;
use super::sequence::{Sequence, remainder};
use super::swept::Access;
use super::totals::Totals;

/// The heaps from `first` to `last`, both included, and the question about them.
pub(super) struct Span {
    pub(super) first: BigUint,
    pub(super) last: BigUint,
    pub(super) quantity: Quantity,
    /// How much smaller the heap is whose entry in normal play decides each.
    pub(super) shift: u64,
}

impl Span {
    /// The ends after the shift, without the heaps that it takes below 0.
    fn shifted(&self) -> Option<(BigUint, BigUint)> {
        let shift = BigUint::from(self.shift);
        (self.last >= shift).then(|| ((&self.first).max(&shift) - &shift, &self.last - &shift))
    }
}

/// [`Totals`] of any size.
#[derive(Default)]
struct Sums {
    losing: BigUint,
    largest: u64,
    sum: BigUint,
}

impl Sums {
    fn add(&mut self, totals: Totals, times: &BigUint) {
        self.losing += times * totals.losing;
        self.largest = self.largest.max(totals.largest);
        self.sum += times * totals.sum;
    }
}

/// Counts the heaps of a span.
pub(super) fn count(heaps: &mut Heaps, span: &Span, budget: &Budget) -> Result<Tally> {
    let mut tally = Tally { positions: &span.last - &span.first + 1u32, ..Tally::default() };
    let Some((first, last)) = span.shifted() else { return Ok(tally) };
    let scale = heaps.set.scale();
    let (low, high) = (&first / scale, &last / scale);
    let sums = heaps.ask(span.quantity, &high, Access::Rising, budget, |sequence| {
        if scale == 1 {
            return sum_up(sequence, &low, &high, budget);
        }
        let low_entry = entry_of(sequence, &low, budget)?;
        let mut sums = sum_up(sequence, &low, &high, budget)?;
        let high_entry = entry_of(sequence, &high, budget)?;
        // Each entry stands for `scale` heaps, but the range may lack some of those at its ends.
        (sums.losing, sums.sum) = (sums.losing * scale, sums.sum * scale);
        let lacking = [remainder(&first, scale), scale - 1 - remainder(&last, scale)];
        for (entry, lacking) in [low_entry, high_entry].into_iter().zip(lacking) {
            sums.losing -= if entry == 0 { lacking } else { 0 };
            sums.sum -= u128::from(entry) * u128::from(lacking);
        }
        Ok(sums)
    })?;
    tally.losing = sums.losing;
    if span.quantity == Quantity::Value {
        (tally.max_value, tally.value_sum) = (Some(sums.largest.into()), Some(sums.sum));
    }
    Ok(tally)
}

fn entry_of(sequence: &mut dyn Sequence, heap: &BigUint, budget: &Budget) -> Result<u64> {
    let at = sequence.locate(heap, budget)?;
    sequence.entry(at, budget)
}

/// Sweeps the range, unless a period turns up: then it is a preperiod, whole periods and a rest.
fn sum_up(
    sequence: &mut dyn Sequence,
    first: &BigUint,
    last: &BigUint,
    budget: &Budget,
) -> Result<Sums> {
    let saturated = |heap: &BigUint| heap.to_u64().unwrap_or(u64::MAX);
    let (mut sums, once) = (Sums::default(), BigUint::from(1u32));
    let period = loop {
        if let Some(period) = sequence.period() {
            break period;
        }
        if let Some(totals) = sequence.totals(saturated(first), saturated(last), budget)? {
            sums.add(totals, &once);
            return Ok(sums);
        }
    };
    let mut add = |start: u64, length: u64, times: &BigUint| -> Result<()> {
        if length > 0 && !times.is_zero() {
            let totals = sequence.totals(start, start + length - 1, budget)?;
            sums.add(totals.expect("the period was known beforehand"), times);
        }
        Ok(())
    };
    let end = last + 1u32;
    let periodic = first.max(&period.start.into()).min(&end).clone();
    add(saturated(first), saturated(&(&periodic - first)), &once)?;
    if periodic < end {
        let length = end - &periodic;
        let start = period.start + remainder(&(periodic - period.start), period.length);
        let rest = remainder(&length, period.length);
        let periods = length / period.length;
        add(start, rest, &(&periods + 1u32))?;
        add(start + rest, period.length - rest, &periods)?;
    }
    Ok(sums)
}

/// Streams the rows of a span.
pub(super) fn table(
    heaps: &mut Heaps,
    span: &Span,
    query: TableQuery,
    budget: &Budget,
    sink: &mut RowSink<'_>,
) -> Result<()> {
    let mut rows = Rows::new(span, query, budget, sink);
    if !query.losing_only {
        rows.emit(span.shift.saturating_sub(span.first.to_u64().unwrap_or(u64::MAX)), 1)?;
    }
    let Some((first, last)) = span.shifted() else { return Ok(()) };
    rows.go_to(&first + span.shift);
    let scale = heaps.set.scale();
    let (mut low, high) = (&first / scale, &last / scale);
    heaps.check(&high)?;
    // The first entry may stand for fewer heaps than the others.
    let mut width = scale - remainder(&first, scale);
    while low <= high {
        // Stretches that double let the first rows appear before later ones claim their memory.
        let stretch = low.to_u64().unwrap_or(u64::MAX).clamp(1 << 16, 1 << 61);
        let more = (&high - &low).to_u64().map_or(stretch, |left| left.min(stretch));
        heaps.ask(span.quantity, &(&low + more), Access::Rising, budget, |sequence| {
            let mut at = sequence.locate(&low, budget)?;
            let end = at + more + 1;
            while at < end {
                if query.losing_only {
                    let losing = sequence.first_losing(at, end - 1, budget)?.unwrap_or(end);
                    if losing > at {
                        rows.skip(
                            u128::from(losing - at - 1) * u128::from(scale) + u128::from(width),
                        );
                        (at, width) = (losing, scale);
                        continue;
                    }
                }
                rows.emit(width, sequence.entry(at, budget)?)?;
                (at, width) = (at + 1, scale);
            }
            Ok(())
        })?;
        low += more + 1;
    }
    Ok(())
}

/// Hands rows to a sink, heap after heap, and none past the end of the span.
struct Rows<'a, 'b> {
    heap: Datum,
    last: Datum,
    value: Option<BigUint>,
    ticker: Ticker,
    /// What a row counts for in the ticker: long numbers are slow to write.
    work: usize,
    done: u64,
    total: Option<u64>,
    budget: &'a Budget,
    sink: &'a mut RowSink<'b>,
}

impl<'a, 'b> Rows<'a, 'b> {
    fn new(span: &Span, query: TableQuery, budget: &'a Budget, sink: &'a mut RowSink<'b>) -> Self {
        let (heap, last) = (span.first.clone().into(), span.last.clone().into());
        let value = (span.quantity == Quantity::Value).then(BigUint::default);
        let work = 1 + span.last.bits() as usize / 64;
        let total = (&span.last - &span.first + 1u32).to_u64().filter(|_| !query.losing_only);
        Self { heap, last, value, ticker: Ticker::default(), work, done: 0, total, budget, sink }
    }

    fn go_to(&mut self, heap: BigUint) {
        self.heap = BigInt::from(heap).into();
    }

    fn skip(&mut self, heaps: u128) {
        if let Datum::Int(heap) = &mut self.heap {
            *heap += heaps;
        }
    }

    /// Gives the next `heaps` heaps this entry.
    fn emit(&mut self, heaps: u64, entry: u64) -> Result<()> {
        if let Some(value) = &mut self.value {
            value.set_zero();
            *value += entry;
        }
        for _ in 0..heaps {
            if self.heap > self.last {
                break;
            }
            if self.ticker.is_due(self.work) {
                self.budget.report("rows", self.done, self.total)?;
            }
            self.done += 1;
            let (arguments, value) = (std::slice::from_ref(&self.heap), self.value.as_ref());
            (self.sink)(Row::new(arguments, Outcome::loss_if(entry == 0), value))?;
            self.skip(1);
        }
        Ok(())
    }
}
