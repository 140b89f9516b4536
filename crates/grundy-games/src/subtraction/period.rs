//! Finding and proving the least period of a finite set.
//!
//! Once every move is legal, an entry follows from the window of entries before it that the
//! largest move spans. So when a window comes again, everything after it repeats. Windows are
//! compared with one saved at ever later checkpoints (Brent's method). A hash only nominates a
//! repeat: the proof is the comparison of the whole window.

use std::sync::Arc;

use fearless_simd::{Level, dispatch};
use grundy_core::{Budget, Quantity, Reservation, Result, Ticker};

use super::chunks::{CHUNK, bits_from, with_room};
use super::runs::Runs;
use super::tape::Tape;

/// A proved period: heaps `n` and `n + length` have the same entry for all `n` from `start` on.
/// Both numbers are the least that do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Period {
    pub(super) start: u64,
    pub(super) length: u64,
    /// The least heap for which a sweep finds it.
    pub(super) found_at: u64,
}

const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
/// The multiplier's powers from the first on, and their inverses mod 2^64.
const POWERS: [u64; 64] = powers(MULTIPLIER);
const INVERSES: [u64; 64] = powers(0xf1de_83e1_9937_733d);
const _: () = assert!(POWERS[0].wrapping_mul(INVERSES[0]) == 1);
/// The top bits of a hash that index the filter.
const FILTER_BITS: u32 = 14;

/// Watches a tape for a window that it has seen before.
///
/// The window moves a word at a time, and is compared with 64 saved windows a heap apart, so that
/// a period of any length is met within a word of its end.
pub(super) struct Watch {
    /// The words in a window.
    window: usize,
    next_checkpoint: u64,
    saved: Option<Saved>,
}

struct Saved {
    checkpoint: u64,
    /// For each plane, the window that ends at the checkpoint, two words before and a spare after.
    planes: Vec<Vec<u64>>,
    /// The hashes of the windows that end 0 to 63 heaps before the checkpoint.
    hashes: [u64; 64],
    filter: Box<[bool; 1 << FILTER_BITS]>,
    /// The hash of the latest window, and the weight in it of the word that has just left.
    rolling: u64,
    leaving_weight: u64,
    _held: Reservation,
}

impl Watch {
    pub(super) fn new(moves: &Runs) -> Self {
        let window = moves.largest().div_ceil(64);
        let next_checkpoint = (64 * (2 * window + 2)).next_multiple_of(CHUNK);
        Self { window: window as usize, next_checkpoint, saved: None }
    }

    /// The heaps that the tape must keep before each new chunk.
    pub(super) fn keep(&self) -> u64 {
        64 * (self.window as u64 + 2)
    }

    /// Looks at the chunk just added, and returns the length of the least period if that proves it.
    pub(super) fn look(&mut self, tape: &Tape, budget: &Budget) -> Result<Option<u64>> {
        let length = self.compare(tape);
        if length.is_none() && tape.end() == self.next_checkpoint {
            self.saved = None;
            self.saved = Some(Saved::new(tape, self.window, budget)?);
            // Saving costs a step for each heap of the window, so it is rare while that matters.
            let growth = if tape.end() / 64 < self.keep() { 4 } else { 2 };
            self.next_checkpoint = self.next_checkpoint.saturating_mul(growth);
        }
        Ok(length)
    }

    fn compare(&mut self, tape: &Tape) -> Option<u64> {
        // A new plane means a new value, so the saved windows are not yet in the cycle.
        let saved =
            self.saved.as_mut().filter(|saved| saved.planes.len() == tape.planes().len())?;
        let first = ((tape.end() - CHUNK - tape.start()) / 64) as usize;
        let hashes = dispatch!(Level::new(), _ => saved.roll(tape.planes(), first, self.window));
        for (i, rolling) in hashes.into_iter().enumerate() {
            if !saved.filter[slot(rolling)] {
                continue;
            }
            let end = first + i + 1;
            let repeats = |&early: &usize| {
                saved.hashes[early] == rolling && saved.agrees(tape, end, early, self.window)
            };
            if let Some(early) = (0..64).find(repeats) {
                // Distances are met in rising order, so this one is the least if all 64 saved
                // windows are in the cycle, which one more word shows. If not, a later one will be.
                let is_least = saved.agrees(tape, end, early, self.window + 1);
                let length = tape.start() + 64 * end as u64 - (saved.checkpoint - early as u64);
                self.saved = None;
                return is_least.then(|| least_divisor(tape, end, self.window, length));
            }
        }
        None
    }
}

/// The least distance met is 64, so a period under that shows as its first multiple from 64 on.
fn least_divisor(tape: &Tape, end: usize, window: usize, length: u64) -> u64 {
    let repeats = |shorter: &u64| {
        tape.planes().iter().all(|plane| {
            (end - window..end).all(|i| plane[i] == bits_from(plane, 64 * i - *shorter as usize))
        })
    };
    (1..64).filter(|&shorter| length.is_multiple_of(shorter)).find(repeats).unwrap_or(length)
}

