//! Listing and wording the moves from heaps of any size.

use std::fmt::Write;

use num_bigint::BigUint;
use num_traits::{CheckedSub, One, Zero};

use crate::classic::Numbers;

/// The move that turns `before` into `after`, with heaps counted from 1.
pub(super) fn describe(before: &[BigUint], after: &[BigUint]) -> String {
    let (mut source, mut taken, mut given) = (0, BigUint::ZERO, BigUint::ZERO);
    let mut gifts = String::new();
    for (place, (old, new)) in (1..).zip(before.iter().zip(after)) {
        if new < old {
            (source, taken) = (place, old - new);
        } else if new > old {
            let gift = new - old;
            let _ = write!(gifts, ", hand {gift} to heap {place}");
            given += gift;
        }
    }
    format!("discard {} from heap {source}{gifts}", taken - given)
}

/// Half a move: one heap has handed out stones, and has yet to discard.
pub(super) struct Sharing {
    after: Vec<BigUint>,
    source: usize,
}

impl Sharing {
    /// The heaps other than the source.
    pub(super) fn others(&self) -> impl Iterator<Item = &BigUint> + Clone {
        self.after[..self.source].iter().chain(&self.after[self.source + 1..])
    }

    /// The option in which the source keeps `kept` stones, if that leaves one to discard.
    pub(super) fn keeping(&self, kept: BigUint) -> Option<Numbers> {
        (kept < self.after[self.source]).then(|| {
            let mut after = self.after.clone();
            after[self.source] = kept;
            after
        })
    }

    /// Its options, the smallest discard first.
    pub(super) fn into_options(self) -> impl Iterator<Item = Numbers> {
        let less = |stones: &BigUint| stones.checked_sub(&BigUint::one());
        std::iter::successors(less(&self.after[self.source]), less)
            .filter_map(move |kept| self.keeping(kept))
    }
}

/// Every way to pick a heap and hand out some of its stones while it still holds one.
pub(super) struct Sharings {
    before: Vec<BigUint>,
    after: Vec<BigUint>,
    /// The heap that is handing out stones, or `None` when all have had their turn.
    source: Option<usize>,
}

impl Sharings {
    pub(super) fn new(heaps: Vec<BigUint>) -> Self {
        let source = heaps.iter().position(|heap| !heap.is_zero());
        Self { before: heaps.clone(), after: heaps, source }
    }

    /// Turns the gifts like an odometer whose digits share the source's stones.
    fn advance(&mut self, source: usize) {
        for place in (0..self.after.len()).rev() {
            if place == source || self.before[place].is_zero() {
                continue;
            }
            if !self.after[source].is_one() {
                self.after[source] -= 1u32;
                self.after[place] += 1u32;
                return;
            }
            let gift = &self.after[place] - &self.before[place];
            self.after[place] -= &gift;
            self.after[source] += gift;
        }
        self.source = (source + 1..self.after.len()).find(|&next| !self.before[next].is_zero());
    }
}

impl Iterator for Sharings {
    type Item = Sharing;

    fn next(&mut self) -> Option<Sharing> {
        let source = self.source?;
        let sharing = Sharing { after: self.after.clone(), source };
        self.advance(source);
        Some(sharing)
    }
}
