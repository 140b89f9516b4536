//! The value of one heap: mark some options, then search for each value that is still missing.
//!
//! A probe may start before the heaps just below its own are known, so that several run at once. It
//! then finds the least value that the known heaps do not give, and is finished later.

use super::classes::Rare;
use super::options::Options;
use crate::heaps::tape::Cell;

/// With a flag for every value of 16 bits, marking one needs no check of its bounds.
pub(super) const MIN_FLAGS: usize = 1 << 16;

/// What all the probes of one moment share.
#[derive(Clone, Copy)]
pub(super) struct Plan<'a> {
    pub(super) options: &'a Options,
    /// With it, a common value that is not marked is no option.
    pub(super) rare: Option<&'a Rare>,
    /// A power of two above every value on the tape.
    pub(super) span: usize,
    /// How many splits of each whole are marked one by one.
    pub(super) marked: usize,
}

#[derive(Default)]
pub(super) struct Probe {
    heap: usize,
    /// How many heaps were known at the start.
    known: usize,
    seen: Vec<bool>,
    /// Every smaller value is an option.
    least: usize,
    /// How many searches it took, and about how many steps.
    pub(super) searches: usize,
    pub(super) steps: usize,
}

impl Probe {
    /// Looks at the options of `heap` that leave only heaps on `cells`.
    pub(super) fn start<T: Cell>(&mut self, cells: &[T], heap: usize, plan: Plan<'_>) {
        let known = cells.len();
        (self.heap, self.known, self.least, self.searches, self.steps) = (heap, known, 0, 0, 16);
        self.make_room(plan.span);
        let seen = &mut self.seen[..];
        seen[..plan.span].fill(false);
        seen[0] = plan.options.empties.binary_search(&heap).is_ok();
        for left in plan.options.shrunk(heap).filter(|&left| left < known) {
            seen[cells[left].index()] = true;
            self.steps += 1;
        }
        for (whole, parts) in plan.options.wholes(heap) {
            let first = first_known(whole, known);
            let end = parts.end.min(first + plan.marked);
            if first < end {
                mark_pairs(&cells[first..end], &cells[whole + 1 - end..=whole - first], seen);
                self.steps += end - first;
            }
            let rare = plan.rare.filter(|_| end < parts.end).map_or(&[][..], |rare| &rare.heaps);
            let rare = &rare[rare.partition_point(|&part| part < end)..];
            for &part in rare.iter().take_while(|&&part| part < whole) {
                if plan.options.may_pair(part, whole - part) {
                    seen[(cells[part] ^ cells[whole - part]).index()] = true;
                }
            }
            self.steps += rare.len();
        }
        self.rise(cells, plan);
    }

    /// The value of the heap, once `cells` has every smaller one.
    pub(super) fn finish<T: Cell>(&mut self, cells: &[T], plan: Plan<'_>) -> u32 {
        let (heap, known) = (self.heap, self.known);
        if heap > known {
            let shrunk =
                plan.options.shrunk(heap).take_while(|&left| left >= known).map(|left| cells[left]);
            let splits = plan.options.wholes(heap).flat_map(|(whole, parts)| {
                (1..parts.end.min(first_known(whole, known)))
                    .map(move |part| cells[part] ^ cells[whole - part])
            });
            self.make_room(plan.span);
            shrunk.chain(splits).for_each(|value| self.seen[value.index()] = true);
            if self.seen.get(self.least) == Some(&true) {
                self.rise(cells, plan);
            }
        }
        self.least as u32
    }

    /// Spans only grow, so the flags from the last one up are clear.
    fn make_room(&mut self, span: usize) {
        if self.seen.len() < span {
            self.seen =
                [&self.seen[..], &vec![false; span.max(MIN_FLAGS) - self.seen.len()]].concat();
        }
    }

    /// Goes on to the next value that is neither marked nor found.
    fn rise<T: Cell>(&mut self, cells: &[T], plan: Plan<'_>) {
        loop {
            self.least += self.seen[self.least..].iter().take_while(|seen| **seen).count();
            let value = self.least as u32;
            if self.least == plan.span
                || plan.rare.is_some_and(|rare| rare.mask.is_common(self.heap, value))
            {
                return;
            }
            self.searches += 1;
            let is_found = plan.options.wholes(self.heap).any(|(whole, parts)| {
                let first = first_known(whole, self.known) + plan.marked;
                let found = plan.options.find(cells, whole, first..parts.end, value);
                self.steps += 16 + found.unwrap_or(parts.end).saturating_sub(first) / 8;
                found.is_some()
            });
            if !is_found {
                return;
            }
            self.least += 1;
        }
    }
}

/// Marks the xor of each of `small` with its fellow in `large`, which is read from its end.
#[inline]
fn mark_pairs<T: Cell>(small: &[T], large: &[T], seen: &mut [bool]) {
    const PIECE: usize = 32;
    assert!(seen.len() >= MIN_FLAGS);
    let ((rising, rest), (others, falling)) =
        (small.as_chunks::<PIECE>(), large.as_rchunks::<PIECE>());
    let mut xors = [[T::narrow(0); PIECE]; 8];
    for (rising, falling) in rising.chunks(xors.len()).zip(falling.rchunks(xors.len())) {
        for (xor, (one, other)) in xors.iter_mut().zip(rising.iter().zip(falling.iter().rev())) {
            *xor = std::array::from_fn(|i| one[i] ^ other[PIECE - 1 - i]);
        }
        for xor in &xors[..rising.len()] {
            xor.iter().for_each(|value| seen[value.index()] = true);
        }
    }
    for (&one, &other) in rest.iter().zip(others.iter().rev()) {
        seen[(one ^ other).index()] = true;
    }
}

/// The least part that leaves, of `whole`, one of the first `known` heaps.
fn first_known(whole: usize, known: usize) -> usize {
    (whole + 1).saturating_sub(known).max(1)
}
