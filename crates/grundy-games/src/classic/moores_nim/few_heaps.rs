//! Values and the moves to them, at any size, for up to K + 1 heaps where K is at least 2.
//!
//! With n = K + 1 heaps, let m be the least, u the total, y = u − nm and t = y(y + 1)/2. Jenkyns and
//! Mayberry found that the value is u if m ≤ t, and otherwise t + (m − t − 1) mod (y + 1).

use std::ops::ControlFlow;

use grundy_core::{Budget, Result};
use grundy_search::Visit;
use num_bigint::BigUint;
use num_traits::{CheckedSub, Zero};

use crate::classic::{Numbers, between, excess, filled};

fn triangle(side: &BigUint) -> BigUint {
    side * (side + 1u32) / 2u32
}

/// How many heaps are not empty, the least of those, and their total.
fn measure(at: &[BigUint]) -> (usize, BigUint, BigUint) {
    (filled(at).count(), filled(at).min().cloned().unwrap_or_default(), at.iter().sum())
}

/// The value of K + 1 heaps that are not empty.
pub(super) fn value(at: &[BigUint]) -> BigUint {
    let (heaps, least, total) = measure(at);
    let surplus = &total - &least * heaps;
    let base = triangle(&surplus);
    if least <= base { total } else { (least - &base - 1u32) % (surplus + 1u32) + base }
}

/// Visits the options of at most K heaps that leave this total.
pub(super) fn options_of_total(
    at: &[BigUint],
    total: &BigUint,
    visit: &mut Visit<'_, Numbers>,
) -> Result<()> {
    rows_between(&vec![BigUint::ZERO; at.len()], at, total, visit).map(drop)
}

/// Visits the options of K + 1 heaps that have a value other than their own.
pub(super) fn options_of_value(
    at: &[BigUint],
    value: &BigUint,
    budget: &Budget,
    visit: &mut Visit<'_, Numbers>,
) -> Result<()> {
    // One heap stays whole, so an option whose least heap is m has a total from
    // least + (heaps − 1)·m to others + m.
    let (heaps, least, total) = measure(at);
    let others = total - &least;
    let highest = |room: Option<BigUint>| room.map(|room| (room / (heaps - 1)).min(least.clone()));

    if let Some(last) = highest(value.checked_sub(&least)) {
        let is_total = |m: &BigUint| *m <= triangle(&(value - m * heaps));
        for m in between(excess(value, &others), last).take_while(is_total) {
            if options_measuring(at, &m, value, budget, visit)?.is_break() {
                return Ok(());
            }
        }
    }

    let surplus = ((value * 8u32 + 1u32).sqrt() - 1u32) / 2u32;
    let Some(last) = highest(others.checked_sub(&surplus)) else { return Ok(()) };
    let (mut m, period) = (value + 1u32, &surplus + 1u32);
    m += (excess(&least, &(&m + &surplus)) + &surplus) / &period * &period;
    while m <= last
        && options_measuring(at, &m, &(&m * heaps + &surplus), budget, visit)?.is_continue()
    {
        m += &period;
    }
    Ok(())
}

/// Visits the rows that keep a heap whole and raise none, and have this least heap and this total.
fn options_measuring(
    at: &[BigUint],
    least: &BigUint,
    total: &BigUint,
    budget: &Budget,
    visit: &mut Visit<'_, Numbers>,
) -> Result<ControlFlow<()>> {
    let places: Vec<usize> = (0..at.len()).filter(|&place| !at[place].is_zero()).collect();
    // Each row is met once: at the first heap that it keeps whole, and its first least heap.
    for &whole in &places {
        for &lowest in &places {
            budget.check()?;
            let (mut floor, mut ceiling) = (at.to_vec(), at.to_vec());
            for &place in &places {
                floor[place] = least + u32::from(place < lowest);
                ceiling[place] -= u32::from(place < whole);
            }
            floor[whole] = (&floor[whole]).max(&at[whole]).clone();
            ceiling[lowest] = (&ceiling[lowest]).min(least).clone();
            if rows_between(&floor, &ceiling, total, visit)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
    }
    Ok(ControlFlow::Continue(()))
}

/// Visits the rows with this total that lie between two others, place by place.
fn rows_between(
    floor: &[BigUint],
    ceiling: &[BigUint],
    total: &BigUint,
    visit: &mut Visit<'_, Numbers>,
) -> Result<ControlFlow<()>> {
    let fits =
        floor.iter().zip(ceiling).all(|(low, high)| low <= high) && *total <= ceiling.iter().sum();
    let Some(mut spare) = total.checked_sub(&floor.iter().sum()).filter(|_| fits) else {
        return Ok(ControlFlow::Continue(()));
    };
    let (mut row, mut from): (Numbers, _) = (floor.to_vec(), 0);
    loop {
        for place in from..row.len() {
            let share = (&ceiling[place] - &floor[place]).min(spare.clone());
            spare -= &share;
            row[place] = share + &floor[place];
        }
        if visit(row.clone())?.is_break() {
            return Ok(ControlFlow::Break(()));
        }
        // The last place that can do so passes a counter to those after it, which start again.
        let mut has_room = false;
        let giver = (0..row.len()).rev().find(|&place| {
            let gives = has_room && row[place] > floor[place];
            has_room |= row[place] < ceiling[place];
            gives
        });
        let Some(giver) = giver else { return Ok(ControlFlow::Continue(())) };
        row[giver] -= 1u32;
        from = giver + 1;
        spare = (from..row.len()).map(|place| &row[place] - &floor[place]).sum::<BigUint>() + 1u32;
    }
}
