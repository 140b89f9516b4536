//! The options of one piece, with what the table knows of them, in the order to try them.

use std::hint::select_unpredictable;

use super::known::{Known, MASKED};
use super::table::Table;
use crate::ruleset::{DOUBLING, Piece, Sums};

/// The effort that each smaller value adds to a question, while it is not ruled out: in the first
/// order of the options, and after a look ahead.
const PER_OPEN_VALUE: u32 = 51;
const PER_OPEN_VALUE_AHEAD: u32 = 88;
/// The effort that an option of one piece has beyond one of several.
const LONE: u32 = 68;

/// The work that an effort predicts: about `2^(effort / DOUBLING)`.
#[inline]
pub(super) fn work_of(effort: u32) -> f32 {
    f32::from_bits((1 << 23) + effort.min(200 * DOUBLING) * ((1 << 23) / DOUBLING))
}

/// What is still open of one option.
#[derive(Clone, Copy, Default)]
struct Open {
    /// How many pieces have no known value, and their work.
    pieces: u32,
    work: f32,
    /// The last of them, and what is known of it.
    last: u32,
    known: Known,
}

/// An option to try. They sort by their work.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Candidate(u64);

impl Candidate {
    pub(super) fn new(work: f32, option: usize) -> Self {
        Self(u64::from(work.to_bits()) << 32 | option as u64)
    }

    pub(super) fn option(self) -> usize {
        self.0 as u32 as usize
    }

    pub(super) fn work(self) -> f32 {
        f32::from_bits((self.0 >> 32) as u32)
    }
}

#[derive(Default)]
pub(super) struct Node<const N: usize> {
    /// A review moves each piece whose value is known into the heap of its option.
    pub(super) options: Sums<[u64; N]>,
    pub(super) candidates: Vec<Candidate>,
    open: Vec<Open>,
    places: Vec<usize>,
}

impl<const N: usize> Node<N> {
    /// Looks the pieces up, if there is a table, and gives what follows for the piece that has these
    /// options.
    #[inline]
    pub(super) fn review(&mut self, table: Option<&Table<N>>) -> Known {
        let Sums { nimbers, pieces } = &mut self.options;
        self.places.clear();
        self.places
            .extend(pieces.iter().map(|piece| table.map_or(0, |table| table.prefetch(piece.key))));
        self.open.clear();
        self.open.resize(nimbers.len(), Open::default());
        let mut kept = 0;
        for (i, &place) in self.places.iter().enumerate() {
            let piece = pieces[i];
            let known = table.map_or(Known::default(), |table| table.get(place, piece.key));
            // Whether a value is known is a toss-up, so nothing here branches on it.
            let (sum, is_open) = (piece.sum as usize, known.value().is_none());
            let open = &mut self.open[sum];
            open.pieces += u32::from(is_open);
            open.work += f32::from_bits(work_of(piece.effort).to_bits() * u32::from(is_open));
            open.last = select_unpredictable(is_open, kept as u32, open.last);
            open.known = select_unpredictable(is_open, known, open.known);
            nimbers[sum] ^= known.value().unwrap_or(0);
            pieces[kept] = piece;
            kept += usize::from(is_open);
        }
        pieces.truncate(kept);

        let bit = |(&nimber, open): (&u32, &Open)| u32::from(open.pieces == 0) << nimber.min(31);
        let reached = nimbers.iter().zip(&self.open).map(bit).fold(0, |all, bit| all | bit);
        if pieces.is_empty() && reached.trailing_ones() < MASKED {
            return Known::exactly(reached.trailing_ones());
        }
        Known::none_of(reached)
    }

    /// The options that may have this value, though that is not known, each with the work of asking.
    #[inline]
    fn hopefuls(&self, value: u32) -> impl Iterator<Item = (usize, Open, u32)> {
        let all = self.open.iter().zip(&self.options.nimbers).enumerate();
        all.map(move |(option, (&open, nimber))| (option, open, value ^ nimber))
            .filter(|(_, open, wanted)| open.pieces > u32::from(open.known.is(*wanted).is_some()))
    }

    /// Lists the options that may have this value, the easiest first.
    #[inline]
    pub(super) fn rank(&mut self, value: u32) {
        let mut candidates = std::mem::take(&mut self.candidates);
        candidates.clear();
        candidates.extend(self.hopefuls(value).map(|(option, open, wanted)| {
            let more = LONE + open.known.open_below(wanted) * PER_OPEN_VALUE;
            Candidate::new(scaled(open.work, more * u32::from(open.pieces == 1)), option)
        }));
        candidates.sort_unstable();
        self.candidates = candidates;
    }

    /// The work of showing that the piece that has these options, and is so far `known`, has this value.
    pub(super) fn work_to_show(&self, value: u32, known: Known) -> f32 {
        // In double precision the sum is exact, so that the order of the options does not matter.
        let work: f64 = self.hopefuls(value).map(|(_, open, _)| f64::from(open.work)).sum();
        scaled(work.abs() as f32, known.open_below(value) * PER_OPEN_VALUE_AHEAD)
    }

    /// The one open piece of an option, if it has just one.
    #[inline]
    pub(super) fn lone_piece(&self, option: usize) -> Option<Piece<[u64; N]>> {
        let open = self.open[option];
        (open.pieces == 1).then(|| self.options.pieces[open.last as usize])
    }
}

/// Some work, with so much more effort.
#[inline]
fn scaled(work: f32, effort: u32) -> f32 {
    f32::from_bits(work.to_bits() + effort.min(32 * DOUBLING) * ((1 << 23) / DOUBLING))
}
