//! Lasker's Nim, in which a heap may also be split: the values are 0, 1, 2, 4, 3, 5, 6, 8, 7, ...

use grundy_core::{Budget, Result};
use itertools::Itertools;
use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::CheckedSub;

use super::kernel::Kernel;
use super::period::Period;
use super::tape::Tape;

pub(super) struct Lasker;

fn value(heap: u32) -> u32 {
    match heap % 4 {
        3 => heap + 1,
        0 => heap.saturating_sub(1),
        _ => heap,
    }
}

impl Kernel for Lasker {
    fn advance(&mut self, tape: &mut Tape, end: usize, budget: &Budget) -> Result<()> {
        (tape.len()..end).try_for_each(|heap| tape.push(value(heap as u32), budget))
    }

    fn period(&self, _: &Tape, _: usize, _: &Budget) -> Result<Option<Period>> {
        Ok(Some(Period { start: 1, length: 4, saltus: 4 }))
    }
}

/// The smaller parts of the splits of `heap` that have the value `target`, rising.
pub(super) fn splits_to(heap: &BigUint, target: &BigUint) -> impl Iterator<Item = BigUint> + use<> {
    let half = heap / 2u32;
    let parts = (1..=4).filter_map(|rest| with_rest(heap, target, rest)).kmerge();
    parts.take_while(move |part| *part <= half)
}

/// The parts `4 i + rest` among those, with the larger parts too.
///
/// The other part is `4 j + other`. The high bits of the two values have a known sum and a known
/// xor, which fix the bits that they share; each other bit may go to either.
fn with_rest(
    heap: &BigUint,
    target: &BigUint,
    rest: u32,
) -> Option<impl Iterator<Item = BigUint> + use<>> {
    let low = |number: &BigUint| number.iter_u32_digits().next().unwrap_or(0) % 4;
    let other = (low(heap) + 7 - rest) % 4 + 1;
    let (own, others) = (value(rest), value(other));
    let sum = heap.checked_sub(&(rest + other).into())? / 4u32 + own / 4 + others / 4;
    let free = target >> 2u32;
    let twice = sum.checked_sub(&free).filter(Integer::is_even)?;
    let shared = twice >> 1u32;
    if (own ^ others) % 4 != low(target) || &shared & &free != BigUint::ZERO {
        return None;
    }
    let next_subset = move |subset: &BigUint| {
        // Set the lowest free bit that is clear, and clear those below it.
        let clear = subset ^ &free;
        let bit = clear.trailing_zeros()?;
        Some(((subset >> bit) | BigUint::from(1u32)) << bit)
    };
    let part = move |subset: BigUint| {
        Some((&shared | subset).checked_sub(&(own / 4).into())? * 4u32 + rest)
    };
    Some(std::iter::successors(Some(BigUint::ZERO), next_subset).filter_map(part))
}