impl Saved {
    fn new(tape: &Tape, window: usize, budget: &Budget) -> Result<Self> {
        let (mut held, mut planes) = (Reservation::default(), Vec::new());
        for plane in tape.planes() {
            let mut copy = with_room(window as u64 + 3, &mut held, budget)?;
            for words in plane[plane.len() - window - 3..].chunks(1 << 20) {
                copy.extend_from_slice(words);
                budget.check()?;
            }
            planes.push(copy);
        }
        let (mut hashes, mut leaving_weight, mut ticker) = ([0u64; 64], 1u64, Ticker::default());
        for word in 2..window + 2 {
            dispatch!(Level::new(), _ => hash_shifts(&mut hashes, &planes, word));
            leaving_weight = leaving_weight.wrapping_mul(MULTIPLIER);
            ticker.tick(1, budget)?;
        }
        let mut filter = Box::new([false; 1 << FILTER_BITS]);
        hashes.iter().for_each(|&hash| filter[slot(hash)] = true);
        let (checkpoint, rolling) = (tape.end(), hashes[0]);
        Ok(Self { checkpoint, planes, hashes, filter, rolling, leaving_weight, _held: held })
    }

    /// The hashes of the windows that end with each of the 64 words from `first` on.
    ///
    /// Each is the last times the multiplier, plus a change. Dividing the changes by its powers
    /// first leaves only additions to wait for one another.
    #[inline(always)]
    fn roll(&mut self, planes: &[Vec<u64>], first: usize, window: usize) -> [u64; 64] {
        let (mut hashes, leaving) = (digests(planes, first), digests(planes, first - window));
        for i in 0..64 {
            let change = hashes[i].wrapping_sub(leaving[i].wrapping_mul(self.leaving_weight));
            hashes[i] = change.wrapping_mul(INVERSES[i]);
        }
        let mut sum = self.rolling;
        for hash in &mut hashes {
            sum = sum.wrapping_add(*hash);
            *hash = sum;
        }
        hashes.iter_mut().zip(&POWERS).for_each(|(hash, &power)| *hash = hash.wrapping_mul(power));
        self.rolling = hashes[63];
        hashes
    }

    /// Whether the `words` words of the tape before word `end` are those that ended `early` heaps
    /// before the checkpoint.
    fn agrees(&self, tape: &Tape, end: usize, early: usize, words: usize) -> bool {
        self.planes.iter().zip(tape.planes()).all(|(old, new)| {
            let old_end = 64 * (old.len() - 1) - early;
            (1..=words).all(|back| new[end - back] == bits_from(old, old_end - 64 * back))
        })
    }
}

/// Adds a word to each hash: to hash `early`, the one that starts `early` heaps before `word`.
#[inline(always)]
fn hash_shifts(hashes: &mut [u64; 64], planes: &[Vec<u64>], word: usize) {
    let mut digests = [0; 64];
    for plane in planes {
        let (bits, before) = (plane[word], plane[word - 1] >> 1);
        for (early, digest) in digests.iter_mut().enumerate() {
            *digest = absorb(*digest, bits << early | before >> (63 - early));
        }
    }
    for (hash, digest) in hashes.iter_mut().zip(digests) {
        *hash = hash.wrapping_mul(MULTIPLIER).wrapping_add(digest);
    }
}

const fn powers(base: u64) -> [u64; 64] {
    let (mut powers, mut i) = ([base; 64], 1);
    while i < 64 {
        powers[i] = powers[i - 1].wrapping_mul(base);
        i += 1;
    }
    powers
}

fn slot(hash: u64) -> usize {
    (hash >> (64 - FILTER_BITS)) as usize
}

/// Folds in the word of one more plane. The shift lets its top bits reach all of a hash.
fn absorb(digest: u64, word: u64) -> u64 {
    digest.rotate_left(23).wrapping_add(word ^ word >> 29)
}

/// One word for all the planes, for each of the 64 words from `first` on.
#[inline(always)]
fn digests(planes: &[Vec<u64>], first: usize) -> [u64; 64] {
    let mut digests = [0; 64];
    for plane in planes {
        for (digest, &word) in digests.iter_mut().zip(&plane[first..first + 64]) {
            *digest = absorb(*digest, word);
        }
    }
    digests
}

/// The first heap from which a period of `length` holds.
///
/// Two sweeps run that far apart until they agree on a whole window, so neither keeps its past.
pub(super) fn preperiod(
    moves: &Arc<Runs>,
    quantity: Quantity,
    length: u64,
    budget: &Budget,
) -> Result<u64> {
    let mut tapes = [Tape::new(moves, quantity, budget)?, Tape::new(moves, quantity, budget)?];
    let (mut start, mut heap) = (0, 0);
    while heap < start + moves.largest() {
        for (tape, needed) in tapes.iter_mut().zip([heap + 64, heap + length + 64]) {
            while tape.end() < needed {
                tape.extend(CHUNK, 0, budget)?;
            }
        }
        let [early, late] = &tapes;
        let differ = |plane| early.bits(plane, heap) ^ late.bits(plane, heap + length);
        let differences = (0..late.planes().len()).fold(0, |all, plane| all | differ(plane));
        if differences != 0 {
            start = heap + u64::from(differences.ilog2()) + 1;
        }
        heap += 64;
    }
    Ok(start)
}
