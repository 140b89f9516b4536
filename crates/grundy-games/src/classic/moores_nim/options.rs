//! Lists the options, or only the lost ones, by choosing their bits from the highest column down.
//!
//! A heap keeps its bits until one of its ones is cleared; from there on it is *lowered*, and its
//! bits are free. While at most K heaps are lowered, the next column can always be brought to a
//! multiple of K + 1. That is Moore's argument, and it means that no choice is a dead end: each
//! option costs time in proportion to the bits of the position.

use std::cmp::Reverse;

use grundy_core::{Budget, Result, Ticker};
use grundy_search::Visit;
use num_bigint::BigUint;

use crate::classic::Numbers;

/// Is told of the work between options, and may stop it.
type Pause<'a> = dyn FnMut(usize) -> Result<()> + 'a;

/// A walk through the options, which tries a 1 before a 0.
pub(super) struct Options {
    before: Numbers,
    /// The bits that are chosen so far. The others are 0.
    after: Numbers,
    /// The heaps by falling length, so that those that reach a column come first.
    order: Vec<usize>,
    /// The column in which each heap was lowered.
    lowered_in: Vec<Option<u64>>,
    lowered: u64,
    most: u64,
    singles: Option<u64>,
    height: u64,
    has_begun: bool,
}

/// A column in which the first bits are chosen.
struct Column {
    bit: u64,
    /// What its ones must add up to, modulo K + 1.
    rest: Option<u64>,
    /// The ones that are chosen.
    ones: u64,
    /// The lowered heaps that are yet to choose.
    free: u64,
    /// The other heaps that are yet to choose, and have a 1.
    whole: u64,
}

impl Options {
    /// Without `singles`, lists every option. With it, lists those whose columns add up to 0 modulo
    /// `most` + 1, except that where no heap is above 1 their sum must leave `singles`.
    pub(super) fn new(before: Numbers, most: u64, singles: Option<u64>) -> Self {
        let mut order: Vec<usize> = (0..before.len()).collect();
        order.sort_by_key(|&heap| Reverse(before[heap].bits()));
        Self {
            after: vec![BigUint::ZERO; before.len()],
            lowered_in: vec![None; before.len()],
            lowered: 0,
            height: order.first().map_or(0, |&heap| before[heap].bits()),
            has_begun: false,
            before,
            order,
            most,
            singles,
        }
    }

    pub(super) fn visit(mut self, budget: &Budget, visit: &mut Visit<'_, Numbers>) -> Result<()> {
        let mut ticker = Ticker::default();
        while let Some(option) = self.next(&mut |work| ticker.tick(work, budget))?
            && visit(option)?.is_continue()
        {}
        Ok(())
    }

    /// The next option. It must not be called again after the last.
    pub(super) fn next(&mut self, pause: &mut Pause<'_>) -> Result<Option<Numbers>> {
        let is_first = !std::mem::replace(&mut self.has_begun, true);
        if is_first {
            self.fill_below(self.height, pause)?;
        }
        // The first choice may be the position itself, which is no option.
        let is_found = is_first && self.lowered > 0 || self.advance(pause)?;
        Ok(is_found.then(|| self.after.clone()))
    }

    /// How many heaps reach a column.
    fn width(&self, bit: u64) -> usize {
        self.order.partition_point(|&heap| self.before[heap].bits() > bit)
    }

    fn column(&self, bit: u64) -> Column {
        let is_all = bit == 0 && self.after.iter().all(|heap| heap.bits() <= 1);
        let rest = self.singles.map(|singles| if is_all { singles } else { 0 });
        Column { bit, rest, ones: 0, free: 0, whole: 0 }
    }

    /// Counts a heap among those that are yet to choose.
    fn reopen(&self, column: &mut Column, heap: usize) {
        match self.lowered_in[heap] {
            Some(_) => column.free += 1,
            None => column.whole += u64::from(self.before[heap].bit(column.bit)),
        }
    }

    /// Whether a column can be completed, once so many heaps are lowered.
    fn allows(&self, column: &Column, lowered: u64) -> bool {
        let Some(spare) = self.most.checked_sub(lowered) else { return false };
        let least = column.ones + column.whole.saturating_sub(spare);
        let (greatest, modulus) = (column.ones + column.whole + column.free, self.most + 1);
        column
            .rest
            .is_none_or(|rest| least + (rest + modulus - least % modulus) % modulus <= greatest)
    }

    fn lower(&mut self, heap: usize, bit: u64) {
        if self.lowered_in[heap].is_none() {
            self.lowered_in[heap] = Some(bit);
            self.lowered += 1;
        }
    }

    /// Makes the first choice for a column's heaps, from this place in the order on.
    fn fill(&mut self, mut column: Column, from: usize) {
        for place in from..self.width(column.bit) {
            let heap = self.order[place];
            match self.lowered_in[heap] {
                Some(_) => column.free -= 1,
                None if self.before[heap].bit(column.bit) => column.whole -= 1,
                None => continue,
            }
            column.ones += 1;
            if self.allows(&column, self.lowered) {
                self.after[heap].set_bit(column.bit, true);
            } else {
                column.ones -= 1;
                self.lower(heap, column.bit);
            }
        }
    }

    fn fill_below(&mut self, height: u64, pause: &mut Pause<'_>) -> Result<()> {
        for bit in (0..height).rev() {
            let (mut column, width) = (self.column(bit), self.width(bit));
            pause(width)?;
            self.order[..width].iter().for_each(|&heap| self.reopen(&mut column, heap));
            self.fill(column, 0);
        }
        Ok(())
    }

    /// Takes choices back up to the last 1 that may be a 0, and chooses afresh from there.
    fn advance(&mut self, pause: &mut Pause<'_>) -> Result<bool> {
        for bit in 0..self.height {
            let (mut column, width) = (self.column(bit), self.width(bit));
            pause(width)?;
            let heaps = self.order[..width].iter();
            column.ones = heaps.filter(|&&heap| self.after[heap].bit(bit)).count() as u64;
            for place in (0..width).rev() {
                let heap = self.order[place];
                if self.lowered_in[heap] == Some(bit) {
                    self.lowered_in[heap] = None;
                    self.lowered -= 1;
                } else if self.after[heap].bit(bit) {
                    self.after[heap].set_bit(bit, false);
                    column.ones -= 1;
                    let lowered = self.lowered + u64::from(self.lowered_in[heap].is_none());
                    if self.allows(&column, lowered) {
                        self.lower(heap, bit);
                        self.fill(column, place + 1);
                        return self.fill_below(bit, pause).map(|()| true);
                    }
                }
                self.reopen(&mut column, heap);
            }
        }
        Ok(false)
    }
}
